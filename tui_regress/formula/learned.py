"""What a function such as poly() learns from the rows, and reuses for any other rows."""

from collections.abc import Callable, Mapping

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats

# A keyword argument of a computation. A script holds it as a literal.
Setting = float | bool | Floats | np.ufunc


class Learned(Struct, frozen=True):
    settings: Mapping[str, Setting]
    problem: str = ""  # what the rows cannot support, worded to follow the call's text
    level_names: tuple[str, ...] = ()  # of a category whose levels are named after what was learned
    # R source that does not depend on R learning from the same rows, given the source of each input.
    r: Callable[..., str] | None = None
    r_setup: str = ""  # a line that `r` needs
    r_learns_alike: bool = True  # whether the call as written would learn the same in R


# By the text of the call that learned it.
Knowledge = Mapping[str, Learned]
