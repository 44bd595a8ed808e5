"""Line plots, in two and three dimensions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from pyoctave.errors import OctaveError, invalid_call
from pyoctave.graphics import access
from pyoctave.graphics.colors import LineSpec, line_spec
from pyoctave.graphics.geometry import broken, points
from pyoctave.graphics.model import Graphic
from pyoctave.graphics.property_types import is_number, text_lines
from pyoctave.graphics.screen import Screen
from pyoctave.library.graphics.calls import (
    Call,
    as_columns,
    command,
    declare_command,
    next_color,
    next_style,
)
from pyoctave.library.graphics.handles import link
from pyoctave.runtime.registry import builtin
from pyoctave.values.convert import doubles, simplify
from pyoctave.values.kinds import is_char, is_struct
from pyoctave.values.model import Array, Sparse, Value

_COORDINATES = ("xdata", "ydata", "zdata")


def coordinates(*vectors: Array) -> dict[str, Value]:
    return {name: simplify(vector.reshape(1, -1)) for name, vector in zip(_COORDINATES, vectors)}


def _groups(call: Call, most: int) -> Iterator[tuple[list[Array], list[LineSpec], list[Value]]]:
    """Each run of data in the arguments, with the specifications and properties after it."""
    if not call.rest:
        raise invalid_call(call.who)
    while call.rest:
        data = [doubles(value) for value in call.values(most=most)]
        if not data:
            raise call.error("no data to plot")
        if any(each.ndim > 2 for each in data):
            data = [each.squeeze() if each.ndim > 2 else each for each in data]
            if any(each.ndim > 2 for each in data):
                raise call.error("plot arrays must have less than 2 dimensions")
            data = [each[:, None] if each.ndim == 1 else each for each in data]
        specs, properties = [], []
        while call.rest and not is_number(call.rest[0]):
            count = len(call.rest)
            if is_char(call.rest[0]) and not call.has(str):
                rows = text_lines(call.rest.pop(0))
                specs += [line_spec(row) or LineSpec() for row in rows]
            elif (spec := call.spec()) and len(call.rest) < count:
                specs.append(spec)
            elif is_struct(call.rest[0]):
                properties.append(call.rest.pop(0))
            elif not call.has(str):
                raise call.error("data to plot must be numeric")
            elif count < 2:
                raise call.error("properties must appear followed by a value")
            else:
                properties += [call.rest.pop(0), call.rest.pop(0)]
        yield data, specs or [LineSpec()], properties


def _pairs(data: Sequence[Array]) -> list[Array]:
    """x and y with a column to a line. A vector goes along whichever side of a matrix it fits."""
    if len(data) == 1:
        y = as_columns(data[0])
        if y.dtype.kind == "c":
            return [y.real, y.imag]
        return [np.arange(1.0, len(y) + 1)[:, None], y]
    x, y = (as_columns(each.real) for each in data)
    if x.size * y.size == 0 and x.size + y.size < 2:
        return [x[:0, :0], y[:0, :0]]
    form = "".join("s" if each.size == 1 else "v" if each.shape[1] == 1 else "m" for each in (x, y))
    if form in ("sv", "vs"):
        return [x.T, y.T]
    if form == "vm" and len(x) != len(y):
        y = y.T
    elif form == "mv" and len(x) != len(y):
        x = x.T
    if len(x) != len(y) or form == "mm" and x.shape != y.shape:
        if "s" in form:
            raise OctaveError("__plt2__: invalid data for plotting")
        problem = "vector lengths" if form == "vv" else "matrix dimensions"
        raise OctaveError(
            f"__plt2{form}__: {problem} must match", shapes=(data[0].shape, data[1].shape)
        )
    return [x, y]


def _triples(data: Sequence[Array]) -> list[Array]:
    if len(data) == 1:
        data = [_pairs([data[0].real])[0], data[0].real, data[0].imag]
    elif len(data) == 2:
        data = [data[0], data[1].real, data[1].imag]
    columns = [as_columns(each.real) for each in data]
    length = min((len(each) for each in columns if each.shape[1] == 1), default=len(columns[0]))
    columns = [each.T if len(each) != length == each.shape[1] else each for each in columns]
    widths = {each.shape[1] for each in columns} - {1}
    if len({len(each) for each in columns}) > 1 or len(widths) > 1:
        raise OctaveError("plot3: x, y, and z must have the same shape")
    return columns


def add_lines(call: Call, columns: Sequence[Array], specs: Sequence[LineSpec]) -> list[Graphic]:
    """A line for each column. A coordinate with one column serves them all."""
    lines = []
    for place in range(
        max(each.shape[1] for each in columns) if all(each.size for each in columns) else 0
    ):
        style = next_style(call.axes, specs[place % len(specs)])
        if len(columns[0]) == 1:
            style.setdefault("marker", ".")
        data = coordinates(*(each[:, place % each.shape[1]] for each in columns))
        lines.append(call.add("line", **style, **data))
    if any(spec.label for spec in specs):
        show_labels(call, lines)
    return lines


def show_labels(call: Call, plots: Sequence[Graphic]) -> None:
    """A ";label;" asks for a legend. One that is there takes up the new names by itself."""
    named = [plot for plot in plots if plot["displayname"]]
    if named and not call.axes.key("legend"):
        call.session.call("legend", call.axes.handle, access.handles(named), nargout=0)


def plot_groups(call: Call, solid: bool = False, **settings: Value) -> list[Graphic]:
    call.parent  # noqa: B018 - takes the "parent" property, which applies to every group
    arrange = _triples if solid else _pairs
    groups = [(arrange(data), *style) for data, *style in _groups(call, 3 if solid else 2)]
    axes = call.new_solid_plot(grid="off") if solid else call.new_plot(box="on")
    axes.update(**settings)
    lines = []
    for columns, specs, call.rest in groups:
        lines += add_lines(call, columns, specs)
    return lines


@builtin("plot")
@command
def plot(call: Call) -> list[Graphic]:
    """plot (y)
    plot (x, y)
    plot (x, y, style, property, value, ...)
    h = plot (axes, x1, y1, style1, x2, y2, ...)

    Draw lines, one for each column of a matrix. A style combines a colour (r g b c m y k w), a
    line (- -- : -.), a marker (+ o * . x s d ^ v > < p h) and a ";legend label;".

    Example: x = 0:0.1:6; plot (x, sin (x), "r-", x, cos (x), "bo", "MarkerSize", 3)
    """
    return plot_groups(call)


@builtin("plot3")
@command
def plot3(call: Call) -> list[Graphic]:
    """plot3 (x, y, z)
    h = plot3 (x, y, z, style, property, value, ...)

    Draw lines in three dimensions, with the styles of plot.

    Example: t = 0:0.1:20; plot3 (cos (t), sin (t), t)
    """
    return plot_groups(call, solid=True)


def logarithmic(axes: str) -> dict[str, Value]:
    return {
        axis + name: value
        for axis in axes
        for name, value in (("scale", "log"), ("minortick", "on"))
    }


_LOG_HELP = """NAME (y)
h = NAME (x, y, style, ...)

As plot, with a logarithmic scale on {}.

Example: NAME (1:100, (1:100) .^ 2)
"""
declare_command(
    "semilogx", lambda call: plot_groups(call, **logarithmic("x")), _LOG_HELP.format("the x axis")
)
declare_command(
    "semilogy", lambda call: plot_groups(call, **logarithmic("y")), _LOG_HELP.format("the y axis")
)
declare_command(
    "loglog", lambda call: plot_groups(call, **logarithmic("xy")), _LOG_HELP.format("both axes")
)


@builtin("line")
@command
def line(call: Call) -> list[Graphic]:
    """line (x, y)
    line (x, y, z)
    h = line (..., property, value, ...)

    Add lines to the axes without clearing it, one for each column.

    Example: line ([0 1], [0 1], "Color", "k", "LineStyle", "--")
    """
    data, axes = call.data(most=3), call.axes
    if len(data) == 1:
        raise invalid_call("line")
    if not data:
        return [call.add("line")]
    try:
        columns = _triples([*data, data[1]][:3])[: len(data)]
    except OctaveError:
        raise call.error("number of X, Y, and Z points must be equal") from None
    count = max(1, *(each.shape[1] for each in columns))
    vectors = [
        [each[:, place % each.shape[1]] if each.size else each for each in columns]
        for place in range(count)
    ]
    return [call.add("line", color=next_color(axes), **coordinates(*each)) for each in vectors]


def _comet(call: Call) -> None:
    count = 3 if call.who == "comet3" else 2
    data = call.values(1, count + 1)
    if call.rest or not all(doubles(each).size for each in data):
        raise invalid_call(call.who)
    delay = data.pop() if len(data) > count else 5 / doubles(data[0]).size
    if len(data) == 1 and count == 3:
        data[:0] = [np.arange(1.0, doubles(data[0]).size + 1)[None]] * 2
    path = plot_groups(call.on(call.who, *data), solid=count == 3)[0]
    screen = call.session.state(Screen)
    if screen.desktop():
        whole = {name: path.numbers(name) for name in _COORDINATES[:count]}
        for axis in "xyz":
            access.put(call.axes, f"{axis}limmode", "manual")
        for end in range(1, whole["xdata"].size + 1):
            path.update(**coordinates(*(vector[:end] for vector in whole.values())))
            screen.animate()
            call.session.console.sleep(float(doubles(delay).sum()))


_COMET_HELP = """NAME ({0})
NAME ({0}, delay)

Draw a line point by point, waiting after each. With no window, it is drawn at once.

Example: t = 0:0.2:6; NAME ({1}, 0.001)
"""
declare_command("comet", _comet, _COMET_HELP.format("x, y", "cos (t), sin (t)"))
declare_command("comet3", _comet, _COMET_HELP.format("x, y, z", "cos (t), sin (t), t"))


@builtin("plotyy")
@command
def plotyy(call: Call) -> tuple[Value, ...] | None:
    """plotyy (x1, y1, x2, y2)
    [axes, h1, h2] = plotyy (x1, y1, x2, y2, function1, function2)

    Two plots that share the x axis, with a y axis on each side. The functions default to plot.

    Example: x = 0:0.1:6; plotyy (x, sin (x), x, exp (x))
    """
    data = call.values(4, 4)
    if len(call.rest) > 2:
        raise invalid_call("plotyy")
    functions = (call.rest * 2 or ["plot"] * 2)[:2] if len(call.rest) < 2 else call.rest
    left = call.new_plot()
    twins = [each for each in left.group if each is not left and each.alive]
    right = twins[0] if twins else left.within("figure").add("axes")
    left.group = right.group = pair = [left, right]
    made = []
    for axes, function, x, y in zip(pair, functions, data[::2], data[1::2]):
        axes.make_current()
        handles = call.session.call(function, x, y)
        plots = access.lookup(call.scene, handles, "plotyy")
        for each in plots if axes is right else ():
            each.update(**{"color" if "color" in each.table else "facecolor": next_color(left)})
        if len(plots) == 1 and "color" in plots[0].table:
            axes.update(ycolor=plots[0]["color"])
        made.append(handles)
    shared = ("position", "outerposition", "positionconstraint", "units")
    right.update(color="none", yaxislocation="right", box="off", **{n: left[n] for n in shared})
    left.update(box="off")
    both = np.hstack([access.get(axes, "xlim") for axes in pair])
    link(pair, ["xlim"], "plotyy")
    access.put(left, "xlim", np.array([[both.min(), both.max()]]))
    left.make_current()
    return (np.array([left.handle, right.handle]), *made) if call.nargout else None


@builtin("spy")
@command
def spy(call: Call) -> None:
    """spy (a)
    spy (a, style, markersize)

    Show where the nonzero elements of a matrix are.

    Example: spy (speye (10))
    """
    (matrix,), sizes = call.values(1, 1), call.values(most=1)
    spec = call.spec()
    sizes += call.values(most=1)
    call.done()
    stored = matrix.matrix if type(matrix) is Sparse else doubles(matrix)
    rows, columns = (places + 1.0 for places in stored.nonzero()[:2])
    axes = call.new_plot(box="on", ydir="reverse")
    style = {"marker": "*" if rows.size < 1000 else "."} | next_style(axes, spec)
    call.rest = ["markersize", sizes[0]] if sizes else []
    call.add("line", **style | {"linestyle": "none"}, **coordinates(columns, rows))
    for name, count in zip(("ylim", "xlim"), stored.shape):
        access.put(axes, name, np.array([[0.0, count + 1]]))
    axes.label("xlabel").update(string=f"nnz = {rows.size}")


def _joined(call: Call, places: Array, paths: Array) -> Array:
    """x and y of strokes through numbered points, with a NaN after each stroke."""
    if places.shape[1:] not in ((2,), (3,)) or paths.ndim > 2:
        raise call.error("each point must have an x and a y")
    if paths.size and not 0 <= paths.min() <= paths.max() < len(places):
        raise call.error("there are fewer points than the indices need")
    return broken(points(places[:, 0], places[:, 1])[paths.astype(int)])[:, :2].T


@builtin("gplot")
@command
def gplot(call: Call) -> Value:
    """gplot (adjacency, xy)
    gplot (adjacency, xy, style)
    [x, y] = gplot (adjacency, xy)

    Draw a graph, with a line between each pair of nodes that the matrix joins.

    Example: gplot ([0 1 1; 1 0 1; 1 1 0], [0 0; 1 0; 0 1], "o-")
    """
    adjacency, places = call.values(2, 2)
    stored = adjacency.matrix if type(adjacency) is Sparse else doubles(adjacency)
    x, y = _joined(call, doubles(places).real, np.column_stack(stored.T.nonzero()[::-1]))
    if call.nargout:
        return x[:, None], y[:, None]
    return plot_groups(call.on("gplot", x[None], y[None], *call.rest))


def triangle_edges(call: Call) -> list[Graphic]:
    corners, x, y = call.data(3, 3)
    if x.size != y.size or corners.ndim > 2:
        raise call.error("X and Y must have the same number of elements")
    places = np.column_stack([x.ravel(order="F"), y.ravel(order="F")])
    x, y = _joined(call, places, np.column_stack([corners, corners[:, :1]]) - 1)
    return plot_groups(call.on(call.who, x[None], y[None], *call.rest))


@builtin("triplot")
@command
def triplot(call: Call) -> list[Graphic]:
    """triplot (triangles, x, y)
    h = triplot (triangles, x, y, style, ...)

    Draw the edges of a mesh, where each row of triangles has the numbers of three points.

    Example: triplot ([1 2 3; 2 3 4], [0 1 0 1], [0 0 1 1])
    """
    return triangle_edges(call)
