"""What the reader has learned about a file, and what it chose, assumed, skipped and rejected."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct, field

from tui_regress.base.arrays import Ints
from tui_regress.base.text import counted, listed
from tui_regress.data.table import Column, Table
from tui_regress.files import limits
from tui_regress.files.advice import Advice, ReadError, quoted, refusal
from tui_regress.files.line_runs import LineRuns
from tui_regress.files.options import ReadOptions, ignoring
from tui_regress.files.row_lines import RowLines

if TYPE_CHECKING:
    import polars as pl

EMPTY = "empty"  # the one reason to skip a line that needs no note
ESTIMATE_MARGIN = 1.25  # the largest factor by which `expected_rows` is likely to be too low
_MOST_NOTES = 20
_MOST_RUNS_LISTED = 1000
_MOST_BROKEN_LINES = 20_000  # reading stops here, since the file will be refused in any case

BareMarks = Mapping[int, str | None]  # by position, the decimal mark of each column that has held only bare numbers


class FileFacts(Struct):
    """What a format's reader finds out, for the rules that all formats share."""

    unit: str = "line"  # what this format's row numbers count
    separator: str | None = None
    comment_mark: str = "#"
    aligned_lines: dict[int, str] = field(default_factory=dict)  # the first lines of aligned text, by number
    smallest_gap: int = 0  # in aligned text, the fewest spaces between two cells
    expected_rows: int = 0  # a guess, so that room for the values is taken once
    count_lines: Callable[[], int] | None = None  # exactly, at the cost of a pass over the file
    byte_count: int = 0
    column_count: int = 0  # once the first rows of data have been read
    bare_marks: BareMarks = field(default_factory=dict)
    has_typed_cells: bool = False  # whether the format tells the number 1 from the text "01"
    text_positions: set[int] = field(default_factory=set)  # columns stored as text, in a file that also stores numbers
    na_means_missing: bool = False  # whether the file is seen to write NA for a missing value
    has_na_among_values: bool = False  # whether it does so in a column of numbers or dates
    uncomputed: dict[int, list[int]] = field(default_factory=dict)  # lines of formulas without a value, by column


class Origin(Struct):
    """How to find the table's cells in the file again."""

    lines: RowLines = field(default_factory=lambda: RowLines.counting_from_one(0))
    positions: list[int] = field(default_factory=list)  # of each column, from 0
    texts_of_lines: Callable[[set[int]], dict[int, str]] | None = None
    cells_of_lines: Callable[[Ints], list[pl.Series]] | None = None


class _BrokenLine(Struct, frozen=True):
    cause: str
    keeping: str | None  # what --keep would do with it, if that could be right


class ReadLog:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.to_skip = frozenset(options.skip)
        self.to_keep = frozenset(options.keep) - self.to_skip
        self.file = FileFacts()
        self.origin = Origin()
        self.alternatives: list[ReadOptions] = []  # for each assumption, the flags that undo it
        self._choices: dict[str, list[str]] = defaultdict(list)
        self._columns_by_note: dict[str, list[str]] = {}
        self._skipped: dict[str, LineRuns] = defaultdict(LineRuns)
        self._skipped_examples: dict[str, str] = {}
        self._broken: dict[int, _BrokenLine] = {}

    def check_size(self, width: int, first_line: int) -> None:
        """Refuses a file past the limits before it is read. Each line from `first_line` on counts as a row."""
        most_rows = min(limits.MAX_ROWS, limits.MAX_CELLS // max(width, 1))
        line_count = self.file.expected_rows
        if self.file.count_lines and ESTIMATE_MARGIN * line_count > most_rows:
            line_count = self.file.count_lines()
        limits.check_shape(min(line_count, self.options.last or line_count) - first_line + 1, width)

    def record_choice(self, what: str, how: str) -> None:
        if how not in self._choices[what]:
            self._choices[what].append(how)

    def note(self, sentence: str, column: str | None = None) -> None:
        """Columns that share a sentence share one note, so that a wide table does not flood a report."""
        columns = self._columns_by_note.setdefault(sentence, [])
        if column is not None:
            columns.append(quoted(column))

    def assume(self, sentence: str, otherwise: Advice, column: str | None = None) -> None:
        """Note an assumption, with the flags that undo it."""
        self.alternatives.append(otherwise.flags)
        if otherwise.is_printable:
            sentence += f" (give {otherwise.phrase})"
        self.note(sentence, column)

    def skip(self, reason: str, line: int, cells: Iterable[str] = ()) -> None:
        if reason not in self._skipped_examples:
            self._skipped_examples[reason] = " ".join(filter(None, cells))
        self._skipped[reason].add(range(line, line + 1))

    def skip_run(self, reason: str, lines: range) -> None:
        if lines:
            self._skipped[reason].add(lines)

    def skip_array(self, reason: str, lines: Ints) -> None:
        if len(lines):
            self._skipped[reason].add_array(lines)

    def is_empty_line(self, line: int) -> bool:
        return EMPTY in self._skipped and line in self._skipped[EMPTY]

    def is_past_last(self, line: int) -> bool:
        return self.options.last is not None and line > self.options.last

    def skips_any_of(self, lines: range) -> bool:
        return any(line in lines for line in self.to_skip)

    def describe(self, lines: Iterable[int]) -> str:
        return LineRuns(lines).describe(self.file.unit)

    def advise_skipping(self, lines: Sequence[int]) -> Advice:
        return Advice(f"Leave out {self._name_briefly(lines)}", ReadOptions(skip=tuple(lines)))

    def advise_keeping(self, lines: Sequence[int]) -> Advice:
        return Advice(f"Read {self._name_briefly(lines)} as data", ReadOptions(keep=tuple(lines)))

    def _name_briefly(self, lines: Sequence[int]) -> str:
        if len(lines) == 1:
            return f"{self.file.unit} {lines[0]}"
        return f"these {counted(len(lines), self.file.unit)}"

    def reject(self, line: int, cause: str, keeping: str | None = None) -> None:
        """Record a broken line. Reading goes on, so that one refusal can give advice for all of them."""
        if self.is_past_last(line) or line < (self.options.header or 0):
            return
        if self.options.ignores("broken-lines"):
            self.skip("broken", line)
            return
        self._broken.setdefault(line, _BrokenLine(cause, keeping))
        if len(self._broken) >= _MOST_BROKEN_LINES:
            raise self._refusal_of_broken_lines(is_complete=False)

    def raise_if_broken(self) -> None:
        if self._broken:
            raise self._refusal_of_broken_lines(is_complete=True)

    def _refusal_of_broken_lines(self, is_complete: bool) -> ReadError:
        lines = sorted(self._broken)
        first = self._broken[lines[0]]
        cause = f"{self.file.unit} {lines[0]} {first.cause}"
        if len(lines) > 1:
            count = f"{len(lines):,}" if is_complete else f"at least {len(lines):,}"
            cause += f" ({count} {self.file.unit}s are broken in all)"

        skipping = self.advise_skipping(lines)
        can_list_lines = is_complete and skipping.is_printable
        advice = [skipping if can_list_lines else Advice("Leave out all broken lines", ignoring("broken-lines"))]
        if first.keeping and all(broken.keeping for broken in self._broken.values()):
            flags = ReadOptions(keep=tuple(lines)) if can_list_lines else ignoring("row-lengths")
            advice.append(Advice(first.keeping, flags))
        return refusal(cause, self.options, advice, lines)

    def table(self, columns: Iterable[Column]) -> Table:
        finished = tuple(columns)
        unit = self.file.unit
        reading = [(what, "; ".join(hows)) for what, hows in self._choices.items()]
        for reason, lines in self._skipped.items():
            reading.append((f"skipped ({reason})", lines.describe(unit, _MOST_RUNS_LISTED)))

        notes = self._notes()
        if len(notes) > _MOST_NOTES:
            further = notes[_MOST_NOTES:]
            reading += [("note", note) for note in further]
            notes[_MOST_NOTES:] = [f"{len(further):,} more notes are listed with how the file was read"]
        return Table(finished, notes=tuple(notes), reading=tuple(reading))

    def _notes(self) -> list[str]:
        notes = []
        for reason, lines in self._skipped.items():
            if reason == EMPTY:
                continue
            note = f"{lines.describe(self.file.unit)} skipped ({reason})"
            example = self._skipped_examples.get(reason)
            notes.append(f"{note}: {quoted(example)}" if example else note)
        if self.options.last is not None:
            notes.append(f"nothing is read after {self.file.unit} {self.options.last} (--last)")
        for sentence, columns in self._columns_by_note.items():
            notes.append(f"{listed(columns, most=4)}: {sentence}" if columns else sentence)
        return notes
