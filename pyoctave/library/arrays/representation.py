"""The bytes and bits that hold an array."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import text
from pyoctave.values.convert import array
from pyoctave.values.kinds import DTYPES, class_of, is_logical, is_numeric, kind_of, shape_of
from pyoctave.values.model import COMPLEX, SINGLE_COMPLEX, Array, Value

_TARGETS: dict[str, np.dtype[Any]] = {
    **{name: dtype for name, dtype in DTYPES.items() if dtype.kind not in "bO"},
    "double complex": COMPLEX,
    "single complex": SINGLE_COMPLEX,
}


def _bytes(x: Value) -> Array:
    return np.frombuffer(array(x).tobytes("F"), np.uint8)


def _oriented(vector: Array, model: Value) -> Array:
    shape = shape_of(model)
    if shape == (0, 0):
        return vector.reshape(shape)
    return vector[None] if shape[:-1] == (1,) else vector[:, None]


@builtin("typecast")
def typecast(x: Value, target: Value) -> Value:
    """y = typecast (x, class)

    Read the bytes of X as numbers of another class, which may also be "char", "double complex" or
    "single complex". A row gives a row, and anything else a column.

    Example: typecast (single (1), "uint32")
    """
    name = text(target, "typecast: CLASS must be a string")
    if kind_of(x) in "OV":
        raise OctaveError(f"typecast: invalid input CLASS: {class_of(x)}")
    if name not in _TARGETS:
        raise OctaveError(f"typecast: cannot convert to {name} class")
    data = _bytes(x)
    if data.size % _TARGETS[name].itemsize:
        raise OctaveError("typecast: incorrect number of input values to make output value")
    return _oriented(data.view(_TARGETS[name]), x)


@builtin("bitpack")
def bitpack(bits: Value, target: Value) -> Value:
    """y = bitpack (bits, class)

    Numbers of a class, made from a logical array of their bits with the lowest bit first.

    Example: bitpack (logical ([1 0 1 0 0 0 0 0]), "uint8")
    """
    name = text(target, "bitpack: CLASS must be a string")
    if not is_logical(bits):
        raise OctaveError("bitpack: X must be a logical array")
    if name not in _TARGETS:
        raise OctaveError(f"bitpack: cannot pack to {name} class")
    flat = array(bits).ravel("F")
    if flat.size % (8 * _TARGETS[name].itemsize):
        raise OctaveError("bitpack: incorrect number of bits to make up output value")
    return _oriented(np.packbits(flat, bitorder="little").view(_TARGETS[name]), bits)


@builtin("bitunpack")
def bitunpack(x: Value) -> Value:
    """bits = bitunpack (x)

    The bits that hold X, as a logical vector with the lowest bit first.

    Example: bitunpack (uint8 (5))
    """
    if kind_of(x) in "bOV":
        raise OctaveError("bitunpack: argument must be a number or a string")
    return _oriented(np.unpackbits(_bytes(x), bitorder="little").view(bool), x)


@builtin("swapbytes")
def swapbytes(x: Value) -> Value:
    """y = swapbytes (x)

    Reverse the bytes of each element, between little-endian and big-endian order.

    Example: swapbytes (uint16 (1))
    """
    if not is_numeric(x):
        raise OctaveError(f"swapbytes: invalid object of class '{class_of(x)}'")
    return array(x).byteswap()
