"""What a coefficient measures, read at the held values of whatever it interacts with, and not at zero."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.numbers import brief, date_text
from tui_regress.base.records import replace
from tui_regress.formula.coding import Coding
from tui_regress.formula.seasons import season_of
from tui_regress.formula.terms import Variable
from tui_regress.regression.combinations import Combination, combinations
from tui_regress.regression.in_fit import only_in_fit, weights_in_fit
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.predictors import ChosenValues, held_value, predictor_summary, values_at
from tui_regress.regression.term_products import level_columns, level_names, product_row, uncoded_level_count
from tui_regress.regression.term_tests import term_columns
from tui_regress.stats.triangle import norm


class Part(Struct, frozen=True, kw_only=True):
    """One variable's share in a coefficient."""

    variable: Variable
    position: int  # of a category's level, or of a curve's column
    is_change: bool  # a rise of 1, or a move from the baseline to the level; otherwise the category is at the level

    def at_level(self, position: int) -> "Part":
        return replace(self, position=position, is_change=False)


class GroupEffect(NamedTuple):
    change: str  # such as "x" or "b - a"
    group: str  # such as "g = a"
    effect: Combination

    @property
    def label(self) -> str:
        return f"{self.change}, {self.group}"


def parts_of(model: Model, column: int) -> list[Part]:
    """Of any design column but the intercept's."""
    term = model.spec.term_of[column]
    index = column - model.spec.term_of.index(term)
    parts = []
    for coding in model.spec.coded_terms[term]:
        index, position = divmod(index, len(coding.suffixes))
        is_change = True
        if coding.variable.is_category:
            uncoded_count = uncoded_level_count(model, coding)
            position += uncoded_count
            is_change = uncoded_count > 0
        parts.append(Part(variable=coding.variable, position=position, is_change=is_change))
    return parts


def held_partners(model: Model, parts: Sequence[Part]) -> list[Variable]:
    """The other variables on whose values the effect depends."""
    changed = {part.variable for part in parts if part.is_change}
    own = {part.variable for part in parts}
    terms = (term for term in model.formula.terms if changed.issubset(term.variables))
    return list(dict.fromkeys(variable for term in terms for variable in term.variables if variable not in own))


def effect_row(model: Model, parts: Sequence[Part], chosen: ChosenValues) -> Floats:
    """The multiplier of each coefficient in the effect."""
    by_label = {part.variable.label: part for part in parts}

    def columns_of(coding: Coding) -> Floats:
        part = by_label.get(coding.variable.label)
        if part is None:
            return coding.columns(held_columns(model, coding.variable, chosen))[:, 0]
        if not part.variable.is_category:
            return np.eye(1, len(coding.suffixes), part.position).ravel()
        at_level = level_columns(model, coding, part.position)
        return at_level - level_columns(model, coding, 0) if part.is_change else at_level

    return product_row(model, columns_of, {label for label, part in by_label.items() if part.is_change})


def held_columns(model: Model, variable: Variable, chosen: ChosenValues) -> dict[str, Floats]:
    return values_at({name: held_value(model, name, chosen) for name in variable.columns}, {})


def value_text(model: Model, column: str, value: float) -> str:
    """A predictor's value, as a level, a date or a number."""
    level = dict(model.spec.column_levels(column)).get(value)
    if level is not None:
        return level
    return date_text(value) if model.data.table.column(column).kind == "date" else brief(value)


def category_name(variable: Variable) -> str:
    season = season_of(variable)
    return season.function if season else variable.category_column or variable.label


def zero_point(model: Model, partners: Sequence[Variable]) -> str:
    """Where a coefficient's own value is its effect."""
    places = []
    for variable in partners:
        levels = model.spec.level_names.get(variable.label)
        places.append(f"{category_name(variable)} = {levels[0] if levels else 0}")
    return ", ".join(places)


def shares_columns(model: Model, variable: Variable) -> bool:
    """Whether another variable or an offset must change with it, as `I(x^2)` must with `x`.

    A date's season need not: it is the same a year later.
    """
    if season_of(variable):
        return False
    others = (other for other in (*model.formula.variables, *model.formula.offsets) if not season_of(other))
    return any(other != variable and not set(other.columns).isdisjoint(variable.columns) for other in others)


def focus_first(parts: Sequence[Part]) -> list[Part]:
    """An interaction is read as a slope that depends on a category, rather than the other way about."""
    return sorted(parts, key=lambda part: part.variable.is_category)


@cached(keep=8)
def group_effects(model: Model, term: int, chosen: ChosenValues) -> tuple[GroupEffect, ...]:
    """For an interaction: the slope of its first number, or the differences of its first category, in each group.

    Where it is with a number, the groups are that number's least, held and greatest values. Curves have no one slope.
    """
    codings = sorted(model.spec.coded_terms[term], key=lambda coding: coding.variable.is_category)
    if len(codings) < 2 or codings[0].variable.is_curve or shares_columns(model, codings[0].variable):
        return ()
    focus = codings[0]
    moderator = codings[-1].variable
    labels = []
    rows = []
    for change_label, change in _changes(model, focus).items():
        if moderator.is_category:
            for position, level in enumerate(model.spec.level_names[moderator.label]):
                labels.append((change_label, f"{category_name(moderator)} = {level}"))
                group = Part(variable=moderator, position=position, is_change=False)
                rows.append(effect_row(model, [change, group], chosen))
        else:
            name = moderator.columns[0]
            summary = predictor_summary(model, name)
            for value in sorted({summary.low, held_value(model, name, chosen), summary.high}):
                labels.append((change_label, f"{name} = {value_text(model, name, value)}"))
                rows.append(effect_row(model, [change], (*chosen, (name, value))))
    if not rows:
        return ()
    found = zip(labels, combinations(model, np.array(rows)), strict=True)
    return tuple(GroupEffect(change, group, effect) for (change, group), effect in found)


def _changes(model: Model, coding: Coding) -> dict[str, Part]:
    variable = coding.variable
    if not variable.is_category:
        return {variable.label: Part(variable=variable, position=0, is_change=True)}
    names = level_names(model, coding)
    return {
        f"{names[position]} - {names[0]}": Part(variable=variable, position=position, is_change=True)
        for position in range(1, len(names))
    }


@cached(keep=4, cells=lambda model: model.coefficient_count**3)
def standardised_effects(model: Model, chosen: ChosenValues) -> dict[int, Combination]:
    """By design column, in standard deviations of the response: for one of a number, or for a change of level.

    Under absorbed effects a plain predictor's deviation, like the response's, is that within the groups.
    A column that is a level's own mean, and so no effect, is left out.
    """
    if model.fit.has_intercept:
        response_sd = _standard_deviation(model, model.coefficient_count)
    else:
        response_sd = _response_deviation_from_rows(model)
    rows = {}
    for columns in term_columns(model):
        for column in columns:
            parts = parts_of(model, column)
            if any(part.is_change for part in parts):
                steps = [_part_deviation(model, part) for part in parts if not part.variable.is_category]
                rows[column] = effect_row(model, parts, chosen) * (math.prod(steps) / (response_sd or math.nan))
    if not rows:
        return {}
    return dict(zip(rows, combinations(model, np.array(list(rows.values()))), strict=True))


def _part_deviation(model: Model, part: Part) -> float:
    main_effect = _main_effect_columns(model).get(part.variable.label)
    if main_effect and model.fit.has_intercept and main_effect[part.position] in model.fit.kept:
        return _standard_deviation(model, main_effect[part.position])
    coding = next(each for term in model.spec.coded_terms for each in term if each.variable == part.variable)
    return float(_deviations_from_rows(model, coding)[part.position])


@cached(keep=2)
def _main_effect_columns(model: Model) -> dict[str, tuple[int, ...]]:
    terms = zip(model.formula.terms, term_columns(model), strict=True)
    return {term.label: columns for term, columns in terms if len(term.variables) == 1}


def _standard_deviation(model: Model, column: int) -> float:
    """Of a design column, or after the last of them the response, in a model with an intercept."""
    fit = model.fit
    if fit.n < 2:
        return math.nan
    return norm(fit.triangle[1:, column]) / math.sqrt(fit.total_weight * (1 - 1 / fit.n))


@cached(keep=2, cells=cells_of_model)
def _response_deviation_from_rows(model: Model) -> float:
    values = model.rows.values(slice(None))
    offset = model.spec.offset(values)
    response = model.spec.response(values)
    return float(_deviations(model, np.atleast_2d(response if offset is None else response - offset))[0])


@cached(keep=64, cells=cells_of_model)
def _deviations_from_rows(model: Model, coding: Coding) -> Floats:
    return _deviations(model, coding.columns(model.data.values(coding.variable.columns, slice(None))))


def _deviations(model: Model, columns: Floats) -> Floats:
    """Of each row of the array, which has a value for every row of the table."""
    if model.fit.n < 2:
        return np.full(len(columns), np.nan)
    weights = weights_in_fit(model)
    columns = only_in_fit(model, columns)
    centred = columns - np.average(columns, axis=1, weights=weights, keepdims=True)
    return np.asarray(np.sqrt(np.average(centred**2, axis=1, weights=weights) / (1 - 1 / model.fit.n)))
