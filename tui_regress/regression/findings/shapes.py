"""The shapes that could replace a straight line, compared by how well each would fit."""

import math
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.base.records import replace
from tui_regress.formula.choose import with_replacements
from tui_regress.regression.findings.bends import SPLINE_DF, Predictor
from tui_regress.regression.findings.finding import Remedy, joined
from tui_regress.regression.findings.remedies import other_formula, written
from tui_regress.regression.findings.sample import Sample
from tui_regress.regression.in_fit import column_in_fit
from tui_regress.stats.checks.trial_fit import TrialFit, indicators, orthonormaliser, standardised

_SPLINE_DFS = (SPLINE_DF, 5)
_DF_PER_SPLINE_COLUMN = 4
_TINY_SHARE = 1e-12  # of the squared error; smaller ones differ only by rounding
# Scores are in the units of BIC. Shapes do about as well if they are this close, or their variances are within a fifth.
_CLOSE_SCORES = 6
_CLOSE_SCORES_PER_ROW = math.log(1.2)
_NEW_RESPONSE_HANDICAP = 4  # it changes what every coefficient means
_ALPHA_OF_BEND_LEFT = 0.01
_LARGEST_BEND_LEFT = 0.05  # as a share of the squared error
_MOST_TERMS_MULTIPLIED = 6
_WIDEST_PRODUCT = 12  # in columns


class Shape(Struct, frozen=True):
    label: str  # of its remedy
    replacements: dict[str, str]  # for the formula's variables
    added: tuple[str, ...]  # terms
    score: float  # lower is better
    share: float | None  # of the squared error, that it removes; None if it has another response
    is_possible: bool  # whether its predictions are values that the response could have

    @property
    def terms(self) -> str:
        return " and ".join([*self.replacements.values(), *self.added])


def ranked(sample: Sample, shapes: list[Shape]) -> list[Shape]:
    """Those better than the model, the best first. Impossible predictions must be made up for by a much better fit."""
    handicap = max(_CLOSE_SCORES, _CLOSE_SCORES_PER_ROW * len(sample.rows))
    better = [shape for shape in shapes if shape.score < 0]
    if not better:  # as when another bend hides this one
        better = [shape for shape in shapes if shape.share is not None and shape.share > 0]
    return sorted(better, key=lambda shape: shape.score if shape.is_possible else shape.score + handicap)


def remedy_for(sample: Sample, shape: Shape) -> Remedy | None:
    model = sample.model
    edit = partial(with_replacements, model.formula, model.request.table, shape.replacements, shape.added)
    return other_formula(model, shape.label, edit)


def curves_of(sample: Sample, predictor: Predictor) -> list[Shape]:
    """A square, the better of two splines, and a logarithm of the predictor, the response or both."""
    assert predictor.name is not None
    fit = sample.fit
    name = written(sample.model, predictor.name)
    square = f"I({name}^2)"
    shapes = [_shape(sample, fit.with_columns(predictor.square), f"add {square}", {}, (square,))]

    splines = []
    for df in _SPLINE_DFS:
        columns = predictor.spline(df)
        trial = fit.with_columns(columns)
        if fit.df - trial.df == df - 1 and fit.df >= _DF_PER_SPLINE_COLUMN * df:
            spline = f"ns({name}, {df})"
            splines.append(_shape(sample, trial, f"use {spline}", {name: spline}))
    shapes += ranked(sample, splines)[:1]

    with_logs = [log_of_response(sample, fit, {}, predictor)]
    if _can_be_logged(sample, predictor):
        trial = _with_logs(sample, [predictor])
        logged = replace(predictor, values=np.log(predictor.values))
        shapes.append(_shape(sample, trial, f"use log({name})", {name: f"log({name})"}))
        with_logs.append(log_of_response(sample, trial, {name: f"log({name})"}, logged))
    return shapes + ranked(sample, [shape for shape in with_logs if shape])[:1]


def power_law(sample: Sample, predictors: list[Predictor]) -> Shape | None:
    """The logarithms of the response and of several predictors at once."""
    logged = [each for each in predictors if _can_be_logged(sample, each)]
    if len(logged) < 2:
        return None
    names = [written(sample.model, each.name) for each in logged if each.name]
    return log_of_response(sample, _with_logs(sample, logged), {name: f"log({name})" for name in names})


def category_of(sample: Sample, predictor: Predictor) -> Shape:
    assert predictor.name is not None and predictor.levels is not None
    name = written(sample.model, predictor.name)
    trial = sample.fit.with_columns(indicators(predictor.levels))
    return _shape(sample, trial, f"use factor({name})", {name: f"factor({name})"})


def best_product(sample: Sample) -> Shape | None:
    """Of the interactions of two terms, and the squares of terms that are functions, such as log(x)."""
    model = sample.model
    design = model.spec.design(model.rows.values(sample.rows))
    term_of = np.array(model.spec.term_of)
    main_effects = [(place, term) for place, term in enumerate(model.formula.terms) if len(term.variables) == 1]
    columns = {}
    for place, term in main_effects[:_MOST_TERMS_MULTIPLIED]:
        columns[term.variables[0]] = [standardised(column) for column in design.T[term_of == place]]
    shapes = []
    for first, second in combinations_with_replacement(columns, 2):
        if first is second and (first.is_bare or first.is_category or first.is_curve):
            continue
        if 0 < len(columns[first]) * len(columns[second]) <= _WIDEST_PRODUCT:
            label = f"I({first.written}^2)" if first is second else f"{first.written}:{second.written}"
            products = np.array([left * right for left in columns[first] for right in columns[second]]).T
            shapes.append(_shape(sample, sample.fit.with_columns(products), f"add {label}", {}, (label,)))
    return min(shapes, key=lambda shape: shape.score, default=None)


def log_of_response(
    sample: Sample, fit: TrialFit, replacements: dict[str, str], bent: Predictor | None = None
) -> Shape | None:
    """In `fit`, which has the replacements in it. None if it cannot be taken, or would leave a bend in `bent`."""
    formula = sample.model.formula
    response = formula.response
    if not response.is_bare or formula.offsets or sample.is_binary or not sample.has_intercept:
        return None
    if not _can_take_log(sample, response.columns[0]):
        return None
    logs = np.log(sample.response)
    # Times the geometric mean, its residuals compare with those of the response itself (Box and Cox).
    trial = fit.with_response((logs - logs.mean()) * (math.exp(logs.mean()) / sample.unit))
    if bent:
        left = trial.gain(trial.new_directions(bent.square))
        if left.share > _LARGEST_BEND_LEFT and left.p_value() < _ALPHA_OF_BEND_LEFT:
            return None
    replacements = {response.label: f"log({response.label})", **replacements}
    return Shape(
        label=f"use {joined(list(replacements.values()), 'and')}",
        replacements=replacements,
        added=(),
        score=_score(sample, trial) + _NEW_RESPONSE_HANDICAP,
        share=None,
        is_possible=True,
    )


def _can_be_logged(sample: Sample, predictor: Predictor) -> bool:
    name = predictor.name
    if name is None or not sample.model.formula.is_straight_in(name):
        return False
    return sample.model.data.table.column(name).kind != "date" and _can_take_log(sample, name)


def _can_take_log(sample: Sample, name: str) -> bool:
    """In every row of the fit, so that none would be lost."""
    return bool(sample.values(name).min() > 0 and column_in_fit(sample.model, name).min() > 0)


def _with_logs(sample: Sample, predictors: list[Predictor]) -> TrialFit:
    """With the logarithms of these predictors in place of their design columns."""
    fit = sample.fit
    own = np.array([sample.direction_of(each.column) for each in predictors if each.column is not None]).T
    own = own @ orthonormaliser(own, 1.0)
    others = fit.basis - own @ (own.T @ fit.basis)
    without = replace(fit, basis=others @ orthonormaliser(others, 1.0), df=fit.df + own.shape[1])
    offset = sample.model.spec.offset(sample.model.rows.values(sample.rows))
    response = sample.response if offset is None else sample.response - offset
    logs = np.array([standardised(np.log(each.values)) for each in predictors]).T
    return without.with_response((response - response.mean()) / sample.unit).with_columns(logs)


def _shape(
    sample: Sample, trial: TrialFit, label: str, replacements: dict[str, str], added: tuple[str, ...] = ()
) -> Shape:
    return Shape(
        label=label,
        replacements=replacements,
        added=added,
        score=_score(sample, trial),
        share=1 - trial.squared_error / sample.fit.squared_error,
        is_possible=are_possible(sample.fitted_by(trial.residuals), sample.response),
    )


def _score(sample: Sample, trial: TrialFit) -> float:
    """The change in BIC."""
    count = len(trial)
    share_left = max(trial.squared_error / sample.fit.squared_error, _TINY_SHARE)
    return count * math.log(share_left) + (sample.fit.df - trial.df) * math.log(count)


def are_possible(fitted: Floats, response: Floats) -> bool:
    """A response that is never negative is taken to be an amount, and one that stays within 0 and 1 to be a share."""
    if response.min() < 0:
        return True
    return bool(fitted.min() >= 0 and (response.max() > 1 or fitted.max() <= 1))
