"""A table that is typed or pasted in."""

import subprocess
import sys

import numpy as np
import pytest

from tests.driving import Player
from tests.states import from_file
from tui_regress.base.errors import InputError
from tui_regress.commands.row_text import parse_paste, parse_row, row_text
from tui_regress.data.typed_rows import TypedRow, empty_table
from tui_regress.files.options import ReadOptions
from tui_regress.report.kinds import KINDS
from tui_regress.state.changes import Change, changes_in
from tui_regress.storage import autosave, resuming
from tui_regress.views.pages import PAGES

COLUMNS = ("span", "height")
PUPILS = ["Ada 160 162", "Mary Ann 150.5 155", "171 169", "Ada 165 170"]


def typed(*lines, columns="span, height", size=(80, 24)):
    player = Player(size=size).press("O").key("paste new table").key("enter").enter(columns)
    for line in lines:
        player.enter(line)
    return player


def rows_of(player):
    return [row_text(row) for row in player.request.data.source.typed.rows]


def test_the_fit_and_the_picture_follow_each_row_while_typing():
    player = typed(*PUPILS[:2])
    for count in (3, 4):
        player.enter(PUPILS[count - 1])
        slope = np.polyfit([160, 150.5, 171, 165][:count], [162, 155, 169, 170][:count], 1)[0]
        assert f"slope w {slope:.4f}" in player.words
        assert f"Row {count + 1}: span, height" in player.words
        assert player.state.view.selected == count - 1
    assert changes_in(player.doc) == {Change.TYPED}
    assert player.request.table.label(3) == "Ada"


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("160 162", TypedRow("", (160, 162))),
        (" 160,  -1.5e1 ", TypedRow("", (160, -15))),
        ("Siobhán O'Neil 160 NA", TypedRow("Siobhán O'Neil", (160, None))),
        ("NA 162", TypedRow("", (None, 162))),
        ("Pupil 7: 160 162", TypedRow("Pupil 7", (160, 162))),
    ],
)
def test_lines_are_read_and_written(line, row):
    assert parse_row(line, COLUMNS) == row
    assert parse_row(row_text(row), COLUMNS) == row


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("160,5 162", "use a point for decimals"),
        ("160,162", "a space between numbers"),
        ("Ada 160", "Type 2 numbers"),
        ("Ada 160 16 2", "more than 2 numbers"),
        ("16O 162", "16O is not a number"),
        ("160 162 Ada", "put any name first"),
        ("160 1e999", "not a number"),
        ("160 nan", "not a number"),
    ],
)
def test_a_slip_is_explained_and_stays_to_be_corrected(line, said):
    player = typed(*PUPILS, line)
    assert said in player.words
    assert (player.state.dialog.text, rows_of(player)) == (line, PUPILS)


@pytest.mark.parametrize(
    "text",
    [
        "Name\tSpan\tHeight\r\nMary Ann\t150.5\t155\r\n\t171\t\r\n",
        "Pupil\tHeight (cm)\tAge\tSpan (cm)\rMary Ann\t155\t12\t150.5\r\t\t13\t171",
        "who\tarms\ttall\nMary Ann\t150.5\t155\n\t171\t\n",
        'name,span,height,status\n"Mary Ann",150.5,155,used\n,171,,missing\n',
        "Mary Ann 150.5 155\n\n171 NA\n",
        "name height span\nMary Ann 155 150.5\nNA 171\n",
    ],
)
def test_pastes(text):
    pasted = parse_paste(text, COLUMNS)
    assert (pasted.rows, pasted.faulty_lines) == ([TypedRow("Mary Ann", (150.5, 155)), TypedRow("", (171, None))], [])


@pytest.mark.parametrize("line", ["160,5\t162", "160,5 162,5", "160,5;162", "Ada\t1 600\t162", "160\t162\t12", "160"])
def test_a_pasted_line_that_could_be_misread_is_not(line):
    pasted = parse_paste(f"{line}\n", COLUMNS)
    assert (pasted.rows, len(pasted.faulty_lines)) == ([], 1)


@pytest.mark.parametrize("text", ["height\tarms\n162\t160\n", "height arms\n162 160\n"])
def test_a_heading_that_shows_another_order_but_not_which_is_refused(text):
    player = typed().key(f"paste {text}")
    assert "Head the columns span, height" in player.words
    assert rows_of(player) == []


def test_a_paste_is_one_step_and_its_faulty_lines_come_up_to_be_corrected():
    player = typed().key("paste Zoe 1").key("paste A\t1\t2\nB\t2,5\t3\nC\tx\t4\nD\t4\t6\n")
    assert (player.state.dialog.text, rows_of(player)) == ("B 2,5 3", ["A 1 2", "D 4 6"])
    assert "3 lines to correct" in player.words
    player.enter("B 2.5 3").enter("")
    assert player.state.dialog.text == "Zoe 1"
    assert rows_of(player.press("escape u")) == ["A 1 2", "D 4 6"]
    assert rows_of(player.press("u")) == []
    assert rows_of(player.key("paste 1\t2\n3\t4")) == ["1 2", "3 4"]


def test_values_names_and_whole_rows_are_corrected_as_data():
    player = typed(*PUPILS).press("escape 6 g")
    player.press("=").enter("Bo 161 163").press("right down =").enter("Mary Anne").press("right =").enter("151")
    assert rows_of(player)[:2] == ["Bo 161 163", "Mary Anne 151 155"]
    assert changes_in(player.doc) == {Change.TYPED}
    assert rows_of(player.press("u u u")) == PUPILS


def test_deleting_a_row_leaves_the_other_rows_their_edits():
    player = typed(*PUPILS).press("escape x , space up space")
    moved = player.doc.model.data.cell("height", 2)
    player.press("6 g delete")
    assert rows_of(player) == PUPILS[1:]
    assert (list(player.request.edits.excluded), player.doc.model.data.cell("height", 1)) == ([2], moved)
    assert rows_of(player.press("D D D D")) == []
    assert rows_of(player.press("u u u u")) == PUPILS
    assert "Only typed rows" in Player().press("D").state.message


def test_it_is_saved_autosaved_and_exported():
    player = typed(*PUPILS).press("escape s").enter("class.json")
    assert "holds the typed rows" in player.state.message
    assert rows_of(Player(from_file("class.json"))) == PUPILS
    autosave.write_copy(player.state, autosave.new_path())
    assert rows_of(Player(resuming.resume_latest(ReadOptions(), None))) == PUPILS

    player.press("e").key(f"paste {KINDS['data'].label}").key("enter").enter("class.csv")
    again = from_file("class.csv")
    assert again.request.formula.text == "height ~ span"
    assert again.model.fit.coefficients == pytest.approx(player.doc.model.fit.coefficients)

    player.press("e").key(f"paste {KINDS['python'].label}").key("enter").enter("fit.py")
    printed = subprocess.run([sys.executable, "fit.py"], capture_output=True, check=True, text=True).stdout
    assert f"{player.doc.model.fit.coefficients[1]:.8f}"[:5] in printed


@pytest.mark.parametrize("count", [0, 1, 2])
def test_every_view_and_export_answers_with_hardly_any_rows(count, tmp_path):
    player = typed(*PUPILS[:count]).press("escape")
    for number in range(1, len(PAGES) + 1):
        for key in f"{number} enter escape tab down space escape x u = escape N i d escape".split():
            assert "nan" not in player.key(key).screen.split()
    for name, kind in KINDS.items():
        if kind.is_in_menu:
            player.press("escape escape 1 e").key(f"paste {kind.label}").key("enter")
            player.enter(str(tmp_path / f"{name}{kind.ending}"))
            assert player.state.message or player.state.dialog.error


@pytest.mark.parametrize("text", ["", "span", "a,A", "a,,b", "name,span", ",".join(f"c{i}" for i in range(21))])
def test_bad_column_names_are_refused(text):
    with pytest.raises(InputError):
        empty_table(text)


def test_any_column_names_make_a_model():
    player = typed("1 2 3", columns="name, arm span (cm), 2nd, height")
    assert player.request.formula.text == "height ~ `arm span (cm)` + `2nd`"


def test_the_export_menu_says_that_an_exploration_holds_the_typed_rows():
    assert "to open again; holds the typed rows" in typed(*PUPILS).press("escape e").screen
    assert "to open again; holds no data" in Player().press("e").screen


def test_the_column_of_names_is_refused_as_a_predictor_even_with_no_name_in_it():
    player = typed("Ada 160 162").press("escape D F").enter("height ~ name")
    assert "'name' names the rows: it is a label" in player.words
