import random

import numpy as np
import polars as pl
import pytest

from tui_regress.data.table import TextColumn, _sort_key

NAMES = [f"r{row}" for row in range(1500)]


@pytest.mark.parametrize(
    ("cells", "level_count", "is_label"),
    [(NAMES, 1500, True), ([*NAMES, None, None], 1500, True), ([*NAMES, "r7"], 1500, False), ([None], 0, False)],
)
def test_a_column_names_the_rows_only_if_no_value_ever_repeats(cells, level_count, is_label):
    column = TextColumn("id", pl.Series(cells, dtype=pl.String))
    assert (column.level_count, column.is_label) == (level_count, is_label)


def test_levels_go_by_letter_then_accent_then_case():
    wanted = ["", "10", "9", "a", "A", "á", "Á", "ab", "aB", "Ab", "e", "é", "f", "ss", "ß", "st", "Z", "ω"]
    column = TextColumn("id", pl.Series([*reversed(wanted), None, "a"]))
    assert column.levels == tuple(wanted)
    np.testing.assert_array_equal(column.values, [*reversed(range(len(wanted))), np.nan, 3])
    assert column.positions_of(["f", "absent", "A"]) == {"A": 4, "f": 12}


@pytest.mark.parametrize("seed", range(5))
def test_any_names_are_in_the_order_of_the_sort_key(seed):
    draw = random.Random(seed)
    alphabet = "aAbBsSkKiI_ [1\0éÉe\u0301ßẞİıſ\u212aΣσςǅﬁ字\uffff😀"
    names = ["".join(draw.choices(alphabet, k=draw.randrange(4))) for _ in range(3000)]
    assert TextColumn("id", pl.Series(names)).levels == tuple(sorted(set(names), key=_sort_key))
