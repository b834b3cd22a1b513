"""What the CSV exports share."""

import io
from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

from tui_regress.base.progress import spans
from tui_regress.regression.model import Model
from tui_regress.regression.notes import STATUS_OF_REASON
from tui_regress.regression.row_selection import Reason, Reasons

TERMINAL_CONTROLS = r"[\p{Cc}\u202a-\u202e\u2066-\u2069]"  # for reports that are often printed to a terminal

_ROWS_PER_PIECE = 1 << 18
_SPREADSHEET_FORMULA_START = r"^(\s*[=+\-@])"


def csv_pieces(row_count: int, frame_of: Callable[[slice], pl.DataFrame]) -> Iterator[bytes]:
    """A piece at a time, so that the whole text is never in memory."""
    pieces = spans(row_count, _ROWS_PER_PIECE) if row_count else [slice(0, 0)]
    for span in pieces:
        text = io.BytesIO()
        frame_of(span).write_csv(text, include_header=span.start == 0)
        yield text.getvalue()


def could_hold_formulas(cells: pl.Series) -> bool:
    return bool(cells.str.contains(_SPREADSHEET_FORMULA_START).any())


def without_formulas(cells: pl.Series) -> pl.Series:
    """Puts an apostrophe before text that a spreadsheet would run."""
    return cells.str.replace(_SPREADSHEET_FORMULA_START, "'$1")


def status_column(model: Model, span: slice) -> pl.Series:
    """What became of each row: the first status that applies."""
    rows = np.arange(span.start, span.stop)
    edits = model.request.edits
    reasons = reasons_in(model, span)
    conditions = [("excluded", edits.excluded.contains_each(rows))]
    conditions += [(status, reasons == reason) for reason, status in STATUS_OF_REASON.items()]
    conditions += [("added", rows >= len(model.request.table)), ("moved", edits.changed.contains_each(rows))]
    statuses = [status for status, _ in conditions]
    statuses.append("noise added" if edits.noise else "used")
    first = np.select([applies for _, applies in conditions], range(len(conditions)), default=len(conditions))
    return pl.Series("status", statuses).gather(first)


def reasons_in(model: Model, span: slice) -> Reasons:
    """Why each row is left out, if it is. Rows added after the reasons were found have none."""
    reasons = np.full(span.stop - span.start, Reason.NONE, np.uint8)
    if model.left_out.reasons is not None:
        known = model.left_out.reasons[span]
        reasons[: len(known)] = known
    return reasons
