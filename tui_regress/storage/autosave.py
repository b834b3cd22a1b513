"""The automatic copies, in the user's private state folder. Each exploration has a file of its own."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

from tui_regress.base.errors import InputError
from tui_regress.base.saving import write_atomically
from tui_regress.files.source import OWNER_ONLY, Dataset, Source
from tui_regress.state.changes import CHANGES_WITHOUT_FLAGS, ROW_CHANGES, changes_in, is_work
from tui_regress.state.document import Document
from tui_regress.state.state import State
from tui_regress.storage.checksums import fingerprint
from tui_regress.storage.conversion import source_from_saved
from tui_regress.storage.saved import decode, encode
from tui_regress.storage.schema import SavedExploration

_MOST_COPIES_WITHOUT_WORK = 30
_PRIVATE_FOLDER = 0o700


class AutosavedCopy(NamedTuple):
    path: Path
    saved: SavedExploration

    @property
    def source(self) -> Source:
        return source_from_saved(self.saved.source)


def folder() -> Path:
    return user_state_path("tui-regress", appauthor=False)


def new_path() -> Path:
    return folder() / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}.json"


def write_copy(state: State, path: Path) -> None:
    write_privately(path, encode(state))


def copies(refuse_damaged: bool = False) -> Iterator[AutosavedCopy]:
    """Newest first. A damaged one is passed over, unless it is to be refused."""
    for path in _paths_newest_first():
        try:
            yield AutosavedCopy(path, decode(path.read_bytes(), path))
        except OSError:
            continue
        except InputError as error:
            if refuse_damaged:
                raise InputError(f"{error}. To resume an older one, move it out of {path.parent}") from None


def would_hide_work(doc: Document) -> bool:
    """For a document that is as it was opened: whether its copy would hide a fuller one from `--resume`."""
    changes = changes_in(doc)
    if changes & (ROW_CHANGES | CHANGES_WITHOUT_FLAGS):
        return False
    latest = next((copy for copy in copies() if _is_of(doc.request.data, copy)), None)
    return latest is not None and not changes.issuperset(latest.saved.changes)


def tidy() -> None:
    """Deletes old copies that hold no work, since the command that made one makes it again."""
    for path in _paths_newest_first()[_MOST_COPIES_WITHOUT_WORK:]:
        with suppress(OSError, InputError):
            if not is_work(decode(path.read_bytes(), path).changes):
                path.unlink()


def _is_of(data: Dataset, copy: AutosavedCopy) -> bool:
    if data.source.must_be_piped_again:
        return copy.saved.checksums.fingerprint == fingerprint(data.table)
    is_same_kind = copy.source.kind == data.source.kind
    return is_same_kind and copy.source.name == data.source.name and copy.source.simulation == data.source.simulation


def write_privately(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(mode=_PRIVATE_FOLDER, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"could not make {path.parent}: {error.strerror}") from None
    write_atomically(path, [content], mode=OWNER_ONLY)


def _paths_newest_first() -> list[Path]:
    modified = {}
    for path in folder().glob("*.json"):
        with suppress(OSError):  # another instance may be tidying
            modified[path] = path.stat().st_mtime_ns
    return sorted(modified, key=lambda path: modified[path], reverse=True)
