"""The key and the notes: in the borders and under the plot as far as they go, and the rest in its emptiest corner."""

from tui_regress.base.rect import Rect
from tui_regress.base.text import ELLIPSIS, shorten
from tui_regress.draw import ink
from tui_regress.draw.cell_codes import as_string
from tui_regress.draw.frame import Frame
from tui_regress.draw.painter.labels import hiding_costs
from tui_regress.draw.painter.plot import Plot, key_entry
from tui_regress.views.marks import Picture

_PADDING = 2  # a space on each side of an entry
_FEWEST_ROWS_FOR_CORNER = 8  # a shorter plot has no empty corner


def write_key(plot: Plot, picture: Picture, places: list[Frame]) -> None:
    """Each entry goes in the first place that has room for it."""
    widest = max([plot.frame.width, *(place.width for place in places)]) - _PADDING
    notes = [key_entry((shorten(note, widest), ink.QUIET)) for note in picture.notes]
    entries = notes + _without_repeats(plot.key)  # the notes are the longest, so they choose first

    used = [0] * len(places)
    left_over = []
    for entry in entries:
        cells = entry.width + _PADDING
        number = next((number for number, place in enumerate(places) if used[number] + cells <= place.width), None)
        if number is None:
            left_over.append(entry)
        else:
            _write_padded(places[number].part(Rect(used[number], 0, cells, 1)), entry)
            used[number] += cells
    if left_over:
        _write_in_corner(plot, left_over)


def _without_repeats(entries: list[Frame]) -> list[Frame]:
    return list({as_string(entry.chars[0]): entry for entry in entries}.values())


def _write_padded(place: Frame, entry: Frame) -> None:
    place.clear()
    place.part(Rect(1, 0, place.width - 1, 1)).paste(entry)
    if entry.width >= place.width:
        place.write(place.width - 1, 0, ELLIPSIS, ink.QUIET)


def _write_in_corner(plot: Plot, entries: list[Frame]) -> None:
    """The top row is left to the axis's title. What would take over half the plot is left out."""
    frame = plot.frame
    entries = entries[: frame.height // 2]
    if not entries or frame.height < _FEWEST_ROWS_FOR_CORNER:
        return
    cells = min(max(entry.width for entry in entries) + _PADDING, frame.width)
    corners = [
        Rect(left, top, cells, len(entries))
        for top in (1, frame.height - len(entries))
        for left in (0, frame.width - cells)
    ]
    costs = hiding_costs(plot)
    corner = min(corners, key=lambda box: costs[box.top : box.top + box.height, box.left : box.left + box.width].sum())
    for row, entry in enumerate(entries, corner.top):
        _write_padded(frame.part(Rect(corner.left, row, min(entry.width + _PADDING, cells), 1)), entry)
