"""A user's function as the optimizers see it: from a flat vector to numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.library.numerical import finite_differences, flat
from pyoctave.library.optimization.options import Options
from pyoctave.values.convert import cast, doubles, floating, numeric, simplify
from pyoctave.values.kinds import shape_of, shape_text
from pyoctave.values.model import DOUBLE, SINGLE, Array, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter


class Objective:
    """Calls the function with points of the starting point's shape and precision."""

    def __init__(self, function: Value, start: Value, options: Options, session: Interpreter):
        self.who, self.options, self.session = options.who, options, session
        self.handle, self.function = function, session.function(function)
        elements = floating(start, self.who)
        self.start, self.shape = flat(elements), elements.shape
        if not self.start.size:
            raise OctaveError(f"{self.who}: X0 must not be empty")
        self.single = elements.dtype.char in "fF"
        self.epsilon = float(np.finfo(elements.dtype).eps)
        self.checks = options.is_on("FunValCheck")
        self.allows_complex = False
        self.allows_infinity = False
        self.calls = 0

    def point(self, x: Array | float) -> Value:
        if type(x) is float and not self.single:
            return x
        return self.like_start(np.array(x).reshape(self.shape, order="F"))

    def like_start(self, numbers: Array | float) -> Value:
        """The numbers in the starting point's precision."""
        return simplify(cast(np.asarray(numbers), SINGLE) if self.single else numbers)

    def __call__(self, x: Array | float) -> Value:
        self.calls += 1
        value = self.function(1, self.point(x))
        if self.checks:
            self._check(value)
        return value

    def scalar(self, x: Array | float) -> float:
        value = self(x)
        if type(value) is float:
            return value
        elements = numeric(value, self.who)
        if elements.size != 1:
            size = shape_text(shape_of(value))
            raise OctaveError(f"{self.who}: FCN must return a scalar, but it returned {size}")
        return float(elements.real.item())

    def vector(self, x: Array) -> Array:
        return flat(self(x), self.who)

    def with_derivative(self, x: Array) -> tuple[Value, Array]:
        self.calls += 1
        value, derivative = self.session.call(self.handle, self.point(x), nargout=2)
        if self.checks:
            self._check(value)
            self._check(derivative)
        return value, doubles(derivative, self.who)

    def differences(self, x: Array, value: Any, sizes: Array | float) -> Array:
        """The Jacobian by differences, with steps in proportion to `sizes` or to TypicalX."""
        typical = self.options.get("TypicalX")
        sizes = np.maximum(sizes, np.ones(x.size) if typical is None else abs(flat(typical)))
        central = self.options.word("FinDiffType", "forward") == "central"
        steps = sizes * self.epsilon ** (1 / 3 if central else 1 / 2)
        signs = np.where(x.real < 0, -1, 1).astype(DOUBLE)
        return finite_differences(self.vector, x, value, signs * steps, central)

    def is_stopped(self, x: Array | float, state: str, **progress: Any) -> bool:
        """Report to the OutputFcn, if there is one, and return whether it asks to stop."""
        watcher = self.options.get("OutputFcn")
        if watcher is None:
            return False
        values = {name: simplify(value) for name, value in progress.items()}
        return bool(numeric(self.session.call(watcher, self.point(x), values, state)).any())

    def _check(self, value: Value) -> None:
        elements = numeric(value, self.who)
        faults = (
            ("notreal", "non-real", elements.dtype.kind == "c" and not self.allows_complex),
            ("isnan", "NaN", np.isnan(elements).any()),
            ("isinf", "Inf", np.isinf(elements).any() and not self.allows_infinity),
        )
        for identifier, kind, found in faults:
            if found:
                message = f"{self.who}: {kind} value encountered"
                raise OctaveError(message, f"Octave:{self.who}:{identifier}")
