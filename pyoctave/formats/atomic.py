"""Write a file so that a failure or an interruption leaves the old one as it was."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO


@contextmanager
def safely_written(path: str, append: bool = False) -> Iterator[IO[bytes]]:
    """A stream whose bytes replace the file's, or follow them, only if the block finishes."""
    exists = os.path.exists(path)
    if exists and not os.path.isfile(path):  # a device or a pipe cannot be replaced
        with open(path, "wb") as stream:
            yield stream
    else:
        with (_appended if append and exists else _replaced)(os.path.realpath(path)) as stream:
            yield stream


@contextmanager
def _appended(path: str) -> Iterator[IO[bytes]]:
    length = os.path.getsize(path)
    try:
        with open(path, "ab") as stream:
            yield stream
    except BaseException:
        with suppress(OSError):
            os.truncate(path, length)
        raise


@contextmanager
def _replaced(path: str) -> Iterator[IO[bytes]]:
    permissions = None
    with suppress(FileNotFoundError), open(path, "r+b") as old:  # refuses a read-only file
        permissions = stat.S_IMODE(os.fstat(old.fileno()).st_mode)
    draft = os.path.join(os.path.dirname(path), f".saving-{os.urandom(6).hex()}")
    try:
        with open(draft, "xb") as stream:
            if permissions is not None:
                os.chmod(draft, permissions)
            yield stream
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            os.remove(draft)
        raise
