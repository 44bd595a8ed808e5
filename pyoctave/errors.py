"""Errors and warnings, which every layer may raise."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple


class Location(NamedTuple):
    """A place in a running program. Lines count from 1 and columns from 0."""

    name: str  # the function or script; "" at the prompt
    file: str  # "" for code that is in no file
    line: int
    column: int
    end_line: int
    end_column: int
    source: str  # the whole text that the lines count in


class OctaveError(Exception):
    """An error that `try` can catch. Like all Octave text, the message has a character per byte."""

    def __init__(self, message: str, identifier: str = "", **details: Any) -> None:
        super().__init__(message)
        self.message = message
        self.identifier = identifier
        self.details = details  # facts for the hint under the message, such as operands' shapes
        self.stack: list[Location] | None = None  # innermost first; set where it is first caught

    def __str__(self) -> str:
        return self.message.encode("latin-1", "replace").decode(errors="replace")


class ParseError(OctaveError):
    """Source text that is not a program."""

    def __init__(
        self, message: str, location: Location, *, incomplete: bool = False, hint: str = ""
    ) -> None:
        super().__init__(message, "Octave:parse-error")
        self.location = location
        self.incomplete = incomplete  # more lines could still make it a program
        self.hint = hint

    def __reduce__(self) -> Any:
        return type(self), (self.message, self.location), vars(self)


class Exit(BaseException):
    """`exit` was called. `try` does not catch it."""

    def __init__(self, status: int) -> None:
        self.status = status


def invalid_call(name: str) -> OctaveError:
    """The error for a call that fits none of a built-in's forms. The forms are appended to it."""
    return OctaveError(f"Invalid call to {name}", "Octave:invalid-fun-call", usage=name)


def unsupported(name: str, what: str) -> OctaveError:
    """The error for an option that Octave has and pyoctave lacks."""
    return OctaveError(f"{name}: {what} is not implemented in pyoctave", "pyoctave:unsupported")


def nonconformant(operation: str, left: tuple[int, ...], right: tuple[int, ...]) -> OctaveError:
    first, second = ("x".join(map(str, shape)) for shape in (left, right))
    return OctaveError(
        f"{operation}: nonconformant arguments (op1 is {first}, op2 is {second})",
        "Octave:nonconformant-args",
        shapes=(left, right),
    )


def out_of_memory() -> OctaveError:
    return OctaveError(
        "out of memory or dimension too large for Octave's index type", "Octave:bad-alloc"
    )


# The running session sets this, so that an operator can warn without being handed a session.
warning_handler: ContextVar[Callable[[str, str], None]] = ContextVar("warning_handler")


def warn(message: str, identifier: str = "") -> None:
    """Issue a warning of pyoctave's own in the running session. It prints once for its line."""
    warning_handler.get()(message, identifier)
