"""Commands that bring in other data."""

import os
import time
from functools import partial
from itertools import islice

from tui_regress.base.cache import forget_results
from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.commands import history, lesson, typed_table
from tui_regress.commands.paths import path_prompt
from tui_regress.commands.remedies import offer_remedies
from tui_regress.data.catalogue import SAMPLES
from tui_regress.data.simulate import PLANE, parse_simulation
from tui_regress.data.typed_rows import empty_table
from tui_regress.files.content import Content
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import Source
from tui_regress.state.dialogs import Menu, MenuItem, Prompt
from tui_regress.state.effects import Task
from tui_regress.state.state import Action, State
from tui_regress.storage.first_state import begin, for_the_app
from tui_regress.storage.loading import load, read_content, sample_source
from tui_regress.storage.opening import is_exploration, is_lesson_path, open_path, source_of_exploration

_MOST_UNDOABLE_CELLS = 5_000_000  # larger data is let go when other data is opened; its autosaved copy remains
_MOST_RECENT_ITEMS = 10


def open_menu(state: State) -> State:
    simulate = MenuItem("Simulate…", "", ask_for_simulation)
    items = [OPEN_FILE_ITEM, NEW_TABLE_ITEM, simulate, *sample_items(), *_recent_items()]
    return state.with_dialog(Menu("Open", items))


def ask_for_file(state: State) -> State:
    def submit(now: State, text: str) -> State:
        path = os.path.expanduser(text.strip())
        if not os.path.isfile(path):
            raise InputError("That is a folder." if os.path.isdir(path) else "There is no such file.")
        return _open_file(os.path.abspath(path), ReadOptions(), now)

    return state.with_dialog(path_prompt("Open a file", "A table, a saved exploration or a lesson", submit))


OPEN_FILE_ITEM = MenuItem("Open a file…", "", ask_for_file)


def ask_for_columns(state: State) -> State:
    def submit(now: State, text: str) -> State:
        empty = begin(load(Source("typed", typed=empty_table(text))))
        return typed_table.ask_for_rows(_switch_to(empty, now))

    about = "Name its columns, such as span, height. The last is the one to be explained."
    return state.with_dialog(Prompt("New table", about, submit))


NEW_TABLE_ITEM = MenuItem("New table…", "type or paste your own data", ask_for_columns)


def ask_for_simulation(state: State) -> State:
    def submit(now: State, text: str) -> State:
        return _open_built_in("the simulation", Source("simulation", simulation=parse_simulation(text)), now)

    text = (state.request.data.source.simulation or PLANE).text
    about = "y = β0 + β1·x1 + … + ε. beta starts with the intercept; mean and sd are the predictors'."
    return state.with_dialog(Prompt("Simulate", about, submit, text=text))


def sample_items() -> list[MenuItem[State]]:
    return [
        MenuItem(f"Open sample {name}", sample.shows, partial(_open_built_in, name, sample_source(name)))
        for name, sample in SAMPLES.items()
    ]


def _recent_items() -> list[MenuItem[State]]:
    from tui_regress.storage import autosave  # late, so that starting does not wait for the saved format

    openable = (copy for copy in autosave.copies() if not copy.source.must_be_piped_again)
    items = []
    for copy in islice(openable, _MOST_RECENT_ITEMS):
        try:
            modified = time.localtime(copy.path.stat().st_mtime)
        except OSError:  # another instance has tidied it away
            continue
        detail = f"{time.strftime('%d %b %H:%M', modified)}  {copy.saved.request.formula}"
        resume = partial(_open_file, str(copy.path), ReadOptions(), is_autosaved=True)
        items.append(MenuItem(f"Resume {copy.source.title}", detail, resume))
    return items


def _open_built_in(title: str, source: Source, state: State) -> State:
    def read() -> Action:
        return partial(_switch_to, begin(load(source)))

    return state.with_effect(Task(f"Opening {title}", read))


def _open_file(path: str, options: ReadOptions, state: State, is_autosaved: bool = False) -> State:
    if is_lesson_path(path):
        return lesson.open_lesson_file(path, state)

    def read() -> Action:
        content = read_content(path)
        try:
            opened = for_the_app(open_path(path, options, content=content))
        except InputError as error:
            if not error.remedies:
                raise
            open_again = partial(_open_file, path, is_autosaved=is_autosaved)
            return partial(offer_remedies, error, _options_used(path, content, options), open_again)
        if is_autosaved:  # `s` must not offer to write into the private folder
            opened = replace(opened, saved_file=None)
        return partial(_switch_to, opened)

    return state.with_effect(Task(f"Opening {os.path.basename(path)}", read))


def _options_used(path: str, content: Content, given: ReadOptions) -> ReadOptions:
    """An exploration's data is read with its saved options unless others are given, so a remedy adds to those."""
    if given != ReadOptions() or not is_exploration(content):
        return given
    return source_of_exploration(path, content).options


def _switch_to(opened: State, state: State) -> State:
    """Ends any lesson. Undo comes back to the user's earlier work, unless its data is large."""
    work = state.own_work
    if work.request.table.size <= _MOST_UNDOABLE_CELLS:
        past = (*work.past, history.step_of(work))
    else:
        past = ()
        forget_results()
    return history.unrecorded(replace(opened, size=state.size, past=past, lessons_left=state.lessons_played))
