from collections import Counter
from pathlib import Path

from tests.driving import Player
from tests.manual import key_page
from tui_regress.commands.table import COMMANDS


def test_no_key_is_bound_twice_in_one_place():
    bound = Counter(
        (scope, key)
        for command in COMMANDS
        for binding in command.bindings()
        for scope in command.scopes.split()
        for key in filter(None, (binding.key, command.alias(binding.key)))
    )
    assert [place for place, count in bound.items() if count > 1] == []


def test_help_lists_every_command():
    entries = Player().press("?").state.dialog.entries
    assert {(command.keys_shown, command.summary) for command in COMMANDS} <= set(entries)


def test_the_palette_runs_a_command_from_another_view():
    player = Player().press("6 : s n a p enter")
    assert player.state.view.page == "Fit" and player.hand.yours == player.hand.bowl.best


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
