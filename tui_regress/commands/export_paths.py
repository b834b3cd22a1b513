"""Where an export may be written: never over data that has been read."""

import os
from pathlib import Path

from tui_regress.base.errors import InputError
from tui_regress.files.source import Dataset
from tui_regress.report.kinds import check_ending, files_written
from tui_regress.state.state import State


def checked_path(kind: str, state: State, text: str) -> Path:
    """Where an export may be written."""
    path = Path(os.path.expanduser(text.strip()))
    if not path.name or "\0" in text or text.endswith(os.sep) or os.path.isdir(path):
        raise InputError("Give a name for the file.")
    inputs = _inputs(state)
    for target in files_written(state.request, kind, path):
        if any(_is_file_of(data, target) for data in inputs):
            raise InputError(f"{target.name} is the input file, which is never written. Give another name.")
    check_ending(kind, path)
    return path


def _inputs(state: State) -> set[Dataset]:
    """All the data that undo, redo or leaving the lesson could bring back, and any new rows."""
    inputs = {state.new_rows} if state.new_rows else set()
    for each in (state, state.own_work):
        inputs.add(each.request.data)
        inputs.update(step.doc.request.data for step in (*each.past, *each.future))
    return inputs


def _is_file_of(data: Dataset, path: Path) -> bool:
    """Through links too. Piped data is known by its content."""
    try:
        if data.piped is not None:
            return path.is_file() and path.stat().st_size == len(data.piped) and path.read_bytes() == data.piped
        return data.source.kind == "file" and path.samefile(data.source.name)
    except OSError:
        return False
