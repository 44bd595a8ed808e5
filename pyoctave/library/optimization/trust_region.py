"""Powell's dogleg trust-region method, for minimizing and for solving equations.

Each step minimizes a quadratic model along the path from the steepest-descent minimum to the
Newton point, within a radius that grows while the model predicts well (Nocedal and Wright,
Numerical Optimization, chapters 4, 11 and 18).

The factors and thresholds are those that Octave's trial points show, so that programs print the
same numbers: the transcripts `fminunc_steps` and `fsolve_steps` record the observations.
"""

from __future__ import annotations

from math import inf, nan, sqrt
from typing import TYPE_CHECKING

import numpy as np
from numpy.linalg import norm

from pyoctave.errors import OctaveError, invalid_call
from pyoctave.library.numerical import best_solution, flat
from pyoctave.library.optimization.objective import Objective
from pyoctave.library.optimization.options import DEFAULTS, Options, asks_for_defaults
from pyoctave.runtime.registry import builtin
from pyoctave.values.kinds import shape_of
from pyoctave.values.model import Array, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_GROWTH = 1.4142
_FIRST_SHRINKAGE = 0.5
_ACCEPTED = 1e-4  # the least ratio of actual to predicted reduction for which a step is taken
_TOLERANCES = {"TolFun": 1e-7, "TolX": 1e-7}  # what Octave's fminunc uses, though it reports 1e-6


class Search:
    """What both methods keep: the point, the trust region, the counts and the stopping tests."""

    def __init__(self, objective: Objective, first_radius: float) -> None:
        options = objective.options
        self.objective, self.first_radius = objective, first_radius
        self.x = objective.start
        self.step = np.zeros(self.x.size)
        typical = options.get("TypicalX")
        self.scale = np.ones(self.x.size) / (1 if typical is None else abs(flat(typical)))
        self.scales_itself = options.is_on("AutoScaling")
        self.x_tolerance, self.tolerance = options.number("TolX"), options.number("TolFun")
        self.most_iterations = options.number("MaxIter")
        self.most_calls = options.number("MaxFunEvals", 100.0 * self.x.size)
        self.radius, self.shrinkage, self.last_ratio = inf, _FIRST_SHRINKAGE, 0.0
        self.iterations, self.successes, self.info = 1, 0, 0
        self.failures = 0  # the poor steps in a row

    @property
    def goes_on(self) -> bool:
        return self.iterations < self.most_iterations and self.may_try_step

    @property
    def may_try_step(self) -> bool:
        """With a model at hand, one more step is tried than MaxIter would let begin."""
        within = self.iterations <= self.most_iterations and self.objective.calls < self.most_calls
        return within and not self.info

    def length(self, vector: Array) -> float:
        return float(norm(self.scale * vector))

    def is_small(self, residual: float) -> bool:
        return residual <= self.tolerance * self.x.size * self.length(self.x)

    def rescale(self, factor: Array) -> None:
        """Scale the variables by the column norms of the model's Jacobian."""
        sizes = norm(factor, axis=0)
        if self.iterations == 1:
            self.scale = np.where(sizes == 0, 1, sizes)
        else:
            self.scale = np.maximum(0.1 * self.scale, sizes)

    def dogleg(self, newton: Array, gradient: Array, factor: Array) -> Array:
        """The step, for a model whose Hessian is `factor' * factor`."""
        if self.iterations == 1:
            self.radius = self.first_radius * max(self.length(self.x), 1)
        reach = self.length(newton)
        if reach <= self.radius:
            return newton
        slope = float(norm(gradient / self.scale))
        downhill = -gradient / self.scale**2 / slope
        distance = slope / norm(factor @ downhill) ** 2
        if distance >= self.radius:
            return self.radius * downhill
        corner = distance * downhill
        leg = newton - corner
        a, b = self.length(leg) ** 2, np.vdot(self.scale * corner, self.scale * leg).real
        c = self.radius**2 - distance**2
        return corner + leg * (c / (b + sqrt(b * b + a * c)))

    def judge(self, step: Array, actual: float, predicted: float) -> bool:
        """Resize the region by how well the model did, and take the step if it is good enough."""
        self.step = step
        if self.iterations == 1:
            self.radius = min(self.radius, self.length(step))
        ratio = actual / predicted if predicted > 0 else 0.0
        if ratio < min(max(0.1, 0.8 * self.last_ratio), 0.9):
            self.failures += 1
            self.radius *= self.shrinkage
            self.shrinkage **= _GROWTH
            if self.radius <= 10 * self.objective.epsilon * self.length(self.x):
                self.info = -3
                return False
        else:
            self.failures, self.shrinkage, self.last_ratio = 0, _FIRST_SHRINKAGE, ratio
            if abs(1 - ratio) <= 0.1:
                self.radius = _GROWTH * self.length(step)
            elif ratio >= 0.5:
                self.radius = max(self.radius, _GROWTH * self.length(step))
        self.iterations += 1
        if ratio >= _ACCEPTED:
            self.x = self.x + step
            self.successes += 1
        return ratio >= _ACCEPTED

    def test_progress(self, reduction: float) -> None:
        if self.length(self.step) <= self.x_tolerance * self.length(self.x):
            self.info = 2
        elif reduction < self.tolerance:
            self.info = 3

    def report(self, state: str, value: float) -> None:
        progress = {"iter": self.iterations, "funccount": self.objective.calls, "fval": value}
        if self.objective.is_stopped(self.x, state, **progress, searchdirection=self.step[:, None]):
            self.info = -1

    def output(self) -> dict[str, Value]:
        return {
            "iterations": float(self.iterations),
            "successful": float(self.successes),
            "funcCount": float(self.objective.calls),
        }


def damped_bfgs(hessian: Array, step: Array, change: Array) -> Array:
    """The BFGS update for a change of gradient, damped so that it stays positive definite."""
    expected = hessian @ step
    curvature = step @ expected
    weight = 0.8 / max(1 - (step @ change) / curvature, 0.8)
    blend = weight * change + (1 - weight) * expected
    gained = np.outer(blend, blend / (step @ blend))
    return hessian + gained - np.outer(expected, expected / curvature)


def _relative_fall(before: float, after: float) -> float:
    return (before - after) / (abs(before) + abs(after)) if after < before else -inf


def _gradient(objective: Objective, x: Array, value: float) -> Array:
    if not objective.options.is_on("GradObj"):
        return objective.differences(x, value, abs(x))[0].real
    gradient = objective.with_derivative(x)[1].ravel(order="F").real
    if gradient.size != x.size:
        raise OctaveError(
            f"fminunc: the gradient has {gradient.size} elements, but X0 has {x.size}",
            "Octave:nonconformant-args",
        )
    return gradient


@builtin("fminunc")
def fminunc(
    function: Value,
    start: Value = None,
    options: Value = None,
    *,
    nargout: int,
    session: Interpreter,
) -> Value:
    """x = fminunc (f, x0)
    [x, fval, info, output, gradient, hessian] = fminunc (f, x0, options)

    A local minimum of f near x0, by a quasi-Newton method. With the option GradObj "on", f gives
    its gradient as a second output. Other options: MaxIter, MaxFunEvals, TolFun, TolX, TypicalX,
    AutoScaling, FinDiffType, FunValCheck and OutputFcn. info is 1 for a small gradient, 2 for a
    small step, 3 for a small change of f, 0 at a limit, -1 if stopped and -3 if stuck.

    Example: fminunc (@(x) (x(1) - 1)^2 + (x(2) + 2)^2, [0; 0])
    """
    if start is None:
        if asks_for_defaults(function):
            return DEFAULTS["fminunc"]
        raise invalid_call("fminunc")
    objective = Objective(function, start, Options(options, "fminunc", _TOLERANCES), session)
    search = Search(objective, 0.1)
    value = objective.scalar(search.x)
    objective.calls = 0
    search.report("init", value)
    hessian = factor = np.eye(search.x.size)
    gradient = None
    while search.goes_on:
        previous, gradient = gradient, _gradient(objective, search.x, value)
        if previous is not None:
            hessian = damped_bfgs(hessian, search.step, gradient - previous)
            try:
                factor = np.linalg.cholesky(hessian).T
            except np.linalg.LinAlgError:  # rounding has spoilt the model: start it afresh
                hessian = factor = np.eye(search.x.size)
        if search.scales_itself:
            search.rescale(factor)
        if search.is_small(float(norm(gradient))):
            search.info = 1
            break
        newton, moved = -np.linalg.solve(factor, np.linalg.solve(factor.T, gradient)), False
        search.shrinkage = _FIRST_SHRINKAGE
        while not moved and search.may_try_step:
            step = search.dogleg(newton, gradient, factor)
            trial = objective.scalar(search.x + step)
            modelled = value + gradient @ step + norm(factor @ step) ** 2 / 2
            fall = _relative_fall(value, trial)
            moved = search.judge(step, fall, _relative_fall(value, modelled))
            value = trial if moved else value
            if not search.info:
                search.report("iter", value)
            if moved and not search.info:
                search.test_progress(fall)
    output = search.output()
    results = (objective.point(search.x), objective.like_start(value), search.info, output)
    if nargout < 5:
        return results
    final = _gradient(objective, search.x, value)
    if gradient is not None and (final != gradient).any():
        hessian = damped_bfgs(hessian, search.step, final - gradient)
    return (*results, final[:, None], hessian)


def _jacobian(objective: Objective, x: Array, residual: Array) -> Array:
    if not objective.options.is_on("Jacobian"):
        return objective.differences(x, residual, abs(x))
    jacobian = objective.with_derivative(x)[1]
    if jacobian.shape != (residual.size, x.size):
        raise OctaveError(
            f"fsolve: the Jacobian must be {residual.size}x{x.size}", "Octave:nonconformant-args"
        )
    return jacobian


@builtin("fsolve")
def fsolve(
    function: Value, start: Value = None, options: Value = None, *, session: Interpreter
) -> Value:
    """x = fsolve (f, x0)
    [x, fval, info, output, jacobian] = fsolve (f, x0, options)

    Solve the equations f (x) = 0 from x0, or minimize their sum of squares. With the option
    Jacobian "on", f gives its Jacobian as a second output. Updating "on" saves evaluations by
    Broyden's update, and ComplexEqn "on" allows complex values; the other options are fminunc's.
    info is 1 for a small residual, 2 for a small step, 3 for a small change, 0 at a limit, -1 if
    stopped, -2 for a vanishing Jacobian and -3 if stuck.

    Example: fsolve (@(x) [x(1)^2 + x(2)^2 - 4; x(1) - x(2)], [1; 1])
    """
    if start is None:
        if asks_for_defaults(function):
            return DEFAULTS["fsolve"]
        raise invalid_call("fsolve")
    objective = Objective(function, start, Options(options, "fsolve"), session)
    objective.allows_complex = objective.options.is_on("ComplexEqn")
    updates = objective.options.is_on("Updating")
    search = Search(objective, 1.0)
    value = objective(search.x)
    residual, shape = flat(value, "fsolve"), shape_of(value)
    search.report("init", float(norm(residual)))
    jacobian, updated = np.zeros((0, 0)), False
    while search.may_try_step if updated else search.goes_on:
        if not updated:
            jacobian = _jacobian(objective, search.x, residual)
            search.shrinkage, search.last_ratio, search.failures = _FIRST_SHRINKAGE, 0, 0
            if search.scales_itself:
                search.rescale(jacobian)
        if norm(jacobian, 1) <= objective.epsilon * residual.size:
            search.info = -2
        if not search.may_try_step:
            break
        size = float(norm(residual))
        newton = -best_solution(jacobian, residual)
        step = search.dogleg(newton, jacobian.conj().T @ residual, jacobian)
        trial, modelled = objective.vector(search.x + step), residual + jacobian @ step
        fall, predicted = (
            1 - float(norm(new) / size) ** 2 if norm(new) < size else -inf
            for new in (trial, modelled)
        )
        if not size:  # the starting point is a solution: the step is neither good nor poor
            fall, predicted = nan, 1.0
        moved = search.judge(step, fall, predicted)
        residual = trial if moved else residual
        if not search.info:
            search.report("iter", float(norm(residual)))
        if not search.info and search.is_small(float(norm(residual))):
            search.info = 1
        elif moved and not search.info:
            search.test_progress(fall)
        updated = updates and search.successes >= 2 and search.failures < 2
        if updated:  # by Broyden's formula, which Octave scales by the length of the step
            direction = search.scale**2 * step.conj() / search.length(step) ** 2
            jacobian = jacobian + np.outer(trial - modelled, direction)
    value = objective.like_start(residual.reshape(shape, order="F"))
    return objective.point(search.x), value, search.info, search.output(), jacobian
