"""The loss in each cell of the map, as a share of the way up its scale."""

import math
from typing import NamedTuple

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.stats.losses import Loss
from tui_regress.views.canvas import Canvas
from tui_regress.views.loss_surface import LossSurface

MEAN_LOSS_NAMES: dict[Loss, str] = {"squared": "MSE", "absolute": "MAE", "Huber": "Huber", "perpendicular": "⊥ MSE"}

# The excess loss, raised to this power, grows about evenly with distance from the best line.
_EVENING_POWER = 0.5
_EVENING_POWER_FOR_ABSOLUTE = 0.7
_TOP_PERCENTILE = 90  # the cells above it are all at the top of the scale


class LossShares(NamedTuple):
    shares: Floats  # (rows, columns), from 0 at the least loss in view to 1
    least_loss: float
    top_loss: float  # at a share of 1
    power: float

    def loss_at(self, share: float) -> float:
        return self.least_loss + (self.top_loss - self.least_loss) * math.pow(share, 1 / self.power)


def loss_shares(surface: LossSurface, canvas: Canvas, pivot: float) -> LossShares:
    slopes = canvas.window.x.value((np.arange(canvas.columns) + 0.5) / canvas.columns)
    heights = canvas.window.y.value((np.arange(canvas.rows, 0, -1) - 0.5) / canvas.rows)
    loss = surface.mean_losses(slopes, heights[:, None], pivot)

    least = float(np.fmin.reduce(loss, axis=None))
    power = _EVENING_POWER_FOR_ABSOLUTE if surface.loss == "absolute" else _EVENING_POWER
    distances = np.fmin(loss - least, np.inf) ** power  # `fmin` also puts the limit in place of NaN
    top_rank = (distances.size - 1) * _TOP_PERCENTILE // 100
    top_cell = int(np.argpartition(distances, top_rank, axis=None)[top_rank])
    shares = np.fmin(distances / (distances.flat[top_cell] or 1.0), 1.0)
    return LossShares(shares, least, float(loss.flat[top_cell]), power)
