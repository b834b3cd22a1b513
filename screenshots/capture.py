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

FOLDER = Path(__file__).parent
SMALL, LARGE = "80x24", "124x36"
DUNCAN = ["--sample", "duncan", "prestige ~ income + education"]

# Name: size, arguments, and keys as xdotool names them.
STILLS: dict[str, tuple[str, list[str], str]] = {
    "fit": (LARGE, [], "w w w w w w B B B B B B"),
    "influence": (LARGE, DUNCAN, "i"),
    "categories": (LARGE, ["--sample", "penguins", "bill_depth_mm ~ bill_length_mm + species"], "r r"),
    "losses": (LARGE, ["--sample", "duncan"], "L f r"),
    "samples": (LARGE, [], "f r r " + "N " * 25),
    "density": (LARGE, ["--simulate", "n=1000000 beta=1,0.8 mean=5 sd=2 sigma=1.5"], "r r"),
    "model": (SMALL, ["--sample", "duncan"], "v e d u Return 2"),
    "check": ("140x40", DUNCAN, "3 i"),
    "plane": (LARGE, ["--sample", "plane"], "4 i"),
    "bowl": (LARGE, [], "4 Up Up"),
    "algebra": ("140x40", [], "5"),
    "projection": (SMALL, [], "5 Left Left"),
    "rows": (SMALL, DUNCAN, "6 Left space"),
    "lesson": (LARGE, ["--lesson"], "J f o l l o w Return g g g g g g"),
    "ascii": (SMALL, ["--ascii"], ""),
}
# The animation: keys, and the hundredths of a second for which each one's frame shows.
TOUR = [
    ("Escape", 120),
    ("w w w w w w w B B B B B B B", 16),
    ("f", 120),
    ("comma space", 40),
    ("Down " * 12, 14),
    ("space", 100),
    ("L", 140),
    ("u u", 60),
    ("4", 60),
    ("Right " * 9, 14),
    ("Escape", 120),
]


@contextmanager
def started(command: Sequence[str], **options: object) -> Iterator[subprocess.Popen[str]]:
    process = subprocess.Popen(command, text=True, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


@contextmanager
def app_window(size: str, arguments: list[str]) -> Iterator[str]:
    font = ["-fa", "DejaVu Sans Mono", "-fs", "12", "-bg", "black", "-fg", "gray92", "-b", "8"]
    command = ["xterm", "-tn", "xterm-256color", "-geometry", f"{size}+0+0", *font, "-e", sys.executable]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as state:
        environment = {**os.environ, "LC_ALL": "C.UTF-8", "XDG_STATE_HOME": state}
        with started([*command, "-m", "tui_regress", *arguments], env=environment) as xterm:
            window = output("xdotool", "search", "--sync", "--onlyvisible", "--pid", str(xterm.pid)).split()[0]
            output("xdotool", "windowfocus", window, "sleep", "2")
            yield window


def photograph(window: str, keys: Sequence[str], path: Path) -> None:
    if keys:
        output("xdotool", "key", "--delay", "200", *keys)
    time.sleep(0.4)
    output("import", "-window", window, "-strip", str(path))


def animate(scratch: Path) -> None:
    frames = []
    with app_window("104x30", []) as window:
        for number, (key, delay) in enumerate((key, delay) for keys, delay in TOUR for key in keys.split()):
            photograph(window, [key], scratch / f"{number}.png")
            frames += ["-delay", str(delay), str(scratch / f"{number}.png")]
    output("convert", *frames, "+dither", "-colors", "64", "-layers", "optimize", str(FOLDER / "tour.gif"))


def main() -> None:
    screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1800x1100x24", "-noreset"]
    with started(screen, stdout=subprocess.PIPE) as server, tempfile.TemporaryDirectory() as scratch:
        assert server.stdout
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        for name, (size, arguments, keys) in STILLS.items():
            with app_window(size, arguments) as window:
                photograph(window, keys.split(), FOLDER / f"{name}.png")
        animate(Path(scratch))


if __name__ == "__main__":
    main()
