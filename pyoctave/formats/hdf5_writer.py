"""Write Octave's `-hdf5` format: a group for each variable, with its type and its value."""

from __future__ import annotations

import io
from collections.abc import Iterable
from typing import IO

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.formats.hdf5 import Node, library
from pyoctave.formats.octave_types import ANONYMOUS, saved_type, stored_as
from pyoctave.formats.variables import Variable, struct_columns
from pyoctave.runtime.handles import source_of
from pyoctave.values.convert import array, items, to_unicode
from pyoctave.values.kinds import class_of, shape_of
from pyoctave.values.model import Array, Diagonal, Permutation, Value

_MARK = np.uint8(1)
_RANGE = np.dtype([("base", float), ("limit", float), ("increment", float)])


def write(stream: IO[bytes], variables: Iterable[Variable], single: bool) -> None:
    """`single` stores the matrices in single precision."""
    memory = io.BytesIO()
    with library("save").File(memory, "w") as file:
        for name, value, is_global in {each.name: each for each in variables}.values():
            group = _variable(file, name, value, single)
            if is_global:
                group.attrs["OCTAVE_GLOBAL"] = _MARK
    stream.write(memory.getbuffer())


def _text(text: str) -> Array:
    return np.array(text.encode("latin-1"), f"S{len(text) + 1}")


def _stored(elements: Array, single: bool) -> Array:
    kind = elements.dtype.kind
    if kind in "bS":
        return elements.view(np.uint8 if kind == "b" else np.int8).T
    part = np.dtype(np.float32) if single and kind in "fc" else elements.real.dtype
    if kind != "c":
        return elements.astype(part, copy=False).T
    pairs = np.empty(elements.shape, [("real", part), ("imag", part)])
    pairs["real"], pairs["imag"] = elements.real, elements.imag
    return pairs.T


def _variable(parent: Node, name: str, value: Value, single: bool) -> Node:
    value = value.full() if type(value) in (Diagonal, Permutation) else value
    type_name, shape = saved_type(value), shape_of(value)
    layout = stored_as(type_name).layout
    if layout == "instance" or "/" in name or name in ("", "."):
        raise OctaveError(f"save: the {class_of(value)} '{name}' cannot be saved with -hdf5")
    group = parent.create_group(to_unicode(name))
    group.attrs["OCTAVE_NEW_FORMAT"], group["type"] = _MARK, _text(type_name)
    if 0 in shape and layout not in ("struct", "sparse"):
        group.attrs["OCTAVE_EMPTY_MATRIX"], group["value"] = _MARK, np.array(shape, np.int64)
    elif layout == "scalar":
        group["value"] = _stored(array(float(value) if type(value) is bool else value), False)[0, 0]
    elif layout in ("matrix", "string"):
        group["value"] = _stored(array(value), single)
    elif layout == "range":
        group["value"] = np.array((value.start, value.limit, value.step), _RANGE)
        group["value"].attrs["OCTAVE_RANGE_NELEM"] = value.count
    else:
        _compound(group.create_group("value", track_order=True), layout, value, single)
    return group


def _compound(group: Node, layout: str, value: Value, single: bool) -> None:
    members = {}
    if layout == "sparse":
        matrix = value.matrix
        group["nr"], group["nc"], group["nz"] = np.array([*value.shape, matrix.nnz], np.int64)
        group["cidx"] = matrix.indptr.astype(np.int64)[:, None]
        group["ridx"] = matrix.indices.astype(np.int64)[:, None]
        group["data"] = _stored(matrix.data[None], single)
    elif layout == "cell":
        group["dims"], digits = np.array(value.shape[::-1], np.int64), len(str(value.size))
        members = {f"_{index:0{digits}}": item for index, item in enumerate(items(value))}
    elif layout != "handle":
        members = value if layout == "record" else struct_columns(value)
        if layout == "struct" and not members:  # no field shows its size
            group.attrs["SIZE"] = value.shape
    elif value.name:
        group["nm"] = _text(value.name)
        group.attrs["FILE"] = group.attrs["OCTAVEROOT"] = _text("")
    else:
        group["nm"], group["fcn"], members = (
            _text(ANONYMOUS),
            _text(source_of(value)),
            value.captured(),
        )
        if members:
            group.attrs["SYMBOL_TABLE"] = len(members)
            group = group.create_group("symbol table")
    for name, member in members.items():
        _variable(group, name, member, single)
