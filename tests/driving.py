"""Drives the explorer with no terminal: keys in, state and screen out."""

from functools import partial

import numpy as np

from tests.states import from_sample
from tui_regress.base.paste import PASTE
from tui_regress.base.records import replace
from tui_regress.base.rect import Size
from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.commands.dispatch import action_for, apply
from tui_regress.draw.encode import plain_lines
from tui_regress.draw.screen import compose
from tui_regress.exports import perform
from tui_regress.state.effects import Export, Task
from tui_regress.views.hand_fit import hand_fit


def expanded(keys):
    """`w*3 f` is w, w, w, f."""
    for key in keys.split():
        name, _, count = key.rpartition("*")
        yield from [name] * int(count) if name and count.isdigit() else [key]


def _outcome(effect, state):
    return (effect.work() if isinstance(effect, Task) else perform(effect, state, TerminalStyle()))(state)


class Player:
    """Presses keys a second apart, unless told otherwise, and does all work at once."""

    def __init__(self, state=None, size=(80, 24)):
        self.state = replace(state or from_sample(), size=Size(*size))
        self.now = 0.0

    def key(self, key, gap=1.0):
        self.now += gap
        with np.errstate(all="ignore"):
            self.state = action_for(self.state, key, self.now)(self.state)
            while isinstance(effect := self.state.effect, Task | Export):
                self.state = apply(self.state, partial(_outcome, effect))
        return self

    def press(self, keys, gap=1.0):
        for key in expanded(keys):
            self.key(key, gap)
        return self

    def enter(self, text):
        """Replaces what a prompt holds, and accepts it."""
        return self.press("end ctrl+u").key(PASTE + text).key("enter")

    @property
    def doc(self):
        return self.state.doc

    @property
    def request(self):
        return self.state.request

    @property
    def hand(self):
        return hand_fit(self.state)

    @property
    def frame(self):
        with np.errstate(all="ignore"):
            return compose(self.state)

    @property
    def lines(self):
        return plain_lines(self.frame)

    @property
    def screen(self):
        return "\n".join(self.lines)

    @property
    def words(self):
        """The screen with its line breaks and borders taken out, to look for a sentence in."""
        return " ".join(self.screen.replace("│", " ").split())
