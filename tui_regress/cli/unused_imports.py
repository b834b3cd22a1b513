"""Parts of libraries that the command seldom uses, and that are slow to import. The Python API leaves them alone."""

import os
import sys
import threading
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

# Packages of polars, with the starts of the names that it takes from each, only to offer them.
# The small ones inside `io` stay put off when a long file needs `io` itself.
_READERS = ("read_", "scan_", "delete_")
_PUT_OFF = {
    "catalog.unity": ("Catalog",),
    "convert": ("from_", "json_normalize"),
    "io": (*_READERS, "defer", "FileProviderArgs", "Parquet", "PartitionBy", "ScanCastOptions"),
    "io.cloud": ("CredentialProvider",),
    "io.database": _READERS,
    "io.delta": _READERS,
    "io.iceberg": _READERS,
    "io.lance": _READERS,
    "sql": ("SQLContext", "sql"),
}


def leave_out_plotexts_manual() -> None:
    """plotext typesets its whole manual as it is imported, which would add an eighth to the first frame's time."""
    manual = ModuleType("plotext._doc.doc")
    vars(manual)["docs"] = None
    sys.modules.setdefault(manual.__name__, manual)


def put_off_polars_sources() -> None:
    """Its readers of files, of other tables and of remote data would add a fifth to a small report's time."""
    polars = find_spec("polars")
    if polars is None or polars.origin is None:
        return
    for package, name_starts in _PUT_OFF.items():
        folder = os.path.join(os.path.dirname(polars.origin), *package.split("."))
        _put_off(f"polars.{package}", folder, name_starts)


def _put_off(package: str, folder: str, name_starts: tuple[str, ...]) -> None:
    """It is imported after all if one of those names is called, or anything else is wanted of it."""
    stand_in = ModuleType(package)
    stand_in.__path__ = [folder]
    lock = threading.Lock()  # several threads may start to read at once

    def real(name: str) -> Any:
        with lock:
            if sys.modules.get(package) is stand_in:
                del sys.modules[package]
        return getattr(import_module(package), name)

    def attribute(name: str) -> Any:
        if name.startswith(name_starts):
            return lambda *arguments, **keywords: real(name)(*arguments, **keywords)
        if name.startswith("__"):  # such as `__file__`, which tools ask of every module
            raise AttributeError(name)
        return real(name)

    vars(stand_in)["__getattr__"] = attribute
    sys.modules.setdefault(package, stand_in)
