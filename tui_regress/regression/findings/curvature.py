"""A straight line where the data bends."""

from tui_regress.base.numbers import p_clause
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.findings import shapes
from tui_regress.regression.findings.bends import Bend
from tui_regress.regression.findings.codes import is_in_codes
from tui_regress.regression.findings.finding import Finding
from tui_regress.regression.findings.remedies import offered
from tui_regress.regression.findings.shapes import Shape
from tui_regress.regression.findings.survey import Survey

_MOST_REMEDIES = 3
_LEAST_SHARE_OF_BEND = 0.5  # that a term must account for, to be offered for a bend in the fitted values
_SMALLEST_SHARE_SHOWN = 0.01


def find(survey: Survey) -> Finding | None:
    sample = survey.sample
    bend = next((bend for bend in survey.bends if not is_in_codes(sample, bend)), None)
    if bend is None:
        return None
    name = bend.predictor.name
    ranking = shapes.ranked(sample, _shapes_for(survey, bend))
    if ranking and ranking[0].is_possible:
        ranking = [shape for shape in ranking if shape.is_possible]
    remedies = offered(*(shapes.remedy_for(sample, shape) for shape in ranking[:_MOST_REMEDIES]))

    evidence = f"the residuals bend with {name or 'the fitted values'} ({p_clause(bend.p_value())})"
    advice = "" if remedies else "try a logarithm, a spline or an interaction"
    if ranking and (ranking[0].share or 0) >= _SMALLEST_SHARE_SHOWN:
        evidence += f", and {ranking[0].terms} would take {ranking[0].share:.0%} off the squared error"
    if ranking and not ranking[0].is_possible and shapes.are_possible(sample.fitted, sample.response):
        advice = f"{ranking[0].terms} predicts values beyond those that the response can have"
    plot = Diagnostic(diagnostics.RESIDUALS)
    if name and survey.model.fit.parameter_count > 2:  # other terms blur the bend along the fitted values
        plot = Diagnostic(diagnostics.BY_PREDICTOR, column=name)
    return Finding(kind="Curvature", evidence=evidence, plot=plot, remedies=remedies, advice=advice)


def why_unchecked(survey: Survey) -> str:
    if not survey.sample.has_intercept:
        return "there is no intercept"
    return "" if survey.predictors else "no predictor is a straight line"


def _shapes_for(survey: Survey, bend: Bend) -> list[Shape]:
    sample = survey.sample
    predictor = bend.predictor
    if predictor.name is None:
        coded = [each.predictor for each in survey.bends if is_in_codes(sample, each)]
        quantities = [each for each in survey.predictors if each.name and each not in coded]
        found = [
            shapes.log_of_response(sample, sample.fit, {}, predictor),
            shapes.power_law(sample, quantities),
            shapes.best_product(sample),
        ]
        for other in quantities:
            found += shapes.ranked(sample, shapes.curves_of(sample, other))[:1]
        by_label = {shape.label: shape for shape in found if shape and shape.score < 0}
        least_share = _LEAST_SHARE_OF_BEND * bend.gain.share
        return [shape for shape in by_label.values() if shape.share is None or shape.share >= least_share]
    curves = shapes.curves_of(sample, predictor)
    return [*curves, shapes.category_of(sample, predictor)] if predictor.levels else curves
