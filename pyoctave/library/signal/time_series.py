"""Autoregression and smoothing of time series."""

from __future__ import annotations

from math import log

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.library.numerical import best_solution, require_room, vector
from pyoctave.library.signal.convolution import convolve
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integer, number
from pyoctave.values.convert import doubles
from pyoctave.values.kinds import shape_of
from pyoctave.values.model import Value

_SPENCER = np.array([-3, -6, -5, 3, 21, 46, 67, 74, 67, 46, 21, 3, -5, -6, -3]) / 320


@builtin("autoreg_matrix")
def autoreg_matrix(y: Value, lags: Value) -> Value:
    """X = autoreg_matrix (y, k)

    The regressors of an autoregression: a column of ones, then y delayed by 1 to k samples.

    Example: autoreg_matrix ([1 2 3 4], 2)
    """
    series = vector(y, "autoreg_matrix: Y must be a vector")
    count = integer(lags, "autoreg_matrix: K must be an integer")
    require_room(series.size, count)
    delayed = [np.pad(series, (lag, 0))[: series.size] for lag in range(1, count + 1)]
    return np.column_stack([np.ones(series.size), *delayed])


@builtin("yulewalker")
def yulewalker(c: Value) -> Value:
    """[a, v] = yulewalker (c)

    The coefficients and the noise variance of the autoregression with autocovariances c.

    Example: yulewalker ([3; 2; 1])
    """
    covariances = vector(c, "yulewalker: C must be a vector")
    if not covariances.size:
        raise OctaveError("yulewalker: C must not be empty")
    places = np.arange(covariances.size - 1)
    weights = best_solution(covariances[abs(places - places[:, None])], covariances[1:])
    return weights[:, None], covariances[0] - weights @ covariances[1:]


@builtin("fractdiff")
def fractdiff(x: Value, d: Value) -> Value:
    """y = fractdiff (x, d)

    The differences of order d, which need not be whole but must exceed -1.

    Example: fractdiff ([1; 2; 4; 3], 0.5)
    """
    series = vector(x, "fractdiff: X must be a vector")
    if (order := number(d, "fractdiff: D must be a scalar")) <= -1:
        raise OctaveError("fractdiff: D must be > -1")
    if not series.size:
        return series.reshape(shape_of(x))
    steps = np.arange(1, series.size)
    weights = np.cumprod(np.append(1, (steps - 1 - order) / steps))
    return np.convolve(series, weights)[: series.size].reshape(shape_of(x))


@builtin("hurst")
def hurst(x: Value) -> Value:
    """h = hurst (x)

    The Hurst exponent of each column, estimated from its rescaled range.

    Example: hurst ([1; 2; 4; 3; 7])
    """
    data = doubles(x, "hurst")
    if data.size < 2:
        raise OctaveError("hurst: X must not be a scalar")
    data = data.T if len(data) == 1 else data
    walk = np.cumsum(data - data.mean(axis=0), axis=0)
    return np.log(np.ptp(walk, axis=0) / data.std(axis=0, ddof=1)) / log(len(data))


@builtin("spencer")
def spencer(x: Value) -> Value:
    """y = spencer (x)

    Spencer's 15-point moving average of each column. The first and last seven rows are 0.

    Example: spencer ((1:16)' .^ 2)
    """
    data = doubles(x, "spencer")
    columns = data.T if len(data) == 1 else data
    if len(columns) < _SPENCER.size or data.ndim != 2:
        raise OctaveError("spencer: X must be a vector or matrix of at least 15 samples")
    averages = convolve(columns, _SPENCER[:, None])[14:-14]
    return np.pad(averages, ((7, 7), (0, 0))).reshape(data.shape)
