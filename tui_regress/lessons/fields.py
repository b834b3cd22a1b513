"""Takes checked values out of a table of a lesson file. Each refusal names the field and what it may hold."""

import difflib
import math
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from tui_regress.base.errors import InputError
from tui_regress.base.text import shorten

Choice = TypeVar("Choice", bound=str)

_LONGEST_TEXT = 2000
_LONGEST_QUOTATION = 40
_LARGEST_NUMBER = 1e100


@contextmanager
def mistakes_in(place: str) -> Iterator[None]:
    """Begins each refusal with where it arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def quoted(value: object) -> str:
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, list):
        return "a list"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and abs(value) > _LARGEST_NUMBER:
        return "so large a number"
    text = shorten(str(value), _LONGEST_QUOTATION)
    return f'"{text}"' if isinstance(value, str) else text


def one_of(value: object, choices: Collection[Choice], what: str) -> Choice:
    """Capitals do not matter."""
    typed = value.lower() if isinstance(value, str) else ""
    for choice in choices:
        if choice.lower() == typed:
            return choice
    nearest = difflib.get_close_matches(typed[:_LONGEST_QUOTATION], choices, n=1)
    suggestion = f' Did you mean "{nearest[0]}"?' if nearest else ""
    raise InputError(f"{what} cannot be {quoted(value)}.{suggestion} The choices are: {', '.join(choices)}")


def number_from(value: object, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise InputError(f"{what} must be a number, not {quoted(value)}")
    if abs(value) > _LARGEST_NUMBER or math.isnan(value):
        raise InputError(f"{what} must be a number smaller than 1e100")
    return float(value)


def text_from(value: object, what: str) -> str:
    """As one paragraph."""
    if not isinstance(value, str):
        raise InputError(f"{what} must be text in quotes, not {quoted(value)}")
    if len(value) > _LONGEST_TEXT:
        raise InputError(f"{what} is longer than {_LONGEST_TEXT:,} characters")
    return " ".join(value.split())


class Fields:
    def __init__(self, table: object, names: Collection[str], what: str) -> None:
        if not isinstance(table, dict):
            raise InputError(f"{what} must be a table of names and values, not {quoted(table)}")
        self.given: Mapping[str, object] = {
            one_of(name, names, f"a name in {what}"): value for name, value in table.items()
        }

    def text(self, name: str) -> str:
        """Empty if it is not given."""
        return text_from(self.given.get(name, ""), name)

    def required_text(self, name: str) -> str:
        text = self.text(name)
        if not text:
            raise InputError(f'{name} is missing: add {name} = "…"')
        return text

    def choice(self, name: str, choices: Collection[Choice], default: Choice) -> Choice:
        return one_of(self.given.get(name, default), choices, name)

    def flag(self, name: str) -> bool:
        value = self.given.get(name, False)
        if not isinstance(value, bool):
            raise InputError(f"{name} must be true or false, not {quoted(value)}")
        return value

    def items(self, name: str) -> list[object]:
        """A single value stands for a list of one."""
        value = self.given.get(name, [])
        return value if isinstance(value, list) else [value]
