"""Each page at 80x24, against a copy of its text in `snapshots`.

To remake them, run `REMAKE_SNAPSHOTS=1 pytest tests/draw/test_snapshots.py`, and read the diff.
"""

import os
from pathlib import Path

import pytest

from tests.driving import Player
from tests.states import from_sample
from tui_regress.views.pages import PAGES

FOLDER = Path(__file__).with_name("snapshots")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.module)
def test_each_page_looks_as_it_did(page):
    state = from_sample("duncan", "prestige ~ income + education")
    screen = Player(state).key(str(PAGES.index(page) + 1)).screen + "\n"
    path = FOLDER / f"{page.module}.txt"
    if os.environ.get("REMAKE_SNAPSHOTS"):
        path.write_text(screen, encoding="utf-8")
    assert screen == path.read_text(encoding="utf-8")
