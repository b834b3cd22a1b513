"""Parts of libraries that the command never uses, and that are slow to import. The Python API leaves them alone."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

_ICEBERG = "polars.io.iceberg"
_ICEBERG_FUNCTIONS = ("delete_iceberg", "scan_iceberg")  # that polars takes from it, only to offer them


def leave_out_plotexts_manual() -> None:
    """plotext typesets its whole manual as it is imported, which would add an eighth to the first frame's time."""
    manual = ModuleType("plotext._doc.doc")
    vars(manual)["docs"] = None
    sys.modules.setdefault(manual.__name__, manual)


def put_off_polars_iceberg() -> None:
    """It would add a tenth to a small report's time. If polars wants anything else of it, it is imported after all."""
    polars = find_spec("polars")
    if polars is None or polars.origin is None:
        return
    stand_in = ModuleType(_ICEBERG)
    stand_in.__path__ = [os.path.join(os.path.dirname(polars.origin), "io", "iceberg")]

    def real(name: str) -> Any:
        if sys.modules[_ICEBERG] is stand_in:
            del sys.modules[_ICEBERG]
        return getattr(import_module(_ICEBERG), name)

    def attribute(name: str) -> Any:
        if name in _ICEBERG_FUNCTIONS:
            return lambda *arguments, **keywords: real(name)(*arguments, **keywords)
        if name.startswith("__"):  # such as `__file__`, which tools ask of every module
            raise AttributeError(name)
        return real(name)

    vars(stand_in)["__getattr__"] = attribute
    sys.modules.setdefault(_ICEBERG, stand_in)
