"""A large file is read from the disk in slices, so it may change between them."""

import os
import tracemalloc

import pytest

from tui_regress.base.errors import InputError
from tui_regress.files import limits
from tui_regress.files.content import content_of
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
