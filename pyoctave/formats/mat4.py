"""MATLAB's level 4 format, which holds only matrices of doubles and of text."""

from __future__ import annotations

import io
import struct
import warnings
from typing import IO

import numpy as np

from pyoctave.formats.variables import Objects, Unstorable, Variable
from pyoctave.values.convert import array, doubles, simplify, sparse
from pyoctave.values.kinds import class_of, kind_of
from pyoctave.values.model import CHAR, Sparse, Value


def recognises(start: bytes) -> bool:
    """The format has no signature, but its first five integers have few possible values."""
    if len(start) < 20:
        return False
    for order, machine in ("<", 0), (">", 1000):
        form, rows, columns, imaginary, name = struct.unpack_from(order + "5I", start)
        if 0 <= form - machine <= 52 and form % 10 < 3 and imaginary < 2 and 1 < name < 4096:
            return max(rows, columns) < 1 << 31
    return False


def read(data: bytes, objects: Objects) -> list[Variable]:
    from scipy.io.matlab import loadmat

    with warnings.catch_warnings(action="error", category=UserWarning):  # "may be corrupt"
        loaded = loadmat(io.BytesIO(data), chars_as_strings=False, spmatrix=False)
    return [Variable(name, _value(matrix)) for name, matrix in loaded.items()]


def _value(matrix: Value) -> Value:
    if not isinstance(matrix, np.ndarray):
        return sparse(matrix)
    if matrix.dtype.kind == "U":
        return simplify(matrix.view(np.uint32).astype(np.uint8).view(CHAR))
    return simplify(doubles(matrix.astype(matrix.dtype.newbyteorder("="))))


def write(stream: IO[bytes], variable: Variable) -> None:
    from scipy.io.matlab import savemat

    savemat(stream, {variable.name: _matrix(variable.value)}, format="4")


def _matrix(value: Value) -> Value:
    if type(value) is Sparse:
        return value.matrix if kind_of(value) == "c" else value.matrix.astype(float)
    if kind_of(value) in "OV":
        raise Unstorable(f"a {class_of(value)}")
    elements = array(value)
    if elements.ndim > 2:
        raise Unstorable("an array of more than two dimensions")
    return elements if elements.dtype == CHAR else doubles(elements)
