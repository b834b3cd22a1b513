"""Undo and redo: a stack of documents, on which a drag or a held key is one step."""

from dataclasses import replace

from tui_regress.model.state import Document, Gesture, State, Step

_REPEAT_GAP = 0.15  # seconds between the repeats of a held key, at most
_FIRST_REPEAT_GAP = 0.7  # and before its first repeat


def fresh_gesture() -> Gesture:
    """Marks a state whose history has been seen to, and ends any run of repeats."""
    return Gesture("", 0.0, False)


def recorded(before: State, after: State, command: str, now: float) -> State:
    if after.gesture is not before.gesture or after.doc == before.doc:
        return after
    past, last = after.past, before.gesture
    gap = now - last.time if last and command and last.command == command else _FIRST_REPEAT_GAP
    if held := after.grabbed:
        past = past if past and past[-1] is held else (*past, held)
    elif gap >= _REPEAT_GAP:
        past = (*past, Step(before.doc, before.view))
    elif last and last.may_be_first_repeat:  # only now is it clear that the key has been down since the press before
        past = past[:-1]
    gesture = Gesture("" if held else command, now, _REPEAT_GAP <= gap < _FIRST_REPEAT_GAP)
    return replace(after, past=past, future=(), gesture=gesture)


def _picture(doc: Document) -> object:
    return doc.data, doc.formula, doc.edits, doc.predictor


def returned_to(state: State, step: Step) -> State:
    """The view follows only as far as the document's change needs it to."""
    view, then = state.view, step.view
    if step.doc.data.opening is not state.doc.data.opening:
        view = then
    elif _picture(step.doc) != _picture(state.doc):
        axes = {"window": then.window, "zoomed": then.zoomed, "map_window": then.map_window}
        view = replace(view, selected=then.selected, pivot_at_mean=then.pivot_at_mean, **axes)  # type: ignore[arg-type]
    view = replace(view, selected=min(view.selected, max(step.doc.row_count - 1, 0)))
    return replace(state, doc=step.doc, view=view, grabbed=None, gesture=fresh_gesture())


def undo(state: State) -> State:
    if not state.past:
        return state.saying("Nothing to undo.")
    moved = replace(state, past=state.past[:-1], future=(*state.future, Step(state.doc, state.view)))
    return returned_to(moved, state.past[-1]).saying("Undone; U redoes it.")


def redo(state: State) -> State:
    if not state.future:
        return state.saying("Nothing to redo.")
    moved = replace(state, future=state.future[:-1], past=(*state.past, Step(state.doc, state.view)))
    return returned_to(moved, state.future[-1]).saying("Redone.")
