import numpy as np
import pytest

from tui_regress.base.errors import InputError, Remedy
from tui_regress.data.table import NumberColumn
from tui_regress.formula.parse import FormulaError, parse
from tui_regress.formula.script_source import python_design, r_design
from tui_regress.formula.spec import learn_spec
from tui_regress.formula.terms import quoted


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("Y~A*g-1", "y ~ a * g - 1"),
        ("(y) ~ 1", "y ~ 1"),
        ("y / 2 ~ log( row )", "y/2 ~ log(row)"),
        ("log(y/k) ~ .", "log(y/k) ~ a + b + c + g + h"),
        ("y>3~ifelse(g=='u'&&a%%2L==0,1,0)", 'y > 3 ~ ifelse(g == "u" & a%%2 == 0, 1, 0)'),
        ("y ~ ((a>2)):b + I(a>2|b>2)", "y ~ ((a > 2)):b + I(a > 2 | b > 2)"),
        ("y ~ . - 1|G+k:h+g+h^k", "y ~ a + b + c | g + k^h"),
        ("y ~ offset(c) + a + b - b", "y ~ a + offset(c)"),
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


def test_dot_skips_an_index_that_can_still_be_named(table_of):
    table = table_of(kept=NumberColumn("kept", np.array([0.0, 3, 4]), is_index=True), y=[4, 1, 2], a=[1, 1, 2])
    assert parse("y ~ .", table).predictors == ("a",)
    assert parse("y ~ . + kept", table).predictors == ("a", "kept")


def test_how_each_column_is_used(table):
    formula = parse("I(y/c) ~ a + log(b) + c + factor(k) + g * h", table)
    assert formula.columns == ("y", "c", "a", "b", "k", "g", "h")
    assert [name for name in formula.columns if formula.is_category(name)] == ["k", "g", "h"]
    assert [name for name in formula.columns if formula.is_plain_in(name)] == ["a", "k"]
    assert [name for name in formula.columns if formula.is_straight_in(name)] == ["a"]


def test_a_variable_evaluates_and_is_written_with_rs_precedence(table):
    spec = learn_spec(parse("y ~ I(-a^2^-1 * 3 - sqrt(b - 2) / 2) - 1", table), table, None)
    values = {"a": np.array([16.0, 1.0]), "b": np.array([6.0, 1.0])}
    np.testing.assert_array_equal(spec.evaluate(spec.formula.variables[0], values), [-13, np.nan])
    assert r_design(spec, {}).formula == "y ~ I(-a^2^-1 * 3 - sqrt(b - 2)/2) - 1"
    assert python_design(spec, str.upper).columns == ["(-A**0.5 * 3.0 - np.sqrt(B - 2.0) / 2.0)"]


def test_what_each_variable_is(table):
    variables = parse("y ~ a + I(a) + log10(a) + log(a + 1) + poly(log(a), 3, raw = TRUE) + g", table).variables
    assert [variable.is_bare for variable in variables] == [True, False, False, False, False, True]
    assert [variable.log_base for variable in variables] == [None, None, 10, None, None, None]
    assert [variable.is_curve for variable in variables] == [False, False, False, False, True, False]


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
        ("y ~ b + a > 2", "b + a > 2", "goes in I()"),
        ("y = a", "=", "expected ~"),
        ("y ~ 'a'", "'a'", "not in quotes"),
        ("y ~ a + (1 | g)", "1 | g", "y ~ x | firm"),
        ("y ~ a | g | h", "h", "one bar"),
        ("y ~ a | log(k)", "log(k)", "columns' names"),
        ("y ~ a | y", "y", "is the response"),
        ("y ~ a:offset(b)", "offset(b)", "only be added"),
        ("y ~ log(offset(b))", "offset(b)", "cannot be used inside"),
        ("y ~ mean(a)", "mean(a)", "same in every row"),
        ("y ~ max(a, 0)", "0", "pmax(x, 0)"),
        ("y ~ I(a * c(1, 2))", "c(1, 2)", "not a list"),
        ("y ~ ifelse(g = 'u', 1, 0)", "g = 'u'", "write =="),
        ("y ~ ifelse(a > 2, 'u', 0)", "0", "must be text too"),
        ("y ~ cut(a)", "cut(a)", "an argument is missing"),
        ("y ~ cut(a, c(1, 1, 5))", "c(1, 1, 5)", "all differ"),
        ("y ~ cut(a, 3, labels = c('p', 'q'))", "c('p', 'q')", "each of the 3"),
        ("y ~ ns(a, df = 2, df = 3)", "df = 3", "given twice"),
        ("y ~ ns(a, knots = b)", "b", "from row to row"),
        ("y ~ bs(a, d = 4)", "d = 4", "no argument named"),
        ("y ~ bs(a, 2)", "2", "from 3 to 100"),
        ("y ~ relevel(g, 'U')", "'U'", "did you mean 'u'?"),
        ("y ~ relevel(factor(k), 6)", "6", "a level in quotes"),
        ("y ~ relevel(k, '6')", "k", "factor()"),
        ("y ~ factor(k, labels = c('p', 'q'))", "c('p', 'q')", "4 labels"),
        ("y ~ year(a)", "a", "not a date"),
        ("y ~ lag(a, -1)", "-1", "from 1 to"),
        ("y ~ lag(factor(k))", "factor(k)", "factor(lag(x))"),
        ("y ~ aa", "aa", "did you mean 'a'?"),
        ("y ~ ln(a)", "ln", "did you mean log()?"),
        ("y ~ exp(a, 2)", "2", "one too many"),
        ("y ~ 2 * a", "2", "I()"),
        ("y ~ a * 1", "1", "a term on each side"),
        ("y ~ a^0.5", "0.5", "whole number"),
        ("y ~ I(1e999 * a)", "1e999", "too large"),
        ("y ~ I(a:b)", "a:b", "written with *"),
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
        pytest.param("I(x0 | x0 & x0 == x0 + x0 * x0 %% " * 29 + "x0" + ")" * 29, "100 levels", id="operators"),
        pytest.param("I(x0 %in% 1:1e9)", "10,000 values", id="list"),
        pytest.param(".^26", "2,000 terms", id="terms"),
        pytest.param("poly(x0, 20):poly(x1, 20):poly(x2, 20)", "2,000 coefficients", id="columns"),
        pytest.param(" + ".join(["."] * 5_000), "too many steps", id="work"),
        pytest.param("z" * 40_000, "no column has this name", id="name"),
    ],
)
def test_limits(table_of, right, reason):
    with pytest.raises(FormulaError, match=reason):
        parse(f"y ~ {right}", table_of(y=[1, 2], **{f"x{i}": [3, 5] for i in range(26)}))


@pytest.mark.parametrize("name", ["lead", "logit", "logb", "sinpi", "months", "factorial", "order", "nchar", "rank"])
def test_no_function_of_another_meaning_is_suggested(table, name):
    with pytest.raises(FormulaError, match=f"no function is named '{name}'; the functions are"):
        parse(f"y ~ {name}(a)", table)


@pytest.mark.parametrize(("typed", "meant"), [("Log", "log"), ("sqtr", "sqrt"), ("np.exp", "exp"), ("C", "factor")])
def test_the_same_function_is_suggested(table, typed, meant):
    with pytest.raises(FormulaError, match=f"did you mean {meant}"):
        parse(f"y ~ {typed}(a)", table)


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
    fault = InputError("x is ambiguous", [Remedy("decimal comma", {"decimal": ","})], excerpt=((2, "1,5"),))
    table = table_of(y=[1, 2], a=[4, 2], x=NumberColumn("x", np.full(2, np.nan), fault=fault))
    assert parse("y ~ . - x", table).text == "y ~ a"
    with pytest.raises(FormulaError, match=r"^x is ambiguous$") as caught:
        parse("y ~ .", table)
    assert (caught.value.remedies, caught.value.excerpt) == (fault.remedies, fault.excerpt)
