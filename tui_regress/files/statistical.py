"""Stata, SPSS and SAS files, through pyreadstat."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import polars as pl
import pyreadstat

from tui_regress.base.arrays import Ints
from tui_regress.base.errors import InputError
from tui_regress.base.progress import Cancelled, tick
from tui_regress.data.table import Table
from tui_regress.files import limits
from tui_regress.files.content import Content, ContentFile
from tui_regress.files.damage import refusing_damage
from tui_regress.files.log import ReadLog
from tui_regress.files.signatures import Format
from tui_regress.files.typed import TypedFrame, cells_of_rows, read_typed, spell_object

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_Labels = Mapping[float | str, str]

_READERS: dict[Format, Callable[..., Any]] = {
    "Stata": pyreadstat.read_dta,
    "SPSS": pyreadstat.read_sav,
    "SPSS portable": pyreadstat.read_por,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}
_END_BYTES = 1000
_TRANSPORT_RECORD_BYTES = 80
_MOST_RUNS = 16  # the labels and long texts are read again for each
_WITH_OWN_MISSING_CODES = ("Stata", "SPSS", "SAS")
_NO_ANSWER = re.compile(
    r"(?i)missing|refus|don.?t know|do not know|no (?:answer|response)|unknown|inapplicable"
    r"|not (?:applicable|asked|answered|ascertained|stated|in universe)|^(?:dk|na|n/a|iap|niu)$"
)


class _TickingFile(ContentFile):
    """Reports progress as the library reads. An exception cannot pass through the library, so it is kept for later."""

    def __init__(self, data: Content, share_done: float | None) -> None:
        """Without `share_done`, the position in the file stands for it."""
        super().__init__(data)
        self._share_done = share_done
        self.interruption: BaseException | None = None

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if self.interruption:
            return 0
        try:
            tick(min(self.tell() / len(self._content), 1) if self._share_done is None else self._share_done)
            return super().readinto(buffer)
        except (Cancelled, KeyboardInterrupt, InputError) as interruption:
            self.interruption = interruption
            return 0


def read_statistical(data: Content, file_format: Format, log: ReadLog) -> Table:
    log.record_choice("format", file_format)
    if _lacks_its_end(data, file_format):
        raise InputError(f"the {file_format} file is damaged or cut short")
    read = partial(_read, data, file_format, log)
    _, metadata = read(metadataonly=True, share_done=0)
    limits.check_shape(metadata.number_rows or 0, metadata.number_columns)
    frames: list[pl.DataFrame] = []
    runs = _runs_of_rows(file_format, metadata.number_rows, max(metadata.number_columns, 1))
    for rows in runs:
        cells, metadata = read(share_done=len(frames) / len(runs) if len(runs) > 1 else None, **rows)
        frames.append(cells)
    frame = pl.concat(frames, how="vertical_relaxed", rechunk=False)
    frames.clear()
    limits.check_shape(len(frame), frame.width)

    columns = []
    labelled_codes = {}
    for series in frame:
        name = series.name
        if metadata.readstat_variable_types.get(name) == "float" and series.dtype == pl.Float64:
            series = series.cast(pl.Float32)
        labels = {} if log.options.ignores("labels") else metadata.variable_value_labels.get(name, {})
        categories = _as_categories(series, labels)
        if categories is None:
            labelled_codes[name] = _codes_for_no_answer(labels)
        columns.append(series if categories is None else categories)
    labelled = pl.DataFrame(columns)
    log.origin.cells_of_lines = partial(_cells_as_written, read, labelled.clone(), file_format)
    return read_typed(TypedFrame(labelled, labelled_codes=labelled_codes), log)


def _lacks_its_end(data: Content, file_format: Format) -> bool:
    """The library does not miss Stata's labels, which come last, nor the last rows where no count is stored."""
    if file_format == "SAS transport":
        return len(data) % _TRANSPORT_RECORD_BYTES != 0
    if file_format == "SPSS portable":
        return not data[-_END_BYTES:].rstrip(b"\r\n\x1a\0 ").endswith(b"Z")
    return data[:_END_BYTES].startswith(b"<stata_dta>") and b"</stata_dta>" not in data[-_END_BYTES:]


def _runs_of_rows(file_format: Format, row_count: int | None, width: int) -> list[dict[str, int]]:
    """The library makes a Python object of each cell, which takes several times the memory of the finished table."""
    if not row_count:
        # Some formats do not say how many rows they have, so one too many is asked for.
        return [{"row_limit": min(limits.MAX_ROWS, limits.MAX_CELLS // width) + 1}]
    if file_format != "Stata":  # in the others, it may have to read all the rows above a run
        return [{}]
    size = max(limits.PIECE_CELLS // width, row_count // _MOST_RUNS) + 1
    return [{"row_offset": start, "row_limit": size} for start in range(0, row_count, size)]


def _read(
    data: Content, file_format: Format, log: ReadLog, share_done: float | None = None, **settings: object
) -> tuple[Any, Any]:
    """The cells and the metadata."""
    settings.setdefault("output_format", "polars")
    if log.options.encoding and file_format != "SPSS portable":
        settings["encoding"] = log.options.encoding
    file = _TickingFile(data, share_done)
    message = f"the {file_format} file is damaged or cut short, or its text needs --encoding"
    try:
        with refusing_damage(message), warnings.catch_warnings(action="ignore"):
            cells, metadata = _READERS[file_format](file.buffered(), **settings)
    finally:
        if file.interruption:
            raise file.interruption
    return cells, metadata


def _as_categories(series: pl.Series, labels: _Labels) -> pl.Series | None:
    """The labels in the order of their codes, if every value has one."""
    if not labels or not (series.dtype.is_numeric() or series.dtype == pl.String):
        return None
    codes = [code for code in series.drop_nulls().unique().sort() if code != ""]
    if not codes or not all(code in labels for code in codes):
        return None
    times_used = Counter(labels[code] for code in codes)
    levels = []
    for code in codes:
        label = labels[code]
        levels.append(label if label and times_used[label] == 1 else f"{label} ({_spell_code(code)})".lstrip())
    categories = series.alias("").replace_strict(codes, levels, default=None, return_dtype=pl.Enum(levels))
    return categories.alias(series.name)


def _codes_for_no_answer(labels: _Labels) -> tuple[float, ...]:
    """Surveys often label a code "Refused" without declaring it missing."""
    return tuple(code for code, label in labels.items() if not isinstance(code, str) and _NO_ANSWER.search(label))


def _cells_as_written(
    read: Callable[..., tuple[Any, Any]], labelled: pl.DataFrame, file_format: Format, lines: Ints
) -> list[pl.Series]:
    """Labels where the table has them, and the file's own codes where a value is missing."""
    columns = cells_of_rows(labelled, lines)
    if file_format not in _WITH_OWN_MISSING_CODES:
        return columns
    with_codes, _ = read(user_missing=True, output_format="dict")
    for cells, stored in zip(columns, with_codes.values(), strict=True):
        rows = cells.is_null().arg_true().to_list()
        codes = [_spell_missing_code(stored[lines[row] - 1], file_format) for row in rows]
        if any(codes):
            cells.scatter(rows, pl.Series(codes, dtype=pl.String))
    return columns


def _spell_missing_code(code: object, file_format: Format) -> str | None:
    if code is None or code != code or code == "":
        return None
    is_lettered = isinstance(code, str) and file_format != "SPSS"
    return f".{code}" if is_lettered else _spell_code(code)


def _spell_code(code: object) -> str | None:
    return repr(float(code)).removesuffix(".0") if isinstance(code, float) else spell_object(code)
