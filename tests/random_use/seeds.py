"""The seeds of the random tests. `RANDOM_SEEDS=100-300` searches those instead of the usual few."""

import os


def seeds(usual_count):
    first, _, last = os.environ.get("RANDOM_SEEDS", f"0-{usual_count - 1}").partition("-")
    return range(int(first), int(last or first) + 1)
