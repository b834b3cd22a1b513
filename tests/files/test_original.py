"""Cells come out as they went in."""

import io
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from tui_regress.files import limits
from tui_regress.files.options import ReadOptions
from tui_regress.files.original import original_cells, original_cells_of_frame


def original(data, **options):
    columns = original_cells(data.encode() if isinstance(data, str) else data, ReadOptions(**options))
    assert all(column.dtype == pl.String for column in columns)
    return {column.name: column.to_list() for column in columns}


@pytest.mark.parametrize("repeats", [1, 2000])
def test_text(monkeypatch, repeats):
    monkeypatch.setattr(limits, "PIECE_BYTES", 20_000)
    rows = '008,45;NA; a ;2031-03-25T08:00:00+02:00;\n1,50;-999;"b;""c""";;\n# off\n\n2;7;true;2031-03-26;\n'
    assert original("Title\nx;y;k;t;\n" + rows * repeats + "\nSource: us\n") == {
        "x": ["008,45", "1,50", "2"] * repeats,
        "y": ["NA", "-999", "7"] * repeats,
        "k": [" a ", 'b;"c"', "true"] * repeats,
        "t": ["2031-03-25T08:00:00+02:00", None, "2031-03-26"] * repeats,
    }


def test_bare_numbers_in_a_long_file(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 5000)
    assert original("x,y\n" + "01.50,1e3\n" * 3000) == {"x": ["01.50"] * 3000, "y": ["1e3"] * 3000}


@pytest.mark.parametrize(
    ("text", "options", "want"),
    [
        ("k,x\na,1\nb,2.0\nc,4\nTotal,7\n", {}, ["1", "2.0", "4"]),
        ("k,x\na,1\nb\nc,04\nd,5\ne,6\n", {"keep": (3,), "skip": (2,), "last": 5}, [None, "04", "5"]),
        ('k,x\na,1\n"b,2\nc,04\n', {"ignore": ("broken-lines",)}, ["1", "04"]),
        ("x\n1.0\n\n3\n", {}, ["1.0", None, "3"]),
        ("  k     x\n  a  1.10\n  b  2.00\n", {}, ["1.10", "2.00"]),
        ("| k |    x |\n|---|------|\n| a | 1.10 |\n", {}, ["1.10"]),
    ],
)
def test_the_rows_are_those_of_the_table(text, options, want):
    assert original(text, **options)["x"] == want


@pytest.mark.parametrize("form", ["{}\n{}\n", "[{},\n{}]"])
def test_json(form):
    text = form.format('{"x": 1.50, "a": {"b": true}, "l": [1, "é"]}', '{"x": 12345678901234567890, "l": null}')
    assert original(text) == {"x": ["1.50", "12345678901234567890"], "a.b": ["true", None], "l": ['[1, "é"]', None]}


def test_a_workbook():
    book = openpyxl.Workbook()
    for row in ([], [None, "x", "t"], [None, 1.234, timedelta(hours=30, minutes=5)], [None, "#N/A", None]):
        book.active.append(row)
    book.active.append([None, 2, timedelta(days=2)])
    book.save(file := io.BytesIO())
    assert original(file.getvalue(), decimal=",", keep=(4,)) == {
        "x": ["1.234", "#N/A", "2"],
        "t": ["30:05:00", None, "48:00:00"],
    }


FRAME = pl.DataFrame(
    {
        "id": [2**53 + 1, None],
        "x": [0.1 + 0.2, -999.0],
        "single": pl.Series([0.1, None], dtype=pl.Float32),
        "t": [datetime(2031, 7, 1, 9, tzinfo=ZoneInfo("Europe/Oslo")), None],
        "nested": [{"a": [1, 2]}, None],
    }
)
WANT = {
    "id": ["9007199254740993", None],
    "x": ["0.30000000000000004", "-999.0"],
    "single": ["0.1", None],
    "t": ["2031-07-01 09:00:00.000000+02:00", None],
    "nested": ['{"a": [1, 2]}', None],
}


def test_parquet():
    FRAME.write_parquet(file := io.BytesIO())
    assert original(file.getvalue()) == WANT


def test_frames_in_memory():
    assert {column.name: column.to_list() for column in original_cells_of_frame(FRAME)} == WANT
    frame = pd.DataFrame({"id": [2**53 + 1, 2], "x": [0.1, np.nan], "l": [[1], None]}, index=["a", "b"])
    assert {column.name: column.to_list() for column in original_cells_of_frame(frame)} == {
        "rownames": ["a", "b"],
        "id": ["9007199254740993", "2"],
        "x": ["0.1", None],
        "l": ["[1]", None],
    }
