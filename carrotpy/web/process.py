"""Settings of the interpreter and the allocator for a process whose many threads take turns."""

import ctypes
import gc
import sys
from functools import cache

SWITCH_SECONDS = 0.0002
"""A slider gives up the interpreter at each of its hundreds of array operations, and beside a busy thread
waits this long to get it back. Python's own 5 ms would make it take a second."""
M_ARENA_MAX = -8


def tune_for_threads() -> None:
    """Call it once, in a process that is a server and nothing else."""
    sys.setswitchinterval(SWITCH_SECONDS)
    # Otherwise freed memory is kept for the thread that had it, and every thread grows to the largest size.
    if glibc := _glibc():
        glibc.mallopt(M_ARENA_MAX, 1)


def freeze_loaded_objects() -> None:
    """A full garbage collection stops every thread, and would spend 0.2 s on the compiler's objects alone."""
    gc.collect()
    gc.freeze()


def return_freed_memory() -> None:
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    library = ctypes.CDLL(None) if sys.platform == "linux" else None
    return library if hasattr(library, "malloc_trim") else None
