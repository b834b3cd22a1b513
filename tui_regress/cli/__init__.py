"""The command line."""

import gc
import os

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    # Both shorten start-up. The matrices here are narrow, and more BLAS threads only compete with the keys.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from tui_regress.cli.arguments import run

    try:
        run()
    finally:
        gc.freeze()  # so that Python does not search every object for cycles on its way out
