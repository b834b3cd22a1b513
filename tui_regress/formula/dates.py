"""Dates as text. As numbers they are days since 1970."""

from datetime import datetime, timedelta

import numpy as np

_EPOCH = datetime(1970, 1, 1)
_SECONDS_A_DAY = 86_400
_MOST_DAYS = 1e7  # beyond this, a number makes no sense as a date


def date_text(days: float) -> str | None:
    """As 2024-01-31, with the time to the second unless it is midnight."""
    if not abs(days) < _MOST_DAYS:
        return None
    moment = np.datetime64(round(days * _SECONDS_A_DAY), "s")
    return str(moment).removesuffix("T00:00:00").replace("T", " ")


def days_of(text: str) -> float | None:
    """The date written as 2024-01-31, perhaps with a time. None for anything else, or if it names a time zone."""
    try:
        moment = datetime.fromisoformat(text.strip().replace("/", "-"))
    except ValueError:
        return None
    return None if moment.tzinfo else (moment - _EPOCH) / timedelta(days=1)
