"""Classical errors, which take the rows to be independent and of equal spread."""

from tui_regress.regression.errors.kind import ErrorKind
from tui_regress.regression.errors.scripting import PythonLines, RLines, fixest_with_exact_df, has_redundant_groups
from tui_regress.regression.model import Model
from tui_regress.stats.inference import classical_covariance


def _r_after_feols(model: Model) -> RLines:
    if has_redundant_groups(model):
        return fixest_with_exact_df('"iid"', "(nobs(m) - 1) / df_residual")
    return RLines(['covariance <- vcov(m, "iid")'])


CLASSICAL = ErrorKind(
    name="classical",
    title="Classical",
    allows_for="independent rows of equal spread",
    tag=lambda _: "",
    flags=lambda _: [],
    description=lambda _: "classical",
    covariance=lambda model: classical_covariance(model.fit),
    reads_every_row=False,
    r_after_lm=lambda _: RLines(["covariance <- vcov(m, complete = FALSE)"]),
    r_after_feols=_r_after_feols,
    python=lambda _: PythonLines(["covariance = pull @ pull.T * (residuals @ residuals / df_residual)"]),
)
