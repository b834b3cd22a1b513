"""Sources, formats and limits."""

import bz2
import gzip
import io
import lzma
import os
import subprocess
import sys
import zipfile
from datetime import date

import openpyxl
import polars as pl
import pytest

from tui_regress.base.errors import InputError
from tui_regress.files import limits
from tui_regress.files.content import content_of

FRAME = pl.DataFrame({"who": ["Zoë", "Al"], "day": [date(1970, 1, 2), None], "x": [1.234, 5], "ok": [True, False]})
WANT = {"who": ["Zoë", "Al"], "day": [1, None], "x": [1.234, 5], "ok": ["TRUE", "FALSE"]}
ROWS = [FRAME.columns, *FRAME.rows()]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def parquet(frame):
    frame.write_parquet(file := io.BytesIO())
    return file.getvalue()


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data.csv", data)
    return file.getvalue()


FORMATS = {
    "csv": FRAME.write_csv().encode(),
    "utf-16": FRAME.write_csv().encode("utf-16"),
    "gzip": gzip.compress(FRAME.write_csv().encode()),
    "bzip2": bz2.compress(FRAME.write_csv().encode()),
    "xz": lzma.compress(FRAME.write_csv().encode()),
    "zip": zipped(FRAME.write_csv()),
    "feather": FRAME.write_ipc(None).getvalue(),
    "jsonl with old line ends": FRAME.write_ndjson().replace("\n", "\r").encode(),
    "jsonl": FRAME.write_ndjson().encode(),
    "json": FRAME.write_json().encode(),
    "parquet": parquet(FRAME),
    "xlsx": workbook(data=ROWS),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_table(read, cells, name):
    table = read(FORMATS[name])
    assert cells(table) == WANT and table.notes == ()
    assert table.column("day").kind == "date"


@pytest.mark.parametrize("name", ["gzip", "bzip2", "xz", "zip", "jsonl", "json", "parquet", "feather", "xlsx"])
def test_a_file_cut_short_is_refused(refusal, name):
    refusal(FORMATS[name][:-9])


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(("limit", "value"), [("MAX_ROWS", 1), ("MAX_COLUMNS", 3), ("MAX_CELLS", 7)])
def test_limits_on_shape(refusal, monkeypatch, name, limit, value):
    monkeypatch.setattr(limits, limit, value)
    assert f"limit of {value}" in str(refusal(FORMATS[name]))


@pytest.mark.parametrize("name", ["gzip", "bzip2", "xz", "zip", "parquet", "feather", "xlsx"])
def test_limit_on_expansion(refusal, monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_BYTES", 20)
    assert "expands" in str(refusal(FORMATS[name]))


def test_a_sheet_with_one_far_cell_is_refused(refusal):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(file := io.BytesIO())
    assert "limit" in str(refusal(file.getvalue()))


def test_another_encoding_must_be_named(read, cells, refusal):
    data = FRAME.write_csv().encode("cp1252")
    error = refusal(data)
    assert "line 2" in str(error) and "--encoding" in str(error)
    assert cells(read(data, **error.remedies[0].options)) == WANT


def test_sheets(read, cells, refusal):
    data = workbook(About=[["Read me"], ["Saved", date(2031, 1, 1)]], Data=ROWS, More=[["z"], [1]])
    assert cells(read(data)) == WANT and "sheet 'Data'" in read(data).notes[0]
    assert cells(read(data, sheet="more")) == cells(read(data, sheet="3")) == {"z": [1]}
    assert len(refusal(data, sheet="nope").remedies) == 3


def test_a_sheet_obeys_the_rules_for_text(read, cells, refusal):
    rows = [[], [None, "Dues"], [], [None, "k", "x"], [None, "a", 1.5], [None, "b", "2.5"], [None, "Total", 4]]
    assert cells(read(workbook(s=rows))) == {"k": ["a", "b"], "x": [1.5, 2.5]}
    assert "line 7: '4x'" in str(refusal(workbook(s=[*rows[:-1], [None, "c", "4x"]])))


def test_typed_numbers_ignore_the_decimal_flag(read, cells):
    assert all(cells(read(FORMATS[name], decimal=",")) == WANT for name in ("xlsx", "jsonl", "parquet"))


def test_json_nesting_and_nan(read, cells):
    assert cells(read('// log\n{"a": {"b": 1}, "c": NaN}\n{"c": "2"}\n')) == {"a.b": [1, None], "c": [None, 2]}


def test_a_parquet_column_of_lists_blocks_only_itself(read):
    table = read(parquet(pl.DataFrame({"x": [1], "tags": [["a"]]})))
    assert [column.fault is None for column in table.columns] == [True, False]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"\n,\n", "empty"), (b"x,y\n", "no rows"), (b"7z\xbc\xaf", "unpack"), (bytes(99), "binary")],
)
def test_what_is_no_table(refusal, data, cause):
    assert cause in str(refusal(data))


def test_paths(tmp_path, monkeypatch):
    (path := tmp_path / "a[1].csv").write_bytes(b"x\n1\n")
    assert content_of(str(path)) == b"x\n1\n"
    monkeypatch.setattr(limits, "MAX_BYTES", 3)
    for bad, cause in [(path, "limit"), (tmp_path, "folder"), (tmp_path / "absent", "no such file")]:
        with pytest.raises(InputError, match=cause):
            content_of(str(bad))


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="pipes have no path here")
def test_a_pipe_by_its_path():
    out, into = os.pipe()
    os.write(into, b"x\n1\n")
    os.close(into)
    assert content_of(f"/dev/fd/{out}") == b"x\n1\n"
    os.close(out)


def test_standard_input_is_read_without_polars():
    code = "import sys, tui_regress.files.content as r; print(r.content_of('-'), 'polars' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], input="x", text=True).split() == ["b'x'", "False"]
