"""Holding the linear algebra library to one thread while this package works in someone else's process.

Its threads spin while they wait for each other, which on a busy machine makes a fit many times slower. They also
change the order of sums, and so the last digits.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache

from threadpoolctl import ThreadpoolController


class _SharedLimit:
    """The setting is the whole process's, so the first thread to come sets it and the last to leave restores it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holder_count = 0
        self._restorer = ExitStack()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock:
            if not self._holder_count:
                self._restorer.enter_context(_libraries(len(sys.modules)).limit(limits=1))
            self._holder_count += 1
        try:
            yield
        finally:
            with self._lock:
                self._holder_count -= 1
                if not self._holder_count:
                    self._restorer.close()


@lru_cache(maxsize=1)
def _libraries(module_count: int) -> ThreadpoolController:
    """The search takes as long as a small fit. It is made again once an import may have loaded another library."""
    return ThreadpoolController().select(user_api="blas")


one_blas_thread = _SharedLimit().held
