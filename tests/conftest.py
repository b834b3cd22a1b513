import pytest

from tui_regress.base.cache import Cache


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """No test reads or writes the user's own state or working folder."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr("tui_regress.storage.autosave.folder", lambda: tmp_path / "state" / "tui-regress")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def result_cache():
    """Each test owns a cache, as the app does."""
    cache = Cache()
    with cache.in_use():
        yield cache
