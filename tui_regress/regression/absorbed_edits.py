"""Changing a few rows' values under absorbed effects, without absorbing the columns again.

Absorbing is linear. A change in one row adds to each absorbed column a multiple of one vector, that row's echo: what
absorbing leaves of a column that is 1 in the row and 0 elsewhere. So the rows are reduced once with the echoes beside
them, and each step of a drag only combines the columns of that triangle.
"""

import math

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.cache import cached
from tui_regress.base.parallel import map_in_parallel, run_in_parallel
from tui_regress.base.records import replace
from tui_regress.regression.absorbed import AbsorbedEffects
from tui_regress.regression.design_rows import DesignRows, EchoedChanges
from tui_regress.regression.reduced_table import TouchedRows, UntouchedRows
from tui_regress.stats.block import Block
from tui_regress.stats.reduction import Reduction
from tui_regress.stats.triangle import merge_triangles, norm, norms, triangle_of

MOST_ECHOES = 8  # each takes as much memory as a column

_LEAST_SHARE_LEFT = 0.01  # of a column's norm; taking more of it away would cost digits


class _Echoes(Struct, frozen=True, eq=False):
    columns: Floats  # (included rows, changed rows)
    triangle: Floats  # of the shifted design and response, and then those columns
    unedited: Reduction  # of every row in the fit


def absorb_changes(untouched: UntouchedRows, rows: DesignRows, after: Block) -> tuple[DesignRows, Reduction] | None:
    """`after` is the changed rows before absorbing. They are in the fit, and keep their groups and weights.

    None if there are too many of them, or digits would be lost.
    """
    reduced = untouched.table
    effects = rows.absorbed
    assert effects is not None
    if len(after) > MOST_ECHOES:
        return None
    before = reduced.rows.read_as_given(untouched.changed_rows)
    changes = np.column_stack([after.design - before.design, after.response - before.response])
    if not np.isfinite(changes).all():
        return None

    echoes = _echoes_of(untouched)
    unedited = echoes.unedited
    triangle = triangle_of(echoes.triangle @ np.vstack([np.eye(changes.shape[1]), changes]))
    mean = reduced.centring.response_shift + unedited.triangle[0, -1] / unedited.triangle[0, 0]
    total_norm = _norm_after(effects.total_norm, mean, unedited.total_weight, before, changes[:, -1])
    keeps_digits = norms(triangle[1:]) >= _LEAST_SHARE_LEFT * norms(unedited.triangle[1:])
    if not (keeps_digits.all() and total_norm >= _LEAST_SHARE_LEFT * effects.total_norm):
        return None
    effects = effects.after_changes(norms(before.weighted(changes)), total_norm)
    rows = replace(rows, absorbed=effects, echoed=EchoedChanges(echoes.columns, changes))
    return rows, replace(unedited, triangle=triangle)


@cached(keep=2, cells=lambda untouched: untouched.cell_count)
def _echoes_of(untouched: UntouchedRows) -> _Echoes:
    reduced = untouched.table
    effects = reduced.rows.absorbed
    assert effects is not None
    columns = _echo_columns(effects, untouched.changed_rows)

    def triangle_of_batch(span: slice) -> Floats:
        places = effects.places_of(span)
        block = effects.read(places, with_leverage=False)
        echoes = block.weighted(columns[places])
        return triangle_of(np.vstack([reduced.centring.matrix_to_factorise(block).T, echoes.T]).T)

    width = len(reduced.centring.shift) + columns.shape[1]
    triangle = merge_triangles(map_in_parallel(triangle_of_batch, reduced.batches()), width)
    return _Echoes(columns, triangle, reduced.without(TouchedRows()).reduction)


def _echo_columns(effects: AbsorbedEffects, rows: Ints) -> Floats:
    columns = np.zeros((len(rows), len(effects.within)))
    columns[np.arange(len(rows)), effects.places_of(rows)] = 1.0
    run_in_parallel(effects.take_out_of, list(columns))
    return columns.T


def _norm_after(old_norm: float, mean: float, total_weight: float, before: Block, changes: Floats) -> float:
    """The response's norm about its mean, once these rows have changed."""
    old_deviations = before.weighted(before.response - mean)
    new_deviations = before.weighted(before.response - mean + changes)
    mean_change = float(before.weighted(before.weighted(changes)).sum()) / math.sqrt(total_weight)
    gained = math.hypot(old_norm, norm(new_deviations))
    lost = math.hypot(norm(old_deviations), mean_change)
    return math.sqrt(max(gained - lost, 0.0)) * math.sqrt(gained + lost)
