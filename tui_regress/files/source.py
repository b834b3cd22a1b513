"""Where data comes from, and the table that was loaded from there."""

import os
from typing import Literal, NamedTuple

from msgspec import Struct, field

from tui_regress.base.records import replace
from tui_regress.data.catalogue import SAMPLES
from tui_regress.data.simulate import CLASSROOM, Simulation
from tui_regress.data.table import Table
from tui_regress.data.typed_rows import TypedRows
from tui_regress.files.options import ReadOptions

SourceKind = Literal["file", "pipe", "memory", "sample", "simulation", "typed"]

OWNER_ONLY = 0o600
ANYONE = 0o666

_UNNAMED_TITLES = {"pipe": "piped data", "memory": "data", "simulation": "simulation", "typed": "typed data"}


class Source(Struct, frozen=True):
    kind: SourceKind
    name: str = ""  # a file's absolute path, or a sample's name
    options: ReadOptions = field(default_factory=ReadOptions)
    simulation: Simulation | None = None
    typed: TypedRows | None = None

    @property
    def is_classroom(self) -> bool:
        """With any seed."""
        return self.simulation is not None and replace(self.simulation, seed=CLASSROOM.seed) == CLASSROOM

    @property
    def is_built_in(self) -> bool:
        return self.kind in ("sample", "simulation")

    @property
    def must_be_piped_again(self) -> bool:
        """Whether the data has no place from which a later run could read it."""
        return self.kind in ("pipe", "memory")

    @property
    def title(self) -> str:
        if self.is_classroom:
            return "classroom"
        return _UNNAMED_TITLES.get(self.kind) or os.path.basename(self.name)

    @property
    def credit(self) -> str:
        return SAMPLES[self.name].credit if self.kind == "sample" else ""


class FileStamp(NamedTuple):
    """Enough to tell that a file has been written since it was last seen."""

    size: int
    modified: int
    inode: int


def stamp_of(path: str) -> FileStamp | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return FileStamp(status.st_size, status.st_mtime_ns, status.st_ino)


class Dataset(Struct, frozen=True, eq=False):
    source: Source
    table: Table
    piped: bytes | None = None  # a pipe cannot be read twice, so its bytes are kept in case other options are chosen
    frame: object = None  # what was handed over from Python, kept so that its cells can be exported as they were
    stamp: FileStamp | None = None  # of the file when it was read
    permissions: int = OWNER_ONLY  # the most that a file written from this data may have
    has_changed: bool = False  # since the exploration that it was opened for was saved
    exploration_id: object = field(default_factory=object)  # stays the same when the source is read again

    @property
    def can_be_read_again(self) -> bool:
        if self.source.kind == "file":
            return self.stamp == stamp_of(self.source.name)
        return self.source.is_built_in or self.source.typed is not None or self.piped is not None
