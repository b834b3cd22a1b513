"""Commands that bring in other data, and say how it was read."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from tui_regress.base.errors import InputError, Remedy
from tui_regress.base.text import counted
from tui_regress.commands.history import fresh_gesture
from tui_regress.data.catalogue import SAMPLES
from tui_regress.data.edits import Edits
from tui_regress.data.simulate import PLANE, parse_simulation
from tui_regress.files.options import ReadOptions
from tui_regress.formula.parse import parse
from tui_regress.model import notes
from tui_regress.model.derived import forget
from tui_regress.model.dialogs import Action, Item, Menu, Prompt, Sheet
from tui_regress.model.effects import Task
from tui_regress.model.opening import begin, open_file, reread
from tui_regress.model.source import Source, load, sample_source
from tui_regress.model.state import State, Step

_UNDOABLE_CELLS = 5_000_000  # larger data is let go when other data is opened; its exploration stays kept
_RECENT = 10


def _arrive(opened: State, state: State) -> State:
    state, size, bookmark = state.own_work, state.size, state.lesson.step if state.lesson else state.lesson_bookmark
    undoable = state.doc.table.size <= _UNDOABLE_CELLS
    if not undoable:
        forget()
    past = (*state.past, Step(state.doc, state.view)) if undoable else ()
    return replace(opened, size=size, past=past, gesture=fresh_gesture(), lesson_bookmark=bookmark)


def _loading(state: State, title: str, work: Callable[[], State]) -> State:
    return replace(state, effect=Task(f"Opening {title}", lambda: partial(_arrive, work())))


def offer_remedies(state: State, error: InputError, apply: Callable[[Remedy, State], State]) -> State:
    items = [Item(remedy.label, "", partial(apply, remedy)) for remedy in error.remedies]
    return replace(state, dialog=Menu("How should this be read?", lambda _: items, about=str(error), searchable=False))


def _remedied(options: ReadOptions, remedy: Remedy) -> ReadOptions:
    return replace(options, **remedy.options)  # type: ignore[arg-type]


def open_path(state: State, path: str, options: ReadOptions | None = None) -> State:
    chosen = options or ReadOptions()

    def retry(remedy: Remedy, now: State) -> State:
        return open_path(now, path, _remedied(chosen, remedy))

    def work() -> Action:
        try:
            return partial(_arrive, open_file(path, chosen))
        except InputError as error:
            if not error.remedies:
                raise
            return partial(offer_remedies, error=error, apply=retry)

    return replace(state, effect=Task(f"Opening {os.path.basename(path)}", work))


def read_again(then: Action, remedy: Remedy, state: State) -> State:
    """Settles a faulty column, then does what it got in the way of."""
    doc = state.doc

    def work() -> Action:
        data = reread(doc.data, replace(doc.data.source, options=_remedied(doc.data.source.options, remedy)))
        formula, same_rows = parse(doc.formula.text, data.table), len(data.table) == len(doc.table)
        if doc.edits != Edits() and not (same_rows and doc.data.can_be_read_again):
            raise InputError("Read again, the file has other rows, which your edits do not fit. Open it afresh: O.")
        return lambda now: then(
            now.with_doc(data=data, formula=formula).with_view(selected=now.view.selected * same_rows)
        )

    return replace(state, effect=Task(f"Reading {doc.data.source.title} again", work))


def complete_path(_state: State, text: str, cursor: int) -> tuple[int, list[str]]:
    folder, stem = os.path.split(text[:cursor])
    try:
        with os.scandir(os.path.expanduser(folder) or os.curdir) as entries:
            found = [e for e in islice(entries, 5000) if e.name.startswith(stem) and (stem or e.name[0] != ".")]
            return cursor - len(stem), sorted(entry.name + os.sep * entry.is_dir() for entry in found)
    except (OSError, ValueError):
        return cursor, []


def ask_for_file(state: State) -> State:
    def submit(state: State, text: str) -> State:
        path = os.path.expanduser(text.strip())
        if not os.path.isfile(path):
            raise InputError("That is a folder." if os.path.isdir(path) else "There is no such file.")
        return open_path(state, os.path.abspath(path))

    return replace(
        state, dialog=Prompt("Open a file", "A table, or a saved exploration", submit, complete=complete_path)
    )


def open_sample(name: str, state: State) -> State:
    return _loading(state, name, lambda: begin(load(sample_source(name))))


def sample_items() -> list[Item]:
    return [Item(f"Open sample {name}", sample.shows, partial(open_sample, name)) for name, sample in SAMPLES.items()]


def _recent_item(path: Path, title: str, formula: str) -> Item:
    when = time.strftime("%d %b %H:%M", time.localtime(path.stat().st_mtime))
    return Item(f"Resume {title}", f"{when}  {formula}", lambda state: open_path(state, str(path)))


def open_menu(state: State) -> State:
    from tui_regress.model import kept

    openable = ((path, saved) for path, saved in kept.explorations() if saved.source.kind not in ("pipe", "memory"))
    recent = [_recent_item(path, saved.source.title, saved.formula) for path, saved in islice(openable, _RECENT)]
    items = [Item("Open a file…", "", ask_for_file), Item("Simulate…", "", simulate), *sample_items(), *recent]
    return replace(state, dialog=Menu("Open", lambda _: items))


def simulate(state: State) -> State:
    def submit(state: State, text: str) -> State:
        source = Source("simulation", simulation=parse_simulation(text))
        return _loading(state, "the simulation", lambda: begin(load(source)))

    text = (state.doc.data.source.simulation or PLANE).text
    about = "y = β0 + β1·x1 + … + ε. beta starts with the intercept; mean and sd are the predictors'."
    return replace(state, dialog=Prompt("Simulate", about, submit, text, len(text)))


def describe_data(state: State) -> State:
    doc, source = state.doc, state.doc.data.source
    entries = [("source", source.name or source.title)]
    entries += [("credit", source.credit)] if source.credit else []
    entries += [("true model", source.simulation.text)] if source.simulation else []
    entries += [("size", f"{counted(len(doc.table), 'row')}, {counted(len(doc.table.columns), 'column')}")]
    entries += [(what, how or "none") for what, how in doc.table.reading]
    if said := [*notes.change_notes(doc, doc.model), *notes.fit_notes(doc.model)]:
        entries += [("Notes", ""), *(("·", note) for note in said)]
    entries += [("Columns", ""), *((c.name, str(c.fault or c.kind)) for c in doc.table.columns)]
    return replace(state, dialog=Sheet("The data, and how it was read", entries))
