"""Fitting and exploring from Python."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from numbers import Integral
from typing import Literal

from tui_regress.base.arrays import Floats
from tui_regress.base.blas import one_blas_thread
from tui_regress.base.cache import Cache
from tui_regress.base.errors import InputError
from tui_regress.base.glyphs import in_ascii
from tui_regress.base.records import replace
from tui_regress.base.terminal_style import has_screen, terminal_style
from tui_regress.exports import content, save_figure
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import Dataset, Source
from tui_regress.regression import results
from tui_regress.regression.means import category_named
from tui_regress.regression.options import ModelOptions
from tui_regress.regression.scoring import score_rows
from tui_regress.regression.term_tests import TermResult, term_table
from tui_regress.report.json_report import number_or_none
from tui_regress.report.kinds import KINDS, REPORTS
from tui_regress.report.summary import Summary
from tui_regress.state.document import Document
from tui_regress.state.state import State
from tui_regress.storage.first_state import FormulaChoice, begin
from tui_regress.storage.loading import file_source, load, read_content
from tui_regress.storage.new_rows import load_new_rows

__all__ = ["Coefficient", "InputError", "ReadOptions", "Result", "TermTest", "explore", "fit"]


@dataclass(frozen=True)
class Coefficient:
    """One line of the coefficient table. None is undefined."""

    term: str
    estimate: float | None
    std_error: float | None
    t_value: float | None
    p_value: float | None
    conf_low: float | None
    conf_high: float | None
    vif: float | None


@dataclass(frozen=True, kw_only=True)
class TermTest:
    """A term's type II F test. None is undefined."""

    term: str
    df: int
    f_statistic: float | None
    p_value: float | None


@dataclass(frozen=True, kw_only=True)
class Result:
    """A fitted model. None is undefined, and `notes` says why. Threads may share one."""

    formula: str
    n: int
    df_residual: int
    sigma: float | None
    r_squared: float | None
    adj_r_squared: float | None
    within_r_squared: float | None
    f_statistic: float | None
    f_df_model: int
    df_tests: int
    f_p_value: float | None
    aic: float | None
    where: str | None
    weights: str | None
    errors: str
    clusters: dict[str, int]
    lags: int | None
    absorbed: dict[str, int]
    left_out: dict[str, int]
    row_figures_approximate: bool
    coefficients: dict[str, Coefficient]
    terms: dict[str, TermTest]
    notes: list[str]
    _summary: Summary = field(repr=False, compare=False)
    _cache: Cache = field(repr=False, compare=False)

    def rows(self) -> dict[str, Floats]:
        """fitted, residual, leverage, std_residual and cooks_distance, for every row of the data. NaN is undefined."""
        with _working_with(self._cache):
            table = results.all_row_results(self._summary.model)
        return {name: values.copy() for name, values in table.columns().items()}

    def predict(self, data: object, *, options: ReadOptions | None = None) -> dict[str, Floats]:
        """fit, conf_low, conf_high, pred_low and pred_high for new rows, in the response's own units. NaN is undefined.

        `data` is what `fit` takes. Raises `InputError` for a missing column or a level that the fit has not seen.
        """
        model = self._summary.model
        with _working_with(self._cache):
            if isinstance(data, str | os.PathLike):
                path = os.fsdecode(data)
                new_rows = load_new_rows(model, path, read_content(path), options)
            else:
                new_rows = _dataset(data, options)
            return score_rows(model, new_rows.table).columns

    def report(
        self, kind: Literal["text", "markdown", "json", "rows", "plot", "latex"] = "text", *, means: str | None = None
    ) -> str:
        """What `--report` prints. `means` names a category, as `--means` does."""
        if kind not in REPORTS:
            raise InputError(f"kind must be one of {', '.join(REPORTS)}, not {kind!r}")
        if means is not None and not KINDS[kind].shows_fragility:
            raise InputError(f"a {kind} report cannot show means")
        with _working_with(self._cache):  # for the join too, since the pieces are made as they are asked for
            summary = self._summary
            if means is not None:
                summary = replace(summary, means_of=category_named(summary.model, means))
            return b"".join(content(kind, State(summary.doc), summary)).decode()

    def figure(self, path: str | os.PathLike[str], picture: str = "fit") -> None:
        """Writes what `--figure` does: PNG, SVG or PDF, by the path's ending. `picture` is as for `--picture`."""
        with _working_with(self._cache):
            save_figure(State(self._summary.doc).with_view(residuals="off"), os.fsdecode(path), picture)

    def __str__(self) -> str:
        return self.report()


def fit(
    data: object,
    formula: str | None = None,
    *,
    exclude: Iterable[int] = (),
    where: str | None = None,
    weights: str | None = None,
    errors: str | None = None,
    cluster: str | Sequence[str] | None = None,
    lags: int | None = None,
    robust: bool = False,
    options: ReadOptions | None = None,
) -> Result:
    """Fits `formula` to a file, a mapping of names to arrays, or a pandas or polars data frame.

    `exclude` holds row numbers, from 1. `where` is a condition and `weights` a column or an expression, both as text in
    R's syntax. `errors` is "classical", "hc1", "hc3" or "newey-west", which `lags` goes with; `robust` is "hc3".
    `cluster` names one column or two. `options` are the flags for reading a file.
    Raises `InputError` if the data, the formula or an argument cannot be used.
    """
    model_options = _model_options(
        where=where, weights=weights, errors=errors, cluster=cluster, lags=lags, robust=robust
    )
    dataset = _dataset(data, options)
    cache = Cache()
    with _working_with(cache):  # checking the request can fit it, and the result then reuses that fit
        state = _first_state(dataset, formula, exclude, model_options)
    return _result(state.doc, cache)


def explore(
    data: object,
    formula: str | None = None,
    *,
    exclude: Iterable[int] = (),
    where: str | None = None,
    weights: str | None = None,
    errors: str | None = None,
    cluster: str | Sequence[str] | None = None,
    lags: int | None = None,
    robust: bool = False,
    options: ReadOptions | None = None,
) -> Result:
    """Opens the explorer on what `fit` takes, and returns the fit as it stands on quitting. `data` is not changed."""
    dataset = _dataset(data, options)
    if dataset.source.kind == "memory":
        dataset = replace(dataset, frame=data)
    model_options = _model_options(
        where=where, weights=weights, errors=errors, cluster=cluster, lags=lags, robust=robust
    )
    with _working_with(Cache()):  # the app has its own
        state = _first_state(dataset, formula, exclude, model_options)
    if not has_screen():
        raise InputError("explore needs a terminal; fit works without one")
    from tui_regress.ui.run import run

    style = terminal_style()
    with one_blas_thread():
        ending = run(state, style)
    if ending.status:
        print(ending.text if style.glyphs == "unicode" else in_ascii(ending.text), file=sys.stderr)
        raise SystemExit(ending.status)
    if ending.fit_is_unfinished:
        print("Finishing the fit...  (Ctrl+C cancels)", file=sys.stderr)
    return _result(ending.state.doc, Cache())


@contextmanager
def _working_with(cache: Cache) -> Iterator[None]:
    with cache.in_use(), one_blas_thread():
        yield


def _dataset(data: object, options: ReadOptions | None) -> Dataset:
    if isinstance(data, str | os.PathLike):
        path = os.fsdecode(data)
        return load(file_source(path, options or ReadOptions()), read_content(path))
    from tui_regress.files.memory import table_from

    return Dataset(Source("memory"), table_from(data, options))


def _first_state(data: Dataset, formula: str | None, exclude: Iterable[int], model_options: ModelOptions) -> State:
    state = begin(data, FormulaChoice(formula))
    return state.with_request(model_options.applied_to(state.request.excluding(exclude)))


def _model_options(
    *, where: object, weights: object, errors: object, cluster: object, lags: object, robust: object
) -> ModelOptions:
    """Checks the types, which a caller's own type checker may never have seen."""
    if isinstance(robust, str):
        raise InputError('robust takes True or False; name other kinds of errors as in errors="hc1"')
    return ModelOptions(
        where=_text(where, 'where takes a condition as text, such as "x > 0"'),
        weights=_text(weights, 'weights takes a column\'s name or an expression as text, such as "1/size"'),
        errors=_text(errors, 'errors takes the name of a kind, such as "hc1"'),
        cluster=_cluster_names(cluster),
        lags=_lag_count(lags),
        robust=bool(robust),
    )


def _text(value: object, expectation: str) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise InputError(f"{expectation}, not {type(value).__name__}")


def _cluster_names(cluster: object) -> Sequence[str]:
    if cluster is None:
        return ()
    if isinstance(cluster, str):
        return (cluster,)
    if isinstance(cluster, list | tuple) and all(isinstance(name, str) for name in cluster):
        return tuple(cluster)
    raise InputError('cluster takes the name of a column or a list of two names, such as ["firm", "year"]')


def _lag_count(lags: object) -> int | None:
    if lags is None:
        return None
    if isinstance(lags, Integral) and not isinstance(lags, bool):
        return int(lags)
    raise InputError(f"lags takes a whole number, not {type(lags).__name__}")


def _result(doc: Document, cache: Cache) -> Result:
    with _working_with(cache):
        summary = Summary(doc)
        request = doc.request
        whole = summary.model_result
        return Result(
            formula=request.formula.text,
            n=whole.n,
            df_residual=whole.df_residual,
            sigma=number_or_none(whole.sigma),
            r_squared=number_or_none(whole.r_squared),
            adj_r_squared=number_or_none(whole.adj_r_squared),
            within_r_squared=number_or_none(whole.within_r_squared),
            f_statistic=number_or_none(summary.overall_test.statistic),
            f_df_model=summary.overall_test.df_model,
            df_tests=summary.overall_test.df_residual,
            f_p_value=number_or_none(summary.overall_test.p_value),
            aic=number_or_none(whole.aic),
            where=request.where.text if request.where else None,
            weights=request.weights.text if request.weights else None,
            errors=request.errors.kind,
            clusters=summary.clusters,
            lags=summary.lags,
            absorbed=summary.absorbed,
            left_out=summary.left_out,
            row_figures_approximate=summary.row_figures_are_approximate,
            # The design gives every column a name of its own, even level B of `site` beside a column `siteB`.
            coefficients={result.name: _coefficient(result) for result in summary.coefficients},
            terms={term.label: _term_test(term) for term in term_table(summary.model)},
            notes=list(summary.notes),
            _summary=summary,
            _cache=cache,
        )


def _coefficient(result: results.CoefficientResult) -> Coefficient:
    return Coefficient(
        term=result.name,
        estimate=number_or_none(result.estimate),
        std_error=number_or_none(result.std_error),
        t_value=number_or_none(result.t_value),
        p_value=number_or_none(result.p_value),
        conf_low=number_or_none(result.conf_low),
        conf_high=number_or_none(result.conf_high),
        vif=number_or_none(result.vif),
    )


def _term_test(result: TermResult) -> TermTest:
    return TermTest(
        term=result.label,
        df=result.df,
        f_statistic=number_or_none(result.f_statistic),
        p_value=number_or_none(result.p_value),
    )
