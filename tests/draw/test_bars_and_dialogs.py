"""What stays in sight around the pages, and what a menu shows."""

import pytest

from tests.driving import Player
from tests.states import from_sample
from tui_regress.base.rect import Size
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.draw.encode import plain_lines
from tui_regress.draw.printed_plot import printed_plot
from tui_regress.draw.screen import compose
from tui_regress.state.dialogs import Menu, MenuItem

WARNING = "Your work is not being saved: No space left on device."
ADVICE = " ".join(f"word{number}" for number in range(130))


def showing_menu(size=(80, 24), **fields):
    items = [MenuItem(f"remedy {number}", "", lambda state: state) for number in range(3)]
    return Player(from_sample().with_dialog(Menu("Cannot read it", items, **fields)), size)


@pytest.mark.parametrize("keys", ["1", "2", "3", "4", "5", "6", "x", "?", "v", "F", "Q", "z"])
def test_a_warning_shows_whole_and_hides_nothing_below_the_tabs(keys):
    player = Player().press(keys)
    lines = plain_lines(compose(player.state, warning=WARNING))
    assert WARNING in lines[0]
    assert player.state.view.page in lines[0]
    assert lines[1:] == player.lines[1:]


def test_a_warning_leaves_all_the_tabs_where_there_is_room():
    top_line = plain_lines(compose(Player(size=(140, 42)).state, warning=WARNING))[0]
    assert "6 Rows" in top_line and WARNING in top_line


def test_the_border_names_every_change():
    player = Player(size=(140, 42)).press("n space up enter right x H down*2 enter L")
    assert " excluded · 1 moved · noise ×1 · HC3 · absolute loss ─" in player.lines[-2]
    assert "absolute loss in Fit only" in player.press("2").lines[-2]


def test_a_menu_shows_its_excerpt_as_text_under_what_it_is_about():
    excerpt = ((9, "a\tb"), (10, "\x1b[2J"), (11, "x" * 500))
    lines = showing_menu(about="Line 10 is short.", excerpt=excerpt).lines
    top = next(row for row, line in enumerate(lines) if "Line 10 is short." in line)
    assert lines[top + 1].startswith("│  9 │ a\\tb ")
    assert lines[top + 2].startswith("│ 10 │ \\x1b[2J ")
    assert lines[top + 3] == f"│ 11 │ {'x' * 70}… │"


def test_long_advice_shows_whole_and_the_excerpt_gives_way_before_the_choices_do():
    excerpt = tuple((number, "some,cells") for number in range(1, 20))
    player = showing_menu(about=ADVICE, excerpt=excerpt)
    assert ADVICE in player.words
    assert "1 │ some,cells" in player.screen
    assert "remedy 0" in player.screen and "remedy 2" in player.screen


def test_a_word_of_advice_longer_than_a_line_is_not_cut():
    path = "/folder" * 20
    assert path in showing_menu(about=f"Try {path}").words.replace(" ", "")


@pytest.mark.parametrize("size", [(1, 1), (5, 3), (20, 6)])
def test_a_menu_and_a_warning_stay_inside_a_tiny_screen(size):
    state = showing_menu(size, about=ADVICE, excerpt=((1, "世界"),)).state
    assert compose(state, warning=WARNING).chars.shape == (size[1], size[0])


def test_the_printed_plot_has_the_fit_and_no_selection():
    lines = plain_lines(printed_plot(from_sample("cars"), Size(60, 20), TerminalStyle()))
    assert len(lines) == 20 and {len(line) for line in lines} == {60}
    assert "dist against speed" in lines[0] and "⠶⠶ least squares" in lines[-1]
    assert "◉" not in "".join(lines)
