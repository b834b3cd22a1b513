"""What a command is, and where its keys apply."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tui_regress.model import layout
from tui_regress.model.dialogs import Action
from tui_regress.model.state import State

ARROWS = "up down left right"
_DIRECTIONS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}
_VIM = {"up": "k", "down": "j", "left": "h", "right": "l"}
_CHOICE = re.compile(r"\{(.*?)\}")


class Binding(NamedTuple):
    key: str
    title: str
    run: Action


class Command(NamedTuple):
    """Related keys. Each passes its own argument to `run`, and takes its own part of `{a|b}` in the title."""

    scopes: str  # views, panes and modes, with spaces between
    keys: str
    title: str
    run: Callable[..., State]
    arguments: Sequence[Any] = ()
    hint: str = ""  # for the bottom line
    aliases: str = ""  # one for each key

    @property
    def is_arrows(self) -> bool:
        return self.keys.removeprefix("shift+").startswith("up ")

    @property
    def keys_shown(self) -> str:
        return self.keys.partition("up ")[0] + "arrows" if self.is_arrows else self.keys

    @property
    def summary(self) -> str:
        return _CHOICE.sub(lambda choice: " / ".join(choice[1].split("|")), self.title)

    def bindings(self) -> Iterator[Binding]:
        keys = self.keys.split()
        arguments = [_DIRECTIONS[key.removeprefix("shift+")] for key in keys] if self.is_arrows else self.arguments
        for index, key in enumerate(keys):
            title = _CHOICE.sub(lambda choice, i=index: choice[1].split("|")[i], self.title)  # type: ignore[misc]
            yield Binding(key, title[0].upper() + title[1:], _with(self.run, arguments[index : index + 1]))

    def alias(self, key: str) -> str | None:
        return _VIM.get(key) or dict(zip(self.keys.split(), self.aliases.split(), strict=False)).get(key)


def _with(run: Callable[..., State], arguments: Sequence[Any]) -> Action:
    return lambda state: run(state, *arguments)


def active_scopes(state: State) -> tuple[str, ...]:
    """The most particular first."""
    done = state.lesson and state.lesson.done  # then Enter goes on, even with a point in hand
    modes = ("lesson", done), ("grab", state.grabbed), ("pan", state.panning), ("lesson", state.lesson and not done)
    return *(mode for mode, on in modes if on), layout.focused(state).split()[0], state.view.page, "any"
