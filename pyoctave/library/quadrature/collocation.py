"""Orthogonal collocation."""

from __future__ import annotations

import numpy as np
from numpy.polynomial import legendre

from pyoctave.errors import OctaveError
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integer, text
from pyoctave.values.model import Value

_ENDS = {"l": 0.0, "left": 0.0, "r": 1.0, "right": 1.0}


@builtin("colloc")
def colloc(n: Value, *ends: Value) -> Value:
    """[r, A, B, q] = colloc (n)
    [r, A, B, q] = colloc (n, "left", "right")

    The n Gauss-Legendre points in (0, 1), with either end if it is named. From a polynomial's
    values there, A gives its derivative, B its second derivative, and q its integral.

    Example: [r, A] = colloc (2)
    """
    count = integer(n, "colloc: N must be a scalar")
    complaint = 'colloc: string argument must be "l" or "r"'
    names = [text(end, complaint).lower() for end in ends]
    if not set(names) <= _ENDS.keys():
        raise OctaveError(complaint)
    if count < 0 or not count + len(names):
        raise OctaveError('colloc: total number of roots (N + "l" + "r") must be >= 1')
    nodes = legendre.leggauss(count)[0] if count else np.zeros(0)
    points = np.unique([*(nodes + 1) / 2, *(_ENDS[name] for name in names)])
    gaps = points[:, None] - points + np.eye(points.size)
    products = gaps.prod(axis=1)
    first = products[:, None] / products / gaps
    first -= np.diag(first.sum(axis=1))
    moments = np.eye(points.size, 1)
    weights = np.linalg.solve(legendre.legvander(2 * points - 1, points.size - 1).T, moments)
    return points[:, None], first, first @ first, weights
