"""What surrounds every page: the tabs above, and below it the user's changes, the message and the hints."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.rect import Rect
from tui_regress.base.text import counted, shorten, width
from tui_regress.draw import ink
from tui_regress.draw.cell_codes import as_string
from tui_regress.draw.frame import Frame, Inked, total_width
from tui_regress.formula.terms import Formula
from tui_regress.regression.errors.table import error_tag
from tui_regress.regression.model import Model
from tui_regress.regression.notes import missing_count
from tui_regress.regression.row_selection import Reason
from tui_regress.state.changes import Change, changes_in
from tui_regress.state.dialogs import Hint
from tui_regress.state.state import State
from tui_regress.views.layout import has_options_line
from tui_regress.views.pages import PAGES, Page, page_of

_SEPARATOR = " · "
_NARROWEST_FOR_ALL_TABS = 64
_SHORTEST_NAME = 8
_MARGINS = 2  # of the text at the right of the tabs
_GAP_AFTER_MESSAGE = 3
_GAP_BETWEEN_HINTS = 2
_BARE_BORDER = re.compile("───|─?╯|╰")


class _Subject(NamedTuple):
    source: str
    formula: Formula
    row_count: int


def paint_top_line(screen: Frame, state: State) -> None:
    request = state.request
    model = if_ready(lambda: state.model)
    subject = _Subject(request.data.source.title, request.formula, model.fit.n if model else request.row_count)
    screen.paste(_top_line(page_of(state), subject, screen.width))


@cached(keep=2)
def _top_line(page: Page, subject: _Subject, cells: int) -> Frame:
    line = Frame.blank(cells, 1)
    tabs = _tabs(page, current_only=cells < _NARROWEST_FOR_ALL_TABS)
    room = cells - _write_tabs(line, tabs) - _MARGINS
    line.write_right(cells - 1, 0, _data_title(subject, room), ink.QUIET)
    return line


def paint_warning(screen: Frame, state: State, warning: str) -> None:
    """In the top line, which no message or dialog uses. The data's title gives way, and then the other tabs."""
    screen.part(Rect(0, 0, screen.width, 1)).clear()
    tabs = _tabs(page_of(state), current_only=False)
    if total_width(tabs) + width(warning) + _MARGINS > screen.width:
        tabs = _tabs(page_of(state), current_only=True)
    room = screen.width - _write_tabs(screen, tabs) - _MARGINS
    screen.write_right(screen.width - 1, 0, shorten(warning, room), ink.WARNING)


def _tabs(current: Page, current_only: bool) -> list[Inked]:
    tabs = []
    for number, page in enumerate(PAGES, 1):
        if page is current:
            tabs.append((f" {number} {page.name} ", ink.TAB))
        elif not current_only:
            tabs += [(f" {number}", ink.FOCUS), (f" {page.name} ", ink.PLAIN)]
    return tabs


def _write_tabs(screen: Frame, tabs: list[Inked]) -> int:
    """Returns the column after them."""
    column = 0
    for text, style in tabs:
        column = screen.write(column, 0, text, style)
    return column


def _data_title(subject: _Subject, room: int) -> str:
    """The source, the formula and the number of rows. What does not fit is left out whole, if anything else does."""
    rows = counted(subject.row_count, "row")
    source = subject.source
    formula = subject.formula.text
    more_telling = formula if len(subject.formula.terms) > 1 else source
    for parts in ([source, formula, rows], [more_telling, rows], [source, rows]):
        title = _SEPARATOR.join(part for part in parts if part)
        if width(title) <= room:
            return title
    name_room = room - len(rows) - len(_SEPARATOR)
    if name_room < _SHORTEST_NAME:
        return shorten(rows, room)
    return shorten(source, name_room) + _SEPARATOR + rows


def paint_changes(page: Frame, state: State) -> None:
    """In the bottom border. A pane's own caption there gives way whole, leaving no stub."""
    end = page.caption([(_SEPARATOR.join(_changes(state)), ink.ACCENT)])
    if end:
        stub = _BARE_BORDER.split(as_string(page.chars[-1, end:]))[0]
        border_ink = int(page.inks[-1, 0])
        page.write(end, page.height - 1, "─" * len(stub), border_ink)


def changes_width(state: State) -> int:
    return width(_SEPARATOR.join(_changes(state)))


def _changes(state: State) -> list[str]:
    """Whatever makes the result differ from a plain fit to the whole file."""
    request = state.request
    edits = request.edits
    changes = changes_in(state.doc)
    model = if_ready(lambda: state.model)
    parts = _left_out(model) if model else []
    if Change.EXCLUDED in changes:
        count = len(edits.excluded)
        which = f"row {min(edits.excluded) + 1}" if count == 1 else counted(count, "row")
        parts.append(f"{which} excluded")
    if Change.MOVED in changes:
        parts.append(f"{edits.moved_count} moved")
    if Change.ADDED in changes:
        parts.append(f"{edits.added} added")
    if Change.NOISE in changes:
        parts.append(f"noise ×{len(edits.noise)}")
    if Change.ERRORS in changes and not has_options_line(state):
        parts.append(error_tag(request))
    if Change.LOSS in changes:
        where = "" if page_of(state).shows_chosen_loss else " in Fit only"
        parts.append(f"{state.doc.loss} loss{where}")
    if request.table.notes:
        parts.append(f"{counted(len(request.table.notes), 'note')} on the file: d")
    return parts


def _left_out(model: Model) -> list[str]:
    missing = missing_count(model)
    weightless = model.left_out.count(Reason.ZERO_WEIGHT)
    singletons = model.left_out.count(Reason.SINGLETON)
    parts = []
    if missing:
        parts.append(f"{counted(missing, 'row')} missing")
    if weightless:
        parts.append(f"{weightless:,} of weight 0")
    if singletons:
        parts.append(counted(singletons, "singleton"))
    return parts


def paint_bottom_line(screen: Frame, message: str, hints: Sequence[Hint], pinned: int) -> None:
    """The message, then as many hints as fit. The last `pinned` hints are the last to be left out."""
    if screen.height:
        screen.part(Rect(0, screen.height - 1, screen.width, 1)).paste(
            _bottom_line(message, tuple(hints), pinned, screen.width)
        )


@cached(keep=2)
def _bottom_line(message: str, hints: tuple[Hint, ...], pinned: int, cells: int) -> Frame:
    line = Frame.blank(cells, 1)
    column = 1
    if message:
        column = line.write_all(column, 0, [(message, ink.STRONG)]) + _GAP_AFTER_MESSAGE
    shown = _hints_that_fit(hints, pinned, cells - column + _GAP_BETWEEN_HINTS)
    if message:  # at the right, where they hold still as messages change
        column = cells - 1 + _GAP_BETWEEN_HINTS - sum(map(_hint_width, shown))
    for hint in shown:
        column = line.write(column, 0, hint.keys, ink.FOCUS) + 1
        column = line.write(column, 0, hint.action, ink.QUIET) + _GAP_BETWEEN_HINTS
    return line


def _hint_width(hint: Hint) -> int:
    return width(f"{hint.keys} {hint.action}") + _GAP_BETWEEN_HINTS


def _hints_that_fit(hints: Sequence[Hint], pinned: int, room: int) -> list[Hint]:
    places = range(len(hints))
    chosen = []
    for place in [*places[-pinned:], *places[:-pinned]]:
        room -= _hint_width(hints[place])
        if room < 0:
            break
        chosen.append(place)
    return [hints[place] for place in sorted(chosen)]
