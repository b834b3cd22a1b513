"""Rows as their density, where they are too many to tell apart."""

import math

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.patches import Patch

from tui_regress.base.numbers import brief
from tui_regress.draw.figure.areas import WHOLE_WINDOW, add_colour_bar
from tui_regress.draw.figure.plot import Plot
from tui_regress.views.marks import RowPoints

# The lightest is plain to see, so that a lone row shows.
_SHADES = LinearSegmentedColormap.from_list("density", ("#b5d7ec", "#4c9fd0", "#0a5288"))
_BINS_PER_INCH = 32
_MOST_DECADES_WITH_THREES = 3
_NARROWEST_WITH_COLOUR_BAR = 4  # in inches; a narrower panel has the two extremes in its key


def draw_density(plot: Plot, mark: RowPoints) -> None:
    canvas = plot.canvas(_BINS_PER_INCH)
    counted = mark.counted_on(canvas)
    totals = counted.weights if mark.weights_name else counted.counts
    shaded = np.ma.masked_equal(totals.reshape(canvas.rows, canvas.columns), 0)
    if not shaded.count():
        return
    least = float(shaded.min())
    most = max(float(shaded.max()), 2 * least)
    image = plot.axes.imshow(
        shaded, cmap=_SHADES, norm=LogNorm(least, most), extent=WHOLE_WINDOW, aspect="auto", interpolation="nearest"
    )
    title = f"total {mark.weights_name} in a bin" if mark.weights_name else "rows in a bin"
    if plot.width >= _NARROWEST_WITH_COLOUR_BAR:
        add_colour_bar(plot, image, title, [(value, _written(value)) for value in _round_values(least, most)])
        return
    plot.name(_written(least), Patch(facecolor=_SHADES(0.0)))
    plot.name(f"{_written(most)} {title}", Patch(facecolor=_SHADES(1.0)))


def _round_values(least: float, most: float) -> list[float]:
    """Such as 1, 3, 10, 30; or the two ends, if they are too close for that."""
    powers = range(math.floor(math.log10(least)), math.ceil(math.log10(most)) + 1)
    leading_digits = (1, 3) if math.log10(most / least) <= _MOST_DECADES_WITH_THREES else (1,)
    values = [digit * 10.0**power for power in powers for digit in leading_digits]
    values = [value for value in values if least <= value <= most]
    return values if len(values) > 1 else [least, most]


def _written(value: float) -> str:
    return f"{value:,.0f}" if value.is_integer() else brief(value, 3)
