"""poly() after a few rows change. With an intercept, its new columns are combinations of its old ones."""

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.records import replace
from tui_regress.formula.coding import CodedTerm, Curve
from tui_regress.formula.columns import Values
from tui_regress.formula.functions.polynomials import is_orthogonal_poly, relearn_recurrence
from tui_regress.formula.spec import DesignSpec
from tui_regress.formula.terms import Formula, Variable
from tui_regress.stats.centring import Centring
from tui_regress.stats.reduction import Reduction
from tui_regress.stats.triangle import triangle_of


class Relearnt(Struct, frozen=True):
    """What learning from the edited rows would have given."""

    spec: DesignSpec
    centring: Centring
    reduction: Reduction


def relearnable_curves(formula: Formula) -> list[Variable]:
    """The calls of poly() that are in no interaction, and hold nothing else that learns."""
    if not formula.intercept or formula.absorbed:
        return []
    in_interactions = {variable for term in formula.terms if len(term.variables) > 1 for variable in term.variables}
    polys = [variable for variable in formula.variables if is_orthogonal_poly(variable.tree)]
    return [poly for poly in polys if poly not in in_interactions and len(poly.tree.learners) == 1]


def relearnt(before: Relearnt, removed: Values, added: Values) -> Relearnt | None:
    """Once some rows that were learnt from are removed and others are added. None if that would lose digits."""
    spec = before.spec
    curves = relearnable_curves(spec.formula)
    if not curves:
        return before
    knowledge = dict(spec.knowledge)
    mixing = np.eye(len(before.centring.shift))  # the old design and response, times this, give the new
    for curve in curves:
        change = relearn_recurrence(knowledge[curve.label], spec.evaluate(curve, removed), spec.evaluate(curve, added))
        if change is None:
            return None
        knowledge[curve.label] = change.learned
        term = [term.variables for term in spec.formula.terms].index((curve,))
        columns = np.flatnonzero(np.array(spec.term_of) == term)
        mixing[np.ix_(np.append(0, columns), columns)] = change.mixing

    def recoded(term: CodedTerm) -> CodedTerm:
        return (Curve(term[0].variable, knowledge),) if term[0].variable in curves else term

    spec = replace(spec, knowledge=knowledge, coded_terms=tuple(map(recoded, spec.coded_terms)))
    return Relearnt(spec, *_mixed(before.centring, before.reduction, mixing))


def _mixed(centring: Centring, reduction: Reduction, mixing: Floats) -> tuple[Centring, Reduction]:
    """What the intercept adds to a column goes into that column's shift."""
    of_shifted_columns = mixing.copy()
    of_shifted_columns[0, 1:] = 0.0
    shift = centring.shift @ of_shifted_columns + (mixing - of_shifted_columns)[0]
    triangle = triangle_of(reduction.triangle @ of_shifted_columns)
    return replace(centring, shift=shift, sample=centring.sample @ mixing), replace(reduction, triangle=triangle)
