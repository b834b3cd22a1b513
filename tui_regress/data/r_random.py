"""R's default random stream: the Mersenne Twister, with normal values by inversion."""

import numpy as np

from tui_regress.base.arrays import Floats
from tui_regress.base.progress import spans
from tui_regress.stats.distributions import normal_quantiles

_TWISTER_WORDS = 624
# R fills the twister from a congruential generator with this multiplier, and does not use its first words.
_SEEDING_MULTIPLIER = 69069
_UNUSED_WORDS = 51
_COARSE_STEPS = 2.0**27  # R joins two uniform values into one, the first giving this many steps


class RStream:
    """Gives the numbers that R gives after `set.seed(seed)`."""

    def __init__(self, seed: int) -> None:
        words = []
        word = seed
        for _ in range(_UNUSED_WORDS + _TWISTER_WORDS):
            word = (_SEEDING_MULTIPLIER * word + 1) % 2**32
            words.append(word)
        key = np.array(words[_UNUSED_WORDS:], np.uint32)
        self._twister = np.random.MT19937(0)
        self._twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": _TWISTER_WORDS}}

    def runif(self, count: int) -> Floats:
        return np.maximum(self._twister.random_raw(count), 0.5) / 2.0**32  # never exactly 0

    def rnorm(self, count: int) -> Floats:
        normals = np.empty(count)
        for span in spans(count):
            pairs = self.runif(2 * (span.stop - span.start))
            coarse = pairs[0::2]
            fine = pairs[1::2]
            normals[span] = normal_quantiles((np.floor(_COARSE_STEPS * coarse) + fine) / _COARSE_STEPS)
        return normals
