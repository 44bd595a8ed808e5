"""Guards against crashes. They affect the whole process, so only the command sets them."""

from __future__ import annotations

import os
import sys
import warnings
from _thread import interrupt_main
from contextlib import suppress
from typing import Any

# What the two copies of OpenBLAS reserve for each processor, and hardly touch.
BYTES_PER_PROCESSOR = 160 * 2**20


def guard_process() -> None:
    sys.unraisablehook = _in_finalizer
    if not sys.warnoptions:
        warnings.simplefilter("ignore")  # a library's words about its own arguments
    if sys.platform == "linux":
        _limit_memory()


class _Interrupt:
    """Presses Ctrl-C as it is freed. No Python code runs then, so the next step gets it."""

    __del__ = staticmethod(interrupt_main)


def _in_finalizer(event: Any) -> _Interrupt | None:
    """Python drops an exception in `__del__`, which is where `onCleanup` and `delete` run."""
    if event.exc_type is KeyboardInterrupt:
        return _Interrupt()
    if issubclass(event.exc_type, Exception) and event.exc_type is not RecursionError:
        sys.__unraisablehook__(event)
    return None


def _limit_memory() -> None:
    """Linux grants more memory than it has, and kills the process that goes on to use it."""
    from resource import RLIM_INFINITY, RLIMIT_DATA, getrlimit, setrlimit

    with suppress(OSError, ValueError):
        if getrlimit(RLIMIT_DATA)[0] == RLIM_INFINITY:
            reserved = BYTES_PER_PROCESSOR * len(os.sched_getaffinity(0))
            setrlimit(RLIMIT_DATA, (memory_size() + reserved, RLIM_INFINITY))


def memory_size() -> int:
    """The bytes of memory, or of a container's share of it, and of swap space."""
    with open("/proc/meminfo", "rb") as file:
        words = file.read().split()
    memory, swap = (
        int(words[words.index(key) + 1]) * 1024 for key in (b"MemTotal:", b"SwapTotal:")
    )
    with suppress(OSError, ValueError), open("/sys/fs/cgroup/memory.max", "rb") as file:
        memory = min(memory, int(file.read()))
    return memory + swap
