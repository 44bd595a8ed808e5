"""Stiff equations, and equations with algebraic constraints."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.library.numerical import best_solution, flat
from pyoctave.library.ode.backward_differences import Integrator, Partials, numerical_partials
from pyoctave.library.ode.problem import Problem, numerical_jacobian, state_value
from pyoctave.library.ode.recording import record
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import number
from pyoctave.values.convert import doubles, items, row
from pyoctave.values.kinds import is_cell, is_empty, is_numeric, is_vector
from pyoctave.values.model import Array, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter


def _like_state(given: Value, problem: Problem, name: str) -> Array:
    if not is_vector(given):
        raise OctaveError(f"{problem.who}: {name} must be a numeric vector")
    elements = flat(given, problem.who)
    if elements.size != problem.initial.size:
        raise OctaveError(f"{problem.who}: y0 must have {elements.size} elements, like {name}")
    return elements


def _least_sizes(problem: Problem) -> Array:
    """The size below which a component counts as zero when it is differenced."""
    return problem.options.absolute / problem.options.relative


def _with_statistics(problem: Problem, result: Value) -> Value:
    if problem.options.is_on("Stats"):
        problem.session.console.write(
            f"{problem.steps} successful steps\n{problem.failures} failed attempts\n"
            f"{problem.calls} function evaluations\n"
        )
    return result


@builtin("ode15s")
def ode15s(
    f: Value, times: Value, y0: Value, *rest: Value, nargout: int, session: Interpreter
) -> Value:
    """[t, y] = ode15s (f, trange, y0)
    [t, y, te, ye, ie] = ode15s (f, trange, y0, options)
    solution = ode15s (...)

    As ode45, for stiff equations, by backward differences of order 1 to 5. With the option Mass it
    solves M*y' = f (t, y), where M may be singular.

    Example: [t, y] = ode15s (@(t, y) -1000 * (y - cos (t)), [0 1], 0);
    """
    problem = Problem("ode15s", (f, times, y0), rest, session)
    mass, jacobian = problem.matrix_option("Mass"), problem.matrix_option("Jacobian")

    def residual(t: float, y: Array, slope: Array) -> Array:
        return (mass(t, y) @ slope if mass else slope) - problem.evaluate(t, y)

    def partials(t: float, y: Array, slope: Array) -> tuple[Array, Array]:
        by_slope = mass(t, y) if mass else np.eye(y.size)
        if jacobian:
            return -jacobian(t, y), by_slope
        return numerical_jacobian(
            lambda x: residual(t, x, slope), y, _least_sizes(problem)
        ), by_slope

    slope = problem.evaluate(problem.start, problem.initial)
    if (given := problem.options.get("InitialSlope")) is not None:
        slope = _like_state(given, problem, "InitialSlope")
    elif mass:
        slope = best_solution(mass(problem.start, problem.initial), slope)
    steps = Integrator(problem, residual, partials).steps(slope)
    return _with_statistics(problem, record(problem, steps, nargout))


def _partials(problem: Problem) -> Partials:
    given, size = problem.options.get("Jacobian"), problem.initial.size
    if given is None:
        return numerical_partials(problem.evaluate, _least_sizes(problem))
    if is_numeric(given):
        wanted = "a function handle or 2-element cell array of square matrices"
        raise OctaveError(f'{problem.who}: "Jacobian" field must be {wanted}')
    if is_cell(given) and given.size != 2:
        raise OctaveError(f'{problem.who}: invalid value assigned to field "Jacobian"')

    def partials(t: float, y: Array, slope: Array) -> tuple[Array, Array]:
        arguments = (t, state_value(y), state_value(slope), *problem.parameters)
        pair = (
            items(given) if is_cell(given) else problem.session.call(given, *arguments, nargout=2)
        )
        matrices = [doubles(matrix, problem.who) for matrix in pair]
        if [matrix.shape for matrix in matrices] != [(size, size)] * 2:
            raise OctaveError(
                f'{problem.who}: "Jacobian" matrices must be real square matrices of size {size}'
            )
        return matrices[0], matrices[1]

    return partials


@builtin("ode15i")
def ode15i(
    f: Value, times: Value, y0: Value, yp0: Value, *rest: Value, nargout: int, session: Interpreter
) -> Value:
    """[t, y] = ode15i (f, trange, y0, yp0)
    [t, y, te, ye, ie] = ode15i (f, trange, y0, yp0, options)
    solution = ode15i (...)

    As ode15s, for the implicit equations f (t, y, y') = 0. y0 and the slope yp0 must satisfy them:
    see decic. The Jacobian option gives two matrices, the derivatives of f by y and by y'.

    Example: [t, y] = ode15i (@(t, y, yp) yp + y, [0 1], 1, -1);
    """
    problem = Problem("ode15i", (f, times, y0), rest, session)
    slope = _like_state(yp0, problem, "YP0")
    steps = Integrator(problem, problem.evaluate, _partials(problem)).steps(slope)
    return _with_statistics(problem, record(problem, steps, nargout, slope=slope))


@builtin("decic")
def decic(
    f: Value,
    t0: Value,
    y0: Value,
    fixed_y0: Value,
    yp0: Value,
    fixed_yp0: Value,
    *rest: Value,
    session: Interpreter,
) -> Value:
    """[y0, yp0, resnorm] = decic (f, t0, y0, fixed_y0, yp0, fixed_yp0)
    [y0, yp0, resnorm] = decic (f, t0, y0, fixed_y0, yp0, fixed_yp0, options)

    Adjust a guess at the initial state and slope until f (t0, y0, yp0) = 0, as ode15i needs. The
    components marked with 1 in fixed_y0 and fixed_yp0 stay as they are.

    Example: [y0, yp0] = decic (@(t, y, yp) yp + y, 0, 2, 1, 0, 0)
    """
    t = number(t0, "decic: T0 must be a numeric scalar value")
    problem = Problem("decic", (f, row([t, t + 1]), y0), rest, session)
    n, partials = problem.initial.size, _partials(problem)
    point = np.append(problem.initial, _like_state(yp0, problem, "YP0"))
    marks = [
        np.zeros(n) if is_empty(x) else _like_state(x, problem, "FIXED")
        for x in (fixed_y0, fixed_yp0)
    ]
    free = np.concatenate(marks) == 0
    if free.sum() < n:
        raise OctaveError(f"decic: cannot fix more than {n} components")
    tolerance = np.resize(problem.options.absolute, 2 * n)[free]
    for _ in range(50):
        jacobian = np.hstack(partials(t, point[:n], point[n:]))[:, free]
        change = best_solution(jacobian, problem.evaluate(t, point[:n], point[n:]))
        point = point.copy()
        point[free] -= change
        if (abs(change) <= 1e-3 * (tolerance + problem.options.relative * abs(point[free]))).all():
            break
    residual = problem.evaluate(t, point[:n], point[n:])
    return point[:n, None], point[n:, None], abs(residual)[:, None]
