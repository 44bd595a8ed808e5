"""GNU Octave's language, compiled to Python and machine code."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pyoctave.errors import OctaveError

if TYPE_CHECKING:
    from pyoctave.session import Session

__all__ = ["OctaveError", "Session"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    """Import `Session` on first use, so that `pyoctave --version` does not load NumPy."""
    if name == "Session":
        from importlib import import_module

        return import_module("pyoctave.session").Session
    raise AttributeError(f"module 'pyoctave' has no attribute {name!r}")
