"""Keys that choose a menu's item from anywhere in the menu."""

from collections.abc import Mapping
from functools import partial

from tui_regress.state.state import Action, State


def shortcuts(actions: Mapping[str, Action]) -> dict[str, Action]:
    """For the `keys` of every item. Each closes the menu, as Enter would."""
    return {key: partial(_with_menu_closed, action) for key, action in actions.items()}


def _with_menu_closed(action: Action, state: State) -> State:
    return action(state.with_dialog(None))
