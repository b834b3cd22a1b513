"""Commands that ask what to write, and where."""

import os
import re
from functools import partial
from pathlib import Path

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.base.text import counted, listed
from tui_regress.commands.export_paths import checked_path
from tui_regress.commands.modelling import toggle_shared_rows
from tui_regress.commands.paths import path_prompt
from tui_regress.files.source import stamp_of
from tui_regress.regression.fitting import model_for_report
from tui_regress.regression.scoring import check_can_score, score_rows
from tui_regress.report.kinds import KINDS, PREDICTIONS, SIDE_BY_SIDE_KINDS, files_written
from tui_regress.report.side_by_side import side_by_side
from tui_regress.state.dialogs import Hint, Menu, MenuItem
from tui_regress.state.effects import Export, Task
from tui_regress.state.state import Action, State
from tui_regress.storage.loading import read_content
from tui_regress.storage.new_rows import load_new_rows

_EXPLORATION = "exploration"  # a key of `KINDS`
_MOST_COLUMNS_NAMED = 5
_EXPORT_HINTS = (
    Hint("↑↓", "choose"),
    Hint("enter", "save to a file"),
    Hint("tab", "copy to the clipboard"),
    Hint("esc", "cancel"),
)


def export_menu(state: State) -> State:
    items = [_item(kind, state) for kind, about in KINDS.items() if about.is_in_menu]
    items.append(MenuItem("Models side by side", "those tried: text, Markdown, LaTeX", _models_menu))
    items.append(MenuItem(KINDS[PREDICTIONS].label, KINDS[PREDICTIONS].detail, _ask_for_new_rows))
    return state.with_dialog(Menu("Export", items, hints=_EXPORT_HINTS))


def _item(kind: str, state: State) -> MenuItem[State]:
    about = KINDS[kind]
    detail = about.detail
    if kind == _EXPLORATION and state.request.data.source.typed:
        detail = "to open again; holds the typed rows"
    return MenuItem(about.label, detail, choose=partial(_ask_where, kind), keys={"tab": partial(_copy, kind)})


def _models_menu(state: State) -> State:
    items = [_item(kind, state) for kind in SIDE_BY_SIDE_KINDS.values()]
    about = f"{counted(len(state.tried), 'model')}, as in Models tried, where D drops one."
    shared_count = side_by_side(state.comparison).shared_count
    if shared_count is not None:
        about += " Their rows differ."
        items.insert(0, MenuItem(f"Fit them on the {shared_count:,} rows that they share", "", _with_rows_switched))
    elif state.view.on_shared_rows:
        items.append(MenuItem("Fit each on its own rows", "", _with_rows_switched))
    menu = Menu("Models side by side", items, hints=_EXPORT_HINTS, about=about, searchable=False)
    return state.with_dialog(menu)


def _with_rows_switched(state: State) -> State:
    return _models_menu(toggle_shared_rows(state))


def _ask_for_new_rows(state: State) -> State:
    check_can_score(state.model)
    formula = state.request.formula
    needed = dict.fromkeys([*formula.predictors, *formula.absorbed_columns])
    about = f"A file of new rows, with {listed(needed, most=_MOST_COLUMNS_NAMED) or 'any column'}"
    return state.with_dialog(path_prompt(KINDS[PREDICTIONS].label, about, _read_new_rows))


def _read_new_rows(state: State, text: str) -> State:
    path = os.path.expanduser(text.strip())
    if not os.path.isfile(path):
        raise InputError("Give the name of a file that holds the new rows.")
    request = state.request

    def read() -> Action:
        model = model_for_report(request)
        new_rows = load_new_rows(model, path, read_content(path))
        notes = [*new_rows.table.notes, *score_rows(model, new_rows.table).notes]
        about = "; ".join([counted(len(new_rows.table), "new row"), *notes])
        return lambda now: _ask_where(PREDICTIONS, replace(now, new_rows=new_rows), about=f"{about}. Save as")

    return state.with_effect(Task(f"Predicting for {os.path.basename(path)}", read))


def save_exploration(state: State) -> State:
    return _ask_where(_EXPLORATION, state)


def _copy(kind: str, state: State) -> State:
    if KINDS[kind].formats:
        raise InputError(
            f"A {KINDS[kind].label.lower()} cannot go to a terminal's clipboard. Enter saves it to a file."
        )
    return state.with_dialog(None).with_effect(Export(kind, path=None))


def _ask_where(kind: str, state: State, suggestion: str = "", about: str = "Save as") -> State:
    text = suggestion or _suggested_path(kind, state)
    return state.with_dialog(path_prompt(KINDS[kind].label, about, partial(_write_to, kind), text))


def _suggested_path(kind: str, state: State) -> str:
    if kind == _EXPLORATION and state.saved_file:
        return state.saved_file.path
    data = state.new_rows if kind == PREDICTIONS and state.new_rows else state.request.data
    name_without_extension = data.source.title.split(".")[0]
    stem = re.sub(r"\W+", "_", name_without_extension).strip("_") or "data"
    return stem + KINDS[kind].ending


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
    return state.with_dialog(Menu("Overwrite?", items, about=f"{existing[0]} exists.", searchable=False))


def _is_as_last_saved(state: State, path: Path) -> bool:
    """Whether this is the exploration's own file, and nothing else, such as another instance, has written it since."""
    saved = state.saved_file
    if saved is None or saved.stamp is None:
        return False
    return saved.path == os.path.abspath(path) and saved.stamp == stamp_of(saved.path)
