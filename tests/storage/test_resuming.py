"""The automatic copies, and which of them comes back."""

import os
import shutil
from pathlib import Path

import pytest

from tests.driving import Player
from tests.states import from_file, from_sample
from tui_regress import InputError
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import Source
from tui_regress.state.changes import Change, changes_in
from tui_regress.storage import autosave, resuming
from tui_regress.storage.first_state import FormulaChoice, begin
from tui_regress.storage.loading import load

DATA = b"x,z,y\n1,4,2.25\n2,1,4.75\n3,5,5.125\n4,2,9.5\n5,7,9.875\n"
OTHER_DATA = b"x,z,y\n9,1,1\n8,3,2\n7,2,4\n6,9,3\n5,5,8\n4,1,7\n"


@pytest.fixture(autouse=True)
def data_file():
    Path("data.csv").write_bytes(DATA)


def keep(state):
    """Each copy is a second newer than the last, whatever the clock's resolution."""
    count = len(list(autosave.folder().glob("*.json")))
    path = autosave.new_path()
    autosave.write_copy(state, path)
    os.utime(path, (count, count))
    return path


def piped(content, formula=None):
    return begin(load(Source("pipe"), content), FormulaChoice(formula))


def resumed(path, content):
    return resuming.resume_data(path, content, ReadOptions(), None)


@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        ("2 3 r m + tab .", set()),
        ("x", {Change.EXCLUDED}),
        ("w", {Change.LINE}),
        ("v z enter", {Change.FORMULA}),
        ("v z enter v z enter", set()),
        ("space up space", {Change.MOVED}),
        ("a space", {Change.ADDED}),
        ("L", {Change.LOSS}),
        ("x u", set()),
    ],
)
def test_what_the_user_has_changed(keys, wanted):
    assert changes_in(Player(from_file("data.csv")).press(keys).doc) == wanted


def test_the_classrooms_own_line_is_no_change():
    assert not changes_in(from_sample().doc)


@pytest.mark.parametrize("keys", ["x", "v z enter", "w"])
@pytest.mark.parametrize("formula", [None, "y ~ x"])
def test_a_mere_look_does_not_hide_work(keys, formula):
    look = from_file("data.csv", formula)
    assert not autosave.would_hide_work(look.doc)
    keep(Player(look).press(keys).state)
    assert autosave.would_hide_work(look.doc)
    assert not autosave.would_hide_work(from_sample("cars").doc)


def test_a_formula_given_at_launch_is_hidden_only_by_another():
    keep(from_file("data.csv", "y ~ z"))
    assert autosave.would_hide_work(from_file("data.csv").doc)
    assert not autosave.would_hide_work(from_file("data.csv", "y ~ x + z").doc)


def test_only_old_copies_without_work_are_tidied_away():
    with_work = [keep(Player(from_file("data.csv")).press(keys).state) for keys in ("x", "v z enter")]
    for _ in range(35):
        keep(from_sample("cars"))
    autosave.tidy()
    assert all(path.exists() for path in with_work) and len(list(autosave.copies())) == 32


def test_a_version_1_copy_is_resumed_and_never_tidied_away():
    shutil.copytree(Path(__file__).with_name("version_1"), autosave.folder())
    old = autosave.folder() / "exploration.json"
    assert resuming.resume_latest(ReadOptions(), None).request.formula.text == "y ~ x + g"
    os.utime(old, (0, 0))
    for _ in range(35):
        keep(from_sample("cars"))
    autosave.tidy()
    assert old.exists()


def test_a_file_is_resumed_by_its_name_or_once_moved_by_its_content():
    keep(Player(from_file("data.csv")).press("x").state)
    keep(from_sample("cars"))
    assert list(resumed("data.csv", DATA + b"6,1,12\n").request.edits.excluded) == [0]
    assert list(resumed("moved.csv", DATA).request.edits.excluded) == [0]


@pytest.mark.parametrize("keys", ["a space", "x", "space up space"])
def test_edits_of_piped_data_are_not_applied_to_other_data(keys):
    edited = Player(piped(DATA)).press(keys).state
    keep(edited)
    assert resumed("-", DATA).request.edits == edited.request.edits
    assert resumed("-", DATA + b"6,1,12\n").request.data.has_changed
    with pytest.raises(InputError, match="no earlier exploration of piped data"):
        resumed("-", OTHER_DATA)


def test_a_model_alone_carries_over_to_piped_data_with_the_same_columns():
    keep(piped(DATA, "y ~ log(z)"))
    assert resumed("-", OTHER_DATA).request.formula.text == "y ~ log(z)"
    with pytest.raises(InputError, match="no earlier exploration"):
        resumed("-", OTHER_DATA.replace(b"x,z", b"a,b"))


def test_a_copy_that_took_a_repeated_header_for_a_row_is_found_behind_another():
    fixtures = Path(__file__).with_name("version_2")
    older = autosave.new_path()
    autosave.write_privately(older, (fixtures / "stacked.json").read_bytes())
    os.utime(older, (0, 0))
    keep(Player(from_file("data.csv")).press("x").state)
    shutil.copy(fixtures / "stacked.csv", "moved.csv")
    assert resumed("moved.csv", Path("moved.csv").read_bytes()).request.edited_rows.excluded == [9, 12]
