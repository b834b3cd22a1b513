"""The line that another sample would have given."""

import math
from dataclasses import replace

import numpy as np

from tui_regress.data.edits import Edited, Edits, with_noise
from tui_regress.data.simulate import Simulation
from tui_regress.data.table import Table
from tui_regress.model.derived import derived
from tui_regress.model.fitted import from_scratch
from tui_regress.model.slice import Slice
from tui_regress.model.state import Document
from tui_regress.stats.fit import refit
from tui_regress.stats.line import Line


def true_model(doc: Document) -> Simulation | None:
    """What generated the data, so long as no point has been moved or added by hand."""
    return None if doc.edits.cells else doc.data.source.simulation


def true_line(doc: Document) -> Line | None:
    simulation = doc.data.source.simulation
    if simulation is None or len(simulation.coefficients) != 2 or doc.formula.text != "y ~ x":
        return None
    return Line(simulation.coefficients[1], 0.0, simulation.coefficients[0])


@derived(keep=8, heavy=True)
def _other_line(table: Table, view: Slice, truth: Simulation | None, number: int) -> Line | None:
    model, bowl, column = view.model, view.bowl, view.model.column_of(view.predictor)
    if bowl is None or column is None:
        return None
    if truth:
        fresh = with_noise(replace(truth, seed=truth.seed + 7919 * number).draw(), model.data.edits.noise, number + 1)
        other = from_scratch(Edited(fresh, Edits()), model.formula)
        fit = other.fit if other.spec.names == model.spec.names else None
    else:
        rows = np.arange(model.count) if model.used is None else np.flatnonzero(model.used)
        picks = rows[np.random.default_rng(number).integers(len(rows), size=len(rows))]
        fit = refit(model, model.fit, np.bincount(picks, minlength=model.count))
    if fit is None or math.isnan(fit.coefficients[column]):
        return None
    return Line(
        float(fit.coefficients[column]), bowl.best.x, float(fit.predict(view.rows_at(np.array([bowl.best.x])))[0])
    )


def next_line(doc: Document, view: Slice) -> Line | None:
    """A bootstrap sample can happen to hold one x alone, so a few are tried."""
    first = 1 + 8 * len(doc.draws)
    return next(filter(None, (_other_line(doc.table, view, true_model(doc), first + k) for k in range(8))), None)
