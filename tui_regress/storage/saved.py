"""A saved exploration as bytes: written in the current version, and read from any."""

import json
import math
import os
from pathlib import Path

import msgspec

from tui_regress.base.errors import InputError
from tui_regress.regression.errors.table import ERROR_KINDS
from tui_regress.state.state import State
from tui_regress.storage import version_1
from tui_regress.storage.conversion import saved_exploration, source_from_saved
from tui_regress.storage.schema import VERSION, Header, SavedExploration


def encode(state: State, folder: Path | None = None) -> bytes:
    """`folder` is where the file will lie, if the data should be found from there after both have moved."""
    fields = msgspec.to_builtins(saved_exploration(state, folder), enc_hook=float)
    # The standard encoder, since a file's name may hold bytes that are not text.
    return json.dumps(fields, indent=1, default=float).encode() + b"\n"


def decode(content: bytes, path: Path) -> SavedExploration:
    try:
        fields = json.loads(content, parse_constant=_finite_number, parse_float=_finite_number)
        saved = _in_current_version(fields, path)
        _check(saved)
    except InputError:
        raise
    except (ValueError, RecursionError, OverflowError, msgspec.ValidationError) as error:
        if "unknown field" in str(error):
            raise _newer_release(path, f" ({error})") from None
        raise InputError(f"{path.name} is a damaged exploration: {error}") from None
    if saved.request.errors.kind not in ERROR_KINDS:
        raise _newer_release(path, f" (its errors are {saved.request.errors.kind!r})")
    return _with_data_found_from(path, saved)


def _newer_release(path: Path, evidence: str = "") -> InputError:
    return InputError(f"{path.name} was saved by a newer tui-regress{evidence}; upgrade to open it")


def _in_current_version(fields: object, path: Path) -> SavedExploration:
    version = msgspec.convert(fields, Header).version
    if version > VERSION:
        raise _newer_release(path)
    if version == 1:
        return version_1.migrate(fields)
    return msgspec.convert(fields, SavedExploration, str_keys=True)


def _finite_number(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text} is not a number")
    return number


def _check(saved: SavedExploration) -> None:
    """What the schema cannot say."""
    request = saved.request
    stored_count = saved.checksums.row_count
    changed_rows = {cell.row for cell in request.cells}
    if request.added != sum(row > stored_count for row in changed_rows):
        raise ValueError("the edits do not add up")
    if max((*request.excluded, *changed_rows), default=0) > stored_count + request.added:
        raise ValueError("an edit is for a row that the data did not have")
    if (saved.source.kind == "simulation") != (saved.source.simulation is not None):
        raise ValueError("its source is not one that exists")
    if (saved.source.kind == "typed") != (saved.source.typed is not None):
        raise ValueError("its typed rows are missing or out of place")
    if saved.source.typed and request.added:
        raise ValueError("typed data has no added points")
    try:
        source_from_saved(saved.source)
    except InputError as error:  # a simulation's settings or the typed rows are out of range
        raise ValueError(str(error)) from None


def _with_data_found_from(path: Path, saved: SavedExploration) -> SavedExploration:
    moved = os.path.normpath(path.absolute().parent / saved.source.relative_path)
    if not saved.source.relative_path or not os.path.isfile(moved):
        return saved
    return msgspec.structs.replace(saved, source=msgspec.structs.replace(saved.source, name=moved))
