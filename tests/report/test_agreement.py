"""After random changes, the screen, each export, the scripts and every way of coming back tell of one fit."""

import csv
import io
import json
import math
import random
import re
import shlex
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

import pytest

from tests.driving import Player
from tests.random_use.seeds import seeds
from tests.random_use.texts import USUAL_NUMBERS
from tests.random_use.user import RandomUser, commands_of
from tests.report.mixes import mixed_state
from tests.report.test_model_options import export
from tests.report.test_scripts import assert_r_agrees, packages_of, printed_by_python, r_has, require_r, script_of
from tests.states import from_file
from tui_regress.base.cache import Cache
from tui_regress.base.numbers import figure
from tui_regress.base.records import replace
from tui_regress.cli.arguments import command
from tui_regress.formula.conditions import parse_condition, parse_weights
from tui_regress.regression.results import estimates, least_independent_share, model_result
from tui_regress.report.exit_summary import reproducing_command
from tui_regress.ui.autosaver import Autosaver
from tui_regress.views.term_lines import LineKind, term_lines

SEEDS = seeds(16)
EXCLUSIONS = ["1 . . x", "1 i x"]
DRAGS = ["1 . space up*3 right space", "1 , space down*4 space", "1 a up space"]
ROW_EDITS = [*EXCLUSIONS, *DRAGS, "6 down right =", "6 down*3 left*3 =", "u", "u U"]
CHANGING_COMMANDS = commands_of("F & H v t b = n enter")
WIDE = (160, 60)
IN_THE_FIT = ("used", "moved", "added", "noise added")


def leaves_something_to_estimate(state):
    whole = model_result(state.model)
    has_estimate = any(math.isfinite(each.value) for each in estimates(state.model))
    return has_estimate and whole.df_residual >= 10 and whole.sigma > 1e-6


def changed_at_random(seed):
    """Every third has only changes that flags can give. A change that leaves nothing to estimate is undone."""
    chance = random.Random(seed)
    moves_points = seed % 3 != 0
    player = Player(mixed_state(5 * seed, with_retyped_cells=moves_points), WIDE)
    user = RandomUser(player, chance, numbers=USUAL_NUMBERS)
    for _ in range(10):
        before = player.state
        if chance.random() < 0.5:
            player.press(chance.choice(ROW_EDITS if moves_points else EXCLUSIONS))
            user.answer_dialogs()
        else:
            user.run(chance.choice(CHANGING_COMMANDS if moves_points else commands_of("F & H v t")))
        player.press("escape escape")
        if not leaves_something_to_estimate(player.state):
            player.state = before
    return player.press("2")


def estimated(report):
    return [line for line in report["coefficients"] if line["estimate"] is not None]


def figures_in(report):
    errors = [math.nan if line["std_error"] is None else line["std_error"] for line in estimated(report)]
    return [line["estimate"] for line in estimated(report)] + errors


def assert_screen_agrees(player, report):
    words = player.words
    assert f"on {report['df_residual']:,} df R² {figure(report['r_squared'], 4)}" in words
    by_name = {line["term"]: line for line in estimated(report) if line["std_error"] is not None}
    for line in term_lines(player.state):
        reported = by_name.get(player.state.model.spec.names[line.column]) if line.kind is LineKind.WHOLE_TERM else None
        if reported:
            assert f"{figure(reported['estimate'], 5)} {figure(reported['std_error'], 5)}" in words


def assert_printed_in_order(text, report):
    """Each estimate and then its error, rounded to the digits shown, with no other number between them."""
    text = re.sub(r" ?\\times ?10\^\{(-?\d+)\}", r"e\1", text)
    numbers = [Decimal(word) for word in re.findall(r"(?<![\w.])-?\d+\.?\d*(?:e[-+]?\d+)?", text)]

    def rounds_to(value, number):
        """A little over half a unit of the last digit, since R's table rounds twice."""
        return abs(Decimal(value) - number) <= Decimal("0.56").scaleb(number.as_tuple().exponent)

    pairs = pairwise(numbers)
    for line in estimated(report):
        if line["std_error"] is not None:
            assert any(rounds_to(line["estimate"], one) and rounds_to(line["std_error"], two) for one, two in pairs)


def assert_rows_agree(state, report):
    rows = [row for row in csv.DictReader(io.StringIO(export("rows", state))) if row["status"] in IN_THE_FIT]
    squares = sum(float(row.get("weight", 1)) * float(row["residual"]) ** 2 for row in rows)
    assert len(rows) == report["n"]
    assert math.sqrt(squares / report["df_residual"]) == pytest.approx(report["sigma"], rel=1e-7, abs=1e-9)
    assert sum(float(row["leverage"]) for row in rows) == pytest.approx(report["n"] - report["df_residual"], rel=1e-5)


def assert_edited_data_gives_the_same_fit(state, report):
    Path("edited.csv").write_text(export("data", state).replace("'-centre", "-centre"), encoding="utf-8")
    request = from_file("edited.csv", report["formula"]).request.excluding(report["excluded_rows"])
    request = replace(
        request,
        where=report["where"] and parse_condition(report["where"], request.table),
        weights=report["weights"] and parse_weights(report["weights"], request.table),
        errors=state.request.errors,
    )
    again = json.loads(export("json", Player(from_file("edited.csv")).state.with_request(request)))
    assert figures_in(again) == pytest.approx(figures_in(report), rel=1e-6, abs=1e-9, nan_ok=True)


def report_from_command(arguments, capsys):
    command.main([*arguments, "--report", "json"], standalone_mode=False)
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_account_of_the_fit_agrees(seed, capsys, result_cache):
    player = changed_at_random(seed)
    state = player.state
    report = json.loads(export("json", state))

    assert_screen_agrees(player, report)
    for kind in ("text", "markdown", "latex"):
        assert_printed_in_order(export(kind, state), report)
    assert_rows_agree(state, report)
    assert_edited_data_gives_the_same_fit(state, report)
    assert printed_by_python(state) == pytest.approx(figures_in(report), rel=1e-5, abs=1e-9, nan_ok=True)

    autosaved = Autosaver(state, result_cache, on_warning_changed=lambda: None, autosave_untouched=True).close(state)
    _, *arguments = shlex.split(reproducing_command(state.doc, autosaved).splitlines()[1])
    for way_back in (arguments, ["--resume"], ["panel.csv", "--resume"]):
        assert report_from_command(way_back, capsys) == report

    player.press("s").enter("work.json")
    with Cache().in_use():
        assert Player(from_file("work.json"), WIDE).lines[:-1] == player.lines[:-1]


def r_can_check(state):
    """R's robust errors lose their digits where columns are nearly collinear, as a year and its square are."""
    return least_independent_share(state.model) > 1e-4 and all(map(r_has, packages_of(script_of("r", state))))


def test_r_agrees():
    require_r()
    states = [changed_at_random(seed).state for seed in SEEDS]
    assert_r_agrees(list(filter(r_can_check, states)))
