"""Each row's pull on the coefficients, from which every sandwich estimate is made."""

from collections.abc import Callable

from tui_regress.base.arrays import Floats
from tui_regress.regression.model import Model
from tui_regress.stats.block import Batch, Block, map_batches
from tui_regress.stats.fit import Fit
from tui_regress.stats.triangle import merge_triangles, triangle_of


def scores(fit: Fit, block: Block) -> Floats:
    """(rows, rank), in `Fit.basis`, where the sandwich's bread is the identity."""
    _, weighted_residuals, basis = fit.project(block)
    if block.weight is not None:
        weighted_residuals *= block.weight
    basis *= weighted_residuals[:, None]
    return basis


def root_of_meat(model: Model, scores_of: Callable[[Fit, Block], Floats], with_leverage: bool = False) -> Floats:
    """Times its own transpose, it gives the sum of the products of each row's scores."""

    def triangle_of_batch(batch: Batch) -> Floats:
        return triangle_of(scores_of(model.fit, batch.used_block(model, with_leverage)))

    return merge_triangles(map_batches(triangle_of_batch, model, with_leverage), model.fit.rank).T
