"""Users' names and text, written so that R takes them as they are."""

import re
from collections.abc import Collection, Iterable

from tui_regress.formula.terms import quoted
from tui_regress.regression.model import Model

_DOTS = re.compile(r"\.|\.\.\.|\.\.\d+")  # in R these mean other columns or arguments, even between backticks
_PLAIN_NAME = re.compile(r"[A-Za-z][\w.]*", re.ASCII)
_WORD = re.compile(r"[A-Za-z0-9]+")


def new_names(model: Model) -> dict[str, str]:
    """For the columns whose names cannot stand in the script's formula."""
    names = model.request.recipe.columns
    renamed: dict[str, str] = {}
    for number, name in enumerate(names, start=1):
        if model.formula.absorbed and not _is_plain(name):  # fixest takes formulas apart as text
            words = "_".join(_WORD.findall(name))
            new_name = words if _is_plain(words) else f"column{number}"
        elif _DOTS.fullmatch(name) or not name.isprintable():
            new_name = f"column{number}"
        else:
            continue
        renamed[name] = unused_name(new_name, [*names, *renamed.values()])
    return renamed


def _is_plain(name: str) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and quoted(name) == name


def unused_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def strings(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(string, texts))})"


def string(text: str) -> str:
    return '"' + "".join(map(_escaped, text)) + '"'


def _escaped(char: str) -> str:
    if char in '\\"':
        return f"\\{char}"
    if char == "\0":  # which no string in R can hold
        return "<NUL>"
    return char if char.isprintable() else f"\\U{{{ord(char):x}}}"
