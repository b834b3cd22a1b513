"""Every check, in the order in which findings are shown."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from tui_regress.base.cache import cached
from tui_regress.regression.findings import (
    codes,
    collinearity,
    curvature,
    dominating_row,
    groups,
    outliers,
    serial,
    uneven_spread,
)
from tui_regress.regression.findings.finding import Finding, joined
from tui_regress.regression.findings.survey import Survey, survey_of
from tui_regress.regression.model import Model

_FEWEST_DF = 2
_COST_IN_PASSES = 20  # over the rows that are checked
_TOO_LITTLE_ERROR = "There is too little error to test."


class Check(Struct, frozen=True, kw_only=True):
    name: str  # as it follows "no sign of"
    find: Callable[[Survey], Finding | None]
    why_unchecked: Callable[[Survey], str] = lambda _: ""
    allowed_for: Callable[[Survey], str] = lambda _: ""  # what it found that the kind of errors allows for


CHECKS = (
    Check(name="outliers", find=outliers.find, why_unchecked=outliers.why_unchecked),
    Check(name="a dominating row", find=dominating_row.find),
    Check(name="codes as a quantity", find=codes.find, why_unchecked=curvature.why_unchecked),
    Check(name="curvature", find=curvature.find, why_unchecked=curvature.why_unchecked),
    Check(name="groups", find=groups.find, why_unchecked=groups.why_unchecked, allowed_for=groups.allowed_for),
    Check(
        name="serial dependence", find=serial.find, why_unchecked=serial.why_unchecked, allowed_for=serial.allowed_for
    ),
    Check(
        name="uneven spread",
        find=uneven_spread.find,
        why_unchecked=uneven_spread.why_unchecked,
        allowed_for=uneven_spread.allowed_for,
    ),
    Check(name="collinearity", find=collinearity.find, why_unchecked=collinearity.why_unchecked),
)


class _Outcome(Struct, frozen=True):
    findings: tuple[Finding, ...]
    what_was_checked: str


def findings(model: Model) -> tuple[Finding, ...]:
    return _outcome(model).findings


def what_was_checked(model: Model) -> str:
    """Sentences on the checks that gave no finding: those that passed, are allowed for, or could not be made."""
    return _outcome(model).what_was_checked


def can_be_checked(model: Model) -> bool:
    """Whether there is enough error in the fit for a lack of findings to mean anything."""
    return model.fit.sigma > 0 and model.fit.df > _FEWEST_DF


@cached(keep=3, cells=lambda model: _COST_IN_PASSES * model.cell_count + model.request.table.size)
def _outcome(model: Model) -> _Outcome:
    if not can_be_checked(model):
        return _Outcome(_findings_without_error(model), _TOO_LITTLE_ERROR)
    with np.errstate(all="ignore"):
        survey = survey_of(model)
        results = {check: check.find(survey) for check in CHECKS}
    without_finding = [check for check, finding in results.items() if finding is None]
    found = [finding for finding in results.values() if finding]
    return _Outcome(_each_row_once(found), _sentences(survey, without_finding, is_all_clear=not found))


def _findings_without_error(model: Model) -> tuple[Finding, ...]:
    """Those that depend on the predictors alone."""
    if model.fit.df < _FEWEST_DF:
        return ()
    found = (dominating_row.in_model(model), collinearity.in_model(model))
    return tuple(finding for finding in found if finding)


def _each_row_once(found: list[Finding]) -> tuple[Finding, ...]:
    """An outlier that dominates is one finding, not two."""
    kept = []
    rows_named: set[int] = set()
    for finding in found:
        rows = {remedy.row for remedy in finding.remedies if remedy.row is not None}
        if not rows & rows_named:
            kept.append(finding)
        rows_named |= rows
    return tuple(kept)


def _sentences(survey: Survey, checks: list[Check], is_all_clear: bool) -> str:
    passed = []
    allowed = []
    unchecked: dict[str, list[str]] = {}  # by the reason
    for check in checks:
        if check.allowed_for(survey):
            allowed.append(check.allowed_for(survey))
        elif check.why_unchecked(survey):
            unchecked.setdefault(check.why_unchecked(survey), []).append(check.name)
        else:
            passed.append(check.name)

    sentences = []
    where = "" if survey.sample.is_whole else f" in a sample of {len(survey.sample.rows):,} rows"
    if is_all_clear:
        sentences.append(f"No sign of {joined(passed, 'or')}{where}.")
    else:  # a finding may be hiding a lesser fault, so none is ruled out by name
        sentences.append(f"Nothing else stands out{where}.")
    if allowed:
        sentences.append(f"The standard errors allow for {joined(allowed, 'and')}.")
    if unchecked:
        parts = [f"{joined(names, 'and')} ({reason})" for reason, names in unchecked.items()]
        sentences.append(f"Not checked: {'; '.join(parts)}.")
    return " ".join(sentences)
