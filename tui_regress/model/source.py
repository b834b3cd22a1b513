"""Where the data comes from, and loading it."""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from tui_regress.base.errors import InputError
from tui_regress.data.catalogue import SAMPLES, sample_bytes
from tui_regress.data.simulate import CLASSROOM, Simulation
from tui_regress.data.table import Table
from tui_regress.files.options import ReadOptions


@dataclass(frozen=True)
class Source:
    kind: Literal["file", "pipe", "memory", "sample", "simulation"]
    name: str = ""  # a file's absolute path, or a sample's name
    options: ReadOptions = field(default_factory=ReadOptions)
    simulation: Simulation | None = None

    @property
    def is_classroom(self) -> bool:
        return self.simulation is not None and replace(self.simulation, seed=CLASSROOM.seed) == CLASSROOM

    @property
    def title(self) -> str:
        if self.is_classroom:
            return "classroom"
        unnamed = {"pipe": "piped data", "memory": "data", "simulation": "simulation"}
        return unnamed.get(self.kind) or os.path.basename(self.name)

    @property
    def credit(self) -> str:
        return SAMPLES[self.name].credit if self.kind == "sample" else ""


@dataclass(frozen=True, eq=False)
class Dataset:
    source: Source
    table: Table
    piped: bytes | None = None  # a pipe cannot be read twice, so it is kept to be read in another way
    stamp: tuple[int, int] | None = None  # the file's size and time when it was read
    has_changed: bool = False  # since the exploration that it was opened for was saved
    opening: object = field(default_factory=object)  # shared by the rereadings of one opened source

    @property
    def can_be_read_again(self) -> bool:
        return self.piped is not None or (self.source.kind != "memory" and self.stamp == _stamp(self.source))


def _stamp(source: Source) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        if source.kind == "file":
            status = os.stat(source.name)
            return status.st_size, status.st_mtime_ns
    return None


def sample_source(name: str) -> Source:
    if name not in SAMPLES:
        raise InputError(f"no sample is named {name!r}; the samples are {', '.join(SAMPLES)}")
    data = SAMPLES[name].data
    return Source("simulation", simulation=data) if isinstance(data, Simulation) else Source("sample", name)


def file_source(path: str, options: ReadOptions) -> Source:
    """Standard input and `<(…)` have no place that could be read again."""
    is_pipe = path == "-" or (os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path))
    if is_pipe:
        return Source("pipe", options=options)
    return Source("file", os.path.realpath(path) if path.startswith("/dev/") else os.path.abspath(path), options)


def load(source: Source, content: bytes | None = None) -> Dataset:
    """`content` is the file's, if it has been read already."""
    if source.simulation is not None:
        return Dataset(source, source.simulation.draw())
    from tui_regress.files.read import read_bytes, read_table

    if source.kind == "sample":
        sample = SAMPLES[sample_source(source.name).name]
        table = read_table(sample_bytes(str(sample.data)))
        chosen = tuple(replace(table.column(old), name=new) for old, new in sample.columns)
        return Dataset(source, replace(table, columns=chosen or table.columns))
    if content is None and source.kind != "file":
        raise InputError("this exploration's data was not in a file: pipe the same data in again")
    if content is None and not os.path.isfile(source.name):
        raise InputError(f"the data is not at {source.name} any more")
    stamp = _stamp(source)
    try:
        table = read_table(read_bytes(source.name) if content is None else content, source.options)
    except InputError as error:
        raise InputError(f"{source.title}: {error}", error.remedies) from None
    return Dataset(source, table, content if source.kind == "pipe" else None, stamp)
