import numpy as np
import pytest

from tui_regress.stats.absorb.graph import components, spanning_edges
from tui_regress.stats.absorb.lower_triangles import cross_products_of_lower, inverse_of_lower


@pytest.mark.parametrize("size", [1, 128, 129, 400])
def test_strips_give_the_whole_inverse(size):
    columns = np.random.default_rng(size).normal(size=(2 * size, size))
    matrix = columns.T @ columns
    inverse = inverse_of_lower(np.linalg.cholesky(matrix), out=matrix.copy())
    assert not np.triu(inverse, 1).any()
    np.testing.assert_allclose(cross_products_of_lower(inverse) @ matrix, np.eye(size), atol=1e-12)


@pytest.mark.parametrize("share", [0.0, 0.005, 0.02, 0.5])
def test_spanning_edges_join_what_all_the_links_do(share):
    is_linked = np.random.default_rng(0).random((90, 90)) < share
    is_linked |= is_linked.T
    wanted = components(90, *np.nonzero(is_linked))
    assert np.array_equal(components(90, *spanning_edges(is_linked)).codes, wanted.codes)
