"""A change that is checked without a fit is judged as the fit would be."""

import numpy as np
import pytest

from tests.states import from_columns
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.formula.conditions import parse_weights
from tui_regress.formula.parse import parse
from tui_regress.regression import fitting
from tui_regress.regression.coverage import coverage_after_adding
from tui_regress.regression.errors.clustered import cluster_counts
from tui_regress.regression.findings import findings
from tui_regress.regression.fitting import model_of
from tui_regress.regression.refusals import check_added_terms, check_other_errors, check_request
from tui_regress.regression.request import Errors
from tui_regress.stats.absorb import within

ROWS = np.arange(240)
BY_SIDE = Errors("cluster", clusters=("side",))


def request_of(formula, errors, weights=None):
    draw = np.random.default_rng(0)
    firm = draw.integers(40, size=len(ROWS)).astype(float)
    y = draw.normal(size=len(ROWS)) + 2 * draw.normal(size=40)[firm.astype(int)]
    firm[:3] = [np.nan, 100, 101]  # absorbing leaves these rows out
    y[50] = np.nan
    request = from_columns(
        formula,
        y=y,
        x=draw.normal(size=len(ROWS)),
        firm=firm,
        shop=draw.integers(30, size=len(ROWS)),
        side=ROWS % 25,
        first=(ROWS == 0) * 1.0,
        patchy=np.where(ROWS < 200, ROWS % 25, np.nan),
        heavy_first=np.where(ROWS == 0, 1e12, 1.0),
        heavy_later=np.where(ROWS == 9, 1e12, 1.0),
    ).request
    weights = parse_weights(weights, request.table) if weights else None
    return replace(request, errors=errors, weights=weights).excluding([20])


def verdict(check, *arguments):
    try:
        check(*arguments)
    except InputError as error:
        return str(error)
    return ""


@pytest.mark.parametrize("before", ["y ~ x", "y ~ x | shop"])
@pytest.mark.parametrize("after", ["y ~ x | shop + firm", "y ~ x + lag(y) | shop"])
def test_the_rows_are_those_of_the_fit(before, after):
    request = request_of(before, BY_SIDE)
    changed = replace(request, formula=parse(after, request.table))
    coverage = coverage_after_adding(model_of(request), changed)
    fitted = model_of(changed)
    assert np.array_equal(coverage.used, fitted.used) and coverage.used_count == fitted.fit.n
    assert coverage.cluster_counts == cluster_counts(fitted)


@pytest.mark.parametrize(
    ("after", "errors", "weights", "cause"),
    [
        ("y ~ x | firm", Errors("hc3"), None, ""),
        ("y ~ x | firm + shop", Errors("hc3"), None, "exact leverages"),
        ("y ~ x | firm", BY_SIDE, None, ""),
        ("y ~ x | firm", Errors("cluster", clusters=("first",)), None, "two clusters"),
        ("y ~ x + lag(y)", Errors("cluster", clusters=("first",)), None, "two clusters"),
        ("y ~ x | firm", Errors("newey-west", lags=237), None, "fewer lags"),
        ("y ~ x | firm", Errors(), "heavy_first", ""),
        ("y ~ x | firm", Errors(), "heavy_later", "a billion"),
    ],
)
def test_added_terms_are_refused_as_their_fit_is(monkeypatch, after, errors, weights, cause):
    monkeypatch.setattr(within, "MOST_DIRECT_LEVELS", 20)
    request = request_of("y ~ x", errors, weights)
    check_request(request)
    changed = replace(request, formula=parse(after, request.table))
    said = verdict(check_added_terms, model_of(request), changed)
    assert said == verdict(check_request, changed)
    assert cause in said and bool(said) == bool(cause)


@pytest.mark.parametrize(
    ("cluster", "lags", "is_refused"), [("side", 237, False), ("side", 238, True), ("patchy", 237, False)]
)
def test_other_errors_are_judged_by_the_rows_that_they_would_use(cluster, lags, is_refused):
    request = request_of("y ~ x", Errors("cluster", clusters=(cluster,)))
    changed = replace(request, errors=Errors("newey-west", lags=lags))
    said = verdict(check_other_errors, model_of(request), changed)
    assert said == verdict(check_request, changed) and bool(said) == is_refused


def test_absorbing_is_offered_without_being_fitted(monkeypatch):
    model = model_of(request_of("y ~ x", BY_SIDE, "1 + side"))
    with monkeypatch.context() as patch:
        patch.setattr(fitting, "prepare", lambda *_: pytest.fail("a finding fitted another model"))
        remedies = {remedy.label: remedy for finding in findings(model) for remedy in finding.remedies}
    check_request(remedies["absorb firm"].request)
