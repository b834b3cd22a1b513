"""The changes to a model that findings offer. Each gives None if the changed model would be refused."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from tui_regress.base.cache import Cache
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.formula.terms import Formula, quoted
from tui_regress.regression.errors.clustered import CLUSTERED
from tui_regress.regression.findings.finding import Remedy
from tui_regress.regression.model import Model
from tui_regress.regression.refusals import check_added_terms, check_other_errors
from tui_regress.regression.request import Errors, ModelRequest

ROW_ADVICE = "if it is no mistake, report the fit with and without it"


def offered(*remedies: Remedy | None) -> tuple[Remedy, ...]:
    return tuple(remedy for remedy in remedies if remedy)


def look_at_row(model: Model, row: int) -> Remedy:
    return Remedy(f"check row {row + 1}", model.request.excluding([row + 1]), row=row)


def other_errors(model: Model, label: str, errors: Errors) -> Remedy | None:
    request = replace(model.request, errors=errors)
    return Remedy(label, request) if _passes(check_other_errors, model, request) else None


def cluster_by(model: Model, names: tuple[str, ...]) -> Remedy:
    """The columns are known to have several values, so there is nothing to refuse and no need of a fit."""
    errors = Errors(CLUSTERED.name, clusters=names)
    return Remedy(f"cluster by {' and '.join(names)}", replace(model.request, errors=errors))


def other_formula(model: Model, label: str, edit: Callable[[], Formula]) -> Remedy | None:
    try:
        formula = edit()
    except InputError:
        return None
    request = replace(model.request, formula=formula)
    # Other changes of formula cannot be refused.
    may_be_refused = formula.lags != model.formula.lags or formula.absorbed != model.formula.absorbed
    if may_be_refused and not _passes(check_added_terms, model, request):
        return None
    return Remedy(label, request)


def written(model: Model, name: str) -> str:
    """How the formula writes a column, which may be a lag."""
    for variable in model.formula.variables:
        if variable.is_bare and variable.columns == (name,):
            return variable.label
    return quoted(name)


def cache_for(model: Model, request: ModelRequest) -> AbstractContextManager[None]:
    """A fit that is only tried must not push the one on screen out of the cache."""
    if request.recipe == model.request.recipe and request.edits == model.request.edits:
        return nullcontext()
    return Cache().in_use()


def _passes(check: Callable[[Model, ModelRequest], None], model: Model, request: ModelRequest) -> bool:
    try:
        with cache_for(model, request):
            check(model, request)
    except InputError:
        return False
    return True
