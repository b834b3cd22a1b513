"""The two lists of commands in the app: the help sheet and the palette."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from tui_regress.commands import filtering, opening, sampling
from tui_regress.commands.command import Command
from tui_regress.commands.navigation import show_page
from tui_regress.commands.scopes import Mode, active_scopes
from tui_regress.state.dialogs import Menu, MenuItem, Sheet, SheetEntry
from tui_regress.state.state import Action, State
from tui_regress.views.layout import focused_pane
from tui_regress.views.pages import PAGES, Page, page_of


class _Home(NamedTuple):
    """Where the palette goes to run a command that does not work on the present screen."""

    page: Page
    focus: int


def show_help(state: State, groups: Mapping[str, Sequence[Command]]) -> State:
    """What this screen shows, its main keys and its words; then every key, those for this screen first."""
    on_screen = set(active_scopes(state)) - {Mode.ALWAYS}

    def is_for_elsewhere(heading: str) -> bool:
        return on_screen.isdisjoint(groups[heading][0].scopes)

    page = page_of(state)
    about = page.pane_help.get(focused_pane(state).kind, page.help)
    entries = [SheetEntry("", about.shows), SheetEntry("Keys to start with")]
    entries += [SheetEntry(keys, action) for keys, action in about.keys.items()]
    entries.append(SheetEntry("Words"))
    entries += [SheetEntry(word, meaning) for word, meaning in about.words.items()]
    for heading in sorted(groups, key=is_for_elsewhere):
        entries.append(SheetEntry(heading))
        entries += [SheetEntry(" ".join(command.keys_shown), command.summary) for command in groups[heading]]
    return state.with_dialog(Sheet(f"Help: the {page.name} view", entries, more="every key"))


def show_palette(state: State, commands: Iterable[Command]) -> State:
    """Commands for other views, and those with nothing to act on, come after the ones that work here."""
    items: list[MenuItem[State]] = []
    offered = [command for command in commands if command.in_palette]
    for command in sorted(offered, key=partial(_is_idle, state)):
        items += _palette_items(state, command)
    items.append(MenuItem("Shuffle y, for the slopes of no effect and a p-value", "", sampling.shuffle))
    items += [MenuItem("Weights…", "", filtering.type_weights), opening.OPEN_FILE_ITEM, opening.NEW_TABLE_ITEM]
    items += opening.sample_items()
    return state.with_dialog(Menu("Commands", items))


def _works_here(state: State, command: Command) -> bool:
    return not set(command.scopes).isdisjoint(active_scopes(state))


def _is_idle(state: State, command: Command) -> bool:
    """As the bottom line judges it."""
    return not _works_here(state, command) or (command.hint_if is not None and not command.hint_if(state))


def _palette_items(state: State, command: Command) -> list[MenuItem[State]]:
    if _works_here(state, command):
        return [MenuItem(binding.title, binding.key, binding.run) for binding in command.bindings]
    home = _home_of(state, command)
    if home is None or command.needs_focus:
        return []
    return [MenuItem(binding.title, binding.key, partial(_run_at, home, binding.run)) for binding in command.bindings]


def _home_of(state: State, command: Command) -> _Home | None:
    """None for the commands of a mode."""
    scope = command.scopes[0]
    for page in PAGES:
        if page is scope:
            return _Home(page, focus=0)
        for focus, pane in enumerate(page.focus_order(state)):
            if pane.kind is scope:
                return _Home(page, focus)
    return None


def _run_at(home: _Home, action: Action, state: State) -> State:
    return action(show_page(state, home.page).with_view(focus=home.focus))
