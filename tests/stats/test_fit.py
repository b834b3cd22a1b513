"""The engine against statsmodels and against exact fractions."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from tests.states import from_columns
from tui_regress import fit
from tui_regress.base.records import replace
from tui_regress.data.edits import Edits
from tui_regress.data.row_set import RowSet


def estimates(result):
    return [term.estimate for term in result.coefficients.values()]


def random_frame(seed, n=60):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(
        draw.normal(size=(n, 3)) * draw.uniform(0.1, 50, 3) + draw.normal(size=3) * 20, columns=list("abc")
    )
    frame["g"] = draw.permutation(np.resize(["p", "q", "r"], n))
    frame["y"] = frame.a * draw.normal() + frame.b + draw.standard_t(4, n) * 10
    return frame


def exact_fit(columns, y):
    """Coefficients and standard errors, by elimination on the normal equations in rational arithmetic."""
    xs = [[Fraction(float(v)) for v in column] for column in columns]
    y = [Fraction(float(v)) for v in y]
    p = len(xs)

    def dot(a, b):
        return sum(u * v for u, v in zip(a, b, strict=True))

    rows = [[dot(a, b) for b in (*xs, y)] + [Fraction(i == j) for j in range(p)] for i, a in enumerate(xs)]
    for i in range(p):
        rows[i] = [v / rows[i][i] for v in rows[i]]
        rows = [r if k == i else [u - r[i] * v for u, v in zip(r, rows[i], strict=True)] for k, r in enumerate(rows)]
    beta = [row[p] for row in rows]
    variance = (dot(y, y) - dot(beta, [dot(x, y) for x in xs])) / (len(y) - p)
    return [float(b) for b in beta], [math.sqrt(variance * rows[i][p + 1 + i]) for i in range(p)]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("formula", ["y ~ a", "y ~ a + b + c", "y ~ a * b", "y ~ a + b - 1", "y ~ g + a + g:a"])
@pytest.mark.parametrize("robust", [False, True])
def test_agrees_with_statsmodels(seed, formula, robust):
    frame = random_frame(seed)
    ours = fit(frame, formula, robust=robust)
    plain = smf.ols(formula, frame).fit()
    theirs = plain.get_robustcov_results("HC3", use_t=True) if robust else plain
    names = [
        name.replace("Intercept", "(Intercept)").replace("[T.", "").replace("]", "") for name in plain.params.index
    ]
    table = np.array([[*vars(ours.coefficients[name]).values()][1:7] for name in names])
    wanted = np.column_stack([theirs.params, theirs.bse, theirs.tvalues, theirs.pvalues, theirs.conf_int()])
    np.testing.assert_allclose(table, wanted, rtol=1e-7)
    np.testing.assert_allclose(
        [ours.r_squared, ours.adj_r_squared, ours.f_statistic, ours.f_p_value, ours.aic - 2],  # R counts σ too
        [plain.rsquared, plain.rsquared_adj, theirs.fvalue, theirs.f_pvalue, plain.aic],
        rtol=1e-7,
    )
    influence = plain.get_influence()
    rows = ours.rows()
    np.testing.assert_allclose(rows["leverage"], influence.hat_matrix_diag, rtol=1e-7)
    np.testing.assert_allclose(rows["std_residual"], influence.resid_studentized_internal, rtol=1e-7)
    np.testing.assert_allclose(rows["cooks_distance"], influence.cooks_distance[0], rtol=1e-7)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("centre", "degree", "error_digits"), [(10, 5, 11), (2000, 3, 8), (-6, 9, 6), (1.8e9, 1, 13)])
def test_ill_conditioned_designs_get_the_best_coefficients_that_floats_hold(seed, centre, degree, error_digits):
    draw = np.random.default_rng(seed)
    x = centre + draw.uniform(-10, 10, 40) * (0.3 if centre < 0 else 1)
    columns = {f"p{k}": x**k for k in range(1, degree + 1)}
    y = np.sin(x) + draw.normal(size=40) * 10.0 ** draw.integers(-3, 4)
    result = fit({**columns, "y": y}, "y ~ .")
    beta, errors = exact_fit([np.ones(40), *columns.values()], y)
    np.testing.assert_allclose(estimates(result), beta, rtol=1e-13)
    np.testing.assert_allclose([c.std_error for c in result.coefficients.values()], errors, rtol=10.0**-error_digits)


@pytest.mark.parametrize("seed", range(4))
def test_row_order_does_not_matter(seed):
    frame = random_frame(seed, 30_000)  # more than one block
    one, other = (fit(rows, "y ~ a + b + g") for rows in (frame, frame.sample(frac=1, random_state=seed)))
    np.testing.assert_allclose(estimates(one), estimates(other), rtol=1e-9)


@pytest.mark.parametrize("x_unit", [1e-150, 1e-12, 1e14, 1e150])
@pytest.mark.parametrize("y_unit", [1e-140, 1, 1e140])
def test_units_do_not_matter(x_unit, y_unit):
    frame = random_frame(1)
    plain = fit(frame, "y ~ a + b")
    scaled = fit(frame.assign(a=frame.a * x_unit, y=frame.y * y_unit), "y ~ a + b")
    assert scaled.coefficients["a"].estimate == pytest.approx(
        plain.coefficients["a"].estimate * y_unit / x_unit, 1e-11, 0
    )
    assert scaled.coefficients["a"].t_value == pytest.approx(plain.coefficients["a"].t_value, 1e-11)
    assert scaled.r_squared == pytest.approx(plain.r_squared, 1e-12)


@pytest.mark.parametrize(("start", "step"), [(1.8e9, 1), (1.8e12, 1), (1.8e15, 1), (1.8e9, 2**-20)])
def test_timestamps_keep_their_slope(start, step):
    y = [2.5, 2.0, 4.0, 5.5, 5.0, 7.5, 7.0, 9.5]
    result = fit({"x": start + step * np.arange(8), "y": y}, "y ~ x")
    assert result.coefficients["x"].estimate * step == pytest.approx(np.polyfit(np.arange(8), y, 1)[0], 1e-12)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("digits", [17, 15, 10])
def test_a_derived_column_is_dropped_and_named_even_if_rounded_when_saved(seed, digits):
    frame = random_frame(seed)
    frame["d"] = [float(f"{v:.{digits}g}") for v in 0.37 * frame.a - 1.9 * frame.b + 5]
    result = fit(frame, "y ~ a + b + d + c")
    assert result.coefficients["d"].estimate is None
    assert any("no coefficient for d: redundant" in note for note in result.notes)
    np.testing.assert_allclose([e for e in estimates(result) if e is not None], estimates(fit(frame, "y ~ a + b + c")))


def test_a_nearly_derived_column_is_kept():
    frame = random_frame(0)
    frame["d"] = frame.a + 1e-9 * frame.c
    assert fit(frame, "y ~ a + d").coefficients["d"].estimate is not None


def test_more_columns_than_rows():
    draw = np.random.default_rng(0)
    result = fit({f"x{j}": draw.normal(size=3) for j in range(5)} | {"y": [1, 5, 2]}, "y ~ .")
    assert [e is None for e in estimates(result)] == [False] * 3 + [True] * 3
    assert (result.df_residual, result.sigma, result.r_squared) == (0, None, 1.0)
    assert any("too few rows" in note for note in result.notes)


@pytest.mark.parametrize(
    ("x", "y", "wanted", "r_squared", "note"),
    [
        ([0.3, 0.3, 0.1 + 0.2], [1, 2, 6], [3, None], 0, "x: constant"),
        ([1, 2, 7], [0.3, 0.1 + 0.2, 0.3], [0.3, 0], None, "y is constant"),
        ([0.1, 0.2, 0.3, 0.7], [0.3, 0.6, 0.9, 2.1], [0, 3], 1, "perfect"),
        ([1, 3], [5, 9], [3, 2], 1, "none is left to measure error"),
        ([4], [5], [5, None], None, "none is left to measure error"),
        ([None], [5], [None, None], None, "no rows are left"),
    ],
)
def test_degenerate_data_gives_a_result_with_a_reason_and_no_rounding_noise(x, y, wanted, r_squared, note):
    result = fit({"x": np.array(x, float), "y": y}, "y ~ x")
    assert estimates(result) == [w if not w else pytest.approx(w, 1e-14) for w in wanted]
    assert (result.r_squared, result.coefficients["x"].p_value) == (r_squared, None)
    assert any(note in said for said in result.notes)


def test_a_row_with_leverage_one_has_no_distance_and_ranks_first():
    result = fit({"x": [1, 1, 1, 1, 9], "y": [2, 3, 1, 6, 4]}, "y ~ x", robust=True)
    assert result.rows()["leverage"].tolist() == pytest.approx([0.25] * 4 + [1])
    assert np.isnan(result.rows()["cooks_distance"][4]) and result.coefficients["x"].std_error is None
    assert "Most influential rows:\n  row 5: leverage 1\n" in result.report()


def test_an_excluded_outlier_leaves_no_trace():
    frame = random_frame(2)
    spoiled = frame.copy()
    spoiled.loc[7, ["a", "y"]] = 1e18, -1e18
    wanted = estimates(fit(frame.drop(7), "y ~ a + b"))
    np.testing.assert_allclose(estimates(fit(spoiled, "y ~ a + b", exclude=[8])), wanted, rtol=1e-13)


def test_edits_in_several_blocks_of_large_data_give_the_fit_of_the_edited_rows():
    frame = random_frame(3, 50_000)[["a", "b", "y"]]
    edits = Edits(excluded=RowSet.of([0, 20_000, 49_999])).with_cells(33_000, {"a": 900.0})
    state = from_columns("y ~ a + b", **{name: frame[name].to_numpy() for name in frame})
    edits = edits.with_added_row(50_000, {"a": 1.0, "b": 2.0, "y": -5e3})
    model = state.with_request(replace(state.request, edits=edits)).model
    edited = pd.concat([frame, pd.DataFrame({"a": [1.0], "b": [2.0], "y": [-5e3]})], ignore_index=True)
    edited.loc[33_000, "a"] = 900.0
    wanted = smf.ols("y ~ a + b", edited.drop([0, 20_000, 49_999])).fit()
    np.testing.assert_allclose(model.fit.coefficients, wanted.params, rtol=1e-9)
