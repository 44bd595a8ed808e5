"""Settings of the whole process, which the command may make but a library may not."""

from __future__ import annotations

import os
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

# SciPy imports every part of NumPy. These are seldom used, and are half of its import time.
_UNUSED_PARTS = ("f2py", "testing", "ma", "polynomial")

_LARGEST_POOLED = 2**25 - 2**16  # glibc's limit, less room for its bookkeeping


# NumPy and SciPy each have their own OpenBLAS, whose idle threads spin for 2^28 cycles and take the
# cores that the other one needs. 2^20 cycles still bridge the gap between two calls in a loop.
_SPIN_EXPONENT = "20"


def tune_process() -> None:
    """Call this before NumPy is imported, which is when OpenBLAS reads its settings."""
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", _SPIN_EXPONENT)
    _keep_freed_memory()
    for part in _UNUSED_PARTS:
        _load_on_first_use(part)


def _keep_freed_memory() -> None:
    """Spare large temporary arrays a page fault for every 4 kB.

    glibc reuses blocks up to the largest size that it has seen freed, and returns other memory to
    the system at once. This block is never touched, so it costs nothing.
    """
    import numpy as np

    np.empty(_LARGEST_POOLED, np.uint8)


def _load_on_first_use(part: str) -> None:
    name = f"numpy.{part}"
    if name in sys.modules or (spec := find_spec(name)) is None or spec.loader is None:
        return
    spec.loader = LazyLoader(spec.loader)
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    setattr(sys.modules["numpy"], part, module)
