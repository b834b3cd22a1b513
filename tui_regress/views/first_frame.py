"""Figures that need scipy, which takes as long to load as the first frame does."""

from collections.abc import Callable
from typing import TypeVar

from tui_regress.base.background import current_background, if_ready
from tui_regress.stats.distributions import special_is_loaded

T = TypeVar("T")


def if_scipy_is_ready(compute: Callable[[], T]) -> T | None:
    """As `if_ready`, and None too while the app has yet to load scipy. It draws again when it has."""
    if current_background() and not special_is_loaded():
        return None
    return if_ready(compute)
