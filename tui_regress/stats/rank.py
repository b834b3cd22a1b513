"""Which columns add nothing to those before them, to within the rounding of the data."""

from collections.abc import Sequence

import numpy as np

from tui_regress.base.arrays import Floats, Ints
from tui_regress.stats.triangle import Centring, norms, triangle

EPSILON = float(np.finfo(float).eps)
_R_TOLERANCE = 1e-7


def storage_noise(centring: Centring, given_norms: Floats) -> Floats:
    """The length of the error in each column from being held in binary. Whole numbers have none."""
    sample = centring.sample
    whole = ((sample == np.rint(sample)) & (np.abs(sample) <= 2**53)).all(axis=0)
    return np.where(whole, 0.0, 2 * EPSILON * given_norms)


def _saving_noise(column: Floats, count: int) -> float:
    """The length of the error in a column that was rounded to 8 to 15 digits when it was saved."""
    digits = max((len(f"{abs(v):.14e}".partition("e")[0].rstrip("0")) - 1 for v in column), default=0)
    if digits < 8 or (column == np.rint(column)).all() or any(float(f"{v:.14e}") != v for v in column):
        return 0.0
    return float(0.5 * 10.0 ** (np.floor(np.log10(np.abs(column).max())) - digits + 1) * count**0.5)


def independent_columns(
    centred: Floats, noise: Floats, count: int, centring: Centring, from_file: Sequence[int]
) -> tuple[Ints, Floats, Floats]:
    """Drops each column that earlier ones explain, as R does.

    Returns the kept columns, the triangle of those and the response, and the inverse of its design part.
    """
    lengths, response = norms(centred), len(centred) - 1
    kept = np.flatnonzero(lengths[:response] > noise[:response])
    while True:
        reduced = centred if len(kept) == response else triangle(centred[:, [*kept, response]])
        pivots = np.abs(reduced.diagonal()[:-1])
        lost = np.flatnonzero(pivots <= noise[kept])
        sound = min(count, int(lost[0]) if len(lost) else len(kept))
        head = kept[:sound]
        inverse = np.linalg.inv(reduced[:sound, :sound] / lengths[head]) / lengths[head, None]
        # Column j of the inverse combines the columns up to j into a unit vector. Noise alone must not reach that.
        redundant = noise[head] @ np.abs(inverse) >= 1
        suspect = pivots[:sound] <= _R_TOLERANCE * lengths[head]
        if suspect.any():
            saved = [_saving_noise(centring.sample[:32, j], count) if j in from_file else 0.0 for j in head]
            redundant |= suspect & (saved @ np.abs(inverse) >= 1)
        first = int(redundant.argmax()) if redundant.any() else sound
        if first == len(kept):
            return kept, reduced, inverse
        kept = kept[:count] if first == count else np.delete(kept, first)
