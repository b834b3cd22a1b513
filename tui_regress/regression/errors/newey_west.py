"""Newey-West errors, which allow rows near each other in the file's order to be alike. As in Stata's `newey`."""

import math

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.parallel import map_in_parallel
from tui_regress.base.text import counted
from tui_regress.regression.coverage import Coverage
from tui_regress.regression.errors.kind import ErrorKind
from tui_regress.regression.errors.scores import scores
from tui_regress.regression.errors.scripting import PythonLines, RLines
from tui_regress.regression.fitting import edited_data
from tui_regress.regression.model import Model
from tui_regress.regression.request import Errors
from tui_regress.regression.time_order import why_not_one_series
from tui_regress.stats.block import batch_spans
from tui_regress.stats.inference import Covariance
from tui_regress.stats.triangle import merge_triangles, triangle_of


def lag_count(model: Model) -> int:
    return _lags_for(model.request.errors, model.fit.n)


def _lags_for(errors: Errors, row_count: int) -> int:
    """If none is given, Newey and West's rule of thumb from 1994."""
    return math.floor(4 * (row_count / 100) ** (2 / 9)) if errors.lags is None else errors.lags


def _covariance(model: Model) -> Covariance:
    """Under Bartlett's weights the sandwich's meat is the mean square of sums over every window of lags + 1 rows."""
    fit = model.fit
    window = lag_count(model) + 1
    used_rows = None if model.used is None else np.flatnonzero(model.used)

    def triangle_of_windows(ends: slice) -> Floats:
        """Of the windows that end at these places among the rows in the fit. One may hang over either end."""
        start = ends.start - window + 1
        inside = slice(max(start, 0), min(ends.stop, fit.n))
        block = model.read(inside if used_rows is None else used_rows[inside])
        running = np.zeros((ends.stop - start + 1, fit.rank), order="F")
        running[inside.start - start + 1 :][: len(block)] = scores(fit, block)
        np.cumsum(running, axis=0, out=running)
        return triangle_of(running[window:] - running[:-window])

    batches = batch_spans(fit.n + window - 1, fit.rank, fewest_rows=window)
    triangle = merge_triangles(map_in_parallel(triangle_of_windows, batches), fit.rank)
    return Covariance(triangle.T * math.sqrt(fit.n / fit.df / window), fit.df)


@cached(keep=2, cells=lambda coverage: coverage.request.table.size)
def _refusal(coverage: Coverage) -> str:
    count = coverage.used_count
    if count and _lags_for(coverage.request.errors, count) >= max(count, 2):
        return f"Newey-West errors need fewer lags than the {counted(count, 'row')} in the fit"
    fault = why_not_one_series(edited_data(coverage.request), coverage.used, may_run_backwards=True)
    if fault:
        return f"Newey-West errors take the file's order, but {fault}. Sort the file, filter to one series, or cluster"
    return ""


def _tag(errors: Errors) -> str:
    return "Newey-West" if errors.lags is None else f"Newey-West, {counted(errors.lags, 'lag')}"


def _flags(errors: Errors) -> list[str]:
    flags = ["--errors", "newey-west"]
    if errors.lags is not None:
        flags += ["--lags", str(errors.lags)]
    return flags


def _r_lines(model: Model) -> RLines:
    lines = [
        f"covariance <- sandwich::NeweyWest(m, lag = {lag_count(model)}, prewhite = FALSE, adjust = FALSE)",
        "covariance <- covariance * nobs(m) / df_residual",
    ]
    return RLines(lines, packages=("sandwich",))


def _python(model: Model) -> PythonLines:
    return PythonLines(
        [
            f"lags = {lag_count(model)}",
            "scores = pull * residuals",
            "covariance = scores @ scores.T",
            "for lag in range(1, lags + 1):",
            "    products = scores[:, lag:] @ scores[:, :-lag].T",
            "    covariance += (1 - lag / (lags + 1)) * (products + products.T)",
            "covariance *= n / df_residual",
        ]
    )


NEWEY_WEST = ErrorKind(
    name="newey-west",
    title="Newey-West",
    allows_for="a series in time",
    tag=_tag,
    flags=_flags,
    covariance=_covariance,
    refusal=_refusal,
    description=lambda model: f"Newey-West with {counted(lag_count(model), 'lag')}, in the file's order",
    r_after_lm=_r_lines,
    r_after_feols=_r_lines,
    python=_python,
)
