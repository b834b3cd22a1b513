"""What the first frame and a small report do without, so that they stay quick."""

import subprocess
import sys

import pytest

from tests.terminal_driver import APP, READY, Terminal, environment

NEEDED_BY_NEITHER = [
    "matplotlib",
    "polars.catalog.unity.client",
    "polars.io.csv",
    "polars.io.delta.functions",
    "polars.io.iceberg.functions",
    "polars.sql.context",
    "scipy",
    "tui_regress.api",
    "tui_regress.commands",
    "tui_regress.draw.dialogs",
    "tui_regress.draw.figure",
    "tui_regress.draw.pages.check",
    "tui_regress.draw.pages.model",
    "tui_regress.files.statistical",
    "tui_regress.lessons",
    "tui_regress.regression.scoring",
    "tui_regress.report.side_by_side",
    "tui_regress.storage.saved",
    "tui_regress.views.three_d.picture",
]
NOT_IN_FIRST_FRAME = [
    *NEEDED_BY_NEITHER,
    "plotext.prettydoc",
    "tui_regress.exports",
    "tui_regress.regression.findings.table",
    "tui_regress.report.summary",
]
NOT_IN_REPORT = [
    *NEEDED_BY_NEITHER,
    "numpy.ma",
    "plotext",
    "rich",
    "shutil",
    "textual",
    "threadpoolctl",
    "tui_regress.draw",
    "tui_regress.regression.effects",
    "tui_regress.regression.means",
    "tui_regress.stats.absorb.direct",
    "tui_regress.views",
]

# Lists the modules in place of the warm-up, which follows the first frame.
UP_TO_FIRST_FRAME = """
import os, sys
from pathlib import Path
from tui_regress.cli import main
from tui_regress.ui import app

def list_modules(redraw):
    Path(os.environ["MODULE_LIST"]).write_text(" ".join(sys.modules))
    os._exit(0)

app.warm_up = list_modules
main()
"""
WHOLE_RUN = """
import sys
from tui_regress.cli import main

try:
    main()
finally:
    print(*sys.modules, file=sys.stderr)
"""


@pytest.fixture
def small_file(tmp_path):
    path = tmp_path / "small.csv"
    path.write_text("x,y\n" + "".join(f"{row},{row * 7 % 11}\n" for row in range(100)))
    return str(path)


def modules_in_first_frame(tmp_path, *arguments):
    listing = tmp_path / "modules.txt"
    with Terminal([sys.executable, "-c", UP_TO_FIRST_FRAME, *arguments], MODULE_LIST=str(listing)) as terminal:
        terminal.ends()
    modules = set(listing.read_text().split())
    assert "tui_regress.draw.pages.fit" in modules
    return modules


def test_the_classrooms_first_frame_imports_only_what_it_shows(tmp_path):
    modules = modules_in_first_frame(tmp_path)
    assert modules & {*NOT_IN_FIRST_FRAME, "polars", "tui_regress.files.read"} == set()


def test_a_files_first_frame_imports_only_what_it_shows(tmp_path, small_file):
    assert modules_in_first_frame(tmp_path, small_file) & set(NOT_IN_FIRST_FRAME) == set()


def test_a_small_report_imports_nothing_of_the_app(small_file):
    command = [sys.executable, "-c", WHOLE_RUN, small_file, "--report", "text"]
    run = subprocess.run(command, stdin=subprocess.DEVNULL, env=environment(), capture_output=True, text=True)
    modules = set(run.stderr.split())
    assert "tui_regress.report.text" in modules
    assert modules & set(NOT_IN_REPORT) == set()


def test_the_hints_follow_the_first_frame_with_no_key_pressed():
    with Terminal(APP) as terminal:
        terminal.sees(READY)
        assert "space grab" in terminal.screen


def test_numpy_is_not_yet_imported_when_the_flags_are_read():
    """Its settings are read as it is imported, and one of them depends on the flags."""
    script = "import sys, tui_regress.cli.arguments; print('numpy' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], env=environment(), capture_output=True, text=True)
    assert run.stdout == "False\n"


def test_what_is_put_off_in_polars_is_still_there_when_asked_for():
    script = """
from tui_regress.cli.unused_imports import put_off_polars_sources
put_off_polars_sources()
import polars
from polars.io.iceberg import IcebergCatalogConfig
try:
    polars.scan_iceberg()
except TypeError as error:
    print(IcebergCatalogConfig.__name__, error)
"""
    run = subprocess.run([sys.executable, "-c", script], env=environment(), capture_output=True, text=True)
    assert run.stdout.startswith("IcebergCatalogConfig scan_iceberg() missing")


def test_many_threads_can_be_the_first_to_read_with_polars():
    script = """
import io
from concurrent.futures import ThreadPoolExecutor
from tui_regress.cli.unused_imports import put_off_polars_sources
put_off_polars_sources()
import polars
tables = list(ThreadPoolExecutor(8).map(polars.read_csv, [b"x\\n1\\n2"] * 8))
stored = io.BytesIO()
polars.concat(tables).write_parquet(stored)
print(polars.scan_parquet(stored.getvalue()).sum().collect().write_csv(include_header=False))
"""
    run = subprocess.run([sys.executable, "-c", script], env=environment(), capture_output=True, text=True)
    assert run.stdout.split() == ["24"]
