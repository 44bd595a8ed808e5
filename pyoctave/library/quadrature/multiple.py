"""Integrals over two and three variables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pyoctave.errors import OctaveError, invalid_call, unsupported
from pyoctave.library.quadrature.cubature import POINTS, Accuracy, Estimate, integrate, stretch
from pyoctave.library.quadrature.single import (
    accuracy_of,
    is_set,
    limit_of,
    settings_of,
    values_at,
    warn_if_inaccurate,
    with_parameters,
)
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import number, text
from pyoctave.values.convert import simplify
from pyoctave.values.kinds import is_empty, is_numeric
from pyoctave.values.model import EMPTY, Array, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_MOST_POINTS = 5e6


class Region:
    """Pairs of limits. Those of each variable may be functions of the variables before it."""

    def __init__(self, who: str, limits: Sequence[Value], session: Interpreter) -> None:
        self.who, self.dimensions = who, len(limits) // 2
        self.limits = [
            limit_of(limit, who)
            if place < 2 or is_numeric(limit)
            else with_parameters(session, limit)
            for place, limit in enumerate(limits)
        ]
        self.softens = True
        self.vectorized = self.dimensions  # how many leading variables a function takes as arrays

    def _evaluate(self, function: Callable[..., Value], points: Sequence[Array]) -> Array:
        grids = np.broadcast_arrays(*points)
        shape = grids[0].shape
        if self.vectorized >= len(points):
            columns = [simplify(grid.reshape(-1, 1)) for grid in grids]
            return values_at(function(*columns), shape, self.who)
        count = POINTS if self.vectorized else 1
        first, *others = (grid.reshape(-1, count) for grid in grids)
        calls = zip(map(simplify, first[:, :, None]), *(other[:, 0].tolist() for other in others))
        return np.array([values_at(function(*each), (count,), self.who) for each in calls]).reshape(
            shape
        )

    def integrate(
        self, function: Callable[..., Value], accuracy: Accuracy, most: float
    ) -> Estimate:
        def integrand(coordinates: list[Array]) -> Array:
            points: list[Array] = []
            weights = np.ones(1)
            for axis, u in enumerate(coordinates):
                lower, upper = (
                    self._evaluate(limit, points) if callable(limit) else limit
                    for limit in self.limits[2 * axis : 2 * axis + 2]
                )
                x, slope = stretch(u, lower, upper, self.softens)
                points, weights = [*points, x], weights * slope
            values = self._evaluate(function, points) * weights
            return np.where(np.isinf(values), 0, values)[..., None]

        return integrate(integrand, (2,) * self.dimensions, accuracy, most)


def _over_region(
    who: str,
    arguments: Sequence[Value],
    count: int,
    nargout: int,
    session: Interpreter,
    **defaults: Value,
) -> Value:
    if len(arguments) <= count:
        raise invalid_call(who)
    f, limits = arguments[0], arguments[1 : count + 1]
    settings = settings_of(who, arguments[count + 1 :], vectorized=True, **defaults)
    if text(settings.get("method", "auto"), f"{who}: METHOD must be a string").lower() not in (
        *("auto", "tiled", "iterated"),
    ):
        raise OctaveError(f"{who}: unrecognized method '{settings['method']}'")
    if is_set(settings.get("failureplot", False)):
        raise unsupported(who, "FailurePlot")
    region = Region(who, limits, session)
    region.softens = is_set(settings.get("singular", True))
    region.vectorized *= is_set(settings["vectorized"])
    accuracy = accuracy_of(who, settings["abstol"], settings["reltol"], *limits)
    most = number(settings.get("maxfunevals", np.inf), f"{who}: MaxFunEvals must be a scalar")
    most = min(most, _MOST_POINTS / POINTS**region.dimensions)
    estimate = region.integrate(with_parameters(session, f), accuracy, most)
    if nargout < 2:
        warn_if_inaccurate(who, estimate, accuracy)
    return estimate.value, estimate.error, estimate.rounds


@builtin("integral2")
def integral2(*arguments: Value, nargout: int, session: Interpreter) -> Value:
    """q = integral2 (f, xa, xb, ya, yb)
    [q, err] = integral2 (f, xa, xb, ya, yb, name, value, ...)

    The integral of f (x, y), where the limits of y may be functions of x, and any may be infinite.
    Options: "AbsTol", "RelTol", and "Vectorized", which is false if f takes one point at a time.
    Every "Method" is served by the same adaptive rule.

    Example: integral2 (@(x, y) x .* y, 0, 1, 0, @(x) x)
    """
    return _over_region("integral2", arguments, 4, nargout, session, method="auto")[:2]


@builtin("integral3")
def integral3(*arguments: Value, nargout: int, session: Interpreter) -> Value:
    """q = integral3 (f, xa, xb, ya, yb, za, zb)
    q = integral3 (f, xa, xb, ya, yb, za, zb, name, value, ...)

    As integral2, for f (x, y, z). The limits of z may be functions of x and y.

    Example: integral3 (@(x, y, z) x + y + z, 0, 1, 0, 1, 0, 1)
    """
    return _over_region("integral3", arguments, 6, nargout, session, method="auto")[:2]


@builtin("quad2d")
def quad2d(*arguments: Value, nargout: int, session: Interpreter) -> Value:
    """q = quad2d (f, xa, xb, ya, yb)
    [q, err, rounds] = quad2d (f, xa, xb, ya, yb, name, value, ...)

    As integral2, with the options "MaxFunEvals", the most tiles to use, and "Singular", which is
    false to take no special care at the edges.

    Example: quad2d (@(x, y) x .* y, 0, 1, 0, 2)
    """
    defaults = {"maxfunevals": 5000.0, "singular": True, "failureplot": False}
    return _over_region("quad2d", arguments, 4, nargout, session, **defaults)


def _over_box(who: str, arguments: Sequence[Value], count: int, session: Interpreter) -> Value:
    if len(arguments) <= count:
        raise invalid_call(who)
    tolerance, integrator, *_ = *arguments[count + 1 :], EMPTY, EMPTY
    region = Region(who, arguments[1 : count + 1], session)
    name = integrator if isinstance(integrator, str) else getattr(integrator, "name", "")
    region.vectorized = int(name not in ("quad", "quadv"))
    accuracy = accuracy_of(who, 1e-6 if is_empty(tolerance) else tolerance, 0.0)
    function = with_parameters(session, arguments[0], *arguments[count + 3 :])
    estimate = region.integrate(function, accuracy, _MOST_POINTS / POINTS**region.dimensions)
    warn_if_inaccurate(who, estimate, accuracy)
    return estimate.value


@builtin("dblquad")
def dblquad(*arguments: Value, session: Interpreter) -> Value:
    """q = dblquad (f, xa, xb, ya, yb)
    q = dblquad (f, xa, xb, ya, yb, tol, quadf, p1, p2, ...)

    The integral of f (x, y, p1, p2, ...) over a rectangle, to within tol (1e-6). f takes a vector x
    and a scalar y; if quadf is @quad or @quadv, x is a scalar too.

    Example: dblquad (@(x, y) x * y, 0, 1, 0, 2)
    """
    return _over_box("dblquad", arguments, 4, session)


@builtin("triplequad")
def triplequad(*arguments: Value, session: Interpreter) -> Value:
    """q = triplequad (f, xa, xb, ya, yb, za, zb)
    q = triplequad (f, xa, xb, ya, yb, za, zb, tol, quadf, p1, p2, ...)

    As dblquad, for f (x, y, z) over a box.

    Example: triplequad (@(x, y, z) x + y * z, 0, 1, 0, 1, 0, 1)
    """
    return _over_box("triplequad", arguments, 6, session)
