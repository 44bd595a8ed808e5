"""Interpolation on a rectangular grid of any number of dimensions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np

from pyoctave.errors import OctaveError, invalid_call
from pyoctave.library.interpolation.piecewise import locate
from pyoctave.library.interpolation.splines import monotone_slopes, spline_slopes
from pyoctave.library.numerical import in_precision_of, require_room
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integer
from pyoctave.values.convert import array, cast, doubles
from pyoctave.values.kinds import count_of, is_integer, is_vector, kind_of
from pyoctave.values.model import NA, Array, Value


def _convolution_slopes(x: Array, y: Array) -> Array:
    """The slopes with which a Hermite cubic is Keys's cubic convolution, per step of the grid."""
    edge: Any = min(x.size - 1, 2)
    return np.gradient(y, axis=0, edge_order=edge)


_SLOPES: dict[str, Callable[[Array, Array], Array]] = {
    "cubic": _convolution_slopes,
    "pchip": monotone_slopes,
    "spline": spline_slopes,
}
_METHODS = ("linear", "nearest", *_SLOPES)

Term = tuple[int, Array, Any]  # the order of derivative, the grid index, and the weight


def _terms(axis: Array, x: Array, method: str) -> list[Term]:
    """What the points draw on along one axis."""
    cells = locate(axis, x)
    widths = np.diff(axis)[cells]
    t = (x - axis[cells]) / widths
    if method == "nearest":
        return [(0, cells + (t >= 0.5), 1.0)]
    if method == "linear":
        return [(0, cells, 1 - t), (0, cells + 1, t)]
    rise, bulge = t * t * (3 - 2 * t), t * (1 - t) * (1 if method == "cubic" else widths)
    values = [(0, cells, 1 - rise), (0, cells + 1, rise)]
    return [*values, (1, cells, bulge * (1 - t)), (1, cells + 1, -bulge * t)]


def _derivatives(axes: Sequence[Array], values: Array, method: str) -> dict[tuple[int, ...], Array]:
    """The values and their mixed derivatives, by the order (0 or 1) along each axis."""
    plain, *mixed = product((0, 1) if method in _SLOPES else (0,), repeat=len(axes))
    tables = {plain: values}
    for orders in mixed:
        estimates = []
        # Only pchip's slopes depend on which axis comes last.
        for last in np.flatnonzero(orders)[: None if method == "pchip" else 1]:
            moved = tables[*orders[:last], 0, *orders[last + 1 :]].swapaxes(0, last)
            slopes = _SLOPES[method](axes[last], moved.reshape(len(moved), -1))
            estimates.append(slopes.reshape(moved.shape).swapaxes(0, last))
        tables[orders] = np.mean(estimates, axis=0)
    return tables


def _interpolate(
    axes: Sequence[Array], values: Array, points: Sequence[Array], method: str
) -> Array:
    """A tensor product of one-dimensional rules. The points' coordinates broadcast together."""
    tables = _derivatives(axes, values, method)
    total: Any = 0.0
    for terms in product(*[_terms(axis, x, method) for axis, x in zip(axes, points)]):
        orders, indices, weights = zip(*terms)
        part = tables[orders][indices]
        for weight in weights:
            part *= weight
        total += part
    return total


def _split_options(who: str, arguments: Sequence[Value]) -> tuple[list[Value], str, Value]:
    """The arrays, the method, and the value outside the grid if one is given."""
    count = next((k for k, each in enumerate(arguments) if isinstance(each, str)), len(arguments))
    name, *rest = arguments[count:] or ["linear"]
    if not count or len(rest) > 1:
        raise invalid_call(who)
    if rest and (count_of(rest[0]) != 1 or kind_of(rest[0]) not in "fciub"):
        raise OctaveError(f"{who}: EXTRAP must be a numeric scalar")
    methods = [method for method in _METHODS if method.startswith(name.lower().lstrip("*"))]
    if len(methods) != 1:
        raise OctaveError(f"{who}: METHOD must be one of {', '.join(_METHODS)}")
    return list(arguments[:count]), methods[0], rest[0] if rest else None


def _axes(who: str, given: Sequence[Array], values: Array) -> tuple[list[Array], Array]:
    """The increasing coordinates along each dimension, and the values in that order."""
    axes = []
    for number, (grid, length) in enumerate(zip(given, values.shape)):
        if grid.shape == values.shape:
            grid = np.moveaxis(grid, number, 0).reshape(length, -1)[:, 0]
        elif grid.size != length:
            names = "X and Y size must match the dimensions of Z"
            raise OctaveError(f"{who}: {names if who == 'interp2' else 'dimensional mismatch'}")
        axis = grid.ravel().real
        if axis[0] > axis[-1]:
            axis, values = axis[::-1], np.flip(values, number)
        if not (np.diff(axis) > 0).all():
            name = "YXZ"[number] if who != "interpn" else f"X{number + 1}"
            raise OctaveError(f"{who}: {name} must be strictly monotonic")
        axes.append(axis)
    return axes, values


def _points(who: str, given: Sequence[Array]) -> Sequence[Array]:
    """Arrays of one size are scattered points; other vectors span a grid."""
    if len({each.shape for each in given}) == 1:
        return given
    if who == "interp2":
        sizes = {each.shape for each in given if each.size != 1}
        if len(sizes) == 1:
            return given
        if not all(map(is_vector, given)) or len({shape.index(1) for shape in sizes}) == 1:
            raise OctaveError("interp2: XI and YI must be matrices of equal size")
    if not all(each.size == max(each.shape) for each in given):
        raise OctaveError(f"{who}: the coordinates of the points must be of equal size")
    return np.meshgrid(*given, indexing="ij", sparse=True)


def _on_grid(who: str, arguments: Sequence[Value], dimensions: int = 0) -> Value:
    """With `dimensions` given, the first two coordinates are in meshgrid's order."""
    arrays, method, outside = _split_options(who, arguments)
    first = doubles(arrays[0], who)
    n = dimensions or (1 if is_vector(first) else first.ndim)
    if not dimensions and len(arrays) > 2 and len(arrays) != n + 1:
        n = len(arrays) // 2
    is_refinement = len(arrays) == 1 or (len(arrays) == 2 and count_of(arrays[1]) == 1)
    if not is_refinement and len(arrays) not in (n + 1, 2 * n + 1):
        raise invalid_call(who)
    source = arrays[n] if len(arrays) == 2 * n + 1 else arrays[0]
    values = doubles(source, who).ravel() if n == 1 else doubles(source, who)
    if values.ndim != n or min(values.shape) < 2:
        name = "Z" if who == "interp2" else "V"
        raise OctaveError(
            f"{who}: {name} must be a numeric {n}-D {'matrix' if n == 2 else 'array'}"
        )

    def coordinates(given: Sequence[Value]) -> list[Array]:
        ordered = [given[1], given[0], *given[2:]] if dimensions else given
        return [doubles(each, who).real for each in ordered]

    axes = [np.arange(1.0, length + 1) for length in values.shape]
    if len(arrays) == 2 * n + 1:
        axes, values = _axes(who, coordinates(arrays[:n]), values)
    points: Sequence[Array]
    if is_refinement:
        parts = 2 ** min(integer([*arrays, 1.0][1], f"{who}: N must be an integer"), 64)
        require_room(*(int((length - 1) * parts) for length in values.shape))
        finer = [1 + np.arange((length - 1) * parts + 1) / parts for length in values.shape]
        points = np.meshgrid(*finer, indexing="ij", sparse=True)
    else:
        points = _points(who, coordinates(arrays[-n:]))
    result = _interpolate(axes, values, points, method)
    if outside is not None or method != "spline":
        missing = complex(NA, NA) if values.dtype.kind == "c" else NA
        for axis, x in zip(axes, points):
            if (beyond := (x < axis[0]) | (x > axis[-1])).any():
                result = np.where(
                    beyond, missing if outside is None else doubles(outside).item(), result
                )
    if is_integer(source):
        return cast(result, array(source).dtype)
    return in_precision_of(result, *arrays)


@builtin("interp2")
def interp2(*arguments: Value) -> Value:
    """zi = interp2 (x, y, z, xi, yi)
    zi = interp2 (z, xi, yi)
    zi = interp2 (z, n)
    zi = interp2 (..., method, extrap)

    Interpolate the matrix z, whose columns lie at x and rows at y, at the points xi, yi, or on a
    grid halved n times. The method is "linear", "nearest", "cubic", "pchip" or "spline". Points
    outside give extrap or NA, but a spline extrapolates.

    Example: interp2 ([1 2; 3 5], 1.5, 1.5)
    """
    return _on_grid("interp2", arguments, 2)


@builtin("interp3")
def interp3(*arguments: Value) -> Value:
    """vi = interp3 (x, y, z, v, xi, yi, zi)
    vi = interp3 (v, xi, yi, zi)
    vi = interp3 (v, n)
    vi = interp3 (..., method, extrap)

    As interp2, for a three-dimensional array laid out as by meshgrid.

    Example: interp3 (reshape (1:8, 2, 2, 2), 1.5, 1.5, 1.5)
    """
    return _on_grid("interp3", arguments, 3)


@builtin("interpn")
def interpn(*arguments: Value) -> Value:
    """vi = interpn (x1, x2, ..., v, y1, y2, ...)
    vi = interpn (v, y1, y2, ...)
    vi = interpn (v, n)
    vi = interpn (..., method, extrap)

    As interp2, for an array of any number of dimensions laid out as by ndgrid.

    Example: interpn (magic (3), 1.5, 2.5)
    """
    return _on_grid("interpn", arguments)
