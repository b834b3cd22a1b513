"""What the R and Python scripts share.

A script carries the model's columns as they were fitted, so it does not depend on how the file was read.
They are written as bare numbers, and categories as codes; names and levels appear only escaped.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from tui_regress.base.errors import InputError
from tui_regress.data.table import TextColumn
from tui_regress.regression.model import Model
from tui_regress.regression.results import CoefficientResult
from tui_regress.regression.row_selection import Reason
from tui_regress.report.csv_parts import csv_pieces, reasons_in
from tui_regress.report.summary import Summary

_REASONS_IN_CODE = (Reason.FILTERED, Reason.ZERO_WEIGHT)


def check_there_is_a_fit(summary: Summary) -> None:
    if not summary.model_result.rank:
        raise InputError("There is no fit for a script to reproduce.")
    if summary.request.formula.absorbed and all(line.is_intercept for line in estimated_coefficients(summary)):
        raise InputError("There is no coefficient beside the absorbed effects for a script to reproduce.")


def estimated_coefficients(summary: Summary) -> list[CoefficientResult]:
    """Those that a script prints."""
    return [line for line in summary.coefficients if not math.isnan(line.estimate)]


def positions_without_error(summary: Summary) -> list[int]:
    """Among `estimated_coefficients`, from 0. A script's arithmetic would give these an error made of rounding."""
    return [place for place, line in enumerate(estimated_coefficients(summary)) if math.isnan(line.std_error)]


def lag_comments(model: Model) -> list[str]:
    return [
        comment(f"The column {lag.name} was made from the whole file, before any row was left out.")
        for lag in model.request.recipe.lags
    ]


def opening_comments(summary: Summary) -> list[str]:
    # The first two lines are fixed: there, Python would obey a comment that names an encoding.
    lines = [
        "Written by tui-regress. Running it prints the same estimates and errors.",
        "",
        summary.heading,
        *summary.notes,
    ]
    return [comment(line) for line in lines]


def comment(text: str) -> str:
    """Whatever is not printable is spelt out, since it could end the comment or be refused by R."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return f"# {shown}".rstrip()


def text_columns(model: Model) -> list[TextColumn]:
    columns = [model.data.table.column(name) for name in model.request.recipe.columns]
    return [column for column in columns if isinstance(column, TextColumn)]


def as_text(pieces: Iterable[bytes]) -> str:
    return b"".join(pieces).decode()


def script_data(model: Model, with_unusable_rows: bool = False) -> Iterator[bytes]:
    """CSV of each row's number and the columns that the fit reads.

    It has the rows in the fit, and those complete ones that the script's own code drops: excluded, filtered out or of
    zero weight. `with_unusable_rows` adds those that the formula cannot use, and a last column that is 0 for them.
    """

    def frame_of(span: slice) -> pl.DataFrame:
        rows = np.arange(span.start, span.stop)
        values = model.data.values(model.request.recipe.columns, span)
        reasons = reasons_in(model, span)
        is_complete = np.isfinite([values[name] for name in model.formula.columns]).all(axis=0)
        is_dropped_by_script = model.request.edits.excluded.contains_each(rows) | np.isin(reasons, _REASONS_IN_CODE)
        is_usable = model.uses(rows) | (is_dropped_by_script & is_complete)
        columns = {"row": rows + 1} | {f"c{number}": cells for number, cells in enumerate(values.values(), start=1)}
        if with_unusable_rows:
            is_wanted = is_usable | (reasons == Reason.MISSING_VALUE)
            return pl.DataFrame(columns | {"usable": is_usable.astype(int)}).filter(is_wanted)
        return pl.DataFrame(columns).filter(is_usable)

    return csv_pieces(model.row_count, frame_of)
