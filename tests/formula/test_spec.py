"""Values said to be R's are from model.matrix, poly and predict in R 4.2.2, on the `table` fixture."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tui_regress.data.table import NumberColumn
from tui_regress.formula.columns import rows_of, values_of
from tui_regress.formula.contrasts import design_width
from tui_regress.formula.parse import parse
from tui_regress.formula.spec import learn_spec


def design(text, table, included=None):
    spec = learn_spec(parse(text, table), table, None if included is None else np.array(included, dtype=bool))
    values = values_of(table, spec.formula.columns)
    return spec, np.column_stack([spec.design(values), spec.response(values)])


def row(**cells):
    return {name: np.array([cell], dtype=float) for name, cell in cells.items()}


@pytest.mark.parametrize(
    ("right", "names"),
    [
        ("a*g", "1|a|gv|gw|a:gv|a:gw"),
        ("b:a+a+b", "1|a|b|b:a"),
        ("(a+b+c)^2-a:c", "1|a|b|c|a:b|b:c"),
        ("g/a", "1|gv|gw|gu:a|gv:a|gw:a"),
        ("a%in%g+g", "1|gv|gw|a:gu|a:gv|a:gw"),
        ("(a+b)/c", "1|a|b|a:b:c"),
        ("g:h", "1|gu:hp|gv:hp|gw:hp|gu:hq|gv:hq|gw:hq"),
        ("0+g+h", "gu|gv|gw|hq"),
        ("a+a:g-1", "a|a:gu|a:gv|a:gw"),
        ("a:g+a:h", "1|a:gu|a:gv|a:gw|a:hq"),
        ("g+g:h", "1|gv|gw|gu:hq|gv:hq|gw:hq"),
        ("poly(a,2):h", "1|poly(a, 2)1:hp|poly(a, 2)2:hp|poly(a, 2)1:hq|poly(a, 2)2:hq"),
        ("poly(a,1)", "1|poly(a, 1)"),
        ("poly(b,degree=2,raw=T)", "1|poly(b, degree = 2, raw = T)1|poly(b, degree = 2, raw = T)2"),
        ("factor(k)", "1|factor(k)4|factor(k)6|factor(k)1e+05"),
        ("I((a+b)**2/-c-100000*.50)", "1|I((a + b)^2/-c - 1e+05 * 0.5)"),
        ("a-(b-1)", "1|a"),
        ("0+a+1", "1|a"),
        ("a+a^2", "1|a"),
    ],
)
def test_names_and_order_are_rs(table, right, names):
    spec, matrix = design(f"y ~ {right}", table)
    assert spec.names == tuple("(Intercept)" if name == "1" else name for name in names.split("|"))
    assert matrix.shape[1] - 1 == len(spec.names)
    assert design_width(spec.formula, {label: len(levels) for label, levels in spec.levels.items()}) == len(spec.names)


def test_the_matrix_is_rs_with_the_response_last(table):
    spec, matrix = design("y ~ a:g + g*h", table)
    assert spec.term_of == (-1, 0, 0, 1, 2, 2, 2, 3, 3)
    assert spec.level_names == {"g": ("u", "v", "w"), "h": ("p", "q")}
    assert spec.design(values_of(table, "agh")).flags.f_contiguous and spec.usable is None
    assert matrix.tolist() == [
        [1, 0, 0, 0, 1, 0, 0, 0, 0, 2],
        [1, 1, 0, 0, 0, 2, 0, 0, 0, 4],
        [1, 0, 1, 1, 0, 0, 4, 0, 1, 3],
        [1, 0, 0, 1, 7, 0, 0, 0, 0, 7],
        [1, 1, 0, 0, 0, 11, 0, 0, 0, 9],
        [1, 0, 1, 1, 0, 0, 16, 0, 1, 8],
    ]


@pytest.mark.parametrize(("origin", "unit"), [(0, 1), (2000, 1), (1.7e15, 1), (0, 1e300), (0, 1e-300)])
def test_poly_is_rs_whatever_the_origin_and_unit(table, table_of, origin, unit):
    spec, matrix = design("y ~ poly(a, 3) - 1", table_of(y=range(6), a=origin + unit * table.column("a").values))
    assert_allclose(matrix[0, :3], [-0.4516223023309454, 0.442497678868710, -0.4222003309207498], rtol=1e-13)
    assert_allclose(matrix[:, :3].T @ matrix[:, :3], np.eye(3), atol=1e-14)
    predicted = spec.design(row(a=origin + unit * 20))
    assert_allclose(predicted, [[1.01937605383271, 1.94382908931612, 4.95240988170038]], rtol=1e-13)


def test_a_power_outside_i_gets_a_note(table):
    assert "I(x^2)" in design("y ~ a + a^2", table)[0].notes[0]


def test_a_level_with_no_included_rows_is_dropped_and_unknown(table):
    spec, matrix = design("y ~ g", table, [0, 1, 1, 0, 1, 1])
    assert (spec.names, spec.levels, spec.usable) == (("(Intercept)", "gw"), {"g": (1, 2)}, None)
    assert_array_equal(matrix[:, 1], [np.nan, 0, 1, np.nan, 0, 1])


def test_levels_are_named_as_dates_and_never_alike(table_of):
    days = NumberColumn("day", np.array([0, 365.5]), "date")
    spec, _ = design("y ~ factor(day) + factor(x)", table_of(y=[1, 2], day=days, x=[0.3, 0.1 + 0.2]))
    assert spec.level_names["factor(day)"] == ("1970-01-01", "1971-01-01 12:00:00")
    assert spec.level_names["factor(x)"] == ("0.3", "0.30000000000000004")


def test_unusable_rows_are_named_by_cause_and_hold_nan(table_of):
    table = table_of(y=[0, None, 1, None, 2, 3, 4, 5], x=[1, 2, 3, 4, np.inf, None, 5, 6])
    spec, matrix = design("log(y) ~ x", table, [0] * 6 + [1] * 2)
    assert spec.omissions == (
        "3 rows left out: y is missing in rows 2, 4; x in row 6",
        "1 row left out: x is infinite in row 5",
        "1 row left out: log(y) is undefined in row 1; leaving out such rows can bias the fit",
    )
    assert np.flatnonzero(spec.usable).tolist() == [2, 6, 7]
    assert_array_equal(np.isnan(matrix).any(axis=1), ~spec.usable)


@pytest.mark.parametrize("right", ["a:b", "poly(a, 2, raw = TRUE)", "a:b:zero", "g + zero:a:b + g:a:b"])
def test_a_row_that_overflows_is_left_out(table_of, right):
    table = table_of(y=[1, 2, 3], a=[1e200, 1, 2], b=[1e200, 3, 4], zero=[0, 1, 1], g="uuv")
    spec, matrix = design(f"y ~ {right}", table)
    assert "too large to compute in row 1" in spec.omissions[0]
    assert np.isnan(matrix).any(axis=1).tolist() == [True, False, False]


def test_omissions_stay_short_across_many_rows_and_columns(table_of):
    holes = np.where(np.arange(70_000) % 2, np.nan, 1.0)
    table = table_of(y=np.ones(70_000), **{f"x{i}": NumberColumn(f"x{i}", holes) for i in range(9)})
    (sentence,) = design("y ~ .", table)[0].omissions
    assert sentence.startswith("35,000 rows left out: x0 is missing in rows 2, 4,")
    assert sentence.endswith("5 others too") and len(sentence) < 400


@pytest.mark.parametrize(
    ("right", "included", "note"),
    [
        ("g * poly(a, 2) + factor(k)", [0, 0, 0, 0, 0, 0], "no rows"),
        ("g * a", [1, 0, 0, 1, 0, 0], "g has only one level"),
        ("poly(b, 2)", [0, 1, 0, 1, 0, 0], "needs 3 distinct values and the rows used have 1"),
        ("poly(b, 5)", [1, 1, 1, 1, 1, 1], "needs 6 distinct values and the rows used have 5"),
    ],
)
def test_too_little_data_gives_finite_columns_and_a_note(table, right, included, note):
    spec, matrix = design(f"y ~ {right}", table, included)
    assert note in spec.notes[0]
    assert np.isfinite(matrix[np.flatnonzero(included)]).all()


@pytest.mark.parametrize(("right", "rows"), [("factor(a)", 300), ("factor(a):factor(b)", 60)])
def test_a_factor_that_edits_gave_too_many_levels_is_left_out(table, table_of, right, rows):
    noisy = table_of(y=range(rows), a=range(rows), b=range(rows))
    spec = learn_spec(parse(f"y ~ {right}", table), noisy, None)
    assert spec.notes == ("factor(a) now has too many levels, so it is left out of the fit",)
    assert not spec.design(values_of(noisy, "ab"))[:, 1:].any()


@pytest.mark.parametrize(
    ("right", "removed", "added", "survives"),
    [
        ("log(a) * g", [0], row(y=1, a=5, g=1), True),
        ("log(a) * g", [0], row(y=1, a=-5, g=1), False),
        ("g", [0, 3], {}, False),
        ("g", [0, 3], row(y=1, g=0), True),
        ("factor(k)", [], row(y=1, k=5), False),
        ("poly(a, 2)", [], {}, True),
        ("poly(a, 2, raw = TRUE)", [0], {}, True),
        ("a", range(6), {}, False),
    ],
)
def test_whether_a_spec_survives_an_edit(table, right, removed, added, survives):
    spec, _ = design(f"y ~ {right}", table)
    taken = rows_of(values_of(table, spec.formula.columns), np.isin(np.arange(6), removed))
    assert spec.survives(taken, added) is survives


def test_names_that_would_clash_are_distinct(table_of):
    spec, _ = design("y ~ site + siteB", table_of(y=[1, 2, 4], site="ABA", siteB=[3, 1, 2]))
    assert spec.names == ("(Intercept)", "site[B]", "siteB")
    assert spec.plain_columns == {2: "siteB"}
