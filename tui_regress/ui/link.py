"""Keeps frames from queueing up on a slow link.

SSH accepts far more than the link can carry, so writing never blocks and the screen just falls behind.
Every so often a frame asks the terminal where its cursor is: the answer shows that the frame has arrived.
"""

import time
from collections import deque

PROBE = "\x1b[6n"

_LEAST_WINDOW, _FIRST_WINDOW, _MOST_WINDOW = 2500, 14_000, 60_000
_MOST_QUEUEING = 0.1  # seconds
_PROBE_EVERY = 1500
_ASSUMED_RATE = 100_000  # bytes a second, for a terminal that does not answer
_SLOWEST_RATE = 3000  # for one that does, in case an answer is lost


class Link:
    def __init__(self) -> None:
        self._sent = self._probed = 0
        self._arrived = 0.0
        self._probes: deque[tuple[int, float]] = deque(maxlen=1000)  # bytes sent by then, and when
        self._window = float(_FIRST_WINDOW)  # bytes on their way, past which the next frame waits
        self._round_trip: float | None = None  # the quickest answer so far
        self._checked = time.monotonic()

    def sending(self, count: int, probe: bool = False) -> str:
        """Returns what to send after these bytes."""
        self.delay()
        self._sent += count
        if not probe and self._sent - self._probed < _PROBE_EVERY:
            return ""
        self._probed = self._sent
        self._probes.append((self._sent, time.monotonic()))
        return PROBE

    def answered(self) -> None:
        """The window widens while answers are prompt, and narrows once they queue."""
        if self._probes:
            sent, when = self._probes.popleft()
            took = time.monotonic() - when
            self._arrived, self._round_trip = max(self._arrived, sent), min(took, self._round_trip or took)
            wanted = self._window + 300 if took < self._round_trip + _MOST_QUEUEING else self._window * 0.8
            self._window = min(max(wanted, _LEAST_WINDOW), _MOST_WINDOW)

    @property
    def awaits_answer(self) -> bool:
        return self._round_trip is not None and bool(self._probes)

    def delay(self) -> float:
        """Seconds until the next frame may go, unless an answer comes first."""
        now, rate = time.monotonic(), _ASSUMED_RATE if self._round_trip is None else _SLOWEST_RATE
        self._arrived, self._checked = min(self._arrived + (now - self._checked) * rate, self._sent), now
        return max(self._sent - self._arrived - self._window, 0) / rate
