"""In ASCII, no sign's stand-in says something else."""

import pytest

from tests.driving import Player
from tests.states import from_sample
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.draw.encode import shown_lines
from tui_regress.draw.screen import compose


@pytest.mark.parametrize(
    ("page", "wanted"),
    [
        ("3", "income 0.599 -> 0.732"),
        ("3", "sqrt|std. residual|"),
        ("5", "B1*income + B2*education + eps"),
        ("5", "-2 sum income*e"),
    ],
)
def test_signs_are_spelled_out(page, wanted):
    style = TerminalStyle(glyphs="ascii")
    state = Player(from_sample("duncan", "prestige ~ income + education"), (140, 42)).press(page).state
    assert wanted in "\n".join(shown_lines(compose(state, style=style), style))
