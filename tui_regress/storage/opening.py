"""Opening whatever a path names: a table, or a saved exploration."""

import os
from collections.abc import Callable
from pathlib import Path

from tui_regress.base.records import replace
from tui_regress.files.content import Content
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import Source, stamp_of
from tui_regress.state.state import SavedFile, State
from tui_regress.storage.first_state import FormulaChoice, begin
from tui_regress.storage.loading import file_source, load, read_content

_FORMAT_MARK = b'"tui-regress exploration"'
_BYTES_SEARCHED = 4096  # at each end, since another program may have sorted the keys
_BYTE_ORDER_MARK_AND_SPACES = b"\xef\xbb\xbf \r\n\t"


def is_exploration(content: Content) -> bool:
    start = content[:_BYTES_SEARCHED].lstrip(_BYTE_ORDER_MARK_AND_SPACES)
    return start.startswith(b"{") and (_FORMAT_MARK in start or _FORMAT_MARK in content[-_BYTES_SEARCHED:])


def source_of_exploration(path: str, content: Content) -> Source:
    """Where its data is, with no need to read that."""
    from tui_regress.storage.conversion import source_from_saved  # late, as in `open_path`
    from tui_regress.storage.saved import decode

    return source_from_saved(decode(content[:], Path(path)).source)


def is_lesson_path(path: str) -> bool:
    return path.lower().endswith(".toml")


def open_path(
    path: str,
    options: ReadOptions,
    choice: FormulaChoice | None = None,
    *,
    content: Content | None = None,
    read_piped: Callable[[], Content] | None = None,
) -> State:
    """`content` is the path's, if it has been read already. `read_piped` gives a saved exploration piped data."""
    stamp = stamp_of(path)
    if content is None:
        content = read_content(path)
    if not is_exploration(content):
        return begin(load(file_source(path, options), content), choice)

    # Imported late, so that opening a table does not wait for the saved format.
    from tui_regress.storage.resuming import open_saved
    from tui_regress.storage.saved import decode

    state = open_saved(decode(content[:], Path(path)), options, choice, read_piped)
    if choice or state.request.data.has_changed:  # then saving over the file would lose something
        return state
    return replace(state, saved_file=SavedFile(os.path.abspath(path), stamp))
