"""Draw in an axes that is seen from above. Points come as x, y and z along the last dimension."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from pyoctave.graphics.geometry import points, transformed
from pyoctave.graphics.model import Graphic
from pyoctave.graphics.render import rulers, styles
from pyoctave.graphics.render.palette import Palette
from pyoctave.graphics.render.styles import Style
from pyoctave.values.model import Array

_SEAM = 0.6  # points: an edge in the face's colour, which hides the gaps between neighbours


class Plane:
    def __init__(self, target: Axes, axes: Graphic) -> None:
        self.target, self.axes, self.palette = target, axes, Palette(axes)
        self.matrix: Array | None = None  # the transform of the object that is being drawn
        self.clips = True
        self.texts: dict[Graphic, Any] = {}
        self.outside: list[Any] = []  # artists that the layout has to leave room for
        self._order = 1.0  # between Matplotlib's grid and its box

    def frame(self) -> None:
        """Set the limits, and draw the box, ticks and labels."""
        rulers.draw_frame(self.target, self.axes)

    def finish(self) -> None:
        """Draw what was held back until all objects were known."""

    def place(self, places: Array) -> Array:
        """Points in the Matplotlib axes' own coordinates."""
        return transformed(places, self.matrix)[..., :2]

    def layer(self) -> Style:
        """Settings that put an artist on top of those before it."""
        self._order += 1e-6
        return {"zorder": self._order, "clip_on": self.clips}

    def line(self, places: Array, color: Any, stroke: Style, join: str = "round") -> None:
        if stroke["linewidth"]:
            x, y = self.place(places).T
            joins: Style = {"solid_joinstyle": join, "dash_joinstyle": join}
            self.target.add_artist(Line2D(x, y, color=color, **stroke, **joins, **self.layer()))

    def segments(self, ends: Array, colors: Array, stroke: Style) -> None:
        """Separate strokes, each with its own colour."""
        lines = LineCollection(list(self.place(ends)), colors=colors, **stroke, **self.layer())
        self.target.add_collection(lines, autolim=False)

    def markers(self, places: Array, owner: Graphic, sizes: Any, edge: Any, face: Any) -> None:
        """Sizes are in points. Each of the three is one for all or an array."""
        shape, scale = styles.marker_shape(owner)
        width = styles.line_width(owner)
        colors = {"facecolors": face, "edgecolors": edge}
        if owner["marker"] in styles.OPEN_MARKERS:
            colors = {"c": face if isinstance(edge, str) else np.atleast_2d(edge)}
        if owner["marker"] == ".":
            width, sizes = 0, np.maximum(sizes, 1.5 / scale)
        x, y = self.place(places).T
        layer = self.layer()
        if self._within(x, y):  # a marker on the edge of the box is drawn whole
            layer["clip_on"] = False
        areas = np.square(np.multiply(sizes, scale))
        self.target.scatter(x, y, areas, marker=shape, linewidths=width, **colors, **layer)

    def _within(self, x: Array, y: Array) -> bool:
        (left, right), (bottom, top) = self.target.get_xbound(), self.target.get_ybound()
        return not ((x < left) | (x > right) | (y < bottom) | (y > top)).any()

    def faces(self, corners: Array, face: Array, edge: Array | None, stroke: Style) -> None:
        """Polygons with the same number of corners. Colours are RGBA, one for all or a row each."""
        whole = np.isfinite(corners).all(axis=(1, 2))
        face = np.broadcast_to(face, (len(corners), 4))[whole]
        if edge is None or not stroke["linewidth"]:
            edge = face * np.where(face[:, 3:] == 1, 1, [1, 1, 1, 0])
            stroke = {"linewidth": _SEAM, "linestyle": "solid"}
        else:
            edge = np.broadcast_to(edge, (len(corners), 4))[whole]
        if whole.any():
            self.polygons(corners[whole], face, edge, stroke)

    def polygons(self, corners: Array, face: Array, edge: Array, stroke: Style) -> None:
        self.add_polygons(self.place(corners), face, edge, stroke)

    def add_polygons(self, outlines: Any, face: Array, edge: Array, stroke: Style) -> None:
        drawn = PolyCollection(outlines, facecolors=face, edgecolors=edge, **stroke, **self.layer())
        drawn.set_snap(None if len(face) < 1000 else False)  # snapping would leave gaps in a mesh
        self.target.add_collection(drawn, autolim=False)

    def cells(self, grid: Array, colors: Array, smooth: bool) -> bool:
        """Fill a grid quickly, with a colour for each of its points, or say that it cannot."""
        if not np.isfinite(grid[..., :2]).all() or smooth and not colors[..., 3].all():
            return False
        x, y = np.moveaxis(self.place(grid), -1, 0)
        shading: Any = "gouraud" if smooth else "flat"
        colors = colors if smooth else colors[:-1, :-1]
        self.target.pcolormesh(x, y, colors, shading=shading, rasterized=True, **self.layer())
        return True

    def region(self, outline: Array, codes: Array, color: Any) -> None:
        """An area that may have holes, as a Matplotlib path."""
        path = Path(self.place(outline), codes)
        drawn = PathPatch(path, facecolor=color, linewidth=0, antialiased=False, **self.layer())
        self.target.add_artist(drawn)

    def picture(self, colors: Array, corners: Array) -> None:
        origin, across, down = self.place(points(corners[[0, 1, 0], 0], corners[[0, 0, 1], 1]))
        onto = Affine2D.from_values(*(across - origin), *(down - origin), *origin)
        self.target.imshow(
            colors,
            extent=(0, 1, 1, 0),
            transform=onto + self.target.transData,
            aspect="auto",
            interpolation="antialiased",
            **self.layer(),
        )

    def text(self, place: Array, string: str, style: Style) -> Any:
        x, y = self.place(place)
        if np.isfinite([x, y]).all():
            style = {"clip_on": self.clips, "zorder": 3} | style
            return self.target.text(x, y, string, **style)
        return None
