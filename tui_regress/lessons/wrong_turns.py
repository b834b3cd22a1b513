"""Changes that a step did not ask for. While one stands, the step's conclusion may be false, and it is not ticked."""

from collections.abc import Callable
from typing import NamedTuple

from tui_regress.lessons.goals import wanted_for
from tui_regress.state.document import Document
from tui_regress.state.lesson import Condition, Scene, Step
from tui_regress.state.state import State

_UNDO_OR_RESET = "u undoes; R resets the step."
_RESET = "R resets the step."


class _Change(NamedTuple):
    part_of: Callable[[Document], object]
    complaint: str


def _moved_cells(doc: Document) -> set[tuple[int, str, float]]:
    """Of the table's own rows."""
    request = doc.request
    return {
        (row, column, value)
        for column, values in request.edits.cells
        for row, value in values.items()
        if row < len(request.table)
    }


CHANGES = {
    "noise": _Change(lambda doc: doc.request.edits.noise, "Noise has been added"),
    "add": _Change(lambda doc: doc.request.edits.added, "A point has been added"),
    "move": _Change(_moved_cells, "A point has been moved"),
    "exclude": _Change(lambda doc: doc.request.edits.excluded, "A row has been excluded or restored"),
    "truth": _Change(lambda doc: doc.request.data.source, "The data has changed"),
    "model": _Change(lambda doc: doc.request.formula.text, "The model has changed"),
    "filter": _Change(lambda doc: doc.request.where, "The filter has changed"),
    "weights": _Change(lambda doc: doc.request.weights, "The weights have changed"),
    "errors": _Change(lambda doc: doc.request.errors, "The kind of errors has changed"),
    "loss": _Change(lambda doc: doc.loss, "The loss has changed"),
    "axis": _Change(lambda doc: doc.predictor, "Another predictor is on the x axis"),
}

# A goal that names one of these asks for that kind of change.
_ASKED_FOR_BY = {
    "noise_added": "noise",
    "excluded": "exclude",
    "rows_excluded": "exclude",
    "true_slope": "truth",
    "model": "model",
    "terms": "model",
    "predictor": "model",
    "errors": "errors",
    "loss": "loss",
    "x_axis": "axis",
}


def changes_asked_for(goal: tuple[Condition, ...]) -> frozenset[str]:
    return frozenset(_ASKED_FOR_BY[condition.name] for condition in goal if condition.name in _ASKED_FOR_BY)


def allowed_changes(step: Step) -> frozenset[str]:
    """With those that follow from them, or from the goal."""
    allowed = step.allowed
    if "model" in allowed:
        allowed |= {"axis"}
    if any(condition.name == "raised_by" for condition in step.goal):
        allowed |= {"move"}
    return allowed


def wrong_turn(state: State, step: Step, start: Scene) -> str:
    """What is amiss and how to mend it; empty if nothing is."""
    names = {condition.name for condition in step.goal}
    allowed = allowed_changes(step)
    if "noise" in allowed and _moved_places(state.doc) == _moved_places(start.doc):
        allowed |= {"move"}  # noise alters the values of the points that the step itself moved
    for kind, change in CHANGES.items():
        if kind not in allowed and change.part_of(state.doc) != change.part_of(start.doc):
            return f"{change.complaint}, and this step does not ask for that. {_UNDO_OR_RESET}"
    if "raised_by" in names and "move" not in step.allowed and (complaint := _wrong_move(state, start)):
        return complaint
    if "gradient_steps" in names and (complaint := _wrong_descent(state, start)):
        return complaint
    if start.view.show_best and not state.view.show_best and not wanted_for("best_line", step.goal):
        return "This step needs the best line: o shows it."
    return ""


def _moved_places(doc: Document) -> set[tuple[int, str]]:
    return {(row, column) for row, column, _ in _moved_cells(doc)}


def _wrong_move(state: State, start: Scene) -> str:
    """Only the step's own point may move, and only up or down."""
    own_row = start.view.selected
    response = state.request.formula.response.columns[0]
    for row, column, _ in sorted(_moved_cells(state.doc) - _moved_cells(start.doc)):
        if row != own_row:
            return f"Row {row + 1} has been moved, and this step is about row {own_row + 1}. {_RESET}"
        if column != response:
            return f"The point has moved sideways, and should only go up or down. {_RESET}"
    if state.view.selected != own_row:
        return f"This step is about row {own_row + 1}: , and . select it again."
    return ""


def _wrong_descent(state: State, start: Scene) -> str:
    trail = state.doc.descent_trail
    set_out_from = trail[0] if trail else state.doc.line
    if start.doc.line is not None and set_out_from != start.doc.line:
        return f"The descent should run from the line that this step began with. {_RESET}"
    if state.view.rate_notches != start.view.rate_notches:
        return f"The learning rate has changed, and this step does not ask for that. {_RESET}"
    return ""
