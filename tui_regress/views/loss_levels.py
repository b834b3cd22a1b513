"""The loss in each cell of the map, as one of a few levels."""

from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Ints
from tui_regress.views.canvas import Canvas
from tui_regress.views.loss_surface import LossSurface

# The excess loss, raised to this power, grows about evenly with distance from the best line.
_EVENING_POWER = 0.5
_EVENING_POWER_FOR_ABSOLUTE = 0.7
_TOP_PERCENTILE = 90  # the cells above it all have the last level


class LossLevels(NamedTuple):
    levels: Ints  # (rows, columns), from 0 at the least loss in view
    top_loss: float  # at the upper end of the last level


def loss_levels(surface: LossSurface, canvas: Canvas, pivot: float, level_count: int) -> LossLevels:
    slopes = canvas.window.x.value((np.arange(canvas.columns) + 0.5) / canvas.columns)
    heights = canvas.window.y.value((np.arange(canvas.rows, 0, -1) - 0.5) / canvas.rows)
    loss = surface.mean_losses(slopes, heights[:, None], pivot)

    least = float(np.fmin.reduce(loss, axis=None))
    power = _EVENING_POWER_FOR_ABSOLUTE if surface.loss == "absolute" else _EVENING_POWER
    distances = np.nan_to_num(loss - least, nan=np.inf, posinf=np.inf) ** power
    top_rank = (distances.size - 1) * _TOP_PERCENTILE // 100
    top_cell = int(np.argpartition(distances, top_rank, axis=None)[top_rank])
    shares = np.nan_to_num(distances / (distances.flat[top_cell] or 1.0), nan=1.0).clip(0, 1)
    levels = np.minimum(shares * level_count, level_count - 1).astype(np.intp)
    return LossLevels(levels, float(loss.flat[top_cell]))
