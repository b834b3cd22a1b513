"""The reader's account of what it chose, assumed and skipped."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from tui_regress.base.errors import Remedy
from tui_regress.base.text import listed, shorten
from tui_regress.data.table import Column, Table
from tui_regress.files.options import ReadOptions

EMPTY = "empty"  # the one reason to skip a line that cannot change a result
_MOST_NOTES = 20


def quoted(text: str) -> str:
    """A user's text, fit for a one-line message."""
    return f"'{shorten(text[:200], 40)}'"


@dataclass
class Account:
    options: ReadOptions
    unit: str = "line"  # what this format's row numbers count
    separator: str | None = None
    expected_rows: int = 0  # a guess, so that room for the values is taken once
    bare_marks: list[str | None] = field(default_factory=list)  # of each column, while all hold bare numbers
    _reading: dict[str, list[str]] = field(default_factory=dict)
    _notes: dict[str, list[str]] = field(default_factory=dict)
    _skipped: dict[str, list[int]] = field(default_factory=dict)
    _examples: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.to_skip, self.to_keep = frozenset(self.options.skip), frozenset(self.options.keep)

    def tell(self, what: str, how: str) -> None:
        if how not in (hows := self._reading.setdefault(what, [])):
            hows.append(how)

    def note(self, sentence: str, column: str | None = None) -> None:
        """Columns that share a sentence share one note, so that a wide table does not flood a report."""
        self._notes.setdefault(sentence, []).extend([] if column is None else [quoted(column)])

    def skip(self, reason: str, line: int, cells: Iterable[str] = ()) -> None:
        if reason not in self._skipped:
            self._skipped[reason], self._examples[reason] = [], " ".join(filter(None, cells))
        self._skipped[reason].append(line)

    def skipping(self, line: int) -> Remedy:
        return Remedy(f"Leave out {self.unit} {line}", {"skip": (*self.options.skip, line)})

    def keeping(self, line: int) -> Remedy:
        return Remedy(f"Read {self.unit} {line} as data", {"keep": (*self.options.keep, line)})

    def place(self, lines: list[int], most: int = 6) -> str:
        """Such as "lines 1-3, 9"."""
        runs: list[list[int]] = []
        for line in sorted(lines):
            if runs and line == runs[-1][1] + 1:
                runs[-1][1] = line
            else:
                runs.append([line, line])
        spelled = (str(first) if first == last else f"{first}-{last}" for first, last in runs[:most])
        return f"{self.unit}{'s' * (len(lines) > 1)} {listed(spelled, len(runs), most)}"

    def table(self, columns: Iterable[Column]) -> Table:
        notes = []
        reading = [(what, "; ".join(hows)) for what, hows in self._reading.items()]
        for reason, lines in self._skipped.items():
            reading.append((f"skipped ({reason})", self.place(lines, most=1000)))
            if reason != EMPTY:
                example = self._examples[reason]
                notes.append(f"{self.place(lines)} skipped ({reason})" + (f": {quoted(example)}" if example else ""))
        notes += [f"{listed(names, most=4)}: {note}" if names else note for note, names in self._notes.items()]
        reading += [("note", note) for note in notes[_MOST_NOTES:]]
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [f"{len(notes) - _MOST_NOTES:,} more notes are listed with how the file was read"]
        return Table(tuple(columns), tuple(notes), tuple(reading))
