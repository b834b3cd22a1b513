"""Any number of rows, reduced to the few numbers that a fit needs."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats
from tui_regress.stats.block import Block
from tui_regress.stats.centring import Centring
from tui_regress.stats.triangle import merge_triangles, triangle_of


class Reduction(Struct, frozen=True):
    triangle: Floats  # of the shifted, weighted design and response
    row_count: int
    total_weight: float
    total_log_weight: float  # which the likelihood of a weighted fit needs


def _reduction(triangle: Floats, block: Block) -> Reduction:
    if block.weight is None:
        return Reduction(triangle, len(block), float(len(block)), 0.0)
    return Reduction(triangle, len(block), float(block.weight.sum()), float(np.log(block.weight).sum()))


def _totalled(triangle: Floats, parts: Sequence[Reduction]) -> Reduction:
    return Reduction(
        triangle=triangle,
        row_count=sum(part.row_count for part in parts),
        total_weight=sum(part.total_weight for part in parts),
        total_log_weight=sum(part.total_log_weight for part in parts),
    )


def reduce_block(block: Block, centring: Centring) -> Reduction:
    return _reduction(triangle_of(centring.matrix_to_factorise(block)), block)


def merge_reductions(parts: Sequence[Reduction], centring: Centring) -> Reduction:
    triangle = merge_triangles((part.triangle for part in parts), len(centring.shift))
    return _totalled(triangle, parts)


def with_block(reduction: Reduction, block: Block, centring: Centring) -> Reduction:
    """With a few more rows, at the cost of one small factorisation."""
    if not len(block):
        return reduction
    triangle = triangle_of(reduction.triangle, centring.matrix_to_factorise(block))
    return _totalled(triangle, [reduction, _reduction(triangle, block)])
