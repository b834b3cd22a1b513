"""How a formula, a condition or a weight is refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from tui_regress.base.errors import InputError
from tui_regress.base.text import shorten


class Place(Protocol):
    """A stretch of the typed text."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class FormulaError(InputError):
    """A refusal, with the offsets of the text to blame. `reason` is the message without the place."""

    def __init__(
        self,
        message: str,
        *,
        reason: str,
        start: int,
        end: int,
        fault: InputError | None = None,
        suggested_formula: str | None = None,
    ) -> None:
        """`fault` is the error of a column that was misread, whose remedies and excerpt are passed on."""
        super().__init__(message, fault.remedies if fault else (), excerpt=fault.excerpt if fault else ())
        self.reason = reason
        self.start = start
        self.end = end
        self.suggested_formula = suggested_formula  # a whole formula that does what was meant

    def without_place(self) -> "FormulaError":
        """The same refusal, of a text that nobody typed."""
        return FormulaError(
            self.reason, reason=self.reason, start=0, end=0, fault=self, suggested_formula=self.suggested_formula
        )


class Refusal(Exception):
    """Raised inside this package, where the typed text is not at hand. `reporting_places` makes it a FormulaError."""

    def __init__(self, place: Place, reason: str, suggested_formula: str | None = None) -> None:
        super().__init__(reason)
        self.place = place
        self.reason = reason
        self.suggested_formula = suggested_formula


@contextmanager
def reporting_places(text: str, noun: str) -> Iterator[None]:
    """Turn a `Refusal` into a `FormulaError` that quotes the part of `text` to blame. `noun` says what `text` is."""
    try:
        yield
    except Refusal as refusal:
        start = refusal.place.start
        end = refusal.place.end
        place = f"'{shorten(text[start:end], 30)}', character {start + 1}" if end > start else f"the end of the {noun}"
        raise FormulaError(
            f"at {place}: {refusal.reason}",
            reason=refusal.reason,
            start=start,
            end=end,
            suggested_formula=refusal.suggested_formula,
        ) from None


def shown(name: str) -> str:
    """A name or an expression as a message quotes it."""
    return f"'{shorten(name, 40)}'"
