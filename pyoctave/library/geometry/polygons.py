"""Polygons, rectangles and rotations."""

from __future__ import annotations

from math import pi

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.library.numerical import in_precision_of, vector
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import axis_of, number, with_axis
from pyoctave.values.convert import doubles
from pyoctave.values.model import Value


@builtin("inpolygon")
def inpolygon(x: Value, y: Value, corner_x: Value, corner_y: Value) -> Value:
    """[in, on] = inpolygon (x, y, xv, yv)

    Whether each point lies in the polygon with the corners xv, yv, its edge included, and whether
    it lies on the edge. NaN separates loops; a hole runs the other way round.

    Example: inpolygon ([0.5 2], [0.5 2], [0 1 1 0], [0 0 1 1])
    """
    px, py = doubles(x, "inpolygon"), doubles(y, "inpolygon")
    if px.shape != py.shape or "c" in (px.dtype.kind, py.dtype.kind):
        raise OctaveError("inpolygon: X and Y must be real arrays of the same size")
    complaint = "inpolygon: XV and YV must be real vectors of the same size"
    xs, ys = vector(corner_x, complaint), vector(corner_y, complaint)
    if xs.size != ys.size:
        raise OctaveError(complaint)
    winding, on = np.zeros(px.shape, np.int32), np.zeros(px.shape, bool)
    for loop in np.split(np.column_stack([xs, ys]).real, np.flatnonzero(np.isnan(xs + ys))):
        corners = loop[~np.isnan(loop).any(axis=1)].tolist()
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1]):
            side = (x1 - x0) * (py - y0) - (px - x0) * (y1 - y0)
            if y0 < y1:
                winding += (y0 <= py) & (py < y1) & (side > 0)
            else:
                winding -= (y1 <= py) & (py < y0) & (side < 0)
            if (in_line := side == 0).any():
                on |= in_line & ((px - x0) * (px - x1) <= 0) & ((py - y0) * (py - y1) <= 0)
    return (winding != 0) | on, on


@builtin("polyarea")
def polyarea(x: Value, y: Value, dim: Value = None) -> Value:
    """a = polyarea (x, y)
    a = polyarea (x, y, dim)

    The area of the polygon whose corners are in each column of x and y, or along dim.

    Example: polyarea ([0 2 2 0], [0 0 1 1])
    """
    xs, ys = doubles(x, "polyarea"), doubles(y, "polyarea")
    if xs.shape != ys.shape:
        raise OctaveError("polyarea: X and Y must have the same shape")
    axis = axis_of(dim, xs.shape, "polyarea")
    xs, ys = with_axis(xs, axis), with_axis(ys, axis)
    doubled = (xs * (np.roll(ys, -1, axis) - np.roll(ys, 1, axis))).sum(axis, keepdims=True)
    return in_precision_of(abs(doubled) / 2, x, y)


@builtin("rectint")
def rectint(a: Value, b: Value) -> Value:
    """areas = rectint (a, b)

    The area that each rectangle of a shares with each of b. A row is [x, y, width, height], or a
    corner and sizes in more dimensions.

    Example: rectint ([0 0 2 2], [1 1 2 2])
    """
    first, second = doubles(a, "rectint"), doubles(b, "rectint")
    if first.ndim != 2 or second.ndim != 2:
        raise OctaveError("rectint: A and B must be 2-D arrays")
    if first.shape[1] != second.shape[1] or first.shape[1] % 2:
        raise OctaveError("rectint: A and B must have the same, even number of columns")
    (corner, size), (other, other_size) = np.split(first[:, None], 2, -1), np.split(second, 2, -1)
    overlaps = np.minimum(corner + size, other + other_size) - np.maximum(corner, other)
    return in_precision_of(np.maximum(overlaps, 0).prod(axis=-1), a, b)


def declare_rotation(who: str, first: int, second: int) -> None:
    @builtin(
        who,
        help=f"T = {who} (angle)\n\nThe 3x3 matrix that turns a column vector anticlockwise about"
        f" the {who[-1]} axis, by an angle in degrees.\n\nExample: {who} (90)",
    )
    def rotation(degrees: Value) -> Value:
        angle = number(degrees, f"{who}: ANGLE must be a real scalar") * pi / 180
        matrix = np.eye(3)
        matrix[first, first] = matrix[second, second] = np.cos(angle)
        matrix[first, second], matrix[second, first] = -np.sin(angle), np.sin(angle)
        return in_precision_of(matrix, degrees)


declare_rotation("rotx", 1, 2)
declare_rotation("roty", 2, 0)
declare_rotation("rotz", 0, 1)
