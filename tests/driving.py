"""Drives the explorer with no terminal: keys in, state and screen out."""

import threading
from dataclasses import replace
from functools import partial

import numpy as np

from tui_regress.base.look import Look
from tui_regress.commands.dialog_keys import PASTE
from tui_regress.commands.dispatch import action_for, apply
from tui_regress.data.table import NumberColumn, Table
from tui_regress.draw.encode import plain_lines
from tui_regress.draw.screen import compose
from tui_regress.exports import perform
from tui_regress.model.effects import Export, Task
from tui_regress.model.hand_fit import hand_fit
from tui_regress.model.opening import begin
from tui_regress.model.source import Dataset, Source, load, sample_source
from tui_regress.ui.session import Session


def expanded(keys):
    """`w*3 f` is w, w, w, f."""
    for key in keys.split():
        name, _, count = key.rpartition("*")
        yield from [name] * int(count) if name and count.isdigit() else [key]


def from_sample(name="classroom", formula=None):
    return begin(load(sample_source(name)), formula)


def from_columns(formula=None, **columns):
    if any(len(values) and isinstance(values[0], str) for values in columns.values()):
        from tui_regress.files.memory import table_from

        table = table_from(columns)
    else:
        table = Table(tuple(NumberColumn(name, np.asarray(values, float)) for name, values in columns.items()))
    return begin(Dataset(Source("memory"), table), formula)


def _outcome(effect, state):
    return (effect.work() if isinstance(effect, Task) else perform(effect, state, Look()))(state)


class Player:
    """Presses keys a second apart, unless told otherwise, and does all work at once."""

    def __init__(self, state=None, size=(80, 24)):
        self.state = replace(state or from_sample(), size=size)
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


class Live:
    """As the app does it, with large work in the background."""

    def __init__(self, state):
        self._woken = threading.Event()
        self.session, self.state, self.effects = Session(Look(), self._woken.set), state, []

    def turn(self, *keys):
        for key in keys:
            self.session.press(key)
        self.state, frame, effects = self.session.advance(self.state)
        self.effects += effects
        self.frame = frame or self.frame
        return self

    def wait(self):
        """Until there is something new to show. False if nothing is under way."""
        if not (self.session.is_busy or self._woken.is_set()):
            return False
        self._woken.wait(0.1)
        self._woken.clear()
        return True

    def settle(self):
        self.turn()
        while self.wait():
            self.turn()
        return self

    @property
    def screen(self):
        return "\n".join(plain_lines(self.frame))
