"""The choices that a user can make for the reader. Each field is the command-line flag of the same name."""

from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import asdict

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace

MARK_NAMES = {".": "point", ",": "comma"}
ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
TIME_READINGS = ("clock", "running", "hours", "minutes")

Ignorable = Literal[
    "blank-lines",
    "breaks",
    "broken-lines",
    "formulas",
    "labels",
    "merges",
    "nul",
    "row-lengths",
    "short-header",
    "types",
    "unreadable-cells",
]
IGNORABLE: tuple[str, ...] = get_args(Ignorable)

_NAMED_SEPARATORS = ("tab", "space", "\\t")
_CENTURY_STARTS = range(1000, 2901)


class ReadOptions(Struct, frozen=True):
    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None  # one character, "tab" or "space"
    decimal: str | None = None  # "." or ","
    header: int | None = None  # the line that holds the names, from 1; 0 for none
    dates: str | None = None  # a key of ORDER_NAMES
    missing: tuple[str, ...] = ()  # further cells that mean "missing"
    skip: tuple[int, ...] = ()  # lines to leave out
    keep: tuple[int, ...] = ()  # lines to read as data, though they look like a total or a comment
    text: tuple[str, ...] = ()  # columns to read as categories, whatever they hold
    literal: tuple[str, ...] = ()  # cells that mean what they say, though they look like a missing code or a slip
    zero: tuple[str, ...] = ()  # cells that mean zero, such as a dash
    fill: tuple[str, ...] = ()  # columns whose empty cells stand for the value above them
    century: int | None = None  # the first of the hundred years in which two-digit years fall
    times: str | None = None  # how to read a time without a date: one of TIME_READINGS
    last: int | None = None  # the last line to read
    member: str | None = None  # the file to read from a zip archive
    ignore: tuple[str, ...] = ()  # features of the file to pass over: any of IGNORABLE

    def ignores(self, feature: Ignorable) -> bool:
        return feature in self.ignore

    def given(self) -> dict[str, object]:
        """The fields that are set, by name."""
        return {name: value for name, value in asdict(self).items() if value is not None and value != ()}

    def plus(self, further: "ReadOptions") -> "ReadOptions":
        """What a command line gives when the flags of `further` follow these: lists grow, and the rest is replaced."""
        combined = self
        for name in further.given():
            value = getattr(further, name)
            if isinstance(value, tuple):
                value = tuple(dict.fromkeys([*getattr(self, name), *value]))
            combined = replace(combined, **{name: value})
        return combined

    def check(self) -> None:
        """Refuse values that mean nothing, whatever the file."""
        if self.separator and not _is_separator(self.separator):
            raise InputError(f"--separator takes one ASCII punctuation mark, tab or space, not {self.separator!r}")
        if self.decimal not in (None, *MARK_NAMES):
            raise InputError(f"--decimal takes '.' or ',', not {self.decimal!r}")
        if self.dates not in (None, *ORDER_NAMES):
            raise InputError(f"--dates takes dmy, mdy or ymd, not {self.dates!r}")
        if self.times not in (None, *TIME_READINGS):
            raise InputError(f"--times takes one of {', '.join(TIME_READINGS)}, not {self.times!r}")
        if self.century is not None and self.century not in _CENTURY_STARTS:
            raise InputError(f"--century takes a four-digit year, such as 1900 or 1950, not {self.century}")
        for feature in self.ignore:
            if feature not in IGNORABLE:
                raise InputError(f"--ignore takes one of {', '.join(IGNORABLE)}, not {feature!r}")
        self._check_line_numbers()

    def _check_line_numbers(self) -> None:
        if self.header is not None and self.header < 0:
            raise InputError("--header takes a line number, or 0 for no header")
        if min(self.skip + self.keep, default=1) < 1:
            raise InputError("--skip and --keep take line numbers, which start at 1")
        if self.last is not None and self.last <= (self.header or 0):
            raise InputError("--last takes the number of a line below the header")
        if self.header in self.skip:
            raise InputError(f"line {self.header} is given to --skip, and also to --header")


def ignoring(feature: Ignorable) -> ReadOptions:
    return ReadOptions(ignore=(feature,))


def _is_separator(text: str) -> bool:
    if text in _NAMED_SEPARATORS:
        return True
    return len(text) == 1 and text.isascii() and not text.isalnum() and text not in '"\r\n\0'
