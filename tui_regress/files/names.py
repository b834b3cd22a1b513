"""The names of a table's columns, once they are known."""

import re
from collections import Counter

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.errors import InputError
from tui_regress.data.table import NumberColumn, Table
from tui_regress.files.options import ReadOptions

ROW_NAMES = "rownames"
# What R, readr and pandas call an index that was saved, read back and saved again.
_INDEX_NAME = re.compile(r"(?i)row[._ ]?names|unnamed: \d+(?:\.\d+)?|\.\.\.1|__index_level_\d+__")
_RESET_INDEX_NAMES = ("index", "level_0")


def distinct_names(given: list[str]) -> list[str]:
    """Stripped, with blanks filled and repeats numbered as R does: x, x.1."""
    names = [" ".join(name.split()) for name in given]
    if any(names) and not names[0]:
        names[0] = ROW_NAMES
    names = [name or f"V{number}" for number, name in enumerate(names, 1)]

    taken = set(names)
    seen = set()
    last_suffix = Counter[str]()
    distinct = []
    for name in names:
        new_name = name
        while name in seen and new_name in taken:
            last_suffix[name] += 1
            new_name = f"{name}.{last_suffix[name]}"
        seen.add(name)
        taken.add(new_name)
        distinct.append(new_name)
    return distinct


def leading_index_count(given: list[str], first_values: Floats | None = None) -> int:
    """How many of the first columns are R's row names or a saved pandas index, going by the file's names."""
    for count, name in enumerate(given):
        if name and not _INDEX_NAME.fullmatch(name):
            if count == 0 and name in _RESET_INDEX_NAMES and first_values is not None and _counts_up(first_values):
                return 1
            return count
    return 0


def _counts_up(values: Floats) -> bool:
    """Whether they could be what is left of 0, 1, 2, ... after rows were dropped."""
    return bool(0 <= values[0] <= len(values) and (values[1:] > values[:-1]).all() and (values % 1 == 0).all())


def wanted_as_text(names: list[str], options: ReadOptions) -> set[str]:
    return named_by_flag("text", options.text, names)


def named_by_flag(flag: str, given: tuple[str, ...], names: list[str]) -> set[str]:
    """Which of the table's distinct names a flag gives. They are matched as a formula's names are."""
    if not given:
        return set()
    empty = Table(tuple(NumberColumn(name, np.empty(0)) for name in names))
    try:
        return {empty.column(name).name for name in given}
    except InputError as error:
        raise InputError(f"--{flag}: {error}") from None
