"""An approximate inverse of a graph's Laplacian, by aggregation multigrid.

Plain conjugate gradients carry a correction one link along a chain in each iteration.
Merging neighbours into ever coarser graphs carries it the whole way.
"""

import numpy as np
from msgspec import Struct
from scipy.sparse import coo_array, csr_array, diags_array
from scipy.sparse.linalg import splu

from tui_regress.base.arrays import Floats, Ints
from tui_regress.base.progress import tick
from tui_regress.stats.absorb.graph import components, free_nodes, heaviest_members
from tui_regress.stats.absorb.groups import Groups

_COARSEST_NODES = 500
_DAMPING = 2 / 3  # of each Jacobi step
_OVERCORRECTION = 1.5  # a correction that is constant on each merged node falls short of a smooth error
_TIE_BREAK = 0.01
_DIAGONAL_MARGIN = 1e-14  # keeps the coarsest matrix invertible after rounding


class _Level(Struct, frozen=True):
    matrix: csr_array
    jacobi: Floats  # the damped inverse of the diagonal
    merge: csr_array  # sums the nodes of this level into those of the next


class Multigrid:
    def __init__(self, node_count: int, starts: Ints, ends: Ints, weights: Floats) -> None:
        """The graph has an edge of each weight from `starts` to `ends`."""
        cells = (starts.astype(np.int32), ends.astype(np.int32))  # narrow indices make every product quicker
        links = _without_loops(coo_array((weights, cells), shape=(node_count, node_count)))
        links = links + links.T
        edges = links.tocoo()
        self._free = free_nodes(starts=edges.row, ends=edges.col, degrees=links.sum(axis=1))
        to_references = (links @ (~self._free).astype(float))[self._free]
        links = links[self._free][:, self._free]

        self._levels: list[_Level] = []
        diagonal = links.sum(axis=1) + to_references
        while len(diagonal) > _COARSEST_NODES:
            tick(0.0)
            merge = _merge_matrix(links)
            self._levels.append(_Level(matrix=diags_array(diagonal) - links, jacobi=_DAMPING / diagonal, merge=merge))
            to_references = merge @ to_references
            links = _without_loops((merge @ links @ merge.T).tocoo())
            diagonal = links.sum(axis=1) + to_references
        self._coarsest = splu((diags_array(diagonal * (1 + _DIAGONAL_MARGIN)) - links).tocsc())

    def solve(self, right_side: Floats) -> Floats:
        """Roughly solve the Laplacian's equations, with zero at one node of each component."""
        solution = np.zeros(len(right_side))
        solution[self._free] = self._cycle(right_side[self._free], depth=0)
        return solution

    def _cycle(self, right_side: Floats, depth: int) -> Floats:
        if depth == len(self._levels):
            return np.asarray(self._coarsest.solve(right_side))
        level = self._levels[depth]
        solution = level.jacobi * right_side
        coarse = self._cycle(level.merge @ (right_side - level.matrix @ solution), depth + 1)
        solution += level.merge.T @ (_OVERCORRECTION * coarse)
        solution += level.jacobi * (right_side - level.matrix @ solution)
        return solution


def _without_loops(links: coo_array) -> csr_array:
    apart = links.row != links.col
    return csr_array((links.data[apart], (links.row[apart], links.col[apart])), shape=links.shape)


def _merge_matrix(links: csr_array) -> csr_array:
    """Merges each node with its strongest neighbour. Nodes with no neighbour are left out: Jacobi steps solve them."""
    node_count = links.shape[0]
    link_counts = np.diff(links.indptr)
    linked = np.flatnonzero(link_counts)
    owners = Groups.of(codes=np.repeat(np.arange(len(linked)), link_counts[linked]), count=len(linked))
    # If ties all fell the same way, a chain of equal links would merge into a single node.
    strengths = links.data * (1 + _TIE_BREAK * np.random.default_rng(0).random(links.nnz))
    neighbours = links.indices[heaviest_members(owners, strengths)]
    merged = components(node_count, linked, neighbours).subset(link_counts > 0)
    return csr_array(
        (np.ones(len(linked)), (merged.codes.astype(np.int32), linked.astype(np.int32))),
        shape=(merged.count, node_count),
    )
