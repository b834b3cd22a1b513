"""Help, Enter and the keys that clear: what someone with no manual tries first."""

import pytest

from tests.driving import Player
from tests.states import from_sample
from tui_regress.base.records import replace
from tui_regress.commands.bindings import binding_in
from tui_regress.commands.scopes import Mode
from tui_regress.views.layout import focus_order, focused_pane
from tui_regress.views.pages import PAGES, page_of

SCREENS = [*(str(number) for number in range(1, len(PAGES) + 1)), "N"]


def help_of(state):
    page = page_of(state)
    return page.pane_help.get(focused_pane(state).kind, page.help)


@pytest.mark.parametrize("keys", SCREENS)
def test_help_opens_on_all_that_it_says_of_this_screen(keys):
    player = Player().press(keys)
    about = help_of(player.state)
    words = player.press("?").words
    for text in (about.shows, *about.keys.values(), *about.words.values(), "every key"):
        assert text in words


@pytest.mark.parametrize("keys", SCREENS)
def test_the_keys_that_help_starts_with_work_there(keys):
    state = Player().press(keys).state
    scopes = [focused_pane(state).kind, page_of(state), Mode.ALWAYS]
    for key in " ".join(help_of(state).keys).replace("arrows", "up").split():
        assert binding_in(scopes, key), key


@pytest.mark.parametrize("size", [(80, 24), (140, 42)])
@pytest.mark.parametrize("keys", SCREENS)
@pytest.mark.parametrize(
    ("sample", "formula"), [("classroom", None), ("duncan", "prestige ~ income + type"), ("cars", "dist ~ 1")]
)
def test_enter_does_something_in_every_pane(sample, formula, keys, size):
    start = Player(from_sample(sample, formula), size).press(keys).state
    for focus in range(len(focus_order(start))):
        before = replace(start, message="").with_view(focus=focus)
        player = Player(before, size)
        shown = (player.screen, player.frame.inks.tolist())
        assert (player.key("enter").screen, player.frame.inks.tolist()) != shown, focused_pane(before)
        assert "That key works in" not in player.state.message


def test_enter_offers_what_can_be_done_with_the_selected_row():
    player = Player(from_sample("duncan")).press(".*5 enter")
    assert "Selected: row 6 (minister)" in player.words
    assert list(player.press("down enter").request.edits.excluded) == [5]
    assert "Restore it" in player.press("4 enter").words
    assert not player.press("x").request.edits.excluded
    assert player.press("enter enter").state.view.page == "Rows"


def test_enter_on_a_plain_term_plots_it():
    player = Player(from_sample("duncan", "prestige ~ income + education")).press("2 down enter")
    assert (player.state.view.page, player.doc.predictor) == ("Fit", "education")


@pytest.mark.parametrize("opening", [":", "O", "e", "v", "7 /"])
def test_a_search_is_cleared_as_a_prompt_is(opening):
    player = Player().press(opening).key("paste two words")
    assert player.press("ctrl+w").state.dialog.query == "two "
    assert player.press("ctrl+u").state.dialog.query == ""
