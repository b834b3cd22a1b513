"""Commands that change the data: moving, adding and excluding points, and noise."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tui_regress.base.errors import InputError
from tui_regress.base.numbers import brief, digits_to_resolve, round_step
from tui_regress.commands.history import returned_to
from tui_regress.commands.line import Direction, typed_numbers
from tui_regress.commands.navigation import keep_in_view, with_new_axes
from tui_regress.data.edits import Edited, Edits, Noise
from tui_regress.formula.terms import Variable
from tui_regress.model import scenes
from tui_regress.model.derived import if_ready
from tui_regress.model.dialogs import Prompt
from tui_regress.model.fitted import edited
from tui_regress.model.hand_fit import hand_fit
from tui_regress.model.notes import row_name
from tui_regress.model.opening import begin, reread
from tui_regress.model.points import Canvas
from tui_regress.model.slice import held_value, predictor_of, slice_of
from tui_regress.model.state import State, Step
from tui_regress.model.window import FARTHEST

_NOISE_SHARE = 0.3


def with_edits(state: State, edits: Edits) -> State:
    """Your line stays where it is while the best one follows the data."""
    hand = None if state.doc.line else if_ready(lambda: hand_fit(state))
    return state.with_doc(edits=edits, line=hand.yours if hand else state.doc.line, trail=(), draws=())


def _data(state: State) -> Edited:
    return edited(state.doc.table, state.doc.edits)


def _value(variable: Variable, cells: Mapping[str, float]) -> float:
    return float(variable.evaluate({name: np.array([cells[name]]) for name in variable.columns})[0])


def _cell_giving(response: Variable, cells: Mapping[str, float], target: float) -> float:
    """The value of the response's column at which, say, log(y) is `target`. By Newton's method; NaN if none is."""
    name = response.columns[0]
    if response.function is None:
        return target
    value = cells[name]
    for _ in range(100):
        here, nudge = _value(response, {**cells, name: value}), abs(value) * 1e-7 or 1e-9
        slope = (_value(response, {**cells, name: value + nudge}) - here) / nudge
        step = (target - here) / slope if slope else math.nan
        if not abs(step) > 1e-12 * abs(value):
            return value if math.isfinite(step) else math.nan
        while math.isnan(_value(response, {**cells, name: value + step})) and abs(step) > nudge:
            step /= 2
        value += step
    return math.nan


def _row_cells(state: State, row: int) -> dict[str, float]:
    data = _data(state)
    return {name: data.cell(name, row) for name in (*state.doc.formula.columns, predictor_of(state.doc))}


def _is_complete(state: State, cells: Mapping[str, float]) -> bool:
    variables = (state.doc.formula.response, *state.doc.formula.variables)
    return all(abs(_value(variable, cells)) < FARTHEST for variable in variables)


def grab(state: State) -> State:
    row = state.view.selected
    if row >= state.doc.row_count or not _is_complete(state, _row_cells(state, row)):
        raise InputError("This row has no point to grab: a value is missing. The arrows select another.")
    state = keep_in_view(state if state.view.page != "Fit" else state.with_view(focus=0))
    return replace(state, grabbed=Step(state.doc, state.view), panning=False)


def drop(state: State) -> State:
    return replace(state, grabbed=None)


def put_back(state: State) -> State:
    held = state.grabbed
    if held is None or not state.past or state.past[-1] is not held:
        return drop(state)
    return returned_to(replace(state, past=state.past[:-1]), held).saying("Put back.")


def _moved(state: State, changes: Mapping[str, float], tolerance: Mapping[str, float]) -> State:
    """A value that comes back to where the file has it is not an edit any more."""
    row, edits, stored = state.view.selected, state.doc.edits, _data(state).table
    if not _is_complete(state, {**_row_cells(state, row), **changes}):
        raise InputError("The point cannot go there: the model is undefined at that value.")
    edits = edits.with_cells(row, changes)
    if row < len(stored):
        home = {n for n, v in changes.items() if abs(v - stored.column(n).values[row]) <= tolerance.get(n, 0.0)}
        edits = replace(edits, cells=frozenset(c for c in edits.cells if c[0] != row or c[1] not in home))
    return keep_in_view(with_edits(state, edits))


def _next_x(state: State, canvas: Canvas, x: float, direction: int) -> float:
    if not state.doc.formula.is_category(predictor_of(state.doc)):
        return x + direction * canvas.window.x.length / canvas.columns
    levels = [value for value, _ in slice_of(state).points.x_axis.levels if (value - x) * direction > 0]
    return min(levels, key=lambda value: abs(value - x), default=x)


def drag(state: State, direction: Direction) -> State:
    response, predictor = state.doc.formula.response, predictor_of(state.doc)
    canvas, cells = scenes.drag_canvas(state), _row_cells(state, state.view.selected)
    if direction[0]:
        name, value = predictor, _next_x(state, canvas, cells[predictor], direction[0])
    else:
        target = _value(response, cells) + direction[1] * canvas.window.y.length / canvas.rows
        name, value = response.columns[0], _cell_giving(response, cells, target)
    return _moved(state, {name: value}, {name: abs(value - cells[name]) * 1e-6})


def type_point(state: State) -> State:
    cells, names = _row_cells(state, state.view.selected), (predictor_of(state.doc), state.doc.formula.columns[0])
    now, window = (cells[names[0]], cells[names[1]]), scenes.drag_canvas(state).window

    def submit(state: State, text: str) -> State:
        typed = typed_numbers(text, ("x", "y"), now)
        if typed[0] != now[0] and state.doc.formula.is_category(names[0]):
            raise InputError(f"{names[0]} is a category: give y alone, such as y=1.5")
        return _moved(state, dict(zip(names, typed, strict=True)), {})

    lengths = window.x.length, window.y.length
    text = " ".join(brief(v, digits_to_resolve(v, length / 1e4)) for v, length in zip(now, lengths, strict=True))
    about = f"{names[0]}, then {names[1]}; or one: y=1.5"
    return replace(state, dialog=Prompt("Place the point", about, submit, text, len(text), untouched=True))


def _cells_in_the_middle(state: State) -> dict[str, float]:
    """For a new row in the middle of the picture, with the other predictors where they are held."""
    formula, view, window = state.doc.formula, slice_of(state), scenes.data_scene(state).canvas.window
    # The response's columns start from the selected row's values, from which a logarithm can be inverted.
    cells = _row_cells(state, state.view.selected)
    cells |= {name: held_value(view.model, name, state.view.held) for name in formula.predictors}
    cells = {name: v if math.isfinite(v) else 0.0 if formula.is_category(name) else 1.0 for name, v in cells.items()}
    if not formula.is_category(view.predictor):
        cells[view.predictor] = window.x.middle
    name = formula.response.columns[0]
    return cells | {name: _cell_giving(formula.response, cells | {name: cells[name] or 1.0}, window.y.middle)}


def add_point(state: State) -> State:
    """It comes already in hand."""
    doc, row, cells = state.doc, state.doc.row_count, _cells_in_the_middle(state)
    if not _is_complete(state, cells):
        raise InputError("The model is undefined in the middle of the picture; pan to where it is defined.")
    before = Step(doc, state.view)
    state = with_edits(state, replace(doc.edits.with_cells(row, cells), added=doc.edits.added + 1))
    state = replace(state.with_view(selected=row, focus=0), grabbed=before, panning=False)
    return state.saying(f"Added row {row + 1}.")


def toggle_excluded(state: State) -> State:
    row, edits = state.view.selected, state.doc.edits
    if row >= state.doc.row_count:
        raise InputError("There are no rows.")
    verb = "Restored" if row in edits.excluded else "Excluded"
    state = with_edits(drop(state), replace(edits, excluded=edits.excluded ^ {row}))
    return state.saying(f"{verb} {row_name(state.doc.table, row)}.")


def add_noise(state: State) -> State:
    """Sized to the response without its earlier noise, so that each press adds as much."""
    doc, name = state.doc, state.doc.formula.response.columns[0]
    rows = np.linspace(0, doc.row_count - 1, min(doc.row_count, 5000)).astype(np.intp)
    values = Edited(doc.table, doc.edits).column(name, rows[np.isin(rows, list(doc.edits.excluded), invert=True)])
    values = values[np.isfinite(values)]
    if not len(values):
        raise InputError("There are no points to add noise to.")
    relative = doc.formula.response.function is not None and bool((values > 0).all())
    values = np.log(values) if relative else values
    spread = np.hypot.reduce(values - values.mean(), initial=0.0) / math.sqrt(len(values))
    spread = spread if spread > 1e-14 * abs(values[0]) else abs(values[0]) / 4 or 1.0
    noise = Noise(name, float(f"{_NOISE_SHARE * spread:.1e}"), relative)
    edits, random = replace(doc.edits, noise=(*doc.edits.noise, noise)), np.random.default_rng(len(doc.edits.noise))
    for row, value in sorted(doc.edits.by_column.get(name, {}).items()):  # moved and added points shake too
        edits = edits.with_cells(row, {name: noise.added_to(np.array([value]), random.normal(size=1))[0]})
    return with_edits(state, edits).saying(f"Added noise to {name}, sd {brief(noise.size)}{' in logs' * relative}.")


def reset(state: State) -> State:
    fresh = begin(state.doc.data, state.doc.formula.text).doc
    state = with_new_axes(
        replace(drop(state), doc=replace(fresh, robust=state.doc.robust, predictor=state.doc.predictor))
    )
    selected = min(state.view.selected, max(fresh.row_count - 1, 0))
    return state.with_view(selected=selected, step=0, rate=0).saying("Reset the data and the line; u undoes it.")


def tilt_truth(state: State, direction: int) -> State:
    """The same predictors and errors, around another true slope."""
    data, name = state.doc.data, predictor_of(state.doc)
    simulation = data.source.simulation
    if simulation is None or name not in simulation.predictors:
        raise InputError("Only simulated data has a true slope. S simulates some.")
    coefficients, index = list(simulation.coefficients), simulation.predictors.index(name)
    step = round_step((simulation.sigma or 1.0) / (simulation.spreads[index] or 1.0) / 3)
    coefficients[index + 1] = round(coefficients[index + 1] + direction * step, 9 - math.floor(math.log10(step)))
    source = replace(data.source, simulation=replace(simulation, coefficients=tuple(coefficients)))
    state = with_edits(state, state.doc.edits).with_doc(data=reread(data, source))
    return state.saying(f"True slope of {name}: {brief(coefficients[index + 1])}.")
