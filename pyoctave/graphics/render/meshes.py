"""Draw patches and surfaces: their faces, edges and markers."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pyoctave.graphics.geometry import broken, grid_points
from pyoctave.graphics.model import Graphic
from pyoctave.graphics.patches import Mesh, patch_mesh
from pyoctave.graphics.render import styles
from pyoctave.graphics.render.lighting import Lighting
from pyoctave.graphics.render.palette import unit_range
from pyoctave.graphics.render.plane import Plane
from pyoctave.values.convert import array
from pyoctave.values.model import Array, Value

_MOST_PIECES = 40_000  # what changes smoothly is drawn as at most about this many flat pieces
# How to cut a segment or a triangle, by the numbers of its corners and then of its midpoints.
_CUTS = {2: np.array([[0, 2], [2, 1]]), 3: np.array([[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]])}
_CLEAR = np.zeros(4)


class _Pieces(NamedTuple):
    """Polygons or segments, each of which may be cut into several that have one colour."""

    corners: Array  # a row of vertex numbers for each
    faces: Array  # the face that each belongs to
    weights: Array | None = None  # for each corner of each cut, the shares of the uncut corners

    def cut(self, most_rounds: int) -> _Pieces:
        weights = np.eye(count := self.corners.shape[1])[None]
        for _ in range(most_rounds):
            if len(weights) * len(_CUTS[count]) * len(self.corners) > _MOST_PIECES:
                break
            both = np.hstack([weights, (weights + np.roll(weights, -1, axis=1)) / 2])
            weights = both[:, _CUTS[count]].reshape(-1, count, count)
        return self._replace(weights=weights)

    def places(self, vertices: Array) -> Array:
        whole = vertices[self.corners]
        if self.weights is None:
            return whole
        return (self.weights @ whole[:, None]).reshape(-1, *whole.shape[1:])

    def repeated(self, rows: Array) -> Array:
        return rows if self.weights is None else rows.repeat(len(self.weights), axis=0)

    def of_vertices(self, data: Array, is_smooth: bool) -> Array:
        """The value in the middle of each piece, or else that at its face's first corner."""
        if is_smooth and self.weights is not None:
            return (self.weights.mean(axis=1) @ data[self.corners]).reshape(-1, data.shape[1])
        return self.repeated(data[self.corners[:, 0]])


class _Painter:
    """Draws the faces and edges of one object. `alphas` is given like the colours of its mesh."""

    def __init__(self, plane: Plane, owner: Graphic, mesh: Mesh, alphas: Array) -> None:
        self.plane, self.owner, self.mesh, self.alphas = plane, owner, mesh, alphas
        self.lighting = Lighting(plane, owner, mesh)

    def is_smooth(self, part: str) -> bool:
        """Whether the "face" or "edge" part changes between the corners."""
        blends = _word(self.owner[f"{part}color"]) == "interp" and self._by_vertex(self.mesh.colors)
        fades = _word(self.owner[f"{part}alpha"]) == "interp" and self._by_vertex(self.alphas)
        is_drawn = _word(self.owner[f"{part}color"]) != "none"
        return is_drawn and (blends or fades or self.lighting.method(part) == "gouraud")

    def _by_vertex(self, data: Array) -> bool:
        return len(data) == len(self.mesh.vertices)

    def _sampled(self, data: Array, pieces: _Pieces, mode: str) -> Array | None:
        if self._by_vertex(data):
            return pieces.of_vertices(data, mode == "interp")
        if len(data) == len(self.mesh.faces):
            return pieces.repeated(data[pieces.faces])
        return data if len(data) == 1 else None

    def _colors(self, pieces: _Pieces, part: str) -> Array | None:
        """One RGBA, or one for each piece. None for no colour."""
        owner, palette, data = self.owner, self.plane.palette, self.mesh.colors
        color, alpha = owner[f"{part}color"], owner[f"{part}alpha"]
        if not isinstance(color, str):
            colors = np.array([styles.paint(color)])
        elif color == "none" or (found := self._sampled(_blendable(data), pieces, color)) is None:
            return None
        else:
            colors = palette.colors(found, owner["cdatamapping"])
        if isinstance(alpha, str):
            found = self._sampled(self.alphas, pieces, alpha)
            alpha = 1.0 if found is None else palette.opacities(found, owner["alphadatamapping"])
        colors = colors * np.where([0, 0, 0, 1], np.clip(alpha, 0, 1), 1)
        if (method := self.lighting.method(part)) == "none":
            return colors
        if method == "gouraud":
            normals = pieces.of_vertices(self.lighting.vertex_normals, True)
        else:
            normals = pieces.repeated(self.lighting.face_normals[pieces.faces])
        return self.lighting.shade(pieces.places(self.mesh.vertices).mean(axis=1), normals, colors)

    def faces(self, with_edges: bool) -> None:
        owner, (vertices, faces, _) = self.owner, self.mesh
        if not faces.size:
            return
        pieces, sides = _Pieces(faces, np.arange(len(faces))), faces.shape[1]
        is_cut = self.is_smooth("face") and sides > 2
        if is_cut:
            fan = [(0, corner, corner + 1) for corner in range(1, sides - 1)]
            pieces = _Pieces(faces[:, fan].reshape(-1, 3), pieces.faces.repeat(len(fan)))
            pieces = pieces.cut(6 if owner["facealpha"] == 1 else 4)  # clear ones show their seams
        is_apart = is_cut or self.is_smooth("edge")
        face = self._colors(pieces, "face")
        edge = self._colors(pieces, "edge") if with_edges and not is_apart else None
        stroke = styles.stroke(owner)
        if "linewidth" not in owner.values and _word(owner["facecolor"]):  # lest edges hide a grid
            stroke["linewidth"] = min(stroke["linewidth"], 20 / len(faces) ** 0.5)
        self.plane.faces(pieces.places(vertices), _CLEAR if face is None else face, edge, stroke)
        if with_edges and is_apart:
            pairs = np.stack([faces, np.roll(faces, -1, axis=1)], axis=-1).reshape(-1, 2)
            self.edges(_Pieces(pairs, np.arange(len(faces)).repeat(sides)))

    def edges(self, pairs: _Pieces) -> None:
        if self.is_smooth("edge"):  # dashes would start afresh in each piece
            pairs = pairs.cut(4 * (self.owner["linestyle"] == "-"))
        if (colors := self._colors(pairs, "edge")) is not None:
            self.plane.segments(pairs.places(self.mesh.vertices), colors, styles.stroke(self.owner))


def _word(value: Value) -> str:
    return value if isinstance(value, str) else ""


def _blendable(colors: Array) -> Array:
    return unit_range(colors) if colors.shape[1] == 3 else colors


def draw_patch(plane: Plane, patch: Graphic) -> None:
    vertices, faces, colors = mesh = patch_mesh(patch)
    if not faces.size:
        return
    whole = np.isfinite(vertices[faces]).all(axis=(1, 2))
    if not whole.all() and not isinstance(patch["edgecolor"], str):
        outlines = broken(vertices[faces[~whole]])  # a NaN leaves the outline open
        plane.line(outlines, styles.paint(patch["edgecolor"]), styles.stroke(patch))
    alphas = array(patch["facevertexalphadata"]).reshape(-1, 1, order="F")
    _Painter(plane, patch, mesh, alphas).faces(with_edges=True)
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
    alphas = _fitted(array(surface["alphadata"]), rows, columns)[..., 0].reshape(-1, 1)
    painter, both = _Painter(plane, surface, mesh, alphas), surface["meshstyle"] == "both"
    if not painter.lighting.lights and _fill_cells(plane, surface, grid, colors):
        if not isinstance(surface["edgecolor"], str):
            lines = [grid] * (surface["meshstyle"] != "column")
            lines += [grid.transpose(1, 0, 2)] * (surface["meshstyle"] != "row")
            color = styles.paint(surface["edgecolor"], surface["edgealpha"])
            plane.line(
                np.concatenate([broken(each) for each in lines]), color, styles.stroke(surface)
            )
    else:
        painter.faces(with_edges=both)
        if not both:
            cells = faces[:, 0].searchsorted(numbers.ravel(), "right") - 1
            wires = numbers if surface["meshstyle"] == "row" else numbers.T
            pairs = np.stack([wires[:, :-1], wires[:, 1:]], axis=-1).reshape(-1, 2)
            painter.edges(_Pieces(pairs, cells[pairs[:, 0]]))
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
    if _word(surface["facealpha"]) or _word(surface["edgealpha"]) or min(grid.shape[:2]) < 2:
        return False
    if mode == "interp" and grid.size < 3 * 40**2:  # too coarse to blend colours instead of values
        return False
    painted = plane.palette.colors(colors, surface["cdatamapping"])
    painted[..., 3] *= np.clip(surface["facealpha"], 0, 1) * np.isfinite(grid[..., 2])
    return plane.cells(grid, painted, mode == "interp")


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
