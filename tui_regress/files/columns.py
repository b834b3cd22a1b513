"""From rows of text to a table. Bare numbers are converted as the pieces arrive, and other cells at the end."""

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
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.finish import finish_table
from tui_regress.files.grid import Block
from tui_regress.files.group_values import settle_group_values
from tui_regress.files.kinds import interpret, sample_cells
from tui_regress.files.log import ReadLog
from tui_regress.files.names import distinct_names, leading_index_count, wanted_as_text
from tui_regress.files.numbers import MarkVotes, choose_mark, count_votes, plain_numbers
from tui_regress.files.options import ignoring
from tui_regress.files.spelling import is_missing, is_number, is_word
from tui_regress.files.table_breaks import check_blocks
from tui_regress.files.totals import find_totals

_FIRST_ROWS = 100  # that a column is judged by as it starts to arrive
_NUMBERS_PER_WORD = 9  # the fewest, for a column to be converted on the way
_UNCOMPUTED = "holds a formula with no stored value; open the workbook in a spreadsheet program and save it"


@dataclass
class _ColumnPieces:
    """One column, as its pieces arrive."""

    name: str
    position: int
    as_text: bool
    is_numeric: bool = False  # whether bare numbers go straight to `values`
    mark: str | None = None
    votes: MarkVotes = field(default_factory=MarkVotes)
    values: Floats = field(default_factory=lambda: np.empty(0))
    cells: list[pl.Series] = field(default_factory=lambda: [pl.Series(dtype=pl.String)])
    rows: list[Ints] = field(default_factory=lambda: [np.empty(0, np.intp)])

    def add_text(self, cells: pl.Series) -> None:
        self.cells.append(cells.str.strip_chars())

    def add_numbers(self, cells: pl.Series, numbers: pl.Series, start: int, expected_rows: int) -> None:
        """`numbers` is null where a cell is no bare number, and those cells are kept as text."""
        end = start + len(numbers)
        if end > len(self.values):
            larger = np.empty(max(expected_rows, 2 * end))  # room that is never written takes no memory
            larger[:start] = self.values[:start]
            self.values = larger
        self.values[start:end] = numbers.to_numpy()
        if numbers.null_count() > cells.null_count():
            rows = (numbers.is_null() & cells.is_not_null()).arg_true()
            self.add_text(cells.gather(rows))
            self.rows.append(rows.to_numpy().astype(np.intp) + start)

    def is_blank(self) -> bool:
        return not self.is_numeric and not any((cells != "").any() for cells in self.cells)

    def hand_over(self, row_count: int) -> ColumnBuilder:
        """Lets go of the pieces, so that the builder can free them."""
        cells = pl.concat(self.cells, rechunk=False)
        self.cells.clear()
        if not self.is_numeric:
            return ColumnBuilder(self.name, "text", cells)
        values = self.values[:row_count]
        self.values = np.empty(0)
        return ColumnBuilder(self.name, "number", cells, rows=np.concatenate(self.rows), values=values)


def read_columns(given_names: list[str], blocks: Iterable[Block], log: ReadLog) -> Table:
    """A column with neither a name nor a cell is dropped."""
    names = distinct_names(given_names)
    columns: list[_ColumnPieces] = []
    line_pieces = []
    row_count = 0
    for block in blocks:
        if not len(block):
            continue
        columns = columns or _start_columns(names, block.cells, log)
        limits.check_shape(row_count + len(block), len(names))
        _add_block(block, columns, row_count, log)
        line_pieces.append(block.lines)
        row_count += len(block)
    log.raise_if_broken()
    if not row_count:
        if log.file.uncomputed:
            raise InputError(f"each row {_UNCOMPUTED}")
        raise InputError(
            "the file has no rows of data" + (", only a header (see --header)" if any(given_names) else "")
        )

    _note_renamed(names, given_names, log)
    columns = [column for column in columns if given_names[column.position] or not column.is_blank()]
    if not columns:
        raise InputError("the file is empty")
    log.origin.positions = [column.position for column in columns]
    builders = _interpreted(columns, row_count, log)
    lines = _drop_totals(builders, np.concatenate(line_pieces), log)
    check_blocks(builders, lines, log)

    first_values = builders[0].values if builders[0].kind == "number" else None
    index_count = leading_index_count([given_names[column.position] for column in columns], first_values)
    for builder in builders[:index_count]:
        builder.is_index = True
    for builder, column in zip(builders, columns, strict=True):
        _check_formulas(builder, log.file.uncomputed.get(column.position, []), lines, log)
    settle_group_values(builders, lines, log)
    return finish_table(builders, lines, log)


def _start_columns(names: list[str], cells: pl.DataFrame, log: ReadLog) -> list[_ColumnPieces]:
    """Judge by the first rows which columns to convert on the way."""
    as_text = wanted_as_text(names, log.options)
    columns = []
    for position, series in enumerate(cells.head(_FIRST_ROWS)):
        first_cells = [cell for cell in series.to_list() if cell]
        name = names[position]
        column = _ColumnPieces(name, position, as_text=name in as_text)
        if not column.as_text and _holds_codes_as_text(position, first_cells, log):
            column.as_text = True
            as_numbers = Advice("Read them as numbers", ignoring("types"))
            log.assume("its digits are stored as text, and are read as categories", as_numbers, name)
        if not column.as_text and _are_mostly_numbers(first_cells):
            column.is_numeric = True
            column.votes = count_votes(first_cells)
        columns.append(column)

    file_votes = sum((column.votes for column in columns), MarkVotes())
    for column in columns:
        column.mark = log.options.decimal or choose_mark(column.votes, file_votes)
    if all(column.is_numeric for column in columns):
        log.file.bare_marks = [column.mark for column in columns]
    return columns


def _are_mostly_numbers(cells: list[str]) -> bool:
    number_count = sum(map(is_number, cells))
    return 2 * number_count > len(cells) and number_count >= _NUMBERS_PER_WORD * sum(map(is_word, cells))


def _holds_codes_as_text(position: int, cells: list[str], log: ReadLog) -> bool:
    """Whether a workbook or JSON stores the column as strings of digits, such as "01"."""
    if not log.file.has_typed_cells or log.options.ignores("types"):
        return False
    present = [cell for cell in cells if not is_missing(cell)]
    if not present or not all(map(str.isdigit, present)):
        return False
    has_leading_zero = any(len(cell) > 1 and cell.startswith("0") for cell in present)
    return has_leading_zero or position in log.file.text_positions


def _add_block(block: Block, columns: list[_ColumnPieces], start: int, log: ReadLog) -> None:
    pairs = list(zip(columns, block.cells.get_columns(), strict=True))
    conversions = [
        plain_numbers(pl.col(cells.name), column.mark)
        for column, cells in pairs
        if column.is_numeric and cells.dtype == pl.String
    ]
    converted = block.cells.select(conversions).to_dict() if conversions else {}
    most_cells = min(log.file.byte_count, limits.MAX_CELLS)  # each cell takes a byte at least, for its separator
    expected_rows = min(log.file.expected_rows, most_cells // len(columns))
    for column, cells in pairs:
        if column.is_numeric:
            column.add_numbers(cells, converted.get(cells.name, cells), start, expected_rows)
        else:
            column.add_text(cells.cast(pl.String))


def _note_renamed(names: list[str], given_names: list[str], log: ReadLog) -> None:
    pairs = zip(names, given_names, strict=True)
    renamed = [quoted(name) for name, given in pairs if given and name.split() != given.split()]
    if renamed:
        log.note(f"repeated names are numbered: {listed(renamed, most=4)}")


def _interpreted(columns: list[_ColumnPieces], row_count: int, log: ReadLog) -> list[ColumnBuilder]:
    builders = []
    for column in columns:
        tick(1)
        builder = column.hand_over(row_count)
        if not column.is_numeric:
            column.mark = None
        if not column.as_text and column.mark is None:
            column.votes = count_votes(sample_cells(builder.cells))
        builders.append(builder)

    file_votes = sum((column.votes for column in columns), MarkVotes())
    for builder, column in zip(builders, columns, strict=True):
        tick(1)
        mark = column.mark or log.options.decimal or choose_mark(column.votes, file_votes)
        interpret(builder, column.as_text, mark, log)
    return builders


def _drop_totals(builders: list[ColumnBuilder], lines: Ints, log: ReadLog) -> Ints:
    """Returns the lines of the rows that are left."""
    totals = find_totals(builders, lines, log)
    if not totals:
        return lines
    for builder in builders:
        builder.drop_rows(totals)
    return np.delete(lines, totals)


def _check_formulas(builder: ColumnBuilder, uncomputed_lines: list[int], lines: Ints, log: ReadLog) -> None:
    if not uncomputed_lines or log.options.ignores("formulas"):
        return
    affected = np.intersect1d(uncomputed_lines, lines)
    if len(affected):
        advice = []
        if builder.kind == "number" and np.nansum(np.abs(builder.values)) > 0:
            advice.append(Advice("Use only the stored values", ignoring("formulas")))
        cause = f"line {affected[0]}: column {quoted(builder.name)} {_UNCOMPUTED}"
        builder.fault = refusal(cause, log.options, advice, map(int, affected), unchecked=ignoring("formulas"))
