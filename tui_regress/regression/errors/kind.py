"""What a kind of standard errors declares."""

from collections.abc import Callable

from msgspec import Struct

from tui_regress.regression.coverage import Coverage
from tui_regress.regression.errors.scripting import PythonLines, RLines
from tui_regress.regression.model import Model
from tui_regress.regression.request import Errors
from tui_regress.stats.inference import Covariance


class ErrorKind(Struct, frozen=True, kw_only=True):
    name: str  # in requests, flags and saved files
    title: str  # in the menu
    allows_for: str  # a few words for the menu: what the data may be like
    tag: Callable[[Errors], str]  # stays in sight while it is chosen; empty for the default
    flags: Callable[[Errors], list[str]]  # that choose it on the command line
    covariance: Callable[[Model], Covariance]
    reads_every_row: bool = True
    refusal: Callable[[Coverage], str] | None = None  # why it cannot be right for such a fit; empty if it can
    description: Callable[[Model], str]  # follows "standard errors and tests are"
    cautions: Callable[[Model], list[str]] = lambda _: []
    why_undefined: str = "the rows say too little about it"  # for a coefficient that has no error

    # For exported scripts. R fits a model that absorbs effects with fixest's `feols`, and any other with `lm`.
    r_after_lm: Callable[[Model], RLines]
    r_after_feols: Callable[[Model], RLines]
    python: Callable[[Model], PythonLines]
