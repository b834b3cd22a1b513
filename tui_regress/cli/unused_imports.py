"""Parts of libraries that the command never uses, and that are slow to import. The Python API leaves them alone."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

# Packages of `polars.io`, with the functions that polars takes from each, only to offer them.
_REMOTE_SOURCES = {
    "database": ("read_database", "read_database_uri", "scan_database"),
    "delta": ("read_delta", "scan_delta"),
    "iceberg": ("delete_iceberg", "scan_iceberg"),
    "lance": ("scan_lance",),
}


def leave_out_plotexts_manual() -> None:
    """plotext typesets its whole manual as it is imported, which would add an eighth to the first frame's time."""
    manual = ModuleType("plotext._doc.doc")
    vars(manual)["docs"] = None
    sys.modules.setdefault(manual.__name__, manual)


def put_off_polars_remote_sources() -> None:
    """They would add an eighth to a small report's time."""
    polars = find_spec("polars")
    if polars is None or polars.origin is None:
        return
    for source, functions in _REMOTE_SOURCES.items():
        folder = os.path.join(os.path.dirname(polars.origin), "io", source)
        _put_off(f"polars.io.{source}", folder, functions)


def _put_off(package: str, folder: str, functions: tuple[str, ...]) -> None:
    """It is imported after all if one of the functions is called, or anything else is wanted of it."""
    stand_in = ModuleType(package)
    stand_in.__path__ = [folder]

    def real(name: str) -> Any:
        if sys.modules[package] is stand_in:
            del sys.modules[package]
        return getattr(import_module(package), name)

    def attribute(name: str) -> Any:
        if name in functions:
            return lambda *arguments, **keywords: real(name)(*arguments, **keywords)
        if name.startswith("__"):  # such as `__file__`, which tools ask of every module
            raise AttributeError(name)
        return real(name)

    vars(stand_in)["__getattr__"] = attribute
    sys.modules.setdefault(package, stand_in)
