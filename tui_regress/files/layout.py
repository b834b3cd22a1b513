"""Where a table starts and what its columns are called, judged by its first rows."""

import re
from itertools import groupby, pairwise

from msgspec import Struct

from tui_regress.base.errors import InputError
from tui_regress.files import limits
from tui_regress.files.advice import Advice, refusal
from tui_regress.files.grid import Row, usual_width
from tui_regress.files.header import find_header, is_labels, is_units
from tui_regress.files.header_names import commented_header, lined_up_names, two_line_names
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions
from tui_regress.files.spelling import is_value, is_word

_BOX_CHARACTERS = "\u2500-\u257f"
_RULE_CHARACTER = rf"[-=_+:| {_BOX_CHARACTERS}]"
_RULE = re.compile(rf"(?=.*(?:---|===|___|[{_BOX_CHARACTERS}]{{3}})){_RULE_CHARACTER}*|```\w*")
_RULE_SAMPLE = 200  # characters
_PAGE_NUMBER = re.compile(r"(?i)\b(?:page|seite) +\d+")
_ROWS_FOR_KINDS = 20
_FEWEST_TABLE_ROWS = 3
_MOST_DESCRIBING_LINES = 4


class Layout(Struct, frozen=True):
    names: list[str]  # "" where the file gives none
    header: Row | None
    names_are_in_comment: bool
    start: int  # the first line that can be data
    described: dict[int, str]  # lines of units or labels under the names, and which they are
    heading: frozenset[str]  # the `heading_text` of each line above the data, which pages may print again
    cell_count: int  # of the usual row, with any empty cells at its end
    valued: list[int]  # the columns that hold numbers or dates
    has_hash_labels: bool  # whether a leading comment mark belongs to the data
    last_is_full: bool  # whether the last column is never empty
    is_double_spaced: bool  # whether an empty line follows every row, and so means nothing


class _Names(Struct, frozen=True):
    header: Row
    names: list[str]


def is_rule(row: Row) -> bool:
    """A drawn line, as under the names of a printed table. A row of dashes with a label is data."""
    if row.cells[0][:1].isalnum():
        return False
    return bool(_RULE.fullmatch("".join(row.cells)[:_RULE_SAMPLE])) and any(len(cell) > 2 for cell in row.cells)


def heading_text(row: Row) -> str:
    return _PAGE_NUMBER.sub("", " ".join(row.filled))


def find_layout(head: list[Row], log: ReadLog) -> Layout:
    mark = log.file.comment_mark
    rows = [row for row in head if _could_matter(row, log)]
    if not rows:
        log.raise_if_broken()
        raise InputError("the file is empty")
    below = [row for row in rows if row.line > (log.options.header or 0)]
    with_values = [row for row in below if any(map(is_value, row.cells))]
    has_hash_labels = _has_hash_labels(with_values, mark)
    plain = rows if has_hash_labels else [row for row in rows if not row.is_comment(mark)]
    plain_lines = {row.line for row in plain}
    likely_data = [row for row in with_values if row.line in plain_lines]
    likely_data = likely_data or [row for row in below if row.line in plain_lines] or rows
    width = usual_width(likely_data)
    limits.check_shape(0, width)
    body = [row for row in likely_data if len(row.cells) == width]
    valued = [column for column in range(width) if _holds_values(column, body[-_ROWS_FOR_KINDS:])]

    found = _find_names(rows, plain, body, valued, log)
    if found is None:
        names = [""] * width
        start = _start_without_header(plain, body, valued, log)
        described = {}
    else:
        log.record_choice("header", f"line {found.header.line}")
        names = found.names
        start = found.header.line + 1
        described = _describing_lines([row for row in plain if row.line >= start], valued, log)
        if log.options.header is None:
            _check_no_table_above(found.header, plain, log)
    body = [row for row in body if row.line >= start]
    above_data = [row for row in rows if row.line < start or row.line in described]
    return Layout(
        names=names,
        header=found.header if found else None,
        names_are_in_comment=found is not None and found.header.line not in plain_lines,
        start=start,
        described=described,
        heading=frozenset(heading_text(row) for row in above_data if not row.is_data_under(valued)),
        cell_count=width,
        valued=[column for column in valued if column < len(names)],
        has_hash_labels=has_hash_labels,
        last_is_full=found is not None and len(names) <= width and all(row.cells[len(names) - 1] for row in body),
        is_double_spaced=_is_double_spaced([row for row in rows if row.line >= start - 1]),
    )


def _could_matter(row: Row, log: ReadLog) -> bool:
    return not (row.is_empty or row.line in log.to_skip or log.is_past_last(row.line) or is_rule(row))


def _has_hash_labels(rows: list[Row], mark: str) -> bool:
    """Labels such as #12 or #ff0000 are common in their column, and lines put out of use are not."""
    hashed = [row for row in rows if row.is_comment(mark) and row.cells[0][1:2].strip()]
    others = [row for row in rows if not row.is_comment(mark)]
    if mark != "#" or not others:
        return mark == "#" and bool(hashed)
    alike = [row for row in hashed if len(row.cells) == len(others[-1].cells) and row.line > others[0].line]
    return is_word(others[-1].cells[0]) and len(alike) > 1 and 3 * len(hashed) >= len(others)


def _holds_values(column: int, rows: list[Row]) -> bool:
    cells = [row.cells[column] for row in rows]
    return sum(map(is_value, cells)) >= max(1, sum(map(is_word, cells)))


def _is_double_spaced(rows: list[Row]) -> bool:
    return len(rows) > _FEWEST_TABLE_ROWS and all(below.line > above.line + 1 for above, below in pairwise(rows[1:]))


def _find_names(rows: list[Row], plain: list[Row], body: list[Row], valued: list[int], log: ReadLog) -> _Names | None:
    """`rows` has the comments, and `plain` has not."""
    given = log.options.header
    if given == 0:
        return None
    if given:
        header = next((row for row in rows if row.line == given), None)
        if header is None:
            log.raise_if_broken()
            raise InputError(f"--header {given}: that line is empty, or past the end of the table")
    else:
        header = find_header(plain, len(body[0].cells), valued, log)
        if header is None:
            header = commented_header([row for row in rows if row.line < body[0].line], body, log)
            return _Names(header, header.cells) if header else None
        if len(header.filled) == 1 and not header.cells[-1]:
            log.alternatives.append(ReadOptions(header=0, skip=tuple(range(1, header.line + 1))))
        on_two_lines = _names_on_two_lines(header, plain, body, valued, log)
        if on_two_lines:
            return on_two_lines

    body = [row for row in body if row.line > header.line]
    if not body:
        return _Names(header, header.cells)
    has_full_rows = any(len(row.cells) == len(header.cells) for row in plain if row.line >= body[0].line)
    return _Names(header, lined_up_names(header, body, has_full_rows, log))


def _names_on_two_lines(
    header: Row, rows: list[Row], body: list[Row], valued: list[int], log: ReadLog
) -> _Names | None:
    if log.file.smallest_gap or len(header.cells) != len(body[0].cells) or not valued:
        return None
    for upper, lower in pairwise(rows):
        if header.line in (upper.line, lower.line) and lower.line == upper.line + 1:
            names = two_line_names(upper, lower, valued)
            if names:
                log.alternatives.append(ReadOptions(header=upper.line, keep=(lower.line,)))
                one_line = Advice(f"Take them from line {lower.line} alone", ReadOptions(header=lower.line))
                log.assume(f"the names are put together from lines {upper.line} and {lower.line}", one_line)
                return _Names(lower, names)
    return None


def _start_without_header(rows: list[Row], body: list[Row], valued: list[int], log: ReadLog) -> int:
    log.record_choice("header", "none")
    if log.options.header == 0:
        return 1
    start = next((row.line for row in rows if row.has_values_under(valued)), body[0].line)
    log.note(f"no header: line {start} is read as data, and columns are named V1, V2, ... (see --header)")
    return start


def _describing_lines(below_header: list[Row], valued: list[int], log: ReadLog) -> dict[int, str]:
    described: dict[int, str] = {}
    for row in below_header[:_MOST_DESCRIBING_LINES]:
        if is_units(row, valued) and (not described or row.filled != ["-"]):
            if described:
                log.alternatives.append(ReadOptions(keep=(row.line,)))
            described[row.line] = "units"
        elif is_labels(row, valued) and row is not below_header[-1]:
            described[row.line] = "labels"
            log.alternatives.append(ReadOptions(keep=(row.line,)))
        else:
            break
    return described


def _check_no_table_above(header: Row, rows: list[Row], log: ReadLog) -> None:
    """Rows of numbers above the header would be skipped as titles."""
    above = [row for row in rows if row.line < header.line]
    for width, group in groupby(above, key=_width_if_numbers):
        table = list(group)
        if width and len(table) >= _FEWEST_TABLE_ROWS:
            lower = ReadOptions(header=header.line)
            advice = [
                Advice("Read the first table", ReadOptions(last=table[-1].line)),
                Advice(f"Read the table at line {header.line}", lower),
            ]
            cause = f"line {header.line} starts a second table, below the one that ends at line {table[-1].line}"
            raise refusal(cause, log.options, advice, [table[-2].line, table[-1].line, header.line], unchecked=lower)


def _width_if_numbers(row: Row) -> int:
    return len(row.cells) if sum(map(is_value, row.cells)) > 1 else 0
