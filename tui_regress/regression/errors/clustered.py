"""Errors clustered by one column or two, which allow any dependence among the rows of a cluster. As in fixest."""

import math

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.cache import cached
from tui_regress.base.text import counted
from tui_regress.regression.absorbed import groups_in
from tui_regress.regression.coverage import Coverage
from tui_regress.regression.errors.kind import ErrorKind
from tui_regress.regression.errors.scripting import PythonLines, RLines, fixest_with_exact_df, has_redundant_groups
from tui_regress.regression.model import Model, cells_of_model
from tui_regress.stats.absorb.groups import Groups, is_nested
from tui_regress.stats.block import Batch, run_batches
from tui_regress.stats.inference import Covariance
from tui_regress.stats.triangle import triangle_of

MOST_CLUSTER_COLUMNS = 2

_FEWEST_TRUSTED_CLUSTERS = 30
_ROUNDING_RATIO = 1e-10  # of a negative variance to the largest one


_PYTHON_SUMS = """\
def clustered_by(*keys):
    _, groups = np.unique(np.column_stack(keys), axis=0, return_inverse=True)
    sums = np.array([np.bincount(groups.ravel(), scores) for scores in pull * residuals])
    return sums @ sums.T

"""


@cached(keep=4, cells=cells_of_model)
def clusters_of(model: Model) -> list[Groups]:
    """Of the rows in the fit, for each column that the errors are clustered by."""
    absorbed = model.absorbed_by_columns
    names = model.request.errors.clusters
    return [absorbed.get((name,)) or groups_in(model.data, (name,), model.used) for name in names]


def small_sample_factor(model: Model) -> float:
    """G/(G−1) × (N−1)/(N−K)."""
    fit = model.fit
    cluster_count = min(groups.count for groups in clusters_of(model))
    return cluster_count / (cluster_count - 1) * (fit.n - 1) / (fit.n - _parameter_count(model))


def _parameter_count(model: Model) -> int:
    """K, which leaves out absorbed effects that are nested in a cluster."""
    fit = model.fit
    if not model.absorbed:
        return fit.rank
    clusters = clusters_of(model)
    effects = model.absorbed.groups
    not_nested = [effect for effect in effects if not any(is_nested(effect, groups) for groups in clusters)]
    return fit.rank + min(sum(effect.count - 1 for effect in not_nested), fit.absorbed_df)


def _covariance(model: Model) -> Covariance:
    rank = model.fit.rank
    clusters = clusters_of(model)
    df = min(groups.count for groups in clusters) - 1
    if df < 1:
        return Covariance(np.full((rank, rank), np.nan), 0)
    scale = math.sqrt(small_sample_factor(model))
    if len(clusters) == 1:
        (sums,) = _score_sums(model, clusters)
        return Covariance(triangle_of(sums).T * scale, df)

    # Rows that share both clusters are counted by each, so their part is taken off once.
    unit = model.fit.sigma or 1.0
    first, second, both = (
        sums / unit for sums in _score_sums(model, [*clusters, clusters[0].crossed_with(clusters[1])])
    )
    root, was_repaired = _root_without_negative_variances(model, first.T @ first + second.T @ second - both.T @ both)
    return Covariance(root * (scale * unit), df, was_repaired)


def _score_sums(model: Model, groupings: list[Groups]) -> list[Floats]:
    """For each grouping, (groups, rank)."""
    fit = model.fit
    # They are summed in the design's own columns, so that only the sums need to be turned into `Fit.basis`.
    sums = [np.zeros((model.coefficient_count, groups.count)) for groups in groupings]

    def scores_of(batch: Batch) -> tuple[slice, Floats]:
        block = batch.used_block(model)
        shifted = block.design - fit.centring.design_shift
        shifted *= block.weighted(block.weighted(fit.residuals(block)))[:, None]
        return batch.places, shifted

    def add_to_sums(scored: tuple[slice, Floats]) -> None:
        places, batch_scores = scored
        for groups, group_sums in zip(groupings, sums, strict=True):
            codes = groups.codes[places]
            for column_sums, column_scores in zip(group_sums, batch_scores.T, strict=True):
                np.add.at(column_sums, codes, column_scores)

    run_batches(scores_of, model, add_to_sums)
    return [(fit.shifted_root.T @ group_sums).T for group_sums in sums]


def _root_without_negative_variances(model: Model, covariance: Floats) -> tuple[Floats, bool]:
    """Also whether there were any. They are set to zero in the coefficients' own units, as fixest does it."""
    fit = model.fit
    first = 1 if model.absorbed and fit.rank > 1 else 0  # the intercept that stands for the effects is not reported
    reported = covariance[first:, first:]
    variances, axes = np.linalg.eigh(reported)
    was_repaired = bool(variances[0] < -_ROUNDING_RATIO * variances[-1])
    if was_repaired:
        to_coefficients = fit.root[fit.kept][first:, first:]
        variances, axes = np.linalg.eigh(to_coefficients @ reported @ to_coefficients.T)
        axes = np.linalg.solve(to_coefficients, axes)
    root = np.zeros_like(covariance)
    root[:first, :first] = math.sqrt(max(covariance[0, 0], 0.0))
    root[first:, first:] = axes * np.sqrt(np.maximum(variances, 0.0))
    return root, was_repaired


def cluster_counts(model: Model) -> dict[str, int]:
    """By column. Empty under other kinds of errors."""
    names = model.request.errors.clusters
    if not names:
        return {}
    return {name: groups.count for name, groups in zip(names, clusters_of(model), strict=True)}


def _refusal(coverage: Coverage) -> str:
    for name, count in coverage.cluster_counts.items():
        if count == 1:
            return f"clustered errors need two clusters or more, and {name} has one value in the rows used"
    return ""


def _description(model: Model) -> str:
    return "clustered by " + " and ".join(
        f"{name} ({counted(count, 'cluster')})" for name, count in cluster_counts(model).items()
    )


def _cautions(model: Model) -> list[str]:
    return [
        f"{name} has only {counted(count, 'cluster')}, too few to trust: under {_FEWEST_TRUSTED_CLUSTERS}, "
        "clustered errors tend to be too small"
        for name, count in cluster_counts(model).items()
        if count < _FEWEST_TRUSTED_CLUSTERS
    ]


def _r_after_lm(model: Model) -> RLines:
    if len(model.request.errors.clusters) == 1:
        lines = ['covariance <- sandwich::vcovCL(m, cluster = clusters, type = "HC1")']
    else:
        lines = [
            'covariance <- sandwich::vcovCL(m, cluster = clusters, type = "HC0", cadjust = FALSE, fix = TRUE)',
            "G <- min(sapply(clusters, nlevels))",
            "covariance <- covariance * G / (G - 1) * (nobs(m) - 1) / df_residual",
        ]
    return RLines(lines, packages=("sandwich",))


def _r_after_feols(model: Model) -> RLines:
    if has_redundant_groups(model):
        return fixest_with_exact_df("cluster = clusters", f"(nobs(m) - 1) / (nobs(m) - {_parameter_count(model)})")
    return RLines(["covariance <- vcov(m, cluster = clusters)"])


def _python(model: Model) -> PythonLines:
    keys = [f"d[{name!r}]" for name in model.request.errors.clusters]
    lines = ["", _PYTHON_SUMS]
    if len(keys) == 1:
        lines.append(f"covariance = clustered_by({keys[0]})")
    else:
        first, second = keys
        lines.append(f"covariance = clustered_by({first}) + clustered_by({second}) - clustered_by({first}, {second})")
        if model.fit.df > 0 and _covariance(model).was_repaired:
            lines.append("variances, axes = np.linalg.eigh(covariance)")
            lines.append("covariance = axes * np.maximum(variances, 0) @ axes.T  # negative variances are set to zero")
    lines += [
        f"G = {min(cluster_counts(model).values())}  # clusters",
        f"K = {_parameter_count(model)}  # coefficients, and any absorbed groups that are not nested in a cluster",
        "covariance *= G / (G - 1) * (n - 1) / (n - K)",
    ]
    return PythonLines(lines)


CLUSTERED = ErrorKind(
    name="cluster",
    title="Clustered",
    allows_for="rows alike within groups",
    tag=lambda errors: f"clustered by {' and '.join(errors.clusters)}",
    flags=lambda errors: [f"--cluster={name}" for name in errors.clusters],
    covariance=_covariance,
    refusal=_refusal,
    description=_description,
    cautions=_cautions,
    why_undefined="the model has a coefficient for each cluster, which leaves none of their variation to measure",
    r_after_lm=_r_after_lm,
    r_after_feols=_r_after_feols,
    python=_python,
)
