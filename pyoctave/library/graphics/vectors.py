"""Arrows and streamlines of vector fields."""

from __future__ import annotations

import numpy as np

from pyoctave.errors import invalid_call
from pyoctave.graphics.model import Graphic
from pyoctave.library.graphics.calls import Call, command, declare_command, next_color, next_style
from pyoctave.library.graphics.lines import coordinates
from pyoctave.library.graphics.volumes import grid_axes, interpolator
from pyoctave.runtime.registry import builtin
from pyoctave.values.convert import cell, doubles, items, simplify
from pyoctave.values.kinds import is_cell
from pyoctave.values.model import Array, Value


def _quiver(call: Call, count: int) -> Graphic:
    data = call.data(count, 2 * count + 1)
    scaled = len(data) in ((3, 5) if count == 2 else (5, 7))
    scale = float(data.pop().sum()) if scaled else 0.9
    places, parts = data[:-count], data[-count:]
    shape = parts[0].shape
    if len(places) < count:
        counted = np.indices(shape, float) + 1
        places = [counted[1], counted[0], *(places or [counted[2:3].sum(axis=0)])][:count]
    elif places[0].size != parts[0].size and (places[1].size, places[0].size) == shape[:2]:
        solid = len(shape) > 2
        places[: 2 + solid] = np.meshgrid(*places[: 2 + solid])
    if any(each.size not in (1, parts[0].size) for each in places + parts):
        raise call.error("the coordinates and the components must have the same size")
    arrays = (np.full(shape, e.item()) if e.size == 1 else e.reshape(shape) for e in places + parts)
    values = {f"{name}data": simplify(e) for name, e in zip("xyz"[:count] + "uvw"[:count], arrays)}
    filled = call.word("filled")
    spec = call.spec()
    if filled or call.word("filled"):
        values["markerfacecolor"] = "auto"
    if spec.marker:
        values["showarrowhead"] = "off"
    axes = call.new_plot(box="on") if count == 2 else call.new_solid_plot()
    values |= {"autoscalefactor": scale} if scale else {"autoscale": "off"}
    return call.add("quiver", **values, **next_style(axes, spec._replace(style=spec.style or "-")))


_QUIVER_HELP = """NAME ({1})
NAME ({0}, {1}, scale)
h = NAME (..., style, property, value, ...)

Draw an arrow at each point. The arrows are made to fit between the points and then multiplied by
scale; a scale of 0 leaves them at their true length.

Example: [x, y] = meshgrid (-2:2); z = x; u = -y; v = x; w = y; NAME ({0}, {1})
"""
declare_command("quiver", lambda call: _quiver(call, 2), _QUIVER_HELP.format("x, y", "u, v"))
declare_command("quiver3", lambda call: _quiver(call, 3), _QUIVER_HELP.format("x, y, z", "u, v, w"))


def _streams(call: Call, count: int, data: list[Array]) -> list[Array]:
    """Follow a field from each start by Heun's method, in steps that are a fraction of a cell."""
    options = data.pop().ravel() if len(data) % count == 1 else np.zeros(0)
    if len(data) not in (2 * count, 3 * count) or options.size > 2:
        raise invalid_call(call.who)
    step, most = np.append(options, [0.1, 10000][options.size :])
    fields, starts = data[-2 * count : -count], data[-count:]
    if len({each.shape for each in fields}) > 1 or len({each.size for each in starts}) > 1:
        raise call.error("the components, and the starting points, must have matching sizes")
    axes = grid_axes(call.who, data[: -2 * count], fields[0])
    field = interpolator(axes, np.stack(fields, axis=-1))
    spacing = np.array([np.ptp(each) / (each.size - 1) for each in axes])

    def stride(places: Array) -> Array:
        velocity = field(places)
        return step * velocity / np.linalg.norm(velocity / spacing, axis=1, keepdims=True)

    trail = [np.column_stack([each.ravel(order="F") for each in starts])]
    while len(trail) < most and np.isfinite(trail[-1]).any():
        first = stride(trail[-1])
        trail.append(trail[-1] + (first + stride(trail[-1] + first)) / 2)
    return [path[np.isfinite(path).all(axis=1)] for path in np.stack(trail, axis=1)]


_STREAM_HELP = """paths = NAME ({0}, {1}, {2})
paths = NAME ({1}, {2}, [step count])

Follow a vector field on a grid from starting points. Each cell of the result has a row for each
point of one path. The step is in cells, 0.1 by default, and a path has at most 10000 points.

Example: [{0}] = meshgrid (0:3); paths = NAME ({0}, {0}, {3});
"""
declare_command(
    "stream2",
    lambda call: cell(_streams(call, 2, call.data(4))),
    _STREAM_HELP.format("x, y", "u, v", "sx, sy", "1, 1"),
)
declare_command(
    "stream3",
    lambda call: cell(_streams(call, 3, call.data(6))),
    _STREAM_HELP.format("x, y, z", "u, v, w", "sx, sy, sz", "1, 1, 1"),
)


@builtin("streamline")
@command
def streamline(call: Call) -> Value:
    """streamline (x, y, u, v, sx, sy)
    streamline (x, y, z, u, v, w, sx, sy, sz)
    h = streamline (paths)

    Add the paths that stream2 or stream3 finds to the axes.

    Example: [x, y] = meshgrid (-2:0.5:2); streamline (x, y, x, -y, [0.1 -0.1], [2 2]);
    """
    if call.rest and is_cell(call.rest[0]):
        paths = [doubles(each) for each in items(call.rest.pop(0))]
    else:
        data = call.data(4)
        paths = _streams(call, 3 if any(each.ndim > 2 for each in data) else 2, data)
    color = next_color(call.axes)
    return [call.add("line", color=color, **coordinates(*path.T)) for path in paths if path.size]
