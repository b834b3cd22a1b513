"""Times every command in every view, and every report, on small and large data drawn afresh for each run.

    python -m tests.benchmark [--rows 1000000] [--predictors 1 5] [--link]

A key's *stall* is how long the screen cannot answer another key. *Settled* adds the work done in the background.
`--link` also holds keys down through a slow relay, in a real pseudo-terminal.
"""

import argparse
import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command line does

import numpy as np
import polars as pl

from tests.driving import Live, expanded
from tui_regress.base.look import Look
from tui_regress.commands.command import active_scopes
from tui_regress.commands.table import COMMANDS
from tui_regress.draw.encode import difference
from tui_regress.files.options import ReadOptions
from tui_regress.model.derived import forget
from tui_regress.model.opening import begin
from tui_regress.model.source import file_source, load
from tui_regress.report.kinds import REPORTS
from tui_regress.ui.app import warm_up
from tui_regress.ui.run import SWITCH_INTERVAL

SMALL = 100
SIZE = (120, 40)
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


def timed_key(live, key):
    """Milliseconds of the longest stall, milliseconds until settled, and bytes."""
    start, stall, sent, keys = time.perf_counter(), 0.0, 0, [key]
    while keys or live.wait():
        before, turn = live.frame, time.perf_counter()
        sent += len(difference(before, live.turn(*keys).frame, Look()).encode())
        stall, keys = max(stall, time.perf_counter() - turn), []
    return stall * 1000, (time.perf_counter() - start) * 1000, sent


def time_keys(path):
    forget()
    live = Live(replace(begin(load(file_source(str(path), ReadOptions())), "y ~ ."), size=SIZE)).settle()
    gc.freeze()
    home, results = live.state, {}
    for place in PLACES:
        live.state = home
        for key in expanded(place):
            live.turn(key).settle()
        there = live.state
        scopes = set(active_scopes(there))
        for command in COMMANDS:
            for key in command.keys.split() if scopes & set(command.scopes.split()) else ():
                if key not in ("q", "ctrl+z"):
                    live.state = there
                    results[place, key] = timed_key(live.settle(), key)
    return results


def time_report(path, kind):
    start = time.perf_counter()
    command = [sys.executable, "-m", "tui_regress", str(path), "y ~ .", "--report", kind]
    subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def compare(folder, rows, predictors):
    paths = [write_data(folder, count, predictors) for count in (SMALL, rows)]
    small, large = map(time_keys, paths)
    print(f"\n{predictors} predictor(s), {len(large)} keys, {SMALL} rows against {rows:,}")
    middles = [statistics.median(stall for stall, _, _ in results.values()) for results in (small, large)]
    print(f"  median stall: {middles[0]:.1f} ms, {middles[1]:.1f} ms ({middles[1] / middles[0]:.1f}x)")
    for title, results, column in (("stalls, small", small, 0), ("stalls, large", large, 0), ("to settle", large, 1)):
        worst = sorted(results, key=lambda name: -results[name][column])[:5]
        print(
            f"  longest {title}: " + ", ".join(f"[{at}] {key} {results[at, key][column]:.0f} ms" for at, key in worst)
        )
    for kind in REPORTS:
        quick, slow = (time_report(path, kind) for path in paths)
        print(f"  --report {kind:9}{quick:5.2f} s, {slow:5.2f} s ({slow / quick:.1f}x)")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--predictors", type=int, nargs="*", default=[1, 5])
    parser.add_argument("--link", action="store_true")
    options = parser.parse_args()
    warm_up()
    sys.setswitchinterval(SWITCH_INTERVAL)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_STATE_HOME"] = folder
        for predictors in options.predictors:
            compare(folder, options.rows, predictors)
        if options.link:
            from tests.slow_link import report_held_keys

            report_held_keys(Path(folder))


if __name__ == "__main__":
    main()
