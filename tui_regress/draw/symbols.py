"""The marks and short names that mean the same on every page."""

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.draw.cell_codes import Codes, code_points
from tui_regress.stats.losses import Loss

# Rows
POINT = "●"
HOLLOW = "○"
SELECTED = "◉"
GRABBED = "✥"
EXCLUDED = "×"
GROUP_MARKS = "●▲■◆▼★○✚"
DENSITY_SHADES = "•░▒▓█"
MOST_MARKED_ROWS = 1000  # past this, cells show density

# Lines
YOURS = "●"
BEST = "✚"
TRUTH = "★"
SAMPLE = "•"

PENDING = "…"  # in place of a figure that is being computed

MEAN_LOSS_NAMES: dict[Loss, str] = {"squared": "MSE", "absolute": "MAE", "Huber": "Huber", "perpendicular": "⊥ MSE"}

_ROUNDING_SLACK = 1e-9


def density_marks(counts: Ints | Floats) -> Codes:
    """A lone row is a dot; more are shades, by the logarithm of their number."""
    steps = len(DENSITY_SHADES) - 1
    darkest_count = max(float(counts.max(initial=0)), 2.0**steps)
    levels = np.ceil(np.log(counts) / np.log(darkest_count) * steps - _ROUNDING_SLACK)
    return np.asarray(code_points(DENSITY_SHADES)[levels.astype(np.intp)])
