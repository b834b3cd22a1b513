"""Drives the explorer as the app does, with large work in the background."""

import threading

from tui_regress.base.terminal_style import TerminalStyle
from tui_regress.draw.encode import plain_lines
from tui_regress.ui.session import Session


class Live:
    def __init__(self, state):
        self._woken = threading.Event()
        self.session = Session(state, TerminalStyle(), self._woken.set)
        self.state = state
        self.effects = []
        self.frame = None

    def turn(self, *keys):
        for key in keys:
            self.session.press(key)
        self.state, effects = self.session.advance(self.state)
        self.effects += effects
        if "quit" not in effects:
            self.frame = self.session.draw(self.state) or self.frame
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
