"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from tui_regress.base.errors import InputError


def write_atomically(path: Path, chunks: Iterable[bytes], mode: int = 0o666) -> None:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"could not write {path}: it is not an ordinary file")
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            try:
                if target.exists():
                    shutil.copymode(target, draft)
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
                file.close()
                os.replace(draft, target)
            except BaseException:
                draft.unlink()
                raise
    except OSError as error:
        raise InputError(f"could not write {path}: {error.strerror or error}") from None
