"""The one error that users are meant to see."""

from collections.abc import Iterable, Mapping

from msgspec import Struct


class Remedy(Struct, frozen=True):
    """A way to settle an ambiguous file: reading options to change, which the app offers as a choice."""

    label: str
    options: Mapping[str, object]


class InputError(ValueError):
    """A file, formula or value that cannot be used. The message is one line and names the cause."""

    def __init__(self, message: str, remedies: Iterable[Remedy] = (), excerpt: Iterable[tuple[int, str]] = ()) -> None:
        super().__init__(message)
        self.remedies = tuple(remedies)
        # The offending lines of a file, as (line number, raw text). The text may hold control characters.
        self.excerpt: tuple[tuple[int, str], ...] = tuple(excerpt)
