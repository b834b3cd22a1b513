"""Keeps frames from queueing up on a slow link.

SSH accepts far more than the link can carry, so writing never blocks and the screen just falls behind.
Every so often a frame asks the terminal where its cursor is: the answer shows that the frame has arrived.
A frame waits until the link, at the rate that the answers show, has carried the one before. A window on the bytes that
are under way covers the time before any answer, and a link that stalls.
"""

import threading
import time
from collections import deque
from typing import NamedTuple

PROBE = "\x1b[6n"

# In bytes. The window is how many may be on their way before the next frame waits.
_LEAST_WINDOW = 2500
_FIRST_WINDOW = 14_000
_MOST_WINDOW = 60_000
_WINDOW_GROWTH = 300
_PROBE_EVERY = 1500

_WINDOW_SHRINKAGE = 0.8
_MOST_PROBES = 1000
_RATES_KEPT = 8

# In bytes a second.
_ASSUMED_RATE = 100_000  # for a terminal that does not answer
_SLOWEST_RATE = 3000  # for one that does, in case an answer is lost

# In seconds.
_MOST_QUEUEING = 0.25
_SHORTEST_CROSSING = 1e-4
_LONGEST_WAIT_FOR_ANSWERS = 2.0


class _Probe(NamedTuple):
    bytes_sent: int
    time: float


class Link:
    """Frames are sent on one thread, and answers come on another."""

    def __init__(self) -> None:
        self._lock = threading.Condition()
        self._bytes_sent = 0
        self._bytes_sent_at_last_probe = 0
        self._bytes_arrived = 0.0
        self._arrival_estimated_at = time.monotonic()
        self._unanswered: deque[_Probe] = deque(maxlen=_MOST_PROBES)
        self._window = float(_FIRST_WINDOW)
        self._quickest_answer: float | None = None
        self._rates: deque[float] = deque(maxlen=_RATES_KEPT)  # each is at most what the link carries
        self._last_answer = _Probe(0, self._arrival_estimated_at)  # and when it came
        self._free_at = 0.0  # when the link will have carried all that has been sent

    def sending(self, byte_count: int) -> str:
        """Returns what to send after these bytes."""
        with self._lock:
            self._estimate_arrival()
            self._bytes_sent += byte_count
            if self._rates:
                self._free_at = max(self._free_at, time.monotonic()) + byte_count / max(self._rates)
            if self._bytes_sent - self._bytes_sent_at_last_probe < _PROBE_EVERY:
                return ""
            return self.probe()

    def probe(self) -> str:
        """Returns the question, which the caller must send."""
        with self._lock:
            self._bytes_sent_at_last_probe = self._bytes_sent
            self._unanswered.append(_Probe(self._bytes_sent, time.monotonic()))
            return PROBE

    def answered(self) -> None:
        """The window widens while answers are prompt, and narrows once they queue."""
        with self._lock:
            if not self._unanswered:
                return
            probe = self._unanswered.popleft()
            self._bytes_arrived = max(self._bytes_arrived, probe.bytes_sent)
            took = time.monotonic() - probe.time
            if self._quickest_answer is None or took < self._quickest_answer:
                self._quickest_answer = took
            self._time_link(probe, took - self._quickest_answer)
            if took < self._quickest_answer + _MOST_QUEUEING:
                self._window = min(self._window + _WINDOW_GROWTH, _MOST_WINDOW)
            else:
                self._window = max(self._window * _WINDOW_SHRINKAGE, _LEAST_WINDOW)
            self._lock.notify_all()

    def _time_link(self, probe: _Probe, extra_time: float) -> None:
        """The bytes since the last probe crossed within the extra time, and within the time between the answers."""
        now = time.monotonic()
        byte_count = probe.bytes_sent - self._last_answer.bytes_sent
        crossing_time = min(extra_time, now - self._last_answer.time)
        self._last_answer = _Probe(probe.bytes_sent, now)
        if byte_count >= _PROBE_EVERY:
            self._rates.append(max(byte_count / max(crossing_time, _SHORTEST_CROSSING), _SLOWEST_RATE))
            backlog_ends = probe.time + extra_time + (self._bytes_sent - probe.bytes_sent) / max(self._rates)
            self._free_at = max(self._free_at, backlog_ends) if self._unanswered else backlog_ends

    @property
    def awaits_answer(self) -> bool:
        return bool(self._unanswered)

    def wait_for_answers(self) -> None:
        """Call before giving the terminal back, or the shell would take the answers for typing."""
        with self._lock:
            patience = _LONGEST_WAIT_FOR_ANSWERS
            if self._unanswered and self._quickest_answer is None:
                # This terminal may never answer, so the time that it has had already counts.
                patience -= time.monotonic() - self._unanswered[0].time
            self._lock.wait_for(lambda: not self.awaits_answer, patience)
            self._unanswered.clear()

    def expect_no_answers(self) -> None:
        with self._lock:
            self._unanswered.clear()
            self._lock.notify_all()

    def delay(self) -> float:
        """Seconds until the next frame may go, unless an answer comes first."""
        with self._lock:
            self._estimate_arrival()
            excess = self._bytes_sent - self._bytes_arrived - self._window
            return max(excess / self._rate, self._free_at - time.monotonic(), 0)

    @property
    def _rate(self) -> int:
        return _ASSUMED_RATE if self._quickest_answer is None else _SLOWEST_RATE

    def _estimate_arrival(self) -> None:
        now = time.monotonic()
        carried = (now - self._arrival_estimated_at) * self._rate
        self._bytes_arrived = min(self._bytes_arrived + carried, self._bytes_sent)
        self._arrival_estimated_at = now
