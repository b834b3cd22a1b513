"""What can lie over the pages: a line to type, a list to choose from, a sheet to read.

A dialog holds functions of the state, and the state holds the dialog. So that neither module imports the other, the
type of the state is a parameter here: it is always `State`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct, field

StateT = TypeVar("StateT")


class Hint(Struct, frozen=True):
    """For the bottom line."""

    keys: str
    action: str


class Offer(Struct, Generic[StateT], frozen=True):
    """A way past a refusal, which Enter takes."""

    label: str
    take: Callable[[StateT], StateT]


class ItemPreview(NamedTuple):
    """What choosing a menu's item would give."""

    detail: str  # in place of the item's own
    warning: str = ""  # under the list, while the cursor is on the item


class Prompt(Struct, Generic[StateT], frozen=True):
    title: str
    about: str
    submit: Callable[[StateT, str], StateT]
    text: str = ""
    cursor_from_end: int = 0
    # From the text and the cursor: where the word being typed starts, and the words that could replace it.
    complete: Callable[[StateT, str, int], tuple[int, list[str]]] | None = None
    text_is_suggestion: bool = False  # typing replaces it
    preview: Callable[[StateT, str], str] | None = None  # what the text would give; it may raise `Pending`
    # Takes the text so far and a paste of whole lines. Such a prompt keeps its height: an error replaces `about`.
    submit_lines: Callable[[StateT, str, str], StateT] | None = None
    hints: tuple[Hint, ...] = ()  # of a prompt that has `submit_lines`
    docked: bool = False  # the page makes room for it, and is not covered
    offer: Offer[StateT] | None = None
    error: str = ""
    error_span: tuple[int, int] = (0, 0)  # the part of the text that the error is about

    @property
    def cursor(self) -> int:
        return len(self.text) - self.cursor_from_end


class MenuItem(Struct, Generic[StateT], frozen=True):
    label: str
    detail: str
    choose: Callable[[StateT], StateT]  # on Enter
    keys: Mapping[str, Callable[[StateT], StateT]] = field(default_factory=dict)  # others, which leave the menu open
    preview: Callable[[], ItemPreview] | None = None  # asked for only while the item shows; it may raise `Pending`
    is_current: bool = False  # it is part of the model as it stands


class Menu(Struct, Generic[StateT], frozen=True):
    title: str
    items: Sequence[MenuItem[StateT]]
    hints: tuple[Hint, ...] = (Hint("↑↓", "choose"), Hint("enter", "do it"), Hint("esc", "cancel"))
    about: str = ""
    excerpt: tuple[tuple[int, str], ...] = ()  # numbered lines of a file, shown under `about`
    searchable: bool = True
    cancel: Callable[[StateT], StateT] | None = None  # takes back what the items' keys did
    enter_only_closes: bool = False  # after one of an item's own keys, which has done the choosing
    docked: bool = False  # the page makes room for it, and is not covered
    offer: Offer[StateT] | None = None
    query: str = ""
    cursor: int = 0
    error: str = ""

    @property
    def matches(self) -> list[MenuItem[StateT]]:
        """The items that hold every word typed: an exact match first, then those that begin with the query."""
        query = self.query.casefold()

        def holds_every_word(item: MenuItem[StateT]) -> bool:
            return all(word in item.label.casefold() for word in query.split())

        def rank(item: MenuItem[StateT]) -> tuple[bool, bool]:
            label = item.label.casefold()
            return label != query, not label.startswith(query)

        return sorted(filter(holds_every_word, self.items), key=rank)


class Search(Struct, Generic[StateT], frozen=True, kw_only=True):
    """Typing narrows the Data page's own list of columns, so the page draws it and it has no box."""

    keys: Mapping[str, Callable[[StateT], StateT]]  # any other key is typed
    hints: tuple[Hint, ...]
    leave: Callable[[StateT], StateT]  # keeping what the keys did
    cancel: Callable[[StateT], StateT]  # taking it back
    enter_only_closes: bool = False  # after a key that has done the choosing
    offer: Offer[StateT] | None = None
    query: str = ""
    error: str = ""


class SheetEntry(NamedTuple):
    term: str
    text: str = ""  # with none, the term is a heading


BULLET = "·"  # as an entry's term


class Sheet(Struct, frozen=True):
    title: str
    entries: Sequence[SheetEntry]
    more: str = "more"  # what lies below the first screenful
    top: int = 0  # the first line in view
