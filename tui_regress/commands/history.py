"""Undo and redo: a stack of documents, on which a drag or a held key is one step."""

import math
from typing import NamedTuple

from tui_regress.base.records import replace
from tui_regress.state.document import Document
from tui_regress.state.state import LastEdit, State, UndoStep

_REPEAT_GAP = 0.15  # seconds between the repeats of a held key, at most
_FIRST_REPEAT_GAP = 0.7  # and before its first repeat


class KeyPress(NamedTuple):
    key: str
    time: float  # in seconds


def step_of(state: State) -> UndoStep:
    return UndoStep(state.doc, state.view)


def unrecorded(state: State) -> State:
    """For a command that sets `past` and `future` itself: its change of document is not a new step."""
    return replace(state, history_was_set=True, last_edit=None)


def with_change_recorded(before: State, after: State, press: KeyPress | None) -> State:
    """`press` is None for a change that no held key can repeat, such as one made in a dialog."""
    if after.history_was_set or after.doc == before.doc:
        return after
    if after.grabbed:
        past = after.past if drag_is_recorded(after) else (*after.past, after.grabbed)
        return replace(after, past=past, future=(), last_edit=None)
    if press is None:
        return replace(after, past=(*after.past, step_of(before)), future=(), last_edit=None)

    last = before.last_edit
    gap = press.time - last.time if last and last.key == press.key else math.inf
    past = after.past
    if gap >= _REPEAT_GAP:
        past = (*past, step_of(before))
    elif last and last.may_be_first_repeat:
        # The key has proved to be held, so the press before this one was a repeat and needs no step of its own.
        past = past[:-1]
    edit = LastEdit(key=press.key, time=press.time, may_be_first_repeat=_REPEAT_GAP <= gap < _FIRST_REPEAT_GAP)
    return replace(after, past=past, future=(), last_edit=edit)


def drag_is_recorded(state: State) -> bool:
    """Whether the last step is that of the point now grabbed. It is recorded on the first move."""
    return bool(state.past) and state.past[-1] == state.grabbed


def undo(state: State) -> State:
    if not state.past:
        return state.saying("Nothing to undo.")
    future = (*state.future, step_of(state))
    return without_last_step(replace(state, future=future)).saying("Undone; U redoes it.")


def redo(state: State) -> State:
    if not state.future:
        return state.saying("Nothing to redo.")
    shifted = replace(state, past=(*state.past, step_of(state)), future=state.future[:-1])
    return _returned_to(shifted, state.future[-1]).saying("Redone.")


def without_last_step(state: State) -> State:
    return _returned_to(replace(state, past=state.past[:-1]), state.past[-1])


def with_selection_in_range(state: State) -> State:
    last_row = max(state.request.row_count - 1, 0)
    return state.with_view(selected=min(state.view.selected, last_row))


def _returned_to(state: State, step: UndoStep) -> State:
    """The view follows only as far as the document's change needs it to."""
    if step.doc.request.data.exploration_id is not state.request.data.exploration_id:
        # The saved file holds the other exploration, so this one must not overwrite it unasked.
        state = replace(state, view=step.view, saved_file=None)
    elif not _plots_same_points(step.doc, state.doc):
        state = state.with_view(
            selected=step.view.selected,
            pivot_at_mean=step.view.pivot_at_mean,
            window=step.view.window,
            zoomed=step.view.zoomed,
            map_window=step.view.map_window,
        )
    return unrecorded(with_selection_in_range(replace(state, doc=step.doc, grabbed=None)))


def _plots_same_points(one: Document, other: Document) -> bool:
    return one.request.gives_same_line_as(other.request) and one.predictor == other.predictor
