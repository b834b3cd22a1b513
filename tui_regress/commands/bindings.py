"""Looking keys up in the table of commands."""

from collections.abc import Iterable

from tui_regress.commands.command import Binding
from tui_regress.commands.scopes import Scope
from tui_regress.commands.table import COMMANDS

_BINDINGS = {
    (scope, key): binding
    for command in COMMANDS
    for scope in command.scopes
    for binding in command.bindings
    for key in binding.keys
}


def binding_in(scopes: Iterable[Scope], key: str) -> Binding | None:
    """From the first of the scopes that binds the key."""
    for scope in scopes:
        if (scope, key) in _BINDINGS:
            return _BINDINGS[scope, key]
    return None
