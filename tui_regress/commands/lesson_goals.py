"""Whether the task of a lesson's step is done."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from tui_regress.regression.results import model_result
from tui_regress.state.state import State
from tui_regress.state.view import View
from tui_regress.views.hand_fit import hand_fit
from tui_regress.views.layout import focused_pane
from tui_regress.views.panes import PaneKind

# For each measure below or field of `View`: a value, or a table with `above`, `below` or `has`.
Goal = Mapping[str, Any]


def is_met(goal: Goal, state: State) -> bool:
    return all(_satisfies(_measure(name, state), wanted) for name, wanted in goal.items())


def _measure(name: str, state: State) -> object:
    if name in _MEASURES:
        return _MEASURES[name](state)
    return getattr(state.view, name)


def _satisfies(value: object, wanted: object) -> bool:
    if not isinstance(wanted, dict):
        return value == wanted
    if isinstance(value, tuple):
        return wanted["has"] in value
    return bool(wanted.get("above", -math.inf) < value < wanted.get("below", math.inf))


def _your_mse(state: State) -> float:
    hand = hand_fit(state)
    return hand.bowl.rms_of(hand.yours) ** 2 if hand else math.nan


def _excess_mse(state: State) -> float:
    """By what share your line's MSE exceeds the least."""
    hand = hand_fit(state)
    if hand is None or not hand.bowl.residual_size:
        return math.nan
    return (hand.bowl.rms_of(hand.yours) / hand.bowl.residual_size) ** 2 - 1


def _your_r_squared(state: State) -> float:
    hand = hand_fit(state)
    return hand.bowl.r_squared(hand.yours) if hand else math.nan


def _farthest_move(state: State) -> float:
    """Up or down, of any point that the data came with."""
    name = state.request.formula.response.columns[0]
    stored = state.request.table.column(name).values
    moved = state.request.edits.cells_in(name)
    return max((abs(value - stored[row]) for row, value in moved.items() if row < len(stored)), default=0.0)


def _true_slope(state: State) -> float:
    simulation = state.request.data.source.simulation
    return simulation.coefficients[1] if simulation else math.nan


def _algebra_card(state: State) -> int | None:
    pane = focused_pane(state)
    return pane.number if pane.kind is PaneKind.ALGEBRA_CARD else None


def _degrees_turned(state: State) -> int:
    """From the first angle, by the shorter way round."""
    one_way = (state.view.yaw - View().yaw) % 360
    return min(one_way, 360 - one_way)


_MEASURES: dict[str, Callable[[State], object]] = {
    "mse": _your_mse,
    "excess": _excess_mse,
    "your_r_squared": _your_r_squared,
    "r_squared": lambda state: model_result(state.model).r_squared,
    "farthest_move": _farthest_move,
    "true_slope": _true_slope,
    "gradient_steps": lambda state: len(state.doc.descent_trail),
    "samples": lambda state: len(state.doc.sample_lines),
    "loss": lambda state: state.doc.loss,
    "terms": lambda state: len(state.request.formula.terms),
    "predictors": lambda state: state.request.formula.predictors,
    "card": _algebra_card,
    "turned": _degrees_turned,
}
