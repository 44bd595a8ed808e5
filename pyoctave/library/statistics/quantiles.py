"""Statistics of order: quantiles, ranks and runs."""

from __future__ import annotations

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.library.statistics.samples import (
    Samples,
    data,
    from_columns,
    in_columns,
    picked,
    sort_order,
    sorted_columns,
)
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import axis_of, integer
from pyoctave.values.convert import doubles, floating
from pyoctave.values.kinds import is_empty, is_numeric, is_vector
from pyoctave.values.model import EMPTY, Array, Value

# Methods 4 to 9 put probability p at position p * (n + a) + b of n sorted values, counted from 1.
_POSITIONS = {4: (0, 0), 5: (0, 0.5), 6: (1, 0), 7: (-1, 1), 8: (1 / 3, 1 / 3), 9: (0.25, 0.375)}
_TIES = ("fractional", "competition", "modified", "ordinal", "dense")
_QUARTERS = np.array([[0, 0.25, 0.5, 0.75, 1]])


def column_quantiles(columns: Array, probabilities: Array, method: int = 5) -> Array:
    """A row for each probability, by Hyndman and Fan's numbering of methods, leaving NaN out."""
    ordered = sorted_columns(floating(columns))
    p = probabilities.reshape(-1, 1)
    if not len(ordered):
        return np.full((len(p), ordered.shape[1]), np.nan, ordered.dtype)
    counts = np.maximum((ordered == ordered).sum(axis=0), 1)

    def value(position: Array) -> Array:
        return picked(ordered, np.nan_to_num(position).clip(1, counts).astype(int) - 1)

    if method == 1:
        result = value(np.ceil(p * counts))
    elif method == 2:
        result = (value(np.ceil(p * counts)) + value(np.floor(p * counts) + 1)) / 2
    elif method == 3:
        result = value(np.rint(p * counts))
    else:
        extra, offset = _POSITIONS[method]
        position = p * (counts + extra) + offset
        below = np.floor(position).clip(1, np.maximum(counts - 1, 1))
        share = (position - below).clip(0, 1)
        result = (1 - share) * value(below) + share * value(below + 1)
        result = np.where(counts == 1, ordered[:1], result)
    outside = np.where(p < 0, -np.inf, np.where(p > 1, np.inf, np.nan))
    return np.where((p >= 0) & (p <= 1), result, outside).astype(ordered.dtype)


def column_quartile_ranges(columns: Array) -> Array:
    return np.abs(np.diff(column_quantiles(columns, np.array([0.25, 0.75])), axis=0))


def _quantiles(x: Value, p: Value, whole: int, dim: Value | None, method: Value, who: str) -> Array:
    complaint = "X must be a non-empty numeric vector or matrix"
    elements = data(x, who, complaint)
    if not elements.size:
        raise OctaveError(f"{who}: {complaint}")
    if not is_numeric(p) or not (is_empty(p) or is_vector(p)):
        raise OctaveError(f"{who}: P must be a numeric vector")
    probabilities = _QUARTERS if is_empty(p) else doubles(p) / whole
    if isinstance(dim, str) and dim.lower() == "all":
        elements, dim = elements.reshape(-1, 1), 1.0
    axis = axis_of(dim, elements.shape, who)
    choice = integer(method, f"{who}: METHOD must be an integer from 1 to 9")
    if not 1 <= choice <= 9:
        raise OctaveError(f"{who}: METHOD must be an integer from 1 to 9")
    result = column_quantiles(in_columns(elements, axis), probabilities, choice)
    if is_vector(elements) and result.shape[1] == 1:
        return result.reshape(probabilities.shape)
    return from_columns(result, elements.shape, axis)


@builtin("quantile")
def quantile(x: Value, p: Value = EMPTY, dim: Value | None = None, method: Value = 5.0) -> Value:
    """q = quantile (x)
    q = quantile (x, p)
    q = quantile (x, p, dim)
    q = quantile (x, p, dim, method)

    The values below which the fractions P of each column lie, leaving NaN out. P is 0:0.25:1 by
    default. METHOD is one of Hyndman and Fan's nine, 5 by default; R and NumPy use 7.

    Example: quantile ([1 2 4 8], [0.25 0.5])
    """
    return _quantiles(x, p, 1, dim, method, "quantile")


@builtin("prctile")
def prctile(x: Value, p: Value = EMPTY, dim: Value | None = None) -> Value:
    """q = prctile (x)
    q = prctile (x, p)
    q = prctile (x, p, dim)

    As `quantile`, with P in percent.

    Example: prctile ([1 2 4 8], 50)
    """
    return _quantiles(x, p, 100, dim, 5.0, "prctile")


@builtin("iqr")
def iqr(x: Value, dim: Value | None = None) -> Value:
    """r = iqr (x)
    r = iqr (x, dim)

    The distance from the first quartile to the third, for each column or for a vector. DIM may
    list several dimensions, or be "all".

    Example: iqr (1:8)
    """
    samples = Samples(data(x, "iqr"), dim, "iqr")
    return samples.reduced(column_quartile_ranges(samples.columns))


def column_ranks(columns: Array, ties: str = "fractional") -> Array:
    order = sort_order(columns)
    ordered = np.take_along_axis(columns, order, 0)
    places = np.broadcast_to(np.arange(1.0, len(columns) + 1)[:, None], columns.shape)
    starts = np.ones(columns.shape, bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    first = np.maximum.accumulate(np.where(starts, places, 0), axis=0)
    ends = np.where(np.roll(starts, -1, axis=0), places, np.inf)
    last = np.minimum.accumulate(ends[::-1], axis=0)[::-1]
    choices = (first + last) / 2, first, last, places, starts.cumsum(axis=0)
    result = np.empty(columns.shape)
    np.put_along_axis(result, order, choices[_TIES.index(ties)], 0)
    return result


@builtin("ranks")
def ranks(x: Value, dim: Value = EMPTY, ties: Value = 0.0) -> Value:
    """r = ranks (x)
    r = ranks (x, dim)
    r = ranks (x, dim, ties)

    The place of each element in its sorted column. TIES, a word or its number from 0, says how
    [1 2 2 4] is ranked: "fractional" 1 2.5 2.5 4, "competition" 1 2 2 4, "modified" 1 3 3 4,
    "ordinal" 1 2 3 4, or "dense" 1 2 2 3.

    Example: ranks ([30 10 20 20])
    """
    elements = data(x, "ranks")
    axis = axis_of(None if is_empty(dim) else dim, elements.shape, "ranks")
    if not isinstance(ties, str):
        ties = dict(enumerate(_TIES)).get(integer(ties, "ranks: unknown RTYPE"), "")
    if ties.lower() not in _TIES:
        raise OctaveError("ranks: unknown RTYPE")
    result = column_ranks(in_columns(elements, axis), ties.lower())
    return from_columns(result, elements.shape, axis)


def _run_lengths(breaks: Array) -> Array:
    """The lengths of the runs in a line, given whether each element ends one before the last."""
    return np.diff(np.flatnonzero(np.append(breaks, True)), prepend=-1)


@builtin("run_count")
def run_count(x: Value, longest: Value, dim: Value | None = None) -> Value:
    """counts = run_count (x, n)
    counts = run_count (x, n, dim)

    How many upward runs of length 1, 2, ... and N or more each column has.

    Example: run_count ([1 2 3 1 2 0], 3)
    """
    elements = data(x, "run_count")
    most = integer(longest, "run_count: N must be a positive integer")
    if most < 1:
        raise OctaveError("run_count: N must be a positive integer")
    axis = axis_of(dim, elements.shape, "run_count")
    columns = in_columns(elements, axis)
    counts = np.zeros((most, columns.shape[1]))
    for place, line in enumerate(columns.T if len(columns) else ()):
        lengths = _run_lengths(line[1:] < line[:-1])
        counts[:, place] = np.bincount(lengths.clip(1, most) - 1, minlength=most)
    return from_columns(counts, elements.shape, axis)


@builtin("runlength")
def runlength(x: Value) -> tuple[Value, Value]:
    """[counts, values] = runlength (x)

    The length and the value of each stretch of equal elements in a vector.

    Example: runlength ([2 2 0 4 4 4])
    """
    line = data(x, "runlength", "X must be a numeric vector").ravel()
    if not is_vector(x):
        raise OctaveError("runlength: X must be a numeric vector")
    lengths = _run_lengths(line[1:] != line[:-1])[: line.size]
    return lengths.astype(float), line[lengths.cumsum() - 1]
