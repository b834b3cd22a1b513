"""What the model fits, in the Fit page's plot: its curves, its bands, and the means of a category's levels."""

from functools import partial

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.background import if_ready
from tui_regress.base.cache import cached
from tui_regress.base.window import Window
from tui_regress.regression.reduced_table import UntouchedRows
from tui_regress.views.marks import Band, Curves, Intervals, Label, Mark, Role
from tui_regress.views.model_slice import ModelSlice

_CURVE_POINTS = 41
_HALF_BAR_SHARE = 0.36  # of the gap between a category's levels
_COUNTS_HEIGHT = 0.001  # as a share of the window
_MOST_COUNTED_LEVELS = 40


def model_curves(model_slice: ModelSlice, window: Window) -> list[Mark]:
    x = _across(window)
    if not model_slice.groups:
        return [Curves(role=Role.MODEL, name="model", named_at_end=True, paths=[(x, model_slice.predict(x))])]
    return [
        Curves(role=Role.MODEL, group=group, name=name, named_at_end=True, paths=[(x, model_slice.predict(x, level))])
        for group, (level, name) in enumerate(model_slice.groups)
    ]


def bands(model_slice: ModelSlice, window: Window) -> list[Mark]:
    """None while the errors are being computed."""
    x = _across(window)
    found = if_ready(lambda: [model_slice.predict_with_intervals(x, level) for level in _group_levels(model_slice)])
    marks: list[Mark] = []
    for number, band in enumerate(found or ()):
        group = number if model_slice.groups else None
        for name, margin, is_of_mean in (("mean", band.mean_margin, True), ("new row", band.new_margin, False)):
            if np.isfinite(margin).any():
                low = band.value - margin
                high = band.value + margin
                marks.append(
                    Band(role=Role.BAND, group=group, name=f"95%: {name}", x=x, low=low, high=high, filled=is_of_mean)
                )
    return marks


def level_means(model_slice: ModelSlice, window: Window, with_new_rows: bool) -> list[Mark]:
    """For a category on the x axis. With groups, each has its share of a level's width."""
    levels = np.array([value for value, _ in model_slice.points.x_axis.levels])
    gap = float(np.diff(levels).min()) if len(levels) > 1 else window.x.length / 2
    group_levels = _group_levels(model_slice)
    half_width = _HALF_BAR_SHARE * gap / len(group_levels)
    marks: list[Mark] = []
    for number, group_level in enumerate(group_levels):
        x = levels + (2 * number + 1 - len(group_levels)) * half_width
        means = model_slice.predict(levels, group_level)
        found = if_ready(partial(model_slice.predict_with_intervals, levels, group_level))
        margin = found.mean_margin if found else np.full(len(levels), np.nan)
        if found and with_new_rows:
            marks.append(_new_row_limits(x, means, found.new_margin, half_width))
        marks.append(
            Intervals(
                role=Role.MODEL,
                group=number if model_slice.groups else None,
                name="fitted mean, 95% interval",
                x=x,
                estimate=means,
                low=means - margin,
                high=means + margin,
                half_width=half_width,
            )
        )
    return marks


def level_counts(model_slice: ModelSlice, window: Window) -> list[Mark]:
    """Of the rows in the fit, at the foot of each level."""
    model = model_slice.model
    levels = tuple(value for value, _ in model_slice.points.x_axis.levels)
    if len(levels) > _MOST_COUNTED_LEVELS:
        return []
    counts = if_ready(lambda: _counts_of_untouched(model.untouched, model_slice.predictor, levels))
    if counts is None:
        return []
    counts = counts + _counts_at(levels, model.data.column(model_slice.predictor, model.untouched.changed_rows))
    y = window.y.value(_COUNTS_HEIGHT)
    return [Label(x=x, y=y, text=f"n = {count:,}") for x, count in zip(levels, counts.tolist(), strict=True)]


@cached(keep=2, cells=lambda untouched: untouched.cell_count)
def _counts_of_untouched(untouched: UntouchedRows, predictor: str, levels: tuple[float, ...]) -> Ints:
    counts = np.zeros(len(levels), np.intp)
    for span, keep in untouched.spans():
        counts += _counts_at(levels, untouched.table.rows.data.column(predictor, span)[keep])
    return counts


def _counts_at(levels: tuple[float, ...], values: Floats) -> Ints:
    return np.array([np.count_nonzero(values == level) for level in levels], np.intp)


def _new_row_limits(x: Floats, means: Floats, margin: Floats, half_width: float) -> Mark:
    offsets = np.array([-half_width, half_width, np.nan])
    across = (x[:, None] + offsets).ravel()
    paths = [(across, np.repeat(limit, len(offsets))) for limit in (means - margin, means + margin)]
    return Curves(role=Role.BAND, name="95%: new row", dashed=True, paths=paths)


def _across(window: Window) -> Floats:
    return window.x.value(np.linspace(0, 1, _CURVE_POINTS))


def _group_levels(model_slice: ModelSlice) -> list[float | None]:
    levels: list[float | None] = [level for level, _ in model_slice.groups]
    return levels or [None]
