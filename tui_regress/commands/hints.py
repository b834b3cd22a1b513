"""The keys that the bottom line offers."""

from functools import cache

from tui_regress.commands.bindings import binding_in
from tui_regress.commands.command import Command
from tui_regress.commands.scopes import Mode, Scope, active_scopes
from tui_regress.commands.table import COMMANDS
from tui_regress.state.dialogs import Hint
from tui_regress.state.state import State
from tui_regress.views.pages import Page
from tui_regress.views.panes import PaneKind

# Each label is the `hint` of some commands. The most useful come first. A page lists its own.
_LABELS: dict[Mode | PaneKind, tuple[str, ...]] = {
    Mode.GRABBING: ("move", "drop", "put back", "type"),
    Mode.PANNING: ("pan", "panning", "zoom"),
    PaneKind.SLIDERS: ("slide", "steps", "type", "pivot", "fit", "pane"),
    PaneKind.LOSS_MAP: ("walk", "descend", "pivot", "fit", "pane"),
    PaneKind.SUMMARY: ("term",),
    PaneKind.PREDICT: ("change", "type", "medians"),
    PaneKind.MODELS_TRIED: ("choose", "return to it"),
    Mode.ALWAYS: ("help", "quit"),
}


def hints(state: State) -> list[Hint]:
    """The most useful first, ending with help and quit."""
    return list(_hints_in(active_scopes(state)))


@cache
def _hints_in(scopes: tuple[Scope, ...]) -> tuple[Hint, ...]:
    labels = dict.fromkeys(label for scope in scopes for label in _labels_of(scope))
    found = []
    for label in labels:
        commands = [command for command in COMMANDS if command.hint == label and _works_in(scopes, command)]
        if commands:
            found.append(Hint(" ".join(map(_short_keys, commands)), label))
    return tuple(found)


def _labels_of(scope: Scope) -> tuple[str, ...]:
    return scope.hints if isinstance(scope, Page) else _LABELS.get(scope, ())


def _works_in(scopes: tuple[Scope, ...], command: Command) -> bool:
    """Not if an earlier scope has taken its key."""
    first = command.bindings[0]
    return binding_in(scopes, first.key) == first


def _short_keys(command: Command) -> str:
    return "/".join(command.keys_shown).replace("escape", "esc")
