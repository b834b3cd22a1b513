import json
import random
import shutil
from pathlib import Path

import pytest

from tests.driving import Player, from_sample
from tui_regress import InputError
from tui_regress.files.options import ReadOptions
from tui_regress.model import kept, saved
from tui_regress.model.opening import open_file

VERSION_1 = Path(__file__).with_name("version_1")
DATA = "name,x,y\nsecret-a,1,2.25\nsecret-b,2,4.75\nsecret-c,3,5.125\nsecret-d,4,9.5\nsecret-e,5,9.875\n"


@pytest.fixture
def player(tmp_path):
    (tmp_path / "data.csv").write_text(DATA)
    return Player(open_file("data.csv", ReadOptions())).press(". x . space up space s").enter("work.json")


def reopened(path="work.json"):
    return open_file(str(path), ReadOptions())


@pytest.mark.parametrize(
    "keys", ["w b n a up space", "v e d u enter t c + 2 tab right", "L g g m r 4 right", "N N 6 left space"]
)
def test_a_saved_exploration_opens_on_the_same_screen(keys):
    player = Player(from_sample("duncan")).press(keys).press("s enter")
    assert Player(reopened("duncan-exploration.json")).lines[:-1] == player.lines[:-1]


def test_a_version_1_file_opens_whole():
    state = reopened(VERSION_1 / "exploration.json")
    doc, edits = state.doc, state.doc.edits
    assert (doc.formula.text, doc.robust, doc.loss, doc.data.has_changed) == ("y ~ x + g", True, "Huber", False)
    assert (edits.excluded, edits.changed, edits.added, len(edits.noise), len(doc.trail)) == ({1}, {2, 8}, 1, 1, 2)
    assert doc.model.fit.coefficients == pytest.approx([1.713144565, 1.397441845, -0.109700375])
    written, original = json.loads(saved.encode(state)), json.loads((VERSION_1 / "exploration.json").read_text())
    assert original["view"].items() <= written["view"].items() and original["line"] == written["line"]


def test_the_file_holds_no_data(player):
    text = saved.encode(player.state.with_doc(line=None)).decode()
    assert not any(cell in text for cell in ("secret", "2.25", "4.75", "5.125", "9.875"))


def test_a_folder_can_be_moved_with_its_data(player, tmp_path):
    (tmp_path / "moved").mkdir()
    for name in ("data.csv", "work.json"):
        shutil.move(name, "moved")
    assert reopened("moved/work.json").doc.edits == player.doc.edits


def test_another_layout_of_the_same_values_is_no_change(player, tmp_path):
    (tmp_path / "data.csv").write_text(DATA.replace(",", ";").replace(".", ","))
    assert not reopened().doc.data.has_changed


def test_when_rows_are_appended_the_edits_stay_and_the_change_is_stated(player, tmp_path):
    (tmp_path / "data.csv").write_text(DATA + "f,6,11\n")
    assert reopened().doc.edits == player.doc.edits and "has changed" in reopened().message


def test_a_new_column_does_not_unsettle_the_edits(player, tmp_path):
    (tmp_path / "data.csv").write_text(DATA.replace("\n", ",7\n").replace("y,7", "y,z"))
    assert reopened().doc.edits == player.doc.edits


def test_a_mere_look_does_not_hide_edited_work(player):
    look = open_file("data.csv", ReadOptions())
    assert not kept.would_hide_work(look)
    kept.keep(player.state, kept.new_path())
    assert kept.would_hide_work(look) and not kept.would_hide_work(from_sample("cars"))


def test_no_edit_lands_on_another_row(player, tmp_path):
    (tmp_path / "data.csv").write_text(DATA.replace("y\n", "y\nfirst,0,1\n"))
    state = reopened()
    assert not state.doc.edits.excluded and not state.doc.edits.cells and "not applied to rows 2, 3" in state.message


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda text: text[:300], "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
        (lambda text: text.replace('"added": 0', '"added": 999999999999'), "damaged"),
        (lambda text: text.replace("data.csv", "\\u0000"), "not at"),
        (lambda text: text.replace("data.csv", "\\ud800"), "not at"),
        (lambda text: text.replace('"yaw": 35', '"yaw": "left"'), "damaged"),
        (lambda text: text.replace('"y ~ x"', "\"y ~ __import__('os')\""), "character"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_message(player, tmp_path, damage, said):
    (tmp_path / "work.json").write_text(damage((tmp_path / "work.json").read_text()))
    with pytest.raises(InputError, match=said):
        reopened()


ODD_VALUES = [None, -1, 0, 3, 10**30, -1e308, 1e308, 5e-324, "", "x", "\ud800", "\0", [], {}, [["g", 7.5]], True]


def mutated(value, chance):
    if isinstance(value, dict | list) and value and chance.random() < 0.9:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value = value.copy()
        value[key] = mutated(value[key], chance)
        return value
    return chance.choice(ODD_VALUES)


def opens_or_is_refused(seed):
    chance, fields = random.Random(seed), json.loads((VERSION_1 / "exploration.json").read_text())
    fields |= {"relative_path": "", "source": fields["source"] | {"name": str(VERSION_1 / "data.csv")}}
    for _ in range(chance.choice([1, 1, 2])):
        fields = mutated(fields, chance)
    Path("fuzzed.json").write_text(json.dumps(fields))
    try:
        player = Player(reopened("fuzzed.json"))
    except InputError as error:
        return str(error)
    return [
        player.key(key).screen
        for key in ["1", "w", "+", "N", "space", "up", "2", "tab", "right", "3", "4", "5", "6", "1"]
    ]


def test_any_saved_file_opens_or_is_refused():
    assert all(opens_or_is_refused(seed) for seed in (*range(120), 6007))


def test_only_old_copies_without_edits_are_tidied_away(player):
    edited = kept.new_path()
    kept.keep(player.state, edited)
    for _ in range(35):
        kept.keep(from_sample("cars"), kept.new_path())
    kept.tidy()
    assert edited.exists() and len(list(kept.explorations())) in (30, 31)
