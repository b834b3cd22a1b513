"""What a kind of standard errors declares."""

from collections.abc import Callable
from dataclasses import dataclass

from tui_regress.regression.model import Model
from tui_regress.stats.inference import Covariance


@dataclass(frozen=True, kw_only=True)
class ErrorKind:
    name: str  # in requests and saved files
    title: str  # as in "Classical standard errors"
    tag: str  # a word or two that stays in sight while it is chosen; empty for the default
    flags: tuple[str, ...]  # that choose it on the command line
    covariance: Callable[[Model], Covariance]
    reads_every_row: bool = True
    note: str = ""  # for reports
    needs_leverage_below_one: bool = False

    # For exported scripts. The R lines follow `m <- lm(...)` and print the errors.
    r_lines: tuple[str, ...] = ()
    # The Python lines set `errors`. They can use `X`, `y`, `residuals`, `leverage` and `pull`, the pseudoinverse of X.
    python_lines: tuple[str, ...]
