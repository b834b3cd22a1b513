"""The answer to the last question of the kind "at which x is y so much?", for the model as it stands."""

import math

from tui_regress.base.cache import cached
from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief
from tui_regress.regression.calibration import Limits, Solution, solve_for
from tui_regress.regression.model import Model
from tui_regress.regression.own_units import response_units
from tui_regress.regression.predictors import ChosenValues
from tui_regress.regression.profiles import held_values
from tui_regress.state.state import State
from tui_regress.state.view import Target
from tui_regress.views.cell_text import cell_text

_PARTS_OF_INTERVAL_SHOWN = 100
_MOST_OTHERS_NAMED = 3
_TARGET_DIGITS = 12


@cached(keep=2)
def solutions(model: Model, target: Target, chosen: ChosenValues) -> list[Solution]:
    return solve_for(model, target.predictor, target.response, held_values(model, chosen))


def solution_sentences(state: State) -> list[str]:
    """Empty if nothing has been solved for."""
    target = state.view.target
    model = state.model
    if target is None or target.predictor not in model.formula.predictors:
        return []
    units = response_units(model)
    goal = f"{units.name} = {brief(target.response, _TARGET_DIGITS)}"
    try:
        found = solutions(model, target, state.view.held)
    except InputError as error:
        return [str(error)]
    if not found:
        return [f"No {target.predictor} gives {goal}."]
    first, *others = found
    column = model.data.table.column(target.predictor)
    resolution = (first.for_mean.high - first.for_mean.low) / _PARTS_OF_INTERVAL_SHOWN

    def text(value: float) -> str:
        return cell_text(column, value, resolution)

    def interval(limits: Limits) -> str:
        if math.isinf(limits.low) and math.isinf(limits.high):
            return "unbounded"
        if math.isinf(limits.low):
            return f"unbounded, up to {text(limits.high)}"
        if math.isinf(limits.high):
            return f"from {text(limits.low)}, unbounded"
        return f"{text(limits.low)} to {text(limits.high)}"

    sentences = [f"{goal} at {target.predictor} = {text(first.value)}"]
    if others:
        sentences[0] += f", and also at {', '.join(text(each.value) for each in others[:_MOST_OTHERS_NAMED])}"
    sentences.append(f"95%, one reading: {interval(first.for_one)}")
    sentences.append(f"95%, known {units.centre}: {interval(first.for_mean)}")
    return sentences
