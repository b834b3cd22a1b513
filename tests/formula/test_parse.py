import numpy as np
import pytest

from tui_regress.base.errors import InputError, Remedy
from tui_regress.data.table import NumberColumn
from tui_regress.formula.parse import FormulaError, parse
from tui_regress.formula.terms import quoted


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("Y~A*g-1", "y ~ a * g - 1"),
        ("(y) ~ 1", "y ~ 1"),
        ("y / 2 ~ log( row )", "y/2 ~ log(row)"),
        ("log(y/k) ~ .", "log(y/k) ~ a + b + c + g + h"),
        ("y ~ .^2", "y ~ (a + b + c + g + h + k)^2"),
        ("y ~ . - b - g", "y ~ a + c + h + k"),
        ("y ~ b:a + a + b + c - c", "y ~ b:a + a + b + c - c"),  # as a list of terms it would rename b:a
        ("y ~ (a+b)**1e300", "y ~ (a + b)^1e+300"),
        ("y ~ I(a-0.12345678901234566)", "y ~ I(a - 0.12345678901234566)"),
    ],
)
def test_canonical_text_parses_to_the_same_formula(table, typed, canonical):
    formula = parse(typed, table)
    again = parse(formula.text, table)
    assert formula.text == canonical
    assert (again, hash(again), again.terms) == (formula, hash(formula), formula.terms)


def test_the_same_text_differs_when_a_column_has_become_text(table_of):
    assert parse("y ~ x", table_of(y=[1, 2, 3], x=[1, 1, 2])) != parse("y ~ x", table_of(y=[1, 2, 3], x="aab"))


@pytest.mark.parametrize("name", ["", ".", "a b", "2nd", "if", "a`b", "a\\n", "a\\", "a\nb", "\x1b1", "x²", "_a", ".5"])
def test_any_name_survives_quoting(table_of, name):
    assert quoted(name).startswith("`") and quoted(name).isprintable()
    assert parse(f"y ~ {quoted(name)}", table_of(y=[1, 2], **{name: [5, 3]})).predictors == (name,)


@pytest.mark.parametrize("name", ["größe", "体重", "a.b_1", ".a", "log"])
def test_syntactic_names_need_no_quoting(table_of, name):
    assert parse(f"y ~ `{name}`", table_of(y=[1, 2], **{name: [5, 3]})).text == f"y ~ {name}"


def test_dot_skips_labels_counters_and_empty_columns(table_of):
    table = table_of(rownames=[1, 2, 3], name="abc", day=[1, 2, 3], y=[4, 1, 2], blank=[None] * 3, g="aab")
    assert parse("y ~ .", table).predictors == ("day", "g")


def test_how_each_column_is_used(table):
    formula = parse("I(y/c) ~ a + log(b) + c + factor(k) + g * h", table)
    assert formula.columns == ("y", "c", "a", "b", "k", "g", "h")
    assert [name for name in formula.columns if formula.is_category(name)] == ["k", "g", "h"]
    assert [name for name in formula.columns if formula.is_plain_in(name)] == ["a", "k"]
    assert [name for name in formula.columns if formula.is_straight_in(name)] == ["a"]


def test_a_variable_evaluates_and_writes_itself_with_rs_precedence(table):
    variable = parse("y ~ I(-a^2^-1 * 3 - sqrt(b - 2) / 2)", table).terms[0].variables[0]
    values = {"a": np.array([16.0, 1.0]), "b": np.array([6.0, 1.0])}
    np.testing.assert_array_equal(variable.evaluate(values), [-13, np.nan])
    assert variable.code(lambda name: f"d${name}", "r") == "I(-d$a^2^-1 * 3 - sqrt(d$b - 2)/2)"
    assert variable.code(lambda name: f"d[{name!r}]", "python") == "(-d['a']**2**-1 * 3 - np.sqrt(d['b'] - 2)/2)"


def test_poly_gives_its_argument_and_options(table):
    variable = parse("y ~ poly(log(a), 3, raw = TRUE)", table).terms[0].variables[0]
    assert (variable.is_curve, variable.degree, variable.raw) == (True, 3, True)
    assert variable.code(str.upper, "python") == "np.log(A)"


@pytest.mark.parametrize(
    ("text", "token", "reason"),
    [
        ("", "", "starts with the response"),
        ("y + a", "", "expected ~"),
        ("y ~ a +", "", "expected a column's name"),
        ("y ~ (a", "", "expected )"),
        ("y ~ a b", "b", "backticks"),
        ("y ~ a ~ b", "~", "expected an operator"),
        ("y ~ `a\nb", "`a\nb", "never closed"),
        ("y ~ I(a > 2)", ">", "not supported"),
        ("y ~ aa", "aa", "did you mean 'a'?"),
        ("y ~ ln(a)", "ln", "did you mean log()?"),
        ("y ~ log(a, 2)", "2", "one argument"),
        ("y ~ 2 * a", "2", "I()"),
        ("y ~ a * 1", "1", "a term on each side"),
        ("y ~ a^0.5", "0.5", "whole number"),
        ("y ~ I(1e999 * a)", "1e999", "too large"),
        ("y ~ I(a:b)", "a:b", "only columns"),
        ("y ~ I(2)", "I(2)", "uses no column"),
        ("y ~ log(g)", "g", "holds text"),
        ("y ~ log(poly(a, 2))", "poly(a, 2)", "cannot be used inside"),
        ("y ~ poly(a, 21)", "21", "from 1 to 20"),
        ("y ~ poly(a, 2, 3)", "3", "is written as"),
        ("y ~ poly(a, 2, raw = 1)", "1", "TRUE or FALSE"),
        ("g ~ a", "g", "must be a number"),
        ("y ~ a + y", "y", "is the response"),
        ("y ~ 0", "0", "nothing to fit"),
    ],
)
def test_a_refusal_is_one_line_that_points_at_the_token(table, text, token, reason):
    with pytest.raises(FormulaError) as caught:
        parse(text, table)
    error = caught.value
    assert text[error.start : error.end] == token
    assert reason in str(error) and str(error).isprintable()


@pytest.mark.parametrize(
    ("right", "reason"),
    [
        pytest.param("x0 + " * 10_000 + "x1", "50,000 characters", id="length"),
        pytest.param("(" * 5_000 + "x0" + ")" * 5_000, "30 levels", id="brackets"),
        pytest.param("I(x0" + "^2" * 5_000 + ")", "30 levels", id="powers"),
        pytest.param(".^26", "2,000 terms", id="terms"),
        pytest.param("poly(x0, 20):poly(x1, 20):poly(x2, 20)", "2,000 coefficients", id="columns"),
        pytest.param(" + ".join(["."] * 5_000), "too many steps", id="work"),
        pytest.param("z" * 40_000, "no column has this name", id="name"),
    ],
)
def test_limits(table_of, right, reason):
    with pytest.raises(FormulaError, match=reason):
        parse(f"y ~ {right}", table_of(y=[1, 2], **{f"x{i}": [3, 5] for i in range(26)}))


def test_a_thousand_predictors_are_within_the_limits(table_of):
    names = tuple(f"x{i}" for i in range(1000))
    table = table_of(y=[1, 2], **{name: [3, 5] for name in names})
    assert parse(f"y ~ {' + '.join(names)}", table).predictors == names


@pytest.mark.parametrize(
    ("right", "reason"),
    [("town", "'town' has 101 levels"), ("factor(y)", "'factor.y.' has too many"), ("name", "'name' .* is a label")],
)
def test_a_category_with_too_many_levels_is_refused_by_name(table_of, right, reason):
    table = table_of(y=range(202), town=[f"t{i // 2}" for i in range(202)], name=[f"n{i}" for i in range(202)])
    with pytest.raises(FormulaError, match=reason):
        parse(f"y ~ {right}", table)


def test_a_fault_is_raised_only_if_the_column_is_used(table_of):
    fault = InputError("x is ambiguous", [Remedy("decimal comma", {"decimal": ","})])
    table = table_of(y=[1, 2], a=[4, 2], x=NumberColumn("x", np.full(2, np.nan), fault=fault))
    assert parse("y ~ . - x", table).text == "y ~ a"
    with pytest.raises(FormulaError, match=r"^x is ambiguous$") as caught:
        parse("y ~ .", table)
    assert caught.value.remedies == fault.remedies
