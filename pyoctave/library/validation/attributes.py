"""`validateattributes` and `validatestring`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyoctave.errors import OctaveError, invalid_call
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import number, text, texts
from pyoctave.values.convert import items, numeric
from pyoctave.values.kinds import (
    class_of,
    count_of,
    is_cell,
    is_cellstr,
    is_char,
    is_empty,
    is_vector,
    kind_of,
    shape_of,
    shape_text,
)
from pyoctave.values.model import Array, Object, Sparse, Value

_CATEGORIES = {"numeric": "fciu", "float": "fc", "integer": "iu"}


def _is_diagonal(value: Value) -> bool:
    if kind_of(value) in "OVS" or len(shape_of(value)) > 2:
        return False
    rows, columns = np.nonzero(numeric(value))
    return bool((rows == columns).all())


_FORMS: dict[str, Callable[[Value], bool]] = {
    "2d": lambda value: len(shape_of(value)) == 2,
    "3d": lambda value: len(shape_of(value)) <= 3,
    "column": lambda value: shape_of(value)[1:] == (1,),
    "row": lambda value: shape_of(value)[:-1] == (1,),
    "scalar": lambda value: count_of(value) == 1,
    "vector": is_vector,
    "square": lambda value: shape_of(value) == shape_of(value)[:1] * 2,
    "diag": _is_diagonal,
    "nonempty": lambda value: not is_empty(value),
    "nonsparse": lambda value: type(value) is not Sparse,
    "real": lambda value: kind_of(value) in "fiubS",
}

# What must hold throughout the elements, taken in column-major order.
_ELEMENTS: dict[str, Callable[[Array], Any]] = {
    "binary": lambda x: (x == 0) | (x == 1),
    "even": lambda x: x.real % 2 == 0,
    "odd": lambda x: x.real % 2 == 1,
    "integer": lambda x: np.round(x) == x,
    "finite": np.isfinite,
    "nonnan": lambda x: x == x,
    "nonnegative": lambda x: ~(x < 0),
    "nonzero": lambda x: x != 0,
    "positive": lambda x: ~(x <= 0),
    "decreasing": lambda x: (x == x).all() & (x[1:] < x[:-1]).all(),
    "increasing": lambda x: (x == x).all() & (x[1:] > x[:-1]).all(),
    "nondecreasing": lambda x: (x == x).all() & (x[1:] >= x[:-1]).all(),
    "nonincreasing": lambda x: (x == x).all() & (x[1:] <= x[:-1]).all(),
}

# The count, its name in the identifier, and its name in the message.
_COUNTS: dict[str, tuple[Callable[[Value], int], str, str]] = {
    "numel": (count_of, "numel", "elements"),
    "nrows": (lambda value: shape_of(value)[0], "numrows", "rows"),
    "ncols": (lambda value: shape_of(value)[1], "numcols", "columns"),
    "ndims": (lambda value: len(shape_of(value)), "numdims", "dimensions"),
}

# The comparison, its name in the identifier, and its name in the message.
BOUNDS: dict[str, tuple[Callable[[Any, Any], Array], str, str]] = {
    ">": (np.greater, "greater", "greater than"),
    ">=": (np.greater_equal, "greater-equal", "greater than or equal to"),
    "<": (np.less, "less", "less than"),
    "<=": (np.less_equal, "less-equal", "less than or equal to"),
}


def _context(arguments: Sequence[Value], who: str) -> tuple[str, str, int]:
    """The optional function name, variable name and argument position."""
    position = 0
    if arguments and not is_char(arguments[-1]):
        position = int(number(arguments[-1], f"{who}: the position must be a positive integer"))
        if position < 0:
            raise OctaveError(f"{who}: the position must be a positive integer")
        arguments = arguments[:-1]
    if len(arguments) > 2:
        raise invalid_call(who)
    names = [
        text(name, f"{who}: function and variable names must be strings") for name in arguments
    ]
    function, variable = [*names, "", ""][:2]
    return function, variable, position


def _has_class(value: Value, name: str) -> bool:
    if isinstance(value, Object):
        return value.is_a(name)
    return class_of(value) == name or kind_of(value) in _CATEGORIES.get(name, "")


def _fault_against(value: Value, name: str, operand: Value) -> tuple[str, str] | None:
    """The end of the message and the identifier, if an attribute with an operand does not hold."""
    if name == "size":
        wanted, shape = numeric(operand, "validateattributes").ravel().tolist(), shape_of(value)
        padded = shape + (1,) * (len(wanted) - len(shape))
        if len(padded) == len(wanted) and all(w != w or w == n for w, n in zip(wanted, padded)):
            return None
        described = "x".join("N" if length != length else f"{length:g}" for length in wanted)
        return f"be of size {described} but was {shape_text(shape)}", "incorrect-size"
    limit = number(operand, f"validateattributes: the value for {name} must be a real scalar")
    if name in _COUNTS:
        count, label, words = _COUNTS[name]
        return None if count(value) == limit else (f"have {limit:g} {words}", f"incorrect-{label}")
    compare, label, words = BOUNDS[name]
    if compare(numeric(value, "validateattributes"), limit).all():
        return None
    return f"be {words} {limit:f}", f"expected-{label}"


@builtin("validateattributes")
def validateattributes(value: Value, classes: Value, attributes: Value, *context: Value) -> None:
    """validateattributes (x, classes, attributes)
    validateattributes (x, classes, attributes, position)
    validateattributes (x, classes, attributes, function, variable, position)

    Raise an error unless X has one of the classes and all the attributes. The classes may include
    "numeric", "float" and "integer". The attributes are 2d, 3d, row, column, vector, scalar,
    square, diag, nonempty, nonsparse, real, binary, even, odd, integer, finite, nonnan,
    nonnegative, nonzero, positive, increasing, decreasing, nonincreasing and nondecreasing, and,
    each followed by a value, size, numel, nrows, ncols, ndims, >, >=, < and <=.

    Example: validateattributes (3, {"numeric"}, {"scalar", ">=", 1})
    """
    if not is_cellstr(classes):
        raise OctaveError(
            "validateattributes: CLASSES must be a cell array of strings", "Octave:invalid-type"
        )
    if not is_cell(attributes):
        raise OctaveError(
            "validateattributes: ATTRIBUTES must be a cell array", "Octave:invalid-type"
        )
    function, subject, position = _context(context, "validateattributes")
    if position:
        subject = f"{subject} (argument #{position})" if subject else f"input {position}"
    start = f"{function + ': ' if function else ''}{subject or 'input'} must"
    names = texts(classes, "")
    if names and not any(_has_class(value, name) for name in names):
        raise OctaveError(
            f"{start} be of class:\n\n  {' '.join(sorted(set(names)))}\n\n"
            f"but was of class {class_of(value)}",
            "Octave:invalid-type",
        )
    remaining = iter(items(attributes))
    for attribute in remaining:
        name = text(attribute, "validateattributes: an attribute's name must be a string").lower()
        fault: tuple[str, str] | None = (f"be {attribute}", f"expected-{name}")
        if name in _FORMS:
            fault = None if _FORMS[name](value) else fault
        elif name in _ELEMENTS:
            elements = numeric(value, "validateattributes").ravel(order="F")
            fault = None if _ELEMENTS[name](elements).all() else fault
        elif name not in (*_COUNTS, *BOUNDS, "size"):
            raise OctaveError(
                f"validateattributes: unknown ATTRIBUTE {attribute}", "Octave:invalid-input-arg"
            )
        elif (operand := next(remaining, None)) is None:
            raise OctaveError(f"validateattributes: the attribute {name} needs a value")
        else:
            fault = _fault_against(value, name, operand)
        if fault:
            raise OctaveError(f"{start} {fault[0]}", f"Octave:{fault[1]}")


@builtin("validatestring")
def validatestring(given: Value, choices: Value, *context: Value) -> Value:
    """choice = validatestring (s, choices)
    choice = validatestring (s, choices, function, variable, position)

    The choice that starts with S, in any case. It is an error if there is none, or if there are
    several and the shortest does not start all the others.

    Example: validatestring ("lin", {"linear", "cubic"})
    """
    if not isinstance(given, str) or not given:
        raise OctaveError("validatestring: STR must be a single character string")
    if not is_cellstr(choices):
        raise OctaveError("validatestring: STRARRAY must be a cellstr")
    function, variable, position = _context(context, "validatestring")
    names = texts(choices, "")
    found = [name for name in names if name.lower().startswith(given.lower())]
    shortest = min(found, key=len, default="")
    if found and all(name.lower().startswith(shortest.lower()) for name in found):
        return shortest
    notes = [f"variable {variable}"] * bool(variable) + [f"argument #{position}"] * bool(position)
    subject = f"'{given}' ({', '.join(notes)})" if notes else f"'{given}'"
    fault = "matches multiple possible values:" if found else "does not match any of"
    listed = ", ".join(f"'{name}'" for name in found or names)
    raise OctaveError(f"{function or 'validatestring'}: {subject} {fault}\n{listed}".rstrip())
