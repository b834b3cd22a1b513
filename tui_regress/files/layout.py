"""Where a table starts and what its columns are called, judged by its first rows."""

import re
from dataclasses import dataclass

from tui_regress.base.errors import InputError
from tui_regress.files import limits
from tui_regress.files.account import Account
from tui_regress.files.grid import Row, usual_width
from tui_regress.files.header import column_names, find_header, has_values, is_units
from tui_regress.files.spelling import is_value, is_word

_RULE = re.compile(r"[-=_+:| ]*(?:---|===|___)[-=_+:| ]*|```\w*")


@dataclass(frozen=True)
class Layout:
    names: list[str]  # "" where the file gives none
    header: Row | None
    start: int  # the first line that can be data
    units: int | None  # a line of units under the names
    cell_count: int  # of the usual row, with any empty cells at its end
    valued: list[int]  # the columns that hold numbers or dates
    hash_labels: bool  # whether a leading # belongs to the data
    last_is_full: bool  # whether the last column is never empty


def is_rule(row: Row) -> bool:
    """A drawn line, as under the names of a printed table. A row of dashes with a label is data."""
    return bool(_RULE.fullmatch("".join(row.cells)[:200])) and any(len(cell) > 2 for cell in row.cells)


def find_layout(head: list[Row], account: Account, quoted_starts: bool) -> Layout:
    given = account.options.header
    rows = [row for row in head if any(row.cells) and row.line not in account.to_skip and not is_rule(row)]
    if not rows:
        raise InputError("the file is empty")
    below = [row for row in rows if row.line > (given or 0)]
    with_values = [row for row in below if any(map(is_value, row.cells))]
    hash_labels = _has_hash_labels(with_values)
    plain = [row for row in (with_values or below) if hash_labels or not row.is_comment] or rows
    count = usual_width(plain)
    limits.check_shape(0, count)
    body = [row for row in plain if len(row.cells) == count]
    valued = [j for j in range(count) if _holds_values([row.cells[j] for row in body[-20:]])]

    if given:
        header = next((row for row in rows if row.line == given), None)
        if header is None:
            raise InputError(f"--header {given}: that line is empty, or past the end of the table")
    elif given is None:
        header = find_header([row for row in rows if hash_labels or not row.is_comment], count, valued, account)
        header = header or _commented_header(rows, body[0])
    else:
        header = None

    if header is None:
        start = 1 if given == 0 else next((row.line for row in rows if has_values(row, valued)), body[0].line)
        account.tell("header", "none")
        if given is None:
            account.note(f"no header: line {start} is read as data, and columns are named V1, V2, ... (see --header)")
        return Layout([""] * count, None, start, None, count, valued, hash_labels, False)

    account.tell("header", f"line {header.line}")
    body = [row for row in body if row.line > header.line]
    names = column_names(header, body, account, quoted_starts) if body else header.cells
    after = next((row for row in rows if row.line > header.line), None)
    units = after.line if after and is_units(after, valued) else None
    last_is_full = len(names) <= count and all(row.cells[len(names) - 1] for row in body)
    valued = [j for j in valued if j < len(names)]
    return Layout(names, header, header.line + 1, units, count, valued, hash_labels, last_is_full)


def _has_hash_labels(rows: list[Row]) -> bool:
    """Labels such as #12 or #ff0000 are common in their column, and lines put out of use are not."""
    hashed = [row for row in rows if row.is_comment and row.cells[0][1:2].strip()]
    others = [row for row in rows if not row.is_comment]
    if not others:
        return bool(hashed)
    alike = [row for row in hashed if len(row.cells) == len(others[-1].cells) and row.line > others[0].line]
    return is_word(others[-1].cells[0]) and len(alike) > 1 and 3 * len(hashed) >= len(others)


def _holds_values(cells: list[str]) -> bool:
    return sum(map(is_value, cells)) >= max(1, sum(map(is_word, cells)))


def _commented_header(rows: list[Row], first: Row) -> Row | None:
    """Names in the comment above the data, as numpy and gnuplot write them."""
    last = next((row for row in reversed(rows) if row.line < first.line), None)
    if last is None or not last.is_comment:
        return None
    bare = [last.cells[0].lstrip("# "), *last.cells[1:]]
    if not bare[0]:
        bare = last.cells if len(bare) == len(first.cells) else bare[1:]
    return Row(last.line, bare) if len(bare) == len(first.cells) and not any(map(is_value, bare)) else None
