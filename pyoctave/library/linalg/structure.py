"""Questions about where a matrix has its nonzeros, and whether it is symmetric."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pyoctave.errors import OctaveError, invalid_call
from pyoctave.library.linalg.norms import norm
from pyoctave.library.linalg.operands import epsilon, flags, matrix_of
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integer, number
from pyoctave.values.convert import array, wrong_type
from pyoctave.values.factors import DEFINITE, FULL, LOWER, UPPER, structure
from pyoctave.values.kinds import is_char, is_numeric, kind_of, shape_of
from pyoctave.values.model import Array, Diagonal, Permutation, Sparse, Value
from pyoctave.values.operators import ctranspose, minus, plus, transpose, uminus
from pyoctave.values.products import as_sparse


def _is_matrix(value: Value) -> bool:
    return kind_of(value) in "fciub" and len(shape_of(value)) == 2


def _is_square(value: Value) -> bool:
    return _is_matrix(value) and shape_of(value)[0] == shape_of(value)[1]


def _bandwidths(value: Value) -> tuple[int, int]:
    if type(value) is Diagonal:
        return 0, 0
    rows, columns = (value.matrix if type(value) is Sparse else array(value)).nonzero()
    offsets = rows - columns
    return int(offsets.max(initial=0)), -int(offsets.min(initial=0))


@builtin("bandwidth")
def bandwidth(a: Value, side: Value | None = None, *, nargout: int) -> Value:
    """[lower, upper] = bandwidth (a)
    width = bandwidth (a, "lower")
    width = bandwidth (a, "upper")

    How far the nonzero elements reach below and above the diagonal.

    Example: [lower, upper] = bandwidth ([1 2 0; 0 3 4; 0 0 5])
    """
    if not _is_matrix(a):
        raise OctaveError("bandwidth: A must be a 2-D numeric or logical matrix")
    if side is None:
        return _bandwidths(a)
    word = flags((side,), "lower upper", 'bandwidth: TYPE must be "lower" or "upper"')[0]
    return _bandwidths(a)[word == "upper"]


def _within(value: Value, lower: float, upper: float) -> bool:
    if not _is_matrix(value):
        return False
    below, above = _bandwidths(value)
    return below <= lower and above <= upper


@builtin("isbanded")
def isbanded(a: Value, lower: Value, upper: Value) -> Value:
    """tf = isbanded (a, lower, upper)

    True if no nonzero element is more than LOWER places below the diagonal or UPPER above it.

    Example: isbanded ([1 2 0; 3 4 5; 0 6 7], 1, 1)
    """
    complaint = "isbanded: LOWER and UPPER must be non-negative integers"
    widths = integer(lower, complaint), integer(upper, complaint)
    if min(widths) < 0:
        raise OctaveError(complaint)
    return _within(a, *widths)


def declare_pattern(name: str, lower: float, upper: float, where: str) -> None:
    text = (
        f"tf = {name} (a)\n\nTrue if A is zero {where} its diagonal.\n\nExample: {name} (eye (3))"
    )
    builtin(name, help=text)(lambda a: _within(a, lower, upper))


declare_pattern("isdiag", 0, 0, "off")
declare_pattern("istril", math.inf, 0, "above")
declare_pattern("istriu", 0, math.inf, "below")


def declare_symmetry(name: str, mirror: Callable[[Value], Value], symbol: str) -> None:
    text = (
        f'tf = {name} (a)\ntf = {name} (a, tol)\ntf = {name} (a, "skew")\n'
        f'tf = {name} (a, "skew", tol)\n\nTrue if A equals a{symbol}, or -a{symbol} for "skew", '
        f"to within TOL times norm (a, Inf).\n\nExample: {name} ([1 2; 2 1])"
    )

    @builtin(name, help=text)
    def is_symmetric(a: Value, *options: Value) -> Value:
        if len(options) > 2:
            raise invalid_call(name)
        complaint = f'{name}: SKEWOPT must be "skew" or "nonskew"'
        skew = "skew" in flags(tuple(filter(is_char, options)), "skew nonskew", complaint)
        limits = [option for option in options if not is_char(option)]
        tolerance = _tolerance(limits[0], name) if limits else 0
        return _is_square(a) and is_mirrored(a, mirror, skew, tolerance)


declare_symmetry("issymmetric", transpose, ".'")
declare_symmetry("ishermitian", ctranspose, "'")


def _tolerance(value: Value, who: str) -> float:
    complaint = f"{who}: TOL must be a scalar >= 0"
    tolerance = number(value, complaint)
    if tolerance < 0:
        raise OctaveError(complaint)
    return tolerance


def is_mirrored(
    a: Value, mirror: Callable[[Value], Value], skew: bool = False, tolerance: float = 0
) -> bool:
    a = Sparse(as_sparse(a)) if type(a) is Sparse else matrix_of(a, "")
    if tolerance:
        excess = norm((plus if skew else minus)(a, mirror(a)), math.inf)
        return bool(excess <= tolerance * norm(a, math.inf))
    image = uminus(mirror(a)) if skew else mirror(a)
    return not (a.matrix != image.matrix).nnz if type(a) is Sparse else bool((a == image).all())


@builtin("isdefinite")
def isdefinite(a: Value, tolerance: Value | None = None) -> Value:
    """tf = isdefinite (a)
    tf = isdefinite (a, tol)

    True if A is symmetric and all its eigenvalues exceed TOL, which by default is
    100 * eps * norm (a, "fro").

    Example: isdefinite ([2 1; 1 2])
    """
    from pyoctave.library.linalg.triangular import cholesky

    if not (is_numeric(a) and _is_square(a)):
        return False
    matrix = matrix_of(a, "isdefinite")
    if tolerance is None:
        least = 100 * epsilon(matrix) * float(np.linalg.norm(matrix))
    else:
        least = _tolerance(tolerance, "isdefinite")
    if not is_mirrored(matrix, ctranspose, False, least):
        return False
    return not matrix.size or not cholesky(matrix - least * np.eye(len(matrix)))[1]


_TYPES = "unknown,full,positive definite,diagonal,permuted diagonal,upper,lower,banded,singular"


@builtin("matrix_type")
def matrix_type(a: Value, hint: Value | None = None, *details: Value) -> Value:
    """type = matrix_type (a)
    a = matrix_type (a, type, ...)

    The structure that division finds in A, such as "upper", "positive definite", "banded" or
    "full". Naming a type returns A as it is: pyoctave looks at the elements on every division.

    Example: matrix_type ([1 2; 0 3])
    """
    if not _is_matrix(a):
        raise wrong_type(a, "matrix_type")
    if hint is not None and hint != "nocompute":
        if not isinstance(hint, str):
            raise OctaveError("matrix_type: TYPE must be a string")
        if hint.lower() not in [*_TYPES.split(","), "banded positive definite"]:
            raise OctaveError(f"matrix_type: Unknown matrix type {hint}")
        return a
    shape = shape_of(a)
    if type(a) is Diagonal or shape == (1, 1):
        return "diagonal"
    if type(a) is Permutation:
        return "permuted diagonal"
    if type(a) is Sparse:
        return _sparse_type(a)
    return structure(matrix_of(a, "matrix_type")) if shape[0] == shape[1] > 0 else "rectangular"


def _sparse_type(a: Sparse) -> str:
    matrix, (height, width) = as_sparse(a), a.shape
    rows, columns = matrix.nonzero()
    count, regular = min(a.shape), matrix.diagonal().all()
    if matrix.nnz == count == np.unique(rows).size == np.unique(columns).size:
        return "diagonal" if regular else "permuted diagonal"
    below, above = _bandwidths(a)
    room = (1 + below + above) * width - (below * (below + 1) + above * (above + 1)) / 2
    if regular and height == width and below and above and matrix.nnz > room / 2:
        kind = "tridiagonal" if below == above == 1 else "banded"
        return f"{kind} {DEFINITE}" if _may_be_definite(matrix) else kind
    if regular and not below:
        return UPPER
    if regular and not above:
        return LOWER
    if not regular and _ends_everywhere(columns, rows, width, count):
        return "permuted upper"
    if not regular and _ends_everywhere(rows, columns, height, count):
        return "permuted lower"
    if height != width:
        return "rectangular"
    return DEFINITE if _may_be_definite(matrix) else FULL


def _ends_everywhere(lines: Array, places: Array, length: int, count: int) -> bool:
    """Whether, for each of the first `count` places, some line has its last nonzero there."""
    last = np.full(length, -1)
    np.maximum.at(last, lines, places)
    return bool(np.isin(np.arange(count), last).all())


def _may_be_definite(matrix: Any) -> bool:
    diagonal, entries = matrix.diagonal().real, matrix.tocoo()
    if (matrix != matrix.T.conj()).nnz or diagonal.min() <= 0:
        return False
    small = abs(entries.data) ** 2 < diagonal[entries.row] * diagonal[entries.col]
    return bool((small | (entries.row == entries.col)).all())
