"""Commands that move between pages and panes."""

from tui_regress.base.records import replace
from tui_regress.commands.direction import Direction
from tui_regress.state.state import State
from tui_regress.views.layout import focus_order
from tui_regress.views.pages import Page, page_of


def show_page(state: State, page: Page) -> State:
    if page is page_of(state):
        return state
    return _not_panning(state.with_view(page=page.name, focus=0))


def step_pane(state: State, count: int) -> State:
    focus = (state.view.focus + count) % len(focus_order(state))
    return _not_panning(state.with_view(focus=focus))


def step_card(state: State, direction: Direction) -> State:
    return step_pane(state, direction.list_step)


def toggle_maximised(state: State) -> State:
    return state.with_view(maximised=not state.view.maximised)


def cancel(state: State) -> State:
    return _not_panning(state.with_view(maximised=False))


def _not_panning(state: State) -> State:
    return replace(state, panning=False)
