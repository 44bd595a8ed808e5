"""Tell the formats of saved variables apart, and turn any failure to read one into an error."""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import IO, cast

from pyoctave.errors import OctaveError
from pyoctave.formats.variables import Damaged, Objects, Variable

# Each is a module with `recognises(start)` and `read(data, objects)`, imported when it is needed.
_FORMATS = ("mat5", "octave_binary", "hdf5", "octave_text", "mat4")
_START = 1 << 16


@contextmanager
def opened(path: str) -> Iterator[IO[bytes]]:
    """The bytes of a file, unpacked if it is compressed with gzip."""
    with open(path, "rb") as file:
        stream = file if file.seekable() else io.BytesIO(file.read())
        signature = stream.read(2)
        stream.seek(0)
        if signature != b"\x1f\x8b":
            yield stream
            return
        import gzip

        with gzip.GzipFile(fileobj=stream) as unpacked:
            yield cast(IO[bytes], unpacked)


def format_module(name: str) -> ModuleType:
    return import_module(f"pyoctave.formats.{name}")


def detect(stream: IO[bytes]) -> str:
    """The name of a stream's format: "table" if it has none of the others' marks."""
    start = stream.read(_START)
    stream.seek(0)
    if start.startswith(b"MATLAB") and len(start) < 128:
        raise Damaged("it ends too early")
    if b"\0" not in start and b"name:" not in start:
        return "table"
    return next((name for name in _FORMATS if format_module(name).recognises(start)), "table")


def read_variables(stream: IO[bytes], format_name: str, objects: Objects) -> list[Variable]:
    return format_module(format_name).read(stream.read(), objects)


@contextmanager
def reading(who: str, name: str) -> Iterator[None]:
    """Report a failure as the file's. Bad bytes can make a parser raise nearly anything."""
    try:
        yield
    except OctaveError:
        raise
    except OSError as failure:
        why = failure.strerror or "it is truncated or corrupt"
        raise OctaveError(f"{who}: cannot read '{name}': {why}") from None
    except MemoryError:
        raise OctaveError(f"{who}: '{name}' is corrupt, or too large for the memory") from None
    except Exception as failure:
        detail = f": {failure}" if isinstance(failure, Damaged) else ""
        raise OctaveError(f"{who}: '{name}' is truncated or corrupt{detail}") from None
