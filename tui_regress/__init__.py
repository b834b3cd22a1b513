"""See and handle a linear regression in any terminal. From Python: `fit` and `explore`."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tui_regress.api import Coefficient, InputError, ReadOptions, Result, TermTest, explore, fit

__all__ = ["Coefficient", "InputError", "ReadOptions", "Result", "TermTest", "explore", "fit"]


def __getattr__(name: str) -> object:
    """Loads the API on first use, so that the command line imports only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("tui_regress.api"), name)
