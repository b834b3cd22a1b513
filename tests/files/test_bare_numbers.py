"""Long runs of bare numbers are parsed directly. An oddity after one must be met as it would be in a small file."""

import json

import numpy as np
import pytest

from tui_regress.files import limits
from tui_regress.files.options import ReadOptions
from tui_regress.files.read import read_table

ROWS, ODD = 3000, 2500


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 16_000)


def as_csv(odd):
    return "x,y\n" + "".join(f"{odd if k == ODD else k * 7 % 100},{k % 13}.25\n" for k in range(ROWS))


def as_json_lines(odd):
    return "".join(json.dumps({"x": odd if k == ODD else k * 7 % 100, "y": k % 13 + 0.25}) + "\n" for k in range(ROWS))


@pytest.mark.parametrize("written", [as_csv, as_json_lines])
@pytest.mark.parametrize(
    ("odd", "value"), [(5, 5), (2.75, 2.75), (2e30, 2e30), ("NA", np.nan), (-999, np.nan), ("$12", 12)]
)
def test_a_late_value_of_another_form(written, odd, value):
    column = read_table(written(odd).encode(), ReadOptions(missing=("-999",))).column("x")
    wanted = np.arange(ROWS) * 7.0 % 100
    wanted[ODD] = value
    np.testing.assert_array_equal(column.values, wanted)
    assert column.fault is None


@pytest.mark.parametrize(("written", "line"), [(as_csv, ODD + 2), (as_json_lines, ODD + 1)])
@pytest.mark.parametrize("odd", ["1..2", True, "0x10"])
def test_a_late_typo_is_a_fault_that_names_its_line(written, line, odd):
    assert f"line {line}:" in str(read_table(written(odd).encode()).column("x").fault)


def test_a_total_and_a_footer_after_bare_numbers_are_skipped():
    table = read_table(f"{as_csv(5)}Total,{sum(k % 13 + 0.25 for k in range(ROWS))}\n\nSource: a ledger\n".encode())
    assert len(table) == ROWS


def with_odd_line(line, mark=".", separator=","):
    lines = as_csv(5).replace(",", separator).replace(".", mark).splitlines()
    lines[ODD + 1] = line
    return "\n".join(lines)


@pytest.mark.parametrize(("line", "wanted"), [("7,", [7, None]), (",0.5", [None, 0.5])])
def test_a_late_gap_is_a_missing_value(read, cells, line, wanted):
    assert [column[ODD] for column in cells(read(with_odd_line(line))).values()] == wanted


@pytest.mark.parametrize("line", ["", ",", " , "])
def test_a_late_empty_row_is_skipped(read, line):
    assert len(read(with_odd_line(line))) == ROWS - 1


def test_a_late_short_row_is_no_gap(refusal):
    assert f"line {ODD + 2} has 1 cell" in str(refusal(with_odd_line("7")))


@pytest.mark.parametrize(("cell", "value"), [("1,234", 1.234), ("1.234", 1234), ("1.234,5", 1234.5)])
def test_a_late_point_among_decimal_commas_groups_thousands(read, cells, cell, value):
    assert cells(read(with_odd_line(f"7;{cell}", ",", ";")))["y"][ODD] == value
