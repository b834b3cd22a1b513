"""Variables such as log(x), in whose units a picture shows a column."""

import math
from functools import partial

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.records import replace
from tui_regress.base.scale import Scale
from tui_regress.formula.coding import Number
from tui_regress.formula.evaluation import evaluate
from tui_regress.formula.learned import Knowledge
from tui_regress.formula.spec import DesignSpec
from tui_regress.formula.terms import Formula, Term, Variable
from tui_regress.regression.model import Model
from tui_regress.regression.reduced_table import ReducedTable


def sole_variable(formula: Formula, predictor: str) -> Variable | None:
    """The one number, x or a function of x alone, through which a predictor enters the model."""
    mentions = [variable for variable in (*formula.variables, *formula.offsets) if predictor in variable.columns]
    if len(mentions) != 1 or formula.is_category(predictor):
        return None
    variable = mentions[0]
    is_one_number = not variable.is_category and not variable.is_curve and variable not in formula.offsets
    return variable if is_one_number and len(variable.columns) == 1 else None


def transform_of(formula: Formula, predictor: str) -> Variable | None:
    """As `sole_variable`, but None for the predictor as it stands."""
    variable = sole_variable(formula, predictor)
    return None if variable is None or variable.is_bare else variable


def slope_column(model: Model, predictor: str) -> int | None:
    """The design column of the predictor's sole variable, if the model is a straight line in that."""
    variable = sole_variable(model.formula, predictor)
    if variable is None:
        return None
    terms = [term for term in model.formula.terms if variable in term.variables]
    if terms != [Term((variable,))]:
        return None
    return model.spec.term_of.index(model.formula.terms.index(terms[0]))


def transformed(variable: Variable, knowledge: Knowledge, values: Floats) -> Floats:
    """For a variable of one column."""
    return evaluate(variable.tree, {variable.columns[0]: values}, knowledge)


def spec_taking_transformed(spec: DesignSpec, variable: Variable) -> DesignSpec:
    """For made-up rows: it gives the same design from log(x), say, where `spec` takes x."""
    as_given = Number(Variable.of(variable.tree.reads[variable.columns[0]]), spec.knowledge)
    terms = tuple(
        tuple(as_given if coding.variable == variable else coding for coding in term) for term in spec.coded_terms
    )
    return replace(spec, coded_terms=terms, usable=None)


def scale_of(model: Model, variable: Variable) -> Scale | None:
    """None unless each plotted value stands for one value of one column of numbers, in every row."""
    if variable.is_bare or len(variable.columns) != 1:
        return None
    name = variable.columns[0]
    if model.data.table.column(name).kind != "number":
        return None
    scale = _scale_over_table(model.untouched.table, variable)
    return scale if scale and scale.holds(model.request.edits.cells_in(name).values()) else None


@cached(keep=4, cells=lambda reduced: reduced.row_count)
def _scale_over_table(reduced: ReducedTable, variable: Variable) -> Scale | None:
    values = reduced.rows.data.column(variable.columns[0], slice(None))
    is_included = True if reduced.included is None else reduced.included
    low = float(np.min(values, where=is_included, initial=math.inf))
    high = float(np.max(values, where=is_included, initial=-math.inf))
    return Scale.over(partial(transformed, variable, reduced.rows.spec.knowledge), low, high)
