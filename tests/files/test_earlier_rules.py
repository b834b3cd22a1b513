"""The tables that release 1 read can still be had, so that explorations saved then open whole."""

import io

import polars as pl
import pytest

from tui_regress.files.earlier_rules import candidate_options
from tui_regress.files.options import ReadOptions
from tui_regress.files.read import read_table


def parquet(**columns):
    pl.DataFrame(columns).write_parquet(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "as_release_1_read_it"),
    [
        (b"v\n-999\n1\n\n2\n4\n", [-999, 1, 2, 4]),
        (b"v\n999\n1\n2\n4\n", [999, 1, 2, 4]),
        (b"v,x\nEU,1\nNA,2\nAS,4\n", ["EU", None, "AS"]),
        (b"v\n18:00\n21:00\n00:00\n03:00\n", [0.75, 0.875, 0, 0.125]),
        (b"v\n01-Jan-69\n01-Jan-70\n", [36160, 0]),
        (b"v\n$1.50\n-\n$4.00\n", [1.5, None, 4]),
        (b"v,x\n1,1\n2\x005,2\n3,4\n4,4\n", [1, 25, 3, 4]),
        (b"v,x\n1,1\n2,5\n\nv,x\n7,2\n", [1, 2, 7]),
        (b'k,v\na,1\n"#b",2\nc,4\nd,3\ne,9\n', [1, 4, 3, 9]),
        (b"v x\n2030 1 2\n2031 3 5\n", [1, 3]),
        (parquet(v=["01", "10"]), [1, 10]),
    ],
    ids=range(11),
)
def test_the_first_candidate_gives_the_earlier_table(cells, data, as_release_1_read_it):
    options = next(candidate_options(data, ReadOptions()))
    assert cells(read_table(data, options))["v"] == as_release_1_read_it


def test_names_that_release_1_did_not_find():
    data = b"# t,v\n#\n1,2\n3,5\n"
    assert [column.name for column in read_table(data, next(candidate_options(data, ReadOptions()))).columns] == [
        "V1",
        "V2",
    ]


def test_a_later_candidate_keeps_an_assumption_that_release_1_made():
    data = b"#T V W\n#s m m\n1 2 3\n4 5 6\n"
    tables = [read_table(data, options) for options in candidate_options(data, ReadOptions())]
    assert ["s", "m", "m.1"] in [[column.name for column in table.columns] for table in tables]


def test_a_file_that_no_rule_touches_keeps_its_options():
    options = ReadOptions(skip=(2,))
    assert list(candidate_options(b"x,y\n1,2\n3,5\n", options)) == [options]
