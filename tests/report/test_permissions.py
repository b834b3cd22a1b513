import os
import stat
import sys
from pathlib import Path

import pytest

from tests.states import from_file, from_sample
from tui_regress.base.records import replace
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.exports import perform
from tui_regress.report.kinds import KINDS, files_written
from tui_regress.state.effects import Export

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def opened_with_mode(mode, row_count=5):
    data = Path("in.csv")
    data.write_text("x,y\n" + "".join(f"{k},{k * k % 7}\n" for k in range(row_count)))
    data.chmod(mode)
    return from_file(data, "y ~ x")


def modes_after_export(kind, state):
    state = replace(state, new_rows=state.new_rows or state.request.data)
    name = "out.svg" if KINDS[kind].formats else "out"
    perform(Export(kind, name), state, TerminalStyle())
    return [stat.S_IMODE(path.stat().st_mode) for path in files_written(state.request, kind, Path(name))]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("data_mode", "wanted"), [(0o600, 0o600), (0o640, 0o600), (0o644, 0o644)])
def test_an_export_is_as_private_as_its_data(kind, data_mode, wanted):
    assert modes_after_export(kind, opened_with_mode(data_mode)) == [wanted]


@pytest.mark.parametrize("kind", ["r", "python"])
def test_the_data_beside_a_script_is_private_too(kind):
    assert modes_after_export(kind, opened_with_mode(0o600, row_count=30_000)) == [0o600, 0o600]


@pytest.mark.parametrize(
    ("data_mode", "before", "wanted"),
    [(0o600, 0o644, 0o600), (0o600, 0o755, 0o700), (0o644, 0o600, 0o600), (0o644, 0o775, 0o775)],
)
def test_overwriting_never_loosens_and_tightens_for_private_data(data_mode, before, wanted):
    Path("out").touch()
    Path("out").chmod(before)
    assert modes_after_export("text", opened_with_mode(data_mode)) == [wanted]


def test_a_sample_is_not_private():
    assert modes_after_export("text", from_sample("cars")) == [0o644]


def test_predictions_are_as_private_as_the_new_rows():
    state = opened_with_mode(0o644)
    private_rows = replace(state.request.data, permissions=0o600)
    assert modes_after_export("predictions", replace(state, new_rows=private_rows)) == [0o600]
