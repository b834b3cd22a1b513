"""What the samples or the shuffles drawn so far come to, beside what theory says."""

import math

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Mask
from tui_regress.regression.resamples import true_model
from tui_regress.state.document import Draw
from tui_regress.state.state import State
from tui_regress.views.model_slice import SlopeSummary, slice_of

_TIE_SLACK = 1e-9  # a shuffle can give the very slope observed, but for rounding


class SampleSummary(Struct, frozen=True, kw_only=True):
    count: int
    sd: float  # NaN for one sample
    std_error: float  # from the data alone
    truth: float
    truth_is_known: bool  # otherwise the data's own slope stands in for it
    interval_count: int
    caught_count: int

    @property
    def coverage(self) -> float:
        return self.caught_count / self.interval_count if self.interval_count else math.nan


class ShuffleSummary(Struct, frozen=True, kw_only=True):
    count: int
    observed: float
    as_steep_count: int  # either way
    t_test_p_value: float

    @property
    def p_value(self) -> float:
        """The data counts as one more shuffle, so that p is never 0."""
        return (self.as_steep_count + 1) / (self.count + 1)


def slopes_of(state: State) -> Floats:
    return np.array([draw.line.slope for draw in state.doc.draws])


def catches(draw: Draw, truth: float) -> bool:
    """Whether its 95% interval holds the truth."""
    return draw.margin is not None and abs(draw.line.slope - truth) <= draw.margin


def is_as_steep(slopes: Floats, observed: float) -> Mask:
    return np.abs(slopes) >= abs(observed) * (1 - _TIE_SLACK)


def true_slope(state: State) -> float | None:
    """Where the data is simulated, and the model is the one that made it."""
    simulation = true_model(state.request)
    return simulation.true_coefficients[state.doc.predictor] if simulation else None


def sample_summary(state: State) -> SampleSummary | None:
    draws = state.doc.draws
    fitted = _fitted_slope(state, is_shuffled=False)
    if fitted is None:
        return None
    known_truth = true_slope(state)
    truth = fitted.estimate if known_truth is None else known_truth
    return SampleSummary(
        count=len(draws),
        sd=float(np.std(slopes_of(state), ddof=1)) if len(draws) > 1 else math.nan,
        std_error=fitted.std_error,
        truth=truth,
        truth_is_known=known_truth is not None,
        interval_count=sum(1 for draw in draws if draw.margin is not None),
        caught_count=sum(1 for draw in draws if catches(draw, truth)),
    )


def shuffle_summary(state: State) -> ShuffleSummary | None:
    fitted = _fitted_slope(state, is_shuffled=True)
    if fitted is None:
        return None
    return ShuffleSummary(
        count=len(state.doc.draws),
        observed=fitted.estimate,
        as_steep_count=int(np.count_nonzero(is_as_steep(slopes_of(state), fitted.estimate))),
        t_test_p_value=fitted.p_value,
    )


def _fitted_slope(state: State, is_shuffled: bool) -> SlopeSummary | None:
    """None unless there are draws of this kind."""
    if not state.doc.draws or state.doc.draws_are_shuffles != is_shuffled:
        return None
    return slice_of(state).slope_summary
