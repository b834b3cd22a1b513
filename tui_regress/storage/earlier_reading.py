"""Reading an exploration's data as it was read when the exploration was saved.

Earlier readers let through files that today's refuses or reads in another way. Today's options can give the same
table, so the migration looks for the ones that do, and the exploration is saved with them from then on.
"""

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.files.content import Content
from tui_regress.files.source import Dataset, Source
from tui_regress.storage.checksums import DataMatch
from tui_regress.storage.loading import load, read_source
from tui_regress.storage.schema import SavedChecksums


def load_by_earlier_rules(source: Source, content: Content | None, checksums: SavedChecksums) -> Dataset:
    """If no options give the saved table, the file has changed, and it is read by today's rules."""
    from tui_regress.files.earlier_rules import candidate_options

    content = read_source(source) if content is None else content
    for options in candidate_options(content, source.options):
        try:
            data = load(replace(source, options=options), content)
        except InputError:
            continue
        if DataMatch(checksums, data.table).saved_table is not None:
            return data
    return load(source, content)


def as_read_before(data: Dataset, content: Content | None, checksums: SavedChecksums) -> Dataset:
    """Some version 2 explorations were saved by a reader that took a repeated header or a comment for a row."""
    if data.source.kind not in ("file", "pipe"):
        return data
    from tui_regress.files.row_rules import COMMENT, REPEATED_HEADER

    skips_lines = any(REPEATED_HEADER in what or COMMENT in what for what, _ in data.table.reading)
    if skips_lines and DataMatch(checksums, data.table).saved_table is None:
        return load_by_earlier_rules(data.source, content, checksums)
    return data
