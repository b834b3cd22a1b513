"""The results for each row, as CSV."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from tui_regress.regression.fitting import edited_data
from tui_regress.regression.model import Model
from tui_regress.regression.results import all_row_results, row_results_are_approximate
from tui_regress.report.csv_parts import TERMINAL_CONTROLS, csv_pieces, status_column, without_formulas


def rows_csv(model: Model) -> Iterator[bytes]:
    figures = all_row_results(model).columns()
    labels = model.request.table.labels
    data = edited_data(model.request)

    def frame_of(span: slice) -> pl.DataFrame:
        columns = [pl.Series("row", np.arange(span.start, span.stop) + 1)]
        if labels is not None:
            cells = without_formulas(data.text_cells(labels, span))
            columns.append(cells.str.replace_all(TERMINAL_CONTROLS, " ").alias("label"))
        for name, values in figures.items():
            columns.append(pl.Series(name, values[span], nan_to_null=True))
        weights = model.rows.weights(span)
        if weights is not None:
            columns.append(pl.Series("weight", weights, nan_to_null=True))
        if row_results_are_approximate(model):
            columns.append(pl.Series("approximate", np.isfinite(figures["leverage"][span])))
        columns.append(status_column(model, span))
        return pl.DataFrame(columns)

    return csv_pieces(model.row_count, frame_of)
