"""Lining up a header's names with the columns below it. `body` is the first rows that have the usual width."""

import re
from itertools import pairwise

from tui_regress.base.errors import InputError
from tui_regress.base.text import counted
from tui_regress.files.advice import Advice, refusal
from tui_regress.files.alignment import names_by_position
from tui_regress.files.grid import Row
from tui_regress.files.header import is_units
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions, ignoring
from tui_regress.files.spelling import is_value, is_word

_MOST_STACKED_LINES = 3
_HIGHEST_FIRST_ROW_NUMBER = 100  # a column that starts higher may be years or ids
_PROSE_WORDS = frozenset(["the", "are", "is", "was", "were", "of", "and", "in", "for", "from", "with", "all", "on"])
_NAME_FOR_LABELS = re.compile(
    r"(?i)(?:.*[._ ])?(?:id|name|label|code)|site|station|sample|subject|patient|country|state|city|gene|species|item"
)
_THOUSANDS_GROUP = re.compile(r"\d{3}(?:\.\d+)?")
_LEADING_GROUP = re.compile(r"[-$£]*\d{1,3}")


def lined_up_names(header: Row, body: list[Row], has_full_rows: bool, log: ReadLog) -> list[str]:
    """`has_full_rows` says whether any row has as many cells as the header."""
    names = header.cells
    width = len(body[0].cells)
    is_mark_alone = log.file.smallest_gap > 0 and names[0] == log.file.comment_mark
    if is_mark_alone and not (len(names) == width and _counts_rows(body)):
        names = names[1:]
    by_position = names_by_position(header.line, body, log.file, exactly=len(names) == width)
    if by_position is not None and not (len(names) == width and names[0] == log.file.comment_mark):
        return by_position

    if not any(names[width:]) and len(names) >= width:
        return names[:width]
    if len(names) > width:
        if has_full_rows or body[0].line in log.to_keep or log.options.ignores("row-lengths"):
            return names
        advice = []
        if not log.file.smallest_gap:
            advice.append(Advice("Fill the rows' ends with missing values", ignoring("row-lengths")))
        raise _mismatch(header, len(names), body, advice, log)
    if not any(any(row.cells[len(names) :]) for row in body):
        return names
    return _with_row_names(header, names, body, log)


def _with_row_names(header: Row, names: list[str], body: list[Row], log: ReadLog) -> list[str]:
    """R gives no name to its row names. But a name may be lacking anywhere, and a stray separator adds a cell too."""
    firsts = [row.cells[0] for row in body]
    could_be_row_names = len(set(firsts)) == len(firsts) and all(
        cell.isdigit() or not is_value(cell) for cell in firsts
    )
    if len(names) != len(body[0].cells) - 1 or not (could_be_row_names or body[-1].is_quoted):
        raise _mismatch(header, len(names), body, [], log)
    is_doubtful = (
        _first_name_suits_first_column(names[0], body)
        or _first_name_stands_over_first_column(header, body, log)
        or _has_other_explanation(body, log)
    )
    is_sure = could_be_row_names and (body[-1].is_quoted or not is_doubtful)
    if not is_sure and not log.options.ignores("short-header"):
        log.alternatives.append(ignoring("short-header"))
        advice = [Advice("Read the first column as row names", ignoring("short-header"))]
        raise _mismatch(header, len(names), body, advice, log)
    log.note(f"line {header.line} has one name too few, so the first column is read as row names")
    return ["", *names]


def _first_name_suits_first_column(name: str, body: list[Row]) -> bool:
    """Whether a name such as "site" would be moved from labels onto measurements."""
    seconds = [row.cells[1] for row in body]
    if not _NAME_FOR_LABELS.fullmatch(name) or any(map(is_word, seconds)):
        return False
    return is_word(body[0].cells[0]) or any("." in cell for cell in seconds)


def _first_name_stands_over_first_column(header: Row, body: list[Row], log: ReadLog) -> bool:
    """In text that is padded to line up, R and pandas leave the space above their row names empty."""
    header_text = log.file.aligned_lines.get(header.line, "")
    row_text = log.file.aligned_lines.get(body[0].line, "")
    if "  " not in header_text.strip() or not row_text:
        return False
    end_of_first_cell = _indent(row_text) + len(body[0].cells[0])
    return _indent(header_text) < end_of_first_cell


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _has_other_explanation(body: list[Row], log: ReadLog) -> bool:
    """Whether the extra cell may come of a number or a label that was cut in two, or of a last column with no name."""
    firsts = [row.cells[0] for row in body]
    are_numbers = all(cell.isdecimal() and len(cell) < 20 for cell in firsts)
    if are_numbers and min(map(int, firsts)) > _HIGHEST_FIRST_ROW_NUMBER:
        return True
    if log.file.separator != ",":
        return False
    columns = list(zip(*(row.cells for row in body), strict=True))
    has_decimal_points = any("." in cell for column in columns for cell in column)
    for left, right in pairwise(columns):
        if all(map(_LEADING_GROUP.fullmatch, left)) and all(map(_THOUSANDS_GROUP.fullmatch, right)):
            return not (left is columns[0] and _counts_rows(body))
    return not has_decimal_points and not (_counts_rows(body) and len(columns) > 3)


def _counts_rows(body: list[Row]) -> bool:
    """Whether the first column counts up from 0 or 1."""
    firsts = [row.cells[0] for row in body]
    return any(firsts == [str(start + index) for index in range(len(body))] for start in (0, 1))


def _mismatch(header: Row, name_count: int, body: list[Row], advice: list[Advice], log: ReadLog) -> InputError:
    first = body[0]
    cause = (
        f"line {header.line} names {counted(name_count, 'column')}, but every row from line {first.line} on has "
        f"{counted(len(first.cells), 'cell')}; a name or a cell may hold the separator and need quotes"
    )
    without_names = ReadOptions(header=0, skip=tuple(range(1, first.line)))
    advice = [*advice, Advice("Read the columns as V1, V2 and so on", without_names)]
    return refusal(cause, log.options, advice, [header.line, *(row.line for row in body[:3])])


def commented_header(above: list[Row], body: list[Row], log: ReadLog) -> Row | None:
    """Names in the comments just above the data, as numpy, gnuplot and many agencies write them."""
    mark = log.file.comment_mark
    comments: list[Row] = []  # nearest first
    for row in reversed(above):
        if not row.is_comment(mark) or len(comments) == _MOST_STACKED_LINES:
            break
        if "".join(row.cells).strip(mark + "-=_* "):
            comments.append(row)
        elif comments:
            break
    if not comments:
        return None

    if len(comments) > 1 and _is_units_under_names(comments[0], comments[1], body, log):
        log.alternatives += [ReadOptions(skip=(comments[1].line,)), ReadOptions(header=0)]
        del comments[0]
    nearest = comments[0]
    names = _names_in_comment(nearest, body, log)
    stacked_names = _stacked_names(comments, body, log, exactly=names is not None)
    is_stacked = stacked_names is not None and (names is None or not all(stacked_names))
    if stacked_names and is_stacked:
        names = [name or f"V{number}" for number, name in enumerate(stacked_names, 1)]
    if names is None:
        return None
    if is_stacked or nearest is not above[-1] or mark != "#":
        log.alternatives.append(ReadOptions(header=0))
    if mark != "#":
        log.alternatives.append(ReadOptions(header=nearest.line))
        names = [name.removesuffix(",") for name in names]
    return Row(nearest.line, names)


def _is_units_under_names(lower: Row, upper: Row, body: list[Row], log: ReadLog) -> bool:
    names = _names_in_comment(upper, body, log)
    if names is None or not _are_distinct(names):
        return False
    return is_units(lower, list(range(1, len(lower.cells)))) or len(set(lower.filled)) < len(lower.filled)


def _names_in_comment(comment: Row, body: list[Row], log: ReadLog) -> list[str] | None:
    width = len(body[0].cells)
    names = [comment.cells[0].lstrip(log.file.comment_mark + " "), *comment.cells[1:]]
    if not names[0]:
        # In aligned text the mark is a name only over a column of row numbers.
        mark_is_name = len(names) == width and (not log.file.smallest_gap or _counts_rows(body))
        names = comment.cells if mark_is_name else names[1:]
    if len(names) != width or any(map(is_value, names)):
        return None
    is_prose = log.file.separator == " " and len(_PROSE_WORDS.intersection(names)) > 1
    return None if is_prose else names


def _stacked_names(comments: list[Row], body: list[Row], log: ReadLog, exactly: bool) -> list[str] | None:
    """Names that stand over their columns, on one line or on several."""
    lines: list[list[str]] = []
    for comment in comments:
        words = names_by_position(comment.line, body, log.file, exactly)
        if words is None or any(map(is_value, words)):
            break
        lines.insert(0, words)
    names = [" ".join(filter(None, words)) for words in zip(*lines, strict=True)]
    named_count = sum(map(bool, names))
    return names if named_count > 1 and 2 * named_count >= len(names) else None


def two_line_names(upper: Row, lower: Row, valued: list[int]) -> list[str] | None:
    """Names such as "Spring rain", where the upper line names groups of columns and neither line is enough alone."""
    if len(upper.cells) != len(lower.cells) or len(upper.filled) < 2 or is_units(lower, valued):
        return None
    valued = [column for column in valued if upper.cells[column] or lower.cells[column]]  # an index has no name
    lower_names = [lower.cells[column] or upper.cells[column] for column in valued]
    if not all(map(is_word, lower_names)) or _are_distinct(upper.under(valued)):
        return None
    if _are_distinct(lower_names):
        # The lower line only lacks names that stand above it, at the left of the groups.
        if lower.cells[0] or not is_word(upper.cells[0]) or not all(map(is_word, upper.filled)):
            return None
        return [name or above for above, name in zip(upper.cells, lower.cells, strict=True)]

    names = []
    group = ""
    for above, name in zip(upper.cells, lower.cells, strict=True):
        group = above or group
        if name in ("", above):
            names.append(above)
            group = ""
        else:
            names.append(f"{group} {name}".lstrip())
    return names if _are_distinct([names[column] for column in valued]) else None


def _are_distinct(names: list[str]) -> bool:
    return all(names) and len(set(names)) == len(names)
