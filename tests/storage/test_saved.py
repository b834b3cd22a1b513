import json
import random
import shutil
from pathlib import Path

import pytest
from msgspec.structs import fields

from tests.driving import Player
from tests.states import from_file, from_sample
from tui_regress import InputError
from tui_regress.base.records import replace
from tui_regress.base.window import Span, Window
from tui_regress.files.options import ReadOptions
from tui_regress.state.changes import changes_in
from tui_regress.state.view import SortOrder, Target, View, ViewChanges
from tui_regress.storage import saved, schema
from tui_regress.storage.restoring import restore

VERSION_1 = Path(__file__).with_name("version_1")
VERSION_2 = Path(__file__).with_name("version_2")
DATA = "name,x,y\nsecret-a,1,2.25\nsecret-b,2,4.75\nsecret-c,3,5.125\nsecret-d,4,9.5\nsecret-e,5,9.875\n"


@pytest.fixture
def player(tmp_path):
    (tmp_path / "data.csv").write_text(DATA)
    return Player(from_file("data.csv")).press(". x . space up space s").enter("work.json")


def reopened(path="work.json"):
    return from_file(path)


@pytest.mark.parametrize(
    "keys", ["w b n down a up space", "v e d u enter t c + 2 tab right", "L g g m r 4 right", "N N 6 left space"]
)
def test_a_saved_exploration_opens_on_the_same_screen(keys):
    player = Player(from_sample("duncan")).press(keys).press("s enter")
    assert Player(reopened("duncan-exploration.json")).lines[:-1] == player.lines[:-1]


@pytest.mark.parametrize("folder", [VERSION_1, VERSION_2])
def test_a_file_of_each_released_version_opens_whole(folder):
    state = reopened(folder / "exploration.json")
    doc = state.doc
    request = state.request
    edits = request.edits
    assert (request.formula.text, request.errors.kind, doc.loss) == ("y ~ x + g", "hc3", "Huber")
    assert not request.data.has_changed
    assert (list(edits.excluded), list(edits.changed), edits.added, len(edits.noise)) == ([1], [2, 8], 1, 1)
    assert doc.model.fit.coefficients == pytest.approx([1.713144565, 1.397441845, -0.109700375])
    assert (doc.chosen_predictor, doc.line.slope, doc.line.y) == ("x", 1.5712297140672256, 0.5175268528836405)
    assert [line.slope for line in doc.descent_trail] == [1.475, 1.6581862933337586]
    assert state.view == View(
        selected=8,
        window=Window(Span(0.6499999999999995, 8.350000000000001), Span(2.9519305525855, 14.620908285518412)),
        map_window=Window(Span(-0.5, 3.5), Span(-8.0, 12.0)),
        pivot_at_mean=False,
        show_bands=True,
        group_cursor=1,
        held=(("x", 5.5),),
        tried=("y ~ x", "y ~ x + g"),
        tried_cursor=1,
    )


@pytest.mark.parametrize(
    ("name", "coefficients"), [("code", [-238.032691207, 11.392504291]), ("blank", [2.764979592, 0.738448980])]
)
def test_a_version_1_file_opens_whole_though_its_data_is_read_by_other_rules_today(name, coefficients):
    state = reopened(VERSION_1 / "old_rules" / f"{name}.json")
    assert not state.request.data.has_changed and state.model.fit.coefficients == pytest.approx(coefficients)
    Path("again.json").write_bytes(saved.encode(state))
    assert reopened("again.json").model.fit.coefficients == pytest.approx(coefficients)


def test_every_field_of_a_version_1_view_reaches_its_new_name():
    old = json.loads((VERSION_1 / "exploration.json").read_text())
    old["view"] |= {"step": 1, "rate": 2, "previewing": True, "group": 3, "term": 4, "pair": 5, "nearness": 6}
    old["view"] |= {"column": 7, "sort": ["data:x", True], "page": "Rows"}
    view = saved.decode(json.dumps(old).encode(), Path("old.json")).view
    assert (view.step_notches, view.rate_notches, view.show_influence, view.group_cursor) == (1, 2, True, 3)
    assert (view.coefficient_cursor, view.second_axis_cursor, view.zoom_notches, view.column_cursor) == (4, 5, 6, 7)
    assert (view.sort, view.page) == (("data:x", True), "Rows")


def test_the_migration_says_what_was_changed_as_the_program_does():
    path = VERSION_1 / "exploration.json"
    assert set(saved.decode(path.read_bytes(), path).changes) == changes_in(reopened(path).doc)


def test_a_version_1_file_with_an_unknown_field_is_refused():
    old = json.loads((VERSION_1 / "exploration.json").read_text()) | {"weights": "w"}
    with pytest.raises(InputError, match="weights"):
        saved.decode(json.dumps(old).encode(), Path("old.json"))


def test_a_version_1_category_survives_a_line_appended_with_a_new_first_level():
    shutil.copytree(VERSION_1, "old")
    with open("old/data.csv", "a") as file:
        file.write("yew,9,arid,12.5\n")
    model = reopened("old/exploration.json").model
    assert model.data.table.column("g").levels[int(model.data.cell("g", 9))] == "dry"


def test_every_field_of_the_view_is_saved_and_can_be_changed():
    window = Window(Span(1.0, 2.0), Span(3.0, 4.0))
    others = {"page": "Rows", "window": window, "map_window": window, "pivot_at_mean": True, "adjuster": "b"}
    others |= {"residuals": "off", "held": (("x", 1.0),), "tried": ("y ~ 1",), "sort": SortOrder("row", True)}
    others |= {"open_term": "g", "target": Target("x", 2.0), "highlighted_column": "x"}
    for field in fields(View):
        if field.name not in others:
            others[field.name] = not field.default if isinstance(field.default, bool) else field.default + 2
    state = replace(from_sample(), view=View(**others))
    assert restore(saved.decode(saved.encode(state), Path("work.json")), state.request.data).view == state.view
    assert ViewChanges.__annotations__ == View.__annotations__


def test_every_reading_option_is_saved():
    assert schema.SavedOptions.__struct_fields__ == tuple(field.name for field in fields(ReadOptions))


def test_the_file_holds_no_data(player):
    text = saved.encode(player.state.with_doc(player.doc.with_line(None))).decode()
    assert not any(cell in text for cell in ("secret", "2.25", "4.75", "5.125", "9.875"))


def test_a_folder_can_be_moved_with_its_data(player, tmp_path):
    (tmp_path / "moved").mkdir()
    for name in ("data.csv", "work.json"):
        shutil.move(name, "moved")
    assert reopened("moved/work.json").request.edits == player.request.edits


def test_another_layout_of_the_same_values_is_no_change(player, tmp_path):
    (tmp_path / "data.csv").write_text(DATA.replace(",", ";").replace(".", ","))
    assert not reopened().request.data.has_changed


def test_when_rows_are_appended_the_edits_stay_and_the_change_is_stated(player, tmp_path):
    (tmp_path / "data.csv").write_text(DATA + "f,6,11\n")
    assert reopened().request.edits == player.request.edits and "has changed" in reopened().message


def test_a_new_column_does_not_unsettle_the_edits(player, tmp_path):
    (tmp_path / "data.csv").write_text(DATA.replace("\n", ",7\n").replace("y,7", "y,z"))
    assert reopened().request.edits == player.request.edits


def test_a_renamed_column_takes_the_formula_and_the_edits_with_it(player, tmp_path):
    (tmp_path / "data.csv").write_text(DATA.replace("x,y", "x,plant height"))
    state = reopened()
    assert state.request.formula.text == "`plant height` ~ x" and "y is named plant height" in state.message
    assert state.model.fit.coefficients == pytest.approx(player.state.model.fit.coefficients)


def test_a_column_that_is_gone_needs_another_formula_which_keeps_the_edits(player, tmp_path):
    (tmp_path / "data.csv").write_text(DATA.replace("x,y", "dose,y").replace("9.875", "11"))
    with pytest.raises(InputError, match=r"'x'.*give another formula"):
        reopened()
    assert from_file("work.json", "y ~ dose").request.edits == player.request.edits


def test_an_added_point_keeps_its_category_when_the_levels_change(tmp_path):
    (tmp_path / "data.csv").write_text("g,x,y\nwet,1,2\ndry,2,3\nwet,3,7\ndry,4,6\nwet,5,9\n")
    Player(from_file("data.csv", "y ~ x + g")).press("a space s").enter("work.json")
    (tmp_path / "data.csv").write_text("g,x,y\nwet,1,2\ndry,2,3\nwet,3,7\ndry,4,6.5\nwet,5,9\narid,6,1\n")
    model = reopened().model
    assert model.fit.n == 7 and model.data.table.column("g").levels[int(model.data.cell("g", 6))] == "wet"


def test_no_edit_lands_on_another_row(player, tmp_path):
    (tmp_path / "data.csv").write_text(DATA.replace("y\n", "y\nfirst,0,1\n"))
    state = reopened()
    assert (
        not state.request.edits.excluded
        and not state.request.edits.cells
        and "not applied to rows 2, 3" in state.message
    )


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda text: text[:300], "damaged"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer"),
        (lambda text: text.replace('"formula":', '"link": "logit", "formula":'), "newer.*link"),
        (lambda text: text.replace('"errors": {}', '"errors": {"kind": "hc9"}'), "newer.*hc9"),
        (lambda text: text.replace('"view": {', '"view": {"theme": 1,'), "newer.*theme"),
        (lambda text: text.replace('"formula":', '"added": 999999999999, "formula":'), "damaged"),
        (lambda text: text.replace("data.csv", "\\u0000"), "not at"),
        (lambda text: text.replace("data.csv", "\\ud800"), "not at"),
        (lambda text: text.replace('"view": {', '"view": {"yaw": "left",'), "damaged"),
        (lambda text: json.dumps({**json.loads(text), "view": {"zoom_notches": -360}}), "damaged.*zoom_notches"),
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


def opens_or_is_refused(folder, seed):
    chance = random.Random(seed)
    content = json.loads((folder / "exploration.json").read_text())
    content["source"]["name"] = str(folder / "data.csv")
    for _ in range(chance.choice([1, 1, 2])):
        content = mutated(content, chance)
    Path("fuzzed.json").write_text(json.dumps(content))
    try:
        player = Player(reopened("fuzzed.json"))
    except InputError as error:
        return str(error)
    return [
        player.key(key).screen
        for key in ["1", "w", "+", "N", "space", "up", "2", "tab", "right", "3", "4", "5", "6", "1"]
    ]


@pytest.mark.parametrize("folder", [VERSION_1, VERSION_2])
def test_any_saved_file_opens_or_is_refused(folder):
    assert all(opens_or_is_refused(folder, seed) for seed in (*range(120), 6007))


def test_an_exploration_that_took_a_repeated_header_for_a_row_keeps_its_rows():
    request = reopened(VERSION_2 / "stacked.json").request
    assert not request.data.has_changed
    assert request.data.source.options.keep == (10,)
    assert (len(request.table), request.edited_rows.excluded) == (17, [9, 12])
    assert len(from_file(VERSION_2 / "stacked.csv").request.table) == 16


def test_an_exploration_that_took_an_indented_comment_for_a_row_keeps_its_rows():
    request = reopened(VERSION_2 / "indented.json").request
    assert not request.data.has_changed
    assert request.data.source.options.keep == (1001,)
    assert (len(request.table), request.edited_rows.excluded) == (1401, [5, 1200])
    assert len(from_file(VERSION_2 / "indented.csv").request.table) == 1400
