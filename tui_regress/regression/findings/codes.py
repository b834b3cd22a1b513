"""Numbers that only name groups, such as diets 1 to 4, fitted as a quantity."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.numbers import brief, p_clause
from tui_regress.regression import diagnostics
from tui_regress.regression.diagnostics import Diagnostic
from tui_regress.regression.findings.bends import SPLINE_DF, Bend
from tui_regress.regression.findings.column_names import is_named_as_quantity
from tui_regress.regression.findings.finding import Finding
from tui_regress.regression.findings.remedies import offered
from tui_regress.regression.findings.sample import Sample
from tui_regress.regression.findings.shapes import category_of, remedy_for
from tui_regress.regression.findings.survey import Survey
from tui_regress.regression.time_order import is_named_as_time
from tui_regress.stats.absorb.groups import Groups
from tui_regress.stats.checks.trial_fit import indicators, standardised

_FEW_LEVELS = 4  # any curve passes near so few
_FEWEST_LEVELS_FOR_SPLINE = 6
_FEWEST_NUMBERED_LEVELS_FOR_SPLINE = 8
_ALPHA_OF_JAGGEDNESS = 0.01
_SMALLEST_JAGGED_SHARE = 0.1  # of what a mean for each level gains over the straight line


def find(survey: Survey) -> Finding | None:
    sample = survey.sample
    bend = next((bend for bend in survey.bends if is_in_codes(sample, bend)), None)
    if bend is None:
        return None
    predictor = bend.predictor
    assert predictor.levels is not None
    shape = category_of(sample, predictor)
    span = f"{brief(predictor.values.min(), 9)} to {brief(predictor.values.max(), 9)}"
    p_value = bend.gain.p_value() if bend.is_in_named_codes else bend.p_value()
    return Finding(
        kind="Codes as a quantity",
        evidence=f"the {predictor.levels.count} values of {predictor.name}, {span}, do not lie on a line: "
        f"a mean for each would take {shape.share:.0%} off the squared error ({p_clause(p_value)})",
        plot=Diagnostic(diagnostics.BY_GROUP, column=predictor.name),
        remedies=offered(remedy_for(sample, shape)),
    )


def is_in_codes(sample: Sample, bend: Bend) -> bool:
    """As against a curve in a true quantity that has few values."""
    predictor = bend.predictor
    if predictor.levels is None or predictor.name is None:
        return False
    if bend.is_in_named_codes:
        return True
    if is_named_as_quantity(predictor.name):
        return False
    count = predictor.levels.count
    is_numbered = predictor.values.min() in (0, 1) and np.ptp(predictor.values) == count - 1
    is_numbered = is_numbered and not is_named_as_time(predictor.name)
    if is_numbered and count <= _FEW_LEVELS:
        return True
    curves = [predictor.square]
    if predictor.values.min() > 0:
        curves.append(standardised(np.log(predictor.values))[:, None])
    # Values that count up from 0 or 1 are likely codes, so only the simplest curves speak against that.
    if count >= (_FEWEST_NUMBERED_LEVELS_FOR_SPLINE if is_numbered else _FEWEST_LEVELS_FOR_SPLINE):
        curves.append(predictor.spline(SPLINE_DF))
    return all(_is_jagged(sample, predictor.levels, curve) for curve in curves)


def _is_jagged(sample: Sample, levels: Groups, curve: Floats) -> bool:
    """Whether the levels' means stray from the curve."""
    smooth = sample.fit.with_columns(curve)
    jagged = smooth.gain(smooth.new_directions(indicators(levels)))
    jagged_error = jagged.share * smooth.squared_error
    bent_error = sample.fit.squared_error - smooth.squared_error + jagged_error
    return jagged.p_value() < _ALPHA_OF_JAGGEDNESS and jagged_error > _SMALLEST_JAGGED_SHARE * bent_error
