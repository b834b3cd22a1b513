"""Finding the data of a saved exploration, and the saved exploration of some data."""

from collections.abc import Callable, Iterator

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.files.content import Content
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import Dataset, Source
from tui_regress.state.changes import ROW_CHANGES
from tui_regress.state.state import State
from tui_regress.storage import autosave
from tui_regress.storage.autosave import AutosavedCopy
from tui_regress.storage.checksums import DataMatch
from tui_regress.storage.conversion import source_from_saved
from tui_regress.storage.earlier_reading import as_read_before, load_by_earlier_rules
from tui_regress.storage.first_state import FormulaChoice
from tui_regress.storage.loading import file_source, load
from tui_regress.storage.restoring import restore
from tui_regress.storage.schema import SavedExploration


def open_saved(
    saved: SavedExploration,
    options: ReadOptions,
    choice: FormulaChoice | None,
    read_piped: Callable[[], Content] | None,
) -> State:
    """`options` add to the saved ones, and `choice` replaces the saved formula."""
    source = source_from_saved(saved.source)
    content = None
    if source.must_be_piped_again and read_piped:
        source = replace(source, kind="pipe")
        content = read_piped() or None
    data = _load_as_saved(saved, source, options, content)
    if source.kind == "pipe" and not _suits_piped_data(saved, data):
        raise InputError("this exploration was of other data: pipe the same data in again")
    return restore(saved, data, choice)


def resume_latest(options: ReadOptions, choice: FormulaChoice | None) -> State:
    latest = next(autosave.copies(refuse_damaged=True), None)
    if latest is None:
        raise InputError("there is no earlier exploration to resume")
    return open_saved(latest.saved, options, choice, read_piped=None)


def has_piped_exploration() -> bool:
    return any(copy.source.must_be_piped_again for copy in autosave.copies())


def resume_data(path: str, content: Content, options: ReadOptions, choice: FormulaChoice | None) -> State:
    """The latest exploration of this file or pipe, even if the file has moved or changed."""
    source = file_source(path, options)
    copies = list(autosave.copies())
    find_latest = _latest_of_pipe if source.kind == "pipe" else _latest_of_file
    found = find_latest(source, content, copies)
    # A damaged copy that is newer may be the one that is meant, so it is not passed over.
    for copy in autosave.copies(refuse_damaged=True):
        if found is not None and copy.path == found[0].path:
            return restore(copy.saved, found[1], choice)
    raise InputError(f"there is no earlier exploration of {source.title} to resume")


def _latest_of_file(
    source: Source, content: Content, copies: list[AutosavedCopy]
) -> tuple[AutosavedCopy, Dataset] | None:
    for copy in copies:
        if copy.source.kind == "file" and copy.source.name == source.name:
            return copy, _load_as_saved(copy.saved, source, source.options, content)
    for copy, data in _each_with_data(source, content, copies):
        if DataMatch(copy.saved.checksums, data.table).is_same:
            return copy, data
    return None


def _latest_of_pipe(
    source: Source, content: Content, copies: list[AutosavedCopy]
) -> tuple[AutosavedCopy, Dataset] | None:
    """One of the very same data if there is one, and otherwise one of piped data that it may have come from."""
    fallback = None
    for copy, data in _each_with_data(source, content, copies):
        if DataMatch(copy.saved.checksums, data.table).is_same:
            return copy, data
        if fallback is None and copy.source.must_be_piped_again and _suits_piped_data(copy.saved, data):
            fallback = (copy, data)
    return fallback


def _each_with_data(
    source: Source, content: Content, copies: list[AutosavedCopy]
) -> Iterator[tuple[AutosavedCopy, Dataset]]:
    """Each copy, with the content as that copy's options read it. If none can read it, says why not."""
    readings: dict[tuple[ReadOptions, bool], Dataset | InputError] = {}
    for copy in copies:
        way = (copy.source.options, copy.saved.source.by_first_rules)
        if way not in readings:
            try:
                readings[way] = _load_under_saved_options(copy.saved, source, source.options, content)
            except InputError as error:
                readings[way] = error
        reading = readings[way]
        if isinstance(reading, Dataset):
            yield copy, as_read_before(reading, content, copy.saved.checksums)
    errors = [reading for reading in readings.values() if isinstance(reading, InputError)]
    if errors and len(errors) == len(readings):
        raise errors[0]


def _suits_piped_data(saved: SavedExploration, data: Dataset) -> bool:
    """A pipe has no name to know it by. Edits of rows need evidence that the rows are the same."""
    if DataMatch(saved.checksums, data.table).is_related:
        return True
    has_same_columns = saved.checksums.column_names == tuple(column.name for column in data.table.columns)
    return has_same_columns and ROW_CHANGES.isdisjoint(saved.changes)


def _load_as_saved(saved: SavedExploration, source: Source, given: ReadOptions, content: Content | None) -> Dataset:
    return as_read_before(_load_under_saved_options(saved, source, given, content), content, saved.checksums)


def _load_under_saved_options(
    saved: SavedExploration, source: Source, given: ReadOptions, content: Content | None
) -> Dataset:
    """And any that are `given` as well."""
    source = replace(source, options=source_from_saved(saved.source).options.plus(given))
    if saved.source.by_first_rules and not source.is_built_in:
        return load_by_earlier_rules(source, content, saved.checksums)
    return load(source, content)
