"""Commands that ask what to write, and where."""

import os
import re
from functools import partial
from pathlib import Path

from tui_regress.base.errors import InputError
from tui_regress.commands.paths import complete_path
from tui_regress.files.source import Dataset, stamp_of
from tui_regress.report.kinds import KINDS, check_ending, files_written
from tui_regress.state.dialogs import Hint, Menu, MenuItem, Prompt
from tui_regress.state.effects import Export
from tui_regress.state.state import State

_EXPLORATION = "exploration"  # a key of `KINDS`
_EXPORT_HINTS = (
    Hint("↑↓", "choose"),
    Hint("enter", "save to a file"),
    Hint("tab", "copy to the clipboard"),
    Hint("esc", "cancel"),
)


def export_menu(state: State) -> State:
    items = [
        MenuItem(about.label, about.detail, choose=partial(_ask_where, kind), keys={"tab": partial(_copy, kind)})
        for kind, about in KINDS.items()
        if about.is_in_menu
    ]
    return state.with_dialog(Menu("Export", lambda _: items, hints=_EXPORT_HINTS))


def save_exploration(state: State) -> State:
    return _ask_where(_EXPLORATION, state)


def _copy(kind: str, state: State) -> State:
    if KINDS[kind].formats:
        raise InputError(
            f"A {KINDS[kind].label.lower()} cannot go to a terminal's clipboard. Enter saves it to a file."
        )
    return state.with_dialog(None).with_effect(Export(kind, path=None))


def _ask_where(kind: str, state: State, suggestion: str = "") -> State:
    text = suggestion or _suggested_path(kind, state)
    prompt = Prompt(
        title=KINDS[kind].label,
        about="Save as",
        submit=partial(_write_to, kind),
        text=text,
        cursor=len(text),
        complete=complete_path,
        text_is_suggestion=True,
    )
    return state.with_dialog(prompt)


def _suggested_path(kind: str, state: State) -> str:
    if kind == _EXPLORATION and state.saved_file:
        return state.saved_file.path
    name_without_extension = state.request.data.source.title.split(".")[0]
    stem = re.sub(r"\W+", "_", name_without_extension).strip("_") or "data"
    return stem + KINDS[kind].ending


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


def _write_to(kind: str, state: State, text: str) -> State:
    path = checked_path(kind, state, text)
    export = Export(kind, str(path))
    existing = [target for target in files_written(state.request, kind, path) if os.path.lexists(target)]
    if not existing or (kind == _EXPLORATION and _is_as_last_saved(state, path)):
        return state.with_effect(export)
    items = [
        MenuItem("Give another name", "", partial(_ask_where, kind, suggestion=text)),
        MenuItem("Overwrite it", "", lambda now: now.with_effect(export)),
    ]
    return state.with_dialog(Menu("Overwrite?", lambda _: items, about=f"{existing[0]} exists.", searchable=False))


def _is_as_last_saved(state: State, path: Path) -> bool:
    """Whether this is the exploration's own file, and nothing else, such as another instance, has written it since."""
    saved = state.saved_file
    if saved is None or saved.stamp is None:
        return False
    return saved.path == os.path.abspath(path) and saved.stamp == stamp_of(saved.path)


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
