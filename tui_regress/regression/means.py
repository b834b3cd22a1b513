"""A category's adjusted means, and the differences between them.

As in emmeans, each numeric column is held at its mean, and the levels of every other category count equally,
as do the values of a numeric column that has only two.
"""

import itertools
import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import LARGE_CELL_COUNT, cached
from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief
from tui_regress.base.progress import tick
from tui_regress.base.records import replace
from tui_regress.base.text import listed
from tui_regress.formula.coding import Coding
from tui_regress.formula.terms import Variable, quoted
from tui_regress.regression.combinations import Combination, combinations
from tui_regress.regression.errors.table import covariance_of
from tui_regress.regression.in_fit import column_in_fit, only_in_fit
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.term_products import level_columns, product_row
from tui_regress.stats.tukey import tukey_p_values

MOST_COMPARED_LEVELS = 100

_MOST_AVERAGED_CELLS = 4096  # combinations of levels inside one function
_MOST_NAMED_COLUMNS = 4

_Grid = Mapping[str, tuple[float, ...]]  # for each column, the values that are averaged over


class LevelMean(Struct, frozen=True, kw_only=True):
    level: str
    n: int
    mean: Combination


class LevelDifference(Struct, frozen=True, kw_only=True):
    later: str
    earlier: str
    difference: Combination  # its p-value has Tukey's adjustment, and its interval has none

    @property
    def label(self) -> str:
        return f"{self.later} - {self.earlier}"


class _LevelRows(NamedTuple):
    """For each level."""

    multipliers: Floats
    offsets: Floats


def category_named(model: Model, name: str) -> Variable:
    """By its label in the formula, or by its column."""
    categories = [variable for variable in model.formula.variables if variable.is_category]
    for variable in categories:
        if variable.label == name:
            return variable
    column = model.data.table.column(name).name
    for variable in categories:
        if variable.columns == (column,):
            return variable
    if column in model.formula.absorbed_columns:
        raise InputError(f"{column} is absorbed, so it has no means; put factor({quoted(column)}) before the |")
    if column in model.formula.predictors:
        raise InputError(
            f"{column} is fitted as a quantity; write factor({quoted(column)}) to get a mean for each value"
        )
    known = f"its categories are {listed(each.label for each in categories)}" if categories else "it has no category"
    raise InputError(f"{column} is not a predictor in the model; {known}")


@cached(keep=8, cells=cells_of_model)
def adjusted_means(model: Model, category: Variable) -> tuple[LevelMean, ...]:
    """On the scale of the formula's response, with the baseline first."""
    names = model.spec.level_names[category.label]
    if not names:
        return ()
    rows = _level_rows(model, category)
    means = combinations(model, rows.multipliers, rows.offsets)
    counts = _level_counts(model, category)
    levels = zip(names, model.spec.levels[category.label], means, strict=True)
    return tuple(LevelMean(level=name, n=counts[value], mean=mean) for name, value, mean in levels)


# Always in the background, since Tukey's integral takes milliseconds however few the rows.
@cached(keep=8, cells=lambda _: LARGE_CELL_COUNT + 1)
def pairwise_differences(model: Model, category: Variable) -> tuple[LevelDifference, ...]:
    """Each later level minus each earlier one. There are none past `MOST_COMPARED_LEVELS`."""
    names = model.spec.level_names[category.label]
    if not 2 <= len(names) <= MOST_COMPARED_LEVELS:
        return ()
    rows = _level_rows(model, category)
    earlier, later = np.triu_indices(len(names), 1)
    multipliers = rows.multipliers[later] - rows.multipliers[earlier]
    differences = combinations(model, multipliers, rows.offsets[later] - rows.offsets[earlier])
    t_values = np.array([each.estimate / (each.std_error or math.nan) for each in differences])
    is_tested = np.isfinite(t_values)
    compared_count = len(np.union1d(earlier[is_tested], later[is_tested]))
    p_values = tukey_p_values(t_values, compared_count, covariance_of(model).df).tolist()
    return tuple(
        LevelDifference(later=names[second], earlier=names[first], difference=replace(difference, p_value=p_value))
        for first, second, difference, p_value in zip(earlier, later, differences, p_values, strict=True)
    )


def means_notes(model: Model, category: Variable) -> list[str]:
    """What the means are adjusted to, and what is missing from them."""
    grid = {name: values for name, values in _reference_grid(model).items() if name != category.category_column}
    in_numbers = {name for each in model.formula.evaluated[1:] if not each.is_category for name in each.columns}
    held = [f"{name} at {brief(values[0])}" for name, values in grid.items() if len(values) == 1 and name in in_numbers]
    averaged = [each.category_column or each.label for each in model.formula.variables if each.is_category]
    averaged += [name for name, values in grid.items() if len(values) > 1 and name in in_numbers]
    averaged = [name for name in dict.fromkeys(averaged) if name not in (category.category_column, category.label)]
    notes = []
    if held:
        notes.append(f"with numbers at their means: {listed(held, most=_MOST_NAMED_COLUMNS)}")
    if averaged:
        notes.append(f"averaged equally over {listed(averaged, most=_MOST_NAMED_COLUMNS)}")
    if model.formula.absorbed:
        notes.append(f"at the average effect of {' and '.join(term.label for term in model.formula.absorbed)}")
    means = adjusted_means(model, category)
    undetermined = [each.level for each in means if math.isnan(each.mean.estimate)]
    if undetermined:
        notes.append(f"no mean for {listed(undetermined)}: a combination of levels has no rows, or a term is redundant")
    if len(means) > MOST_COMPARED_LEVELS:
        notes.append(f"pairs are compared for at most {MOST_COMPARED_LEVELS} levels")
    return notes


def _level_counts(model: Model, category: Variable) -> Counter[float]:
    levels = model.spec.evaluate(category, model.data.values(category.columns, slice(None)))
    found, counts = np.unique(only_in_fit(model, levels), return_counts=True)
    return Counter(dict(zip(found.tolist(), counts.tolist(), strict=True)))


@cached(keep=2, cells=cells_of_model)
def _reference_grid(model: Model) -> _Grid:
    grid = {}
    for done, name in enumerate(model.formula.predictors):
        tick(done / len(model.formula.predictors))
        levels = tuple(value for value, _ in model.spec.column_levels(name))
        grid[name] = levels or _reference_values(model, name)
    return grid


def _reference_values(model: Model, name: str) -> tuple[float, ...]:
    values = column_in_fit(model, name)
    values = values[np.isfinite(values)]
    if not len(values) or model.formula.is_category(name):  # the second has too many levels to list
        return (math.nan,)
    low = float(values.min())
    high = float(values.max())
    if low < high and ((values == low) | (values == high)).all():
        return (low, high)
    return (float(values.mean()),)


@cached(keep=4, cells=cells_of_model)
def _level_rows(model: Model, category: Variable) -> _LevelRows:
    grid = _reference_grid(model)
    codings = [coding for term in model.spec.coded_terms for coding in term]
    averages = {coding: _average_columns(model, coding, grid) for coding in codings}
    own_column = category.category_column
    multipliers = []
    offsets = []
    for position, value in enumerate(model.spec.levels[category.label]):
        level_grid = {**grid, own_column: (value,)} if own_column else grid
        columns = dict(averages)
        for coding in codings:
            if coding.variable == category:
                columns[coding] = level_columns(model, coding, position)
            elif own_column in coding.variable.columns:
                columns[coding] = coding.columns(_crossed(coding.variable, level_grid)).mean(axis=1)
        multipliers.append(product_row(model, columns.__getitem__))
        offsets.append(
            sum(model.spec.evaluate(each, _crossed(each, level_grid)).mean() for each in model.formula.offsets)
        )
    return _LevelRows(np.array(multipliers), np.array(offsets, np.float64))


def _average_columns(model: Model, coding: Coding, grid: _Grid) -> Floats:
    variable = coding.variable
    if variable.is_category:
        return np.full(len(coding.suffixes), 1 / max(len(model.spec.levels[variable.label]), 1))
    return np.asarray(coding.columns(_crossed(variable, grid)).mean(axis=1))


def _crossed(variable: Variable, grid: _Grid) -> dict[str, Floats]:
    """Every combination of the values of the variable's columns. If they are too many, one row that is undefined."""
    choices = [grid[name] for name in variable.columns]
    if math.prod(map(len, choices)) > _MOST_AVERAGED_CELLS:
        return {name: np.full(1, np.nan) for name in variable.columns}
    columns = np.array(list(itertools.product(*choices))).T
    return dict(zip(variable.columns, columns, strict=True))
