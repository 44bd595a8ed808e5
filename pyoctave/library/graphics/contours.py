"""Contour plots."""

from __future__ import annotations

import numpy as np

from pyoctave.errors import OctaveError, invalid_call
from pyoctave.graphics import access
from pyoctave.graphics.contours import DEFAULT_LEVELS, contour_matrix, even_levels, matrix_of
from pyoctave.graphics.geometry import points
from pyoctave.graphics.model import Graphic
from pyoctave.library.graphics.calls import (
    Call,
    command,
    declare_command,
    grid_data,
    set_properties,
)
from pyoctave.runtime.registry import builtin
from pyoctave.values.convert import simplify
from pyoctave.values.model import Array, Value


def _grid_and_levels(call: Call) -> tuple[list[Array], Array | None]:
    """x, y and z, and the levels or their number if the call gives them."""
    data = call.data(1, 4)
    levels = data.pop().ravel(order="F") if len(data) % 2 == 0 else None
    if data[-1].ndim > 2 or min(data[-1].shape) < 2:
        raise OctaveError(f"{call.who}: Z data must have at least 2 rows and 2 columns")
    return grid_data(call, data, call.who), levels


def _chosen(call: Call, z: Array, levels: Array) -> Array:
    if levels.size != 1:
        return np.unique(levels[~np.isnan(levels)])
    return even_levels(z, call.count(levels.clip(1), "the number of levels"))


@builtin("contourc")
@command
def contourc(call: Call) -> tuple[Array, Array]:
    """[c, levels] = contourc (z)
    [c, levels] = contourc (x, y, z, levels)

    Find contour lines. In c, each line is a column with its level and its number of points, and
    then those points. One number for levels is their count; for a single level, give it twice.

    Example: contourc (magic (3), [5 5])
    """
    grid, given = _grid_and_levels(call)
    call.done()
    levels = _chosen(call, grid[2], np.array([DEFAULT_LEVELS]) if given is None else given)
    return contour_matrix(points(*grid), np.unique(levels)), levels


def contour_plot(call: Call) -> Graphic:
    """contour, contourf or contour3, by the name in the call."""
    grid, given = _grid_and_levels(call)
    values = {f"{axis}data": simplify(each) for axis, each in zip("xyz", grid)}
    filled = call.who.endswith("f")
    if given is not None and given.size:
        levels = _chosen(call, grid[2], given)
        if filled and given.size == 1 and levels.size:
            levels = np.append(grid[2][np.isfinite(grid[2])].min(), levels)
        values |= {"levellist": simplify(levels), "levellistmode": "manual"}
    if filled:
        values |= {"fill": "on", "linecolor": np.zeros((1, 3))}
    spec = call.spec()
    values |= spec._replace(marker="").properties("linecolor")
    if call.who.endswith("3"):
        values["zlevelmode"] = "auto"
        call.new_solid_plot()
    else:
        call.new_plot(box="on", layer="top" if filled else "bottom")
    for name, places in zip(("xlim", "ylim"), grid):
        ends = np.array([[np.fmin.reduce(places, axis=None), np.fmax.reduce(places, axis=None)]])
        if not call.axes.is_manual(name) and ends[0, 0] < ends[0, 1]:
            access.put(call.axes, name, ends)
    return call.add("contour", **values)


def _contour(call: Call) -> tuple[Value, ...] | None:
    made = contour_plot(call)
    return (matrix_of(made), made.handle) if call.nargout else None


_CONTOUR_HELP = """NAME (z)
NAME (x, y, z, levels, style)
[c, h] = NAME (..., property, value, ...)

Draw {}. One number for levels is their count; for a single level, give it twice. "ShowText", "on"
labels the lines. c is what contourc returns.

Example: NAME (peaks (40), 12)
"""
declare_command("contour", _contour, _CONTOUR_HELP.format("lines of equal height"))
declare_command("contourf", _contour, _CONTOUR_HELP.format("filled bands between contour lines"))
declare_command("contour3", _contour, _CONTOUR_HELP.format("contour lines at their heights"))


@builtin("clabel")
@command
def clabel(call: Call) -> list[Graphic]:
    """clabel (c, h)
    clabel (c, h, levels, property, value, ...)
    clabel (c)

    Write the levels on the lines of a contour plot. The properties are those of text.

    Example: [c, h] = contour (peaks (40), -4:2:6); clabel (c, h)
    """
    _, *given = call.values(1, 3)
    named = call.scene.objects.get(given[0]) if given and type(given[0]) is float else None
    plots = [named] if named and named.kind == "contour" else []
    levels = given[len(plots) :]
    plots = plots or [each for each in call.axes.children if each.kind == "contour"][-1:]
    if not plots or len(levels) > 1:
        raise invalid_call("clabel")
    plots[0].update(showtext="on")
    for name, value in (
        ("textlist", levels[0] if levels else None),
        ("labelspacing", call.option("labelspacing")),
    ):
        if value is not None:
            access.put(plots[0], name, value)
    style = plots[0].label("font")
    set_properties(style, call.rest)
    return [style]
