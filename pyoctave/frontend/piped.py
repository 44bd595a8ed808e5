"""Output to a pipe or a file: in blocks, which is quick, but never held back for long."""

from __future__ import annotations

import time
from _thread import allocate_lock, start_new_thread
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

LONGEST_DELAY = 0.05  # seconds


@contextmanager
def timely(descriptor: int) -> Iterator[IO[bytes]]:
    """A buffered stream that a thread keeps flushing. Errors are left to the stream's user."""
    flushing = allocate_lock()

    def keep_flushing() -> None:
        with suppress(OSError, ValueError):
            while True:
                time.sleep(LONGEST_DELAY)
                with flushing:
                    stream.flush()

    with open(descriptor, "wb", closefd=False) as stream:
        start_new_thread(keep_flushing, ())
        try:
            yield stream
        finally:
            flushing.acquire()  # Python must not end while the thread is writing
