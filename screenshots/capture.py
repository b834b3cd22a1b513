"""Remakes every picture in this folder by photographing the app in xterm: python screenshots/capture.py

Needs the project installed, and Debian's xvfb, xterm, xdotool, imagemagick and fonts-dejavu-core.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent
SMALL = "80x24"
LARGE = "124x36"
EXTRA_LARGE = "140x40"
TOUR_SIZE = "104x30"
DUNCAN = ["--sample", "duncan", "prestige ~ income + education"]
PENGUINS = ["--sample", "penguins", "bill_depth_mm ~ bill_length_mm + species"]
MILLION_ROWS = ["--simulate", "n=1000000 beta=1,0.8 mean=5 sd=2 sigma=1.5"]

XTERM_STYLE = ["-fa", "DejaVu Sans Mono", "-fs", "12", "-bg", "black", "-fg", "gray92", "-b", "8"]
SECONDS_TO_START = 2
SECONDS_TO_DRAW = 0.4
MILLISECONDS_BETWEEN_KEYS = 200


class Still(NamedTuple):
    size: str
    arguments: list[str]
    keys: str  # as xdotool names them


class TourPart(NamedTuple):
    keys: str
    hundredths: int  # of a second, for which the frame after each key shows


STILLS = {
    "fit": Still(LARGE, [], "w w w w w w B B B B B B"),
    "influence": Still(LARGE, DUNCAN, "i"),
    "categories": Still(LARGE, PENGUINS, ""),
    "losses": Still(LARGE, ["--sample", "duncan"], "L f"),
    "samples": Still(LARGE, [], "N space space"),
    "density": Still(LARGE, MILLION_ROWS, ""),
    "model": Still(LARGE, ["--sample", "duncan", "prestige ~ income + education + type"], "2"),
    "check": Still(EXTRA_LARGE, DUNCAN, "3 i"),
    "plane": Still(LARGE, ["--sample", "plane"], "4 i"),
    "bowl": Still(LARGE, [], "4"),
    "algebra": Still(EXTRA_LARGE, [], "5"),
    "projection": Still(SMALL, [], "5 Left Left"),
    "rows": Still(SMALL, DUNCAN, "6 i"),
    "data": Still(LARGE, ["--sample", "penguins", "body_mass_g ~ flipper_length_mm"], "7 Down"),
    "lesson": Still(LARGE, ["--lesson"], "J f o l l o w Return g g g g g g"),
    "ascii": Still(SMALL, ["--ascii"], ""),
}
TOUR = [
    TourPart("Escape", 120),
    TourPart("w w w w w w w B B B B B B B", 16),
    TourPart("f", 120),
    TourPart("comma space", 40),
    TourPart("Down " * 12, 14),
    TourPart("space", 100),
    TourPart("L", 140),
    TourPart("u u", 60),
    TourPart("4", 60),
    TourPart("Right " * 9, 14),
    TourPart("Escape", 120),
]


@contextmanager
def started(command: Sequence[str], environment: dict[str, str] | None = None) -> Iterator[subprocess.Popen[str]]:
    process = subprocess.Popen(command, text=True, env=environment, stdout=subprocess.PIPE)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@contextmanager
def app_window(size: str, arguments: list[str]) -> Iterator[str]:
    command = ["xterm", "-tn", "xterm-256color", "-geometry", f"{size}+0+0", *XTERM_STYLE, "-e"]
    # xterm removes COLORTERM from the environment that it is given.
    app = ["env", "COLORTERM=truecolor", sys.executable, "-m", "tui_regress", *arguments]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
        environment = {**os.environ, "LC_ALL": "C.UTF-8", "XDG_STATE_HOME": state}
        with started([*command, *app], environment) as xterm:
            window = output("xdotool", "search", "--sync", "--onlyvisible", "--pid", str(xterm.pid)).split()[0]
            output("xdotool", "windowfocus", window, "sleep", str(SECONDS_TO_START))
            yield window


def photograph(window: str, keys: Sequence[str], path: Path) -> None:
    if keys:
        output("xdotool", "key", "--delay", str(MILLISECONDS_BETWEEN_KEYS), *keys)
    time.sleep(SECONDS_TO_DRAW)
    output("import", "-window", window, "-strip", str(path))


def animate(scratch: Path) -> None:
    frames = []
    with app_window(TOUR_SIZE, []) as window:
        for part in TOUR:
            for key in part.keys.split():
                path = scratch / f"{len(frames)}.png"
                photograph(window, [key], path)
                frames += ["-delay", str(part.hundredths), str(path)]
    output("convert", *frames, "+dither", "-colors", "128", "-layers", "optimize", str(FOLDER / "tour.gif"))


def main() -> None:
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1800x1100x24", "-noreset"]
    with started(screen) as server, tempfile.TemporaryDirectory() as scratch:
        assert server.stdout
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        for name, still in STILLS.items():
            with app_window(still.size, still.arguments) as window:
                photograph(window, still.keys.split(), FOLDER / f"{name}.png")
        animate(Path(scratch))


if __name__ == "__main__":
    main()
