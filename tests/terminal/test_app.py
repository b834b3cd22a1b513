"""The Textual app through its pilot, and the session's handling of slow work."""

import asyncio
import threading

import numpy as np
import pytest

from tests.driving import Player, expanded
from tests.live import Live
from tests.states import from_columns, from_sample
from tui_regress.base.progress import tick
from tui_regress.base.records import replace
from tui_regress.base.rect import Size
from tui_regress.base.terminal_style import TerminalStyle, terminal_style
from tui_regress.draw.encode import plain_lines
from tui_regress.regression import results
from tui_regress.ui import link
from tui_regress.ui.app import Explorer


def test_a_journey_through_the_pilot():
    async def journey():
        app = Explorer(from_sample("duncan"), TerminalStyle())
        async with app.run_test(size=(100, 30)) as pilot:
            await pilot.press("i", "x", "v", "e", "d", "u", "enter", "W", "2")
            await pilot.resize_terminal(120, 40)
            await pilot.pause()
            return app, app.export_screenshot()

    app, picture = asyncio.run(journey())
    app.autosaver.close(None)
    assert app.crash is None and app.state.size == (120, 40)
    assert "Models&#160;tried" in picture and app.state.request.formula.text == "prestige ~ income + education"


def test_the_watcher_draws_and_keys_typed_ahead_make_one_frame(monkeypatch):
    frames = []

    async def journey():
        app = Explorer(from_sample(), TerminalStyle())
        async with app.run_test() as pilot:
            await pilot.pause()
            monkeypatch.setattr(app.frame_widget, "show", frames.append)
            app.type_keys(["w"] * 10)
            await pilot.pause()
            assert len(frames) == 1
            app.state = app.state.saying("Set from outside.")
        app.autosaver.close(None)

    asyncio.run(journey())
    first, second = ("\n".join(plain_lines(frame)) for frame in frames)
    assert "y = 0.8 x" in first and "Set from outside." in second


def test_a_session_fills_its_own_cache_alone():
    live = Live(from_sample("duncan")).turn("x")
    with live.session.cache.in_use():
        fitted = live.state.model
        assert live.state.model is fitted
    assert live.state.model is not fitted
    live.session.close()
    with live.session.cache.in_use():
        assert live.state.model is not fitted


@pytest.fixture
def large():
    a, b, e = np.random.default_rng(0).normal(size=(3, 60_000))
    return replace(from_columns("y ~ a + b", a=a, b=b, y=a - b + e), size=Size(100, 30))


@pytest.fixture
def gate(monkeypatch):
    """Holds up every pass for the rows' statistics until it is set."""
    opened = threading.Event()
    real = results.summarise_rows

    def held_up(*arguments):
        while not opened.wait(0.01):
            tick(0.5)
        return real(*arguments)

    monkeypatch.setattr(results, "summarise_rows", held_up)
    yield opened
    opened.set()


@pytest.mark.parametrize(
    "keys", ["i x i x", "space up*5 space n u", "L f w L", "N N 3 i x", "4 right 2 H down enter", "6 left space down x"]
)
def test_background_work_ends_where_doing_it_at_once_does(large, keys):
    live = Live(large).settle()
    player = Player(large, large.size)
    for key in expanded(keys):
        live.turn(key).settle()
        player.key(key, gap=0.0)
    assert live.screen == player.screen


def test_keys_typed_ahead_keep_their_order(large, gate):
    live = Live(large).settle().turn("i", "x")
    assert "Working" in live.screen and not live.state.request.edits.excluded
    gate.set()
    assert set(live.settle().state.request.edits.excluded) == {results.influence_ranking(large.doc.model)[0]}


def test_a_wait_can_be_overtaken_cancelled_or_quit(large, gate):
    live = Live(large).settle().turn("i")
    assert live.turn("6").state.view.page == "Rows"
    assert "Cancelled" in live.turn("escape").settle().screen and live.state.influence_place is None
    assert not live.turn("i", "q").effects and live.turn("q").effects == ["quit"]


def test_esc_cancels_a_wait_even_with_other_keys_bunched_behind_it(large, gate):
    live = Live(large).settle().turn("i").turn("escape", "6")
    assert live.state.view.page == "Rows" and live.state.influence_place is None


def test_ctrl_c_quits_a_wait_at_once_even_with_other_keys_bunched_behind_it(large, gate):
    assert Live(large).settle().turn("i").turn("x", "ctrl+c", "w").effects == ["quit"]


def test_a_stale_picture_is_marked_and_keys_go_on(large, gate):
    gate.set()
    live = Live(large).turn("3").settle()
    gate.clear()
    assert "working…" in live.turn("x").screen
    assert "working…" not in live.turn("1").settle().screen


def test_an_ambiguous_file_opened_in_the_app_offers_its_remedies(tmp_path):
    (tmp_path / "days.csv").write_text("when,y\n01/02/2024,1\n02/03/2024,4\n03/04/2024,2\n")
    player = Player().press("O enter").enter("days.csv")
    assert "How should this be read?" in player.screen
    assert player.press("enter").doc.model.fit.n == 3 and "date order" in player.press("d").screen


def test_a_typo_met_while_choosing_variables_can_be_treated_as_missing(tmp_path):
    (tmp_path / "typo.csv").write_text(
        "x,z,y\n" + "".join(f"{k},{k % 5},{k * k % 7}\n" for k in range(2, 30)) + "4,6..1,5\n"
    )
    player = Player().press("O enter").enter("typo.csv").press("x v z enter")
    assert "6..1" in player.screen
    assert (player.press("enter").request.formula.text, player.doc.model.fit.n) == ("y ~ x + z", 27)


def test_frames_wait_for_a_terminal_that_has_fallen_behind(monkeypatch):
    monkeypatch.setattr(link.time, "monotonic", lambda: 0.0)
    line = link.Link()
    assert line.sending(10) == "" and not line.delay()
    assert line.sending(50_000) == link.PROBE and line.delay()
    line.answered()
    assert not line.delay() and not line.awaits_answer


def test_a_terminal_that_never_answers_is_not_waited_for_twice(monkeypatch):
    line = link.Link()
    line.probe()
    later = link.time.monotonic() + 60
    monkeypatch.setattr(link.time, "monotonic", lambda: later)
    line.wait_for_answers()
    assert not line.awaits_answer


@pytest.mark.parametrize(
    ("term", "depth"),
    [("vte-256color", 256), ("vte", 16), ("vt100", 0), ("vt220", 0), ("xterm-mono", 0), ("linux", 8), ("foot", 256)],
)
def test_colours_follow_the_name_of_the_terminal(term, depth, monkeypatch):
    monkeypatch.setenv("TERM", term)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("COLORTERM", raising=False)
    assert terminal_style().depth == depth
