from collections import Counter
from pathlib import Path

from tests.driving import Player
from tests.manual import key_page
from tests.states import from_sample
from tui_regress.commands.table import COMMANDS
from tui_regress.views.pages import PAGES


def test_no_key_is_bound_twice_in_one_place():
    bound = Counter(
        (scope, key)
        for command in COMMANDS
        for binding in command.bindings
        for scope in command.scopes
        for key in binding.keys
    )
    assert [place for place, count in bound.items() if count > 1] == []


def test_help_lists_every_command():
    entries = Player().press("?").state.dialog.entries
    assert {(" ".join(command.keys_shown), command.summary) for command in COMMANDS} <= set(entries)


def test_the_palette_runs_a_command_from_another_view():
    player = Player().press("6 : s n a p enter")
    assert player.state.view.page == "Fit" and player.hand.yours == player.hand.bowl.best


def test_the_palette_goes_to_the_pane_that_a_command_needs():
    player = Player().press(":").key("paste value to predict").key("enter")
    assert (player.state.view.page, player.state.view.focus, player.state.dialog.title) == ("Model", 1, "Predict")


def test_the_palette_leaves_out_what_needs_a_mode_or_a_cursor():
    def labels(keys):
        state = Player().press(keys).state
        return {item.label for item in state.dialog.items}

    assert not {"Drop it", "Return to it", "Next step of the lesson", "Command palette"} & labels(":")
    assert "Drop it" in labels("space :")
    assert "Return to it" in labels("2 tab tab :")


def test_each_page_has_its_number_key_and_a_command_for_each_of_its_hints():
    for number, page in enumerate(PAGES, start=1):
        assert Player().press(str(number)).state.view.page == page.name
        assert set(page.hints) <= {command.hint for command in COMMANDS}


def test_a_key_of_another_view_says_where_it_works():
    assert "Fit view" in Player().press("2 w").screen


def test_hints_follow_the_focus():
    player = Player()
    assert "space grab" in player.lines[-1] and "q quit" in player.lines[-1]
    assert "space drop" in player.press("space").lines[-1]
    assert "arrows walk" in player.press("tab tab").lines[-1]


def test_the_manuals_key_page_is_up_to_date():
    page = Path(__file__).parents[2] / "docs" / "keys.md"
    assert page.read_text(encoding="utf-8") == key_page(), "run: python -m tests.manual"


def test_the_palette_starts_with_what_works_here():
    def keys_in_palette(page):
        player = Player(from_sample("penguins", "body_mass_g ~ sex")).press(f"{page} :")
        return [item.detail for item in player.state.dialog.items]

    assert keys_in_palette(1).index("F") < keys_in_palette(1).index("w")
    assert keys_in_palette(7).index("F") < keys_in_palette(7).index("N")
