import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from tui_regress.data.table import NumberColumn
from tui_regress.files.memory import table_from
from tui_regress.formula.columns import rows_of, values_of
from tui_regress.formula.conditions import condition_completions, parse_condition, parse_weights
from tui_regress.formula.lags import with_lag_columns
from tui_regress.formula.parse import FormulaError

NOON_ON_31_JANUARY = 19753.5


@pytest.fixture
def trial(table_of):
    return table_of(
        x=[1, 2, None, 5],
        arm=["drug", "placebo", "a 'b'", None],
        done=["TRUE", "FALSE", None, "TRUE"],
        when=NumberColumn("when", NOON_ON_31_JANUARY + np.array([-1, -0.5, 0, 1]), "date"),
        **{"pop size": [4, 0, 1, 2]},
    )


def evaluated(expression, table):
    return expression.learn(table).evaluate(values_of(with_lag_columns(table, expression.lags), expression.columns))


@pytest.mark.parametrize(
    ("typed", "canonical", "expected"),
    [
        ("((X>=2))", "x >= 2", [0, 1, nan, 1]),
        ("x<-1||arm=='drug'", 'x < -1 | arm == "drug"', [1, 0, nan, nan]),
        ("""arm %in% c("a 'b'",'drug')""", """arm %in% c("a 'b'", "drug")""", [1, 0, 1, 0]),
        ("!is.na(x) && x %in% 2:5", "!is.na(x) & x %in% 2:5", [0, 1, 0, 1]),
        ("done", "done", [1, 0, nan, 1]),
        ("done == 'FALSE'", 'done == "FALSE"', [0, 1, nan, 0]),
        ("when > '2024-01-31'", 'when > "2024-01-31"', [0, 0, 1, 1]),
        ("when == '2024-01-31 12:00'", 'when == "2024-01-31 12:00"', [0, 0, 1, 0]),
        ("as.Date(when) == as.Date('2024-01-31')", 'as.Date(when) == as.Date("2024-01-31")', [0, 1, 1, 0]),
        ("x > mean(x)", "x > mean(x)", [0, 0, nan, 1]),
        ("lag(arm) == 'drug'", 'lag(arm) == "drug"', [nan, 1, 0, 0]),
        ("row != 2", "row != 2", [1, 0, 1, 1]),
    ],
)
def test_a_condition_is_1_0_or_missing(trial, typed, canonical, expected):
    condition = parse_condition(typed, trial)
    again = parse_condition(canonical, trial)
    assert (condition.text, condition, hash(condition)) == (canonical, again, hash(again))
    assert_array_equal(evaluated(condition, trial), expected)


def test_what_a_condition_reads_and_learns(trial):
    condition = parse_condition("lag(x) > mean(x) - 1", trial)
    assert (condition.columns, condition.source_columns, condition.learns_from_rows) == (("lag(x)", "x"), ("x",), True)
    assert not parse_condition("lag(x) > 1", trial).learns_from_rows
    values = values_of(with_lag_columns(trial, condition.lags), condition.columns)
    assert_array_equal(condition.learn(trial).evaluate(rows_of(values, slice(1, 3))), [0, 1])


@pytest.mark.parametrize(
    ("text", "token", "reason"),
    [
        ("", "", "the end of the condition"),
        ("x + 1", "x + 1", "not TRUE or FALSE"),
        ("arm", "arm", "not TRUE or FALSE"),
        ("1 < 2", "1 < 2", "uses no column"),
        ("x = 1", "=", "write =="),
        ("x > 1 AND x < 3", "AND", "write &"),
        ("(x > 1 or done)", "or", "write |"),
        ("not done", "not", "write !"),
        ("x <> 1", "<>", "write !="),
        ("1 < x < 3", "1 < x < 3", "join them with &"),
        ("x == 1 | 2", "2", "%in%"),
        ("x == c(1, 2)", "c(1, 2)", "%in%"),
        ("x == NA", "NA", "is.na"),
        ("x == 'high'", "'high'", "holds numbers"),
        ("arm == 'Drugs'", "'Drugs'", "did you mean 'drug'?"),
        ("arm %in% c('drug', 'zzz')", "c('drug', 'zzz')", "no level 'zzz'; its levels are"),
        ("arm == drug", "drug", 'in quotes, as "drug"'),
        ("arm %in% c(drug, placebo)", "drug", "in quotes"),
        ("arm == 'drug", "'drug", "never closed"),
        ("arm > 'drug'", "arm", "is a category"),
        ("'arm' == 'drug'", "'arm'", "backticks"),
        ("when > 2024-01-31", "2024-01-31", "a date in quotes"),
        ("when > '31/01/2024'", "'31/01/2024'", "not a date written as"),
    ],
)
def test_a_refusal_points_at_the_token(trial, text, token, reason):
    with pytest.raises(FormulaError) as caught:
        parse_condition(text, trial)
    assert text[caught.value.start : caught.value.end] == token
    assert reason in str(caught.value)


def test_weights(trial):
    assert_array_equal(evaluated(parse_weights("1 / x^2", trial), trial), [1, 0.25, nan, 0.04])
    assert_array_equal(evaluated(parse_weights("1 / `pop size`", trial), trial), [0.25, np.inf, 1, 0.5])
    assert parse_weights("pop size", trial).text == "`pop size`"


@pytest.mark.parametrize("text", ["arm", "when", "x > 1", "done"])
def test_weights_must_be_numbers(trial, text):
    with pytest.raises(FormulaError, match="weights must be numbers"):
        parse_weights(text, trial)


@pytest.mark.parametrize(
    ("typed", "start", "choices"),
    [
        ("x > 1 & po", 8, ["`pop size`"]),
        ("is", 0, ["is.na("]),
        ("arm == ", 7, ["\"a 'b'\"", '"drug"', '"placebo"']),
        ("ARM != 'D", 7, ['"drug"']),
        ("arm==pl", 5, ['"placebo"']),
        ('arm %in% c("drug", "b', 19, ["\"a 'b'\"", '"placebo"']),
        ("x == wh", 5, ["when"]),
        ("arm == 'drug' & do", 16, ["done"]),
    ],
)
def test_completions(trial, typed, start, choices):
    assert condition_completions(typed + " & x", len(typed), trial) == (start, choices)


def test_a_long_column_of_names_is_completed_without_sorting_it():
    table = table_from({"id": [f"id{row}" for row in range(60_000)]})
    typed = 'id == "id5999'
    assert condition_completions(typed, len(typed), table)[1][:3] == ['"id5999"', '"id59990"', '"id59991"']
    assert "levels" not in vars(table.column("id"))
