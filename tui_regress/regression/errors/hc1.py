"""HC1 errors, which allow each row its own spread. They are Stata's `robust`."""

import math

from tui_regress.regression.errors.kind import ErrorKind
from tui_regress.regression.errors.scores import root_of_meat, scores
from tui_regress.regression.errors.scripting import PythonLines, RLines, fixest_with_exact_df, has_redundant_groups
from tui_regress.regression.model import Model
from tui_regress.stats.inference import Covariance


def _covariance(model: Model) -> Covariance:
    fit = model.fit
    return Covariance(root_of_meat(model, scores) * math.sqrt(fit.n / fit.df), fit.df)


def _r_after_lm(_: Model) -> RLines:
    return RLines(
        [
            "scores <- dfbeta(m) * (1 - hatvalues(m))  # each row's pull on the estimates",
            "covariance <- crossprod(scores) * nobs(m) / df_residual",
        ]
    )


def _r_after_feols(model: Model) -> RLines:
    if has_redundant_groups(model):
        return fixest_with_exact_df('"hetero"', "nobs(m) / df_residual")
    return RLines(['covariance <- vcov(m, "hetero")'])


def _python(_: Model) -> PythonLines:
    return PythonLines(["scores = pull * residuals", "covariance = scores @ scores.T * n / df_residual"])


HC1 = ErrorKind(
    name="hc1",
    title="HC1",
    allows_for="uneven spread; Stata's robust",
    tag=lambda _: "HC1",
    flags=lambda _: ["--errors", "hc1"],
    covariance=_covariance,
    description=lambda _: "robust (HC1)",
    r_after_lm=_r_after_lm,
    r_after_feols=_r_after_feols,
    python=_python,
)
