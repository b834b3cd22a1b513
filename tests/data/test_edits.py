"""Edits against plain sets and dicts, and what a version of them costs."""

import random
import tracemalloc

import numpy as np
import pytest

from tui_regress.data.edited_table import EditedTable
from tui_regress.data.edits import Edits
from tui_regress.data.row_set import RowSet
from tui_regress.data.table import NumberColumn, Table

ROWS = 3000


@pytest.mark.parametrize("seed", range(5))
def test_random_edits_agree_with_sets_and_dicts(seed):
    chance = random.Random(seed)
    candidates = [0, 511, 512, ROWS - 1, *chance.sample(range(ROWS), 12)]
    table = Table((NumberColumn("a", np.zeros(ROWS)), NumberColumn("b", np.zeros(ROWS))))
    edits = Edits()
    excluded = set()
    cells = {}
    for step in range(300):
        row = chance.choice(candidates)
        name = chance.choice("ab")
        match chance.randrange(3):
            case 0:
                edits = edits.with_exclusion_toggled(row)
                excluded ^= {row}
            case 1:
                edits = edits.with_cells(row, {name: step + 1.0})
                cells[row, name] = step + 1.0
            case 2:
                edits = edits.without_cells(row, [name])
                cells.pop((row, name), None)

        at_once = Edits.of_cells((row, name, value) for (row, name), value in cells.items())
        assert (edits.cells, edits.changed, edits.excluded) == (at_once.cells, at_once.changed, RowSet.of(excluded))
        assert list(edits.excluded) == sorted(excluded) and (row in edits.excluded) == (row in excluded)
        wanted = np.array([cells.get((each, name), 0.0) for each in range(ROWS)])
        data = EditedTable(table, edits)
        span = slice(*sorted(chance.sample(candidates, 2)))
        assert data.column(name, span).tolist() == wanted[span].tolist()
        assert data.column(name, np.array(candidates)).tolist() == wanted[candidates].tolist()
        assert [data.cell(name, each) for each in candidates] == wanted[candidates].tolist()


def bytes_held_by(make_versions):
    tracemalloc.start()
    versions = make_versions()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return held / len(versions)


def test_a_version_costs_far_less_than_the_edits_that_it_shares():
    scattered = Edits(excluded=RowSet.of(np.arange(0, 1_000_000, 10)))
    assert bytes_held_by(lambda: [scattered.with_exclusion_toggled(row) for row in range(100)]) < 40_000
    moved = Edits.of_cells((row, "y", 1.0) for row in range(20_000))
    assert bytes_held_by(lambda: [moved.with_cells(row, {"y": 2.0}) for row in range(100)]) < 8_000
