"""Columns of bare numbers are parsed directly. An oddity in a long one must be met as it would be in a small file."""

import json
import random

import numpy as np
import pytest

from tests.random_use.seeds import seeds
from tui_regress.base.errors import InputError
from tui_regress.files import column_pieces, delimited, limits
from tui_regress.files.block_cutting import BlockCutter
from tui_regress.files.grid import HEAD_ROWS
from tui_regress.files.options import ReadOptions
from tui_regress.files.read import read_table
from tui_regress.storage.checksums import fingerprint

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


@pytest.mark.parametrize("line", [",0.5", '" ",0.5'])
def test_a_late_gap_is_zero_if_the_flag_says_so(read, cells, line):
    assert cells(read(with_odd_line(line), zero=("",)))["x"][ODD] == 0


@pytest.mark.parametrize("line", ["", ",", " , "])
def test_a_late_empty_row_is_skipped(read, line):
    assert len(read(with_odd_line(line))) == ROWS - 1


def test_a_late_short_row_is_no_gap(refusal):
    assert f"line {ODD + 2} has 1 cell" in str(refusal(with_odd_line("7")))


@pytest.mark.parametrize(("cell", "value"), [("1,234", 1.234), ("1.234", 1234), ("1.234,5", 1234.5)])
def test_a_late_point_among_decimal_commas_groups_thousands(read, cells, cell, value):
    assert cells(read(with_odd_line(f"7;{cell}", ",", ";")))["y"][ODD] == value


@pytest.mark.parametrize(
    ("line", "place", "reason"),
    [
        ("# north,1,2.5", ODD, "comment"),
        ("region,2019,2020", ODD, "repeated header"),
        ("Source: a ledger,7,", ROWS, "footer"),
    ],
)
def test_a_late_line_is_judged_by_its_words_though_it_has_numbers(read, line, place, reason):
    lines = [f"{('north', 'south')[k % 2]},{k * 7 % 100},{k % 13}.25" for k in range(ROWS)]
    lines.insert(place, line)
    table = read("\n".join(["region,2019,2020", *lines]), header=1)
    assert len(table) == ROWS
    assert any(f"line {place + 2}" in note and reason in note for note in table.notes)


def test_numbers_beside_text_are_not_read_as_text_first(read, monkeypatch):
    converted = []
    convert = column_pieces.plain_numbers
    monkeypatch.setattr(column_pieces, "plain_numbers", lambda *given: converted.extend(given[0]) or convert(*given))
    table = read("x,region,y\n" + "".join(f"{k % 17},north,{k % 13}.25\n" for k in range(ROWS)))
    assert len(table) == ROWS and len(converted) <= 2 * HEAD_ROWS


def random_file(chance):
    """Columns of numbers and of text, with a few odd cells and lines anywhere among them."""
    separator, mark = chance.choice([",.", ",.", "\t.", ";,"])
    kinds = chance.choices(["whole", "decimal", "word", "quoted", "time", "gappy"], k=chance.randint(2, 5))
    names = [chance.choice([f"c{place}", f"c{place}", str(2020 + place)]) for place in range(len(kinds))]

    def cell(kind):
        if chance.random() < 0.0005:
            return chance.choice(["", "NA", " 7 ", "n/a", "1..2", '"a\nb"', 'a"b', "#3", "Note: 1", '""'])
        decimal = f"{chance.uniform(-9, 99):.2f}".replace(".", mark)
        return {
            "whole": str(chance.randrange(1000)),
            "decimal": decimal,
            "word": chance.choice(["north", "south", " east", ""]),
            "quoted": chance.choice([f'"far{separator} west"', '"near"']),
            "time": f"2020-01-{chance.randint(13, 28)} 10:{chance.randint(10, 59)}",
            "gappy": chance.choice([decimal, decimal, ""]),
        }[kind]

    def row_starting(first):
        return separator.join([first, *map(cell, kinds[1:])])

    header = separator.join(names)
    lines = [separator.join(map(cell, kinds)) for _ in range(600)]
    for _ in range(chance.randint(1, 3)):
        odd_lines = ["", "# a comment", header, separator * (len(kinds) - 1), "7", row_starting("") + separator + "1"]
        odd_lines += map(row_starting, ["# out", "#", "Total", "Source: a ledger", "* guessed", "Site 4"])
        lines.insert(chance.choice([len(lines), chance.randrange(len(lines))]), chance.choice(odd_lines))
    return "\n".join([*chance.choice([[], ["Site 3"]]), header, *lines, ""]).encode()


def outcome(data, options):
    try:
        table = read_table(data, options)
    except InputError as error:
        return str(error)
    return fingerprint(table), table.notes, [str(column.fault) for column in table.columns]


@pytest.mark.parametrize("seed", seeds(40))
def test_parsing_numbers_directly_changes_nothing(seed, monkeypatch):
    chance = random.Random(seed)
    data = random_file(chance)
    options = chance.choice([ReadOptions(), ReadOptions(), ReadOptions(last=chance.randrange(500, 610))])
    monkeypatch.setattr(limits, "PIECE_BYTES", 1000)
    monkeypatch.setattr(delimited, "HEAD_ROWS", 30)
    found = outcome(data, options)
    monkeypatch.setattr(BlockCutter, "_with_numbers_parsed", lambda *_: None)
    assert found == outcome(data, options)
