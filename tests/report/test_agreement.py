"""After random edits, the screen, the JSON report, the Python script and the saved exploration tell of one fit."""

import json
import math
import random

import pytest

from tests.driving import Player
from tests.report.mixes import ERRORS, FORMULAS, mixed_state
from tests.report.test_model_options import export
from tests.report.test_scripts import printed_by_python
from tests.states import from_file
from tui_regress.base.cache import Cache
from tui_regress.base.numbers import figure
from tui_regress.views.term_lines import LineKind, term_lines

# Every fifth meets each formula, and each kind of errors.
SEEDS = range(0, len(FORMULAS) * len(ERRORS), 5)
EDITS = ["1 . . x", "1 i x", "1 . space up*3 right space", "1 , space down*4 space", "1 a up space", "u", "u U"]
WIDE = (160, 60)


def edited_at_random(seed):
    chance = random.Random(seed)
    player = Player(mixed_state(seed, with_retyped_cells=True), WIDE)
    for keys in chance.choices(EDITS, k=8):
        player.press(keys).press("escape")
    return player.press("1 i x 2")


def figures_in(report):
    found = [line for line in report["coefficients"] if line["estimate"] is not None]
    errors = [math.nan if line["std_error"] is None else line["std_error"] for line in found]
    return [line["estimate"] for line in found] + errors


@pytest.mark.parametrize("seed", SEEDS)
def test_every_account_of_the_fit_agrees(seed):
    player = edited_at_random(seed)
    report = json.loads(export("json", player.state))
    assert report["excluded_rows"] or report["moved_rows"] or report["added_rows"]

    assert f"on {report['df_residual']} df R² {figure(report['r_squared'], 4)}" in player.words
    by_name = {line["term"]: line for line in report["coefficients"]}
    for line in term_lines(player.state):
        reported = by_name[player.state.model.spec.names[line.column]] if line.kind is LineKind.WHOLE_TERM else None
        if reported and reported["estimate"] is not None and reported["std_error"] is not None:
            assert f"{figure(reported['estimate'], 5)} {figure(reported['std_error'], 5)}" in player.words

    assert printed_by_python(player.state) == pytest.approx(figures_in(report), rel=1e-5, nan_ok=True)

    player.press("s").enter("work.json")
    with Cache().in_use():
        reopened = Player(from_file("work.json"), WIDE)
        assert json.loads(export("json", reopened.state)) == report
        assert reopened.lines[:-1] == player.lines[:-1]
