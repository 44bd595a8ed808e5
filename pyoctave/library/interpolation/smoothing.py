"""Fitting a spline to noisy data."""

from __future__ import annotations

import numpy as np
from scipy.interpolate import BSpline
from scipy.linalg import null_space
from scipy.special import factorial

from pyoctave.errors import OctaveError
from pyoctave.library.interpolation.piecewise import Piecewise, samples
from pyoctave.library.numerical import best_solution, flat, require_room
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integer, number, option_pairs
from pyoctave.values.convert import doubles
from pyoctave.values.model import Array, Value

_OPTIONS = {"periodic": False, "robust": False, "beta": 0.5, "order": 3.0, "constraints": None}


def _breaks(given: Value, x: Array) -> Array:
    breaks = flat(given, "splinefit").real
    if breaks.size == 1:
        require_room(pieces := integer(given, "splinefit: P must be whole"))
        ranks = np.linspace(0, x.size - 1, max(pieces, 0) + 1)
        breaks = np.interp(ranks, np.arange(x.size), np.sort(x))
    if np.unique(breaks).size < 2:
        raise OctaveError("splinefit: at least two different breaks are required")
    return np.unique(breaks)


def _constraints(given: Value, basis: BSpline, components: int) -> tuple[Array, Array]:
    if type(given) is not dict or "xc" not in given:
        raise OctaveError("splinefit: CONSTRAINTS must be a structure with the field xc")
    places = flat(given["xc"], "splinefit")
    weights = doubles(given.get("cc", np.ones((1, places.size))), "splinefit")
    targets = flat(given.get("yc", np.zeros((components, places.size))), "splinefit")
    if weights.shape[1] != places.size or targets.size != components * places.size:
        raise OctaveError("splinefit: the sizes of xc, yc and cc do not agree")
    rows = [weight[:, None] * basis(places, order) for order, weight in enumerate(weights)]
    return np.sum(rows, axis=0), targets.reshape(places.size, components)


@builtin("splinefit")
def splinefit(x: Value, y: Value, breaks: Value, *options: Value) -> Value:
    """pp = splinefit (x, y, breaks)
    pp = splinefit (x, y, pieces)
    pp = splinefit (..., name, value)

    The spline that fits the data best in least squares. Options: "order", its degree; "periodic";
    "robust", to discount outliers the more as "beta" nears 1; and "constraints", a structure whose
    cc(k,j) weighs derivative k-1 at xc(j) in a sum that must equal yc(j).

    Example: ppval (splinefit (1:10, sqrt (1:10), 2), 4)
    """
    settings = _OPTIONS | dict(option_pairs(options, "splinefit"))
    if unknown := settings.keys() - _OPTIONS.keys():
        raise OctaveError(f"splinefit: unrecognized property '{unknown.pop()}'")
    degree = integer(settings["order"], "splinefit: invalid ORDER")
    beta, periodic, robust = (
        number(settings[name], f"splinefit: invalid {name}")
        for name in ("beta", "periodic", "robust")
    )
    if degree < 0 or not 0 < beta < 1:
        raise OctaveError("splinefit: ORDER must not be negative, and BETA must lie within (0, 1)")
    places = flat(x, "splinefit").real
    data, dimensions = samples(y, (places.size,), "splinefit")
    edges = _breaks(breaks, places)
    size = edges.size - 1 + degree
    basis = BSpline(np.pad(edges, degree, "edge"), np.eye(size), degree)
    rows, targets = np.zeros((0, size)), np.zeros((0, data.shape[1]))
    if settings["constraints"] is not None:
        rows, targets = _constraints(settings["constraints"], basis, data.shape[1])
    if periodic:
        places = edges[0] + (places - edges[0]) % (edges[-1] - edges[0])
        rows = np.vstack([rows, *(basis(edges[0], k) - basis(edges[-1], k) for k in range(degree))])
        targets = np.pad(targets, ((0, degree), (0, 0)))
    weights, freedom = best_solution(rows, targets), null_space(rows)
    design, rest = basis(places) @ freedom, data - basis(places) @ weights
    free = best_solution(design, rest)
    for component in [*range(data.shape[1])] * (3 if robust else 0):
        squares = abs(design @ free[:, component] - rest[:, component]) ** 2
        trust = np.exp(-squares * beta / (1 - beta) / 2 / (squares.mean() or 1))
        free[:, component] = best_solution(design * trust[:, None], rest[:, component] * trust)
    weights = weights + freedom @ free
    terms = [basis(edges[:-1], k) @ weights / factorial(k) for k in range(degree, -1, -1)]
    return Piecewise(edges, np.array(terms), dimensions).structure(x, y)
