"""First states for tests."""

import numpy as np

from tui_regress.data.table import NumberColumn, Table
from tui_regress.files.memory import table_from
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import Dataset, Source
from tui_regress.storage.first_state import FormulaChoice, begin
from tui_regress.storage.loading import load, sample_source
from tui_regress.storage.opening import open_path


def from_sample(name="classroom", formula=None):
    return begin(load(sample_source(name)), FormulaChoice(formula))


def from_file(path, formula=None, **options):
    return open_path(str(path), ReadOptions(**options), FormulaChoice(formula))


def from_columns(formula=None, **columns):
    if any(len(values) and isinstance(values[0], str) for values in columns.values()):
        table = table_from(columns)
    else:
        table = Table(tuple(NumberColumn(name, np.asarray(values, float)) for name, values in columns.items()))
    return begin(Dataset(Source("memory"), table), FormulaChoice(formula))
