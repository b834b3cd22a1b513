"""What can lie over the views: a line to type, a list to choose from, a page to read."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tui_regress.model.state import State

Action = Callable[["State"], "State"]


class Prompt(NamedTuple):
    title: str
    about: str
    submit: Callable[[State, str], State]
    text: str = ""
    cursor: int = 0
    complete: Callable[[State, str, int], tuple[int, list[str]]] | None = None  # → where the word starts, and words
    untouched: bool = False  # the text is a suggestion, which typing replaces
    error: str = ""
    marked: tuple[int, int] = (0, 0)  # the part of the text that the error is about


class Item(NamedTuple):
    label: str
    detail: str
    choose: Action  # on Enter
    keys: Mapping[str, Action] = {}  # other keys, which leave the menu open


class Menu(NamedTuple):
    title: str
    items: Callable[[State], Sequence[Item]]
    hints: str = "↑↓ choose  enter do it  esc cancel"
    about: str | Callable[[State], str] = ""
    searchable: bool = True
    cancel: Action | None = None  # takes back what the items' keys did
    acted: bool = False  # the last key was an item's own, so Enter only closes
    query: str = ""
    cursor: int = 0
    error: str = ""

    def matches(self, state: State) -> list[Item]:
        """The items that hold every word typed, those that begin with it first."""
        query = self.query.casefold()
        found = [item for item in self.items(state) if all(w in item.label.casefold() for w in query.split())]
        return sorted(found, key=lambda i: (i.label.casefold() != query, not i.label.casefold().startswith(query)))


class Sheet(NamedTuple):
    title: str
    entries: Sequence[tuple[str, str]]  # (term, text); with no text, the term is a heading
    top: int = 0


Dialog = Prompt | Menu | Sheet
