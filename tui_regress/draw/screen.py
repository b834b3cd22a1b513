"""The whole screen, from a state."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

from tui_regress.base.background import Pending
from tui_regress.base.records import replace
from tui_regress.base.rect import Rect, Size
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.draw import bars, ink
from tui_regress.draw.frame import Frame
from tui_regress.draw.options_line import paint_options_line
from tui_regress.draw.pane import Painter, Pane, PaneMemory
from tui_regress.state.dialogs import Hint
from tui_regress.state.state import State
from tui_regress.views import layout
from tui_regress.views.pages import FIT, MODEL, PAGES, Page, page_of
from tui_regress.views.panes import PaneKind

_USUAL_STYLE = TerminalStyle()
_SMALLEST_PANE = Size(5, 3)
_PINNED_PAGE_HINTS = 2  # help and quit
_PINNED_DIALOG_HINTS = 1  # how to leave


def compose(
    state: State,
    memory: PaneMemory | None = None,
    status: Callable[[], str] = str,
    style: TerminalStyle = _USUAL_STYLE,
    warning: str = "",
    with_hints: bool = True,
) -> Frame:
    """`status` tells of work in progress, in place of the last message. `warning` shows whatever else does."""
    screen = Frame.blank(*state.size)
    page_state = _beside_docked_dialog(state)
    page_area = layout.page_area(page_state)
    _paint_panes(screen, page_state, memory or PaneMemory(), style)
    bars.paint_top_line(screen, state)
    if layout.has_options_line(state) and page_area.height:
        paint_options_line(screen.part(Rect(0, page_area.top - 1, screen.width, 1)), state)
    if page_area.height >= _SMALLEST_PANE.height:
        bars.paint_changes(screen.part(page_area), state)

    if state.lesson or state.dialog:
        screen = screen.copy()  # so that the panes are remembered without what lies over them
    if state.lesson:
        from tui_regress.draw.lesson_strip import paint_lesson

        paint_lesson(screen, page_state, state.lesson)
    if state.dialog:
        from tui_regress.draw.dialogs import paint_dialog

        dialog_hints = paint_dialog(screen, state, state.dialog)
        bars.paint_bottom_line(screen, status(), dialog_hints, _PINNED_DIALOG_HINTS)
    else:
        page_hints = _page_hints(state) if with_hints else []
        bars.paint_bottom_line(screen, status() or state.message, page_hints, _PINNED_PAGE_HINTS)
    if warning:
        bars.paint_warning(screen, state, warning)
    screen.blank_cut_characters()
    return screen


def _page_hints(state: State) -> list[Hint]:
    from tui_regress.commands.hints import hints

    return hints(state)


def _beside_docked_dialog(state: State) -> State:
    """The state to draw the page from: on a screen that is shorter by the dialog's rows."""
    if state.dialog is None:
        return state
    from tui_regress.draw.dialogs import docked_rows

    rows = docked_rows(state)
    if not rows:
        return state
    if page_of(state) in (FIT, MODEL):  # if one pane has to do, it is the plot or the coefficients
        state = state.with_view(focus=0)
    return replace(state, size=Size(state.size.width, state.size.height - rows))


def load_all_pages() -> None:
    """Imports all that `compose` imports late, so that no later key waits for it."""
    for page in PAGES:
        _painters(page)
    import_module("tui_regress.draw.dialogs")
    import_module("tui_regress.draw.lesson_strip")


@cache
def _painters(page: Page) -> dict[PaneKind, Painter]:
    """A page is imported when it is first shown, which keeps the first frame quick."""
    painters: dict[PaneKind, Painter] = import_module(f"tui_regress.draw.pages.{page.module}").PAINTERS
    return painters


def _paint_panes(screen: Frame, state: State, memory: PaneMemory, style: TerminalStyle) -> None:
    page = page_of(state)
    area = layout.page_area(state)
    focused = layout.focused_pane(state)
    for pane_id, rect in layout.pane_areas(state).items():
        if rect.width < _SMALLEST_PANE.width or rect.height < _SMALLEST_PANE.height:
            continue
        pane = Pane(
            state=state,
            id=pane_id,
            rect=rect,
            frame=screen.part(rect),
            focused=pane_id == focused,
            memory=memory,
            glyphs=style.glyphs,
            has_tints=style.has_tints,
            has_free_bottom_border=rect.left > 0 or rect.top + rect.height < area.top + area.height,
        )
        try:
            _painters(page)[pane_id.kind](pane)
        except Pending:
            _paint_pending(pane, memory.frames.get((page, pane_id)))
        else:
            memory.frames[page, pane_id] = pane.frame


def _paint_pending(pane: Pane, last: Frame | None) -> None:
    """While a result is computed the pane shows what it last did, faded and marked, and so never as current."""
    pane.frame.clear()
    if last is not None and last.rect == pane.frame.rect:
        pane.frame.paste(last)
        pane.frame.inks[:] = ink.FAINT
    pane.border("")
    pane.frame.caption([("working…", ink.ACCENT)], top=True)
