"""Nelder and Mead's simplex search."""

from __future__ import annotations

from math import sqrt
from sys import float_info
from typing import TYPE_CHECKING

import numpy as np

from pyoctave.errors import OctaveError, invalid_call
from pyoctave.library.optimization.objective import Objective
from pyoctave.library.optimization.options import DEFAULTS, Options, asks_for_defaults
from pyoctave.runtime.registry import builtin
from pyoctave.values.model import Array, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter


class Simplex:
    """The vertices as rows, best first. It starts regular, about as large as the starting point."""

    def __init__(self, objective: Objective) -> None:
        self.f = objective.scalar
        start = objective.start
        n = start.size
        edge = max(abs(start).max(), 1) / (n * sqrt(2))
        offsets = np.where(np.eye(n), edge * (sqrt(n + 1) - 1 + n), edge * (sqrt(n + 1) - 1))
        self.vertices = np.vstack([start, start + offsets])
        self.values = np.array([self.f(vertex) for vertex in self.vertices])
        self.first_value, self.newest = self.values[0], self.vertices[-1]
        self._sort()

    def _sort(self) -> None:
        order = np.lexsort((-np.arange(self.values.size), self.values))  # the later of equals first
        self.vertices, self.values = self.vertices[order], self.values[order]

    def size(self) -> float:
        best = self.vertices[0]
        return abs(self.vertices[1:] - best).sum(axis=1).max() / max(1, abs(best).sum())

    def move(self) -> str:
        """Replace the worst vertex, and say how."""
        vertices, values = self.vertices, self.values
        centre = vertices[:-1].sum(axis=0) / (len(values) - 1)
        point: Array = 2 * centre - vertices[-1]
        how, value = "reflect", self.f(point)
        if value < values[0]:
            further = 2 * point - centre
            if (further_value := self.f(further)) < values[0]:
                how, point, value = "expand", further, further_value
        elif not value < values[-2]:
            point = ((point if value < values[-1] else vertices[-1]) + centre) / 2
            how, value = "contract", self.f(point)
            if not value < values[-2]:
                vertices[1:] = (vertices[0] + vertices[1:]) / 2
                values[1:] = [self.f(vertex) for vertex in vertices[1:]]
                how, point, value = "shrink", vertices[-1], values[-1]
        vertices[-1], values[-1], self.newest = point, value, point
        self._sort()
        return how


def _unpack(problem: dict[str, Value]) -> tuple[Value, Value, Value]:
    if not {"objective", "x0", "solver"} <= problem.keys():
        raise OctaveError("fminsearch: PROBLEM needs the fields objective, x0 and solver")
    if not isinstance(problem["solver"], str) or problem["solver"] != "fminsearch":
        raise OctaveError('fminsearch: problem.solver must be set to "fminsearch"')
    return problem["objective"], problem["x0"], problem.get("options")


@builtin("fminsearch")
def fminsearch(
    function: Value,
    start: Value = None,
    options: Value = None,
    *parameters: Value,
    nargout: int,
    session: Interpreter,
) -> Value:
    """x = fminsearch (f, x0)
    [x, fval, exitflag, output] = fminsearch (f, x0, options)
    x = fminsearch (problem)

    A local minimum of f near x0, found without derivatives. Options: TolX, TolFun, MaxIter,
    MaxFunEvals, Display, FunValCheck and OutputFcn. exitflag is 1 on convergence, 0 at a limit and
    -1 if stopped. Arguments after the options are passed on to f.

    Example: fminsearch (@(x) (x(1) - 5)^2 + abs (x(2) - 8), [0; 0])
    """
    if start is None:
        if asks_for_defaults(function):
            return DEFAULTS["fminsearch"]
        if type(function) is not dict:
            raise invalid_call("fminsearch")
        function, start, options = _unpack(function)
    settings = Options(options, "fminsearch")
    objective = Objective(function, start, settings, session)
    if parameters:
        plain = objective.function
        objective.function = lambda count, x: plain(count, x, *parameters)
    limit = 200.0 * objective.start.size
    most_calls, most_steps = (settings.number(name, limit) for name in ("MaxFunEvals", "MaxIter"))
    x_tolerance, tolerance = settings.number("TolX"), settings.number("TolFun")
    display, write = settings.word("Display"), session.console.write
    simplex = Simplex(objective)
    iteration, how, previous, flag = 0, "initial  ", simplex.first_value, 0

    def is_stopped(x: Array, state: str) -> bool:
        counts = {"iteration": iteration, "funccount": objective.calls}
        return objective.is_stopped(x, state, **counts, fval=simplex.values[0], procedure=how)

    if display == "iter":
        write(f"f(x0) = {previous:9.4e}\n")
    stopped = is_stopped(simplex.newest, "init")
    while not stopped:
        iteration += 1
        if iteration > most_steps:
            message = "Exceeded maximum iterations\n"
            break
        best = simplex.values[0]
        if display == "iter":
            gain = 100 * (previous - best) / (abs(previous) + float_info.epsilon)
            step = f"Iter. {iteration:2d},  how = {how + ',':<11}"
            write(f"{step}nf = {objective.calls:3d},  f = {best:9.4e}  ({gain:2.1f}%)\n")
        previous = best
        if stopped := is_stopped(simplex.newest, "iter"):
            break
        if objective.calls >= most_calls:
            message = "Exceeded maximum number of function evaluations\n"
            break
        spread = abs(simplex.values[-1] - best)
        if spread <= tolerance and (size := simplex.size()) <= x_tolerance:
            flag = 1
            message = (
                f"Algorithm converged.  Simplex size {size:9.4e} <= {x_tolerance:9.4e}"
                f" and step in function value {spread:9.4e} <= {tolerance:9.4e}\n"
            )
            break
        how = simplex.move()
    if stopped:
        flag, message = -1, "Stopped by OutputFcn\n"
    if settings.shows_ending(flag == 1):
        write(message)
    x = simplex.vertices[0]
    is_stopped(x, "done")
    output: dict[str, Value] = {"iterations": float(iteration), "funcCount": float(objective.calls)}
    output |= {"algorithm": "Nelder-Mead simplex direct search", "message": message}
    return objective.point(x), objective(x) if nargout > 1 else None, flag, output
