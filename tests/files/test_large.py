"""A file of many pieces obeys the same rules as a small one, wherever the oddity is."""

import bz2
import gzip
import io
import json
import lzma
import zipfile

import numpy as np
import pandas as pd
import pytest

from tui_regress.base.progress import Cancelled, watched_by
from tui_regress.files import limits
from tui_regress.files.grid import HEAD_ROWS

COUNT, ODD = 4000, 3000
X = np.random.default_rng(5).normal(size=COUNT).round(4)
LINES = ["id,x,y", *(f"r{row},{x},{row % 7}" for row, x in enumerate(X))]


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 9000)


def with_line(line):
    return "\n".join([*LINES[: ODD - 1], line, *LINES[ODD - 1 :]]) + "\n"


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", "   "])
@pytest.mark.parametrize("line", ["", "# paused", "#r,1,2", " # r,1,2", "\xa0#r,1,2", "id,x,y", ",,"])
def test_lines_are_skipped_anywhere(read, separator, line):
    text = (with_line(line) + f"Total,{X.sum():.4f},\n".replace(",\n", ",NA\n") + "\nThe end\n").replace(",", separator)
    table = read(text.replace(".", ",") if separator == ";" else text)
    np.testing.assert_array_equal(table.column("x").values, X)
    assert any(str(ODD) in how for what, how in table.reading if what.startswith("skipped"))


@pytest.mark.parametrize("line", ["r,1", "r", "r,1,2,3", "r,1..5,2", '"r,1,2', '"r,s",1', 'r,"1,5",2'])
def test_a_bad_line_is_named_anywhere(read, refusal, line):
    assert f"line {ODD}" in str(refusal(with_line(line)))
    np.testing.assert_array_equal(read(with_line(line), skip=(ODD,)).column("x").values, X)


@pytest.mark.parametrize(
    ("line", "want"), [("r,NA,", [None, None]), ('"r,s", 2 ,', [2, None]), ('5" r,"1,200",0.5', [1200, 0.5])]
)
def test_a_late_cell_is_read_as_an_early_one(read, cells, line, want):
    table = cells(read(with_line(line)))
    assert [table["x"][ODD - 2], table["y"][ODD - 2]] == want


def test_quoted_line_breaks_cross_pieces(read, cells):
    table = cells(read("note,x\n" + "".join(f'"a\nb\nc",{row}\n' for row in range(COUNT))))
    assert table == {"note": ["a\nb\nc"] * COUNT, "x": list(range(COUNT))}


def test_a_column_that_starts_empty_is_still_numbers(read):
    assert read("x,y\n" + "1,\n" * COUNT + "2,0.5\n").column("y").values[-1] == 0.5


def test_a_late_byte_that_is_not_utf8_is_named(refusal):
    assert f"line {ODD} " in str(refusal(with_line("é,1,2").encode("latin-1")))


def test_json_keys_may_come_late(read, cells):
    lines = [f'{{"x": {x!r}, "y": null}}' for x in (X / 3).tolist()]
    lines[ODD] = lines[ODD].replace('"y": null', '"z": 1')
    table = cells(read("\n".join(lines)))
    assert table["x"] == list(X / 3) and table["z"].index(1) == ODD


def test_a_load_reports_progress_and_can_be_cancelled(read):
    seen = []

    def watcher(fraction):
        seen.append(fraction)
        if fraction > 0.5:
            raise Cancelled

    with watched_by(watcher), pytest.raises(Cancelled):
        read(with_line(""))
    assert len(seen) > 3 and seen == sorted(seen) and seen[-1] < 1


@pytest.mark.parametrize("every", [1, 7])
def test_a_fault_below_quoted_line_breaks_names_its_line(refusal, every):
    notes = ["plain" if row % every else '"a\n\nb, c"' for row in range(COUNT)]
    rows = [f"{note},{'1..5' if row == ODD else row}\n" for row, note in enumerate(notes)]
    line = 2 + "".join(rows[:ODD]).count("\n")
    assert f"line {line}: '1..5'" in str(refusal("note,x\n" + "".join(rows)))


def test_two_late_stray_quotes_do_not_swallow_the_rows_between(refusal):
    assert f"line {ODD} has an unclosed quote" in str(refusal(with_line('"r,1,2\ns,3,4\nt",5,6')))


def test_inch_marks_are_text(read, cells):
    table = cells(read("part,x\n" + "".join(f'{row}" pipe,{row}\n' for row in range(COUNT))))
    assert table == {"part": [f'{row}" pipe' for row in range(COUNT)], "x": list(range(COUNT))}


def test_rows_between_many_comments_keep_their_lines(read, monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 40_000)
    lines = [f"{line}\n# saved" if number % 900 == 0 else line for number, line in enumerate(LINES, 1)]
    table = read("\n".join(lines))
    np.testing.assert_array_equal(table.column("x").values, X)
    assert ("skipped (comment)", "lines 901, 1802, 2703, 3604") in table.reading


def test_what_lies_past_the_last_line_is_not_refused(read):
    assert len(read(with_line("é,1,2").encode("latin-1"), last=ODD - 800)) == ODD - 801


def zipped(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data.csv", data)
    return file.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_compressed_text_is_read_as_it_expands(read, refusal, pack):
    np.testing.assert_array_equal(read(pack(with_line("").encode())).column("x").values, X)
    assert refusal(pack(with_line("r,1..5,2").encode())).excerpt == ((ODD, "r,1..5,2"),)


@pytest.mark.parametrize("options", [{}, {"last": 100}])
@pytest.mark.parametrize("damage", [b"r77,", b"r7\xff,", b'"r7,'])
def test_damage_is_found_however_little_of_the_file_is_wanted(refusal, options, damage):
    stored = gzip.compress(with_line("").encode(), compresslevel=0)
    assert "damaged" in str(refusal(stored.replace(b"r70,", damage), **options))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("layout", ["{}", '{{"data": {}}}'])
def test_a_json_document_may_be_one_long_line(read, cells, monkeypatch, pack, layout):
    monkeypatch.setattr(limits, "MAX_LINE_BYTES", 1000)
    records = [{"x": x, "late": 1.234 if row > 200 else None} for row, x in enumerate(X.tolist())]
    table = cells(read(pack(layout.format(json.dumps(records)).encode())))
    assert table == {"x": list(X), "late": [record["late"] for record in records]}


def test_a_stata_file_is_the_same_in_several_runs(read, cells, monkeypatch):
    early = np.arange(40) < 5
    frame = pd.DataFrame(
        {
            "x": np.where(early, X[:40], np.nan).astype("float32"),
            "day": pd.Series(pd.date_range("2031-01-01", periods=40)).where(~early),
            "moment": pd.Series(pd.date_range("2031-01-01", periods=40, freq="h")).where(~early),
            "group": pd.Categorical(np.where(early, "low", "high"), ["low", "high"]),
            "name": [f"r{row}" for row in range(40)],
        }
    )
    frame.to_stata(file := io.BytesIO(), write_index=False, convert_dates={"day": "td", "moment": "tc"})
    whole = read(file.getvalue())
    monkeypatch.setattr(limits, "PIECE_CELLS", 10)
    in_runs = read(file.getvalue())
    assert cells(in_runs) == cells(whole)
    assert [column.kind for column in in_runs.columns] == ["number", "date", "date", "text", "text"]
    assert in_runs.column("group").levels == ("low", "high")
    assert in_runs.column("x").relative_precision > 0


def test_a_table_outgrows_the_room_that_its_start_suggests(read):
    long_rows = "".join(f"{'r' * 300}{row},{x}\n" for row, x in enumerate(X[:40]))
    short_rows = "".join(f"r,{x}\n" for x in X[40:])
    table = read(gzip.compress(f"id,x\n{long_rows}{short_rows}".encode(), compresslevel=0))
    np.testing.assert_array_equal(table.column("x").values, X)


@pytest.mark.parametrize("line", ["r,1", "r,1,2,3", "7,1,2,"])
def test_a_bad_line_is_named_at_the_start_of_a_piece(refusal, line):
    lines = [*LINES[:HEAD_ROWS], line + "9", *LINES[HEAD_ROWS:]]
    assert f"line {HEAD_ROWS + 1} has" in str(refusal("\n".join(lines)))


@pytest.mark.parametrize("label", ["x^2", "\ufeffr", " r"])
def test_a_piece_may_start_with_any_text(read, cells, label):
    table = cells(read("id,x\n" + "".join(f"{label},{x}\n" for x in X)))
    assert table == {"id": [label.strip()] * COUNT, "x": list(X)}


@pytest.mark.parametrize("footer", ["Source: ledger,,", "The end,,", "\nNote 1,2,"])
def test_a_footer_of_full_width_is_skipped(read, footer):
    assert len(read("\n".join([*LINES, footer]))) == COUNT
