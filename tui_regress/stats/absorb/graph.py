"""Connected components, without the cost of importing scipy."""

import numpy as np

from tui_regress.base.arrays import Floats, Ints, Mask
from tui_regress.stats.absorb.groups import Groups, groups_of


def components(node_count: int, starts: Ints, ends: Ints) -> Groups:
    """The nodes of a graph, grouped by which are joined through the edges from `starts` to `ends`."""
    roots = np.arange(node_count)
    while len(starts):
        np.minimum.at(roots, np.maximum(starts, ends), np.minimum(starts, ends))
        while not np.array_equal(roots[roots], roots):
            roots = roots[roots]
        starts = roots[starts]
        ends = roots[ends]
        apart = starts != ends
        starts = starts[apart]
        ends = ends[apart]
    return groups_of(roots.astype(float))


def spanning_edges(is_linked: Mask) -> tuple[Ints, Ints]:
    """Enough of a symmetric table's links to join the same nodes. One link from each node joins most of them."""
    starts = np.flatnonzero(is_linked.any(axis=1))
    ends = is_linked.argmax(axis=1)[starts]
    parts = components(len(is_linked), starts, ends).codes
    more_starts, more_ends = np.nonzero(is_linked & (parts[:, None] < parts))
    return np.concatenate([starts, more_starts]), np.concatenate([ends, more_ends])


def heaviest_members(groups: Groups, weights: Floats | None) -> Ints:
    """For each group, the position of a member that has its greatest weight."""
    candidates = np.arange(len(groups.codes))
    if weights is not None:
        greatest = np.zeros(groups.count)
        np.maximum.at(greatest, groups.codes, weights)
        candidates = np.flatnonzero(weights == greatest[groups.codes])
    members = np.empty(groups.count, np.intp)
    members[groups.codes[candidates]] = candidates
    return members


def free_nodes(starts: Ints, ends: Ints, degrees: Floats) -> Mask:
    """All but one reference node in each component. Without the references, a graph's Laplacian has an inverse."""
    free = np.ones(len(degrees), bool)
    free[heaviest_members(components(len(degrees), starts, ends), degrees)] = False
    return free


def component_count(first: Groups, second: Groups) -> int:
    """The number of separate sets that two effects fall into, where a row joins its level of each."""
    partners = second.codes[heaviest_members(first, None)][first.codes]
    apart = partners != second.codes
    return components(second.count, partners[apart], second.codes[apart]).count
