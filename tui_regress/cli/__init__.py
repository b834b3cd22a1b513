"""The command line."""

import atexit
import gc
import os
import sys
import threading

from tui_regress.cli.memory import keep_freed_memory

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_BLAS_THREAD_SETTINGS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def main() -> None:
    # The linear algebra library's threads would slow start-up, compete with ours, and change the last digits.
    os.environ.update(dict.fromkeys(_BLAS_THREAD_SETTINGS, "1"))
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)  # which spares the imports a search for cycles
    keep_freed_memory()
    succeeded = threading.Event()
    atexit.register(_skip_teardown, succeeded)  # before the imports, so that it runs after their own handlers
    from tui_regress.cli.arguments import run

    try:
        run()
    except SystemExit as ending:
        if not ending.code:
            succeeded.set()
        raise
    finally:
        gc.freeze()  # so that Python does not search every object for cycles on its way out


def _skip_teardown(succeeded: threading.Event) -> None:
    """Taking the modules apart would add a tenth to a small report's time. Every other thread has ended by now."""
    if not succeeded.is_set():
        return
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(0)
