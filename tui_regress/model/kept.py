"""The automatic copies, in the user's private state folder. Each exploration has a file of its own."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from platformdirs import user_state_path

from tui_regress.base.errors import InputError
from tui_regress.base.saving import write_atomically
from tui_regress.data.edits import Edits
from tui_regress.model.saved import Saved, decode, encode
from tui_regress.model.state import State

_MOST_UNEDITED = 30


def folder() -> Path:
    return user_state_path("tui-regress", appauthor=False)


def new_path() -> Path:
    return folder() / f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}.json"


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"could not make {path.parent}: {error.strerror}") from None
    write_atomically(path, [content], mode=0o600)


def keep(state: State, path: Path) -> None:
    _write(path, encode(state))


def _newest_first() -> list[Path]:
    times = {}
    for path in folder().glob("*.json"):
        with suppress(OSError):  # another copy may be tidying
            times[path] = path.stat().st_mtime_ns
    return sorted(times, key=times.__getitem__, reverse=True)


def explorations(strict: bool = False) -> Iterator[tuple[Path, Saved]]:
    """Newest first. A damaged one is passed over, unless `strict`."""
    for path in _newest_first():
        try:
            yield path, decode(path.read_bytes(), path)
        except OSError:
            continue
        except InputError as error:
            if strict:
                raise InputError(f"{error}. To resume an older one, move it out of {path.parent}") from None


def would_hide_work(state: State) -> bool:
    """Whether this is a mere look at data whose latest copy has edits, which `--resume` should still bring back."""
    source = state.doc.data.source
    if state.past or state.future or state.doc.edits != Edits():
        return False
    same = (s for _, s in explorations() if (s.source.name, s.source.simulation) == (source.name, source.simulation))
    return any(saved.has_edits for saved in islice(same, 1))


def tidy() -> None:
    """Drops old copies that hold no edit, since their flags reproduce them. One with an edit is never dropped."""
    for path in _newest_first()[_MOST_UNEDITED:]:
        with suppress(OSError, InputError):
            if not decode(path.read_bytes(), path).has_edits:
                path.unlink()


def lesson_step() -> int:
    with suppress(OSError, ValueError):
        return int((folder() / "lesson").read_text())
    return 0


def keep_lesson_step(step: int) -> None:
    _write(folder() / "lesson", str(step).encode())
