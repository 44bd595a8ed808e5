"""The associated Legendre functions."""

from __future__ import annotations

from math import sqrt

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.library.numerical import flat, require_room
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integer, text
from pyoctave.values.kinds import is_vector, shape_of
from pyoctave.values.model import Value


@builtin("legendre")
def legendre(n: Value, x: Value, normalization: Value = "unnorm") -> Value:
    """p = legendre (n, x)
    p = legendre (n, x, normalization)

    The associated Legendre functions of degree n: a row for each order from 0 to n, and a column
    for each x. The normalization is "unnorm", "sch" for Schmidt's, or "norm" for a unit integral of
    the square.

    Example: legendre (2, [0 0.5 1])
    """
    complaint = "legendre: N must be a real non-negative integer"
    if (degree := integer(n, complaint)) < 0:
        raise OctaveError(complaint)
    at = flat(x, "legendre")
    if at.dtype.kind == "c" or (abs(at) > 1).any():
        raise OctaveError("legendre: X must be real-valued vector in the range -1 <= X <= 1")
    complaint = 'legendre: NORMALIZATION option must be "unnorm", "norm", or "sch"'
    if (kind := text(normalization, complaint).lower()) not in ("unnorm", "norm", "sch"):
        raise OctaveError(complaint)
    require_room(degree, at.size)
    # Each order starts at the degree equal to it, and climbs by the three-term recurrence.
    orders = np.arange(degree + 1.0)[:, None]
    rises = 1 - 2 * orders if kind == "unnorm" else np.sqrt(1 - 0.5 / orders)
    factors = rises * np.sqrt(1 - at * at)
    factors[0] = 1
    values, older = np.cumprod(factors, axis=0), np.zeros_like(factors)
    for level in range(1, degree + 1):
        m = orders[:level]
        ahead, behind = level - m, level + m - 1
        if kind != "unnorm":
            ahead, behind = np.sqrt(ahead * (level + m)), np.sqrt(behind * (level - m - 1))
        climbed = ((2 * level - 1) * at * values[:level] - behind * older[:level]) / ahead
        older[:level], values[:level] = values[:level], climbed
    if kind != "unnorm":
        values *= sqrt(degree + 0.5) if kind == "norm" else np.where(orders, sqrt(2), 1)
    return values if is_vector(x) else values.reshape((degree + 1, *shape_of(x)), order="F")
