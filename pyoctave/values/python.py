"""Values to and from what a Python program would use."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pyoctave.values.convert import (
    array,
    cell,
    char_rows,
    from_unicode,
    items,
    simplify,
    sparse,
    to_unicode,
)
from pyoctave.values.kinds import CLASS_NAMES, is_char, is_empty, is_vector
from pyoctave.values.model import (
    DOUBLE,
    EMPTY,
    SINGLE,
    Compact,
    FunctionHandle,
    Object,
    Sparse,
    StructArray,
    Value,
)


def from_python(item: Any, handle: Callable[[Any], FunctionHandle]) -> Value:
    """`handle` turns a Python callable into a value."""
    if type(item) is float or isinstance(item, (bool, FunctionHandle, Object)):
        return item
    if isinstance(item, (np.ndarray, np.generic)) and not isinstance(item, str):
        return _from_array(np.asarray(item), handle)
    if isinstance(item, (int, complex)):
        return simplify(item if isinstance(item, complex) else float(item))
    if isinstance(item, (str, bytes)):
        return from_unicode(str(item)) if isinstance(item, str) else item.decode("latin-1")
    if item is None:
        return EMPTY
    if isinstance(item, Mapping):
        return {from_unicode(str(key)): from_python(each, handle) for key, each in item.items()}
    if isinstance(item, (list, range)) and (numbers := _as_numbers(item)) is not None:
        return simplify(numbers)
    if isinstance(item, (list, tuple)):
        return cell([from_python(each, handle) for each in item])
    if hasattr(item, "tocsc"):
        return sparse(item.tocsc(copy=True))
    if hasattr(item, "__array__"):
        return _from_array(np.asarray(item), handle)
    if callable(item):
        return handle(item)
    raise TypeError(f"Octave has no value for a Python {type(item).__name__}")


def _as_numbers(nested: Any) -> Any:
    """A list of numbers, or of equally long such lists, as an array; None for any other."""
    boxed = np.array(nested, object) if not any(isinstance(x, np.ndarray) for x in nested) else None
    if boxed is None or not all(
        isinstance(x, (int, float, complex, np.number)) for x in boxed.flat
    ):
        return None
    numbers = np.array(nested)
    return (
        EMPTY
        if not numbers.size
        else numbers
        if numbers.dtype.kind in "bc"
        else numbers.astype(DOUBLE)
    )


def _from_array(elements: Any, handle: Callable[[Any], FunctionHandle]) -> Value:
    """A read-only view, so that Octave code copies before it writes. A 1-D array is a column."""
    if elements.ndim == 1:
        elements = elements[:, None]
    if elements.dtype.kind in "OUS":
        contents = elements.ravel(order="F").tolist()
        return cell([from_python(each, handle) for each in contents], elements.shape)
    if elements.dtype == np.float16:
        elements = elements.astype(SINGLE)
    native = np.dtype(elements.dtype.name)
    if native not in CLASS_NAMES:
        raise TypeError(f"Octave has no class for NumPy's {elements.dtype}")
    view = np.require(elements, native, "A").view(native)
    view.flags.writeable = False
    return simplify(view)


def to_python(value: Value, function: Callable[[FunctionHandle], Any], own: bool = False) -> Any:
    """`function` turns a handle into a Python callable. `own` says that the value is unshared."""
    if is_char(value):
        lines = [to_unicode(str(line)) for line in char_rows(value)]
        return lines if len(lines) > 1 else "".join(lines)
    if type(value) is dict:
        return {to_unicode(key): to_python(each, function) for key, each in value.items()}
    if type(value) is Sparse:
        return value.matrix.copy()
    if isinstance(value, Compact):
        return value.full()
    if isinstance(value, FunctionHandle):
        return function(value)
    if type(value) is StructArray or type(value) is np.ndarray and value.dtype.kind == "O":
        contents = [to_python(each, function) for each in items(value)]
        return (
            contents if is_vector(value) or is_empty(value) else cell(contents, array(value).shape)
        )
    if type(value) is np.ndarray:
        if value.size == 1:
            return value.flat[0]
        view = value.view()  # the workspace may share it, so Python must copy before it writes
        view.flags.writeable = own
        return view
    return value
