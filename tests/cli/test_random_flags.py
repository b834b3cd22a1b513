"""Any mix of plausible flags prints a report, or is refused in one line."""

import json
import random
import re
import sys

import pytest

from tests.random_use import texts
from tests.random_use.seeds import seeds
from tests.report.mixes import write_panel
from tests.states import from_file
from tui_regress.cli.arguments import run
from tui_regress.report.kinds import REPORTS

READING_FLAGS = {
    "--header": ["0", "2", "999"],
    "--last": ["1", "3", "40"],
    "--skip": ["1", "2-150", "5,7"],
    "--keep": ["1", "999"],
    "--separator": [";", "space"],
    "--decimal": [","],
    "--dates": ["dmy", "ymd"],
    "--missing": ["drug", "0", "2012"],
    "--literal": ["", "NA"],
    "--zero": ["", "sham"],
    "--fill": ["gaps", "arm"],
    "--text": ["year", "day", "count", "gaps"],
    "--encoding": ["windows-1252", "utf-16le"],
    "--ignore": ["types", "row-lengths", "unreadable-cells", "short-header"],
}


def random_arguments(chance):
    state = from_file(write_panel())
    names = [column.name for column in state.request.table.columns]
    formulas = [texts.formula(state, chance) for _ in range(chance.choice([0, 1, 1, 1, 1, 3]))]
    in_formula = [name for name in names if re.search(rf"~.*\b{name}\b", " ".join(formulas))] or names
    model_flags = [
        f"--where={texts.condition(state, chance)}",
        f"--weights={texts.weights(state, chance)}",
        f"--exclude={chance.choice(['1', '2-150', '1-160', '3,5'])}",
        chance.choice(["--robust", "--errors=hc1", "--lags=0", "--lags=500", f"--cluster={chance.choice(names)}"]),
    ]
    flags = [flag for flag in model_flags if chance.random() < 0.35]
    if chance.random() < 0.3:
        flag = chance.choice(list(READING_FLAGS))
        flags.append(f"{flag}={chance.choice(READING_FLAGS[flag])}")
    report = f"--report={chance.choice(REPORTS)}"
    asked = [
        [report],
        [report, "--shared-rows" if len(formulas) > 1 else "--ascii"],
        ["--report=json", f"--means={chance.choice(in_formula)}"],
        ["--report=markdown", f"--means={chance.choice(in_formula)}"],
        [f"--report={chance.choice(['text', 'json'])}", "--fragility"],
        ["--predict=panel.csv"],
    ]
    return ["panel.csv", *formulas, *flags, *chance.choice(asked)]


@pytest.mark.parametrize("seed", seeds(40))
def test_random_flags(seed, monkeypatch, capsys):
    arguments = random_arguments(random.Random(seed))
    monkeypatch.setattr(sys, "argv", ["tui-regress", *arguments])
    with pytest.raises(SystemExit) as ending:
        run()
    printed = capsys.readouterr()
    if ending.value.code:
        assert printed.out == "" and len(printed.err.splitlines()) == 1, arguments
    else:
        assert printed.out and not re.search(r"\b(nan|inf)\b", printed.out), arguments
        assert "--report=json" not in arguments or json.loads(printed.out)["coefficients"] is not None
