"""What the functions give, without R at hand. Values said to be R's are from R 4.2.2."""

import re
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal

from tui_regress.base.errors import InputError
from tui_regress.data.table import NumberColumn
from tui_regress.formula.columns import rows_of
from tui_regress.formula.functions.table import FUNCTIONS
from tui_regress.formula.parse import parse
from tui_regress.formula.script_source import r_design


@pytest.fixture
def value(learned):
    """Gives the values of a formula's first variable."""

    def evaluate(term, table, included=None):
        spec, values = learned(f"row ~ {term}", table, included)
        return spec.evaluate(spec.formula.variables[0], values)

    return evaluate


def test_the_manual_lists_the_functions_in_the_table():
    manual = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text(encoding="utf-8")
    section = manual.partition("\n## Functions\n")[2].partition("\n#")[0]
    first_cells = " ".join(line.split("|")[1] for line in section.splitlines() if line.startswith("|"))
    assert set(re.findall(r"`([\w.]+)[(`]", first_cells)) == set(FUNCTIONS)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("I(p & q)", [1, 0, nan, 0, 0, 0, nan, 0, nan]),
        ("I(p | q)", [1, 1, 1, 1, 0, nan, 1, nan, nan]),
        ("I(!p)", [0, 0, 0, 1, 1, 1, nan, nan, nan]),
        ("I(p == q)", [1, 0, nan, 0, 1, nan, nan, nan, nan]),
        ("I(p %in% TRUE)", [1, 1, 1, 0, 0, 0, 0, 0, 0]),
        ("is.na(q)", [0, 0, 1, 0, 0, 1, 0, 0, 1]),
        ("ifelse(p, 5, q)", [5, 5, 5, 1, 0, nan, nan, nan, nan]),
        ("I(p + q)", [2, 1, nan, 1, 0, nan, nan, nan, nan]),
    ],
)
def test_logic_has_three_values(table_of, value, term, expected):
    table = table_of(p=["TRUE"] * 3 + ["FALSE"] * 3 + [None] * 3, q=["true", "false", None] * 3)
    assert_array_equal(value(term, table), expected)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("round(x, 1)", [0.1, 0.2, 0.3, 2.5, -2.7]),
        ("round(x)", [0, 0, 0, 2, -3]),
        ("I(x %/% 1)", [0, 0, 0, 2, -3]),
        ("as.numeric(g)", [2, 1, 3, 1, nan]),
        ("as.numeric(factor(x))", [2, 3, 4, 5, 1]),
        ("cut(x, c(0.15, 0.35, 3), labels = FALSE)", [nan, 1, 1, 2, nan]),
        ("cut(x, c(0.15, 0.35, 2.5), FALSE, right = FALSE, include.lowest = TRUE)", [1, 1, 2, 2, nan]),
    ],
)
def test_values_are_rs(table_of, value, term, expected):
    table = table_of(x=[0.15, 0.25, 0.35, 2.5, -2.675], g=["B", "a", "c", "a", None])
    assert_array_equal(value(term, table), expected)


def test_the_parts_of_a_date_are_the_calendars(table_of, value):
    epoch = datetime(1970, 1, 1)
    moments = [epoch + timedelta(hours=7919 * step) for step in range(-80, 80)] + [datetime(2024, 2, 29, 23, 59, 59)]
    days = np.array([(moment - epoch) / timedelta(days=1) for moment in moments] + [nan])
    table = table_of(when=NumberColumn("when", days, "date"))
    for part in ("year", "month", "day", "hour"):
        assert_array_equal(value(f"{part}(when)", table), [getattr(moment, part) for moment in moments] + [nan])
    assert_array_equal(value("weekday(when)", table), [moment.isoweekday() for moment in moments] + [nan])


def test_a_natural_spline_is_straight_beyond_the_data(table, learned):
    spec, _ = learned("y ~ ns(a, 3)", table)
    design = spec.design({"a": np.array([16.0 - 1e-4, 16, 20, 24])})
    assert_allclose(design[3] - design[2], design[2] - design[1], atol=1e-13)
    assert_allclose((design[1] - design[0]) / 1e-4, (design[2] - design[1]) / 4, atol=1e-8)


def test_a_b_spline_with_no_knots_is_a_cubic_everywhere(table, learned):
    spec, _ = learned("y ~ bs(a) - 1", table)
    a = np.array([-14.0, 1, 4, 16, 31])
    t = (a - 1) / 15
    assert_allclose(spec.design({"a": a}).T, [3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3], atol=1e-14)


@pytest.mark.parametrize("term", ["scale(x)", "I(x - median(x))", "ns(x, 3)", "bs(x, 4)", "cut(x, 3)", "poly(x, 2)"])
def test_what_is_learned_is_reused_for_other_rows(survey, learned, term):
    spec, values = learned(f"y ~ {term}", survey)
    assert spec.knowledge and r_design(spec, {}).needs_all_rows
    assert_allclose(spec.design(rows_of(values, slice(3))), spec.design(values)[:3], atol=1e-15)


def test_functions_learn_from_included_rows_even_if_those_lack_other_values(table_of, learned):
    table = table_of(y=[1, None, 3, 4, 5], x=[1, 2, 6, None, 100])
    spec, _ = learned("y ~ I(x - mean(x)) - 1", table, np.array([True, True, True, True, False]))
    assert spec.design({"x": np.array([10.0])}).tolist() == [[7]]


@pytest.mark.parametrize("term", ["scale(a)", "ns(a, 3)", "bs(a, 5)", "cut(a, 3)", "cut(a, quantile(a))", "I(a/sd(a))"])
@pytest.mark.parametrize("count", [0, 1])
def test_too_few_rows_to_learn_from_raise_nothing(table, learned, term, count):
    spec, values = learned(f"y ~ {term}", table, np.arange(6) < count)
    assert spec.notes
    assert spec.design(values).shape == (6, len(spec.names))


def test_a_gap_is_blamed_only_where_it_matters(table_of, learned):
    spec, _ = learned("y ~ ifelse(is.na(x), 0, x)", table_of(y=[1, None, 3, 4], x=[None, None, 1, 2]))
    assert spec.omissions == ("1 row left out: y is missing in row 2",)


def test_a_column_hides_a_constant_only_where_a_column_can_be_meant(table_of):
    table = table_of(y=[1, 2, 4], t=[1, 2, 3], PI=[3, 1, 2])
    assert parse("y ~ poly(T, 2, raw = T) + sin(pi * t) + pi", table).text == (
        "y ~ poly(t, 2, raw = T) + sin(pi * t) + PI"
    )
    assert parse("y ~ sin(pi)", table_of(y=[1, 2], pi=[3, 1])).predictors == ("pi",)


def test_which_columns_are_categories_and_their_levels(survey, learned):
    text = """y ~ cut(size, c(0, 50, 100)) + factor(month(day)) + I(x > 0) + relevel(was, "sham")
        + factor(cyl, c(8, 4), c("many", "few")) + ifelse(arm == "drug", 1, 0)"""
    spec, values = learned(text, survey, survey.column("arm").values != 1)
    assert [name for name in spec.formula.columns if spec.formula.is_category(name)] == ["was", "cyl", "arm"]
    assert spec.column_levels("was") == ((1, "sham"), (0, "placebo"), (2, "waiting"))
    assert spec.column_levels("cyl") == ((8, "many"), (4, "few"))
    assert spec.column_levels("arm") == ((0, "drug"), (2, "sham"))
    assert spec.column_levels("size") == ()
    assert not spec.knowledge and not spec.lacks_levels
    assert not spec.survives(rows_of(values, spec.usable & (values["arm"] == 0)), {})


@pytest.mark.parametrize(
    ("response", "coded", "event", "is_bare"),
    [
        ("passed", [1, 0, nan, 1], "passed is yes", True),
        ("relevel(passed, 'yes')", [0, 1, nan, 0], "passed is no", False),
        ("flag", [1, 1, 1, 1], "flag is TRUE", False),
        ("I(y > 20)", [0, 1, 0, nan], "y > 20", False),
        ("!y > 20", [1, 0, 1, nan], "!y > 20", False),
        ("factor(x)", [0, 1, 1, 0], "x is 7", False),
        ("as.numeric(y > 20)", [0, 1, 0, nan], None, False),
    ],
)
def test_a_response_of_two_values_is_0_and_1(table_of, learned, response, coded, event, is_bare):
    table = table_of(passed=["yes", "no", None, "yes"], flag=["TRUE"] * 4, y=[1, 30, 20, None], x=[3, 7, 7, 3])
    spec, values = learned(f"{response} ~ 1", table)
    assert_array_equal(spec.response(values), coded)
    assert (spec.response_event, spec.formula.response.is_bare) == (event, is_bare)


def test_offsets_are_summed_and_give_no_column(table_of, learned):
    table = table_of(y=[1, 2, 3], x=[1, 2, 4], z=[1, 0, 4])
    spec, values = learned("y ~ offset(x) + x + offset(log2(z))", table)
    assert (spec.names, spec.formula.predictors) == (("(Intercept)", "x"), ("x", "z"))
    assert_array_equal(spec.offset(values), [1, nan, 6])
    assert_array_equal(spec.response(values), [1, 2, 3])
    assert np.isnan(spec.design(values)).any(axis=1).tolist() == [False, True, False]
    assert "offset(log2(z)) is undefined in row 2" in spec.omissions[0]
    assert learned("y ~ x", table)[0].offset(values) is None


def test_splines_may_be_named_with_their_package(table_of):
    assert parse("y ~ splines::ns(x, 2)", table_of(x=[1, 2, 4], y=[3, 1, 2])).text == "y ~ ns(x, 2)"


@pytest.mark.parametrize(
    ("term", "advice"),
    [("ordered(x)", "factor(x)"), ("poly(x, y, degree = 2)", "+ a:b"), ("stats::lag(x)", "without its package")],
)
def test_what_r_has_besides_is_refused_with_a_substitute(table_of, term, advice):
    with pytest.raises(InputError) as caught:
        parse(f"y ~ {term}", table_of(x=[1, 2, 4], y=[3, 1, 2]))
    assert advice in str(caught.value)
