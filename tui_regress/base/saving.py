"""Writing a file so that a failure leaves the old one whole."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from tui_regress.base.errors import InputError

_LONGEST_NAME_IN_DRAFT = 100


def write_atomically(path: Path, chunks: Iterable[bytes], mode: int = 0o666) -> None:
    """`mode` is the most that the file may allow. A file that is replaced never allows more than it did."""
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"could not write {path}: it is not an ordinary file")
        _write_through_draft(target, chunks, mode)
    except OSError as error:
        raise InputError(f"could not write {path}: {error.strerror or error}") from None


def _write_through_draft(target: Path, chunks: Iterable[bytes], mode: int) -> None:
    draft = target.with_name(f".{target.name[:_LONGEST_NAME_IN_DRAFT]}.{os.urandom(4).hex()}.part")
    replaced = target.stat() if target.exists() else None
    # Whoever opens a file keeps their access, so a replacement is private until it has its final permissions.
    first_mode = mode & stat.S_IRWXU if replaced else mode
    with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, first_mode)) as file:
        try:
            if replaced:
                _inherit_permissions(draft, replaced, mode)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
            file.close()
            os.replace(draft, target)
        except BaseException:
            draft.unlink()
            raise


def _inherit_permissions(draft: Path, replaced: os.stat_result, most: int) -> None:
    mode = stat.S_IMODE(replaced.st_mode)
    if not most & stat.S_IRWXO:
        mode &= ~stat.S_IRWXO
    if not most & stat.S_IRWXG or not _join_group(draft, replaced.st_gid):
        mode &= ~stat.S_IRWXG
    draft.chmod(mode)


def _join_group(path: Path, group: int) -> bool:
    try:
        if path.stat().st_gid != group:  # never on Windows, which has no chown
            os.chown(path, -1, group)
    except OSError:
        return False
    return True
