"""Times a key in each view beside the Fit view's slope key, in real pseudo-terminals."""

import os
import select
import statistics
import time
from contextlib import contextmanager
from itertools import cycle
from typing import NamedTuple

from tests.terminal_driver import APP, DOWN, LEFT, READY, RIGHT, UP, Terminal

SIZE = (120, 40)
STEPS = 4
QUIET = 0.1  # seconds without a byte, after which a screen is taken to be finished
ROUND_TRIP_OF_NEW_LINES = "w" * 6 + "b" * 6 + "W" * 6 + "B" * 6  # longer than any cache of lines


class Gesture(NamedTuple):
    keys_before: str
    out: str
    back: str


GESTURES = {
    "Fit, drag": Gesture(" ", UP, DOWN),
    "Fit, new sample": Gesture("N", "N", "N"),
    "Model": Gesture("2", DOWN, UP),
    "Predict": Gesture("2\t", RIGHT, LEFT),
    "Check": Gesture("3", RIGHT, LEFT),
    "3D, turn": Gesture("4", RIGHT, LEFT),
    "3D, tilt": Gesture("4", UP, DOWN),
    "Algebra": Gesture("5", RIGHT, LEFT),
    "Rows": Gesture("6", DOWN, UP),
    "Data": Gesture("7", DOWN, UP),
}


@contextmanager
def started(arguments):
    with Terminal([*APP, *arguments], SIZE, answers=False, COLORTERM="truecolor") as terminal:
        yield terminal.sees(READY).settle(1.0)


def milliseconds_for(terminal, key):
    """To the last byte of the answer. None if there is none."""
    start = time.perf_counter()
    terminal.send(key)
    last_byte = None
    while select.select([terminal.fd], [], [], QUIET)[0]:
        os.read(terminal.fd, 1 << 16)  # not through the terminal, whose own work would be counted
        last_byte = time.perf_counter()
    return last_byte and (last_byte - start) * 1000


def out_and_back(out, back):
    return ([out] * STEPS + [back] * STEPS) * 2


def beside(times, fit_times):
    own = statistics.median(filter(None, times))
    return f"{own:4.1f} ms, {own / statistics.median(filter(None, fit_times)):.2f}x"


def report_views(title, arguments):
    """The terminals take turns, key by key, so that a slow moment falls on all alike."""
    print(f"\n{title}: each view against Fit's slope key, out and back, and on steps to new places")
    new_lines = cycle(ROUND_TRIP_OF_NEW_LINES)
    with started(arguments) as returning, started(arguments) as exploring:
        for name, gesture in GESTURES.items():
            own, slope, new_slope = [], [], []
            with started(arguments) as terminal:
                terminal.send(gesture.keys_before).settle(0.5)
                for key, slope_key in zip(out_and_back(gesture.out, gesture.back), out_and_back("w", "W"), strict=True):
                    own.append(milliseconds_for(terminal, key))
                    slope.append(milliseconds_for(returning, slope_key))
                    new_slope.append(milliseconds_for(exploring, next(new_lines)))
            print(f"  {name:16}{beside(own, slope)}; {beside(own[:STEPS], new_slope)}")
