"""The results for each row, as CSV."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from tui_regress.regression.model import Model
from tui_regress.regression.results import all_row_results
from tui_regress.report.csv_parts import csv_pieces, status_column, without_formulas

_TERMINAL_CONTROLS = r"[\p{Cc}\u202a-\u202e\u2066-\u2069]"  # this report is often printed to a terminal


def rows_csv(model: Model) -> Iterator[bytes]:
    figures = all_row_results(model).columns()
    labels = model.request.table.labels

    def frame_of(span: slice) -> pl.DataFrame:
        columns = [pl.Series("row", np.arange(span.start, span.stop) + 1)]
        if labels is not None:
            cells = without_formulas(model.data.text_cells(labels, span))
            columns.append(cells.str.replace_all(_TERMINAL_CONTROLS, " ").alias("label"))
        for name, values in figures.items():
            columns.append(pl.Series(name, values[span], nan_to_null=True))
        columns.append(status_column(model, span))
        return pl.DataFrame(columns)

    return csv_pieces(model.row_count, frame_of)
