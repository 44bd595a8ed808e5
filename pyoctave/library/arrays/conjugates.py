"""Putting complex numbers beside their conjugates."""

from __future__ import annotations

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import axis_of, number
from pyoctave.values.convert import floating
from pyoctave.values.kinds import is_empty
from pyoctave.values.model import EMPTY, Array, Value


@builtin("cplxpair")
def cplxpair(z: Value, tol: Value = EMPTY, dim: Value = None) -> Value:
    """y = cplxpair (z)
    y = cplxpair (z, tol, dim)

    Sort along DIM into conjugate pairs by real part, each with its negative imaginary part first,
    followed by the real numbers. TOL is the relative tolerance, by default 100 * eps.

    Example: cplxpair ([2, 1 + i, 1 - i])
    """
    elements = floating(z, "cplxpair")
    complaint = "cplxpair: TOL must be a scalar number in the range 0 <= TOL < 1"
    tolerance = 100 * np.finfo(elements.dtype).eps if is_empty(tol) else number(tol, complaint)
    if not 0 <= tolerance < 1:
        raise OctaveError(complaint)
    axis = axis_of(dim, elements.shape, "cplxpair")
    if axis >= elements.ndim:
        raise OctaveError("cplxpair: invalid dimension DIM")
    return np.apply_along_axis(_paired, axis, elements, tolerance) if elements.size else z


def _paired(line: Array, tolerance: float) -> Array:
    line = line[line.real.argsort(kind="stable")]
    is_real = np.abs(line.imag) <= tolerance * np.abs(line)
    waiting, pairs = line[~is_real], []
    while waiting.size:
        first, waiting = waiting[0], waiting[1:]
        distances = np.abs(waiting - first.conjugate())
        if not waiting.size or not distances.min() <= tolerance * abs(first):
            raise OctaveError("cplxpair: could not pair all complex numbers")
        pairs += sorted([first, waiting[distances.argmin()]], key=np.imag)
        waiting = np.delete(waiting, distances.argmin())
    return np.array([*pairs, *line[is_real].real], line.dtype)
