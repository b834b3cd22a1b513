"""Goals and the conditions of hints: what a file may declare, and whether it holds."""

import math
import operator
from collections.abc import Callable, Collection
from typing import NamedTuple, get_args

from tui_regress.base.errors import InputError
from tui_regress.formula.parse import parse
from tui_regress.lessons import pictures
from tui_regress.lessons.fields import Fields, number_from, one_of, quoted, text_from
from tui_regress.lessons.measures import MEASURES
from tui_regress.regression.errors.table import ERROR_KINDS
from tui_regress.state.lesson import Condition
from tui_regress.state.state import State
from tui_regress.state.view import ResidualMarks
from tui_regress.stats.losses import Loss
from tui_regress.views.hand_fit import hand_fit
from tui_regress.views.model_slice import pivots_at_mean

PIVOTS = ("zero", "mean")
ROW_SETTINGS = ("selected", "excluded")
COLUMN_SETTINGS = ("predictor", "x_axis")

_FOUR_DIGITS = 5e-4
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "above": operator.gt,
    "below": operator.lt,
    "at_least": operator.ge,
    "at_most": operator.le,
    "equals": lambda value, wanted: math.isclose(value, wanted, rel_tol=_FOUR_DIGITS),
}


class _Setting(NamedTuple):
    holds: Callable[[State, str], bool]
    choices: Collection[str] = ()  # with none, it names a row or a column


def _is(read: Callable[[State], str], choices: Collection[str] = ()) -> _Setting:
    return _Setting(lambda state, wanted: read(state) == wanted, choices)


def _either(is_so: Callable[[State], bool], so: str, otherwise: str) -> _Setting:
    return _is(lambda state: so if is_so(state) else otherwise, (so, otherwise))


def _is_at_best(state: State) -> bool:
    hand = hand_fit(state)
    return hand is not None and hand.yours == hand.surface.best


def _has_model(state: State, text: str) -> bool:
    """However it is spaced, and in any order of its terms."""
    formula = state.request.formula
    wanted = parse(text, state.request.table)
    return (
        formula.response.label == wanted.response.label
        and formula.intercept == wanted.intercept
        and {term.label for term in formula.terms} == {term.label for term in wanted.terms}
        and {term.label for term in formula.absorbed} == {term.label for term in wanted.absorbed}
    )


_SETTINGS = {
    "view": _Setting(pictures.is_reached, pictures.PICTURES),
    "your_line": _either(_is_at_best, "best", "not best"),
    "best_line": _either(lambda state: state.view.show_best, "shown", "hidden"),
    "bands": _either(lambda state: state.view.show_bands, "shown", "hidden"),
    "pivot": _either(pivots_at_mean, "mean", "zero"),
    "residuals": _is(lambda state: state.view.residuals, get_args(ResidualMarks)),
    "loss": _is(lambda state: state.doc.loss, get_args(Loss)),
    "errors": _is(lambda state: state.request.errors.kind, ERROR_KINDS),
    "model": _Setting(_has_model),
    "predictor": _Setting(lambda state, name: name in state.request.formula.predictors),
    "x_axis": _is(lambda state: state.doc.predictor),
    "selected": _is(lambda state: str(state.view.selected + 1)),
    "excluded": _Setting(lambda state, number: int(number) - 1 in state.request.edits.excluded),
}
GOAL_NAMES = (*MEASURES, *_SETTINGS)


def conditions_from(table: object, what: str) -> tuple[Condition, ...]:
    conditions = []
    for name, wanted in Fields(table, GOAL_NAMES, what).given.items():
        if name in MEASURES:
            conditions += _comparisons(name, wanted)
        else:
            conditions.append(Condition(name, "", _setting_value(name, wanted)))
    return tuple(conditions)


def all_hold(conditions: tuple[Condition, ...], state: State) -> bool:
    return all(_holds(condition, state) for condition in conditions)


def wanted_for(name: str, conditions: tuple[Condition, ...]) -> str:
    """Of a setting; empty if the conditions do not name it."""
    return next((str(condition.wanted) for condition in conditions if condition.name == name), "")


def row_number(value: object, what: str) -> int:
    if isinstance(value, str):
        raise InputError(f"{what} takes a row's number, counted from 1, not {quoted(value)}")
    number = number_from(value, what)
    if number < 1 or not number.is_integer():
        raise InputError(f"{what} takes a row's number, counted from 1")
    return int(number)


def _comparisons(name: str, wanted: object) -> list[Condition]:
    if isinstance(wanted, str):
        raise InputError(f"{name} takes a number, or a limit such as {{ below = 3 }}, not {quoted(wanted)}")
    if not isinstance(wanted, dict):
        return [Condition(name, "equals", number_from(wanted, name))]
    limits = {test: number_from(limit, test) for test, limit in Fields(wanted, _COMPARISONS, name).given.items()}
    if not limits:
        raise InputError(f"{name} needs a limit, such as {{ below = 3 }}")
    lowest = max(limits.get("above", -math.inf), limits.get("at_least", -math.inf))
    highest = min(limits.get("below", math.inf), limits.get("at_most", math.inf))
    if lowest > highest:
        raise InputError(f"{name} can never be both over {lowest:g} and under {highest:g}")
    return [Condition(name, test, limit) for test, limit in limits.items()]


def _setting_value(name: str, wanted: object) -> str:
    if name in ROW_SETTINGS:
        return str(row_number(wanted, name))
    choices = _SETTINGS[name].choices
    return one_of(wanted, choices, name) if choices else text_from(wanted, name)


def _holds(condition: Condition, state: State) -> bool:
    name, test, wanted = condition
    if isinstance(wanted, str):
        return _SETTINGS[name].holds(state, wanted)
    return _COMPARISONS[test](MEASURES[name].value(state), wanted)
