"""From rows of text to a table. Bare numbers are converted as the pieces arrive, and other cells at the end."""

from collections.abc import Iterable
from itertools import chain

import numpy as np
import polars as pl

from tui_regress.base.errors import InputError
from tui_regress.base.progress import tick
from tui_regress.base.text import listed
from tui_regress.data.table import Table
from tui_regress.files import limits
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.ahead import map_ahead
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.column_pieces import ColumnPieces, ColumnPlan
from tui_regress.files.finish import finish_table
from tui_regress.files.grid import Block
from tui_regress.files.group_values import settle_group_values
from tui_regress.files.kinds import interpret, sample_cells
from tui_regress.files.log import ESTIMATE_MARGIN, ReadLog
from tui_regress.files.names import distinct_names, leading_index_count, wanted_as_text
from tui_regress.files.numbers import MarkVotes, choose_mark, count_votes
from tui_regress.files.options import ignoring
from tui_regress.files.row_lines import RowLines
from tui_regress.files.spelling import is_missing, is_number, is_word
from tui_regress.files.table_breaks import check_blocks
from tui_regress.files.totals import find_totals

_FIRST_ROWS = 100  # that a column is judged by as it starts to arrive
_NUMBERS_PER_WORD = 9  # the fewest, for a column to be converted on the way
_UNCOMPUTED = "holds a formula with no stored value; open the workbook in a spreadsheet program and save it"


def read_columns(given_names: list[str], blocks: Iterable[Block], log: ReadLog) -> Table:
    """A column with neither a name nor a cell is dropped."""
    names = distinct_names(given_names)
    filled_blocks = filter(len, blocks)
    first = next(filled_blocks, None)
    if first is None:
        log.raise_if_broken()
        raise _no_rows(given_names, log)
    plans = _plan_columns(names, first.cells, log)
    pieces = _gather(plans, first, filled_blocks, log)
    log.raise_if_broken()

    _note_renamed(names, given_names, log)
    builders = pieces.hand_over()
    plans = [plan for plan in plans if given_names[plan.position] or not _is_blank(builders[plan.position])]
    if not plans:
        raise InputError("the file is empty")
    builders = [builders[plan.position] for plan in plans]
    log.origin.positions = [plan.position for plan in plans]
    _interpret(builders, plans, log)
    lines = _drop_totals(builders, pieces.lines(), log)
    check_blocks(builders, lines, log)

    first_values = builders[0].values if builders[0].kind == "number" else None
    index_count = leading_index_count([given_names[plan.position] for plan in plans], first_values)
    for builder in builders[:index_count]:
        builder.is_index = True
    for builder, plan in zip(builders, plans, strict=True):
        _check_formulas(builder, log.file.uncomputed.get(plan.position, []), lines, log)
    settle_group_values(builders, lines, log)
    return finish_table(builders, lines, log)


def _plan_columns(names: list[str], cells: pl.DataFrame, log: ReadLog) -> list[ColumnPlan]:
    """Judge by the first rows which columns to convert on the way."""
    as_text = wanted_as_text(names, log.options)
    is_empty_zero = any(not text.strip() for text in log.options.zero)
    plans = []
    for position, series in enumerate(cells.head(_FIRST_ROWS)):
        first_cells = [cell for cell in series.to_list() if cell]
        name = names[position]
        plan = ColumnPlan(name, position, as_text=name in as_text, keeps_empty_cells=is_empty_zero)
        if not plan.as_text and _holds_codes_as_text(position, first_cells, log):
            plan.as_text = True
            as_numbers = Advice("Read them as numbers", ignoring("types"))
            log.assume("its digits are stored as text, and are read as categories", as_numbers, name)
        if not plan.as_text and _are_mostly_numbers(first_cells):
            plan.is_numeric = True
            plan.votes = count_votes(first_cells)
        plans.append(plan)

    file_votes = _total_votes(plans)
    for plan in plans:
        if plan.is_numeric:
            plan.mark = log.options.decimal or choose_mark(plan.votes, file_votes)
    return plans


def _total_votes(plans: list[ColumnPlan]) -> MarkVotes:
    return sum((plan.votes for plan in plans), MarkVotes())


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


def _gather(plans: list[ColumnPlan], first: Block, others: Iterable[Block], log: ReadLog) -> ColumnPieces:
    most_cells = min(log.file.byte_count, limits.MAX_CELLS)  # each cell takes a byte at least, for its separator
    expected_rows = min(int(ESTIMATE_MARGIN * log.file.expected_rows), most_cells // len(plans))
    pieces = ColumnPieces(plans, expected_rows)
    log.file.column_count = len(plans)
    marks = {plan.position: plan.mark for plan in plans if plan.is_numeric and not plan.keeps_empty_cells}
    # The first block is done alone, so that the cutter knows of bare numbers before it starts on the next.
    for block in chain([pieces.convert(pieces.place(first))], map_ahead(pieces.convert, map(pieces.place, others))):
        pieces.add(block)
        marks = {position: mark for position, mark in marks.items() if position not in block.cells}
        log.file.bare_marks = marks
    return pieces


def _no_rows(given_names: list[str], log: ReadLog) -> InputError:
    if log.file.uncomputed:
        return InputError(f"each row {_UNCOMPUTED}")
    if any(given_names):
        return InputError("the file has no rows of data, only a header (see --header)")
    return InputError("the file has no rows of data")


def _is_blank(builder: ColumnBuilder) -> bool:
    return builder.kind == "text" and not (builder.cells != "").any()


def _note_renamed(names: list[str], given_names: list[str], log: ReadLog) -> None:
    pairs = zip(names, given_names, strict=True)
    renamed = [quoted(name) for name, given in pairs if given and name.split() != given.split()]
    if renamed:
        log.note(f"repeated names are numbered: {listed(renamed, most=4)}")


def _interpret(builders: list[ColumnBuilder], plans: list[ColumnPlan], log: ReadLog) -> None:
    for builder, plan in zip(builders, plans, strict=True):
        tick(1)
        if not plan.as_text and plan.mark is None:
            plan.votes = count_votes(sample_cells(builder.cells))

    file_votes = _total_votes(plans)
    for builder, plan in zip(builders, plans, strict=True):
        tick(1)
        mark = plan.mark or log.options.decimal or choose_mark(plan.votes, file_votes)
        interpret(builder, plan.as_text, mark, log)


def _drop_totals(builders: list[ColumnBuilder], lines: RowLines, log: ReadLog) -> RowLines:
    """Returns the lines of the rows that are left."""
    totals = find_totals(builders, lines, log)
    if not totals:
        return lines
    for builder in builders:
        builder.drop_rows(totals)
    return lines.without(totals)


def _check_formulas(builder: ColumnBuilder, uncomputed_lines: list[int], lines: RowLines, log: ReadLog) -> None:
    if not uncomputed_lines or log.options.ignores("formulas"):
        return
    affected = np.intersect1d(uncomputed_lines, lines.to_array())
    if len(affected):
        advice = []
        if builder.kind == "number" and np.nansum(np.abs(builder.values)) > 0:
            advice.append(Advice("Use only the stored values", ignoring("formulas")))
        cause = f"line {affected[0]}: column {quoted(builder.name)} {_UNCOMPUTED}"
        builder.fault = refusal(cause, log.options, advice, map(int, affected), unchecked=ignoring("formulas"))
