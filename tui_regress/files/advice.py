"""Refusals with advice. The flags in a message and the remedies in the menu are made from the same values."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from msgspec import Struct

from tui_regress.base.errors import InputError, Remedy
from tui_regress.base.text import shorten
from tui_regress.files.line_runs import LineRuns
from tui_regress.files.options import ReadOptions

EXCERPT_LINES = 6
EXCERPT_CHARACTERS = 200
_QUOTED_WIDTH = 40
_MOST_PRINTED_ADVICE = 4
_MOST_RUNS_IN_A_FLAG = 12
_MOST_VALUES_IN_FLAGS = 6
_LONGEST_FLAG_VALUE = 100
_FLAGS_OF_FREE_TEXT = ("missing", "literal", "zero", "fill", "text", "sheet", "member")


class Advice(Struct, frozen=True):
    label: str  # an order, such as "Leave out line 4"
    flags: ReadOptions  # those to add to the ones already given

    @property
    def is_printable(self) -> bool:
        """Whether the flags fit whole in a one-line message. They are never shortened, or pasting them would fail."""
        for name, value in self.flags.given().items():
            values = _as_tuple(value)
            if name in ("skip", "keep"):
                if LineRuns(getattr(self.flags, name)).run_count > _MOST_RUNS_IN_A_FLAG:
                    return False
            elif len(values) > _MOST_VALUES_IN_FLAGS or not all(_fits_a_flag(str(each)) for each in values):
                return False
        return True

    @property
    def phrase(self) -> str:
        """Such as "--skip 4 to leave out line 4"."""
        return f"{spell_flags(self.flags)} to {self.label[0].lower()}{self.label[1:]}"

    def remedy(self, options: ReadOptions) -> Remedy:
        combined = options.plus(self.flags)
        return Remedy(self.label, {name: getattr(combined, name) for name in self.flags.given()})


class ReadError(InputError):
    """A file or a column that cannot be read as it is."""

    def __init__(self, message: str, remedies: Iterable[Remedy] = (), unchecked: ReadOptions | None = None) -> None:
        super().__init__(message, remedies)
        self.unchecked = unchecked  # flags that switch off the check that failed, where there are such

    def show_lines(self, texts: Mapping[int, str]) -> None:
        first_texts = islice(texts.items(), EXCERPT_LINES)
        self.excerpt = tuple((line, text[:EXCERPT_CHARACTERS]) for line, text in first_texts)


def refusal(
    cause: str,
    options: ReadOptions,
    advice: Sequence[Advice] = (),
    lines: Iterable[int] = (),
    unchecked: ReadOptions | None = None,
) -> ReadError:
    """The text of `lines` is looked up later, in one pass over the file for all refusals."""
    phrases = [each.phrase for each in advice if each.is_printable][:_MOST_PRINTED_ADVICE]
    message = cause
    if phrases:
        message += "; give " + ", or ".join(phrases)
    error = ReadError(message, [each.remedy(options) for each in advice], unchecked)
    error.show_lines(dict.fromkeys(islice(lines, EXCERPT_LINES), ""))
    return error


def spell_flags(options: ReadOptions) -> str:
    """As they are typed in a POSIX shell."""
    words = []
    for name, value in options.given().items():
        if name in ("skip", "keep"):
            words.append(f"--{name} {LineRuns(getattr(options, name)).as_flag_value()}")
            continue
        joiner = "=" if name in _FLAGS_OF_FREE_TEXT else " "  # free text may start with a dash
        words += [f"--{name}{joiner}{shlex.quote(str(each))}" for each in _as_tuple(value)]
    return " ".join(words)


def quoted(text: str) -> str:
    """A user's text, fit for a one-line message."""
    return f"'{shorten(text[:EXCERPT_CHARACTERS], _QUOTED_WIDTH)}'"


def _as_tuple(value: object) -> tuple[object, ...]:
    return value if isinstance(value, tuple) else (value,)


def _fits_a_flag(text: str) -> bool:
    return len(text) <= _LONGEST_FLAG_VALUE and text.isprintable()
