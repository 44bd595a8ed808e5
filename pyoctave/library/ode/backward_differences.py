"""Backward differentiation formulas of varying step and order, for F (t, y, y') = 0.

The recent past is kept as a polynomial in Newton's form. It predicts the next state; Newton's
method corrects that until the slope of the polynomial through it satisfies the equations; and the
new divided differences estimate the error at this order and at its neighbours.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import inf, ulp
from typing import NamedTuple

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.library.ode.problem import Problem, Step, numerical_jacobian
from pyoctave.values.model import Array

Residual = Callable[[float, Array, Array], Array]
Partials = Callable[[float, Array, Array], tuple[Array, Array]]  # by the state, and by the slope


class History(NamedTuple):
    """Times, the latest first, and the divided differences of the states at them."""

    times: Array
    differences: Array

    def extended(self, t: float, y: Array, most: int) -> History:
        differences = [y]
        for time, older in zip(self.times[:most], self.differences):
            differences.append((differences[-1] - older) / (t - time))
        return History(np.append(t, self.times[:most]), np.array(differences))

    def at(self, times: Array, degree: int) -> tuple[Array, Array]:
        """The states and the slopes, a row for each time."""
        states = np.tile(self.differences[degree], (times.size, 1))
        slopes = np.zeros_like(states)
        for index in range(degree - 1, -1, -1):
            offsets = times[:, None] - self.times[index]
            slopes = slopes * offsets + states
            states = states * offsets + self.differences[index]
        return states, slopes

    def error(self, order: int) -> Array:
        """The local error of the latest step, had it been of this order."""
        spans = self.times[0] - self.times[1 : order + 1]
        return self.differences[order + 1] * spans.prod() * spans[0]

    def step(self, degree: int) -> Step:
        return Step(
            float(self.times[1]),
            float(self.times[0]),
            self.differences[0],
            lambda times: self.at(times, degree)[0],
            lambda times: self.at(times, degree)[1],
        )


def numerical_partials(residual: Residual, least: Array | float = 1.0) -> Partials:
    return lambda t, y, slope: (
        numerical_jacobian(lambda x: residual(t, x, slope), y, least),
        numerical_jacobian(lambda x: residual(t, y, x), slope),
    )


class Integrator:
    def __init__(self, problem: Problem, residual: Residual, partials: Partials) -> None:
        self.problem, self.residual, self.partials = problem, residual, partials
        self.known_partials: tuple[Array, Array] | None = None
        self.inverse: Array = np.zeros((0, 0))
        self.inverted_for = self.known_for = inf
        self.scales = np.ones(0)
        self.by_norm = problem.options.is_on("NormControl")

    def measure_against(self, y: Array) -> None:
        """Set the errors that are allowed in each component, near this state."""
        options = self.problem.options
        if self.by_norm:
            allowed = max(options.absolute.max(), options.relative * np.linalg.norm(y))
            self.scales = np.full(y.size, allowed / y.size**0.5)
        else:
            self.scales = options.absolute + options.relative * abs(y)

    def size(self, error: Array) -> float:
        return float(np.linalg.norm(error / self.scales)) / error.size**0.5

    def _iterate(self, t: float, y: Array, slope: Array, weight: float) -> Array | None:
        """Newton's method, in which the slope moves `weight` times as far as the state."""
        # Partials from a time of far shorter steps could make any correction look small.
        if self.known_partials is None or abs(weight) < self.known_for / 5:
            self.known_partials, self.known_for = self.partials(t, y, slope), abs(weight)
            self.inverted_for = inf
        if not 0.7 < weight / self.inverted_for < 1.4:
            by_state, by_slope = self.known_partials
            try:
                self.inverse, self.inverted_for = (
                    np.linalg.inv(by_state + weight * by_slope),
                    weight,
                )
            except np.linalg.LinAlgError:
                return None
        previous = inf
        for _ in range(5):
            change = self.inverse @ self.residual(t, y, slope)
            y, slope, size = y - change, slope - weight * change, self.size(change)
            if not size < 0.9 * previous:
                break
            if size < 1e-3 or (previous < inf and size * size / (previous - size) < 0.05):
                return y
            previous = size
        return None

    def _correct(self, history: History, t: float, order: int) -> Array | None:
        y, slope = (rows[0] for rows in history.at(np.array([t]), order))
        weight = float((1 / (t - history.times[:order])).sum())
        is_stale = self.known_partials is not None
        state = self._iterate(t, y, slope, weight)
        if state is None and is_stale:
            self.known_partials = None
            state = self._iterate(t, y, slope, weight)
        return state

    def steps(self, slope: Array) -> Iterator[Step]:
        problem, options = self.problem, self.problem.options
        t, y = problem.start, problem.initial
        highest = min(int(options.positive("MaxOrder", 5.0)), 5)
        floor = options.components("NonNegative")
        history = History(np.array([t, t]), np.array([y, slope]))
        self.measure_against(y)
        first = 1 / max(1000 / abs(problem.end - t), 2 * self.size(slope))
        h, order, settled, misses = options.positive("InitialStep", first or 1.0), 1, 0, 0
        while (remaining := problem.direction * (problem.end - t)) > 0:
            h = min(h, problem.longest_step)
            if h < 4 * ulp(t) or misses > 40 or abs(t) + 2 * h == inf:
                raise OctaveError(
                    f"{problem.who}: the solution could not be continued at t = {t:g}"
                )
            end = problem.end if 1.001 * h >= remaining else t + problem.direction * h
            state, size = self._correct(history, end, order), inf
            if state is not None:
                if floor is not None:
                    state[floor] = np.maximum(state[floor], 0)
                extended = history.extended(end, state, highest + 1)
                size = self.size(extended.error(order))
            if not size <= 1:
                problem.failures += 1
                h = abs(end - t) * max(0.25, 0.8 * size ** (-1 / (order + 1)))
                order, settled, misses = max(order - bool(misses), 1), 0, misses + 1
                continue
            problem.steps += 1
            t, history, settled, misses = end, extended, settled + 1, 0
            yield history.step(order)
            self.measure_against(history.differences[0])
            if settled > order:
                choices = range(max(order - 1, 1), min(order + 2, len(history.times) - 1))
                growth, order = max(
                    ((3 * self.size(history.error(k)) + 1e-10) ** (-1 / (k + 1)), k)
                    for k in choices
                )
                if not 1 <= growth < 1.3:
                    h, settled = h * min(growth, 5 if order < 3 else 2.5), 0
