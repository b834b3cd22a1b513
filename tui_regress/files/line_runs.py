"""Sets of line numbers, held as runs so that a million empty lines cost nothing."""

from collections.abc import Iterable

import numpy as np

from tui_regress.base.arrays import Ints

_MOST_RUNS = 1000  # lines in later runs are only counted


class LineRuns:
    def __init__(self, lines: Iterable[int] = ()) -> None:
        self.count = 0
        self._runs: list[range] = []
        for line in sorted(lines):
            self.add(range(line, line + 1))

    def add(self, run: range) -> None:
        self.count += len(run)
        if self._runs and self._runs[-1].stop == run.start:
            self._runs[-1] = range(self._runs[-1].start, run.stop)
        elif len(self._runs) < _MOST_RUNS:
            self._runs.append(run)

    def add_array(self, lines: Ints) -> None:
        """`lines` ascend."""
        run_starts = np.flatnonzero(np.diff(lines) != 1) + 1
        runs = np.split(lines, run_starts[:_MOST_RUNS])
        if len(runs) > _MOST_RUNS:
            self.count += len(runs.pop())
        for run in runs:
            if len(run):
                self.add(range(int(run[0]), int(run[-1]) + 1))

    def __contains__(self, line: int) -> bool:
        return any(line in run for run in self._runs)

    @property
    def run_count(self) -> int:
        return len(self._runs)

    def as_flag_value(self) -> str:
        """Such as "1-3,9"."""
        return ",".join(map(_spell, self._runs))

    def describe(self, unit: str, most_runs: int = 6) -> str:
        """Such as "lines 1-3, 9 and 20 more"."""
        shown = sorted(self._runs, key=lambda run: run.start)[:most_runs]
        noun = unit if self.count == 1 else f"{unit}s"
        text = f"{noun} {', '.join(map(_spell, shown))}"
        not_shown = self.count - sum(map(len, shown))
        if not_shown:
            text += f" and {not_shown:,} more"
        return text


def _spell(run: range) -> str:
    if len(run) == 1:
        return str(run.start)
    return f"{run.start}-{run[-1]}"
