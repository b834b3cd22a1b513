"""Formats that store types keep them."""

import gzip
import io
import json
import zipfile
from datetime import UTC, datetime

import arro3.core
import arro3.io
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from tui_regress.base.progress import Cancelled, watched_by
from tui_regress.files.memory import table_from
from tui_regress.files.options import ReadOptions
from tui_regress.files.original import original_cells


def written(write, *arguments, **settings):
    file = io.BytesIO()
    write(*arguments, file, **settings)
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def with_member_changed(data, name, change):
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = {each: archive.read(each) for each in archive.namelist()}
    return zipped(**members | {name: change(members[name])})


def workbook(rows, merges=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for merge in merges:
        book.active.merge_cells(merge)
    return written(book.save)


@pytest.fixture
def statistical(tmp_path):
    def write(writer, frame, **settings):
        writer(frame, str(tmp_path / "data"), **settings)
        return (tmp_path / "data").read_bytes()

    return write


@pytest.mark.parametrize("write", [pl.DataFrame.write_parquet, pl.DataFrame.write_ipc, pl.DataFrame.write_ipc_stream])
def test_strings_levels_and_precision(read, cells, write):
    frame = pl.DataFrame(
        {
            "site": ["01", "10", "NA"],
            "size": pl.Series(["low", "high", "mid"], dtype=pl.Enum(["low", "mid", "high"])),
            "tag": pl.Series(["b", "a", "b"], dtype=pl.Categorical),
            "x": pl.Series([1.5, 2, 4], dtype=pl.Float32),
            "y": [1.5, 2, 4],
        }
    )
    table = read(written(write, frame))
    assert cells(table)["site"] == ["01", "10", "NA"]
    assert table.column("size").levels == ("low", "mid", "high") and table.column("tag").levels == ("a", "b")
    assert [table.column(name).relative_precision for name in "xy"] == [2**-24, 0]
    assert cells(read(written(write, frame), ignore=("types",)))["site"] == [1, 10, None]


def test_the_order_of_a_stored_dictionary_and_a_pandas_index(read):
    strings = arro3.core.Array(["mid", "low", "high", "low"], arro3.core.DataType.string())
    levels = strings.cast(arro3.core.DataType.dictionary(arro3.core.DataType.int8(), arro3.core.DataType.string()))
    metadata = {"pandas": json.dumps({"index_columns": ["key"]})}
    columns = {"size": levels, "key": arro3.core.Array.from_numpy(np.array([0, 2, 5, 6]))}
    stored = arro3.core.Table.from_pydict(columns, metadata=metadata)
    for write in (arro3.io.write_parquet, arro3.io.write_ipc):
        table = read(written(write, stored))
        assert table.column("size").levels == ("mid", "low", "high")
        assert [column.is_index for column in table.columns] == [False, True]


def test_a_zone_given_as_an_offset(read):
    noon = pl.Series([datetime(1970, 1, 1, 12, tzinfo=UTC)])
    moments = arro3.core.Array.from_arrow(noon).cast(arro3.core.DataType.timestamp("us", tz="+05:30"))
    data = written(arro3.io.write_parquet, arro3.core.Table.from_pydict({"t": moments}))
    assert read(data).column("t").values.tolist() == [0.5]
    assert original_cells(data, ReadOptions())[0].to_list() == ["1970-01-01 17:30:00.000000+05:30"]


def test_a_panic_in_polars_is_not_printed(refusal, capfd):
    wide = arro3.core.Array.from_numpy(np.array([1])).cast(arro3.core.DataType.decimal256(60, 0))
    assert "Parquet" in str(refusal(written(arro3.io.write_parquet, arro3.core.Table.from_pydict({"x": wide}))))
    assert capfd.readouterr().err == ""


def test_frames_in_memory_keep_precision_and_index():
    table = table_from(pd.DataFrame({"x": np.float32([1, 2]), "y": [1.0, 2.0]}, index=["a", "b"]))
    assert [column.is_index for column in table.columns] == [True, False, False]
    assert [table.column(name).relative_precision for name in "xy"] == [2**-24, 0]


@pytest.mark.parametrize("writer", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_value_labels(read, cells, refusal, statistical, writer):
    frame = pd.DataFrame({"size": [3, 1, 2, 1], "score": [1, 4, 7, 5], "hours": [3, 8, 5, 6]})
    labels = {"size": {1: "small", 2: "mid", 3: "big", 4: "huge"}, "score": {1: "worst"}, "hours": {8: "Refused"}}
    data = statistical(writer, frame, variable_value_labels=labels)
    table = read(data, missing=("8",))
    assert cells(table) == {"size": ["big", "small", "mid", "small"], "score": [1, 4, 7, 5], "hours": [3, None, 5, 6]}
    assert table.column("size").levels == ("small", "mid", "big")
    assert "damaged" in str(refusal(data[:-20]))
    assert "--missing=8" in str(read(data).column("hours").fault)
    assert cells(read(data, ignore=("labels",))) == frame.to_dict("list")


def test_declared_missing_codes(read, cells, statistical):
    spss = statistical(pyreadstat.write_sav, pd.DataFrame({"x": [1.5, 7, 3]}), missing_ranges={"x": [7]})
    stata = statistical(pyreadstat.write_dta, pd.DataFrame({"x": [1.5, "a", 3.0]}), missing_user_values={"x": ["a"]})
    for data, code in ((spss, "7"), (stata, ".a")):
        assert cells(read(data)) == {"x": [1.5, None, 3]}
        assert original_cells(data, ReadOptions())[0].to_list() == ["1.5", code, "3.0"]


@pytest.mark.parametrize("kind", ["dta", "sav", "por", "xport"])
def test_statistical_files_are_read_refused_if_cut_and_can_be_cancelled(read, cells, refusal, statistical, kind):
    want = {"K": ["a", "b"], "X": [1.25, None]}
    data = statistical(getattr(pyreadstat, f"write_{kind}"), pd.DataFrame(want))
    assert cells(read(data)) == want
    assert "damaged" in str(refusal(data[:300]))
    assert "damaged" in str(refusal(data.rstrip(b"Z \r\n")[:-3]))

    def cancel(fraction):
        raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        read(data)


def test_merged_cells(read, cells):
    rows = [["dose", "wet", None, "dry", None], [None, "n", "crop", "n", "crop"]]
    rows += [[1, 2, 3, 4, 5], [None, 6, 7, 8, 9], [2, 1, 1, 1, 1]]
    data = workbook(rows, merges=["A1:A2", "B1:C1", "D1:E1", "A3:A4"])
    table = cells(read(data))
    assert list(table) == ["dose", "wet n", "wet crop", "dry n", "dry crop"] and table["dose"] == [1, 1, 2]
    assert cells(read(data, ignore=("merges",)))["dose"] == [1, None, 2]


def ods(rows):
    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table"))
    sheet = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    body = f'<office:body><office:spreadsheet><table:table table:name="s">{sheet}</table:table>'
    content = f"<office:document-content {spaces}>{body}</office:spreadsheet></office:body></office:document-content>"
    members = {"content.xml": content, "META-INF/manifest.xml": "<manifest/>"}
    return zipped(mimetype="application/vnd.oasis.opendocument.spreadsheet", **members)


def ods_cell(value, more=""):
    return f'<table:table-cell office:value-type="float" office:value="{value}" {more}/>'


def test_merged_cells_in_ods(read, cells):
    rows = [ods_cell(5, 'table:number-rows-spanned="2"') + ods_cell(2), "<table:covered-table-cell/>" + ods_cell(3)]
    assert cells(read(ods(rows))) == {"V1": [5, 5], "V2": [2, 3]}


@pytest.mark.parametrize("stored", [None, b"<v>0</v>"])
def test_formulas_that_were_never_computed(read, stored):
    data = workbook([["x", "y"], [1, "=A2*2"], [3, "=A3*2"]])
    if stored:
        data = with_member_changed(data, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"<v />", stored))
    x, y = read(data).columns
    assert x.fault is None and "line 2" in str(y.fault) and "formula" in str(y.fault)


def test_computed_formulas_are_values(read, cells):
    data = workbook([["x", "y"], [0, "=A2*2"], [3, "=A3*2"]])

    def compute(xml):
        return xml.replace(b"<v />", b"<v>0</v>", 1).replace(b"<v />", b"<v>6</v>")

    assert cells(read(with_member_changed(data, "xl/worksheets/sheet1.xml", compute)))["y"] == [0, 6]


def test_codes_stored_as_text_in_a_sheet_or_json(read, cells):
    assert cells(read(workbook([["k", "x"], ["01", "2"], ["10", "3"]]))) == {"k": ["01", "10"], "x": [2, 3]}
    assert cells(read('{"k": "7", "x": 1}\n{"k": "8", "x": 2}'))["k"] == ["7", "8"]
    assert cells(read('{"k": "7", "x": "1"}\n{"k": "8", "x": "2"}'))["k"] == [7, 8]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
def test_json_as_pandas_writes_it(read, cells, orient, indent):
    want = {"x": [1.5, 2, 4], "y": [3, 1, 8]}
    table = read(pd.DataFrame(want).to_json(orient=orient, indent=indent))
    assert {column.name: cells(table)[column.name] for column in table.columns if not column.is_index} == want


def test_other_json_documents(read, cells, refusal):
    assert cells(read('{"x": [1, 2], "y": [3, 5]}')) == cells(read('[["x", "y"], [1, 3], [2, 5]]'))
    assert "array of records" in str(refusal('{"a": {"x": 1, "y": 2}, "b": {"x": 3, "y": 4}}'))


def test_a_zip_of_several_files_offers_each(read, cells, refusal):
    members = {"a.csv": "x\n1\n", "b.csv.gz": gzip.compress(b"y\n2\n"), "README.txt": "Hi", "__MACOSX/._a.csv": ""}
    data = zipped(**members)
    assert [cells(read(data, **remedy.options)) for remedy in refusal(data).remedies] == [{"x": [1]}, {"y": [2]}]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (gzip.compress(b"X\n\0\0\0\3\0\4"), "readRDS"),
        (b"RDX3\nX\n", "R workspace"),
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
        (written(lambda file: np.savez(file, x=np.ones(2))), "NumPy"),
        (written(pd.DataFrame({"x": [1]}).to_pickle), "pickle"),
        (zipped(**{"word/document.xml": ""}), "Word"),
        (np.random.default_rng(1).bytes(2000), "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(refusal, data, words):
    message = str(refusal(data))
    assert words in message and "--encoding" not in message


@pytest.mark.parametrize(("stored", "end"), [(pl.Date, 2**31 - 1), (pl.Datetime("us", "UTC"), 2**63 - 1)])
def test_an_infinite_date_is_missing(read, cells, stored, end):
    data = written(pl.DataFrame({"until": pl.Series([0, end, -end]).cast(stored)}).write_parquet)
    assert cells(read(data)) == {"until": [0, None, None]}
    assert cells(read(data, text=("until",)))["until"][1:] == [None, None]


@pytest.mark.parametrize("write", [pl.DataFrame.write_parquet, pl.DataFrame.write_ipc])
def test_a_column_with_no_name(read, cells, write):
    frame = pl.DataFrame({"": [7, 3], "y": [1.5, 2.5]})
    assert cells(read(written(write, frame))) == {"rownames": [7, 3], "y": [1.5, 2.5]}
