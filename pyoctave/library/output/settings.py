"""Choose how values print."""

from __future__ import annotations

from copy import copy
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from pyoctave.display.settings import Settings
from pyoctave.errors import OctaveError, invalid_call, warn
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integer, integers, number, text
from pyoctave.values.kinds import is_char
from pyoctave.values.model import Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_PRECISIONS = {"short": 5, "long": 16}
_NOTATIONS = ("e", "g", "eng")
_MODES = ("bank", "rat", "free", "none", "hex", "native-hex", "bit", "native-bit")
_SWITCHES = {
    "compact": ("compact", True),
    "loose": ("compact", False),
    "uppercase": ("uppercase", True),
    "lowercase": ("uppercase", False),
}
_DEFAULT = ["short", "loose", "lowercase"]


def _apply(words: list[str], settings: Settings) -> None:
    """Act on the first option, and take it off the list."""
    word = words.pop(0).lower()
    if word in _PRECISIONS and words and words[0].lower() in _NOTATIONS:
        word += words.pop(0).lower()
    length = "short" if word.startswith("short") else "long"
    if word in (length, *(length + notation for notation in _NOTATIONS)):
        settings.name, settings.mode = word, word.removeprefix(length) or "fixed"
        settings.precision = _PRECISIONS[length]
    elif word in ("+", "plus"):
        signs = words.pop(0) if words and len(words[0]) == 3 else ""
        settings.name, settings.mode, settings.signs = word + signs, "+", signs or "+- "
    elif word in _MODES:
        settings.name = settings.mode = word
    elif word in _SWITCHES:
        setattr(settings, *_SWITCHES[word])
    elif word != "default":
        raise OctaveError(f"format: unrecognized format state '{word}'")


@builtin("format")
def format_(*options: Value, nargout: int, session: Interpreter) -> Value:
    """format
    format option ...
    [name, spacing, letters] = format

    Choose how numbers print: short or long, either with e, g or eng; bank, rat, hex, bit, + or
    free; compact or loose; uppercase or lowercase. With no option, go back to the defaults.

    Example: format long
    """
    settings = session.state(Settings)
    if nargout:
        if options:
            warn("format: cannot query and set format at the same time, ignoring set operation")
        spacing = "compact" if settings.compact else "loose"
        return settings.name, spacing, "uppercase" if settings.uppercase else "lowercase"
    words = [text(option, "format: each option must be a string") for option in options]
    if not words or "default" in map(str.lower, words):
        words += _DEFAULT
    changed = copy(settings)  # a wrong option leaves the format as it was
    while words:
        _apply(words, changed)
    vars(settings).update(vars(changed))
    return None


def _checked(who: str, value: Value, limits: tuple[int, int] | None) -> int:
    if limits is None:
        complaint = f"{who}: argument must be a logical value"
    else:
        complaint = f"{who}: argument must be an integer value"
    if is_char(value):
        raise OctaveError(complaint)
    if limits is None:
        return bool(number(value, complaint))
    whole = integer(value, complaint)
    if whole < limits[0]:
        raise OctaveError(f"{who}: arg must be greater than {limits[0]}")
    if whole > limits[1]:
        raise OctaveError(f"{who}: arg must be less than or equal to {limits[1]}")
    return whole


def declare_setting(
    who: str, meaning: str, limits: tuple[int, int] | None = None, attribute: str = ""
) -> None:
    """A whole number within `limits`, or without them a switch."""
    attribute = attribute or who
    help = f"""value = {who} ()
    old = {who} (new)
    old = {who} (new, "local")

    Get or set {meaning}. With "local", the old value returns when the calling function ends.

    Example: {who} ()
    """

    @builtin(who, help=help)
    def setting(
        new: Value = None, scope: Value = None, *, nargout: int, session: Interpreter
    ) -> Value:
        settings = session.state(Settings)
        old = getattr(settings, attribute)
        if new is None:
            return old
        checked = _checked(who, new, limits)
        if scope is not None:
            if not isinstance(scope, str) or scope != "local":
                raise OctaveError(f'{who}: second argument must be "local"')
            session.frame.on_exit(partial(setattr, settings, attribute, old))
        setattr(settings, attribute, checked)
        return old if nargout else None


declare_setting("output_precision", "the significant digits that print", (0, 16), "precision")
declare_setting("struct_levels_to_print", "how deep nested structs print", (-1, 2**31 - 1))
declare_setting("fixed_point_format", "whether a matrix prints with a common scale factor")
declare_setting("print_empty_dimensions", "whether an empty matrix prints with its size")
declare_setting("print_struct_array_contents", "whether a struct array prints its values")
declare_setting("split_long_rows", "whether a wide matrix prints as blocks of columns")


@builtin("terminal_size")
def terminal_size(new: Value = None, *, nargout: int, session: Interpreter) -> Value:
    """size = terminal_size ()
    old = terminal_size ([rows, columns])

    Get or set the size of the window that output is laid out for, in characters.

    Example: terminal_size ()
    """
    settings = session.state(Settings)
    old = np.array([settings.height, settings.width], float)
    if new is None:
        return old
    size = integers(new, "terminal_size: argument must be a 2-element array")
    if len(size) != 2:
        raise invalid_call("terminal_size")
    if min(size) < 1:
        raise OctaveError("terminal_size: rows and columns must be positive integers")
    settings.height, settings.width = size
    return old if nargout else None
