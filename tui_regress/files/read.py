"""From a file's content to a table. Libraries load late, when a format needs them."""

from collections.abc import Iterable

from tui_regress.base.errors import InputError
from tui_regress.data.table import Table
from tui_regress.files.advice import ReadError
from tui_regress.files.content import START_BYTES, Content, Stream, joined, stream_of
from tui_regress.files.log import Origin, ReadLog
from tui_regress.files.options import ReadOptions
from tui_regress.files.signatures import Format, format_of

_NO_OPTIONS = ReadOptions()
_MOST_LAYERS = 2  # of compression, as for a gzip file in a zip archive


def read_table(data: Content, options: ReadOptions = _NO_OPTIONS) -> Table:
    """The table that `data` holds. Its format is told from its content."""
    log = ReadLog(options)
    try:
        table = read_with_log(data, log)
    except ReadError as error:
        _fill_excerpts([error], log)
        raise
    else:
        _fill_excerpts((column.fault for column in table.columns), log)
        return table
    finally:
        # These refer back to the log, and that cycle would keep a pipe's bytes in memory.
        log.origin = Origin()
        log.file.count_lines = None


def read_with_log(data: Content, log: ReadLog) -> Table:
    """For callers that want to know more than the table says, such as the line of each row."""
    log.options.check()
    return _read_any_format(data, log, _MOST_LAYERS)


def _read_any_format(data: Content, log: ReadLog, layers_left: int) -> Table:
    file_format = format_of(data[:START_BYTES])
    if file_format == "text":
        return _read_text(stream_of(data), log)
    if file_format in ("gzip", "bzip2", "xz", "zip"):
        from tui_regress.files.compression import is_workbook

        if file_format != "zip" or not is_workbook(data):
            return _read_compressed(data, file_format, log, layers_left)
    if file_format in ("zip", "xls"):
        from tui_regress.files.workbook import read_workbook

        return read_workbook(data[:], log)
    if file_format in ("Parquet", "Feather", "Arrow stream"):
        from tui_regress.files.arrow import read_arrow

        # Polars would map a Feather file into memory, and crash if the file were then saved over.
        return read_arrow(data if file_format == "Parquet" else data[:], file_format, log)
    from tui_regress.files.statistical import read_statistical

    return read_statistical(data, file_format, log)


def _read_compressed(data: Content, compression: Format, log: ReadLog, layers_left: int) -> Table:
    from tui_regress.files.compression import CompressedFile

    if not layers_left:
        raise InputError("the file is compressed several times over; unpack it first")
    file = CompressedFile(data, compression, log)
    stream = file.stream()
    if file.is_checked:  # it is so small that the sample is all of it
        return _read_any_format(stream.sample, log, layers_left - 1)
    if format_of(stream.start) != "text":
        return _read_any_format(joined(stream.parts()), log, layers_left - 1)
    try:
        table = _read_text(stream, log)
    except InputError:
        file.check_whole()  # damage would be the true cause
        raise
    file.check_whole()
    return table


def _read_text(stream: Stream, log: ReadLog) -> Table:
    from tui_regress.files.decoding import TextFile

    text = TextFile(stream, log)
    log.origin.texts_of_lines = text.texts_of_lines
    if text.is_json:
        from tui_regress.files.records import read_json

        return read_json(text, log)
    from tui_regress.files.delimited import read_delimited

    return read_delimited(text, log)


def _fill_excerpts(errors: Iterable[InputError | None], log: ReadLog) -> None:
    with_lines = [error for error in errors if isinstance(error, ReadError) and error.excerpt]
    if not with_lines or log.origin.texts_of_lines is None:
        return
    texts = log.origin.texts_of_lines({line for error in with_lines for line, _ in error.excerpt})
    for error in with_lines:
        error.show_lines({line: texts.get(line, text) for line, text in error.excerpt})
