"""Plots of functions, which are given as handles, inline objects or expressions."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from pyoctave.errors import OctaveError, invalid_call
from pyoctave.graphics import access
from pyoctave.graphics.colors import line_spec
from pyoctave.graphics.model import Graphic
from pyoctave.graphics.property_types import is_number
from pyoctave.library.graphics.calls import Call, command, declare_command, next_color
from pyoctave.library.graphics.contours import contour_plot
from pyoctave.library.graphics.lines import plot_groups
from pyoctave.library.graphics.polar import polar_lines
from pyoctave.library.graphics.surfaces import surface_plot
from pyoctave.runtime.registry import builtin
from pyoctave.values.convert import doubles
from pyoctave.values.model import Array, FunctionHandle, Value

_TURN = 2 * np.pi
_MOST_POINTS = 4000


class _Formula:
    """A function to plot, with its text and the names of its variables."""

    def __init__(self, call: Call, given: Value) -> None:
        session = call.session
        if isinstance(given, str) and given.isidentifier() and session.find_function(given):
            given = session.call("str2func", given)
        if isinstance(given, FunctionHandle):
            parts = re.fullmatch(r"@\((.*?)\) (.*)", given.text(), re.DOTALL)
            self.names = parts[1].split(", ") if parts else ["x"]
            self.text = parts[2] if parts else f"{given.name} (x)"
        else:
            self.text = given if isinstance(given, str) else session.call("formula", given)
            code = re.sub(
                r"\.?([*/^])", r".\1", re.sub(r"(.*[^=<>~!])=([^=].*)", r"\1-(\2)", self.text)
            )
            words = set(re.findall(r"(?<![\w.])[A-Za-z_]\w*\b(?!\s*\()", code))
            self.names = sorted(word for word in words if not session.find_function(word)) or ["x"]
            given = session.call("str2func", f"@({', '.join(self.names)}) {code}")
        self._function = session.function(given)

    def __call__(self, *grids: Array) -> Array:
        """The values on grids, by one call if the function takes arrays and else point by point."""
        if len(self.names) < len(grids):
            grids = grids[1:] if self.names[0] in ("y", "v") else grids[:1]
        try:
            values = doubles(self._function(1, *grids))
        except OctaveError:
            values = np.zeros(0)
        if values.shape[:1] != grids[0].shape[:1] or grids[0].shape[1] not in (1, values.shape[-1]):
            places = zip(*(grid.ravel().tolist() for grid in grids))
            each = [doubles(self._function(1, *place)).ravel() for place in places]
            values = np.array(each).reshape(len(grids[0]), -1)
        return np.where(values.imag == 0, values.real, np.nan)

    @property
    def title(self) -> str:
        return re.sub(r" ?\.?\^ ?", "^", re.sub(r"\.([*/])", r"\1", self.text)).replace("_", r"\_")


@builtin("fplot")
@command
def fplot(call: Call) -> Value:
    """fplot (f, [from to])
    fplot (f, limits, tolerance, count, style, property, value, ...)
    [x, y] = fplot (...)

    Plot a function, with more points where it bends. limits may go on with those of the y axis.
    With two outputs, return the points instead.

    Example: fplot (@(x) sin (1 ./ x), [0.05 1])
    """
    if not call.rest or is_number(call.rest[0]):
        raise invalid_call("fplot")
    formula = _Formula(call, call.rest.pop(0))
    box = (call.data(most=1) or [np.array([-5.0, 5])])[0].ravel()
    if box.size not in (2, 4) or not np.isfinite(box).all():
        raise call.error("LIMITS must be a real vector with 2 or 4 elements")
    numbers = call.data(most=2)
    style = [call.rest.pop(0)] if call.has(str) and line_spec(call.rest[0]) else []
    numbers = [each.sum() for each in numbers + call.data(most=2)]
    tolerance = min((each for each in numbers if 0 < each < 1), default=2e-3)
    x = np.linspace(box[0], box[1], call.count(np.max([*numbers, 41]), "N"))[:, None]
    y = formula(x)
    rough = np.arange(len(x) - 1)
    for _ in range(12):
        if not rough.size or len(x) > _MOST_POINTS:
            break
        middles = (x[rough] + x[rough + 1]) / 2
        found, finite = formula(middles), y[np.isfinite(y)]
        scale = np.ptp(np.percentile(finite, [5, 95])) if finite.size else 0
        wrong = (abs(found - (y[rough] + y[rough + 1]) / 2) > tolerance * scale).any(axis=1)
        x, y = np.insert(x, rough + 1, middles, axis=0), np.insert(y, rough + 1, found, axis=0)
        halves = (rough + np.arange(rough.size))[wrong]
        rough = np.sort(np.append(halves, halves + 1))
    if call.nargout > 1:
        return x, y
    inner = call.on("fplot", x, y, *style, *call.rest)
    lines = plot_groups(inner)
    for place, line in enumerate(lines, 1):
        name = formula.title + (f"(:,{place})" if len(lines) > 1 else "")
        line.update(displayname=line["displayname"] or name)
    if inner.is_fresh:
        _set_limits(call.axes, box)
        call.session.call("legend", call.axes.handle, "show", nargout=0)
    return lines


def _set_limits(axes: Graphic, box: Array) -> None:
    for name, pair in zip(("xlim", "ylim"), box.reshape(-1, 1, 2)):
        access.put(axes, name, np.sort(pair))


def _easy(call: Call, reach: tuple[float, float]) -> tuple[list[_Formula], Array, int]:
    """The functions, the domain as four numbers, and the number of points or else 0."""
    formulas = []
    while call.rest and not is_number(call.rest[0]):
        formulas.append(_Formula(call, call.rest.pop(0)))
    domain, count = np.array(reach), 0
    for given in call.data(most=2):
        if given.size == 1:
            count = call.count(given, "N", 2)
        elif given.size in (2, 4):
            domain = given.ravel()
        elif given.size:
            raise call.error("DOM must be a 2-element or 4-element vector")
    if not formulas:
        raise invalid_call(call.who)
    if not np.isfinite(domain).all():
        raise call.error("DOM must be finite")
    return formulas, np.resize(domain, 4), count


def _titled(call: Call, formulas: list[_Formula], names: list[str], suffix: str = "") -> None:
    texts = [each.title for each in formulas]
    title = (
        ", ".join(f"{axis} = {text}" for axis, text in zip("xyz", texts)) if texts[1:] else texts[0]
    )
    call.axes.label("title").update(string=title + suffix)
    for axis, name in zip("xyz", names):
        call.axes.label(f"{axis}label").update(string=name)


def _curve(call: Call) -> Graphic | list[Graphic]:
    reach = (-_TURN if call.who == "ezplot" else 0, _TURN)
    formulas, domain, count = _easy(call, reach)
    animated = call.word("animate")
    call.done()
    first, t = formulas[0], np.linspace(domain[0], domain[1], count or 500)[:, None]
    if len(formulas) not in {"ezplot": (1, 2), "ezplot3": (3,), "ezpolar": (1,)}[call.who]:
        raise invalid_call(call.who)
    if call.who == "ezpolar":
        lines = polar_lines(call, first(t) * np.exp(1j * t))
        call.axes.label("title").update(string=f"r = {first.title}")
    elif len(formulas) > 1:
        data = [formula(t) for formula in formulas]
        if animated:
            call.session.call("comet3", call.axes.handle, *data, nargout=0)
        lines = plot_groups(call.on(call.who, *data), solid=len(data) == 3)
        _titled(call, formulas, list("xyz"[: len(data)]))
    elif len(first.names) == 2:
        x, y = _grid(domain, count or 200)
        lines = [contour_plot(call.on("ezplot", x, y, first(x, y), np.zeros((1, 2))))]
        lines[0].update(linecolor=next_color(call.axes))
        _titled(call, formulas, first.names, "" if "=" in first.text else " = 0")
    else:
        y = first(t)
        inner = call.on("ezplot", t, y)
        lines = plot_groups(inner)
        if inner.is_fresh:
            _set_limits(call.axes, np.append(domain[:2], _without_poles(y)))
        _titled(call, formulas, first.names)
    return lines


def _without_poles(y: Array) -> Array:
    """Limits for values, if a few of them dwarf the rest."""
    finite = y[np.isfinite(y)]
    low, high = np.percentile(finite, [5, 95]) if finite.size else (0, 0)
    if low < high and np.ptp(finite) > 20 * (high - low):
        return np.clip([2 * low - high, 2 * high - low], finite.min(), finite.max())
    return np.zeros(0)


def _grid(domain: Array, count: int) -> tuple[Array, ...]:
    return np.meshgrid(
        np.linspace(domain[0], domain[1], count), np.linspace(domain[2], domain[3], count)
    )


def _sheet(draw: Callable[[Call], Any], call: Call) -> Any:
    disc = any(isinstance(last, str) and last == "circ" for last in call.rest[-1:])
    del call.rest[len(call.rest) - disc :]
    formulas, domain, count = _easy(call, (-_TURN, _TURN))
    if call.rest or len(formulas) not in ((1,) if draw is contour_plot else (1, 3)):
        raise invalid_call(call.who)
    x, y = _grid(domain, count or 60)
    if disc:
        radius, angle = _grid(np.array([0, 0.5, 0, _TURN]), count or 60)
        x = domain[:2].mean() + np.ptp(domain[:2]) * radius * np.cos(angle)
        y = domain[2:].mean() + np.ptp(domain[2:]) * radius * np.sin(angle)
    data = [x, y, *(formula(x, y) for formula in formulas)][-3:]
    made = draw(call.on(call.who, *data))
    names = formulas[0].names
    _titled(call, formulas, list("xyz") if formulas[1:] else names if names[1:] else list("xy"))
    return made


def declare_easy(name: str, draw: Callable[[Call], Any], what: str, example: str) -> None:
    help = f"""{name} (f)
h = {name} (f, domain, count)

Draw {what}. A function is a handle or an expression as text. The domain is [from to], or
[xmin xmax ymin ymax], and reaches to 2*pi by default.

Example: {name} ({example})
"""
    declare_command(name, draw if draw is _curve else lambda call: _sheet(draw, call), help)


_SADDLE = '"x^2 - y^2"'
declare_easy("ezplot", _curve, "y = f(x), f(x, y) = 0, or the curve of two functions", '"x^2"')
declare_easy("ezplot3", _curve, "the curve of three functions", '"cos (t)", "sin (t)", "t"')
declare_easy("ezpolar", _curve, "the radius as a function of the angle", '"1 + cos (t)"')
declare_easy("ezcontour", contour_plot, "the contours of f(x, y)", _SADDLE)
declare_easy("ezcontourf", contour_plot, "the filled contours of f(x, y)", _SADDLE)
declare_easy("ezmesh", surface_plot, "a mesh of f(x, y), or of three functions", _SADDLE)
declare_easy("ezmeshc", surface_plot, "a mesh of f(x, y) over its contours", _SADDLE)
declare_easy("ezsurf", surface_plot, "the surface of f(x, y), or of three functions", _SADDLE)
declare_easy("ezsurfc", surface_plot, "the surface of f(x, y) over its contours", _SADDLE)
