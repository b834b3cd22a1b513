"""One message for the many ways in which a library fails on a damaged file."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tui_regress.base.errors import InputError

_STANDARD_ERROR = 2


@contextmanager
def refusing_damage(message: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except BaseException as error:
        # A panic in Rust arrives as a BaseException of a class that each library defines for itself.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise InputError(message) from None
        raise


@contextmanager
def hiding_panics() -> Iterator[None]:
    """Discard what Rust prints to standard error when it panics.

    The stream belongs to the whole process, so it is left alone while another thread may be drawing the app on it.
    """
    saved = _copy_of_standard_error() if threading.current_thread() is threading.main_thread() else None
    if saved is None:
        yield
        return
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), _STANDARD_ERROR)
        yield
    finally:
        os.dup2(saved, _STANDARD_ERROR)
        os.close(saved)


def _copy_of_standard_error() -> int | None:
    try:
        return os.dup(_STANDARD_ERROR)
    except OSError:  # it is closed
        return None
