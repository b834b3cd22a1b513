"""Predictions in the response's own units: `y`, where the formula fits `log(y)`."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.scale import Scale
from tui_regress.formula.columns import Values
from tui_regress.regression.model import Model
from tui_regress.regression.predictors import Predictions, predict_with_intervals
from tui_regress.regression.transforms import scale_of

_MOST_NARROWINGS = 120
_MOST_SECANTS = 16
_TOLERANCE = 4 * float(np.finfo(float).eps)
_CLOSE = 1e-9
_ENDLESS_RATIO = 1e30  # a scale that reaches this far beyond the data has no end


class Forecast(Struct, frozen=True, kw_only=True):
    """With 95% intervals: `conf` for the centre of all such rows, and `pred` for one of them."""

    fit: Floats
    conf_low: Floats
    conf_high: Floats
    pred_low: Floats
    pred_high: Floats


class ResponseUnits(Struct, frozen=True):
    name: str
    scale: Scale | None  # None where predictions stay as the formula has them

    @property
    def gives_median(self) -> bool:
        """Undoing a transform that bends takes the mean on its scale to the median, which is not the mean."""
        return self.scale is not None and not self.scale.unit_length

    @property
    def centre(self) -> str:
        return "median" if self.gives_median else "mean"

    def fitted_value(self, value: float) -> float:
        """On the formula's scale. NaN if the transform does not take this value."""
        return value if self.scale is None else float(self.scale.plotted(np.array([value]))[0])

    def forecast(self, predicted: Predictions) -> Forecast:
        direction = 1.0 if self.scale is None else self.scale.direction
        mean_margin = direction * predicted.mean_margin
        new_margin = direction * predicted.new_margin
        values = predicted.value + np.array(
            [np.zeros_like(mean_margin), -mean_margin, mean_margin, -new_margin, new_margin]
        )
        if self.scale is not None:
            values = _originals(self.scale, values.ravel()).reshape(values.shape)
        fit, conf_low, conf_high, pred_low, pred_high = values
        return Forecast(fit=fit, conf_low=conf_low, conf_high=conf_high, pred_low=pred_low, pred_high=pred_high)


def response_units(model: Model) -> ResponseUnits:
    response = model.formula.response
    scale = None if model.spec.response_event else scale_of(model, response)
    if scale or response.is_bare:
        return ResponseUnits(response.columns[0], scale)
    return ResponseUnits(response.label, None)


def forecast(model: Model, values: Values) -> Forecast:
    return response_units(model).forecast(predict_with_intervals(model, values))


def units_note(model: Model) -> str:
    """Empty where predictions are plainly means of the response."""
    units = response_units(model)
    if not units.gives_median:
        return ""
    return f"turned back from {model.formula.response.label}, a prediction is the median of {units.name}, not its mean"


def _originals(scale: Scale, plotted: Floats) -> Floats:
    """A value that the transform does not reach gives the end of its range: 0 for a negative root, or infinity."""

    def rising(originals: Floats) -> Floats:
        return scale.direction * scale.transform(originals)

    targets = scale.direction * plotted
    grid = scale.originals
    with np.errstate(all="ignore"):
        heights = rising(grid)
        ends = np.where(np.abs(grid) > _ENDLESS_RATIO * scale.typical_size, np.copysign(np.inf, grid), grid)[[0, -1]]
        originals = np.full(len(targets), np.nan)
        originals[targets <= heights[0]] = ends[0]
        originals[targets >= heights[-1]] = ends[1]
        unsolved = np.flatnonzero((targets > heights[0]) & (targets < heights[-1]))
        places = np.searchsorted(heights, targets[unsolved])
        bracket = (grid[places - 1], grid[places], heights[places - 1], heights[places])
        originals[unsolved] = _solved(rising, targets[unsolved], *bracket)
    return originals


def _solved(
    rising: Callable[[Floats], Floats], wanted: Floats, low: Floats, high: Floats, at_low: Floats, at_high: Floats
) -> Floats:
    """By secants, each through the last two guesses. Where they leave the bracket or go on for long, by halving it."""
    solutions = np.empty(len(wanted))
    unsolved = np.arange(len(wanted))
    before, excess_before = low, at_low - wanted
    last, last_excess = high, at_high - wanted
    for narrowing in range(_MOST_NARROWINGS):
        if not len(unsolved):
            break
        guess = last - last_excess / (last_excess - excess_before) * (last - before)
        is_trusted = (guess >= low) & (guess <= high) & (narrowing < _MOST_SECANTS)
        guess = np.where(is_trusted, guess, low / 2 + high / 2)
        excess = rising(guess) - wanted
        solutions[unsolved] = guess
        low = np.where(excess < 0, guess, low)
        high = np.where(excess < 0, high, guess)
        before, excess_before = last, last_excess
        last, last_excess = guess, excess
        # A secant also stalls far from the solution, where the transform is very steep at the guess before.
        is_settled = (np.abs(last - before) <= _TOLERANCE * np.abs(last)) & (np.abs(excess) < _CLOSE * np.abs(wanted))
        is_exact = (np.abs(excess) <= _TOLERANCE * np.abs(wanted)) | (high - low <= _TOLERANCE * np.abs(last))
        goes_on = ~(is_settled | is_exact)
        if not goes_on.all():
            kept = np.flatnonzero(goes_on)
            unsolved, wanted, low, high = unsolved[kept], wanted[kept], low[kept], high[kept]
            before, excess_before, last, last_excess = before[kept], excess_before[kept], last[kept], last_excess[kept]
    return solutions
