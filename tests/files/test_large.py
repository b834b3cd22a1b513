"""A file of many pieces obeys the same rules as a small one, wherever the oddity is."""

import numpy as np
import pytest

from tui_regress.base.progress import Cancelled, watched_by
from tui_regress.files import limits

COUNT, ODD = 4000, 3000
X = np.random.default_rng(5).normal(size=COUNT).round(4)
LINES = ["id,x,y", *(f"r{row},{x},{row % 7}" for row, x in enumerate(X))]


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(limits, "PIECE_BYTES", 9000)


def with_line(line):
    return "\n".join([*LINES[: ODD - 1], line, *LINES[ODD - 1 :]]) + "\n"


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", "   "])
@pytest.mark.parametrize("line", ["", "# paused", "#r,1,2", "id,x,y", ",,"])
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
