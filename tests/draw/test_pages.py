"""How pages are found and loaded. Each test needs a fresh interpreter."""

import shutil
import subprocess
import sys
from pathlib import Path

import tui_regress

PACKAGE = Path(tui_regress.__file__).parent

FIRST_STATE = """
import sys
from tui_regress.commands.dispatch import action_for
from tui_regress.draw import encode, screen
from tui_regress.storage.first_state import FormulaChoice, begin
from tui_regress.storage.loading import load, sample_source

state = begin(load(sample_source("cars")), FormulaChoice(None))
"""

PAINTER = """
from tui_regress.views.panes import PaneKind

def paint(pane):
    pane.border("Notes").centred(f"All about {pane.state.request.formula.text}")

PAINTERS = {PaneKind.WHOLE_PAGE: paint}
"""


def printed_by(code, folder):
    command = [sys.executable, "-X", "utf8", "-c", FIRST_STATE + code]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, encoding="utf-8").stdout


def test_a_new_page_needs_only_its_entry_and_its_painter(tmp_path):
    copy = shutil.copytree(PACKAGE, tmp_path / "tui_regress")
    (copy / "draw" / "pages" / "notes.py").write_text(PAINTER)
    table = copy / "views" / "pages.py"
    entry = 'Page(name="Notes", module="notes", help=PageHelp(shows="Notes.", keys={}, words={}))'
    with_entry = table.read_text("utf-8").replace("\nPAGES = (", f"\nPAGES = ({entry}, ")
    table.write_text(with_entry, "utf-8")

    code = 'print(*encode.plain_lines(screen.compose(action_for(state, "1", 0.0)(state))), sep="\\n")'
    screen = printed_by(code, tmp_path)
    assert screen.startswith(" 1 Notes  2 Fit ")
    assert "All about dist ~ speed" in screen
    assert "q quit" in screen


def test_a_page_is_imported_when_it_is_first_shown_or_with_all_the_rest():
    code = """
screen.compose(state)
print(*(f"tui_regress.draw.pages.{name}" in sys.modules for name in ("fit", "rows")))
screen.load_all_pages()
print("tui_regress.draw.pages.rows" in sys.modules)
"""
    assert printed_by(code, PACKAGE.parent).split() == ["True", "False", "True"]
