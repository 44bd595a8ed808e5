"""Reading, writing and deleting parts of a sparse matrix.

`positions` has one item for linear indexing, or two. Each is `slice(None)` for a colon, or a
one-dimensional array of valid positions counted from 0.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from pyoctave.errors import OctaveError
from pyoctave.values.convert import numeric, sparse
from pyoctave.values.kinds import count_of, dtype_of, shape_of, type_name
from pyoctave.values.model import COMPLEX, DOUBLE, LOGICAL, Array, Shape, Sparse, Value
from pyoctave.values.sparse_operators import assembled, entries_at, entry_columns

Position = Array | slice


def index_sparse(matrix: Sparse, positions: Sequence[Position]) -> Value:
    """The selected block. Linear indexing gives a column."""
    stored, height = matrix.matrix, matrix.shape[0]
    if len(positions) == 1:
        linear = positions[0]
        if isinstance(linear, slice):
            places = stored.indices + entry_columns(stored) * height
            shape = (height * matrix.shape[1], 1)
            return Sparse(csc_array((stored.data, places, [0, places.size]), shape))
        columns, rows = np.divmod(linear, height)
        if linear.size == 1:
            return _element(stored, rows[0], columns[0])
        return sparse(entries_at(stored, rows, columns)[:, None])
    first, second = positions
    if not isinstance(second, slice):
        if not isinstance(first, slice) and first.size == 1 == second.size:
            return _element(stored, first[0], second[0])
        stored = stored[:, second]
    return sparse(stored if isinstance(first, slice) else stored[first, :])


def _find(stored: Any, row: int, column: int) -> tuple[int, bool]:
    """Where an element is or would be among the stored ones, and whether it is there."""
    start, stop = stored.indptr[column : column + 2].tolist()
    place = start + int(stored.indices[start:stop].searchsorted(row))
    return place, place < stop and stored.indices[place] == row


def _element(stored: Any, row: int, column: int) -> Sparse:
    place, present = _find(stored, row, column)
    data = stored.data[place : place + present].copy()
    if data.dtype.kind == "c" and not data.imag.any():
        data = data.real.copy()
    rows, starts = np.zeros(data.size, np.int32), np.array([0, data.size], np.int32)
    return Sparse(assembled((1, 1), data, rows, starts))


def _with_element(stored: Any, row: int, column: int, number: float) -> Sparse:
    place, present = _find(stored, row, column)
    data, rows, starts = stored.data, stored.indices, stored.indptr
    added = int(number != 0)
    data = np.concatenate([data[:place], np.full(added, number), data[place + present :]])
    if added != present:
        rows = np.concatenate(
            [rows[:place], np.full(added, row, rows.dtype), rows[place + present :]]
        )
        starts = starts.copy()
        starts[column + 1 :] += added - present
    return Sparse(assembled(stored.shape, data, rows, starts))


def assign_sparse(matrix: Sparse, positions: Sequence[Position], value: Value) -> Sparse:
    """A copy with the selected elements replaced, and grown to hold them."""
    own = dtype_of(value)
    if own is None or own.kind == "O":
        names = f"'{type_name(matrix)}' by '{type_name(value)}'"
        raise OctaveError(f"operator = undefined for {names} operations")
    kinds = own.kind + matrix.dtype.kind
    dtype = LOGICAL if kinds == "bb" else COMPLEX if "c" in kinds else DOUBLE
    if len(positions) == 1:
        return _assign_linear(matrix, positions[0], value, dtype)
    lengths = shape_of(value) if matrix.shape == (0, 0) else matrix.shape
    rows, columns = (
        np.arange(length) if isinstance(position, slice) else position
        for position, length in zip(positions, lengths)
    )
    height = max(matrix.shape[0], int(rows.max(initial=-1)) + 1)
    shape = (height, max(matrix.shape[1], int(columns.max(initial=-1)) + 1))
    if rows.size == 1 == columns.size and shape == matrix.shape and dtype == matrix.dtype == DOUBLE:
        return _with_element(matrix.matrix, rows[0], columns[0], float(numeric(value).item()))
    last_rows, last_columns = _last_uses(rows, shape[0]), _last_uses(columns, shape[1])
    places, entries = _nonzeros(value, rows.size * columns.size)
    across, down = np.divmod(places, rows.size)
    wins = (last_rows[rows[down]] == down) & (last_columns[columns[across]] == across)
    old = matrix.matrix.tocoo()
    kept = (last_rows[old.row] < 0) | (last_columns[old.col] < 0)
    return _merged(old, kept, rows[down[wins]], columns[across[wins]], entries[wins], shape, dtype)


def _assign_linear(matrix: Sparse, linear: Position, value: Value, dtype: np.dtype[Any]) -> Sparse:
    shape = matrix.shape
    if isinstance(linear, slice):
        linear = np.arange(shape[0] * shape[1])
    needed = int(linear.max(initial=-1)) + 1
    if needed > shape[0] * shape[1]:
        if shape[0] > 1 and shape[1] != 1:
            raise OctaveError("A(I) = X: X must have the same size as I")
        shape = (1, needed) if shape[0] <= 1 else (needed, 1)
    targets, from_end = np.unique(linear[::-1], return_index=True)
    wins = np.zeros(linear.size, bool)
    wins[linear.size - 1 - from_end] = True
    places, entries = _nonzeros(value, linear.size)
    columns, rows = np.divmod(linear[places[wins[places]]], shape[0])
    old = matrix.matrix.tocoo()
    kept = ~np.isin(old.row + old.col.astype(np.intp) * shape[0], targets)
    return _merged(old, kept, rows, columns, entries[wins[places]], shape, dtype)


def _last_uses(positions: Array, length: int) -> Array:
    """For each row or column, the last subscript that names it, or -1."""
    uses = np.full(length, -1)
    np.maximum.at(uses, positions, np.arange(positions.size))
    return uses


def _nonzeros(value: Value, count: int) -> tuple[Array, Array]:
    """The linear positions and values of the nonzeros. A scalar stands for `count` elements."""
    if count_of(value) == 1:
        element = numeric(value).ravel()
        places = np.arange(count if element.any() else 0)
        return places, np.broadcast_to(element, places.shape)
    if type(value) is Sparse:
        stored = value.matrix
        return stored.indices + entry_columns(stored) * value.shape[0], stored.data
    elements = numeric(value).ravel(order="F")
    places = np.flatnonzero(elements)
    return places, elements[places]


def _merged(
    old: Any, kept: Array, rows: Array, columns: Array, entries: Array, shape: Shape, dtype: Any
) -> Sparse:
    data = np.concatenate([old.data[kept], entries]).astype(dtype, copy=False)
    places = np.concatenate([old.row[kept], rows]), np.concatenate([old.col[kept], columns])
    return sparse(csc_array((data, places), shape))


def delete_sparse(matrix: Sparse, axis: int, positions: Position) -> Sparse:
    """A copy without these rows (axis 0) or columns (axis 1)."""
    kept = np.ones(matrix.shape[axis], bool)
    kept[positions] = False
    remaining = np.flatnonzero(kept)
    return sparse(matrix.matrix[:, remaining] if axis else matrix.matrix[remaining, :])
