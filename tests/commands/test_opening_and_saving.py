import gc
import weakref
from pathlib import Path

import pytest

from tests.driving import Player
from tests.states import from_file, from_sample
from tui_regress.base.errors import InputError, Remedy
from tui_regress.commands import opening
from tui_regress.commands.remedies import remedy_menu
from tui_regress.storage import autosave

REMEDIES = "How should this be read?"


def write_table(*faulty_columns, separator=","):
    """Twelve rows of x, y, a and b. Each faulty column has one word among its numbers."""
    rows = [{"x": n, "y": n * n % 7, "a": n % 5, "b": n**3 % 11} for n in range(12)]
    for place, name in enumerate(faulty_columns):
        rows[3 + place][name] = f"oops{name}"
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    Path("data.csv").write_text("".join(separator.join(map(str, line)) + "\n" for line in lines))


def open_in(player, path):
    return player.press("O enter").enter(path)


def test_the_remedies_menu_shows_the_offending_lines():
    error = InputError("line 3 is odd", [Remedy("Leave out line 3", {"skip": (3,)})], excerpt=((3, "1,2,3"),))
    menu = remedy_menu(error, lambda remedy, state: state.saying(remedy.label))
    assert (menu.about, menu.excerpt) == ("line 3 is odd", ((3, "1,2,3"),))
    assert Player(from_sample().with_dialog(menu)).press("enter").state.message == "Leave out line 3"


def test_a_second_fault_in_a_typed_formula_is_offered_remedies_too():
    write_table("a", "b")
    player = Player(from_file("data.csv", "y ~ x")).press("F").enter("y ~ a + b")
    assert player.state.dialog.title == REMEDIES and "oopsa" in player.state.dialog.about
    assert player.press("enter").state.dialog.title == REMEDIES and "oopsb" in player.state.dialog.about
    player.press("enter")
    assert (player.request.formula.text, player.state.model.fit.n, player.state.dialog) == ("y ~ a + b", 10, None)
    assert len(player.state.past) == 1


def test_giving_up_at_the_second_fault_changes_nothing():
    write_table("a", "b")
    player = Player(from_file("data.csv", "y ~ x"))
    start = player.doc
    assert player.press("F").enter("y ~ a + b").press("enter escape").doc == start


def test_faults_in_a_saved_formula_are_offered_remedies_that_keep_the_saved_options():
    write_table(separator="^")
    Player(from_file("data.csv", "y ~ a + b", separator="^")).press("s").enter("work.json")
    write_table("a", "b", separator="^")
    player = open_in(Player(), "work.json")
    assert player.state.dialog.title == REMEDIES
    assert player.press("enter").state.dialog.title == REMEDIES
    player.press("enter")
    assert (player.request.formula.text, player.state.model.fit.n) == ("y ~ a + b", 10)


def test_saving_again_does_not_ask():
    player = Player().press("s").enter("work.json")
    first = Path("work.json").read_bytes()
    assert player.press("x s enter").state.dialog is None
    assert Path("work.json").read_bytes() != first


def test_two_instances_never_overwrite_one_saved_file_unasked():
    Player().press("s").enter("work.json")
    one = Player(from_file("work.json"))
    other = Player(from_file("work.json"))
    assert one.press("x s enter").state.dialog is None
    ones_work = Path("work.json").read_bytes()

    assert other.press(". x s enter").state.dialog.title == "Overwrite?"
    assert Path("work.json").read_bytes() == ones_work
    other.press("down enter")
    assert Path("work.json").read_bytes() != ones_work
    assert one.press("s enter").state.dialog.title == "Overwrite?"


def test_undoing_back_to_other_data_does_not_overwrite_the_saved_file_unasked():
    Player(from_sample("cars")).press("x s").enter("work.json")
    player = open_in(Player(), "work.json").press("u s").enter("work.json")
    assert player.state.dialog.title == "Overwrite?"


def test_earlier_work_resumes_from_the_open_menu_and_is_saved_elsewhere():
    earlier = Player(from_sample("cars")).press("x").state
    autosave.write_copy(earlier, autosave.new_path())
    player = Player().press("O r e s u m e enter")
    assert player.request.edits == earlier.request.edits
    assert player.press("s").state.dialog.text == "cars-exploration.json"


@pytest.mark.parametrize(("limit", "is_kept"), [(100, True), (99, False)])
def test_large_data_is_let_go_when_other_data_is_opened(limit, is_kept, monkeypatch):
    monkeypatch.setattr(opening, "_MOST_UNDOABLE_CELLS", limit)
    player = Player(from_sample("cars")).press("x i")
    table = weakref.ref(player.request.table)
    player.press("O d u n c a n enter")
    gc.collect()
    assert (table() is not None) == bool(player.state.past) == is_kept
