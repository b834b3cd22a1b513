"""Where each pane is on the screen. Commands need this too: a drag moves a point by one cell."""

from tui_regress.base.cache import cached
from tui_regress.base.rect import Rect, Size
from tui_regress.state.state import State
from tui_regress.views import arrangements, lesson_layout, panes
from tui_regress.views.pages import FIT, page_of
from tui_regress.views.panes import PaneId

_SMALLEST_FULL_SIZE = Size(72, 20)  # below this, the focused pane is shown alone
_TAB_ROWS = 1
_HINT_ROWS = 1
_OPTION_ROWS = 1


def has_options_line(state: State) -> bool:
    """A filter, weights and clusters are named in the user's own words, which need a line under the tabs."""
    request = state.request
    return bool(request.where or request.weights or request.errors.clusters)


def page_area(state: State) -> Rect:
    """Between the tabs and the hints, less the line of options and the lesson's strip."""
    top = _TAB_ROWS + _OPTION_ROWS if has_options_line(state) else _TAB_ROWS
    height = state.size.height - top - _HINT_ROWS
    if state.lesson:
        height -= lesson_layout.strip_rows(state, state.lesson.progress)
    return Rect(0, top, state.size.width, max(height, 0))


@cached(keep=2)
def focus_order(state: State) -> tuple[PaneId, ...]:
    return page_of(state).focus_order(state)


def focused_pane(state: State) -> PaneId:
    order = focus_order(state)
    return order[state.view.focus % len(order)]


@cached(keep=2)
def pane_areas(state: State) -> dict[PaneId, Rect]:
    """Of the panes on screen."""
    area = page_area(state)
    is_small = state.size.width < _SMALLEST_FULL_SIZE.width or state.size.height < _SMALLEST_FULL_SIZE.height
    if state.view.maximised or is_small:
        return {focused_pane(state): area}
    step = state.lesson.progress.step if state.lesson else None
    if step and step.goal_fills_page and page_of(state) is not FIT:
        return {focused_pane(state): area}
    if step and step.enlarges_picture and page_of(state) is FIT:
        enlarged = lesson_layout.enlarged_fit(state, area, focus_order(state))
        if focused_pane(state) in enlarged:
            return enlarged
    return page_of(state).arrange(state, area)


def data_pane_area(state: State) -> Rect:
    """Of the Fit page's plot, whichever page is showing, less the rows that its key and notes take."""
    if focused_pane(state) != panes.DATA:
        state = state.with_view(page=FIT.name, focus=0)
    areas = pane_areas(state)
    return areas[panes.DATA].cut_bottom(arrangements.rows_under_data(state, areas))[0]


def map_area(state: State) -> Rect:
    """Of the loss map, which is showing, less the rows that its titles and key take."""
    areas = pane_areas(state)
    return areas[panes.LOSS_MAP].cut_bottom(arrangements.rows_under_map(state, areas))[0]


def screenful(count: int, cursor: int, room: int) -> range:
    """The part of a list that shows, with the cursor in it. Turning a page sends fewer bytes than scrolling does."""
    room = max(room, 1)
    top = max(min(cursor // room * room, count - room), 0)
    return range(top, min(top + room, count))
