"""What a kind of errors gives to exported scripts."""

from msgspec import Struct

from tui_regress.regression.model import Model


class RLines(Struct, frozen=True):
    """Lines that set `covariance`, for the coefficients that have an estimate.

    They can use the model `m`, `df_residual` and, for clustered errors, `clusters`: a list of factors.
    """

    lines: list[str]
    packages: tuple[str, ...] = ()  # that the lines need, other than fixest after `feols`


class PythonLines(Struct, frozen=True):
    """Lines that set `covariance`.

    They can use `d`, the columns by name; `n` and `df_residual`; and, each times the root of its row's weight,
    `residuals` and `pull`, which maps the response to the estimates.
    """

    lines: list[str]
    uses_leverage: bool = False  # the script then sets `leverage`


def has_redundant_groups(model: Model) -> bool:
    """Whether the absorbed effects take fewer degrees of freedom than fixest counts: one for each group but a first."""
    assert model.absorbed is not None
    return model.absorbed.df < sum(effect.count - 1 for effect in model.absorbed.groups)


def fixest_with_exact_df(arguments: str, factor: str) -> RLines:
    """fixest's covariance with `factor` in place of its own correction for degrees of freedom."""
    return RLines(
        [
            "# Some groups are redundant. As in lm, and not as in fixest, they take no degrees of freedom.",
            f"covariance <- vcov(m, {arguments}, ssc = fixest::ssc(K.adj = FALSE)) * {factor}",
        ]
    )
