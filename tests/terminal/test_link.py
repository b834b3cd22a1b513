"""The pacing of frames, over a simulated link with a simulated clock."""

import random
from collections import deque

import pytest

from tui_regress.ui import link

TICK = 0.001
KEY_GAP = 33  # ticks, for a key held at 30 a second
FRAME_BYTES = 3300


def hold_key(monkeypatch, key_count, bytes_a_second, round_trip, jitter=0.0):
    """Returns how many frames were sent, and the seconds from the last key's press to its frame's arrival."""
    now = 0.0
    monkeypatch.setattr(link.time, "monotonic", lambda: now)
    chance = random.Random(key_count)
    line = link.Link()
    line.probe()
    answers = deque([round_trip])
    free_at = 0.0
    frame_count = 0
    is_stale = False
    keys = [1000 + number * KEY_GAP for number in range(key_count)]
    for tick in range(keys[-1] + 5000):
        now = tick * TICK
        while answers and answers[0] <= now:
            answers.popleft()
            line.answered()
        is_stale = is_stale or tick in keys
        if is_stale and not line.delay():
            is_stale = False
            frame_count += 1
            free_at = max(free_at, now) + FRAME_BYTES / bytes_a_second
            if line.sending(FRAME_BYTES):
                answers.append(free_at + round_trip + chance.uniform(0, jitter))
    assert not is_stale
    return frame_count, free_at + round_trip - keys[-1] * TICK


@pytest.mark.parametrize("key_count", [45, 60, 61, 62, 90, 150])
def test_frames_do_not_queue_on_a_slow_link(monkeypatch, key_count):
    frame_count, lag = hold_key(monkeypatch, key_count, bytes_a_second=32_000, round_trip=0.15)
    assert lag < 0.4
    assert frame_count > key_count / 4


@pytest.mark.parametrize(("round_trip", "jitter"), [(0.001, 0.0), (0.001, 0.02), (0.05, 0.02)])
def test_a_fast_link_gets_nearly_every_frame(monkeypatch, round_trip, jitter):
    frame_count, lag = hold_key(monkeypatch, 90, bytes_a_second=5e6, round_trip=round_trip, jitter=jitter)
    assert frame_count >= 88
    assert lag < round_trip + 0.02
