"""The choices that a user can make for the reader. Each field is the command-line flag of the same name."""

from dataclasses import dataclass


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
