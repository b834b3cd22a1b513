"""Completes what is being typed in a formula or a condition."""

from collections.abc import Sequence
from itertools import islice

from tui_regress.base.errors import InputError
from tui_regress.data.table import Table, TextColumn
from tui_regress.formula.spelling import quoted, quoted_string, unquoted
from tui_regress.formula.tokens import Token, tokens

_MOST_LEVELS_OFFERED = 200
_ROWS_GLANCED_AT = 50_000
_MOST_LEVELS_SORTED = 2000


def complete(text: str, cursor: int, table: Table, *, offers_terms: bool) -> tuple[int, list[str]]:
    """Where the word before the cursor starts, and what can replace it."""
    before = tokens(text[:cursor])
    word = Token("name", "", start=cursor, end=cursor)
    if before and before[-1].kind != "symbol" and before[-1].end == len(text[:cursor]):
        word = before.pop()
    compared = _compared_column(before, table)
    if compared is not None:
        levels = _levels(word, compared)
        if word.text.startswith('"') and text[cursor : cursor + 1] == '"':  # the closing quote is there already
            levels = [level[:-1] for level in levels]
        return word.start, levels
    return word.start, _names(word, table, offers_terms)


def _names(word: Token, table: Table, offers_terms: bool) -> list[str]:
    """Columns and functions that start with the word, and then columns that hold it."""
    from tui_regress.formula.functions.table import FUNCTIONS

    stem = word.text.removeprefix("`").casefold()
    columns = [quoted(column.name) for column in table.columns]
    functions = []
    if not word.text.startswith("`"):
        functions = [f"{each.name}(" for each in FUNCTIONS.values() if offers_terms or not each.is_whole_term]
    starting = [choice for choice in columns + functions if choice.removeprefix("`").casefold().startswith(stem)]
    holding = [] if word.kind == "number" else [name for name in columns if stem in name.casefold()]
    return list(dict.fromkeys(starting + holding))


def _compared_column(before: Sequence[Token], table: Table) -> TextColumn | None:
    """The text column whose level belongs next: after `column ==`, `column !=` or inside `column %in% c(`."""
    end = len(before)
    while end >= 2 and before[end - 1].text == "," and before[end - 2].kind == "string":
        end -= 2
    written = [token.text for token in before[:end]]
    if written[-3:] == ["%in%", "c", "("]:
        end -= 3
    elif end == len(before) and written[-1:] in (["=="], ["!="]):
        end -= 1
    else:
        return None
    if not end or before[end - 1].kind not in ("name", "backticked"):
        return None
    name = before[end - 1]
    try:
        column = table.column(unquoted(name.text) if name.kind == "backticked" else name.text)
    except InputError:
        return None
    return column if isinstance(column, TextColumn) else None


def _levels(word: Token, column: TextColumn) -> list[str]:
    """Levels that start with the word, and then levels that hold it."""
    if word.kind == "string":
        return []
    typed = word.text[1:] if word.kind == "unclosed_string" else word.text
    stem = typed.casefold()
    levels = _levels_searched(column, typed)
    starting = islice((level for level in levels if level.casefold().startswith(stem)), _MOST_LEVELS_OFFERED)
    holding = islice((level for level in levels if stem in level.casefold()), _MOST_LEVELS_OFFERED)
    return [quoted_string(level) for level in dict.fromkeys([*starting, *holding])][:_MOST_LEVELS_OFFERED]


def _levels_searched(column: TextColumn, typed: str) -> Sequence[str]:
    """Sorting a long column of names would hold up the keys, so of those only some that start just so."""
    if len(column) <= _ROWS_GLANCED_AT or column.cells.head(_ROWS_GLANCED_AT).n_unique() <= _MOST_LEVELS_SORTED:
        return column.levels
    cells = column.cells.cast(str)
    starting = cells.filter(cells.str.starts_with(typed)).head(_ROWS_GLANCED_AT)
    return starting.unique(maintain_order=True).head(_MOST_LEVELS_OFFERED).sort().to_list()
