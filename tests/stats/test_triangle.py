import numpy as np

from tui_regress.stats.triangle import row_norms


def test_row_norms_neither_overflow_nor_underflow():
    scales = np.array([1.0, 1e-300, 1e-160, 1e-140, 1e154, 1e300, 0.0, np.nan, np.inf])
    np.testing.assert_allclose(row_norms(scales[:, None] * [3.0, -4.0]), 5 * scales, rtol=1e-15)
    assert row_norms(np.zeros((2, 0))).tolist() == [0.0, 0.0]
