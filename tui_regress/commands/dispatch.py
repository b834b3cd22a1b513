"""From a key to the next state."""

from dataclasses import replace
from functools import partial

from tui_regress.base.errors import InputError
from tui_regress.commands import history, lesson, opening
from tui_regress.commands.dialog_keys import in_dialog
from tui_regress.commands.navigation import holding_axes
from tui_regress.commands.table import binding_for, home_of
from tui_regress.model.dialogs import Action
from tui_regress.model.state import PAGES, State

_THROUGH_DIALOGS = ("ctrl+c", "ctrl+z", "ctrl+l")


def _unbound(key: str, state: State) -> State:
    page = home_of(key)
    return state.saying(f"That key works in the {page} view: press {PAGES.index(page) + 1}.") if page else state


def action_for(state: State, key: str, now: float) -> Action:
    """`now`, in seconds, tells a held key from separate presses. The action may raise `Pending`: try it again later."""
    if state.dialog and key not in _THROUGH_DIALOGS:
        return partial(apply, action=partial(in_dialog, key=key))
    binding = binding_for(state, key)
    return partial(apply, action=binding.run if binding else partial(_unbound, key), name=key, now=now)


def _hand_is_busy_elsewhere(before: State, after: State) -> bool:
    places = [(s.view.page, s.view.focus, s.view.selected, s.doc.formula, s.doc.predictor) for s in (before, after)]
    return after.grabbed is before.grabbed is not None and places[0] != places[1]


def apply(state: State, action: Action, name: str = "", now: float = 0.0) -> State:
    """Runs an action with all that every action needs: steady axes, plain errors, undo and the lesson's eye."""
    before = replace(holding_axes(state), message="", effect=None)
    try:
        after = action(before)
    except InputError as error:
        if not error.remedies:
            return replace(before, message=str(error))
        retry = partial(opening.read_again, lambda again: action(replace(again, dialog=before.dialog)))
        return opening.offer_remedies(before, error, retry)
    if _hand_is_busy_elsewhere(before, after):
        after = replace(after, grabbed=None)
    return lesson.noticed(history.recorded(before, after, name, now))
