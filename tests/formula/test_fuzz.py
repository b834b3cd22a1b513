"""Random text is either refused with a FormulaError, or works in every later step."""

import random

import numpy as np
import pytest

from tests.random_use.seeds import seeds
from tui_regress.formula.choose import completions
from tui_regress.formula.columns import values_of
from tui_regress.formula.conditions import condition_completions, parse_condition, parse_weights
from tui_regress.formula.functions.table import FUNCTIONS
from tui_regress.formula.lags import with_lag_columns
from tui_regress.formula.parse import FormulaError, parse
from tui_regress.formula.script_source import python_design, r_design

COLUMNS = ["x", "size", "cyl", "gappy", "zeros", "day", "time", "arm", "holey", "passed", "flag", "maybe", "row"]
CONSTANTS = ["0", "1", "2", "3L", "4", "0.5", "1e308", "TRUE", "F", "NA", "Inf", "pi", "'drug'", '"2001-02-03"', "'4'"]
CONSTANTS += ["c(1, 5, 60)", "c(4, 8)", "c('drug', 'sham')", "c(1, NA)", "1:3", "quantile(x)", "range(size)", "mean(x)"]
OPERATORS = ["+", "-", "*", "/", "^", ":", "%%", "%/%", "%in%", "==", "!=", "<", ">=", "&", "|"]
ABSORBED = [*[""] * 12, " | {0}", " | {0} + {1}", " | {0}^{1}", " | {0} | {1}", " | {2}"]
NOISE = [*"()~,.`'\"\\=!%|\n\0é", "**", "&&", "\\u{110000}", "\\ud800", " and "]


def expression(choose, depth):
    roll = choose.random()
    if depth == 0 or roll < 0.25:
        return choose.choice(COLUMNS if choose.random() < 0.7 else CONSTANTS)
    if roll < 0.5:
        return f"{expression(choose, depth - 1)} {choose.choice(OPERATORS)} {expression(choose, depth - 1)}"
    if roll < 0.6:
        return choose.choice(["({})", "-{}", "!{}", "I({})"]).format(expression(choose, depth - 1))
    # Those with more parameters have more ways to go wrong.
    (function,) = choose.choices(list(FUNCTIONS.values()), [len(each.parameters) ** 2 for each in FUNCTIONS.values()])
    arguments = []
    for parameter in function.parameters:
        value = choose.choice(CONSTANTS) if parameter.is_option else expression(choose, depth - 1)
        if parameter.required:
            arguments.append(value)
        elif choose.random() < 0.3:
            arguments.append(f"{parameter.name} = {value}")
    return f"{function.name}({', '.join(arguments)})"


def damaged(choose, text):
    if choose.random() < 0.85:
        return text
    place = choose.randrange(len(text))
    return text[:place] + choose.choice(NOISE) + text[place + choose.randrange(3) :]


def accepted(read, text, table):
    try:
        parsed = read(text, table)
    except FormulaError as error:
        assert str(error).isprintable() and 0 <= error.start <= error.end <= len(text), text
        return None
    assert read(parsed.text, table) == parsed, text
    return parsed


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", seeds(3))
def test_formulas(survey, learned, seed):
    choose = random.Random(seed)
    fitted = 0
    for _ in range(800):
        response = "y" if choose.random() < 0.8 else expression(choose, 1)
        absorbed = choose.choice(ABSORBED).format(*choose.choices(COLUMNS, k=2), expression(choose, 1))
        text = damaged(choose, f"{response} ~ {expression(choose, choose.randint(1, 3))}{absorbed}")
        completions(text, choose.randint(0, len(text)), survey)
        if accepted(parse, text, survey):
            included = np.arange(len(survey)) < choose.choice([0, 1, 3, 90, 90])
            spec, values = learned(text, survey, included)
            finite = np.isfinite(spec.design(values)).all(axis=1) & np.isfinite(spec.response(values))
            assert (finite == (True if spec.usable is None else spec.usable))[included].all(), text
            assert len(python_design(spec, repr).columns) == len(set(spec.names)) == len(spec.term_of), text
            assert r_design(spec, {}).formula.isprintable(), text
            fitted += 1
    assert fitted > 100


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("read", [parse_condition, parse_weights])
@pytest.mark.parametrize("seed", seeds(1))
def test_conditions_and_weights(survey, read, seed):
    choose = random.Random(seed)
    evaluated = 0
    for _ in range(700):
        text = damaged(choose, expression(choose, choose.randint(1, 3)))
        condition_completions(text, choose.randint(0, len(text)), survey)
        parsed = accepted(read, text, survey)
        if parsed:
            learned = parsed.learn(survey)
            result = learned.evaluate(values_of(with_lag_columns(survey, parsed.lags), parsed.columns))
            assert read is parse_weights or set(result[~np.isnan(result)]) <= {0, 1}, text
            assert learned.r_source({}).expression.isprintable() and learned.python_source(repr).expression, text
            evaluated += 1
    assert evaluated > 20


def test_an_option_that_another_overrides_is_still_checked(survey):
    assert parse("y ~ ns(x, df = 9, knots = 0)", survey)
    with pytest.raises(FormulaError, match="df"):
        parse("y ~ ns(x, df = range(size), knots = 0)", survey)
