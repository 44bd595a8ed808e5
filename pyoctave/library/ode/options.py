"""The options structure of the ode solvers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pyoctave.errors import OctaveError, warn
from pyoctave.library.numerical import flat
from pyoctave.library.optimization.options import Options
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import text
from pyoctave.values.kinds import class_of, is_empty, is_numeric
from pyoctave.values.model import EMPTY, Array, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_MEANINGS = {
    "AbsTol": "the absolute tolerance, for all components or for each (1e-6)",
    "BDF": "kept for MATLAB programs: the implicit solvers always use these formulas",
    "Events": "a function giving [value, isterminal, direction], whose zeros are located",
    "InitialSlope": "the derivative at the start, for ode15s",
    "InitialStep": "the first step to try",
    "JConstant": '"on" if the Jacobian never changes',
    "JPattern": "where the Jacobian is not zero; a hint",
    "Jacobian": "the Jacobian, or a function giving it",
    "MStateDependence": '"none" if the Mass function takes only the time',
    "Mass": "the matrix M in M*y' = f, or a function giving it",
    "MassSingular": "whether that matrix is singular; a hint",
    "MaxOrder": "the highest order for ode15s and ode15i (5)",
    "MaxStep": "the longest step (a tenth of the range)",
    "MvPattern": "where the derivative of M*v is not zero; a hint",
    "NonNegative": "the components to keep from going below zero",
    "NormControl": '"on" to measure the error by its norm',
    "OutputFcn": "a function called with the results of each step",
    "OutputSel": "the components that it is given",
    "Refine": "the number of results for each step (4 for ode45, otherwise 1)",
    "RelTol": "the relative tolerance (1e-3)",
    "Stats": '"on" to print the work done',
    "Vectorized": '"on" if the function takes several columns at once; a hint',
}
_NAMES = {name.lower(): name for name in _MEANINGS}


class OdeOptions(Options):
    """The options of one run, checked against the number of equations."""

    def __init__(self, given: Value | None, who: str, size: int) -> None:
        super().__init__(given, who)
        self.size = size
        self.relative = self.positive("RelTol", 1e-3)
        self.absolute = self._positives("AbsTol", 1e-6)
        if self.absolute.size not in (1, size):
            raise OctaveError(f'{who}: invalid value assigned to field "AbsTol"')

    def _positives(self, name: str, default: float) -> Array:
        given = self.values.get(name, default)
        if not is_numeric(given):
            reason = f"must be of class:\n\n  float\n\nbut was of class {class_of(given)}"
            raise OctaveError(f"{self.who}: {name} {reason}", "Octave:invalid-type")
        if not (flat(given).real > 0).all():
            raise OctaveError(f"{self.who}: {name} must be positive", "Octave:expected-positive")
        return flat(given).real

    def positive(self, name: str, default: float) -> float:
        if (values := self._positives(name, default)).size != 1:
            raise OctaveError(f"{self.who}: {name} must be scalar", "Octave:expected-scalar")
        return values.item()

    def components(self, name: str) -> Array | None:
        if name not in self.values:
            return None
        chosen = flat(self.values[name], self.who)
        if not np.isin(chosen, np.arange(1, self.size + 1)).all():
            raise OctaveError(f"{self.who}: {name} must hold indices from 1 to {self.size}")
        return chosen.astype(int) - 1


@builtin("odeset")
def odeset(*arguments: Value, nargout: int, session: Interpreter) -> Value:
    """options = odeset (name, value, ...)
    options = odeset (old, name, value, ...)
    options = odeset (old, new)
    odeset ()

    Make the options structure for ode45 and its kin. With no arguments or outputs, list the
    options.

    Example: options = odeset ("RelTol", 1e-6, "MaxStep", 0.1);
    """
    if not arguments and not nargout:
        session.console.write("".join(f"{name:>18}: {said}\n" for name, said in _MEANINGS.items()))
        return None
    changes: list[tuple[str, Value]] = []
    rest = list(arguments)
    while rest:
        first = rest.pop(0)
        if type(first) is dict:
            changes += [(name, value) for name, value in first.items() if not is_empty(value)]
        elif not is_empty(first):
            name = text(first, "odeset: an option's name must be a string")
            if not rest:
                raise OctaveError(f"odeset: no value for parameter '{name}'")
            changes.append((name, rest.pop(0)))
    options = dict.fromkeys(_MEANINGS, EMPTY)
    for name, value in changes:
        matches = [known for lower, known in _NAMES.items() if lower.startswith(name.lower())]
        standard = _NAMES.get(name.lower(), matches[0] if len(matches) == 1 else name)
        if standard not in options:
            warn(f'odeset: unknown option "{name}"', "Octave:invalid-input-arg")
        options[standard] = value
    return options


@builtin("odeget")
def odeget(options: Value, name: Value, default: Value = EMPTY) -> Value:
    """value = odeget (options, name)
    value = odeget (options, name, default)

    One option from a structure made by odeset, or the default where it is not set.

    Example: odeget (odeset ("RelTol", 0.1), "RelTol")
    """
    if type(options) is not dict:
        raise OctaveError("odeget: ODE_OPT must be a valid ODE_STRUCT")
    given = text(name, "odeget: FIELD must be a string")
    field = given if given in options else _NAMES.get(given.lower())
    if field is None:
        raise OctaveError(
            f'odeget: Unrecognized property name "{given}".', "Octave:odeget:InvalidPropName"
        )
    value = options.get(field, EMPTY)
    return default if is_empty(value) else value
