"""Drives the explorer as the app does, with large work in the background."""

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
