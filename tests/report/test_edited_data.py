import csv
import datetime
import io

import numpy as np
import polars as pl
import pytest

from tests.driving import Player
from tests.states import from_file
from tui_regress import InputError, ReadOptions, explore
from tui_regress.base.records import replace
from tui_regress.data.edits import Edits, Noise
from tui_regress.exports import content
from tui_regress.report.summary import Summary
from tui_regress.storage.first_state import FormulaChoice
from tui_regress.storage.opening import open_path
from tui_regress.ui.run import Ending


def export(kind, state):
    return b"".join(content(kind, state, Summary(state.doc))).decode()


def exported_rows(state):
    return list(csv.reader(io.StringIO(export("data", state))))


def edited(state, edits):
    return state.with_request(replace(state.request, edits=edits))


def test_edited_data_reads_back_to_the_same_fit(tmp_path):
    (tmp_path / "in.csv").write_text("when,y\n2024-01-03,1\n2024-02-01,4\n2024-03-09,2\n2024-04-01,8\n")
    state = Player(from_file("in.csv")).press("space up right space n down enter").state
    (tmp_path / "out.csv").write_text(export("data", state))
    assert from_file("out.csv").doc.model.fit.coefficients == pytest.approx(state.doc.model.fit.coefficients)


def test_edited_data_keeps_unedited_cells_as_the_file_had_them(tmp_path):
    rows = [f"0213{k},900719925474099{k},{'oops' if k == 3 else -k},{k},{k * k % 7}" for k in range(1, 10)]
    (tmp_path / "in.csv").write_text("\n".join(["zip,id,z,x,y", *rows]))
    state = Player(from_file("in.csv")).press("F").enter("y ~ x").press("x").state
    assert [line.rpartition(",")[0] for line in export("data", state).splitlines()[1:]] == rows


@pytest.mark.parametrize("is_piped", [False, True])
def test_only_the_edited_cell_changes(tmp_path, is_piped):
    text = """x,y,when,note
008.45,1.50,2024-03-01T10:00:00+02:00,NA
NA,2e0,2024-03-02T11:00:00-05:00,"a, b"
3.10,-4.00,2024-03-03T12:00:00+02:00,
4,7,NA,c
5,-,2024-03-09T12:00:00+02:00,c
"""
    (tmp_path / "in.csv").write_text(text)
    state = open_path(
        "-" if is_piped else "in.csv", ReadOptions(missing=("-",)), FormulaChoice("y ~ x"), content=text.encode()
    )
    wanted = list(csv.reader(io.StringIO(text)))
    wanted[4][1] = "7.25"
    assert [row[:-1] for row in exported_rows(edited(state, Edits().with_cells(3, {"y": 7.25})))] == wanted


def test_noise_leaves_missing_cells_and_other_columns_alone(tmp_path):
    (tmp_path / "in.csv").write_text("x,y\n01,1.0\n02,NA\n03,2.0\n04,7.0\n")
    state = edited(from_file("in.csv", "y ~ x"), Edits().with_noise(Noise("y", 1.0, relative=False)))
    xs, ys, _ = zip(*exported_rows(state)[1:], strict=True)
    assert (xs, ys[1]) == (("01", "02", "03", "04"), "NA")
    assert float(ys[0]) == state.model.data.cell("y", 0) != 1.0


@pytest.mark.parametrize(
    "cells",
    [
        ["1,5", "-2,25", "3", "4,75", "9,5"],
        ["1.234,5", "2.000", "3.100,25", "4", "9.000,5"],
        ["1,234.5", "2,000", "3,100.25", "4", "9,000.5"],
        ["10%", "20%", "35%", "40%", "70%"],
        ["$1.50", "-$2.00", "$3.25", "$4.00", "$9.00"],
        ["13/01/2024", "02/02/2024", "09/03/2024", "21/04/2024", "30/06/2024"],
        [f"2024-03-0{day}T10:00:00+02:00" for day in (1, 2, 4, 5, 9)],
        ["08:30", "09:15", "11:00", "13:45", "14:10"],
    ],
)
def test_an_edited_cell_reads_back_among_the_cells_of_its_column(tmp_path, cells):
    (tmp_path / "in.csv").write_text("x;y\n" + "".join(f"{x};{k * k}\n" for k, x in enumerate(cells)))
    state = from_file("in.csv", "y ~ x")
    moved = state.model.data.cell("x", 2) + 1 / 32
    state = edited(state, Edits().with_cells(2, {"x": moved}).with_added_row(5, {"x": moved + 1 / 8, "y": 0.125}))
    (tmp_path / "out.csv").write_text(export("data", state))
    again = from_file("out.csv", "y ~ x").model.data
    for name in ("x", "y"):
        np.testing.assert_allclose(again.column(name, slice(None)), state.model.data.column(name, slice(None)), 1e-12)
    assert [row[0] for row in exported_rows(state)[1:3]] == cells[:2]


def test_a_move_along_the_row_number_is_written(tmp_path):
    (tmp_path / "in.csv").write_text("v\n3\n5\n8\n")
    state = from_file("in.csv")
    assert exported_rows(state)[0] == ["v", "status"]
    rows = exported_rows(edited(state, Edits().with_cells(1, {"row": 2.5})))
    assert rows == [["row", "v", "status"], ["1", "3", "used"], ["2.5", "5", "moved"], ["3", "8", "used"]]


def test_text_that_a_spreadsheet_would_run_is_guarded_and_numbers_are_not(tmp_path):
    (tmp_path / "in.csv").write_text("x,y,=note\n-1,+2,=1+1\n2,5,-3\n4,6,@a\n")
    rows = exported_rows(from_file("in.csv", "y ~ x"))
    assert [row[:-1] for row in rows] == [
        ["x", "y", "'=note"],
        ["-1", "+2", "'=1+1"],
        ["2", "5", "-3"],
        ["4", "6", "'@a"],
    ]


def test_a_file_that_has_changed_is_refused(tmp_path):
    (tmp_path / "in.csv").write_text("x,y\n1,2\n2,5\n4,6\n")
    state = from_file("in.csv")
    (tmp_path / "in.csv").write_text("x,y\n1,2\n2,5\n4,60\n")
    with pytest.raises(InputError, match=r"in\.csv has changed"):
        export("data", state)


@pytest.mark.parametrize("is_file", [False, True])
def test_nested_values_and_time_zones_survive(monkeypatch, is_file):
    moments = pl.Series([datetime.datetime(2024, 1, day, 9) for day in (1, 2, 3)]).dt.replace_time_zone("Asia/Tokyo")
    frame = pl.DataFrame({"x": [1, 2, 4], "y": [2, 1, 5], "tags": [[1, 2], [], [3]], "when": moments})
    frame.write_parquet("in.parquet")
    rows = []

    def export_and_quit(state, style):
        rows.extend(exported_rows(state))
        return Ending(state, 0, "")

    monkeypatch.setattr("tui_regress.api.has_screen", lambda: True)
    monkeypatch.setattr("tui_regress.ui.run.run", export_and_quit)
    explore("in.parquet" if is_file else frame, "y ~ x")
    assert rows[1][2].replace(" ", "") == "[1,2]"
    assert datetime.datetime.fromisoformat(rows[1][3]).isoformat() == "2024-01-01T09:00:00+09:00"
