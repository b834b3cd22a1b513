"""From a key to the next state."""

from functools import partial

from tui_regress.base.errors import InputError
from tui_regress.base.paste import PASTE
from tui_regress.base.records import replace
from tui_regress.commands import axes, data_page, history, lesson, remedies, typed_table
from tui_regress.commands.bindings import binding_in
from tui_regress.commands.dialog_keys import press_in_dialog, with_refusal_shown
from tui_regress.commands.request_checks import check_change
from tui_regress.commands.scopes import active_scopes
from tui_regress.state.state import Action, State
from tui_regress.views.pages import PAGES

_KEYS_THAT_BYPASS_DIALOGS = ("ctrl+c", "ctrl+z", "ctrl+l")


def action_for(state: State, key: str, now: float) -> Action:
    """`now`, in seconds, tells a held key from separate presses. The action may raise `Pending`: try it again later."""
    if state.dialog and key not in _KEYS_THAT_BYPASS_DIALOGS:
        return partial(apply, action=partial(press_in_dialog, key=key))
    if key.startswith(PASTE) and typed_table.is_typed(state):
        return partial(apply, action=lambda now: press_in_dialog(typed_table.ask_for_rows(now), key))
    binding = binding_in(active_scopes(state), key)
    action = binding.run if binding else partial(_say_where_key_works, key=key)
    return partial(apply, action=action, press=history.KeyPress(key, now))


def apply(state: State, action: Action, press: history.KeyPress | None = None) -> State:
    """Runs an action, holding the axes still, showing a refusal, recording undo and checking the lesson's goal."""
    state = data_page.with_highlight_held(state)
    before = axes.with_ranges_held(state)
    if before.message or before.effect or before.history_was_set:
        before = replace(before, message="", effect=None, history_was_set=False)
    try:
        after = remedies.run_or_offer_remedies(action, before)
    except InputError as error:
        return before.saying(str(error))
    if _leaves_grabbed_point(before, after):
        after = replace(after, grabbed=None)
    try:
        lesson.check_allowed(before, after)
        check_change(before, after)
    except InputError as error:
        return with_refusal_shown(before, error)
    return lesson.with_goal_checked(history.with_change_recorded(before, after, press))


def _say_where_key_works(state: State, key: str) -> State:
    for number, page in enumerate(PAGES, start=1):
        if binding_in([page], key):
            return state.saying(f"That key works in the {page.name} view: press {number}.")
    return state


def _leaves_grabbed_point(before: State, after: State) -> bool:
    """Whether the user has turned to another pane, row or plot while a point was grabbed."""
    has_added_point = after.request.edits.added > before.request.edits.added  # which is selected and grabbed at once
    if before.grabbed is None or has_added_point:
        return False
    return (
        after.view.page != before.view.page
        or after.view.focus != before.view.focus
        or after.view.selected != before.view.selected
        or after.request.formula != before.request.formula
        or after.doc.predictor != before.doc.predictor
    )
