"""Lists of row or line numbers, written as `6,16,20-25`."""

import re
from collections.abc import Iterable

from tui_regress.base.errors import InputError

_PART = re.compile(r"[^,\s]+")
_NUMBER_OR_RANGE = re.compile(r"(?P<first>[0-9]{1,12})(?:[-:](?P<last>[0-9]{1,12}))?")
_MOST_NUMBERS = 10_000_000


def parse_numbers(lists: Iterable[str], flag: str) -> tuple[int, ...]:
    """`lists` has one text for each time that the flag was given."""
    numbers: list[int] = []
    for part in _PART.findall(",".join(lists)):
        span = _range_of(part)
        if not span or len(numbers) + len(span) > _MOST_NUMBERS:
            raise InputError(f"{flag} takes numbers such as 6,16,20-25, not {part!r}")
        numbers += span
    return tuple(numbers)


def _range_of(part: str) -> range:
    """Empty if the part is malformed or runs backwards."""
    match = _NUMBER_OR_RANGE.fullmatch(part)
    if match is None:
        return range(0)
    return range(int(match["first"]), int(match["last"] or match["first"]) + 1)
