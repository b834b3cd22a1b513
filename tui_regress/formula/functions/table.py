"""Every function that a formula can call."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np


@dataclass(frozen=True, kw_only=True)
class Function:
    name: str  # the same in R
    result: Literal["number", "category", "curve"] = "number"
    options: tuple[str, ...] = ()  # the arguments after the first
    compute: np.ufunc | None = None  # None passes the first argument on; Python source uses the ufunc's name
    log_base: float | None = None


_ENTRIES = (
    Function(name="I"),
    Function(name="log", compute=np.log, log_base=math.e),
    Function(name="log2", compute=np.log2, log_base=2.0),
    Function(name="log10", compute=np.log10, log_base=10.0),
    Function(name="exp", compute=np.exp),
    Function(name="sqrt", compute=np.sqrt),
    Function(name="abs", compute=np.absolute),
    Function(name="factor", result="category"),
    Function(name="as.factor", result="category"),
    Function(name="poly", result="curve", options=("degree", "raw")),
)
FUNCTIONS = {function.name: function for function in _ENTRIES}
