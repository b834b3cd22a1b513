import numpy as np
import pytest

from tui_regress.base.errors import InputError
from tui_regress.data.table import NumberColumn
from tui_regress.files.read import read_table
from tui_regress.formula.choose import (
    completions,
    default_formula,
    toggle_absorbed,
    toggle_log,
    toggle_predictor,
    toggle_square,
    with_response,
)
from tui_regress.formula.parse import parse

DATA, COUNTER = [5, 3, 8], [1, 2, 3]
DATES = NumberColumn("when", np.array([100.0, 101, 105]), "date")
INDEX = NumberColumn("kept", np.array([0.0, 3, 4]), is_index=True)
CONSTANT, SPARSE = [7, 7, None], [None, 2, None]
FAULTY = NumberColumn("bad", np.full(3, np.nan), fault=InputError("bad is ambiguous"))


@pytest.mark.parametrize(
    ("columns", "given", "text"),
    [
        ({"a": DATA, "b": DATA, "c": DATA, "g": "uuv"}, {}, "c ~ a"),
        ({"a": DATA, "Y": DATA, "X": COUNTER, "c": DATA}, {}, "Y ~ X"),
        ({"a": DATA, "x": DATA}, {}, "a ~ x"),
        ({"y": DATA, "x": "uuv"}, {}, "y ~ x"),
        ({"rownames": COUNTER, "CustomerID": [0, 1, 2], "a": DATA, "b": DATA}, {}, "b ~ a"),
        ({"day": COUNTER, "a": DATA, "b": DATA}, {}, "b ~ day"),
        ({"id": [1, 5, 3], "b": DATA}, {}, "b ~ row"),
        ({"id": COUNTER, "b": DATA, "blank": [None] * 3}, {}, "b ~ row"),
        ({"threads": CONSTANT, "a": DATA, "b": DATA, "version": CONSTANT}, {}, "b ~ a"),
        ({"note": SPARSE, "a": DATA, "b": DATA, "spare": SPARSE}, {}, "b ~ a"),
        ({"a": DATA, "b": DATA, "kept": INDEX}, {}, "b ~ a"),
        ({"kept": INDEX, "threads": CONSTANT, "b": DATA}, {}, "b ~ row"),
        ({"x": CONSTANT, "a": DATA, "y": DATA}, {}, "y ~ a"),
        ({"x": CONSTANT, "y": DATA}, {}, "y ~ x"),
        ({"x": DATA, "y": CONSTANT}, {}, "y ~ x"),
        ({"a": DATA, "when": DATES}, {}, "a ~ when"),
        ({"a": DATA, "bad": FAULTY, "c": DATA}, {}, "c ~ a"),
        ({"a": DATA, "c": DATA, "bad": FAULTY}, {}, "c ~ a"),
        ({"a": DATA, "b": DATA, "c": DATA}, {"y": "A"}, "a ~ b"),
        ({"a": DATA, "b": DATA, "c d": DATA}, {"xs": ["c d", "a"]}, "b ~ `c d` + a"),
    ],
)
def test_default_formula(table_of, columns, given, text):
    assert default_formula(table_of(**columns), **given).text == text


@pytest.mark.parametrize(
    ("columns", "given", "message"),
    [
        ({"id": COUNTER, "g": "uuv"}, {}, "^no column holds numbers"),
        ({"a": DATA}, {"xs": ["a"]}, "^no other column holds numbers"),
        ({"a": DATA, "bad": FAULTY}, {}, "^bad is ambiguous"),
        ({"a": [1, 2, 3, 4], "g": "uuvw"}, {"y": "g"}, "^the response must be a number"),
    ],
)
def test_no_default_formula(table_of, columns, given, message):
    with pytest.raises(InputError, match=message):
        default_formula(table_of(**columns), **given)


def test_a_misread_column_is_passed_over_only_for_a_sound_one(table_of):
    fault = InputError("'on' is not a number", excerpt=((3, "on"),))
    numbers = [1, 4, 2, 8, 5, 7, 3, 9]
    settings = NumberColumn("s", np.array([1, 2, np.nan, np.nan, 5, np.nan, 7, np.nan]), fault=fault)
    typo = NumberColumn("s", np.array([1, 2, np.nan, 4, 5, 6, 7, 9]), fault=fault)
    for misread in (settings, typo):
        assert default_formula(table_of(s=misread, a=numbers, b=numbers)).text == "b ~ a"
        table = table_of(s=misread, b=numbers)
        with pytest.raises(InputError, match="'on' is not a number") as caught:
            default_formula(table)
        assert caught.value.excerpt == fault.excerpt


@pytest.mark.parametrize(
    ("before", "edit", "column", "after"),
    [
        ("y ~ a * b", with_response, "a", "a ~ b"),
        ("log(y) ~ a - 1", with_response, "a", "a ~ log(y) - 1"),
        ("y/a ~ a", with_response, "a", "a ~ y"),
        ("y ~ 1", with_response, "c", "c ~ 1"),
        ("y ~ a", toggle_predictor, "G", "y ~ a + g"),
        ("y ~ a * b + I(a^2)", toggle_predictor, "a", "y ~ b"),
        ("y ~ a - 1", toggle_predictor, "a", "y ~ 1"),
        ("y ~ a * g", toggle_log, "a", "y ~ log(a) + g + log(a):g"),
        ("y ~ log(a) + b", toggle_log, "a", "y ~ a + b"),
        ("y ~ a", toggle_log, "b", "y ~ a + log(b)"),
        ("y ~ a", toggle_log, "y", "log(y) ~ a"),
        ("log(y) ~ a", toggle_log, "y", "y ~ a"),
        ("y ~ a", toggle_square, "a", "y ~ a + I(a^2)"),
        ("y ~ a", toggle_square, "b", "y ~ a + b + I(b^2)"),
        ("y ~ a + I(a^2)", toggle_square, "a", "y ~ a"),
        ("y ~ a", with_response, "h", "h ~ a"),
        ("y > 3 ~ a", with_response, "a", "a ~ y"),
        ("y ~ a + offset(c) | g^h", toggle_predictor, "b", "y ~ a + b + offset(c) | g^h"),
        ("y ~ a + offset(a) | g", toggle_predictor, "a", "y ~ offset(a) | g"),
        ("y ~ a + offset(c) | g", toggle_log, "y", "log(y) ~ a + offset(c) | g"),
        ("y ~ a | g + h", toggle_predictor, "g", "y ~ a + g | h"),
        ("y ~ a | g + k", with_response, "k", "k ~ a | g"),
        ("y ~ a * g", toggle_absorbed, "G", "y ~ a + a:g | g"),
        ("y ~ g", toggle_absorbed, "g", "y ~ 1 | g"),
        ("y ~ a | g + g^h + k", toggle_absorbed, "g", "y ~ a | k"),
        ("y ~ a * (b > 2)", toggle_log, "a", "y ~ log(a) + (b > 2) + log(a):(b > 2)"),
        ("y ~ a + lag(a, 1)", toggle_predictor, "lag(a)", "y ~ a"),
        ("y ~ lag(a, 2)", toggle_log, "lag(a, 2)", "y ~ log(lag(a, 2))"),
    ],
)
def test_the_pickers_edits(table, before, edit, column, after):
    assert edit(parse(before, table), table, column).text == after


@pytest.mark.parametrize(
    ("edit", "column"),
    [(with_response, "g"), (toggle_predictor, "y"), (toggle_log, "g"), (toggle_square, "y"), (toggle_absorbed, "y")],
)
def test_edits_that_make_no_model_are_refused(table, edit, column):
    with pytest.raises(InputError, match=f"'{column}'"):
        edit(parse("log(y) ~ a", table), table, column)


@pytest.mark.parametrize(
    ("typed", "start", "choices"),
    [
        ("y ~ LO", 4, ["load", "log(", "log2(", "log10(", "log1p(", "slope"]),
        ("y ~ log(ste", 8, ["`stem height`"]),
        ("y ~ `stem h", 4, ["`stem height`"]),
        ("y ~ zz", 4, []),
    ],
)
def test_completions(table_of, typed, start, choices):
    table = table_of(y=DATA, slope=DATA, load=DATA, **{"stem height": DATA})
    assert completions(typed + " + y", len(typed), table) == (start, choices)


def test_everything_completes_an_empty_name(table):
    start, choices = completions("y ~ a + ", 8, table)
    assert (start, choices[:2], "poly(" in choices) == (8, ["y", "a"], True)


def test_the_default_prefers_sound_columns_to_faults_and_identifiers():
    rows = "".join(
        f"{101 + k},{999 if k == 2 else 20 + k},{k * k},{50 - k},{9999 if k == 4 else k}\n" for k in range(9)
    )
    assert default_formula(read_table(f"PatientID,age,dose,pulse,visits\n{rows}".encode())).text == "pulse ~ dose"
