"""HC3 errors, which allow each row its own spread. They are undefined if a row has leverage 1."""

from tui_regress.base.arrays import Floats
from tui_regress.regression.coverage import Coverage
from tui_regress.regression.errors.kind import ErrorKind
from tui_regress.regression.errors.scores import root_of_meat
from tui_regress.regression.errors.scripting import PythonLines, RLines
from tui_regress.regression.model import Model
from tui_regress.stats.block import Block
from tui_regress.stats.fit import Fit
from tui_regress.stats.inference import Covariance
from tui_regress.stats.influence import leverages, one_minus


def _deleted_scores(fit: Fit, block: Block) -> Floats:
    """Each as it would be in a fit without its row."""
    _, residuals, basis = fit.project(block)
    basis = block.weighted(basis)
    deleted_residuals = block.weighted(residuals) / one_minus(leverages(block, basis))
    basis *= deleted_residuals[:, None]
    return basis


def _covariance(model: Model) -> Covariance:
    return Covariance(root_of_meat(model, _deleted_scores, with_leverage=True), model.fit.df)


def _refusal(coverage: Coverage) -> str:
    if not coverage.leverages_are_exact:
        return "HC3 errors need exact leverages, which so many absorbed groups do not allow; use HC1 or clusters"
    return ""


def _r_after_feols(model: Model) -> RLines:
    """fixest's own leverages stop at redundant columns and at combined effects."""
    lines = [
        "w <- weights(m)" if model.request.weights else "w <- rep(1, nobs(m))",
        "effects <- m$fixef_id[order(-m$fixef_sizes)]",
        "# Leverage comes from the largest effect, and from what it leaves of the columns and of any other effects.",
        "left <- fixest::demean(model.matrix(m), effects[1], weights = w)",
        "for (groups in effects[-1]) {",
        '  dummies <- outer(as.vector(groups), unique(groups), "==") + 0',
        "  left <- cbind(left, round(fixest::demean(dummies, effects[1], weights = w), 12))",
        "}",
        "leverage <- w / ave(w, effects[[1]], FUN = sum) + hat(left * sqrt(w), intercept = FALSE)",
        "covariance <- crossprod(m$scores %*% (m$cov.iid / m$sigma2) / (1 - leverage))",
    ]
    return RLines(lines)


def _python(_: Model) -> PythonLines:
    lines = ["scores = pull * residuals / (1 - leverage)", "covariance = scores @ scores.T"]
    return PythonLines(lines, uses_leverage=True)


HC3 = ErrorKind(
    name="hc3",
    title="HC3",
    allows_for="uneven spread; best for few rows",
    tag=lambda _: "HC3",
    flags=lambda _: ["--robust"],
    covariance=_covariance,
    refusal=_refusal,
    description=lambda _: "robust (HC3)",
    why_undefined="a row with leverage 1 leaves HC3 errors undefined",
    r_after_lm=lambda _: RLines(["covariance <- crossprod(dfbeta(m))  # from each row's effect when it is left out"]),
    r_after_feols=_r_after_feols,
    python=_python,
)
