"""Commands that ask what to write, and where."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from tui_regress.base.errors import InputError
from tui_regress.commands.opening import complete_path
from tui_regress.model.dialogs import Item, Menu, Prompt
from tui_regress.model.effects import Export
from tui_regress.model.source import Dataset
from tui_regress.model.state import State
from tui_regress.report.kinds import KINDS, files_written


def _is_input(data: Dataset, path: Path) -> bool:
    """Through links too. Piped data is known by its content."""
    try:
        if data.piped is not None:
            return path.is_file() and path.stat().st_size == len(data.piped) and path.read_bytes() == data.piped
        return data.source.kind == "file" and path.samefile(data.source.name)
    except OSError:
        return False


def _write_to(kind: str, state: State, text: str) -> State:
    path = Path(os.path.expanduser(text.strip()))
    if not path.name or "\0" in text or text.endswith(os.sep) or os.path.isdir(path):
        raise InputError("Give a name for the file.")
    targets = files_written(state.doc, kind, path)
    inputs = {state.doc.data, state.own_work.doc.data, *(step.doc.data for step in state.past + state.future)}
    for target in targets:
        if any(_is_input(data, target) for data in inputs):
            raise InputError(f"{target.name} is the input file, which is never written. Give another name.")
    export = Export(kind, str(path))
    existing = [str(target) for target in targets if os.path.lexists(target)]
    if not existing or (kind == "exploration" and os.path.abspath(path) == state.saved_as):
        return replace(state, effect=export)
    items = [
        Item("Give another name", "", partial(ask_where, kind, suggestion=text)),
        Item("Overwrite it", "", lambda now: replace(now, effect=export)),
    ]
    return replace(state, dialog=Menu("Overwrite?", lambda _: items, about=f"{existing[0]} exists.", searchable=False))


def ask_where(kind: str, state: State, suggestion: str = "") -> State:
    stem = re.sub(r"\W+", "_", state.doc.data.source.title.split(".")[0]).strip("_") or "data"
    text = suggestion or (kind == "exploration" and state.saved_as) or stem + KINDS[kind].ending
    submit = partial(_write_to, kind)
    return replace(state, dialog=Prompt(KINDS[kind].label, "Save as", submit, text, len(text), complete_path, True))


def _copy(kind: str, state: State) -> State:
    return replace(state, dialog=None, effect=Export(kind, None))


def export_menu(state: State) -> State:
    items = [
        Item(about.label, about.detail, partial(ask_where, kind), {"tab": partial(_copy, kind)})
        for kind, about in KINDS.items()
    ]
    hints = "↑↓ choose  enter save to a file  tab copy to the clipboard  esc cancel"
    return replace(state, dialog=Menu("Export", lambda _: items, hints))
