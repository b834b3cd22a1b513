"""The keys that the bottom line offers."""

from collections.abc import Callable
from functools import cache

from tui_regress.commands import lesson
from tui_regress.commands.bindings import binding_in
from tui_regress.commands.command import Command
from tui_regress.commands.scopes import Mode, Scope, active_scopes
from tui_regress.commands.table import COMMANDS
from tui_regress.state.dialogs import Hint
from tui_regress.state.state import State
from tui_regress.views.pages import Page
from tui_regress.views.panes import PaneKind

_Condition = Callable[[State], bool]

# Each label is the `hint` of some commands. The most useful come first. A page lists its own.
_LABELS: dict[Mode | PaneKind, tuple[str, ...]] = {
    Mode.GRABBING: ("move", "drop", "put back", "type"),
    Mode.PANNING: ("pan", "panning", "zoom"),
    PaneKind.SLIDERS: ("slide", "steps", "type", "pivot", "fit", "pane"),
    PaneKind.LOSS_MAP: ("walk", "descend", "pivot", "fit", "pane"),
    PaneKind.SLOPES: ("one more", "100 more", "shuffle or sample", "back", "undo", "export"),
    PaneKind.SUMMARY: ("term", "open/fold", "baseline"),
    PaneKind.EFFECTS: ("effect",),
    PaneKind.PREDICT: ("change", "type", "medians"),
    PaneKind.MODELS_TRIED: ("choose", "return to it", "shared rows", "drop"),
    PaneKind.COLUMN_PLOT: ("select", "exclude"),
    PaneKind.CORRELATIONS: ("scroll",),
    PaneKind.FINDINGS: ("finding",),
    Mode.ALWAYS: ("help", "quit"),
}


def hints(state: State) -> list[Hint]:
    """The most useful first, ending with help and quit."""
    scopes = active_scopes(state)
    unmet = frozenset(condition for condition in _conditions(scopes) if not condition(state))
    return lesson.hints_that_work(state, list(_hints(scopes, unmet)))


@cache
def _conditions(scopes: tuple[Scope, ...]) -> frozenset[_Condition]:
    by_label = _commands_by_label(scopes)
    return frozenset(command.hint_if for commands in by_label.values() for command in commands if command.hint_if)


@cache
def _hints(scopes: tuple[Scope, ...], unmet: frozenset[_Condition]) -> tuple[Hint, ...]:
    found = []
    for label, commands in _commands_by_label(scopes).items():
        offered = [command for command in commands if command.hint_if not in unmet]
        if offered:
            found.append(Hint(" ".join(map(_short_keys, offered)), label))
    return tuple(found)


@cache
def _commands_by_label(scopes: tuple[Scope, ...]) -> dict[str, list[Command]]:
    listing = scopes
    if PaneKind.SLOPES in scopes:  # the page's own hints are about its plot, which is out of sight
        listing = (PaneKind.SLOPES, Mode.ALWAYS)
    labels = [label for scope in listing for label in _labels_of(scope)]
    return {
        label: [command for command in COMMANDS if command.hint == label and _works_in(scopes, command)]
        for label in labels
    }


def _labels_of(scope: Scope) -> tuple[str, ...]:
    return scope.hints if isinstance(scope, Page) else _LABELS.get(scope, ())


def _works_in(scopes: tuple[Scope, ...], command: Command) -> bool:
    """Not if an earlier scope has taken its key."""
    first = command.bindings[0]
    return binding_in(scopes, first.key) == first


def _short_keys(command: Command) -> str:
    return "/".join(command.keys_shown).replace("escape", "esc")
