import math

import pytest

from tui_regress.base.errors import InputError
from tui_regress.files.options import ReadOptions
from tui_regress.files.read import read_table


@pytest.fixture
def read():
    return lambda data, **options: read_table(data.encode() if isinstance(data, str) else data, ReadOptions(**options))


@pytest.fixture
def cells():
    """A table as lists by name, with None for missing. A fault is raised, as a model would raise it."""

    def of(table):
        for column in table.columns:
            if column.fault:
                raise column.fault
        return {
            c.name: c.cells.to_list() if c.kind == "text" else [None if math.isnan(v) else v for v in c.values]
            for c in table.columns
        }

    return of


@pytest.fixture
def refusal(read, cells):
    def of(data, **options):
        with pytest.raises(InputError) as caught:
            cells(read(data, **options))
        assert "\n" not in str(caught.value)
        return caught.value

    return of
