"""What the R and Python scripts share.

A script carries the model's columns as they were fitted, so it does not depend on how the file was read.
They are written as bare numbers, and categories as codes; names and levels appear only escaped.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from tui_regress.base.errors import InputError
from tui_regress.data.table import TextColumn
from tui_regress.regression.model import Model
from tui_regress.report.csv_parts import csv_pieces
from tui_regress.report.summary import Summary


def check_there_is_a_fit(summary: Summary) -> None:
    if not summary.model_result.rank:
        raise InputError("There is no fit for a script to reproduce.")


def opening_comments(summary: Summary) -> list[str]:
    # The first two lines are fixed: there, Python would obey a comment that names an encoding.
    lines = ["Written by tui-regress. Running it prints the same coefficients.", "", summary.heading, *summary.notes]
    return [comment(line) for line in lines]


def comment(text: str) -> str:
    """Whatever is not printable is spelt out, since it could end the comment or be refused by R."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return f"# {shown}".rstrip()


def text_columns(model: Model) -> list[TextColumn]:
    columns = [model.data.table.column(name) for name in model.formula.columns]
    return [column for column in columns if isinstance(column, TextColumn)]


def as_text(pieces: Iterable[bytes]) -> str:
    return b"".join(pieces).decode()


def script_data(model: Model, with_unusable_rows: bool = False) -> Iterator[bytes]:
    """CSV of each row's number and the model's columns, for the rows in the fit and the excluded ones.

    `with_unusable_rows` adds the rest, and a last column that is 0 for them and 1 for the others.
    """

    def frame_of(span: slice) -> pl.DataFrame:
        rows = np.arange(span.start, span.stop)
        values = list(model.data.values(model.formula.columns, span).values())
        is_complete = np.isfinite(values).all(axis=0)
        is_usable = model.uses(rows) | (model.request.edits.excluded.contains_each(rows) & is_complete)
        columns = {"row": rows + 1} | {f"c{number}": cells for number, cells in enumerate(values, start=1)}
        if with_unusable_rows:
            return pl.DataFrame(columns | {"usable": is_usable.astype(int)})
        return pl.DataFrame(columns).filter(is_usable)

    return csv_pieces(model.row_count, frame_of)
