import polars as pl
import pytest

from tui_regress.data.table import TextColumn

NAMES = [f"r{row}" for row in range(1500)]


@pytest.mark.parametrize(
    ("cells", "level_count", "is_label"),
    [(NAMES, 1500, True), ([*NAMES, None, None], 1500, True), ([*NAMES, "r7"], 1500, False), ([None], 0, False)],
)
def test_a_column_names_the_rows_only_if_no_value_ever_repeats(cells, level_count, is_label):
    column = TextColumn("id", pl.Series(cells, dtype=pl.String))
    assert (column.level_count, column.is_label) == (level_count, is_label)
