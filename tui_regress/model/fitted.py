"""From a table, a formula and edits to a fitted model, redoing as little as an edit allows."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.base.progress import spans
from tui_regress.data.edits import Edited, Edits, Noise, with_noise
from tui_regress.data.table import Table
from tui_regress.formula.spec import Spec, learn
from tui_regress.formula.terms import Formula
from tui_regress.model.derived import LARGE, derived, forget
from tui_regress.stats.fit import Fit, is_accurate, refined, solve
from tui_regress.stats.rows import block_rows, kept_rows
from tui_regress.stats.triangle import SAMPLE_ROWS, Centring, merged, triangle

_SCREEN_DIGITS = 9
_REPORT_DIGITS = 11
_ALWAYS_REFINED = 100_000  # cells


@dataclass(frozen=True)
class _Problem:
    table: Table
    formula: Formula

    @property
    def size(self) -> int:
        return len(self.table) * (len(self.formula.terms) + 2)


@dataclass(frozen=True, eq=False)
class Base:
    """A table's rows reduced, block by block, to triangles."""

    table: Table
    spec: Spec
    mask: Mask | None
    centring: Centring
    triangles: list[Floats]

    @property
    def width(self) -> int:
        return len(self.spec.names) + 1

    @property
    def size(self) -> int:
        return len(self.table) * self.width

    @cached_property
    def count(self) -> int:
        return len(self.table) if self.mask is None else int(np.count_nonzero(self.mask))

    def values(self, rows: slice | Ints) -> dict[str, Floats]:
        return {name: self.table.column(name).values[rows] for name in self.spec.formula.columns}

    def holds(self, rows: Ints) -> Ints:
        """Those of `rows` that the triangles include."""
        rows = rows[rows < len(self.table)]
        return rows if self.mask is None else rows[self.mask[rows]]

    def keeps(self, span: slice, without: Ints) -> Mask:
        """Which rows of the span are included and not among the sorted rows `without`."""
        keep = np.ones(span.stop - span.start, bool) if self.mask is None else self.mask[span].copy()
        keep[without[slice(*np.searchsorted(without, [span.start, span.stop]))] - span.start] = False
        return keep

    def reduce(self, span: slice, without: Ints) -> Floats:
        matrix = kept_rows(self.spec.matrix(self.values(span)), self.keeps(span, without))
        matrix -= self.centring.shift
        return triangle(matrix)


def _reduced(table: Table, formula: Formula, included: Mask | None) -> Base:
    spec = learn(formula, table, included)
    mask = spec.usable if included is None else included if spec.usable is None else included & spec.usable
    present = None if mask is None else np.flatnonzero(mask)
    count = len(table) if present is None else len(present)
    picks = np.linspace(0, count - 1, min(count, SAMPLE_ROWS)).astype(np.intp)
    rows = picks if present is None else present[picks]
    sample = spec.matrix({name: table.column(name).values[rows] for name in formula.columns})
    base = Base(table, spec, mask, Centring.of(sample, formula.intercept), [])
    base.triangles.extend(base.reduce(span, picks[:0]) for span in spans(len(table), block_rows(base.width)))
    return base


@derived(keep=2, heavy=True)
def _noisy(table: Table, noise: tuple[Noise, ...]) -> Table:
    if table.size > LARGE:
        forget()  # each cached result would keep its own noisy column alive
    return with_noise(table, noise)


@derived(keep=3, heavy=True)
def _unedited(problem: _Problem) -> Base:
    return _reduced(problem.table, problem.formula, None)


@dataclass(frozen=True, eq=False)
class Untouched:
    """The rows that no edit concerns. It stays the same object all through a drag."""

    base: Base
    touched: Ints
    changed: Ints  # moved or added, and not excluded
    excluded: Ints
    triangle: Floats
    count: int

    @property
    def size(self) -> int:
        return self.base.size


def _without(base: Base, excluded: frozenset[int], changed: frozenset[int]) -> Untouched:
    touched, moved, out = (np.sort(np.fromiter(s, np.intp)) for s in (excluded | changed, changed - excluded, excluded))
    removed, rows = base.holds(touched), block_rows(base.width)
    stale = set((removed // rows).tolist())
    parts = (
        base.reduce(span, removed) if index in stale else base.triangles[index]
        for index, span in enumerate(spans(len(base.table), rows))
    )
    return Untouched(base, touched, moved, out, merged(parts, base.width), base.count - len(removed))


@derived(keep=4, heavy=True)
def _untouched(base: Base, excluded: frozenset[int], changed: frozenset[int]) -> Untouched:
    return _without(base, excluded, changed)


@dataclass(frozen=True, eq=False)
class Model:
    """A fit with the rows behind it."""

    data: Edited
    untouched: Untouched
    fit: Fit

    @property
    def spec(self) -> Spec:
        return self.untouched.base.spec

    @property
    def formula(self) -> Formula:
        return self.spec.formula

    @property
    def count(self) -> int:
        return self.data.count

    @property
    def width(self) -> int:
        return self.untouched.base.width

    @property
    def size(self) -> int:
        return self.count * self.width

    @cached_property
    def used(self) -> Mask | None:
        return None if self.fit.n == self.count else self.uses(np.arange(self.count))

    def uses(self, rows: Ints) -> Mask:
        usable, kept = self.spec.usable, np.isin(rows, self.untouched.excluded, invert=True)
        # Rows past the end of the mask were added, and an added row that is not usable lengthens it.
        return kept if usable is None else kept & (usable.take(rows, mode="clip") | (rows >= len(usable)))

    def is_used(self, row: int) -> bool:
        usable = self.spec.usable
        return row not in self.data.edits.excluded and (usable is None or row >= len(usable) or bool(usable[row]))

    def read(self, rows: slice | Ints) -> Floats:
        return self.spec.matrix(self.data.values(self.formula.columns, rows))

    def column_of(self, predictor: str) -> int | None:
        """The design column that is this predictor as it stands."""
        return next((j for j, name in _plain_columns(self.spec).items() if name == predictor), None)


@derived(keep=8)
def _plain_columns(spec: Spec) -> dict[int, str]:
    terms = [(j, spec.formula.terms[t]) for j, t in enumerate(spec.term_of) if t >= 0]
    bare = [(j, t.variables[0]) for j, t in terms if len(t.variables) == 1 and t.variables[0].function is None]
    return {j: variable.columns[0] for j, variable in bare if variable.label not in spec.levels}


def edited(table: Table, edits: Edits) -> Edited:
    return Edited(_noisy(table, edits.noise) if edits.noise else table, edits)


def _patched(base: Base, data: Edited) -> tuple[Untouched, Floats] | None:
    """The untouched rows and the changed ones, unless the edits change what the design columns mean."""
    rest = _untouched(base, data.edits.excluded, data.edits.changed)
    if not len(rest.touched):
        return rest, rest.triangle[:0]
    names, everything = base.spec.formula.columns, np.fromiter(data.edits.changed, np.intp)
    values = data.values(names, rest.changed)
    changed = base.spec.matrix(values)
    were_usable = len(base.holds(everything)) == len(everything) - data.edits.added
    if base.spec.depends_on_every_row:
        return None
    if were_usable and np.isfinite(changed).all() and base.spec.survives(base.values(base.holds(rest.touched)), values):
        return rest, changed
    return None


def _solved(data: Edited, rest: Untouched, changed: Floats) -> Model:
    centring = rest.base.centring
    centred = triangle(rest.triangle, changed - centring.shift) if len(changed) else rest.triangle
    return Model(data, rest, solve(centred, rest.count + len(changed), centring, list(_plain_columns(rest.base.spec))))


def from_scratch(data: Edited, formula: Formula) -> Model:
    """Learns the categories and polynomials afresh from the edited rows, and caches nothing."""
    included = np.ones(data.count, bool)
    included[list(data.edits.excluded)] = False
    base = _reduced(data.materialised(formula.columns), formula, included)
    rest = _without(base, data.edits.excluded, data.edits.changed)
    return _solved(data, rest, base.spec.matrix(base.values(base.holds(rest.changed))))


@derived(keep=2, heavy=True)
def _relearned(problem: _Problem, edits: Edits) -> Model:
    return from_scratch(Edited(problem.table, edits), problem.formula)


@derived(keep=4)
def model_of(table: Table, formula: Formula, edits: Edits) -> Model:
    data = edited(table, edits)
    problem = _Problem(data.table, formula)
    patched = _patched(_unedited(problem), data)
    model = _solved(data, *patched) if patched else _relearned(problem, edits)
    return model if is_accurate(model.fit, _SCREEN_DIGITS) else _refined(_Unrefined(problem, edits, model))


@dataclass(frozen=True)
class _Unrefined:
    """A model that is equal to any other of the same problem, so that its refinement is found again."""

    problem: _Problem
    edits: Edits
    model: Model = field(compare=False)

    @property
    def size(self) -> int:
        return 10 * self.model.size  # refinement is that much slower than a plain pass


@derived(keep=2, heavy=True)
def _refined(rough: _Unrefined) -> Model:
    return replace(rough.model, fit=refined(rough.model.fit, rough.model))


def precise(model: Model) -> Model:
    """With the last digits polished, as a report prints them: always on small data, and where it gains on large."""
    if model.size > _ALWAYS_REFINED and is_accurate(model.fit, _REPORT_DIGITS):
        return model
    return replace(model, fit=refined(model.fit, model))
