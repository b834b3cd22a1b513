"""Where a dialog lies, and a sheet's lines. Commands need this too, to scroll."""

from typing import NamedTuple

from tui_regress.base.rect import Rect, Size
from tui_regress.base.text import pad, shorten, wrap
from tui_regress.state.dialogs import BULLET, Sheet

_DIALOG_WIDTH = 76
_SHEET_WIDTH = 92
_LEAST_SIDE_MARGINS = 8  # with less room beside it, a dialog takes the whole width
_BORDER_ROWS = 2
_BORDER_AND_MARGIN_COLUMNS = 4
_NARROWEST_TEXT = 4
_HINT_ROWS = 1
_SHORTEST_SCREEN_FOR_DOCKING = 20
_FEWEST_ROWS_BESIDE_DOCK = 8


class SheetLine(NamedTuple):
    term: str = ""
    text: str = ""
    is_heading: bool = False


def dialog_area(screen: Size, line_count: int, wanted_width: int = _DIALOG_WIDTH) -> Rect:
    """A little above the middle of the screen, with room for so many lines inside if the screen has it."""
    width = wanted_width if screen.width >= wanted_width + _LEAST_SIDE_MARGINS else screen.width
    between_tabs_and_hints = screen.height - 2
    least_height = min(screen.height, _BORDER_ROWS + 1)
    height = max(min(between_tabs_and_hints, line_count + _BORDER_ROWS), least_height)
    spare_rows = screen.height - height
    top = max(spare_rows // 3, min(spare_rows, 1))
    return Rect((screen.width - width) // 2, top, width, height)


def can_dock(screen: Size) -> bool:
    """Whether the screen is tall enough to show a dialog and a page together."""
    return screen.height >= _SHORTEST_SCREEN_FOR_DOCKING


def docked_area(screen: Size, line_count: int) -> Rect:
    """The whole width, just above the hints."""
    height = min(line_count + _BORDER_ROWS, screen.height - _FEWEST_ROWS_BESIDE_DOCK)
    return Rect(0, screen.height - _HINT_ROWS - height, screen.width, height)


def docked_text_width(screen: Size) -> int:
    return max(screen.width - _BORDER_AND_MARGIN_COLUMNS, 1)


def dialog_text_width(screen: Size) -> int:
    return max(dialog_area(screen, 0).width - _BORDER_AND_MARGIN_COLUMNS, 1)


def sheet_area(screen: Size, sheet: Sheet) -> Rect:
    return dialog_area(screen, len(sheet_lines(screen, sheet)), _SHEET_WIDTH)


def sheet_lines(screen: Size, sheet: Sheet) -> list[SheetLine]:
    width = dialog_area(screen, 0, _SHEET_WIDTH).width - _BORDER_AND_MARGIN_COLUMNS
    longest_term = max((len(entry.term) for entry in sheet.entries if entry.text), default=0)
    term_width = min(longest_term + 2, width * 2 // 5)
    lines: list[SheetLine] = []
    for term, text in sheet.entries:
        if not text:
            if lines:
                lines.append(SheetLine())
            lines.append(SheetLine(term, is_heading=True))
            continue
        indent = {"": 0, BULLET: 2}.get(term, term_width)
        first, *rest = wrap(text, max(width - indent, _NARROWEST_TEXT))
        lines.append(SheetLine(pad(shorten(term, indent - 1), indent), first))
        lines += [SheetLine(" " * indent, part) for part in rest]
    return lines
