"""Opens the data that a lesson names. A lesson is someone else's file, and may read only its own folder."""

import difflib
import os
from pathlib import Path
from typing import NamedTuple

from tui_regress.base.errors import InputError
from tui_regress.data.catalogue import SAMPLES
from tui_regress.data.simulate import parse_simulation
from tui_regress.files.content import Content
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import Source
from tui_regress.lessons.fields import Fields, one_of, quoted
from tui_regress.state.state import State
from tui_regress.storage.first_state import FormulaChoice, begin
from tui_regress.storage.loading import file_source, load, read_content, sample_source
from tui_regress.storage.opening import is_exploration, open_path, source_of_exploration

DATA_FIELDS = ("file", "sample", "simulate")

_MOST_SIMULATED_CELLS = 100_000


class DataName(NamedTuple):
    field: str  # one of `DATA_FIELDS`
    text: str


CLASSROOM = DataName("sample", "classroom")


def data_named_in(fields: Fields) -> DataName | None:
    given = [field for field in DATA_FIELDS if field in fields.given]
    if len(given) > 1:
        raise InputError(f"give {' or '.join(given)}, not both")
    if not given:
        return None
    text = fields.required_text(given[0])
    return DataName(given[0], one_of(text, SAMPLES, "sample") if given == ["sample"] else text)


class DataFolder:
    """Reads each table once, however many steps use it."""

    def __init__(self, folder: Path) -> None:
        self._folder = os.path.realpath(folder)
        self._opened: dict[DataName, State] = {}

    def open(self, name: DataName, model: str) -> State:
        """With no `model`, the data's own is used: the sample's, the saved one, or the program's choice."""
        choice = FormulaChoice(model or None)
        if name not in self._opened:
            self._opened[name] = self._read(name, choice)
            return self._opened[name]
        opened = self._opened[name]
        if name.field == "file" and opened.request.data.source.name != self._path_of(name.text):
            return self._read(name, choice)  # a saved exploration, whose edits come with it
        return begin(opened.request.data, choice)

    def _read(self, name: DataName, choice: FormulaChoice) -> State:
        if name.field == "sample":
            return begin(load(sample_source(name.text)), choice)
        if name.field == "simulate":
            return begin(load(_simulated(name.text)), choice)
        path = self._path_of(name.text)
        content = read_content(path)
        if not is_exploration(content):
            return begin(load(file_source(path, ReadOptions()), content), choice)
        self._check_data_of_exploration(path, content)
        return open_path(path, ReadOptions(), choice, content=content)

    def _path_of(self, name: str) -> str:
        if "\0" in name:
            raise InputError(f"there is no file {quoted(name)} beside the lesson")
        path = os.path.realpath(os.path.join(self._folder, name))
        if not Path(path).is_relative_to(self._folder):
            raise InputError(f"{quoted(name)} is outside the lesson's folder: put a copy of it beside the lesson")
        if not os.path.isfile(path):
            raise InputError(f"there is no file {quoted(name)} beside the lesson{self._suggestion_for(name)}")
        return path

    def _suggestion_for(self, name: str) -> str:
        nearest = difflib.get_close_matches(name, [path.name for path in Path(self._folder).glob("*")], n=1)
        return f". Did you mean {quoted(nearest[0])}?" if nearest else ""

    def _check_data_of_exploration(self, path: str, content: Content) -> None:
        source = source_of_exploration(path, content)
        if source.kind == "file":
            self._path_of(source.name)
        _check_size(source)


def _simulated(settings: str) -> Source:
    source = Source("simulation", simulation=parse_simulation(settings))
    _check_size(source)
    return source


def _check_size(source: Source) -> None:
    simulation = source.simulation
    if simulation and simulation.n * len(simulation.coefficients) > _MOST_SIMULATED_CELLS:
        raise InputError(f"a lesson can simulate at most {_MOST_SIMULATED_CELLS:,} values at a time")
