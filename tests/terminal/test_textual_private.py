"""Each private name of Textual's that we use still does its job, and one module alone uses them."""

import ast
import asyncio
import re
import sys
from pathlib import Path

import pytest
import textual
from textual.app import App
from textual.drivers.headless_driver import HeadlessDriver

import tui_regress
from tests.terminal_driver import APP, Terminal
from tui_regress.ui.textual_private import AppWithHooks

PACKAGE = Path(tui_regress.__file__).parent
GATHERED = PACKAGE / "ui" / "textual_private.py"
# Where the classes that we extend are defined.
TEXTUAL_SOURCES = ["app", "dom", "driver", "message", "message_pump", "widget"]
TEXTUAL_SOURCES += ["drivers/linux_driver", "drivers/windows_driver"]

CRASHING_APP = """
from {module} import {base} as Base

class Crashing(Base):
    def on_mount(self):
        value = "sec" + "ret"
        {{}}[value]

app = Crashing()
app.run()
print("status", app.return_code, type(getattr(app, "crash", None)).__name__)
"""


def textual_private_names():
    folder = Path(textual.__file__).parent
    text = "".join((folder / f"{name}.py").read_text(encoding="utf-8") for name in TEXTUAL_SOURCES)
    return {*re.findall(r"(?:self\.|def )(_[a-z]\w*)", text), "XTermParser"}


def names_used(path):
    """Attributes, methods, strings that could name either, and the parts of what is imported from Textual."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.ClassDef):
            yield from (item.name for item in node.body if isinstance(item, ast.FunctionDef | ast.AsyncFunctionDef))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def imports_from_textual(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("textual"):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name.startswith("textual"))


def test_no_other_module_touches_a_private_name():
    private = textual_private_names()
    used = {path.name: private.intersection(names_used(path)) for path in (PACKAGE / "ui").glob("*.py")}
    assert used.pop(GATHERED.name) == {
        "_batch_count",
        "_display",
        "_driver",
        "_handle_exception",
        "XTermParser",
    }
    assert not any(used.values()), {name: names for name, names in used.items() if names}
    assert not [name for path in PACKAGE.rglob("*.py") for name in imports_from_textual(path) if "._" in name]


@pytest.mark.parametrize(
    ("module", "base", "prints_data"), [("textual.app", "App", True), (AppWithHooks.__module__, "AppWithHooks", False)]
)
def test_a_crash_prints_no_data_where_textual_alone_would(module, base, prints_data):
    with Terminal([sys.executable, "-c", CRASHING_APP.format(module=module, base=base)]) as terminal:
        assert terminal.ends() == 0
        assert (b"secret" in terminal.output) == prints_data
        assert prints_data or b"status 1 KeyError" in terminal.output


def test_the_driver_is_reached_and_a_batch_holds_painting_back():
    class Counting(AppWithHooks):
        questions = 0

        def should_paint(self):
            self.questions += 1
            return True

    async def journey():
        app = Counting()
        async with app.run_test() as pilot:
            await pilot.pause()
            assert isinstance(app.terminal_driver, HeadlessDriver)
            asked = app.questions
            with app.batch_update():
                app._display(app.screen, "text")
            assert app.questions == asked > 0

    assert issubclass(AppWithHooks, App)
    asyncio.run(journey())


def test_the_first_screen_is_painted_once():
    with Terminal() as terminal:
        assert terminal.sees("q quit").settle().output.count(b"Loss of every line") == 1


def test_the_screen_goes_to_standard_output():
    with Terminal(["sh", "-c", '"$@" 2>errors', "sh", *APP]) as terminal:
        assert terminal.sees("q quit").send("q").ends() == 0
    assert not Path("errors").read_bytes()
