import numpy as np
import pytest

from tui_regress.base.arrays import rows_at, scattered


@pytest.mark.parametrize("share_kept", [0.02, 0.5, 0.98, 1])
def test_rows_at_places_are_those_that_listing_the_kept_rows_gives(share_kept):
    draw = np.random.default_rng(0)
    kept = draw.random(1000) < share_kept
    places = draw.permutation(kept.sum())
    assert rows_at(kept, places).tolist() == np.flatnonzero(kept)[places].tolist()


@pytest.mark.parametrize("period", [2, 5, 7, 12, 24, 52, 100])
def test_a_scattered_sample_takes_its_share_of_each_place_in_a_period(period):
    is_taken = scattered(10_000 * period).reshape(-1, period) < 0.05
    assert is_taken.mean(axis=0) == pytest.approx(0.05, rel=0.05)
