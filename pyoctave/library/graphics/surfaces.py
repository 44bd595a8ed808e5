"""Surfaces and wire meshes over a grid."""

from __future__ import annotations

import numpy as np

from pyoctave.errors import OctaveError, invalid_call
from pyoctave.graphics import access, limits
from pyoctave.graphics.camera import direction
from pyoctave.graphics.geometry import points
from pyoctave.graphics.model import Graphic
from pyoctave.library.graphics.axes import switch
from pyoctave.library.graphics.calls import Call, command, declare_command, grid_data, series_data
from pyoctave.runtime.registry import builtin
from pyoctave.values.convert import simplify
from pyoctave.values.model import Array, Value

WIRES: dict[str, Value] = {"facecolor": np.ones((1, 3)), "edgecolor": "flat"}
_SHADINGS = {"faceted": ("flat", "k"), "flat": ("flat", "none"), "interp": ("interp", "none")}
_REFLECTANCES = (0.55, 0.6, 0.4, 10)  # for surfl: ambient, diffuse, specular, and the shine


def _surface_data(call: Call) -> list[Array]:
    """x, y, z and colours from (z), (z, c), (x, y, z) or (x, y, z, c)."""
    data = call.data(1, 4)
    colors = data.pop() if len(data) % 2 == 0 else data[-1]
    grid = grid_data(call, data)
    textured = any(isinstance(each, str) and each.lower() == "texturemap" for each in call.rest)
    if not textured and not all(0 <= z - c <= 1 for z, c in zip(grid[2].shape, colors.shape)):
        raise OctaveError("surface: Z and C must have the same size")
    return [*grid, colors]


def _add_surface(call: Call, data: list[Array], **style: Value) -> Graphic:
    values = {f"{name}data": simplify(each) for name, each in zip("xyzc", data)}
    return call.add("surface", **values, **style)


@builtin("surface")
@command
def surface(call: Call) -> Graphic:
    """surface (z)
    h = surface (x, y, z, colors, property, value, ...)

    Add a surface to the axes without clearing it or changing the view.

    Example: surface (peaks (20)); view (3)
    """
    return _add_surface(call, [] if not call.rest or call.has(str) else _surface_data(call))


def _with_curtain(data: list[Array]) -> list[Array]:
    """A grid with a border that drops straight to its lowest level."""
    x, y, z, colors = data
    if not z.size or not colors.size:
        return data
    x, y = (np.pad(np.broadcast_to(each, z.shape), 1, "edge") for each in (x, y))
    colors = np.pad(colors, [(1, 1), (1, 1), (0, 0)][: colors.ndim], "edge")
    return [x, y, np.pad(z, 1, constant_values=np.fmin.reduce(z, axis=None)), colors]


def surface_plot(call: Call) -> Graphic | list[Graphic]:
    """surf, mesh and their variants, by the name in the call."""
    data, name = _surface_data(call), call.who.removeprefix("ez")
    if name in ("meshz", "waterfall"):
        data = _with_curtain(data)
    if name == "waterfall":
        data = [each[1:-1] for each in data]
    style = {} if name.startswith("surf") else WIRES
    axes = call.new_solid_plot()
    made = _add_surface(
        call, data, **style, **({"meshstyle": "row"} if name == "waterfall" else {})
    )
    if not name.endswith("c"):
        return made
    grid = {key: made[key] for key in ("xdata", "ydata", "zdata")}
    floor = limits.limits(axes, "z")[0]
    return [made, call.parent.add("contour", zlevelmode="manual", zlevel=floor, **grid)]


_SURFACE_HELP = """NAME (z)
NAME (x, y, z)
h = NAME (x, y, z, colors, property, value, ...)

Draw {}. x goes with the columns of z and y with its rows; they may also be matrices from meshgrid.

Example: NAME (peaks (25))
"""
declare_command("surf", surface_plot, _SURFACE_HELP.format("a surface, coloured by height"))
declare_command("surfc", surface_plot, _SURFACE_HELP.format("a surface over its contours"))
declare_command("mesh", surface_plot, _SURFACE_HELP.format("a wire mesh, coloured by height"))
declare_command("meshc", surface_plot, _SURFACE_HELP.format("a wire mesh over its contours"))
declare_command("meshz", surface_plot, _SURFACE_HELP.format("a wire mesh with a curtain round it"))
declare_command("waterfall", surface_plot, _SURFACE_HELP.format("each row as a curve in space"))


@builtin("pcolor")
@command
def pcolor(call: Call) -> Graphic:
    """pcolor (c)
    h = pcolor (x, y, c)

    Colour the cells of a grid. Each takes the value at its first corner.

    Example: pcolor (peaks (30)); shading interp
    """
    data = call.data(1, 3)
    if len(data) == 2:
        raise invalid_call("pcolor")
    x, y, colors = grid_data(call, data)
    call.new_plot(box="on", xlimitmethod="tight", ylimitmethod="tight")
    return _add_surface(call, [x, y, np.zeros(colors.shape), colors])


@builtin("ribbon")
@command
def ribbon(call: Call) -> list[Graphic]:
    """ribbon (y)
    h = ribbon (x, y, width)

    Draw each column as a strip in three dimensions.

    Example: ribbon (peaks (12))
    """
    data = call.data(1, 3)
    width = data.pop().sum() if len(data) == 3 else 0.75
    along, heights = series_data(call, data)
    call.new_solid_plot()
    ones = np.ones((len(along), 2))
    strips = (
        [
            ones * (place + np.array([-width, width]) / 2),
            ones * y[:, None],
            ones * z[:, None],
            ones * place,
        ]
        for place, (y, z) in enumerate(zip(along.T, heights.T), 1)
    )
    return [_add_surface(call, strip) for strip in strips]


def _normals(x: Array, y: Array, z: Array) -> Array:
    grid = points(x, y, z)
    if min(z.shape) < 2:
        raise OctaveError("surfnorm: Z must have at least 2 rows and 2 columns")
    down, across = np.gradient(grid, axis=(0, 1))
    return 2 * np.cross(across, down)


@builtin("surfnorm")
@command
def surfnorm(call: Call) -> tuple[Array, ...] | None:
    """surfnorm (x, y, z)
    [nx, ny, nz] = surfnorm (x, y, z)

    Draw a surface with its normals, or return them. They are not of unit length.

    Example: [nx, ny, nz] = surfnorm (peaks (5));
    """
    data = _surface_data(call)
    normals = _normals(*data[:3])
    if call.nargout:
        return tuple(np.moveaxis(normals, -1, 0))
    call.new_solid_plot()
    _add_surface(call, data)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    parts = np.concatenate([points(*data[:3]), normals], axis=-1)
    arrows = {f"{name}data": parts[..., place] for place, name in enumerate("xyzuvw")}
    call.parent.add("quiver", color=np.array([[1.0, 0, 0]]), showarrowhead="off", **arrows)
    return None


@builtin("surfl")
@command
def surfl(call: Call) -> Graphic | list[Graphic]:
    """surfl (z)
    h = surfl (x, y, z, source, [ambient diffuse specular shine])
    surfl (..., "light")

    Draw a surface coloured by how brightly it is lit from [azimuth elevation] or [x y z]. With
    "light", the colours are those of surf and a light is added.

    Example: surfl (peaks (40)); shading interp; colormap copper
    """
    data = call.data(1, 5)
    count = 3 if len(data) > 2 and data[2].size > 4 else 1
    grid, extras = grid_data(call, data[:count]), [each.ravel() for each in data[count:]]
    axes, mode = call.new_solid_plot(), call.word("light", "cdata")
    azimuth, elevation = axes.numbers("view")
    source = extras[0] if extras else np.array([azimuth + 45, elevation])
    strengths = extras[1] if extras[1:] else np.array(_REFLECTANCES)
    if source.size not in (2, 3) or strengths.size != 4:
        raise invalid_call("surfl")
    source = direction(*source) if source.size == 2 else source / np.linalg.norm(source)
    if mode == "light":
        return [_add_surface(call, [*grid, grid[2]]), axes.add("light", position=source[None])]
    spreads = (np.ptp(finite) if (finite := e[np.isfinite(e)]).size else 0 for e in grid)
    normals = _normals(*(each / (spread or 1) for each, spread in zip(grid, spreads)))
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    facing, eye = (normals @ source).clip(0), direction(azimuth, elevation)
    glint = (2 * facing * (normals @ eye) - source @ eye).clip(0) ** strengths[3]
    brightness = (strengths[0] + strengths[1] * facing + strengths[2] * glint) / strengths[:3].sum()
    return _add_surface(call, [*grid, brightness])


def meshes(axes: Graphic) -> list[Graphic]:
    return [each for each in axes.descendants() if each.kind in ("patch", "surface")]


def _is_wire_mesh(mesh: Graphic) -> bool:
    face, edge = mesh["facecolor"], mesh["edgecolor"]
    plain = not isinstance(face, str) or face == "none"
    return plain and isinstance(edge, str) and edge != "none"


@builtin("shading")
@command
def shading(call: Call) -> None:
    """shading faceted
    shading flat
    shading interp

    Colour the faces of surfaces and patches flat with black edges, flat without, or smoothly.

    Example: surf (peaks (20)); shading interp
    """
    if len(call.rest) != 1 or not call.has(str):
        raise invalid_call("shading")
    if not (mode := call.word(*_SHADINGS)):
        raise call.error(f'Invalid MODE "{call.rest[0]}"')
    face, edge = _SHADINGS[mode]
    for mesh in meshes(call.axes):
        if _is_wire_mesh(mesh):
            mesh.update(edgecolor=face)
        else:
            access.put(mesh, "edgecolor", edge)
            if mesh.kind == "surface" or np.size(access.get(mesh, "cdata")):
                mesh.update(facecolor=face)


@builtin("hidden")
@command
def hidden(call: Call) -> str | None:
    """hidden on
    hidden off
    state = hidden (...)

    Choose whether a wire mesh hides what is behind it. Alone, it switches.

    Example: mesh (peaks (20)); hidden off
    """
    wires = [mesh for mesh in meshes(call.axes) if _is_wire_mesh(mesh)]
    state = switch(call, any(not isinstance(mesh["facecolor"], str) for mesh in wires))
    for mesh in wires:
        mesh.update(facecolor=WIRES["facecolor"] if state == "on" else "none")
    return state if call.nargout else None


@builtin("alpha")
@command
def alpha(call: Call) -> None:
    """alpha (opacity)
    alpha (h, opacity)

    Make the filled shapes and images of the axes, or the given ones, see-through: 0 is invisible.

    Example: surf (peaks (20)); alpha (0.5)
    """
    *chosen, opacity = call.values(1, 2)
    call.done()
    for each in (
        access.lookup(call.scene, chosen[0], "alpha") if chosen else call.axes.descendants()
    ):
        for name in ("facealpha", "markerfacealpha", *(["alphadata"] * (each.kind == "image"))):
            if name in each.table:
                access.put(each, name, opacity)
