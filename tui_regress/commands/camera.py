"""Commands of the 3D page."""

from tui_regress.base.errors import InputError
from tui_regress.commands.direction import Direction
from tui_regress.state.state import State
from tui_regress.state.view import View

_DEGREES_PER_PRESS = 5
_STEEPEST_PITCH = 85
_FEWEST_ZOOM_NOTCHES = -4
_MOST_ZOOM_NOTCHES = 12


def turn(state: State, direction: Direction) -> State:
    yaw = state.view.yaw + _DEGREES_PER_PRESS * direction.right
    pitch = state.view.pitch + _DEGREES_PER_PRESS * direction.up
    return state.with_view(yaw=yaw % 360, pitch=min(max(pitch, -_STEEPEST_PITCH), _STEEPEST_PITCH))


def zoom(state: State, notches: int) -> State:
    wanted = state.view.zoom_notches + notches
    return state.with_view(zoom_notches=min(max(wanted, _FEWEST_ZOOM_NOTCHES), _MOST_ZOOM_NOTCHES))


def reset(state: State) -> State:
    start = View()
    return state.with_view(yaw=start.yaw, pitch=start.pitch, zoom_notches=start.zoom_notches)


def next_second_axis(state: State) -> State:
    choice_count = len(state.request.formula.predictors) - 1  # one is on the first axis
    if choice_count < 2:
        raise InputError("The model has no third predictor. v adds one.")
    return state.with_view(second_axis_cursor=(state.view.second_axis_cursor + 1) % choice_count)
