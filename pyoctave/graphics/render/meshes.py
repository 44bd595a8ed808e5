"""Draw patches and surfaces: their faces, edges, markers and lighting."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyoctave.graphics.camera import Camera
from pyoctave.graphics.geometry import broken, grid_points, transformed
from pyoctave.graphics.model import Graphic
from pyoctave.graphics.patches import Mesh, patch_mesh
from pyoctave.graphics.render import styles
from pyoctave.graphics.render.palette import unit_range
from pyoctave.graphics.render.plane import Plane
from pyoctave.values.convert import array
from pyoctave.values.model import Array

_SMOOTH_TRIANGLES = 40_000  # smooth colours are drawn as at most about this many flat triangles
_QUARTERS = np.array([[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]])  # of corners, then midpoints
_CLEAR = np.zeros(4)


def draw_patch(plane: Plane, patch: Graphic) -> None:
    vertices, faces, colors = mesh = patch_mesh(patch)
    if not faces.size:
        return
    whole = np.isfinite(vertices[faces]).all(axis=(1, 2))
    if not whole.all() and not isinstance(patch["edgecolor"], str):
        outlines = broken(vertices[faces[~whole]])  # a NaN leaves the outline open
        plane.line(outlines, styles.paint(patch["edgecolor"]), styles.stroke(patch))
    _draw_faces(plane, patch, mesh, edges=True)
    _draw_markers(plane, patch, mesh)


def draw_surface(plane: Plane, surface: Graphic) -> None:
    grid = grid_points(surface)
    rows, columns = grid.shape[:2]
    if not grid.size:
        return
    colors = _fitted(array(surface["cdata"]), rows, columns)
    numbers = np.arange(rows * columns).reshape(rows, columns)
    corners = (numbers[:-1, :-1], numbers[:-1, 1:], numbers[1:, 1:], numbers[1:, :-1])
    faces = np.stack(corners, axis=-1).reshape(-1, 4)
    mesh = Mesh(grid.reshape(-1, 3), faces, colors.reshape(rows * columns, -1))
    both = surface["meshstyle"] == "both"
    if _fill_cells(plane, surface, grid, colors):
        if not isinstance(surface["edgecolor"], str):
            lines = [grid] * (surface["meshstyle"] != "column")
            lines += [grid.transpose(1, 0, 2)] * (surface["meshstyle"] != "row")
            color = styles.paint(surface["edgecolor"], surface["edgealpha"])
            plane.line(
                np.concatenate([broken(each) for each in lines]), color, styles.stroke(surface)
            )
    else:
        _draw_faces(plane, surface, mesh, edges=both)
        if not both:
            wires = numbers if surface["meshstyle"] == "row" else numbers.T
            pairs = np.stack([wires[:, :-1], wires[:, 1:]], axis=-1).reshape(-1, 2)
            _draw_edges(plane, surface, mesh._replace(faces=pairs))
    _draw_markers(plane, surface, mesh)


def _fitted(colors: Array, rows: int, columns: int) -> Array:
    """Colour data with an entry for each point of a grid, stretched as a texture if need be."""
    colors = np.atleast_3d(colors if colors.size else np.full((1, 1), np.nan))
    if colors.shape[2] != 3:
        colors = colors[:, :, :1]
    places = (
        np.minimum(np.arange(count) * given // max(count - 1, given), given - 1)
        if given <= count
        else np.arange(count) * given // count
        for count, given in zip((rows, columns), colors.shape)
    )
    return colors[np.ix_(*places)]


def _fill_cells(plane: Plane, surface: Graphic, grid: Array, colors: Array) -> bool:
    mode, edge = surface["facecolor"], surface["edgecolor"]
    if not isinstance(mode, str) or mode == "none" or isinstance(edge, str) and edge != "none":
        return False
    if _lights(plane, surface) or min(grid.shape[:2]) < 2:
        return False
    if mode == "interp" and grid.size < 3 * 40**2:  # too coarse to blend colours instead of values
        return False
    painted = plane.palette.colors(colors, surface["cdatamapping"])
    painted[..., 3] *= _alpha(surface, "face") * np.isfinite(grid[..., 2])
    return plane.cells(grid, painted, mode == "interp")


def _alpha(owner: Graphic, part: str) -> float:
    alpha = owner[f"{part}alpha"]
    return 1.0 if isinstance(alpha, str) else float(np.clip(alpha, 0, 1))


def _flat_colors(plane: Plane, owner: Graphic, mesh: Mesh, part: str) -> Array | None:
    """One RGBA, or one for each face, for the "face" or "edge" part. None for no colour."""
    color = owner[f"{part}color"]
    if not isinstance(color, str):
        return np.array(styles.paint(color, _alpha(owner, part)))
    data = mesh.colors
    if color == "none" or len(data) not in (1, len(mesh.faces), len(mesh.vertices)):
        return None
    if len(data) == len(mesh.vertices):
        data = data[mesh.faces[:, 0]]
    return plane.palette.colors(data, owner["cdatamapping"]) * [1, 1, 1, _alpha(owner, part)]


def _draw_faces(plane: Plane, owner: Graphic, mesh: Mesh, edges: bool) -> None:
    if not mesh.faces.size:
        return
    mode, corners = owner["facecolor"], mesh.vertices[mesh.faces]
    smooth = isinstance(mode, str) and mode == "interp" and mesh.faces.shape[1] > 2
    if smooth and len(mesh.colors) == len(mesh.vertices):
        corners, data = _subdivided(mesh)
        colors = plane.palette.colors(data, owner["cdatamapping"])
        colors[:, 3] *= _alpha(owner, "face")
        plane.faces(corners, _lit(plane, owner, corners, colors), None, styles.stroke(owner))
        if edges:
            pairs = np.stack([mesh.faces, np.roll(mesh.faces, -1, axis=1)], axis=-1)
            _draw_edges(plane, owner, mesh._replace(faces=pairs.reshape(-1, 2)))
        return
    face = _flat_colors(plane, owner, mesh, "face")
    face = _CLEAR if face is None else _lit(plane, owner, corners, face)
    edge = _flat_colors(plane, owner, mesh, "edge") if edges else None
    stroke = styles.stroke(owner)
    if "linewidth" not in owner.values and isinstance(mode, str):  # lest edges hide a fine grid
        stroke["linewidth"] = min(stroke["linewidth"], 20 / len(corners) ** 0.5)
    plane.faces(corners, face, edge, stroke)


def _draw_edges(plane: Plane, owner: Graphic, pairs: Mesh) -> None:
    if (colors := _flat_colors(plane, owner, pairs, "edge")) is not None:
        plane.segments(pairs.vertices[pairs.faces], colors, styles.stroke(owner))


def _subdivided(mesh: Mesh) -> tuple[Array, Array]:
    """Small triangles that cover the faces, and the colour data in the middle of each."""
    colors = unit_range(mesh.colors) if mesh.colors.shape[1] == 3 else mesh.colors
    fan = [(0, corner, corner + 1) for corner in range(1, mesh.faces.shape[1] - 1)]
    triangles = np.hstack([mesh.vertices, colors])[mesh.faces[:, fan].reshape(-1, 3)]
    for _ in range(6):
        if len(triangles) * 4 > _SMOOTH_TRIANGLES:
            break
        six = np.hstack([triangles, (triangles + np.roll(triangles, -1, axis=1)) / 2])
        triangles = six[:, _QUARTERS].reshape(-1, *triangles.shape[1:])
    return triangles[..., :3], triangles[..., 3:].mean(axis=1)


def _lights(plane: Plane, owner: Graphic) -> list[Graphic]:
    lit = owner["facelighting"] != "none"
    return [each for each in plane.axes.descendants() if each.kind == "light"] if lit else []


def _unit(vectors: Array) -> Array:
    return np.nan_to_num(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _lit(plane: Plane, owner: Graphic, corners: Array, colors: Array) -> Array:
    """The colours of faces under the axes' lights, by Phong's model."""
    lights = _lights(plane, owner)
    if not lights:
        return colors
    camera = Camera(plane.axes)
    boxed = camera.boxed(transformed(corners, plane.matrix))
    normals = _unit(np.cross(boxed, np.roll(boxed, -1, axis=1)).sum(axis=1))
    normals *= np.where(normals @ camera.toward < 0, -1, 1)[:, None]
    colors = np.broadcast_to(colors, (len(corners), 4))
    own, mirror = colors[:, :3], owner["specularcolorreflectance"]
    total = own * owner["ambientstrength"] * styles.paint(plane.axes["ambientlightcolor"])[:3]
    for light in lights:
        place = light.numbers("position")
        local = light["style"] == "local"
        rays = _unit(camera.boxed(place) - boxed.mean(axis=1) if local else place * camera.scale)
        facing = (normals * rays).sum(axis=1, keepdims=True).clip(0)
        glint = ((2 * facing * normals - rays) @ camera.toward)[:, None].clip(0) * (facing > 0)
        shine = owner["specularstrength"] * glint ** owner["specularexponent"]
        reflected = own * owner["diffusestrength"] * facing + shine * (mirror + (1 - mirror) * own)
        total = total + reflected * light.numbers("color")
    return np.hstack([total.clip(0, 1), colors[:, 3:]])


def marker_colors(owner: Graphic, automatic: Any, from_data: Any) -> tuple[Any, Any]:
    """The edge and face colours of an object's markers."""
    named = {"auto": automatic, "flat": from_data, "none": "none"}
    edge, face = (
        named[color] if isinstance(color, str) else styles.paint(color)
        for color in (owner["markeredgecolor"], owner["markerfacecolor"])
    )
    return edge, face


def _draw_markers(plane: Plane, owner: Graphic, mesh: Mesh) -> None:
    if owner["marker"] == "none":
        return
    own: Any = (0, 0, 0, 1)
    if len(mesh.colors) in (1, len(mesh.vertices)):
        own = plane.palette.colors(mesh.colors, owner["cdatamapping"])
    automatic = own if isinstance(owner["edgecolor"], str) else styles.paint(owner["edgecolor"])
    plane.markers(mesh.vertices, owner, owner["markersize"], *marker_colors(owner, automatic, own))
