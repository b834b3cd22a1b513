import numpy as np
import pytest

from tui_regress.files.row_lines import RowLines


@pytest.mark.parametrize("seed", range(30))
def test_runs_give_the_lines_that_an_array_would(seed):
    random = np.random.default_rng(seed)
    lines = np.cumsum(random.choice([1, 1, 1, 2, 5], 20))
    joined = RowLines.joined([RowLines.of(part) for part in np.array_split(lines, 3)])
    assert joined.to_array().tolist() == lines.tolist()
    assert [joined[row] for row in range(-20, 20)] == 2 * lines.tolist()
    assert joined.first_rows[1:].tolist() == (np.flatnonzero(np.diff(lines) > 1) + 1).tolist()
    dropped = sorted(random.choice(20, 6, replace=False).tolist())
    assert joined.without(dropped).to_array().tolist() == np.delete(lines, dropped).tolist()
