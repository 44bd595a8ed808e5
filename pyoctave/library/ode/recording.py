"""From a solver's steps to its results: output times, events, the OutputFcn and statistics."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from pyoctave.errors import warn
from pyoctave.library.numerical import flat
from pyoctave.library.ode.problem import Problem, Step, state_value
from pyoctave.runtime.registry import builtin
from pyoctave.values.convert import column, doubles, numeric, row, simplify
from pyoctave.values.model import EMPTY, Array, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter


class Events:
    """Finds where the Events function changes sign, by linear interpolation between samples."""

    def __init__(self, problem: Problem, slope: Array | None) -> None:
        self.problem, self.takes_slope = problem, slope is not None
        self.found: list[tuple[float, Array, int]] = []
        self.time, self.state = problem.start, problem.initial
        self.values = self._call(self.time, self.state, slope)[0]

    def _call(self, t: float, y: Array, slope: Array | None) -> list[Array]:
        states = map(state_value, [y] if slope is None else [y, slope])
        problem = self.problem
        function = problem.options.get("Events")
        outputs = problem.session.call(function, t, *states, *problem.parameters, nargout=3)
        values, *marks = (flat(output, problem.who).real for output in outputs)
        return [values, *(np.resize(mark, values.size) for mark in marks)]

    def stop_within(self, step: Step, times: Array, states: Array) -> tuple[float, Array] | None:
        """Record the events up to these samples, and return the first that is terminal."""
        slopes = step.slopes(times) if step.slopes and self.takes_slope else [None] * times.size
        for t, y, slope in zip(times.tolist(), states, slopes):
            values, terminal, direction = self._call(t, y, slope)
            before, (self.values, start, first) = self.values, (values, self.time, self.state)
            self.time, self.state = t, y
            crossed = (before * values <= 0) & (before != 0) & (direction * before <= 0)
            fractions = before / (before - values)
            stop = None
            for index in sorted(np.flatnonzero(crossed), key=fractions.__getitem__):
                fraction = fractions[index]
                point = (start + fraction * (t - start), first + fraction * (y - first))
                if stop and point[0] != stop[0]:
                    break
                self.found.append((*point, index + 1))
                stop = point if terminal[index] else stop
            if stop:
                return stop
        return None

    def results(self) -> tuple[Array, Array, Array]:
        """The times, states and indices, with a row for each event."""
        if not self.found:
            return EMPTY, EMPTY, EMPTY
        times, states, indices = (np.array(part) for part in zip(*self.found))
        return times[:, None], states, indices[:, None].astype(float)


class Watcher:
    """The OutputFcn, which is `odeplot` for a call with no outputs."""

    def __init__(self, problem: Problem, nargout: int) -> None:
        self.problem = problem
        self.function = problem.options.values.get("OutputFcn", None if nargout else "odeplot")
        self.chosen = problem.options.components("OutputSel")
        self.show(problem.times[:, None], problem.initial[None], "init")

    def show(self, times: Array, states: Array, flag: Value = EMPTY) -> bool:
        """Return whether it asks to stop."""
        if self.function is None:
            return False
        shown = states if self.chosen is None or not states.size else states[:, self.chosen]
        extra = () if isinstance(self.function, str) else self.problem.parameters
        call, count = self.problem.session.function(self.function), int(flag is EMPTY)
        answer = call(count, simplify(times), simplify(shown.T), flag, *extra)
        return bool(count and numeric(answer).any())


def _subdivided(step: Step, end: float, state: Array, parts: int) -> tuple[Array, Array]:
    if parts == 1:
        return np.array([end]), state[None]
    times = step.start + np.arange(1, parts + 1) * ((end - step.start) / parts)
    states = step.between(times)
    times[-1], states[-1] = end, state
    return times, states


def record(
    problem: Problem,
    steps: Iterable[Step],
    nargout: int,
    refine: int = 1,
    slope: Array | None = None,
) -> Value:
    """Run the solver. The result is (t, y, te, ye, ie), or for one output a structure."""
    options, wanted = problem.options, problem.times
    refine = max(int(options.positive("Refine", float(refine))), 1)
    events = Events(problem, slope) if options.get("Events") is not None else None
    watcher = Watcher(problem, nargout)
    times, states = [wanted[:1]], [problem.initial[None]]
    reached, ordered = problem.start, wanted * problem.direction
    for step in steps:
        new_times, new_states = _subdivided(step, step.end, step.state, refine)
        stop = events.stop_within(step, new_times, new_states) if events else None
        if stop:
            new_times, new_states = _subdivided(step, *stop, refine)
        reached, last = float(new_times[-1]), new_states[-1:]
        if wanted.size > 2:
            span = np.array([step.start, reached]) * problem.direction
            new_times = wanted[slice(*ordered.searchsorted(span, "right"))]
            new_states = step.between(new_times)
            if stop and reached not in new_times:
                new_times, new_states = np.append(new_times, reached), np.vstack([new_states, last])
        keeps_ends = nargout == 1 and problem.who in ("ode45", "ode23", "ode23s")
        times.append(np.array([reached]) if keeps_ends else new_times)
        states.append(last if keeps_ends else new_states)
        if (new_times.size and watcher.show(new_times, new_states)) or stop:
            break
    else:
        if reached != problem.end:
            warn(
                f"{problem.who}: the step size became too small at t = {reached:f}, before the end"
                f" at t = {problem.end:f} was reached",
                "integrate_adaptive:unexpected_termination",
            )
    watcher.show(EMPTY, EMPTY, "done")
    t, y = np.concatenate(times), np.concatenate(states)
    found = events.results() if events else (EMPTY,) * 3
    if nargout != 1:
        return (column(t), y, *found) if nargout else None
    solution = {"x": row(t), "y": simplify(y.T), "solver": problem.who}
    if events:
        solution |= {name: simplify(part.T) for name, part in zip(("xe", "ye", "ie"), found)}
    return solution


class Trace:
    """What `odeplot` has been shown so far."""

    def __init__(self) -> None:
        self.times: list[Array] = []
        self.states: list[Array] = []


@builtin("odeplot")
def odeplot(t: Value, y: Value, flag: Value, *, session: Interpreter) -> Value:
    """stop = odeplot (t, y, flag)

    An OutputFcn that plots each component of the solution against time. The flag is "init" at the
    start, empty for each step and "done" at the end, when the plot is drawn.

    Example: [t, y] = ode45 (@(t, y) -y, [0 1], 1, odeset ("OutputFcn", @odeplot));
    """
    trace, stage = session.state(Trace), flag if isinstance(flag, str) else ""
    if stage == "init":
        trace.times, trace.states = [flat(t, "odeplot")[:1]], [flat(y, "odeplot")[None]]
    elif stage != "done":
        trace.times.append(flat(t, "odeplot"))
        trace.states.append(doubles(y, "odeplot").reshape(-1, trace.times[-1].size).T)
    elif trace.times:
        states = simplify(np.concatenate(trace.states))
        session.call("plot", column(np.concatenate(trace.times)), states, "o-", nargout=0)
    return False
