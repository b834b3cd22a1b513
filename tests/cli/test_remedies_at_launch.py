import os

import pytest

from tui_regress import InputError
from tui_regress.cli import launch
from tui_regress.cli.arguments import command
from tui_regress.ui.run import Ending

TWO_FAULTS = "x,y\n6..1,2\n3,7..2\n" + "".join(f"{k},{k * k % 7}\n" for k in range(2, 30))


@pytest.fixture
def opened(monkeypatch):
    """The states that the app was opened on."""
    states = []

    def record_and_quit(state, style, autosave_untouched):
        states.append(state)
        return Ending(state, 0, "")

    monkeypatch.setattr(launch, "has_screen", lambda: True)
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("tui_regress.ui.run.run", record_and_quit)
    return states


@pytest.fixture
def pipe():
    """Like `<(…)`, it can be read only once."""
    if not os.path.isdir("/dev/fd"):
        pytest.skip("pipes have no paths here")
    reading, writing = os.pipe()
    os.write(writing, TWO_FAULTS.encode())
    os.close(writing)
    yield f"/dev/fd/{reading}"
    os.close(reading)


def test_remedies_are_offered_until_piped_data_can_be_read(opened, pipe, monkeypatch):
    refusals = []

    def choose_missing(error, style):
        refusals.append(error)
        return next(remedy for remedy in error.remedies if "missing" in remedy.options)

    monkeypatch.setattr("tui_regress.ui.run.choose_remedy", choose_missing)
    assert command.main([pipe, "y ~ x"], standalone_mode=False) == 0
    assert len(refusals) == 2
    assert set(opened[0].request.data.source.options.missing) == {"6..1", "7..2"}
    assert opened[0].model.fit.n == 28


def test_cancelling_gives_the_refusal(opened, pipe, monkeypatch):
    monkeypatch.setattr("tui_regress.ui.run.choose_remedy", lambda error, style: None)
    with pytest.raises(InputError, match="--missing"):
        command.main([pipe, "y ~ x"], standalone_mode=False)
    assert not opened
