"""Slices and level surfaces of data on a three-dimensional grid."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import permutations

import numpy as np

from pyoctave.errors import OctaveError, invalid_call, unsupported
from pyoctave.graphics import access
from pyoctave.graphics.model import Graphic
from pyoctave.graphics.patches import patch_mesh
from pyoctave.library.graphics.calls import Call, command
from pyoctave.runtime.registry import builtin
from pyoctave.values.model import Array, Value

# A cube is cut into six tetrahedra, each a path from one corner to the opposite one.
_PATHS = np.array(
    [np.cumsum([[0, 0, 0], *order], axis=0) for order in permutations(np.eye(3, dtype=int))]
)
# With its corners sorted by value, and so many below the level: the edges under each triangle.
_CUTS = {
    1: [[(0, 1), (0, 2), (0, 3)]],
    2: [[(0, 2), (0, 3), (1, 3)], [(0, 2), (1, 3), (1, 2)]],
    3: [[(0, 3), (1, 3), (2, 3)]],
}


def grid_axes(who: str, given: Sequence[Array], values: Array) -> list[Array]:
    """x, y and maybe z as vectors, from vectors, from meshgrid's arrays, or counted from 1."""
    order = (1, 0, 2)[: values.ndim]
    if values.ndim > 3 or min(values.shape) < 2 or len(given) not in (0, values.ndim):
        raise OctaveError(f"{who}: the data must have at least 2 points along each dimension")
    if not given:
        return [np.arange(1.0, values.shape[axis] + 1) for axis in order]
    axes = [
        np.moveaxis(each, axis, 0).reshape(each.shape[axis], -1)[:, 0]
        if each.shape == values.shape
        else each.ravel()
        for each, axis in zip(given, order)
    ]
    if [each.size for each in axes] != [values.shape[axis] for axis in order]:
        raise OctaveError(f"{who}: the coordinates must match the size of the data")
    return axes


def interpolator(
    axes: list[Array], values: Array, method: str = "linear"
) -> Callable[[Array], Array]:
    """A function of points with x, y and z in their last dimension. It is NaN off the grid."""
    from scipy.interpolate import RegularGridInterpolator

    return RegularGridInterpolator(axes, values.swapaxes(0, 1), method, bounds_error=False)


def _volume(call: Call, data: list[Array]) -> tuple[list[Array], Array, list[Array]]:
    """The axes and values from (v, ...) or (x, y, z, v, ...), and the data after them."""
    count = 3 if len(data) > 3 and data[3].ndim == 3 else 0
    if data[count].ndim != 3:
        raise call.error("V must be a 3-dimensional array")
    return grid_axes(call.who, data[:count], data[count]), data[count], data[count + 1 :]


@builtin("slice")
@command
def slice_(call: Call) -> list[Graphic]:
    """slice (x, y, z, v, sx, sy, sz)
    slice (v, sx, sy, sz)
    h = slice (..., method)

    Show a volume's values on planes at the given x, y and z, or on the surface that three matrices
    give. The method is "linear", "nearest" or "cubic".

    Example: [x, y, z] = meshgrid (-2:0.25:2); slice (x, y, z, x .* y .* z, 1, 1, -1)
    """
    axes, values, cuts = _volume(call, call.data(4, 7))
    sample = interpolator(axes, values, call.word("linear", "nearest", "cubic") or "linear")
    if len(cuts) != 3:
        raise invalid_call("slice")
    sheets = [cuts]
    if not (cuts[0].shape == cuts[1].shape == cuts[2].shape and min(cuts[0].shape) > 1):
        sheets = [
            [each.squeeze() for each in np.meshgrid(*axes[:axis], place, *axes[axis + 1 :])]
            for axis, places in enumerate(cuts)
            for place in places.ravel()
        ]
    call.new_solid_plot()
    return [
        call.add("surface", xdata=x, ydata=y, zdata=z, cdata=sample(np.stack([x, y, z], axis=-1)))
        for x, y, z in sheets
    ]


def _level_surface(axes: list[Array], values: Array, level: float) -> tuple[Array, Array]:
    """Faces, counted from 1, and vertices, by marching tetrahedra."""
    values = values.swapaxes(0, 1)
    cubes = np.lib.stride_tricks.sliding_window_view(values, (2, 2, 2))
    crossed = np.argwhere((cubes.min((3, 4, 5)) <= level) & (cubes.max((3, 4, 5)) > level))
    corners = (crossed[:, None, None] + _PATHS).reshape(-1, 4, 3)
    numbers = np.ravel_multi_index(tuple(np.moveaxis(corners, -1, 0)), values.shape)
    flat = values.ravel()
    numbers = np.take_along_axis(numbers, flat[numbers].argsort(axis=1), axis=1)
    below = (flat[numbers] <= level).sum(axis=1)
    edges = np.concatenate([numbers[below == n][:, cut].reshape(-1, 2) for n, cut in _CUTS.items()])
    keys, faces = np.unique(edges[:, 0] * flat.size + edges[:, 1], return_inverse=True)
    low, high = np.divmod(keys, flat.size)
    start, end = (
        np.column_stack([axis[k] for axis, k in zip(axes, np.unravel_index(ends, values.shape))])
        for ends in (low, high)
    )
    share = (level - flat[low]) / (flat[high] - flat[low])
    faces, vertices = faces.reshape(-1, 3), start + share[:, None] * (end - start)
    first, second, third = vertices[faces.T]
    uphill = (np.cross(second - first, third - first) * (end - start)[faces[:, 0]]).sum(axis=1) > 0
    faces[~uphill] = faces[~uphill, ::-1]  # so that all faces wind the same way
    return faces + 1.0, vertices


@builtin("isosurface")
@command
def isosurface(call: Call) -> Value:
    """isosurface (x, y, z, v, level)
    s = isosurface (v, level, colors)
    [faces, vertices, colors] = isosurface (...)

    The surface where a volume has one value, as triangles for patch. With no outputs it is drawn.

    Example: [x, y, z] = meshgrid (-1:0.2:1); isosurface (x, y, z, x.^2 + y.^2 + z.^2, 0.8)
    """
    axes, values, extras = _volume(call, call.data(1, 6))
    if call.word("noshare"):
        raise unsupported("isosurface", '"noshare"')
    call.done()
    given = extras.pop(0) if extras and extras[0].size <= 1 else np.zeros(0)
    level = given.item() if given.size else float(np.nan_to_num(values).mean())
    faces, vertices = _level_surface(axes, values, level)
    surface = {"faces": faces, "vertices": vertices}
    if extras:
        if extras[0].shape != values.shape:
            raise call.error("COL must match the size of V")
        surface["facevertexcdata"] = interpolator(axes, extras[0])(vertices)[:, None]
    if call.nargout:
        return surface if call.nargout == 1 else tuple(surface.values())
    if not call.axes.children:
        call.new_solid_plot(grid="off").add("light", position=np.array([[0.0, -1, 1]]))
    call.add("patch", facecolor="flat", edgecolor="none", **{"facevertexcdata": level} | surface)
    return None


@builtin("isonormals")
@command
def isonormals(call: Call) -> Array | None:
    """n = isonormals (x, y, z, v, vertices)
    n = isonormals (v, vertices, "negate")
    isonormals (..., patch)

    The normals of a level surface at its vertices, pointing towards lower values. For a patch
    and no output, they become its "VertexNormals".

    Example: v = rand (4, 4, 4); s = isosurface (v, 0.5); n = isonormals (v, s.vertices);
    """
    axes, values, extras = _volume(call, call.data(2, 5))
    sign = 1 if call.word("negate") else -1
    if call.rest or len(extras) != 1:
        raise invalid_call("isonormals")
    places, patch = extras[0], None
    if places.size == 1:
        (patch,) = access.lookup(call.scene, places, "isonormals")
    if patch.kind != "patch" if patch else places.shape[1] != 3:
        raise call.error("input must be a list of vertices or a patch handle")
    along_y, along_x, along_z = np.gradient(values, axes[1], axes[0], axes[2])
    slopes = interpolator(axes, np.stack([along_x, along_y, along_z], axis=-1))
    normals = sign * slopes(patch_mesh(patch).vertices if patch else places)
    if patch and not call.nargout:
        access.put(patch, "vertexnormals", normals)
        return None
    return normals


@builtin("smooth3")
@command
def smooth3(call: Call) -> Array:
    """smoothed = smooth3 (v)
    smoothed = smooth3 (v, method, size, deviation)

    Average a volume over a "box" or with "gaussian" weights, 3 points wide by default.

    Example: smooth3 (rand (5, 5, 5), "gaussian", 5);
    """
    from scipy.ndimage import convolve1d

    (values,), method = call.data(1, 1), call.word("box", "b", "gaussian", "g")
    given = call.data(most=2)
    call.done()
    sizes, deviation = given + [np.array(3), np.array(0.65)][len(given) :]
    if values.ndim != 3 or sizes.size not in (1, 3) or (sizes % 2 != 1).any():
        raise call.error("DATA must be a 3-D array, and SZ one or three odd numbers")
    for axis, size in enumerate(np.resize(sizes, 3)):
        offsets = (np.arange(size) - size // 2) / deviation.sum() * method.startswith("g")
        weights = np.exp(-(offsets**2) / 2)
        values = convolve1d(values, weights / weights.sum(), axis, mode="nearest")
    return values
