"""Keeps frames from queueing up on a slow link.

SSH accepts far more than the link can carry, so writing never blocks and the screen just falls behind.
Every so often a frame asks the terminal where its cursor is: the answer shows that the frame has arrived.
"""

import time
from collections import deque

PROBE = "\x1b[6n"

_WINDOW = 5000  # bytes on their way, past which the next frame waits
_PROBE_EVERY = 1500
_ASSUMED_RATE = 100_000  # bytes a second, for a terminal that does not answer
_SLOWEST_RATE = 3000  # for one that does, in case an answer is lost


class Link:
    def __init__(self) -> None:
        self._sent = self._probed = 0
        self._arrived = 0.0
        self._probes: deque[int] = deque(maxlen=1000)
        self._answers = False
        self._checked = time.monotonic()

    def sending(self, count: int, probe: bool = False) -> str:
        """Returns what to send after these bytes."""
        self.delay()
        self._sent += count
        if not probe and self._sent - self._probed < _PROBE_EVERY:
            return ""
        self._probed = self._sent
        self._probes.append(self._sent)
        return PROBE

    def answered(self) -> None:
        self._answers = True
        if self._probes:
            self._arrived = max(self._arrived, self._probes.popleft())

    @property
    def awaits_answer(self) -> bool:
        return self._answers and bool(self._probes)

    def delay(self) -> float:
        """Seconds until the next frame may go, unless an answer comes first."""
        now, rate = time.monotonic(), _SLOWEST_RATE if self._answers else _ASSUMED_RATE
        self._arrived, self._checked = min(self._arrived + (now - self._checked) * rate, self._sent), now
        return max(self._sent - self._arrived - _WINDOW, 0) / rate
