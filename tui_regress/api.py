"""Fitting and exploring from Python."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from tui_regress.base.arrays import Floats
from tui_regress.base.errors import InputError
from tui_regress.base.glyphs import in_ascii
from tui_regress.base.look import Look, has_screen, terminal_look
from tui_regress.exports import content
from tui_regress.files.options import ReadOptions
from tui_regress.model import opening, results
from tui_regress.model.source import Dataset, Source, file_source, load
from tui_regress.model.state import State
from tui_regress.report.kinds import REPORTS
from tui_regress.report.summary import Summary
from tui_regress.stats.influence import ROW_FIGURES

__all__ = ["Coefficient", "InputError", "ReadOptions", "Result", "explore", "fit"]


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


@dataclass(frozen=True)
class Result:
    """A fitted model. None is undefined, and `notes` says why."""

    formula: str
    n: int
    df_residual: int
    sigma: float | None
    r_squared: float | None
    adj_r_squared: float | None
    f_statistic: float | None
    f_p_value: float | None
    aic: float | None
    coefficients: dict[str, Coefficient]
    notes: list[str]
    _summary: Summary = field(repr=False, compare=False)

    def rows(self) -> dict[str, Floats]:
        """fitted, residual, leverage, std_residual and cooks_distance, for every row of the data. NaN is undefined."""
        stats = results.every_row(self._summary.model)
        return {name: getattr(stats, name).copy() for name in ROW_FIGURES}

    def report(self, kind: Literal["text", "markdown", "json", "rows", "plot"] = "text") -> str:
        """What `--report` prints."""
        if kind not in REPORTS:
            raise InputError(f"kind must be one of {', '.join(REPORTS)}, not {kind!r}")
        return b"".join(content(kind, State(self._summary.doc), self._summary, Look(0))).decode()

    def __str__(self) -> str:
        return self.report()


def _result(state: State) -> Result:
    summary = Summary(state.doc)
    figures = summary.figures()
    terms = [Coefficient(*(term[f.name] for f in fields(Coefficient))) for term in figures["coefficients"]]
    figures |= {"coefficients": {term.term: term for term in terms}, "notes": summary.notes, "_summary": summary}
    return Result(*(figures[f.name] for f in fields(Result)))


def _opened(data: Any, formula: str | None, exclude: Iterable[int], robust: bool, options: ReadOptions | None) -> State:
    if isinstance(data, str | os.PathLike):
        path = os.fsdecode(data)
        dataset = load(file_source(path, options or ReadOptions()), opening.read_named(path))
    else:
        from tui_regress.files.memory import table_from

        dataset = Dataset(Source("memory"), table_from(data))
    return opening.excluding(opening.begin(dataset, formula), exclude).with_doc(robust=robust)


def fit(
    data: Any,
    formula: str | None = None,
    *,
    exclude: Iterable[int] = (),
    robust: bool = False,
    options: ReadOptions | None = None,
) -> Result:
    """Fits `formula` to a file, a mapping of names to arrays, or a pandas or polars data frame.

    `exclude` holds row numbers, from 1. `robust` gives HC3 standard errors. `options` are the flags for reading a file.
    Raises `InputError` if the data or the formula cannot be used.
    """
    return _result(_opened(data, formula, exclude, robust, options))


def explore(
    data: Any,
    formula: str | None = None,
    *,
    exclude: Iterable[int] = (),
    robust: bool = False,
    options: ReadOptions | None = None,
) -> Result:
    """Opens the explorer on what `fit` takes, and returns the fit as it stands on quitting. `data` is not changed."""
    state, look = _opened(data, formula, exclude, robust, options), terminal_look()
    if not has_screen():
        raise InputError("explore needs a terminal; fit works without one")
    from tui_regress.ui.run import run

    ending = run(state, look)
    if ending.status:
        print(ending.words if look.glyphs == "unicode" else in_ascii(ending.words), file=sys.stderr)
        raise SystemExit(ending.status)
    return _result(ending.state)
