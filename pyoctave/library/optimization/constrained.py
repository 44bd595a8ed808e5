"""MATLAB's constrained minimizer and curve fitter, on SciPy's SLSQP and least squares."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import optimize

from pyoctave.errors import OctaveError, unsupported
from pyoctave.library.numerical import flat, reals
from pyoctave.library.optimization.linear import bounds, linear_rows
from pyoctave.library.optimization.objective import Objective
from pyoctave.library.optimization.options import Options
from pyoctave.runtime.registry import builtin
from pyoctave.values.convert import column, doubles
from pyoctave.values.kinds import is_empty
from pyoctave.values.model import EMPTY, Array, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_SLSQP_FLAGS = {0: 1, 9: 0, 99: -1}  # its other statuses mean that no feasible descent was found
_FIT_FLAGS = {0: 0, 1: 1, 2: 3, 3: 2, 4: 2}


def _nonlinear(function: Value, objective: Objective) -> list[dict[str, Any]]:
    has_gradients = objective.options.is_on("GradConstr")

    @lru_cache(maxsize=256)
    def outputs(key: bytes) -> Any:
        point = objective.point(np.frombuffer(key))
        return objective.session.call(function, point, nargout=4 if has_gradients else 2)

    def constraint(kind: str, place: int) -> dict[str, Any]:
        entry = {"type": kind, "fun": lambda x: -flat(outputs(x.tobytes())[place], "fmincon")}
        if has_gradients:
            entry["jac"] = lambda x: -doubles(outputs(x.tobytes())[place + 2]).reshape(x.size, -1).T
        return entry

    return [constraint("ineq", 0), constraint("eq", 1)]


@builtin("fmincon")
def fmincon(
    function: Value,
    start: Value,
    a: Value = EMPTY,
    b: Value = EMPTY,
    a_equal: Value = EMPTY,
    b_equal: Value = EMPTY,
    lower: Value = EMPTY,
    upper: Value = EMPTY,
    nonlinear: Value = EMPTY,
    options: Value = None,
    *,
    session: Interpreter,
) -> Value:
    """x = fmincon (f, x0, A, b)
    [x, fval, exitflag, output] = fmincon (f, x0, A, b, Aeq, beq, lb, ub, nonlcon, options)

    Minimize f (x) subject to A*x <= b, Aeq*x = beq and lb <= x <= ub, and to c <= 0 and ceq = 0
    where [c, ceq] = nonlcon (x); [] leaves one out. Options: MaxIter, TolFun, GradObj, GradConstr
    and OutputFcn. exitflag is 1 on convergence, 0 at the limit, -1 if stopped and -2 on failure.

    Example: fmincon (@(x) sumsq (x - 2), [0; 0], [1 1], 1)
    """
    settings = Options(options, "fmincon")
    reals(start, "fmincon")
    objective = Objective(function, start, settings, session)
    n = objective.start.size
    constraints: list[Any] = [] if is_empty(nonlinear) else _nonlinear(nonlinear, objective)
    for matrix, limits, is_equality in ((a, b, False), (a_equal, b_equal, True)):
        rows, right = linear_rows(matrix, limits, n, "fmincon")
        binding = is_equality | (right != np.inf)
        rows, right = rows[binding], right[binding]
        if not np.isfinite(right).all():
            raise OctaveError("fmincon: a linear constraint has a limit that no point can meet")
        if right.size:
            least = right if is_equality else -np.inf
            constraints.append(optimize.LinearConstraint(rows, least, right))
    path: list[Array] = []

    def watch(x: Array) -> None:
        path.append(x)
        if settings.get("OutputFcn") is not None:
            progress = {"iteration": len(path), "fval": objective.scalar(x)}
            if objective.is_stopped(x, "iter", **progress, funccount=objective.calls):
                raise StopIteration

    def gradient(x: Array) -> Array:
        return objective.with_derivative(x)[1].ravel(order="F")

    result = optimize.minimize(
        objective.scalar,
        objective.start,
        method="SLSQP",
        jac=gradient if settings.is_on("GradObj") else "3-point",
        bounds=bounds(lower, upper, n, "fmincon"),
        constraints=constraints,
        callback=watch,
        tol=settings.number("TolFun", 1e-6) * 1e-4,
        options={"maxiter": int(settings.number("MaxIter", 1000.0))},
    )
    output: dict[str, Value] = {"iterations": float(len(path)), "funcCount": float(objective.calls)}
    output |= {"algorithm": "sqp", "message": str(result.message)}
    flag = _SLSQP_FLAGS.get(result.get("status", 0), -2)
    return objective.point(result.x), float(result.fun), flag, output


@builtin("lsqcurvefit")
def lsqcurvefit(
    model: Value,
    start: Value,
    x_data: Value,
    y_data: Value,
    lower: Value = EMPTY,
    upper: Value = EMPTY,
    options: Value = None,
    *,
    session: Interpreter,
) -> Value:
    """p = lsqcurvefit (f, p0, xdata, ydata)
    [p, resnorm, residual, exitflag, output, lambda, jacobian] = lsqcurvefit (..., lb, ub, options)

    The parameters for which f (p, xdata) is nearest to ydata in least squares, within the bounds.
    Options: TolFun, TolX, MaxIter, MaxFunEvals and Jacobian. exitflag is 0 if a limit was reached.

    Example: lsqcurvefit (@(p, x) p(1) * exp (p(2) * x), [1, 0], 0:3, [2 1.2 0.7 0.45])
    """
    settings = Options(options, "lsqcurvefit")
    if settings.get("OutputFcn") is not None:
        raise unsupported("lsqcurvefit", "OutputFcn")
    objective = Objective(model, start, settings, session)
    plain, observed = objective.function, reals(y_data, "lsqcurvefit")
    objective.function = lambda count, p: plain(count, p, x_data)

    def residuals(p: Array) -> Array:
        fitted = reals(objective.vector(p), "lsqcurvefit")
        if fitted.size != observed.size:
            raise OctaveError("lsqcurvefit: FCN must return a value for each element of YDATA")
        return fitted - flat(observed)

    def jacobian(p: Array) -> Array:
        return doubles(session.call(model, objective.point(p), x_data, nargout=2)[1])

    low, high = bounds(lower, upper, objective.start.size, "lsqcurvefit").T
    first = objective.start.clip(low, high)
    if not (low < high).all() or not np.isfinite(residuals(first)).all():
        raise OctaveError("lsqcurvefit: LB must be below UB, and FCN finite at the starting point")
    most = min(settings.number("MaxIter", 400.0), settings.number("MaxFunEvals"))
    result = optimize.least_squares(
        residuals,
        first,
        jacobian if settings.is_on("Jacobian") else "2-point",
        (low, high),
        ftol=max(settings.number("TolFun", 1e-10), 1e-15),
        xtol=max(settings.number("TolX", 1e-10), 1e-15),
        max_nfev=int(most),
    )
    output = {"iterations": float(result.njev), "funcCount": float(objective.calls)}
    pressure = {
        name: column(np.where(result.active_mask == side, abs(2 * result.grad), 0))
        for name, side in (("lower", -1), ("upper", 1))
    }
    residual = result.fun.reshape(observed.shape, order="F")
    flag = _FIT_FLAGS[result.status]
    return objective.point(result.x), 2 * result.cost, residual, flag, output, pressure, result.jac
