"""The choices that a user can make for the reader. Each field is the command-line flag of the same name."""

from dataclasses import dataclass

from tui_regress.base.errors import InputError

MARK_NAMES = {".": "point", ",": "comma"}
ORDER_NAMES = {"dmy": "day first", "mdy": "month first"}


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    sheet: str | None = None
    separator: str | None = None  # one character, "tab" or "space"
    decimal: str | None = None  # "." or ","
    header: int | None = None  # the line that holds the names, from 1; 0 for none
    dates: str | None = None  # "dmy" or "mdy"
    missing: tuple[str, ...] = ()  # further cells that mean "missing"
    skip: tuple[int, ...] = ()  # lines to leave out
    keep: tuple[int, ...] = ()  # lines to read as data, though they look like a total or a comment
    text: tuple[str, ...] = ()  # columns to read as categories, whatever they hold

    def check(self) -> None:
        """Refuse values that mean nothing, whatever the file."""
        mark = self.separator or ","
        if mark not in ("tab", "space", "\\t") and (
            len(mark) > 1 or not mark.isascii() or mark in '"\r\n\0' or mark.isalnum()
        ):
            raise InputError(f"--separator takes one ASCII punctuation mark, tab or space, not {mark!r}")
        if self.decimal not in (None, *MARK_NAMES):
            raise InputError(f"--decimal takes '.' or ',', not {self.decimal!r}")
        if self.dates not in (None, *ORDER_NAMES):
            raise InputError(f"--dates takes dmy or mdy, not {self.dates!r}")
        if self.header is not None and self.header < 0:
            raise InputError("--header takes a line number, or 0 for no header")
        if min(self.skip + self.keep, default=1) < 1:
            raise InputError("--skip and --keep take line numbers, which start at 1")
        if both := set(self.skip) & {*self.keep, self.header}:
            raise InputError(f"line {min(both)} is given to --skip, and also to --keep or --header")
