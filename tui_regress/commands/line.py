"""Commands that move your line."""

from typing import get_args

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief, digits_to_resolve
from tui_regress.base.records import replace
from tui_regress.base.window import LARGEST_VALUE
from tui_regress.commands import moving
from tui_regress.commands.direction import Direction
from tui_regress.commands.editing import with_line_kept_in_lesson
from tui_regress.commands.numbers import is_lone_number, parse_pair, stepped
from tui_regress.regression.notes import row_name
from tui_regress.state.dialogs import Menu, MenuItem, Prompt
from tui_regress.state.state import MapWalk, State
from tui_regress.stats.line import Line
from tui_regress.stats.losses import Loss
from tui_regress.views import layout, panes
from tui_regress.views.hand_fit import HandFit, MapPlace, hand_fit
from tui_regress.views.model_slice import slice_of

_FEWEST_STEP_NOTCHES = -18
_MOST_STEP_NOTCHES = 6
_MOST_RATE_NOTCHES = 20  # either way
_TYPED_PARTS_PER_STEP = 1000  # the prompt shows enough digits for this fraction of a step
_RUNAWAY_SPREADS = 1e4  # of y, past which a diverging descent stops
_DIVERGING_GROWTH = 1.01
_MAP_EDGE = 1e-6  # a dot this near the edge, as a share of the range, may be drawn past it

_LOSS_MESSAGES: dict[Loss, str] = {
    "squared": "Squared loss: least squares.",
    "absolute": "Absolute loss: a far point pulls no harder than a near one.",
    "Huber": "Huber loss: squared near the line, absolute far from it.",
    "perpendicular": "Perpendicular loss: its line depends on the units of x and y.",
}


def step_slope(state: State, count: int) -> State:
    hand = _required_hand_fit(state)
    slope, height = hand.place_of(hand.yours)
    return _with_line_at(hand, MapPlace(stepped(slope, hand.steps.slope, count), height))


def step_height(state: State, count: int) -> State:
    hand = _required_hand_fit(state)
    slope, height = hand.place_of(hand.yours)
    return _with_line_at(hand, MapPlace(slope, stepped(height, hand.steps.height, count)))


def slide(state: State, direction: Direction) -> State:
    if direction.up:
        return state.with_view(adjuster="w" if direction.up > 0 else "b")
    if state.view.adjuster == "w":
        return step_slope(state, direction.right)
    return step_height(state, direction.right)


def walk_on_map(state: State, direction: Direction) -> State:
    """By one cell of the map, or less when the steps are finer. Steps do not lengthen when the map has to grow."""
    hand = _required_hand_fit(state)
    pane = layout.map_area(state)
    canvas = hand.map_canvas(pane)
    cell_width = canvas.cell_width
    cell_height = canvas.cell_height
    last = state.map_walk
    if last and last.doc is state.doc and last.pane == pane:
        cell_width = min(cell_width, last.cell_width)
        cell_height = min(cell_height, last.cell_height)

    slope, height = hand.place_of(hand.yours)
    slope += direction.right * cell_width * hand.step_factor
    height += direction.up * cell_height * hand.step_factor
    moved = _with_line_at(hand, MapPlace(slope, height))
    is_on_map = canvas.window.x.holds(slope, _MAP_EDGE) and canvas.window.y.holds(height, _MAP_EDGE)
    walk = MapWalk(doc=moved.doc, pane=pane, cell_width=cell_width, cell_height=cell_height, is_on_map=is_on_map)
    return replace(moved, map_walk=walk)


def resize_steps(state: State, notches: int) -> State:
    wanted = state.view.step_notches + notches
    state = state.with_view(step_notches=min(max(wanted, _FEWEST_STEP_NOTCHES), _MOST_STEP_NOTCHES))
    steps = _required_hand_fit(state).steps
    return state.saying(f"Steps: w by {brief(steps.slope)}, b by {brief(steps.height)}.")


def type_line(state: State) -> State:
    """Where the user may mean the selected point, this asks which."""
    if not _point_was_handled_last(state) or moving.why_not_movable(state):
        return ask_for_line(state)
    if hand_fit(state) is None:
        return moving.type_point(state)
    row = row_name(state.request.table, state.view.selected)
    items = [
        MenuItem("The selected point", row, moving.type_point),
        MenuItem("Your line", "its slope and intercept", ask_for_line),
    ]
    return state.with_dialog(Menu("Type values for which?", items, searchable=False))


def _point_was_handled_last(state: State) -> bool:
    """Whether, in the plot, a point was moved by the last change or has been selected since."""
    if layout.focused_pane(state) not in (panes.DATA, panes.FIGURES):
        return False
    if not state.past:
        return state.view.selected != 0
    last = state.past[-1]
    return state.view.selected != last.view.selected or state.request.edits.cells != last.doc.request.edits.cells


def ask_for_line(state: State) -> State:
    hand = _required_hand_fit(state)
    place = hand.place_of(hand.yours)

    def submit(now: State, text: str) -> State:
        if is_lone_number(text) and now.view.adjuster == "b":
            text = f"b={text}"
        slope, height = parse_pair(text, {"w": place.slope, "b": place.height})
        return _with_line_at(_required_hand_fit(now), MapPlace(slope, height))

    text = f"{_editable(place.slope, hand.steps.slope)} {_editable(place.height, hand.steps.height)}"
    meaning_of_b = "height b at the mean of x" if hand.pivots_at_mean else "intercept b"
    about = f"The slope w, then the {meaning_of_b}; or one: b=1.5"
    return state.with_dialog(Prompt("Your line", about, submit, text=text, text_is_suggestion=True))


def switch_pivot(state: State) -> State:
    at_mean = not _required_hand_fit(state).pivots_at_mean
    # The line stays. Its trail was a descent on the other pivot's map, and goes.
    state = _with_line(state, state.doc.line).with_view(pivot_at_mean=at_mean, map_window=None)
    if at_mean:
        return state.saying("The line pivots at the mean of x: b is its height there.")
    return state.saying("The line pivots at x = 0.")


def snap_to_best(state: State) -> State:
    hand = _required_hand_fit(state)
    if hand.surface.best is None:
        through_means = replace(hand.bowl.best, slope=hand.yours.slope)
        return _with_line(state, through_means).saying(hand.surface.why_no_best)
    name = "least-squares" if state.doc.loss == "squared" else f"best {state.doc.loss}-loss"
    return _with_line(state, None).saying(f"Your line is the {name} line, and follows it.")


def descend(state: State) -> State:
    hand = _required_hand_fit(state)
    next_line = _after_gradient_step(hand)
    error_before = hand.bowl.rms_of(hand.yours)
    error_after = hand.bowl.rms_of(next_line)
    if not error_after < max(_RUNAWAY_SPREADS * hand.y_scale, error_before):
        return state.saying("Diverged: each step overshoots more. ( lowers the rate; u or f comes back.")
    state = state.with_doc(state.doc.with_gradient_step(hand.yours, next_line))
    if error_after > error_before * _DIVERGING_GROWTH and state.doc.loss == "squared":
        return state.saying("Diverging: the step overshot. ( lowers the rate.")
    return state.saying(f"Gradient step: rate {brief(hand.learning_rate, 2)}, with x scaled by its sd.")


def change_rate(state: State, notches: int) -> State:
    wanted = state.view.rate_notches + notches
    state = state.with_view(rate_notches=min(max(wanted, -_MOST_RATE_NOTCHES), _MOST_RATE_NOTCHES))
    return state.saying(f"Learning rate {brief(_required_hand_fit(state).learning_rate, 2)}; g takes a step.")


def next_loss(state: State) -> State:
    losses: tuple[Loss, ...] = get_args(Loss)
    loss = losses[(losses.index(state.doc.loss) + 1) % len(losses)]
    _required_hand_fit(state)
    doc = with_line_kept_in_lesson(state).doc.with_loss(loss)
    return state.with_doc(doc).saying(_LOSS_MESSAGES[loss])


def _required_hand_fit(state: State) -> HandFit:
    hand = hand_fit(state)
    if hand is None:
        raise InputError(slice_of(state).why_no_line)
    return hand


def _with_line(state: State, line: Line | None) -> State:
    return state.with_doc(state.doc.with_line(line))


def _with_line_at(hand: HandFit, place: MapPlace) -> State:
    line = Line(slope=place.slope, x=hand.pivot, y=place.height)
    height_at_mean = line.at(hand.bowl.best.x)
    if not max(abs(place.slope), abs(height_at_mean), abs(place.height)) < LARGEST_VALUE:
        raise InputError("That line is too steep or too far to draw.")
    return _with_line(hand.state, line)


def _editable(value: float, step: float) -> str:
    return brief(value, digits_to_resolve(value, step / _TYPED_PARTS_PER_STEP))


def _after_gradient_step(hand: HandFit) -> Line:
    """The step is taken with x in units of its spread. `downhill` gives half of minus the gradient."""
    slope, height = hand.place_of(hand.yours)
    by_slope, by_height = hand.surface.downhill(hand.yours, hand.pivot)
    slope += 2 * hand.learning_rate * by_slope / hand.x_scale / hand.x_scale
    height += 2 * hand.learning_rate * by_height
    return Line(slope=slope, x=hand.pivot, y=height)
