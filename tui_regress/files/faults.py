"""The refusal for a column whose cells could not all be read. It stops only a model that uses the column."""

from tui_regress.base.text import counted
from tui_regress.files.advice import Advice, ReadError, quoted, refusal
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.dates import DAY_OR_MONTH, date_format
from tui_regress.files.log import ReadLog
from tui_regress.files.options import MARK_NAMES, ORDER_NAMES, ReadOptions, ignoring
from tui_regress.files.row_lines import RowLines
from tui_regress.files.spelling import marks_of

_MOST_CELLS_NAMED = 20
_MOST_LINES_TO_SKIP = 1000

_DOUBTS = {
    "decimal mark": "could have decimals or thousands",
    "date order": "could have the day or the month first",
    "percent": "is a percentage, but other cells there look like fractions: write them all one way",
    "dash": "could mean zero or a missing value",
    "hours or minutes": "could be hours and minutes, or minutes and seconds",
}


def fault_of_unread_cells(builder: ColumnBuilder, lines: RowLines, log: ReadLog) -> ReadError:
    unread_lines = lines.at(builder.rows[: _MOST_LINES_TO_SKIP + 1]).tolist()
    cause = f"{log.file.unit} {unread_lines[0]}: {quoted(builder.cells[0])} in column {quoted(builder.name)} "
    unchecked = None
    if builder.doubt:
        cause += _DOUBTS[builder.doubt]
        advice = _advice_for_doubt(builder, unread_lines, log)
        if builder.doubt == "dash":
            unchecked = advice[-1].flags
    else:
        cause += f"is not a {builder.kind}"
        more = len(builder.rows) - 1
        if more:
            cause += f" (nor {'is' if more == 1 else 'are'} {counted(more, 'more cell')})"
        advice = _advice_for_unreadable(builder, unread_lines, log)
    error = refusal(cause, log.options, advice, unread_lines, unchecked)
    # Formats without lines of text show the cells themselves.
    error.show_lines(dict(zip(unread_lines, builder.cells.head(len(error.excerpt)), strict=False)))
    return error


def _advice_for_doubt(builder: ColumnBuilder, unread_lines: list[int], log: ReadLog) -> list[Advice]:
    if builder.doubt == "decimal mark":
        return [_advise_mark(mark) for mark in MARK_NAMES]
    if builder.doubt == "date order":
        return [Advice(f"Read the {ORDER_NAMES[order]}", ReadOptions(dates=order)) for order in ("dmy", "mdy")]
    if builder.doubt == "hours or minutes":
        return [
            Advice("Read hours and minutes", ReadOptions(times="hours")),
            Advice("Read minutes and seconds", ReadOptions(times="minutes")),
        ]
    if builder.doubt == "dash":
        dashes = tuple(builder.cells.unique(maintain_order=True))
        return [
            Advice("Read a dash as zero", ReadOptions(zero=dashes)),
            Advice("Treat a dash as missing", ReadOptions(missing=dashes)),
        ]
    return _advise_skipping_if_few(builder, unread_lines, log)


def _advise_mark(mark: str) -> Advice:
    return Advice(f"Read a {MARK_NAMES[mark]} as the decimal mark", ReadOptions(decimal=mark))


def _advise_skipping_if_few(builder: ColumnBuilder, unread_lines: list[int], log: ReadLog) -> list[Advice]:
    are_few = len(unread_lines) <= _MOST_LINES_TO_SKIP and 2 * len(unread_lines) <= len(builder.values)
    return [log.advise_skipping(unread_lines)] if are_few else []


def _advice_for_unreadable(builder: ColumnBuilder, unread_lines: list[int], log: ReadLog) -> list[Advice]:
    """Each piece of advice settles every unread cell, so that none leads to the same refusal further down."""
    cells = tuple(builder.cells.unique(maintain_order=True).head(_MOST_CELLS_NAMED))
    as_missing = Advice(
        f"Treat {'that text' if len(cells) == 1 else 'those texts'} as missing", ReadOptions(missing=cells)
    )
    if not as_missing.is_printable:
        as_missing = Advice("Treat all unreadable cells as missing", ignoring("unreadable-cells"))
    advice = [
        as_missing,
        *_advise_skipping_if_few(builder, unread_lines, log),
        Advice(f"Read {quoted(builder.name)} as categories", ReadOptions(text=(builder.name,))),
    ]

    # A flag that the user gave may be the cause.
    are_most = 2 * len(builder.rows) > len(builder.values)
    marks = {marks_of(cell) for cell in cells}
    if builder.kind == "number" and log.options.decimal and are_most and marks in ({"."}, {","}):
        advice.insert(0, _advise_mark(marks.pop()))
    elif builder.kind == "date" and log.options.dates and all(map(_has_day_or_month_first, cells)):
        other_order = "mdy" if log.options.dates == "dmy" else "dmy"
        advice.append(Advice(f"Read the {ORDER_NAMES[other_order]}", ReadOptions(dates=other_order)))
    return advice


def _has_day_or_month_first(cell: str) -> bool:
    return DAY_OR_MONTH in (date_format(cell) or "")
