from datetime import date, datetime, timedelta, timezone

import numpy as np
import pandas as pd
import polars as pl
import pytest

from tui_regress.base.errors import InputError
from tui_regress.files.memory import table_from
from tui_regress.files.options import ReadOptions

DATA = {
    "x": [1, None, 3],
    "g": ["a", None, "b"],
    "ok": [True, None, False],
    "t": [datetime(1970, 1, 2, 12), None, None],
}
WANT = {"x": [1, None, 3], "g": ["a", None, "b"], "ok": ["TRUE", None, "FALSE"], "t": [1.5, None, None]}


@pytest.mark.parametrize("make", [dict, pl.DataFrame, pd.DataFrame, lambda data: pd.DataFrame(data).convert_dtypes()])
def test_mappings_and_frames(cells, make):
    table = table_from(make(DATA))
    assert cells(table) == WANT and table.column("t").kind == "date"


@pytest.mark.parametrize(
    ("values", "want"),
    [
        (range(2), [0, 1]),
        ([timedelta(hours=6), None], [0.25, None]),
        (np.ma.array([1, 2], mask=[False, True]), [1, None]),
        (np.array(["1970-01-03", "NaT"], "datetime64[D]"), [2, None]),
        ([date(1970, 1, 3), datetime(1970, 1, 1, 6, tzinfo=timezone(timedelta(hours=6)))], [2, 0]),
        (np.array([True, False]), ["TRUE", "FALSE"]),
        (["a", float("nan")], ["a", None]),
        (pd.Categorical([4, None]), ["4", None]),
    ],
)
def test_kinds_of_array(cells, values, want):
    assert cells(table_from({"v": values})) == {"v": want}


def test_a_pandas_index_of_labels_names_the_rows():
    assert table_from(pd.DataFrame({"x": [1, 2]}, index=["a", "b"])).label(1) == "b"


@pytest.mark.parametrize("make", [dict, pl.DataFrame, lambda data: pd.DataFrame(data, copy=False)])
def test_the_callers_array_is_not_shared(make):
    x = np.arange(3.0)
    assert not np.shares_memory(table_from(make({"x": x})).column("x").values, x)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"x": [1, 2], "y": [1]}, "differ in length"),
        ({"x": np.ones((2, 2))}, "one-dimensional"),
        ({"x": 3}, "one-dimensional"),
        ({"x": [1, "a"]}, "int and str"),
        ({"x": [1, 10**400]}, "a number over 1e308"),
        ({"x": []}, "no rows"),
        ({}, "no columns"),
        ([1, 2], "not list"),
    ],
)
def test_refusals(cells, data, cause):
    with pytest.raises(InputError, match=cause):
        cells(table_from(data))


def test_codes_are_settled_as_in_a_file(cells):
    measures = [1.5, 2.5, 4.0, 7.5]
    frame = pd.DataFrame({"sure": [-999, *measures], "likely": [999, *measures]})
    assert "may be a code" in str(table_from(frame).column("likely").fault)
    assert cells(table_from(frame, ReadOptions(missing=("999",)))) == {name: [None, *measures] for name in frame}
    assert cells(table_from(frame, ReadOptions(literal=("999", "-999")))) == frame.to_dict("list")


def test_named_levels_of_an_index_are_index_columns():
    frame = pd.DataFrame({"firm": ["a", "b"], "year": [2001, 2002], "y": [1.0, 3.0]})
    table = table_from(frame.set_index(["firm", "year"]))
    assert {column.name: column.is_index for column in table.columns} == {"firm": True, "year": True, "y": False}
    assert [column.name for column in table_from(frame.set_index("firm", drop=False)).columns] == list(frame)


def test_a_reset_index_is_an_index():
    assert table_from(pd.DataFrame({"y": [1, 5, 2]}, index=[0, 2, 5]).reset_index()).column("index").is_index


def test_series_in_different_orders_are_refused():
    x = pd.Series([3.0, 1.0, 2.0])
    with pytest.raises(InputError, match="different orders"):
        table_from({"y": 2 * x, "x": x.sort_values()})
