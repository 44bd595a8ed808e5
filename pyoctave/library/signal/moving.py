"""Applying a function to a window that slides along data."""

from __future__ import annotations

from math import ceil, floor, prod
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pyoctave.errors import OctaveError
from pyoctave.library.numerical import flat
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import axis_of, integer, integers, option_pairs, text, with_axis
from pyoctave.values.convert import array, cast, numeric, simplify
from pyoctave.values.kinds import (
    count_of,
    is_cell,
    is_char,
    is_empty,
    is_numeric,
    is_vector,
    kind_of,
    shape_of,
)
from pyoctave.values.model import CHAR, DOUBLE, EMPTY, Array, Function, FunctionHandle, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_PADDINGS = {"same": "edge", "periodic": "wrap"}
_ENDPOINTS = ("shrink", "discard", "fill", *_PADDINGS)
_NAN_CONDITIONS = ("includenan", "includemissing", "omitnan", "omitmissing")
_OPTIONS = {
    "dim": EMPTY,
    "endpoints": "shrink",
    "samplepoints": EMPTY,
    "nancond": "includenan",
    "nanval": float("nan"),
    "outdim": EMPTY,
}
_UNEVEN_OUTPUTS = "movfun: FCN must return the same number of values for each column"
_BATCH = 1 << 22  # the most elements handed to the function at once


class Window(NamedTuple):
    """How far a window reaches. One given by a single length leaves out its far end."""

    before: float
    after: float
    is_single_length: bool
    places: Array | None  # the sample points, unless they are 1, 2, 3...

    def counts(self, spacing: float = 1) -> tuple[int, int]:
        """The samples on each side of the centre, where they are evenly spaced."""
        before, after = (round(reach / spacing, 10) for reach in (self.before, self.after))
        return floor(before), max(ceil(after) - 1, 0) if self.is_single_length else floor(after)

    def extents(self, n: int) -> tuple[Array, Array]:
        """The first sample in each window, and the one after the last."""
        if self.places is None:
            before, after = self.counts()
            return np.maximum(np.arange(n) - before, 0), np.minimum(np.arange(n) + after + 1, n)
        first = self.places.searchsorted(self.places - self.before)
        far = self.places + self.after
        return first, self.places.searchsorted(far, "left" if self.is_single_length else "right")


def _window(who: str, n: int, length: Value, points: Value) -> Window:
    reach = flat(length).real if is_numeric(length) else np.zeros(0)
    if reach.size not in (1, 2) or not (np.isfinite(reach) & (reach >= 0)).all() or [*reach] == [0]:
        raise OctaveError(f"{who}: WLEN must be a positive scalar or 2-element array")
    places = None
    if not is_empty(points):
        if not is_numeric(points) or not is_vector(points) or count_of(points) != n:
            raise OctaveError(f"{who}: SamplePoints must have length N")
        places = flat(points).real
        if not (np.diff(places) > 0).all():
            raise OctaveError(f"{who}: SamplePoints must be sorted and unique")
        places = None if (places == np.arange(1, n + 1)).all() else places
    before, after = reach.tolist() if reach.size == 2 else [reach.item() / 2] * 2
    return Window(before, after, reach.size == 1, places)


@builtin("movslice")
def movslice(length: Value, wlen: Value, points: Value = EMPTY) -> Value:
    """[slices, centres, early, late, stencil, reach, is_scalar] = movslice (n, wlen)
    [...] = movslice (n, wlen, samplepoints)

    The indices of the windows that fit within n samples, a column to each; their centres; and the
    centres too early or too late to fit. wlen is a length or [before, after]. With sample points,
    it is measured in their units, and each column holds a window's first and last index.

    Example: movslice (5, 3)
    """
    complaint = "movslice: N must be a positive integer"
    if (n := integer(length, complaint)) < 1:
        raise OctaveError(complaint)
    window = _window("movslice", n, wlen, points)
    index_class, centres = np.min_scalar_type(n), np.arange(1.0, n + 1)
    if (places := window.places) is None:
        reach = np.array(window.counts(), float)
        stencil = np.arange(-reach[0], reach[1] + 1)[:, None]
        early, late = centres <= reach[0], centres > n - reach[1]
        inner = centres[~early & ~late].astype(index_class)
        slices = inner + stencil
    else:
        reach = np.array(window[:2])
        stencil = np.array([places - window.before, places + window.after])
        first, end = window.extents(n)
        slices, steps = np.array([first + 1, end]), np.diff(places) if n > 1 else np.ones(1)
        early, beyond = stencil[0] <= places[0] - steps[0], places[-1] + steps[-1]
        late = stencil[1] > beyond if window.is_single_length else stencil[1] >= beyond
        inner = centres[~early & ~late]
    parts = inner, centres[early], centres[late]
    return slices.astype(index_class), *parts, stencil, reach, window.is_single_length


def _is_even(places: Array) -> bool:
    steps = np.diff(places)
    return bool(np.allclose(steps, steps[:1], rtol=1e-10, atol=0))


class Reduction:
    """The user's function, from windows of data to a row of outputs for each window."""

    def __init__(self, function: Function, takes_text: bool) -> None:
        self.function, self.takes_text, self.gives_text = function, takes_text, False

    def __call__(self, windows: Array) -> Array:
        count = len(windows)
        is_text = self.takes_text and not np.isnan(windows).any()
        given = cast(windows.T, CHAR) if is_text else windows.T
        returned = self.function(1, simplify(given))
        self.gives_text, result = is_char(returned), numeric(returned, "movfun")
        if result.size % count or not result.size:
            raise OctaveError(_UNEVEN_OUTPUTS)
        return result.reshape(count, -1, order="F")

    def over(self, samples: Array, first: Array, end: Array) -> Array:
        """The outputs for `samples[first:end]`, with one call for the windows of each length."""
        lengths = end - first
        order = np.argsort(lengths, kind="stable")
        pieces = []
        for group in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
            length = lengths[group[0]]
            windows = sliding_window_view(samples, length)
            batch = max(_BATCH // length, 1) if length > 1 else 1  # a row would pass for one window
            pieces += [
                self(windows[first[group[k : k + batch]]]) for k in range(0, group.size, batch)
            ]
        if len({piece.shape[1] for piece in pieces}) > 1:
            raise OctaveError(_UNEVEN_OUTPUTS)
        outputs = np.concatenate(pieces)
        outputs[order] = outputs.copy()
        return outputs


def _padded(columns: Array, widths: tuple[int, int], endpoints: Value) -> Array:
    if isinstance(endpoints, str) and endpoints in _PADDINGS:
        return np.pad(columns, (widths, (0, 0)), _PADDINGS[endpoints])  # type: ignore[call-overload]
    filler = np.nan if isinstance(endpoints, str) and endpoints == "fill" else numeric(endpoints)
    if columns.dtype.kind in "biu" and np.result_type(filler).kind != "b":
        columns = columns.astype(DOUBLE)
    edges = [np.full((width, columns.shape[1]), filler) for width in widths]
    return np.vstack([cast(edges[0], columns.dtype), columns, cast(edges[1], columns.dtype)])


def _layout(columns: Array, window: Window, endpoints: Value) -> tuple[Array, Array, Array, int]:
    """The data with any padding, the extent of each window in it, and the padding at its start."""
    n, method = len(columns), endpoints if isinstance(endpoints, str) else ""
    if method == "shrink":
        return columns, *window.extents(n), 0
    places = window.places
    if places is not None and not _is_even(places):
        raise OctaveError(
            "movfun: when SamplePoints are not uniformly spaced the only valid EndPoints option"
            " is 'shrink'"
        )
    before, after = window.counts(1 if places is None or n < 2 else places[1] - places[0])
    if method != "discard":
        columns = _padded(columns, (before, after), endpoints)
    first = np.arange(len(columns) - before - after)
    return columns, first, first + before + after + 1, 0 if method == "discard" else before


def _settings(options: tuple[Value, ...]) -> dict[str, Value]:
    settings = dict(_OPTIONS)
    for name, value in option_pairs(options, "movfun"):
        if name not in settings:
            raise OctaveError(f"movfun: unknown PROPERTY '{name}'")
        settings[name] = value.lower() if isinstance(value, str) and len(value) > 1 else value
    endpoints = settings["endpoints"]
    is_method = isinstance(endpoints, str) and endpoints in _ENDPOINTS
    if not is_method and (count_of(endpoints) != 1 or kind_of(endpoints) in "OV"):
        raise OctaveError(
            "movfun: ENDPOINTS must be a numeric scalar, a scalar the same class as X, or a valid"
            " Endpoint method"
        )
    complaint = f"movfun: NANCOND must be one of {', '.join(_NAN_CONDITIONS)}"
    if text(settings["nancond"], complaint) not in _NAN_CONDITIONS:
        raise OctaveError(complaint)
    if count_of(settings["nanval"]) != 1:
        raise OctaveError("movfun: NANVAL must be a numeric scalar")
    return settings


def _outputs(
    reduce: Reduction, columns: Array, window: Window, settings: dict[str, Value]
) -> Array:
    """The results, indexed by window, column and output."""
    padded, first, end, margin = _layout(columns, window, settings["endpoints"])
    shape = (first.size, columns.shape[1], -1)
    if not first.size:
        return np.zeros((*shape[:2], 1))
    starts = len(padded) * np.arange(columns.shape[1])[:, None]
    first, end, samples = (first + starts).ravel(), (end + starts).ravel(), padded.ravel(order="F")
    missing = padded != padded
    if isinstance(settings["endpoints"], str) and settings["endpoints"] == "fill":
        missing[:margin] = missing[margin + len(columns) :] = False
    if not missing.any():
        return reduce.over(samples, first, end).reshape(shape, order="F")
    present = ~missing.ravel(order="F")
    ranks = np.append(0, np.cumsum(present))
    if settings["nancond"].startswith("omit"):
        samples, first, end = samples[present], ranks[first], ranks[end]
        usable, filler = end > first, numeric(settings["nanval"]).item()
    else:
        usable, filler = ranks[end] - ranks[first] == end - first, np.nan
    found = (
        reduce.over(samples, first[usable], end[usable]) if usable.any() else reduce(padded[:1].T)
    )
    outputs = np.full((first.size, found.shape[1]), filler, np.result_type(found, filler, columns))
    outputs[usable] = found[: usable.sum()]
    return outputs.reshape(shape, order="F")


@builtin("movfun")
def movfun(function: Value, x: Value, wlen: Value, *options: Value, session: Interpreter) -> Value:
    """y = movfun (f, x, wlen)
    y = movfun (f, x, [before, after])
    y = movfun (..., name, value)

    Apply f, which reduces each column of a matrix, to a window around each element of x. Options:
    "dim"; "Endpoints", which is "shrink", "discard", "fill", "same", "periodic" or a value to pad
    with; "SamplePoints", the places in whose units the window is measured; "nancond", which is
    "includenan" or "omitnan"; "nanval", the result for a window with nothing left; and "outdim",
    which of f's results to keep.

    Example: movfun (@mean, [1 2 4 8 16], 3)
    """
    if not isinstance(function, FunctionHandle):
        raise OctaveError("movfun: FCN must be a valid function handle")
    settings, data = (
        _settings(options),
        np.zeros(shape_of(x)) if is_empty(x) else numeric(x, "movfun"),
    )
    axis = axis_of(None if is_empty(settings["dim"]) else settings["dim"], data.shape, "movfun")
    if not data.size:
        return data if is_cell(x) else array(x)
    moved = np.moveaxis(with_axis(data, axis), axis, 0)
    window = _window("movfun", len(moved), wlen, settings["samplepoints"])
    columns = moved.reshape(len(moved), prod(moved.shape[1:]), order="F")
    reduce = Reduction(session.function(function), is_char(x))
    outputs = _outputs(reduce, columns, window, settings)
    if reduce.gives_text and not np.isnan(outputs).any():
        outputs = cast(outputs, CHAR)
    elif outputs.dtype.kind in "iu":
        outputs = outputs.astype(DOUBLE)
    if not is_empty(settings["outdim"]):
        complaint = f"movfun: output dimension OUTDIM ({outputs.shape[2]}) is out of range"
        chosen = np.array(integers(settings["outdim"], complaint)) - 1
        if chosen.min() < 0 or chosen.max() >= outputs.shape[2]:
            raise OctaveError(complaint)
        outputs = outputs[:, :, chosen]
    count = outputs.shape[2]
    result = np.moveaxis(
        outputs.reshape((len(outputs), *moved.shape[1:], count), order="F"), 0, axis
    )
    if count > 1 and result.ndim > 2:
        result = result.squeeze()
        return result[:, None] if result.ndim == 1 else result
    return result
