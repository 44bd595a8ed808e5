"""LAPACK, through SciPy's wrappers."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any

from pyoctave.values.model import Array

_PREFIXES = {"f": "s", "d": "d", "F": "c", "D": "z"}
_COMPLEX_STEMS = {"or": "un", "sy": "he"}


def routine(name: str, matrix: Array) -> Callable[..., Any]:
    """The wrapper for this matrix's dtype. `name` is the real routine's, without its prefix."""
    return _routine(name, matrix.dtype.char)


@cache
def _routine(name: str, code: str) -> Callable[..., Any]:
    if code in "FD":
        name = _COMPLEX_STEMS.get(name[:2], name[:2]) + name[2:]
    return getattr(_wrappers(), _PREFIXES[code] + name)


@cache
def _wrappers() -> Any:
    """The extension behind `scipy.linalg.lapack`: alone, it loads in a tenth of the time."""
    if os.name == "nt":
        import_module("scipy")  # which tells Windows where its libraries are
    package: Any = find_spec("scipy")
    folder = os.path.join(package.submodule_search_locations[0], "linalg")
    spec = PathFinder.find_spec("scipy.linalg._flapack", [folder])
    if spec is None or spec.loader is None or "scipy.linalg" in sys.modules:
        return import_module("scipy.linalg.lapack")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def workspace(matrix: Array) -> int:
    """An `lwork` that lets the blocked routines run at full speed."""
    return 128 * max(*matrix.shape, 1) + 4160
