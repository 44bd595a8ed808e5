"""Sample surfaces, which are drawn or returned as grids."""

from __future__ import annotations

import numpy as np

from pyoctave.errors import invalid_call
from pyoctave.library.graphics.calls import Call, command
from pyoctave.library.graphics.surfaces import surface_plot
from pyoctave.runtime.registry import builtin
from pyoctave.values.model import Array

Grids = tuple[Array, ...]


def _drawn_or_returned(call: Call, *grids: Array) -> Grids | None:
    call.done()
    if call.nargout:
        return grids
    surface_plot(call.on("surf", *grids))
    return None


def _count(call: Call) -> int:
    given = call.data(most=1)
    return call.count(given[0], "N") if given else 20


def _unit_sphere(count: int) -> Grids:
    turn, tilt = np.meshgrid(
        np.linspace(0, 2 * np.pi, count + 1), np.linspace(-np.pi / 2, np.pi / 2, count + 1)
    )
    return np.cos(tilt) * np.cos(turn), np.cos(tilt) * np.sin(turn), np.sin(tilt)


@builtin("sphere")
@command
def sphere(call: Call) -> Grids | None:
    """sphere (n)
    [x, y, z] = sphere (n)

    Draw the unit sphere with n by n faces, 20 by default, or return its grid.

    Example: [x, y, z] = sphere (30); surf (2 * x, y, z); axis equal
    """
    return _drawn_or_returned(call, *_unit_sphere(_count(call)))


@builtin("ellipsoid")
@command
def ellipsoid(call: Call) -> Grids | None:
    """ellipsoid (xc, yc, zc, xr, yr, zr, n)
    [x, y, z] = ellipsoid (...)

    Draw an ellipsoid with this centre and these radii, or return its grid.

    Example: ellipsoid (0, 0, 0, 3, 2, 1); axis equal
    """
    numbers = call.data(6, 6)
    if any(each.size != 1 for each in numbers):
        raise invalid_call("ellipsoid")
    parts = zip(numbers[:3], numbers[3:], _unit_sphere(_count(call)))
    return _drawn_or_returned(call, *(centre + radius * unit for centre, radius, unit in parts))


@builtin("cylinder")
@command
def cylinder(call: Call) -> Grids | None:
    """cylinder (radii, n)
    [x, y, z] = cylinder (radii, n)

    Draw a surface of revolution of height 1 with n faces around, or return its grid.

    Example: cylinder (2 + cos (0:0.3:6))
    """
    radii = (call.data(most=1) or [np.ones(2)])[0].reshape(-1, 1)
    radii = np.repeat(radii, 2, axis=0) if radii.size == 1 else radii
    turn, z = np.meshgrid(
        np.linspace(0, 2 * np.pi, _count(call) + 1), np.linspace(0, 1, radii.size)
    )
    return _drawn_or_returned(call, radii * np.cos(turn), radii * np.sin(turn), z)


def _sample_grid(call: Call, count: int, reach: float) -> Grids:
    given = call.data(most=2) or [np.array(count)]
    if given[0].size == 1 and len(given) == 1:
        given = [np.linspace(-reach, reach, call.count(given[0], "number of grid lines N", 2))]
    x, y = given[0], given[-1]
    if x.size == max(x.shape) and y.size == max(y.shape):
        return np.meshgrid(x, y)
    if x.shape != y.shape:
        raise call.error("X and Y must be vectors, or matrices of the same size")
    return x, y


def _heights(call: Call, x: Array, y: Array, z: Array) -> Grids | None:
    grids = _drawn_or_returned(call, x, y, z)
    return (z,) if call.nargout == 1 else grids


@builtin("peaks")
@command
def peaks(call: Call) -> Grids | None:
    """z = peaks (n)
    z = peaks (x, y)
    [x, y, z] = peaks (...)

    A sample function with three hills and three hollows, on n by n points from -3 to 3 (49 by
    default). With no outputs it is drawn.

    Example: contour (peaks (40))
    """
    x, y = _sample_grid(call, 49, 3)
    z = (
        3 * (1 - x) ** 2 * np.exp(-(x**2) - (y + 1) ** 2)
        - 10 * (x / 5 - x * x * x - (y * y) ** 2 * y) * np.exp(-(x**2) - y**2)
        - 1 / 3 * np.exp(-((x + 1) ** 2) - y**2)
    )
    return _heights(call, x, y, z)


@builtin("sombrero")
@command
def sombrero(call: Call) -> Grids | None:
    """z = sombrero (n)
    [x, y, z] = sombrero (n)

    sin (r) / r on n by n points from -8 to 8 (41 by default). With no outputs it is drawn.

    Example: mesh (sombrero (30))
    """
    x, y = _sample_grid(call, 41, 8)
    return _heights(call, x, y, np.sinc(np.hypot(x, y) / np.pi))
