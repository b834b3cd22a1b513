"""From rows of text to a table. Bare numbers are converted as the pieces arrive, and other cells at the end."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.errors import InputError
from tui_regress.base.progress import tick
from tui_regress.base.text import listed
from tui_regress.data.table import Table
from tui_regress.files import limits
from tui_regress.files.account import Account, quoted
from tui_regress.files.draft import Draft
from tui_regress.files.faults import finish
from tui_regress.files.grid import Block
from tui_regress.files.header import distinct_names
from tui_regress.files.kinds import interpret, sample, wanted_as_text
from tui_regress.files.numbers import Votes, choose_mark, plain_numbers, vote
from tui_regress.files.spelling import is_word, marks_of
from tui_regress.files.totals import find_totals


@dataclass
class _Pile:
    """The pieces of one column."""

    as_text: bool
    numeric: bool
    mark: str | None = None
    votes: Votes = field(default_factory=Counter)
    values: Floats = field(default_factory=lambda: np.empty(0))
    cells: list[pl.Series] = field(default_factory=lambda: [pl.Series(dtype=pl.String)])
    rows: list[Ints] = field(default_factory=lambda: [np.empty(0, np.intp)])

    def add(self, cells: pl.Series, numbers: pl.Series | None, start: int, expected: int) -> None:
        if numbers is None:
            self.cells.append(cells.str.strip_chars())
            return
        end = start + len(numbers)
        if end > len(self.values):  # room that is never written takes no memory
            self.values, before = np.empty(max(expected, 2 * end)), self.values
            self.values[:start] = before[:start]
        self.values[start:end] = numbers.to_numpy()
        if numbers.null_count() > cells.null_count():
            rows = (numbers.is_null() & cells.is_not_null()).arg_true()
            self.cells.append(cells.gather(rows).str.strip_chars())
            self.rows.append(rows.to_numpy().astype(np.intp) + start)

    def draft(self, name: str, count: int) -> Draft:
        cells = pl.concat(self.cells, rechunk=False)
        self.cells.clear()
        if not self.numeric:
            return Draft(name, "text", cells)
        values, self.values = self.values[:count], np.empty(0)
        return Draft(name, "number", cells, np.concatenate(self.rows), values)

    def is_blank(self) -> bool:
        return not self.numeric and not any((cells != "").any() for cells in self.cells)


def read_columns(given: list[str], blocks: Iterable[Block], account: Account) -> Table:
    """`given` has the file's names. A column with neither a name nor a cell is dropped."""
    names = distinct_names(given)
    piles: list[_Pile] = []
    lines, count = [], 0
    for block in (block for block in blocks if len(block.lines)):
        piles = piles or _begin(names, block.cells, account)
        limits.check_shape(count + len(block.lines), len(names))
        columns = block.cells.get_columns()
        wanted = (
            plain_numbers(pl.col(c.name), pile.mark) if c.dtype == pl.String else pl.col(c.name).cast(pl.Float64)
            for c, pile in zip(columns, piles, strict=True)
            if pile.numeric
        )
        numbers = block.cells.select(wanted).to_dict()
        for pile, cells in zip(piles, columns, strict=True):
            pile.add(cells, numbers.get(cells.name), count, min(account.expected_rows, limits.MAX_CELLS // len(names)))
        lines.append(block.lines)
        count += len(block.lines)
    if not count:
        raise InputError("the file has no rows of data" + (", only a header (see --header)" if any(given) else ""))
    if renamed := [quoted(new) for new, old in zip(names, given, strict=True) if old and new.split() != old.split()]:
        account.note(f"repeated names are numbered: {listed(renamed, most=4)}")
    used = {name: pile for name, old, pile in zip(names, given, piles, strict=True) if old or not pile.is_blank()}
    if not used:
        raise InputError("the file is empty")
    return _table(list(used), list(used.values()), np.concatenate(lines), account)


def _begin(names: list[str], cells: pl.DataFrame, account: Account) -> list[_Pile]:
    """Judge by the first rows which columns to convert on the way."""
    piles = []
    for as_text, column in zip(wanted_as_text(names, account), cells.head(100), strict=True):
        first = [cell for cell in column.to_list() if cell]
        numbers = sum(bool(marks_of(cell)) for cell in first)
        numeric = not as_text and numbers > 0 and numbers >= 9 * sum(map(is_word, first)) and 2 * numbers > len(first)
        piles.append(_Pile(as_text, numeric, votes=vote(first) if numeric else Counter()))
    whole_file = sum((pile.votes for pile in piles), Votes())
    for pile in piles:
        pile.mark = account.options.decimal or choose_mark(pile.votes, whole_file)
    if all(pile.numeric for pile in piles):
        account.bare_marks = [pile.mark for pile in piles]
    return piles


def _table(names: list[str], piles: list[_Pile], lines: Ints, account: Account) -> Table:
    drafts = []
    for name, pile in zip(names, piles, strict=True):
        tick(1)
        drafts.append(pile.draft(name, len(lines)))
        if not pile.as_text and not (pile.numeric and pile.mark):
            pile.votes = vote(sample(drafts[-1].cells))
    whole_file = sum((pile.votes for pile in piles), Votes())
    for draft, pile in zip(drafts, piles, strict=True):
        mark = (pile.numeric and pile.mark) or account.options.decimal or choose_mark(pile.votes, whole_file)
        interpret(draft, pile.as_text, mark, account)
    if totals := find_totals(drafts, lines, account):
        lines = np.delete(lines, totals)
        for draft in drafts:
            draft.drop_rows(totals)
    return account.table(finish(draft, lines, account) for draft in drafts)
