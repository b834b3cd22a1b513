import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tui_regress.base.errors import InputError
from tui_regress.base.progress import Cancelled, watched_by
from tui_regress.stats.absorb import direct, filled_cells, iterative, multigrid, within
from tui_regress.stats.absorb.groups import groups_of, is_nested
from tui_regress.stats.absorb.singletons import without_singletons
from tui_regress.stats.absorb.within import Absorber

N = 600
ROWS = np.arange(N)


def effects_of(*columns):
    return [groups_of(np.asarray(column, dtype=float)) for column in columns]


def crossed(*counts):
    return lambda draw: [draw.integers(count, size=N) for count in counts]


def disconnected(draw):
    island = draw.integers(4, size=N)
    return [100 * island + draw.integers(20, size=N), 100 * island + draw.integers(6, size=N)]


def nested(draw):
    firm = draw.integers(80, size=N)
    return [firm // 10, firm, draw.integers(7, size=N)]


def age_period_cohort(draw):
    age, period = draw.integers(12, size=(2, N))
    return [age, period, period - age]


def chain(n, firms):
    """Workers of four rows each. One worker at each firm spends a row at the next."""
    worker = np.arange(n) // 4
    firm = np.arange(n) * firms // n
    firm[np.flatnonzero(np.diff(firm))] += 1
    return [worker, firm]


DESIGNS = {
    "one": crossed(40),
    "two": crossed(8, 90),
    "three": crossed(60, 30, 5),
    "four": crossed(50, 20, 30, 4),
    "sparse": crossed(400, 300),
    "disconnected": disconnected,
    "disconnected, with a third": lambda draw: [*disconnected(draw), draw.integers(5, size=N)],
    "nested": nested,
    "repeated": lambda draw: [ROWS % 9, ROWS % 9, np.zeros(N)],
    "age, period and cohort": age_period_cohort,
    "chain": lambda draw: chain(N, 75),
    "chain with years": lambda draw: [*chain(N, 75), draw.integers(5, size=N)],
    "chain between the smaller effects": lambda draw: [draw.integers(170, size=N), ROWS // 12, (ROWS + 1) // 12],
    "ring": lambda draw: [ROWS // 5, ROWS % 59, ROWS % 5],
    "saturated": lambda draw: [ROWS // 2, (ROWS + 1) // 2],
}


@pytest.fixture(params=["direct", "direct and sparse", "iterative", "iterative for weak links"])
def method(request, monkeypatch):
    if request.param == "direct and sparse":
        monkeypatch.setattr(direct, "_SMALL_TABLE", 0)
        monkeypatch.setattr(direct, "_TABLE_CELLS_PER_ROW", 0)
        monkeypatch.setattr(filled_cells, "_ROWS_PER_PART", 50)
        monkeypatch.setattr(filled_cells, "_CELLS_PER_BUNDLE", 100)
        monkeypatch.setattr(filled_cells, "_CELLS_PER_WHOLE_BLOCK", 1000)
        monkeypatch.setattr(filled_cells, "_CROWDED_SHARE", 0.3)
    if request.param == "iterative for weak links":
        monkeypatch.setattr(iterative, "MOST_PLAIN_ITERATIONS", 0)
    if request.param.startswith("iterative"):
        monkeypatch.setattr(within, "MOST_DIRECT_LEVELS", 0)
        monkeypatch.setattr(multigrid, "_COARSEST_NODES", 4)
    return request.param


def weighted_dummies(effects, weights):
    dummies = np.hstack([np.eye(effect.count)[effect.codes] for effect in effects])
    roots = np.ones(len(dummies)) if weights is None else np.sqrt(weights)
    return dummies * roots[:, None], roots


def residuals_by_dummies(effects, weights, column):
    dummies, roots = weighted_dummies(effects, weights)
    coefficients = np.linalg.lstsq(dummies, column * roots, rcond=1e-10)[0]
    return column - dummies @ coefficients / roots


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("name", DESIGNS)
def test_residuals_rank_and_leverages_agree_with_explicit_dummies(name, weighted, method):
    draw = np.random.default_rng(1)
    effects = effects_of(*DESIGNS[name](draw))
    weights = draw.lognormal(0, 1.5, N) if weighted else None
    column = draw.normal(size=N)
    absorber = Absorber(effects, weights)
    assert absorber.residuals(column) == pytest.approx(residuals_by_dummies(effects, weights, column), abs=1e-9)

    vectors, sizes, _ = np.linalg.svd(weighted_dummies(effects, weights)[0], full_matrices=False)
    basis = vectors[:, sizes > 1e-10 * sizes[0]]
    leverages = absorber.leverages()(slice(None))
    assert absorber.rank_is_exact or (method.startswith("iterative") and len(effects) > 2)
    assert absorber.rank == basis.shape[1] if absorber.rank_is_exact else basis.shape[1] <= absorber.rank <= N
    assert absorber.leverages_are_exact or (method.startswith("iterative") and len(effects) > 1)
    assert 0 <= leverages.min() <= leverages.max() <= 1
    if absorber.leverages_are_exact:
        assert leverages == pytest.approx((basis**2).sum(axis=1), abs=1e-9)


@pytest.mark.parametrize("name", DESIGNS)
def test_a_column_that_the_effects_explain_comes_out_at_rounding_level(name, method):
    draw = np.random.default_rng(2)
    effects = effects_of(*DESIGNS[name](draw))
    absorber = Absorber(effects, draw.uniform(0.1, 10, N))
    explained = sum(draw.normal(size=effect.count)[effect.codes] for effect in effects)
    for column in (explained, effects[-1].codes.astype(float), np.full(N, 0.1), np.zeros(N)):
        assert np.abs(absorber.residuals(column)).max() <= 1e-13 * np.abs(column).max()


@pytest.mark.parametrize("name", ["one", "two", "three", "chain"])
def test_a_huge_mean_or_an_extreme_unit_costs_no_digits(name, method):
    draw = np.random.default_rng(3)
    absorber = Absorber(effects_of(*DESIGNS[name](draw)), draw.uniform(0.1, 10, N) * 1e250)
    column = draw.integers(-64, 64, N) / 64  # adding 1e13 does not round these
    wanted = absorber.residuals(column)
    assert absorber.residuals(column + 1e13) == pytest.approx(wanted, abs=1e-10)
    for unit in (1e-250, 1e250):
        assert absorber.residuals(column * unit) / unit == pytest.approx(wanted, abs=1e-10)


def test_approximate_leverages_are_close_on_a_well_connected_design(monkeypatch):
    draw = np.random.default_rng(4)
    effects = effects_of(*(draw.integers(count, size=5000) for count in (500, 200, 10)))
    weights = draw.uniform(0.5, 2, 5000)
    exact = Absorber(effects, weights)
    monkeypatch.setattr(within, "MOST_DIRECT_LEVELS", 0)
    approximate = Absorber(effects, weights)
    assert exact.leverages_are_exact and not approximate.leverages_are_exact
    assert approximate.leverages()(slice(None)) == pytest.approx(exact.leverages()(slice(None)), rel=0.1)


def test_a_long_chain_takes_far_fewer_iterations_than_it_has_links(monkeypatch):
    monkeypatch.setattr(iterative, "MOST_ITERATIONS", 300)
    worker, firm = chain(80_000, 10_000)
    column = np.random.default_rng(5).normal(size=len(firm))
    # Each mover's row at the next firm is fitted exactly, and every other row by its worker's mean at that firm.
    spells = groups_of(worker.astype(float), firm.astype(float))
    wanted = column - (spells.sums(column) / spells.sums(None))[spells.codes]
    absorber = Absorber(effects_of(worker, firm), None)
    assert np.abs(absorber.residuals(column) - wanted).max() < 1e-9
    assert absorber.rank == 20_000 + 10_000 - 1


def two_islands_with_one_bridge(draw):
    island = np.arange(40_000) % 2
    first, second = 300 * island + draw.integers(300, size=40_000), 100 * island + draw.integers(100, size=40_000)
    second[0] = 199
    return effects_of(first, second)


@pytest.mark.parametrize("bridge_weight", [1, 1e-2, 2e-4, 1e-6])
def test_one_row_that_links_two_well_linked_sets_is_fitted_exactly(bridge_weight, monkeypatch):
    monkeypatch.setattr(within, "MOST_DIRECT_LEVELS", 0)
    draw = np.random.default_rng(8)
    weights = np.ones(40_000)
    weights[0] = bridge_weight
    residuals = Absorber(two_islands_with_one_bridge(draw), weights).residuals(draw.normal(size=40_000))
    assert abs(residuals[0]) * bridge_weight**0.5 < 1e-9


def test_a_solve_that_does_not_converge_is_refused(monkeypatch):
    monkeypatch.setattr(iterative, "MOST_ITERATIONS", 2)
    absorber = Absorber(effects_of(*chain(24_000, 3000)), None)
    with pytest.raises(InputError, match="too few rows link their levels"):
        absorber.residuals(np.random.default_rng(6).normal(size=24_000))


def test_absorbing_can_be_cancelled(method):
    def cancel(fraction):
        raise Cancelled

    absorber = Absorber(effects_of(*chain(N, 75)), None)
    with watched_by(cancel), pytest.raises(Cancelled):
        absorber.residuals(np.sin(ROWS))


def test_neither_a_panel_nor_many_well_linked_levels_need_scipy():
    script = """
import sys, numpy as np
from tui_regress.stats.absorb.groups import groups_of
from tui_regress.stats.absorb.within import Absorber
rows = np.arange(1000.0)
Absorber([groups_of(rows // 10), groups_of(rows % 10)], None).residuals(np.sin(rows))
effects = [groups_of(codes * 1.0) for codes in np.random.default_rng(0).integers(1500, size=(3, 60_000))]
Absorber(effects, None).residuals(np.sin(np.arange(60_000)))
print("scipy" in sys.modules)
"""
    checkout = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=checkout, text=True) == "False\n"


@pytest.mark.parametrize(
    "values",
    [[2003, 2001, 2003, 1990], [0.5, 0.25, 0.5], [1e15, -4, 1e15], [-1, 0, 1e-20], [-1e308, 1e308], [0.0, -0.0], []],
)
def test_groups_are_the_distinct_values_in_order(values):
    distinct, codes = np.unique(values, return_inverse=True)
    groups = groups_of(np.array(values, dtype=float))
    assert (groups.count, groups.codes.tolist()) == (len(distinct), codes.tolist())


@pytest.mark.parametrize("levels", [3, 500])
def test_groups_of_several_columns_are_the_combinations_that_occur(levels):
    columns = np.random.default_rng(7).integers(levels, size=(3, N)).astype(float)
    distinct, codes = np.unique(columns.T, axis=0, return_inverse=True)
    groups = groups_of(*columns)
    assert (groups.count, groups.codes.tolist()) == (len(distinct), codes.ravel().tolist())


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_subset_has_no_empty_groups(overwrite):
    draw = np.random.default_rng(8)
    column = draw.integers(50_000, size=200_000).astype(float)
    keep = draw.random(len(column)) < 0.6
    _, codes, sizes = np.unique(column[keep], return_inverse=True, return_counts=True)
    groups = groups_of(column).subset(keep, overwrite)
    assert np.array_equal(groups.codes, codes) and np.array_equal(groups.sizes, sizes)


@pytest.mark.parametrize("rows_in_a_cell", [255, 256, 70_000])
def test_a_crowded_combination_of_levels_is_counted_in_full(rows_in_a_cell):
    first = np.concatenate([np.zeros(rows_in_a_cell), [1, 1, 2, 2]])
    second = np.concatenate([np.zeros(rows_in_a_cell), [0, 1, 0, 1]])
    leverages = Absorber(effects_of(first, second), None).leverages()
    assert leverages(np.array([0, -1])) == pytest.approx([1 / rows_in_a_cell, 0.75])
    first[-4] = 0
    dummies = np.column_stack([first == 0, first == 1, first == 2, second]).astype(float)
    wanted = (np.linalg.qr(dummies)[0] ** 2).sum(axis=1)
    assert Absorber(effects_of(first, second), None).leverages()(slice(None)) == pytest.approx(wanted)


def test_nesting_runs_from_the_finer_groups_to_the_coarser():
    town, country, year = effects_of(ROWS // 10, ROWS // 100, ROWS % 10)
    assert is_nested(town, country) and is_nested(town, town)
    assert not is_nested(country, town) and not is_nested(town, year)


@pytest.mark.parametrize("seed", range(20))
def test_singletons_are_dropped_until_none_is_left(seed):
    draw = np.random.default_rng(seed)
    effects = effects_of(*(draw.integers(draw.integers(130, 350), size=N) for _ in range(1 + seed % 3)))
    wanted = np.ones(N, bool)
    for _ in range(N):
        for effect in effects:
            wanted &= np.bincount(effect.codes, wanted)[effect.codes] > 1
    assert without_singletons(effects).tolist() == wanted.tolist()


def test_an_open_chain_is_all_singletons_and_a_closed_one_has_none():
    rows = np.arange(100_000)
    assert not without_singletons(effects_of(rows // 2, (rows + 1) // 2)).any()
    assert without_singletons(effects_of(rows // 2, (rows + 1) % len(rows) // 2)) is None
