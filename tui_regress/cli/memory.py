"""How the command takes memory from the system, which is a fifth of the time that a large file needs."""

import os
from collections.abc import Iterable

# In bytes.
_VERY_LARGE_FILE = 256 << 20
_LARGEST_KEPT = 12 << 20  # twice as much may be kept for each thread
_LARGEST_KEPT_IN_REPORT = 31 << 20  # glibc takes no notice of one over 32 MiB


def keep_freed_memory(largest: int = _LARGEST_KEPT) -> None:
    """Otherwise each block of rows would get its arrays from the system anew, a page at a time.

    glibc keeps freed blocks up to the size of the largest that it has yet had back: see M_MMAP_THRESHOLD in mallopt(3).
    """
    bytes(largest)  # is never written to, so it takes no memory


def suit_memory_to_report(words: Iterable[str]) -> None:
    """`words` are the command's arguments, among which may be a file. It must come before numpy is imported."""
    keep_freed_memory(_LARGEST_KEPT_IN_REPORT)
    # Huge pages save a little where some are ready. Where none is, as on an idle virtual machine, they cost far more.
    # A very large table uses up the scattered small pages, and must wait for fresh memory in either case.
    if not any(os.path.isfile(word) and os.path.getsize(word) > _VERY_LARGE_FILE for word in words):
        os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
