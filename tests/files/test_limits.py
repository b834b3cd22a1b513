"""Limits act before the cost, and are the ones that the manual gives."""

import gzip
import io
import json
import re
import tracemalloc
from pathlib import Path

import openpyxl
import pytest
from msgspec.structs import fields

from tui_regress.files import compression, limits, rows
from tui_regress.files.options import IGNORABLE, ReadOptions

MANUAL = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8")
UNITS = {"": 1, "million": 10**6, "MiB": 2**20, "GiB": 2**30}


def test_the_manual_gives_the_limits_in_the_code():
    found = re.findall(r"^\| .* \| ([\d,]+) ?(\w*) \|$", MANUAL.partition("## Limits")[2], re.MULTILINE)
    in_manual = [int(number.replace(",", "")) * UNITS[unit] for number, unit in found]
    assert in_manual == [value for name, value in vars(limits).items() if name.startswith("MAX_")]
    assert f"one cell in {limits.SPARSE_RATIO}" in MANUAL


def test_the_manual_lists_every_flag():
    assert all(f"| `--{field.name} " in MANUAL for field in fields(ReadOptions))
    assert all(f"| `{feature}` |" in MANUAL for feature in IGNORABLE)


@pytest.fixture
def peak_bytes():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 1 << 15)
    monkeypatch.setattr(compression, "_ORDINARY_BYTES", 1 << 16)


BOMB = gzip.compress(b"a,b,c,d,e\n" + b"0,0,0,0,0\n" * 1_000_000)


def test_a_compressed_file_past_the_limit_is_never_held(refusal, monkeypatch, small_pieces, peak_bytes):
    monkeypatch.setattr(limits, "MAX_CELLS", 4_900_000)
    assert "4,900,000 cells" in str(refusal(BOMB))
    assert peak_bytes() < 3_000_000


def test_a_file_that_expands_greatly_within_the_limits_is_read(read, small_pieces):
    assert len(read(gzip.compress(b"a,b\n" + b"1,0\n" * 100_000))) == 100_000


def test_text_past_the_cell_limit_is_refused_before_any_row_is_read(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1000)
    monkeypatch.delattr(rows, "read_columns")
    assert "1,000 cells" in str(refusal("a,b\n" + "1,2\n" * 600))


@pytest.mark.parametrize("place", range(4))
def test_empty_lines_cost_little(read, cells, peak_bytes, place):
    lines = ["x,y,z\n", "1,2,3\n", "4,5,7\n"]
    lines.insert(place, "\n" * 300_000)
    assert cells(read("".join(lines))) == {"x": [1, 4], "y": [2, 5], "z": [3, 7]}
    assert peak_bytes() < 100 * 300_000


@pytest.mark.parametrize("stray", ["CL1000000", "Z1000000", "XFD5000"])
def test_a_stray_far_cell_is_refused_before_the_sheet_is_loaded(refusal, stray):
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    book.active[stray] = 1
    book.save(file := io.BytesIO())
    assert "nearly empty" in str(refusal(file.getvalue()))


@pytest.mark.parametrize("join", ["\n".join, lambda records: f"[{','.join(records)}]"])
def test_records_with_a_new_key_each_are_refused(refusal, join):
    assert "nearly empty" in str(refusal(join([json.dumps({f"k{n}": n}) for n in range(5000)])))


def test_text_whose_start_misleads_is_refused_at_the_limit(refusal, monkeypatch, small_pieces):
    monkeypatch.setattr(limits, "MAX_CELLS", 20_000)
    text = "a,b\n" + f"{'r' * 1000},1\n" * 100 + "r,2\n" * 10_000
    assert "20,000 cells" in str(refusal(gzip.compress(text.encode(), compresslevel=0)))
