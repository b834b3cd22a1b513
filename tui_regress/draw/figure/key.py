"""A panel's key: above its axes, where it can hide no point, in rows that read from the left."""

from matplotlib.legend import Legend

from tui_regress.draw.figure.lettering import SMALL_SIZE, inches_wide
from tui_regress.draw.figure.plot import Plot

# In inches.
_SYMBOL_WIDTH = 0.39  # with the gaps on each side of it
_ROW_HEIGHT = 0.18
_GAP = 0.08


def draw_key(plot: Plot) -> None:
    for rows_below, names in enumerate(reversed(_rows(plot))):
        row = Legend(
            plot.axes,
            [plot.key[name] for name in names],
            names,
            loc="lower left",
            bbox_to_anchor=(0, 1 + (_GAP + rows_below * _ROW_HEIGHT) / plot.height),
            ncols=len(names),
        )
        plot.axes.add_artist(row).set_clip_on(False)


def key_height(plot: Plot) -> float:
    """In inches, from the top of the axes."""
    return _GAP + len(_rows(plot)) * _ROW_HEIGHT if plot.key else 0.0


def _rows(plot: Plot) -> list[list[str]]:
    rows: list[list[str]] = []
    room = 0.0
    for name in plot.key:
        width = inches_wide(name, SMALL_SIZE) + _SYMBOL_WIDTH
        if width > room:
            rows.append([])
            room = plot.width
        rows[-1].append(name)
        room -= width
    return rows
