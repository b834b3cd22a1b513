"""Every kind of standard errors."""

from tui_regress.base.cache import cached
from tui_regress.regression.errors.classical import CLASSICAL
from tui_regress.regression.errors.clustered import CLUSTERED
from tui_regress.regression.errors.hc1 import HC1
from tui_regress.regression.errors.hc3 import HC3
from tui_regress.regression.errors.kind import ErrorKind
from tui_regress.regression.errors.newey_west import NEWEY_WEST
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.regression.request import ModelRequest
from tui_regress.stats.inference import Covariance, classical_covariance

ERROR_KINDS = {kind.name: kind for kind in (CLASSICAL, HC1, HC3, CLUSTERED, NEWEY_WEST)}


def error_kind(request: ModelRequest) -> ErrorKind:
    return ERROR_KINDS[request.errors.kind]


def error_tag(request: ModelRequest) -> str:
    """Empty for classical errors."""
    return error_kind(request).tag(request.errors)


def covariance_of(model: Model) -> Covariance:
    """Under the model's own kind of errors. Every error, interval, band and test comes from this."""
    if model.fit.df <= 0 or not model.fit.rank:
        return classical_covariance(model.fit)  # which is undefined, as every kind then is
    kind = error_kind(model.request)
    return _covariance_from_rows(model) if kind.reads_every_row else kind.covariance(model)


@cached(keep=8, cells=cells_of_model)
def _covariance_from_rows(model: Model) -> Covariance:
    return error_kind(model.request).covariance(model)
