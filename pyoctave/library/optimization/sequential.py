"""Sequential quadratic programming (Nocedal and Wright, algorithm 18.3)."""

from __future__ import annotations

from collections.abc import Callable
from sys import float_info
from typing import TYPE_CHECKING

import numpy as np
from numpy.linalg import norm

from pyoctave.errors import OctaveError, invalid_call, warn
from pyoctave.library.numerical import best_solution, finite_differences, flat, reals
from pyoctave.library.optimization import quadratic
from pyoctave.library.optimization.options import Options
from pyoctave.library.optimization.trust_region import damped_bfgs
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import number
from pyoctave.values.convert import doubles, items, simplify
from pyoctave.values.kinds import is_cell, is_empty
from pyoctave.values.model import EMPTY, Array, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_ROOT_EPSILON = float_info.epsilon**0.5
_CONVERGED, _SPOILT, _UNFINISHED, _STALLED = 101, 102, 103, 104
_SUBPROBLEM_FAULTS = {
    quadratic.UNBOUNDED: "is non-convex and unbounded",
    quadratic.UNFINISHED: "failed to converge in 200 iterations",
    quadratic.INFEASIBLE: "is infeasible",
}


class Differentiable:
    """A function, or a cell of it and its derivatives, or [] for a function with no values."""

    def __init__(self, given: Value, session: Interpreter) -> None:
        handles = items(given) if is_cell(given) else [] if is_empty(given) else [given]
        self.functions = [session.function(handle) for handle in handles]

    def given(self, order: int, x: Array) -> Array:
        return doubles(self.functions[order](1, simplify(x[:, None].copy())), "sqp").real

    def __call__(self, x: Array) -> Array:
        return self.given(0, x).ravel(order="F") if self.functions else np.zeros(0)

    def jacobian(self, x: Array, value: Array) -> Array:
        if len(self.functions) > 1:
            return self.given(1, x).reshape(value.size, x.size)
        return finite_differences(self, x, value, _ROOT_EPSILON * np.maximum(abs(x), 1))


def _bound_rows(lower: Value, upper: Value, n: int) -> tuple[Array, Array]:
    """The bounds as `rows @ x >= limits`."""
    rows, limits = np.zeros((0, n)), np.zeros(0)
    for name, sign, given in (("lower", 1, lower), ("upper", -1, upper)):
        if not is_empty(given):
            bound = flat(given, "sqp")
            if bound.size not in (1, n):
                raise OctaveError(f"sqp: invalid {name} bound")
            rows = np.vstack([rows, sign * np.eye(n)])
            limits = np.append(limits, np.maximum(sign * bound, -float_info.max) * np.ones(n))
    if limits.size == 2 * n and (limits[:n] > -limits[n:]).any():
        raise OctaveError("sqp: upper bound smaller than lower bound")
    return rows, limits


def _backtrack(merit: Callable[[float], float], here: float, slope: float) -> float:
    """A step length that lowers the merit function by a fair share of what its slope promises."""
    length = 1.0
    while length > 1e-16 and not merit(length) <= here + 0.25 * length * slope:
        length *= 0.45
    return length


@builtin("sqp")
def sqp(start: Value, objective: Value, *arguments: Value, session: Interpreter) -> Value:
    """[x, obj, info, iter, nf, lambda] = sqp (x0, phi)
    [...] = sqp (x0, phi, g, h)
    [...] = sqp (x0, phi, g, h, lb, ub, maxiter, tolerance)

    Minimize phi (x) subject to g (x) = 0, h (x) >= 0 and lb <= x <= ub; [] leaves one out. Each
    function may be a cell that also holds its gradient, and for phi its Hessian. info is 101 on
    convergence, 102 if the Hessian's update failed, 103 at the limit and 104 for a tiny step.

    Example: sqp ([0; 0], @(x) sumsq (x), @(x) x(1) + x(2) - 1)
    """
    if len(arguments) > 6 or len(arguments) == 3:
        raise invalid_call("sqp")
    g, h, lower, upper, limit, accuracy = list(arguments) + [EMPTY] * (6 - len(arguments))
    most = 100 if is_empty(limit) else number(limit, "sqp: invalid number of maximum iterations")
    tolerance = (
        _ROOT_EPSILON
        if is_empty(accuracy)
        else number(accuracy, "sqp: invalid value for TOLERANCE")
    )
    x = reals(start, "sqp").ravel("F")
    phi, equal, above = (Differentiable(given, session) for given in (objective, g, h))
    rows, limits = _bound_rows(lower, upper, x.size)
    value, equalities, calls = phi(x), equal(x).size, 1
    if value.size != 1:
        raise OctaveError("sqp: the objective function must return a scalar")

    def linearize() -> tuple[Array, Array, Array]:
        values = equal(x), above(x)
        matrix = np.vstack([equal.jacobian(x, values[0]), above.jacobian(x, values[1]), rows])
        return phi.jacobian(x, value)[0], matrix, np.concatenate([*values, rows @ x - limits])

    def violation(levels: Array) -> float:
        return abs(levels[:equalities]).sum() - np.minimum(levels[equalities:], 0).sum()

    def merit(length: float) -> float:
        nonlocal value, calls
        point = x + length * step
        value, calls = phi(point), calls + 1
        levels = np.concatenate([equal(point), above(point), rows @ point - limits])
        return value[0] + penalty * violation(levels)

    gradient, matrix, levels = linearize()
    multipliers, hessian = np.full(levels.size, 100.0), np.eye(x.size)
    iteration, info = 1, _UNFINISHED
    while iteration < most:
        optimality = np.append(gradient - matrix.T @ multipliers, multipliers * levels)
        if max(float(norm(optimality)), violation(levels)) < tolerance:
            info = _CONVERGED
            break
        if len(phi.functions) > 2:
            hessian = phi.given(2, x)
        constraints = quadratic.Constraints(matrix, -levels, equalities)
        step, found, status, _ = quadratic.solve_quadratic(
            np.zeros(x.size), hessian, gradient, constraints, Options(None, "qp")
        )
        if status in _SUBPROBLEM_FAULTS:
            warn(f"sqp: QP subproblem {_SUBPROBLEM_FAULTS[status]}", "Octave:SQP-QP-subproblem")
            wanted = (np.arange(levels.size) < equalities) | (levels < 0)
            step = best_solution(matrix[wanted], -levels[wanted]) if wanted.any() else -gradient
        else:
            multipliers = found
        penalty = abs(multipliers).max(initial=0) + _ROOT_EPSILON
        burden = penalty * violation(levels)
        step = step * _backtrack(merit, value[0] + burden, gradient @ step - burden)
        x, before = x + step, gradient - matrix.T @ multipliers
        gradient, matrix, levels = linearize()
        if norm(step) <= tolerance * norm(x):
            info = _STALLED
            break
        hessian = damped_bfgs(hessian, step, gradient - matrix.T @ multipliers - before)
        if not np.isfinite(hessian).all():
            info = _SPOILT
            break
        iteration += 1
    return x[:, None], value, info, iteration, calls, multipliers[:, None]
