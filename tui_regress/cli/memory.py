"""How the command takes memory from the system, which is a fifth of the time that a large file needs."""

import os

# In bytes. Twice as much may be kept for each thread.
_LARGEST_KEPT = 12 << 20
_LARGEST_KEPT_IN_REPORT = 31 << 20  # glibc takes no notice of one over 32 MiB


def keep_freed_memory(largest: int = _LARGEST_KEPT) -> None:
    """Otherwise each block of rows would get its arrays from the system anew, a page at a time.

    glibc keeps freed blocks up to the size of the largest that it has yet had back: see M_MMAP_THRESHOLD in mallopt(3).
    """
    bytes(largest)  # is never written to, so it takes no memory


def suit_memory_to_report() -> None:
    """It must come before numpy is imported."""
    keep_freed_memory(_LARGEST_KEPT_IN_REPORT)
    # Huge pages save a little where some are ready. Where none is, as on an idle virtual machine, they cost far more.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
