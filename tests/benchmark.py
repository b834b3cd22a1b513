"""Times every command in every view, and every report, on small and large data drawn afresh for each run.

    python -m tests.benchmark [--rows 1000000] [--predictors 1 5] [--views] [--link]

A key's *stall* is how long the screen cannot answer another key. *Settled* adds the work done in the background.
`--views` also sets each view beside the Fit view, and `--link` holds keys down through a slow relay. Both use a real
pseudo-terminal.
"""

import argparse
import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tui_regress.base.records import replace

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does

import numpy as np
import polars as pl

from tests.driving import expanded
from tests.live import Live
from tests.states import from_file
from tests.terminal_driver import APP, environment
from tests.view_timing import report_views
from tui_regress.base.rect import Size
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.commands.scopes import active_scopes
from tui_regress.commands.table import COMMANDS
from tui_regress.draw.changed_cells import difference
from tui_regress.report.kinds import REPORTS
from tui_regress.ui.app import warm_up
from tui_regress.ui.process import SWITCH_INTERVAL

SMALL = 100
SIZE = Size(120, 40)
WORST_SHOWN = 5
KEYS_THAT_LEAVE = ("q", "ctrl+z")
# The keys that reach each view, pane and mode.
PLACES = [
    "1",
    "tab",
    "tab tab",
    "space",
    "P",
    "L",
    "L L",
    "2",
    "2 tab",
    "2 tab tab",
    "3",
    "4",
    "5",
    "6",
    "6 right*3 space",
]


def write_data(folder, rows, predictors):
    draw = np.random.default_rng()
    x = draw.normal(10, 3, (rows, predictors)).round(5)
    y = (x @ draw.normal(size=predictors) + 2 * draw.standard_t(5, rows)).round(5)
    path = Path(folder, f"{rows}x{predictors}.csv")
    pl.DataFrame({**{f"x{j + 1}": x[:, j] for j in range(predictors)}, "y": y}).write_csv(path)
    return path


class KeyTime(NamedTuple):
    """In milliseconds."""

    longest_stall: float
    until_settled: float


def milliseconds_since(start):
    return (time.perf_counter() - start) * 1000


def time_turn(live, *keys):
    shown = live.frame
    start = time.perf_counter()
    difference(shown, live.turn(*keys).frame, TerminalStyle()).encode()
    return milliseconds_since(start)


def time_key(live, key):
    start = time.perf_counter()
    stalls = [time_turn(live, key)]
    while live.wait():
        stalls.append(time_turn(live))
    return KeyTime(max(stalls), milliseconds_since(start))


def keys_that_work(state):
    scopes = set(active_scopes(state))
    commands = [command for command in COMMANDS if scopes.intersection(command.scopes)]
    return [binding.key for command in commands for binding in command.bindings if binding.key not in KEYS_THAT_LEAVE]


def time_keys(path):
    """By the place and the key."""
    live = Live(replace(from_file(path, "y ~ ."), size=SIZE)).settle()
    gc.freeze()
    first_state = live.state
    times = {}
    for place in PLACES:
        live.state = first_state
        for key in expanded(place):
            live.turn(key).settle()
        state_there = live.state
        for key in keys_that_work(state_there):
            live.state = state_there
            times[f"[{place}] {key}"] = time_key(live.settle(), key)
    live.session.close()
    return times


def time_report(path, kind):
    start = time.perf_counter()
    command = [*APP, str(path), "y ~ .", "--report", kind]
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env=environment(), check=True)
    return time.perf_counter() - start


def print_longest(title, milliseconds):
    worst = sorted(milliseconds, key=milliseconds.get, reverse=True)[:WORST_SHOWN]
    print(f"  longest {title}: " + ", ".join(f"{name} {milliseconds[name]:.0f} ms" for name in worst))


def compare(folder, rows, predictors):
    small_path = write_data(folder, SMALL, predictors)
    large_path = write_data(folder, rows, predictors)
    small_stalls = {name: times.longest_stall for name, times in time_keys(small_path).items()}
    large_times = time_keys(large_path)
    large_stalls = {name: times.longest_stall for name, times in large_times.items()}
    print(f"\n{predictors} predictor(s), {len(large_times)} keys, {SMALL} rows against {rows:,}")
    small_median = statistics.median(small_stalls.values())
    large_median = statistics.median(large_stalls.values())
    print(f"  median stall: {small_median:.1f} ms, {large_median:.1f} ms ({large_median / small_median:.1f}x)")
    print_longest("stalls, small", small_stalls)
    print_longest("stalls, large", large_stalls)
    print_longest("to settle", {name: times.until_settled for name, times in large_times.items()})
    for kind in REPORTS:
        quick = time_report(small_path, kind)
        slow = time_report(large_path, kind)
        print(f"  --report {kind:9}{quick:5.2f} s, {slow:5.2f} s ({slow / quick:.1f}x)")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--predictors", type=int, nargs="*", default=[1, 5])
    parser.add_argument("--views", action="store_true")
    parser.add_argument("--link", action="store_true")
    options = parser.parse_args()
    warm_up(redraw=lambda: None)
    sys.setswitchinterval(SWITCH_INTERVAL)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder
        for predictors in options.predictors:
            compare(folder, options.rows, predictors)
        if options.views:
            report_views("The classroom", [])
            report_views("10,000 rows, 3 predictors", [str(write_data(folder, 10_000, 3)), "y ~ ."])
        if options.link:
            from tests.slow_link import report_held_keys

            report_held_keys(Path(folder))


if __name__ == "__main__":
    main()
