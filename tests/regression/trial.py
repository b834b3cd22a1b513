"""A small unbalanced trial, as a model of ours and as a data frame for statsmodels."""

import numpy as np
import pandas as pd

from tests.states import from_columns
from tui_regress.regression.fitting import model_of
from tui_regress.regression.options import ModelOptions


def trial_frame(count=150):
    random = np.random.default_rng(7)
    frame = pd.DataFrame(
        {
            "x": random.normal(5, 2, count),
            "z": random.uniform(1, 9, count),
            "g": random.choice(["a", "b", "c"], count, p=[0.25, 0.45, 0.3]),
            "h": random.choice(["u", "v"], count, p=[0.35, 0.65]),
            "site": random.choice([f"s{number:02}" for number in range(15)], count),
            "w": random.uniform(0.5, 3, count),
        }
    )
    slope = frame.g.map({"a": 1.0, "b": 1.3, "c": 0.8})
    frame["y"] = 20 + slope * frame.x - 0.5 * frame.z + frame.h.map({"u": 0, "v": 1}) + random.normal(0, 1.5, count)
    return frame


def model_from(frame, formula, **options):
    columns = {name: frame[name].tolist() for name in frame}
    return model_of(ModelOptions(**options).applied_to(from_columns(formula, **columns).request))
