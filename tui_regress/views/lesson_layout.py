"""How a lesson shares the screen: its strip of text, and the picture that a step is about."""

from functools import lru_cache

from tui_regress.base.rect import Rect
from tui_regress.base.text import wrap_whole
from tui_regress.state.dialogs import Menu, Prompt
from tui_regress.state.lesson import Progress, Step
from tui_regress.state.state import State
from tui_regress.views import panes
from tui_regress.views.panes import PaneId

_WIDEST_TEXT = 128
_MARGINS = 2
_TITLE_ROWS = 1
_FEWEST_ROWS_FOR_WHOLE_STRIP = 20  # of the screen, less the dialog's
_SIDEBAR_SHARE = 0.4
_FIGURE_ROWS = 7


def strip_lines(paragraph: str, screen_width: int) -> list[str]:
    if not paragraph:
        return []
    return wrap_whole(paragraph, max(min(screen_width - _MARGINS, _WIDEST_TEXT), 1))


@lru_cache(maxsize=4)
def text_rows(step: Step, screen_width: int) -> int:
    """Enough for all that the step can say, so that the picture holds still while it is played."""
    return max(sum(len(strip_lines(text, screen_width)) for text in screen) for screen in step.screens)


def strip_rows(state: State, progress: Progress) -> int:
    size = state.size
    if shows_task_alone(state, progress):
        return min(len(strip_lines(progress.step.task, size.width)), size.height // 2)
    return min(_TITLE_ROWS + text_rows(progress.step, size.width), size.height // 2)


def shows_task_alone(state: State, progress: Progress) -> bool:
    """Beside a docked dialog, where the whole strip would leave the picture too few rows."""
    is_docked = isinstance(state.dialog, Menu | Prompt) and state.dialog.docked
    has_task = bool(progress.step.task) and not progress.awaits_prediction
    return is_docked and has_task and state.size.height < _FEWEST_ROWS_FOR_WHOLE_STRIP


def enlarged_fit(state: State, area: Rect, order: tuple[PaneId, ...]) -> dict[PaneId, Rect]:
    """The plot alone; or, while the map shows, a large map beside a small plot and the figures."""
    if panes.LOSS_MAP not in order:
        return {panes.DATA: area}
    loss_map, sidebar = area.cut_right(round(area.width * _SIDEBAR_SHARE))
    figure_rows = _FIGURE_ROWS + 1 if state.view.pivot_at_mean else _FIGURE_ROWS  # for the height at the mean
    plot, figures = sidebar.cut_bottom(figure_rows)
    return {panes.LOSS_MAP: loss_map, panes.DATA: plot, panes.FIGURES: figures}
