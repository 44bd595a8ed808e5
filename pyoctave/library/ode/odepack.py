"""`lsode`, on ODEPACK's LSODA, which itself picks Adams or backward-difference formulas."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from sys import float_info
from typing import TYPE_CHECKING, Any

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.library.keyword_options import current_options, declare_keyword_options
from pyoctave.library.numerical import flat
from pyoctave.library.ode.problem import state_value
from pyoctave.runtime.registry import builtin
from pyoctave.values.convert import char_rows, doubles, items
from pyoctave.values.kinds import is_cell, is_char
from pyoctave.values.model import EMPTY, Array, Function, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_DEFAULTS = {
    "absolute tolerance": float_info.epsilon**0.5,
    "relative tolerance": float_info.epsilon**0.5,
    "integration method": "stiff",
    "initial step size": -1.0,
    "maximum order": -1.0,
    "maximum step size": -1.0,
    "minimum step size": 0.0,
    "step limit": 100000.0,
    "jacobian type": "full",
    "lower jacobian subdiagonals": 0.0,
    "upper jacobian subdiagonals": 0.0,
}
_WORDS = {
    "integration method": dict.fromkeys(("stiff", "bdf"), "stiff")
    | dict.fromkeys(("non-stiff", "adams"), "non-stiff"),
    "jacobian type": {word: word for word in ("full", "banded", "diagonal")},
}
_FAULTS = {  # by the opening words of SciPy's message
    "Excess work": (
        -1,
        "excess work done on this call (t = {:g}; perhaps wrong integration method)",
    ),
    "Excess accuracy": (-2, "excess accuracy requested (tolerances too small)"),
    "Repeated error": (-4, "repeated error test failures (t = {:g}; check all inputs)"),
    "Repeated convergence": (-5, "repeated convergence failures (t = {:g})"),
    "": (-3, "invalid input detected, or a singularity (t = {:g})"),
}

declare_keyword_options("lsode_options", "LSODE", _DEFAULTS, _WORDS)


def functions_of(given: Value, who: str, variables: str, session: Interpreter) -> list[Function]:
    """A function, and perhaps its Jacobian. Other text than a name is in terms of the variables."""
    parts = items(given) if is_cell(given) else char_rows(given) if is_char(given) else [given]
    if len(parts) not in (1, 2):
        raise OctaveError(f"{who}: incorrect number of elements in cell array")
    return [
        session.find_function(part.strip()) or session.handle(f"@({variables}) {part}", {}).call
        if isinstance(part, str)
        else session.function(part)
        for part in parts
    ]


def legs(times: Array, critical: Array, who: str) -> Iterator[Array]:
    """The run, cut at the critical times. Each leg is its start, the times wanted, and its end."""
    direction = np.sign(times[-1] - times[0]) or 1
    if (np.diff(times) * direction < 0).any():
        raise OctaveError(f"{who}: the times T must be monotonic")
    inner = critical[(critical > times.min()) & (critical < times.max())]
    stops = np.unique(direction * np.append(inner, times[-1]))
    groups = np.split(times[1:], (direction * times[1:]).searchsorted(stops, "right"))
    for start, wanted, stop in zip([times[0], *direction * stops], groups, direction * stops):
        if times.size > 1:
            yield np.concatenate([[start], wanted, [stop]])


def _solver_options(options: dict[str, Value], direction: float) -> dict[str, Any]:
    def amount(name: str) -> float:
        return max(float(flat(options[name])[0].real), 0)

    settings = {
        "atol": flat(options["absolute tolerance"]).real.squeeze(),
        "rtol": amount("relative tolerance"),
        "h0": amount("initial step size") * direction,
        "hmax": amount("maximum step size"),
        "hmin": amount("minimum step size"),
        "mxstep": int(amount("step limit")),
        "mxordn": int(amount("maximum order")) or 12,
        "mxords": min(int(amount("maximum order")), 5) or 5,
    }
    if options["jacobian type"] != "full":
        is_banded = options["jacobian type"] == "banded"
        settings["ml"] = int(amount("lower jacobian subdiagonals")) * is_banded
        settings["mu"] = int(amount("upper jacobian subdiagonals")) * is_banded
    return settings


@builtin("lsode")
def lsode(
    f: Value, x0: Value, t: Value, critical: Value = EMPTY, *, nargout: int, session: Interpreter
) -> Value:
    """x = lsode (f, x0, t)
    [x, istate, msg] = lsode (f, x0, t, t_crit)

    Solve x' = f (x, t), stiff or not, from x0 at t(1). x has a row for each time in t. f may be a
    cell that also holds a function for the Jacobian. No step crosses a time in t_crit. istate is 2
    on success; see lsode_options for the tolerances.

    Example: lsode (@(x, t) -x, 1, [0 1 2])
    """
    from scipy.integrate import odeint

    derivative, *jacobian = functions_of(f, "lsode", "x, t", session)
    initial, times, stops = (flat(each, "lsode").real for each in (x0, t, critical))
    if not times.size or not initial.size:
        raise OctaveError("lsode: X_0 and T must not be empty")
    settings = _solver_options(
        current_options(session, "lsode", _DEFAULTS), np.sign(times[-1] - times[0])
    )
    if settings["atol"].size not in (1, initial.size):
        raise OctaveError("lsode: inconsistent sizes for state and absolute tolerance matrices")
    latest = float(times[0])

    def slope(x: Array, time: float) -> Array:
        nonlocal latest
        latest, result = time, flat(derivative(1, state_value(x.copy()), time), "lsode")
        if result.size != x.size:
            raise OctaveError("lsode: inconsistent sizes for state and derivative vectors")
        return result.real

    def partials(x: Array, time: float) -> Array:
        matrix = doubles(jacobian[0](1, state_value(x.copy()), time), "lsode")
        if matrix.shape != (x.size, x.size):
            raise OctaveError("lsode: inconsistent sizes for state and Jacobian matrices")
        return matrix.real

    if jacobian and "ml" not in settings:
        settings["Dfun"] = partials
    if np.isnan(times).any():
        raise OctaveError("lsode: the times must not be NaN")
    rows, state = [initial[None]], initial
    for leg in legs(times, stops, "lsode"):
        barrier = leg[-1:] if leg[-1] in stops else None
        with warnings.catch_warnings(action="ignore"):
            found, report = odeint(slope, state, leg, tcrit=barrier, full_output=True, **settings)
        if leg[0] != leg[-1] and "successful" not in report["message"]:
            code, message = next(v for k, v in _FAULTS.items() if report["message"].startswith(k))
            if nargout < 2:
                raise OctaveError(f"lsode: {message.format(latest)}")
            return EMPTY, code, message.format(latest)
        rows.append(found[1:-1])
        state = found[-1]
    return np.concatenate(rows), 2, "successful exit"
