"""Arithmetic in the integer classes: results round to nearest and saturate."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from pyoctave.values.convert import cast
from pyoctave.values.model import DOUBLE, Array

Operation = Callable[[Any, Any], Any]

LIMITS = {
    np.dtype(f"{kind}{size}"): (-(256**size) // 2, 256**size // 2 - 1)
    if kind == "i"
    else (0, 256**size - 1)
    for kind in "iu"
    for size in (1, 2, 4, 8)
}

_EXACT_IN_DOUBLE = 2.0**52  # below this, a double holds every integer and every half
_JUST_UNDER_HALF = math.nextafter(0.5, 0)

# The numerator and denominator of the result, from those of the operands a/b and c/d.
_RATIOS: dict[Operation, Callable[[int, int, int, int], tuple[int, int]]] = {
    operator.add: lambda a, b, c, d: (a * d + c * b, b * d),
    operator.sub: lambda a, b, c, d: (a * d - c * b, b * d),
    operator.mul: lambda a, b, c, d: (a * c, b * d),
    operator.truediv: lambda a, b, c, d: (a * d, b * c),
}


def integer_arithmetic(operation: Operation, x: Array, y: Array, dtype: np.dtype[Any]) -> Array:
    """One of + - * / or ** on aligned real arrays, at least one of which has this dtype."""
    if x.size == 1 == y.size:
        return np.array(integer_scalar(operation, x.item(), y.item(), dtype), dtype, ndmin=2)
    whole = x.dtype == y.dtype
    if whole and dtype.itemsize < 8 and operation in (operator.add, operator.sub):
        wide = np.dtype(f"i{2 * dtype.itemsize}")
        return cast(operation(x.astype(wide), y.astype(wide)), dtype)
    first, second = x.astype(DOUBLE, copy=False), y.astype(DOUBLE, copy=False)
    estimate = operation(first, second)
    result = cast(estimate, dtype)
    if dtype.itemsize == 8 or (whole and operation is operator.pow):
        doubtful = (
            np.maximum(np.maximum(abs(first), abs(second)), abs(estimate)) >= _EXACT_IN_DOUBLE
        )
        if operation is operator.pow:
            doubtful |= second < 0
        pairs = zip(*(part[doubtful].tolist() for part in np.broadcast_arrays(x, y)))
        result[doubtful] = np.array(
            [integer_scalar(operation, *pair, dtype) for pair in pairs], dtype
        )
    return result


def integer_scalar(operation: Operation, x: float, y: float, dtype: np.dtype[Any]) -> int:
    """The same for two Python numbers: an int from an integer class, else a float or a bool."""
    least, most = LIMITS[dtype]
    result: float
    if operation is operator.pow:
        result = _power(x, y)
    elif most < _EXACT_IN_DOUBLE and y:
        result = operation(x, y)
    elif math.isfinite(x) and math.isfinite(y) and (y or operation is not operator.truediv):
        top, bottom = _RATIOS[operation](*x.as_integer_ratio(), *y.as_integer_ratio())
        result = (2 * abs(top) + abs(bottom)) // (2 * abs(bottom))
        result = result if (top < 0) == (bottom < 0) else -result
    else:
        result = float(operation(np.float64(x), np.float64(y)))
    if result <= least:
        return least
    if result >= most:
        return most
    if type(result) is int:
        return result
    return int(result + math.copysign(_JUST_UNDER_HALF, result)) if result == result else 0


def _power(base: float, exponent: float) -> float:
    if type(base) is int and type(exponent) is int and (exponent < 0 or abs(base) == 1):
        return base ** (exponent % 2) if abs(base) == 1 else 0
    if 0 <= exponent <= 64 and exponent % 1 == 0 and base % 1 == 0:
        return int(base) ** int(exponent)
    return float(np.float64(base) ** exponent)
