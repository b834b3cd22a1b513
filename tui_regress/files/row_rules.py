"""What one row is, judged by itself and the table's layout: data, a line to skip, a footer or a broken line."""

import re

import numpy as np
import polars as pl

from tui_regress.base.arrays import Mask
from tui_regress.base.records import replace
from tui_regress.base.text import counted
from tui_regress.files.grid import Block, Row
from tui_regress.files.layout import Layout, heading_text, is_rule
from tui_regress.files.log import EMPTY, ReadLog
from tui_regress.files.options import ReadOptions
from tui_regress.files.spelling import is_value, is_word

COMMENT = "comment"
REPEATED_HEADER = "repeated header"
REPEATED_TITLE = "repeated title"

_BYTE_ORDER_MARK = "\ufeff"
_RANK_LABEL = re.compile(r"#\d+ +[^\W\d]")  # such as "#1 seed"
_STARTS_AS_NUMBER = r"^\s*[-+$(]?[\d.]"
_REMARK = re.compile(
    r"(?i)\W*(?:sources?|notes?|quelle|generated|exported|created|printed|copyright)(?::| |$)"
    r"|(?:rows|records|count)(?::|$)|[*©†]"
)


class RowRules:
    def __init__(self, layout: Layout, log: ReadLog) -> None:
        self._layout = layout
        self._log = log
        self._width = len(layout.names)
        self._header_names = [cell.casefold() for cell in layout.header.filled] if layout.header else []
        self._heading_starts = {text.partition(" ")[0] for text in layout.heading}
        self._first_plain_line = max([layout.start, *layout.described]) + 1
        self._lines_to_skip = np.array(log.options.skip, np.intp)

    def is_plainly_data(self, row: Row) -> bool:
        """A quick test that most rows pass: none of the rules can apply to them, unless they follow a gap."""
        layout = self._layout
        cells = row.cells
        if not layout.valued or not len(cells) == self._width == layout.cell_count:
            return False
        return self._is_plain(row.line, cells[0], cells[layout.valued[-1]])

    def repeats_header_exactly(self, row: Row) -> bool:
        """A header such as "region,2019,2020" looks plainly like data. One of numbers alone could be that."""
        header = self._layout.header
        return header is not None and row.cells == header.cells and any(map(is_word, row.cells))

    def end_plainly(self, block: Block, count: int) -> bool:
        """Whether so many of a block's last rows are all plainly data. The block fits the table."""
        if not self._layout.valued:
            return False
        firsts = block.cells.to_series(0).tail(count).fill_null("")
        values = block.cells.to_series(self._layout.valued[-1]).tail(count).fill_null("")
        return all(map(self._is_plain, block.lines[-count:].tolist(), firsts, values))

    def _is_plain(self, line: int, first: str, last_value: str) -> bool:
        if line < self._first_plain_line or line in self._log.to_skip or ":" in first:
            return False
        starts_plainly = first.removeprefix("-")[:1].isalnum() and first.partition(" ")[0] not in self._heading_starts
        return starts_plainly and last_value.removeprefix("-")[:1].isdigit()

    def reason_to_skip(self, row: Row) -> str | None:
        layout = self._layout
        if row.line in self._log.to_skip:
            return "--skip"
        if row.line in self._log.to_keep:
            return None
        if row.is_empty:
            return EMPTY
        if row.cells[0].startswith(self._log.file.comment_mark) and self._is_comment(row):
            return COMMENT
        if is_rule(row):
            return "drawn line"
        if row.line < layout.start:
            return "title"
        if row.line in layout.described:
            return layout.described[row.line]
        filled = row.filled
        if self._is_header_again(filled):
            return REPEATED_HEADER
        if self.is_like_title(row) and self.is_in_heading(row):
            return REPEATED_TITLE
        return None

    def is_indented_comment(self, row: Row, block: Block, index: int) -> bool:
        """`row` is the block's at that index, and has lost its spaces."""
        mark = self._log.file.comment_mark
        return row.is_comment(mark) and not block.cells.item(index, 0).startswith(mark)

    def is_in_heading(self, row: Row) -> bool:
        """Whether the same line stands above the data."""
        return heading_text(row) in self._layout.heading

    def _is_comment(self, row: Row) -> bool:
        fits = len(row.cells) == self._layout.cell_count
        if self._layout.has_hash_labels and fits:
            return False
        is_marked = replace(row, is_quoted=False).is_comment(self._log.file.comment_mark)
        has_rank_label = fits and 0 not in self._layout.valued and bool(_RANK_LABEL.match(row.cells[0]))
        is_label = row.line >= self._layout.start and (has_rank_label or (row.is_quoted and len(row.filled) > 1))
        if is_marked and is_label:
            self._log.alternatives.append(ReadOptions(skip=(row.line,)))
        return is_marked and not is_label

    def _is_header_again(self, filled: list[str]) -> bool:
        names = self._header_names
        if len(filled) != len(names) or filled[-1].lstrip(_BYTE_ORDER_MARK).casefold() != names[-1]:
            return False
        return [cell.lstrip(_BYTE_ORDER_MARK).casefold() for cell in filled] == names

    def could_be_other_header(self, row: Row, is_apart: bool) -> bool:
        """Whether the row may name the columns of another table. `is_apart` says that it follows a gap or a title."""
        valued = self._layout.valued
        if not valued or row.line in self._log.to_keep:
            return False
        starts_as_header = bool(self._header_names) and row.cells[0].casefold() == self._header_names[0]
        # "Bob,late,absent" may be data. Words in place of more values, or of a leading one, are not.
        words_would_stand_out = len(valued) > 2 or (len(valued) == 2 and 0 in valued)
        if not (is_apart or starts_as_header or words_would_stand_out):
            return False
        filled = row.filled
        if len(filled) < 2 or len(set(filled)) < len(filled):
            return False
        if is_apart and starts_as_header and 0 in valued:
            return True
        if row.has_values_under(valued):
            return False
        is_out_of_place = len(row.cells) != self._layout.cell_count or any(map(is_word, row.under(valued)))
        return is_out_of_place and all(map(is_word, filled))

    def is_other_commented_header(self, comment: Row) -> bool:
        """Whether a comment has other names for all columns, in a file whose own names are in a comment."""
        if not self._layout.names_are_in_comment or self.is_in_heading(comment):
            return False
        names = [cell for cell in comment.filled if cell.strip(self._log.file.comment_mark)]
        return len(names) == self._width and all(map(is_word, names))

    def is_like_title(self, row: Row) -> bool:
        """Whether the row starts as a line above the data does: "Site B" after "Site A"."""
        return row.filled[0].partition(" ")[0] in self._heading_starts

    def could_be_footer(self, row: Row, is_apart: bool) -> bool:
        if row.line in self._log.to_keep or (self._width == 1 and not is_apart):
            return False
        valued = self._layout.valued
        filled = row.filled
        fits = len(row.cells) == self._layout.cell_count
        if _REMARK.match(filled[0]):
            is_full_row = fits and len(filled) > 2 and row.is_data_under(valued)
            if not is_full_row and (is_apart or not fits or ":" in filled[0]):
                return True
        is_like_the_rows = fits and (len(filled) > 1 or (self._width == 1 and not valued))
        if is_like_the_rows or not is_word(filled[0]):
            return False
        return not row.has_values_under(valued) or (is_apart and len(filled) <= 2)

    def fitted(self, row: Row) -> Row | None:
        """The row with a cell for each column. None if it is rejected, as its cells may be under the wrong names."""
        count = len(row.cells)
        if count == self._width >= self._layout.cell_count:
            return row
        extra_cells_are_harmless = count == self._layout.cell_count or self._layout.last_is_full
        if count >= self._width and extra_cells_are_harmless and not any(row.cells[self._width :]):
            return row

        log = self._log
        keeping = self._effect_of_keeping(row)
        if row.line in log.to_keep or (keeping and log.options.ignores("row-lengths")):
            log.note("rows of another length are cut or filled at their end to fit the table")
            return Row(row.line, row.cells + [""] * (self._width - count))
        cause = f"has {counted(count, 'cell')}, but the table has {counted(self._width, 'column')}"
        if count == self._width:
            cause = f"has {counted(count, 'cell')}, but the other rows have {self._layout.cell_count}"
        log.reject(row.line, cause, keeping)
        return None

    def _effect_of_keeping(self, row: Row) -> str | None:
        """What --keep would do with a row of another length, or None if its cells have plainly moved."""
        if any(map(is_word, row.under(self._layout.valued))):
            return None
        if len(row.cells) >= self._width:
            return None if any(map(is_value, row.cells[self._width :])) else "Drop the extra cells"
        text_columns = [column for column in range(self._width) if column not in self._layout.valued]
        if self._log.file.smallest_gap or row.has_values_under(text_columns):
            return None
        return "Fill the row's end with missing values"

    def fits(self, block: Block) -> bool:
        """Whether all of a block's rows have a cell for each column, and no other filled cell."""
        if block.cells.width != self._layout.cell_count or block.cells.width < self._width:
            return False
        extra_columns = block.cells.get_columns()[self._width :]
        return not any((column.str.strip_chars() != "").any() for column in extra_columns)

    def empty_rows(self, block: Block) -> Mask:
        is_empty = np.ones(len(block), bool)
        for column in block.cells:
            is_empty &= _may_be_empty(column).to_numpy()
            is_empty[is_empty] = (column.filter(is_empty).str.strip_chars() == "").fill_null(True).to_numpy()
            if not is_empty.any():
                return is_empty
        if self._log.to_keep or self._log.to_skip:
            is_empty &= ~np.isin(block.lines, [*self._log.to_keep, *self._log.to_skip])
        return is_empty

    def suspects(self, block: Block, follows_gap: Mask) -> Mask:
        """Rows that a rule may apply to. These tests are cheap and pass too many; the rules have the last word."""
        found = self._starts_oddly(block)
        found |= self._starts_as_heading(block)
        found |= self._has_two_words_for_values(block)
        is_suspect = found.fill_null(False).to_numpy() | (block.lines < self._layout.start)
        if len(self._lines_to_skip):
            is_suspect |= np.isin(block.lines, self._lines_to_skip)
        if self._layout.valued and follows_gap.any():
            values = block.cells.to_series(self._layout.valued[-1]).filter(follows_gap)
            is_suspect[follows_gap] |= ~values.str.contains(_STARTS_AS_NUMBER).fill_null(False).to_numpy()
        return np.asarray(is_suspect)

    def may_apply_beside_numbers(self, block: Block, is_near_end: Mask) -> bool:
        """For a block in which each row has a number. Its first words could still make it a comment or a remark."""
        as_heading = self._starts_as_heading(block)
        if isinstance(as_heading, pl.Series) and as_heading.any():
            return True
        for cells in block.cells.filter(self._starts_oddly(block).to_numpy() | is_near_end).iter_rows():
            first = next(filter(None, (str(cell).strip() for cell in cells if cell is not None)))
            is_like_title = first.partition(" ")[0] in self._heading_starts
            is_like_header = first.lstrip(_BYTE_ORDER_MARK).casefold() in self._header_names[:1]
            is_like_comment = first.startswith(self._log.file.comment_mark) and not self._layout.has_hash_labels
            if is_like_title or is_like_header or is_like_comment or _REMARK.match(first):
                return True
        return False

    def _starts_oddly(self, block: Block) -> pl.Series:
        first = block.cells.to_series(0)
        found = _may_be_empty(first)
        if found.any():
            found &= _may_be_empty(block.cells.to_series(self._width - 1))
        if first.dtype == pl.String and not self._layout.has_hash_labels:
            found |= first.str.contains(rf"^\s*{pl.escape_regex(self._log.file.comment_mark)}").fill_null(False)
        return found

    def _has_two_words_for_values(self, block: Block) -> pl.Series | bool:
        valued = self._layout.valued
        if len(valued) < 2:
            return False
        left = block.cells.to_series(valued[-2])
        right = block.cells.to_series(valued[-1])
        starts_with_letter = right >= "A"
        if not starts_with_letter.any():
            return False
        return starts_with_letter & (left >= "A") & (left != right)

    def _starts_as_heading(self, block: Block) -> pl.Series | bool:
        header = self._layout.header
        for column, name in zip(block.cells, header.cells if header else [], strict=False):
            if name and column.dtype == pl.String:
                return (column == name) | (column == _BYTE_ORDER_MARK + name)
        return False


def _may_be_empty(column: pl.Series) -> pl.Series:
    """Where a cell has nothing, or a space, in front."""
    return (column < "!").fill_null(True) if column.dtype == pl.String else column.is_null()
