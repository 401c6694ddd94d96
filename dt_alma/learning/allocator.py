"""Sparing training the page faults of asking the system afresh for each update's tensors."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

# The numbers of two of `mallopt`'s parameters.
_MOST_KEPT, _SMALLEST_MAPPED = -1, -3
# glibc raises its own thresholds no further than these.
_USUAL_SMALLEST_MAPPED, _USUAL_MOST_KEPT = 2**25, 2**26
_SMALLEST_MAPPED_IN_TRAINING, _KEPT_IN_TRAINING = 2**27, 2**30


@contextmanager
def keeping_freed_memory() -> Iterator[None]:
    """glibc hands back what an update has freed, and the next one pays for every page of it again."""
    if platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_SMALLEST_MAPPED, _USUAL_SMALLEST_MAPPED)
    libc.mallopt(_SMALLEST_MAPPED, _SMALLEST_MAPPED_IN_TRAINING)  # An older glibc refuses, and keeps that.
    libc.mallopt(_MOST_KEPT, _KEPT_IN_TRAINING)
    try:
        yield
    finally:
        libc.mallopt(_SMALLEST_MAPPED, _USUAL_SMALLEST_MAPPED)
        libc.mallopt(_MOST_KEPT, _USUAL_MOST_KEPT)
        libc.malloc_trim(0)
