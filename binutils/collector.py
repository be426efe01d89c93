"""Keeping Python's cycle collector out of work that builds a large model."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Millions of objects are made and all stay in use, so collecting only costs time.

    Let go of the model before the block ends. Otherwise it is walked once for nothing, and then
    counts as old, which may keep it for a hundred more calls.
    """
    was_enabled = gc.isenabled()
    if was_enabled:  # If not, another thread may be about to enable it, and that must stand.
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
