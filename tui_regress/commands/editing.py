"""Commands that exclude a row, reset the data, and change a simulation's true slope."""

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief, round_step
from tui_regress.base.records import replace
from tui_regress.commands.axes import with_new_axes
from tui_regress.commands.history import with_selection_in_range
from tui_regress.commands.numbers import stepped
from tui_regress.data.edits import Edits
from tui_regress.regression.notes import row_name
from tui_regress.state.document import starting_line
from tui_regress.state.state import State
from tui_regress.storage.loading import load_again
from tui_regress.views.hand_fit import hand_fit

_SLOPE_STEPS_PER_SIGMA = 3  # so many steps move the truth by one sigma, at one spread of x from its mean


def with_edits(state: State, edits: Edits) -> State:
    return with_line_kept_in_lesson(state).with_request(replace(state.request, edits=edits))


def toggle_excluded(state: State) -> State:
    row = state.view.selected
    edits = state.request.edits
    if row >= state.request.row_count:
        raise InputError("There are no rows.")
    verb = "Restored" if row in edits.excluded else "Excluded"
    state = with_edits(state, edits.with_exclusion_toggled(row))
    return replace(state, grabbed=None).saying(f"{verb} {row_name(state.request.table, row)}.")


def reset(state: State) -> State:
    """The formula, the filter, the weights and the kind of errors stay."""
    request = replace(state.request, edits=Edits())
    doc = state.doc.with_request(request).with_loss("squared").with_line(starting_line(request))
    state = with_selection_in_range(with_new_axes(replace(state, doc=doc, grabbed=None)))
    return state.with_view(step_notches=0, rate_notches=0).saying("Reset the data and the line; u undoes it.")


def step_true_slope(state: State, count: int) -> State:
    """The same predictors and errors, around another true slope."""
    data = state.request.data
    name = state.doc.predictor
    simulation = data.source.simulation
    if simulation is None or name not in simulation.predictors:
        raise InputError("Only simulated data has a true slope. S simulates some.")
    index = simulation.predictors.index(name)
    step = round_step((simulation.sigma or 1.0) / (simulation.spreads[index] or 1.0) / _SLOPE_STEPS_PER_SIGMA)
    intercept, *slopes = simulation.coefficients
    slopes[index] = stepped(slopes[index], step, count)

    source = replace(data.source, simulation=replace(simulation, coefficients=(intercept, *slopes)))
    request = replace(state.request, data=load_again(data, source))
    return (
        with_line_kept_in_lesson(state).with_request(request).saying(f"True slope of {name}: {brief(slopes[index])}.")
    )


def with_line_kept_in_lesson(state: State) -> State:
    """The lesson compares the fit before and after a change, so there your line stays while the best one moves."""
    if state.lesson is None or state.doc.line is not None:
        return state
    hand = hand_fit(state)
    return state.with_doc(state.doc.with_line(hand.yours)) if hand else state
