"""A large file is read from the disk in slices, so it may change between them."""

import os
import tracemalloc

import numpy as np
import polars as pl
import pytest

from tui_regress.base.errors import InputError
from tui_regress.files import arrow, limits
from tui_regress.files.content import content_of
from tui_regress.files.options import ReadOptions
from tui_regress.files.original import original_cells
from tui_regress.files.read import read_table

ROWS = 3000
TEXT = ("x,y\n" + "".join(f"{row},{row % 13}.25\n" for row in range(ROWS))).encode()


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 8000)
    (tmp_path / "data.csv").write_bytes(TEXT)
    return tmp_path / "data.csv"


@pytest.mark.parametrize("span", [slice(None), slice(10), slice(-10, None), slice(7, 10**9), slice(-(10**9), None)])
def test_a_file_is_sliced_as_bytes_are(path, span):
    assert content_of(str(path))[span] == TEXT[span]


def test_a_growing_file_is_read_as_far_as_it_went(path):
    content = content_of(str(path))
    with path.open("ab") as file:
        file.write(b"1,2\n3,")
    assert read_table(content).column("x").values.tolist() == list(range(ROWS))


@pytest.mark.parametrize("change", ["cut short", "rewritten", "replaced"])
def test_parts_of_two_versions_are_never_read_as_one(path, change):
    content = content_of(str(path))
    if change == "cut short":
        path.write_bytes(TEXT[:-100])
    elif change == "rewritten":
        path.write_bytes(TEXT.replace(b".25", b".75"))
        os.utime(path, (0, 0))
    else:
        path.with_name("new.csv").write_bytes(TEXT + b"1,2\n")
        path.with_name("new.csv").replace(path)
    with pytest.raises(InputError, match="changed while it was being read"):
        read_table(content)


def test_text_is_never_held_whole(path, monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 1 << 16)
    path.write_text("x,y\n" + "".join(f"{row}.{'5' * 100},0.{'3' * 100}\n" for row in range(50_000)))
    read_table(TEXT)  # so that imports are not counted
    tracemalloc.start()
    table = read_table(content_of(str(path)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(table) == 50_000
    assert peak < path.stat().st_size / 3


@pytest.fixture
def typed_frame(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 64)
    monkeypatch.setattr(arrow, "_MOST_PIECE_ROWS", 7)
    rows = range(30)
    return pl.DataFrame(
        {
            "x": [None if row == 9 else row / 4 for row in rows],
            "count": [2**60 + row for row in rows],
            "name": [f"a name too long to be held inline {row}" for row in rows],
        }
    )


@pytest.mark.parametrize("write", [pl.DataFrame.write_parquet, pl.DataFrame.write_ipc, pl.DataFrame.write_ipc_stream])
def test_a_typed_file_is_read_in_pieces_and_may_then_be_saved_over(path, typed_frame, write):
    write(typed_frame, path)
    table = read_table(content_of(str(path)))
    originals = original_cells(content_of(str(path)), ReadOptions())
    path.write_bytes(b"")
    np.testing.assert_array_equal(table.column("x").values, typed_frame["x"].to_numpy())
    assert table.column("name").cells.to_list() == typed_frame["name"].to_list()
    assert pl.DataFrame(originals).equals(typed_frame.cast(pl.String))


def test_a_parquet_file_that_is_cut_while_it_is_read_is_said_to_have_changed(path, typed_frame, monkeypatch):
    typed_frame.write_parquet(path)
    monkeypatch.setattr(limits, "check_expanded_bytes", lambda _: path.write_bytes(b"PAR1"))
    with pytest.raises(InputError, match="changed while it was being read"):
        read_table(content_of(str(path)))
