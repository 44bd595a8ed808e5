"""Linear and mixed-integer programs, solved by HiGHS."""

from __future__ import annotations

from time import perf_counter
from typing import Any

import numpy as np
from scipy import optimize

from pyoctave.errors import OctaveError, unsupported
from pyoctave.library.numerical import flat, reals
from pyoctave.library.optimization.options import Options
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import number, texts
from pyoctave.values.convert import column
from pyoctave.values.kinds import is_empty
from pyoctave.values.model import EMPTY, NA, Array, Value

_GLPK_ERRORS = {0: 0, 1: 8, 2: 10, 3: 11, 4: 5}  # by SciPy's status
_EXIT_FLAGS = {0: 1, 1: 0, 2: -2, 3: -3, 4: -4}


def bounds(lower: Value, upper: Value, n: int, who: str, least: float = -np.inf) -> Array:
    """A row of (lower, upper) for each variable."""
    table = np.tile([least, np.inf], (n, 1))
    for side, (name, given) in enumerate((("LB", lower), ("UB", upper))):
        if not is_empty(given):
            if flat(given, who).size != n:
                raise OctaveError(f"{who}: {name} must be a real valued {n} by 1 column vector")
            table[:, side] = flat(given)
    return table


def linear_rows(matrix: Value, limits: Value, n: int, who: str) -> tuple[Array, Array]:
    """A matrix of constraints on n variables and its right-hand side; both may be empty."""
    rows = np.zeros((0, n)) if is_empty(matrix) else reals(matrix, who)
    right = reals(limits, who).ravel("F")
    if rows.shape != (right.size, n):
        raise OctaveError(f"{who}: A must have {n} columns, and a row for each element of B")
    return rows, right


def _letters(given: Value, allowed: str, count: int, name: str) -> Array:
    complaint = f"glpk: {name} must be a char valued vector of length {count}"
    letters = allowed[0] * count if is_empty(given) else "".join(texts(given, complaint)).upper()
    if len(letters) != count:
        raise OctaveError(complaint)
    if set(letters) - set(allowed):
        raise OctaveError(f"glpk: {name} must contain only {', '.join(allowed)}")
    return np.array(list(letters), "U1")


def _solver_options(parameters: Value) -> dict[str, Any]:
    """GLPK's limits. Its other parameters steer a particular simplex code, not the answer."""
    if type(parameters) is not dict and not is_empty(parameters):
        raise OctaveError("glpk: PARAM must be a structure")
    given = Options(parameters, "glpk")
    for name in ("objll", "objul", "save"):
        if given.number(name, 0.0):
            raise unsupported("glpk", f"the parameter {name}")
    most = int(given.number("itlim", 2.0**31 - 1))
    return {"maxiter": most, "time_limit": given.number("tmlim") / 1000}


@builtin("glpk")
def glpk(
    c: Value,
    a: Value,
    b: Value,
    lower: Value = EMPTY,
    upper: Value = EMPTY,
    row_kinds: Value = EMPTY,
    variable_kinds: Value = EMPTY,
    sense: Value = EMPTY,
    parameters: Value = EMPTY,
) -> Value:
    """[x, fmin, errnum, extra] = glpk (c, A, b)
    [x, fmin, errnum, extra] = glpk (c, A, b, lb, ub, ctype, vartype, sense, param)

    Minimize c'*x, or maximize it if sense is -1, with lb <= x <= ub; lb is 0 unless given. A letter
    of ctype for each row makes A*x equal to b (S), at most b (U), at least b (L), between -b and b
    (D) or free (F). vartype marks each variable as continuous (C) or integer (I). errnum is 0 on
    success, 10 if infeasible and 11 if unbounded.

    Example: glpk ([10; 6], [1 1; 10 4], [100; 600], [0; 0], [], "UU", "CC", -1)
    """
    started, costs = perf_counter(), reals(c, "glpk").ravel("F")
    n = costs.size
    matrix, limits = linear_rows(a, b, n, "glpk")
    kinds = _letters(row_kinds, "SFULD", limits.size, "CTYPE")
    whole = _letters(variable_kinds, "CI", n, "VARTYPE") == "I"
    sign = 1.0 if is_empty(sense) else number(sense, "glpk: SENSE must be an integer value")
    if abs(sign) != 1:
        raise OctaveError("glpk: SENSE must be 1 or -1")
    equal, below, above = (np.isin(kinds, list(letters)) for letters in ("S", "UD", "LD"))
    result = optimize.linprog(
        sign * costs,
        np.vstack([matrix[below], -matrix[above]]),
        np.append(limits[below], np.where(kinds == "D", limits, -limits)[above]),
        matrix[equal],
        limits[equal],
        bounds(lower, upper, n, "glpk", 0),
        integrality=whole,
        options=_solver_options(parameters),
    )
    x, duals, value = np.full(n, NA), np.full(limits.size, NA), NA
    if result.success:
        x, duals = np.where(whole, result.x.round(), result.x) + 0.0, np.zeros(limits.size)
        value = costs @ x
    extra: dict[str, Value] = {}
    if not whole.any():
        if result.success:
            marginals = sign * result.ineqlin.marginals
            duals[equal] += sign * result.eqlin.marginals
            duals[below] += marginals[: below.sum()]
            duals[above] -= marginals[below.sum() :]
        reduced = sign * (result.lower.marginals + result.upper.marginals) if result.success else x
        extra = {"lambda": column(duals), "redcosts": column(reduced + 0.0)}
    extra |= {
        "time": float(int(perf_counter() - started)),
        "status": 5.0 if result.success else -1.0,
    }
    return x[:, None], value, _GLPK_ERRORS[result.status], extra


@builtin("linprog")
def linprog(
    f: Value,
    a: Value,
    b: Value,
    a_equal: Value = EMPTY,
    b_equal: Value = EMPTY,
    lower: Value = EMPTY,
    upper: Value = EMPTY,
    options: Value = None,
) -> Value:
    """x = linprog (f, A, b)
    [x, fval, exitflag, output, lambda] = linprog (f, A, b, Aeq, beq, lb, ub, options)

    Minimize f'*x subject to A*x <= b, Aeq*x = beq and lb <= x <= ub; [] leaves one out. exitflag is
    1 on success, 0 at the limit MaxIter, -2 if infeasible and -3 if unbounded.

    Example: linprog ([-1; -2], [1 1], 4, [], [], [0; 0], [3; 3])
    """
    costs = reals(f, "linprog").ravel("F")
    result = optimize.linprog(
        costs,
        *linear_rows(a, b, costs.size, "linprog"),
        *linear_rows(a_equal, b_equal, costs.size, "linprog"),
        bounds(lower, upper, costs.size, "linprog"),
        options={"maxiter": int(Options(options, "linprog").number("MaxIter", 2.0**31 - 1))},
    )
    output = {"iterations": float(result.nit), "message": str(result.message)}
    if not result.success:
        return EMPTY, EMPTY, _EXIT_FLAGS[result.status], output, EMPTY
    names = ("lower", "upper", "eqlin", "ineqlin")
    multipliers = {
        name: column((1 if name == "lower" else -1) * result[name].marginals + 0.0)
        for name in names
    }
    return result.x[:, None] + 0.0, float(result.fun), 1, output, multipliers
