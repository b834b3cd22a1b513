"""Checks on the levels of a text column: NA as a real level, and stray spellings."""

import re

import polars as pl

from tui_regress.data.table import loosely
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.kinds import kind_of
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions
from tui_regress.files.row_lines import RowLines

_SAMPLE_SIZE = 1000
_MOST_LEVELS = 200
_RARITY = 4  # a slip is at least so many times rarer than the usual spelling
_TWO_CAPITALS = re.compile(r"[A-Z]{2}")
_REGIONS = frozenset(["EU", "EMEA", "APAC", "LATAM", "ROW", "ANZ", "MEA", "APJ", "EUR", "ASIA"])
_REGION_NAMES = frozenset(["europe", "asia", "africa", "oceania", "asia pacific", "latin america", "south america"])
_OTHER_NAMES_FOR_NA = frozenset(["north america", "northern america", "america", "americas"])


def settle_na(builder: ColumnBuilder, is_named_as_text: bool, lines: RowLines, log: ReadLog) -> None:
    """NA is also North America and Namibia."""
    if not len(builder.na_rows):
        return
    as_missing = Advice("Treat NA as missing", ReadOptions(missing=("NA",)))
    if is_named_as_text and not log.file.has_na_among_values and kind_of(builder.cells) == "text":
        builder.cells = builder.cells.scatter(builder.na_rows, "NA")
        log.assume("with --text, NA is read as a category", as_missing, builder.name)
        return
    levels = set(builder.cells.drop_nulls().head(_SAMPLE_SIZE))
    if (_na_would_fit_among(levels) and not log.file.na_means_missing) or not _REGIONS.isdisjoint(levels):
        na_lines = lines.at(builder.na_rows)
        cause = (
            f"{log.file.unit} {na_lines[0]}: NA in column {quoted(builder.name)} may be a category, "
            f"like {quoted(min(levels & _REGIONS or levels))}"
        )
        advice = [Advice("Keep NA as a category", ReadOptions(literal=("NA",))), as_missing]
        builder.fault = refusal(cause, log.options, advice, map(int, na_lines), unchecked=as_missing.flags)


def _na_would_fit_among(levels: set[str]) -> bool:
    """Codes of two letters, or regions of the world that lack North America."""
    if len(levels) > 1 and all(map(_TWO_CAPITALS.fullmatch, levels)):
        return True
    names = {loosely(level).replace("-", " ") for level in levels}
    return bool(names & _REGION_NAMES) and not names & _OTHER_NAMES_FOR_NA


def check_spellings(builder: ColumnBuilder, lines: RowLines, log: ReadLog) -> None:
    """A rare `Male` or `male.` among many `male` would be fitted as a level of its own."""
    usual_by_stray = _stray_spellings(builder.cells)
    strays = [stray for stray in usual_by_stray if stray not in log.options.literal]
    if not strays:
        return
    stray_rows = builder.cells.is_in(strays).arg_true()
    stray_lines = lines.at(stray_rows.to_numpy()).tolist()
    first = builder.cells[stray_rows[0]]
    cause = (
        f"{log.file.unit} {stray_lines[0]}: {quoted(first)} in column {quoted(builder.name)} "
        f"may be a slip for {quoted(usual_by_stray[first])}"
    )
    # With --text, an NA in the column would become a level too.
    flags = ReadOptions(literal=tuple(strays)) if len(builder.na_rows) else ReadOptions(text=(builder.name,))
    advice = [Advice("Keep them as separate categories", flags), log.advise_skipping(stray_lines)]
    builder.fault = refusal(cause, log.options, advice, stray_lines, unchecked=ReadOptions(literal=tuple(strays)))


def _stray_spellings(cells: pl.Series) -> dict[str, str]:
    """Each rare spelling, with the usual one."""
    if cells.head(_SAMPLE_SIZE).n_unique() > _MOST_LEVELS:
        return {}
    # `value_counts` would list the rows of each level, which in a long column takes far more time and memory.
    by_level = cells.to_frame("level").lazy().group_by("level").len("count")
    counts = by_level.collect(engine="streaming").drop_nulls().sort("count", "level", descending=True)
    commonest: dict[str, tuple[str, int]] = {}
    strays = {}
    for level, count in counts.head(2 * _MOST_LEVELS).rows():
        usual, usual_count = commonest.setdefault(loosely(level).rstrip("."), (level, count))
        if usual_count >= _RARITY * count:
            strays[level] = usual
    return strays
