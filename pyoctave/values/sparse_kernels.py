"""Make, add, multiply and transpose `csc_array` matrices that are known to be in order.

SciPy's own operators spend 25 to 50 µs checking each result, so these call its kernels directly.
The kernels are written for rows, and see each matrix as its transpose.
"""

from __future__ import annotations

from math import prod
from typing import Any

import numpy as np
from scipy.sparse import _sparsetools, csc_array

from pyoctave.values.model import Array, Shape

_BLANK = vars(csc_array((1, 1)))


def assembled(shape: Shape, entries: Array, rows: Array, starts: Array) -> Any:
    """A matrix from its arrays, whose rows rise within each column."""
    matrix = csc_array.__new__(csc_array)
    vars(matrix).update(_BLANK, _shape=shape, data=entries, indices=rows, indptr=starts)
    matrix.has_canonical_format = True
    return matrix


def _index_dtype(largest: int, *matrices: Any) -> Any:
    """A kernel's results need indices as wide as those of any operand."""
    for matrix in matrices:
        if matrix.indptr.itemsize > 4 or matrix.indices.itemsize > 4:
            return np.int64
    return np.int64 if largest >= 2**31 else np.int32


def _parts(matrix: Any) -> tuple[Array, Array, Array]:
    return matrix.indptr, matrix.indices, matrix.data


def _room(shape: Shape, count: int, dtype: Any, *operands: Any) -> tuple[Array, Array, Array]:
    """The `_parts` of a result with at most `count` entries, for a kernel to fill."""
    index = _index_dtype(max(*shape, count), *operands)
    return np.empty(shape[1] + 1, index), np.empty(count, index), np.empty(count, dtype)


def _filled(shape: Shape, starts: Array, rows: Array, entries: Array) -> Any:
    count = starts.item(-1)
    if 2 * count < rows.size:  # let go of the unused room
        return assembled(shape, entries[:count].copy(), rows[:count].copy(), starts)
    return assembled(shape, entries[:count], rows[:count], starts)


def compressed(full: Array) -> Any:
    """The matrix of the nonzero elements of an array. Further dimensions join the columns."""
    if full.ndim > 2:
        full = full.reshape(len(full), prod(full.shape[1:]), order="F")
    elements, (height, width) = full.ravel("F"), full.shape
    places = (elements != 0).nonzero()[0]
    columns = places // height
    starts = np.zeros(width + 1, _index_dtype(max(height, width, places.size)))
    starts[1:] = np.bincount(columns, minlength=width).cumsum()
    rows = (places - columns * height).astype(starts.dtype)
    return assembled(full.shape, elements[places], rows, starts)


def from_triplets(shape: Shape, entries: Array, rows: Array, columns: Array) -> Any:
    """Entries for one place are added. The caller must see that every place is within the shape."""
    result = _room(shape, entries.size, entries.dtype)
    places = columns.astype(result[0].dtype), rows.astype(result[0].dtype)
    _sparsetools.coo_tocsr(*shape[::-1], entries.size, *places, entries, *result)
    if not _sparsetools.csr_has_sorted_indices(shape[1], *result[:2]):
        _sparsetools.csr_sort_indices(shape[1], *result)
    _sparsetools.csr_sum_duplicates(*shape[::-1], *result)
    return _filled(shape, *result)


def combined(name: str, x: Any, y: Any) -> Any:
    """The "plus", "minus" or "elmul" of two matrices of one shape, element by element."""
    result = _room(x.shape, x.data.size + y.data.size, np.result_type(x.data, y.data), x, y)
    getattr(_sparsetools, f"csr_{name}_csr")(*x.shape[::-1], *_parts(x), *_parts(y), *result)
    return _filled(x.shape, *result)


def multiplied(x: Any, y: Any) -> Any:
    """The product of two matrices whose shapes agree."""
    shape, left, right = (x.shape[0], y.shape[1]), _parts(x), _parts(y)
    count = _sparsetools.csr_matmat_maxnnz(*shape[::-1], *right[:2], *left[:2])
    result = _room(shape, count, np.result_type(x.data, y.data), x, y)
    _sparsetools.csr_matmat(*shape[::-1], *right, *left, *result)
    _sparsetools.csr_sort_indices(shape[1], *result)
    return _filled(shape, *result)


def transposed(x: Any) -> Any:
    shape = x.shape[::-1]
    result = _room(shape, x.data.size, x.dtype, x)
    _sparsetools.csr_tocsc(*shape, *_parts(x), *result)
    return _filled(shape, *result)
