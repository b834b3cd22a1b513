"""One message for the many ways in which a library fails on a damaged file."""

from collections.abc import Iterator
from contextlib import contextmanager

from tui_regress.base.errors import InputError


@contextmanager
def refusing(message: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except BaseException as error:
        # A panic in Rust arrives as a BaseException of a class that each library defines for itself.
        if isinstance(error, Exception) or type(error).__name__ == "PanicException":
            raise InputError(message) from None
        raise
