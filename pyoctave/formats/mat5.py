"""MATLAB's level 5 format, which `-v6` writes plain and `-v7` compressed.

A file is a tree of elements, each a type, a length and the data. `scipy.io` is not used for it:
its reader crashes the process on some corrupt files, its writer alters text that holds null or
non-ASCII characters, and importing it takes longer than most scripts run.
"""

from __future__ import annotations

import struct
import zlib
from math import prod
from typing import IO, Any

import numpy as np

from pyoctave.errors import warn
from pyoctave.formats.variables import (
    Cursor,
    Damaged,
    Objects,
    Unstorable,
    Variable,
    checked_shape,
    compressed_columns,
    from_parts,
    shaped,
    struct_from_columns,
)
from pyoctave.values.convert import (
    array,
    cell,
    char_matrix,
    field_names,
    from_unicode,
    items,
    simplify,
)
from pyoctave.values.kinds import is_struct, kind_of, shape_of
from pyoctave.values.model import (
    CHAR,
    DOUBLE,
    EMPTY,
    LOGICAL,
    Array,
    FunctionHandle,
    Object,
    Shape,
    Sparse,
    Value,
)

HEADER = b"MATLAB 5.0 MAT-file, written by pyoctave".ljust(124) + b"\0\1IM"
_ORDERS = {b"\0\1IM": "<", b"\1\0MI": ">"}

# The types of element, and the classes of array.
_MATRIX, _COMPRESSED, _UTF8, _UTF16, _UTF32 = range(14, 19)
_TYPES = {
    "i1": 1,
    "u1": 2,
    "i2": 3,
    "u2": 4,
    "i4": 5,
    "u4": 6,
    "f4": 7,
    "f8": 9,
    "i8": 12,
    "u8": 13,
}
_CODES = {number: code for code, number in _TYPES.items()} | {16: "u1", 17: "u2", 18: "u4"}
_CELL, _STRUCT, _OBJECT, _CHAR, _SPARSE, _FIRST_NUMERIC = range(1, 7)
_NUMERIC = ("f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8")
_FUNCTION, _OPAQUE = 16, 17
_IS_LOGICAL, _IS_GLOBAL, _IS_COMPLEX = 0x200, 0x400, 0x800
_NAME_ROOM = 64


def recognises(start: bytes) -> bool:
    return start[124:128] in _ORDERS


def read(data: bytes, objects: Objects) -> list[Variable]:
    file = _Reader(data, _ORDERS[data[124:128]], objects)
    file.take(len(HEADER))
    variables = []
    while not file.ended:
        variables.append(file.variable())
    return [variable for variable in variables if variable.name]  # MATLAB's own data has no name


def write(stream: IO[bytes], variable: Variable, objects: Objects, compress: bool) -> None:
    element = _matrix(variable.value, objects, variable.name, _IS_GLOBAL * variable.is_global)
    if compress:
        element = zlib.compress(element, 1)
        stream.write(struct.pack("<II", _COMPRESSED, len(element)))
    stream.write(element)


def text_from_units(units: Array, shape: Shape) -> Value:
    """A char array from Unicode characters, each of which may become several bytes."""
    units = shaped(units, shape)
    if not units.size or units.max() < 128 or len(shape) > 2:
        return units.astype(np.uint8).view(CHAR)
    codec = f"utf-{16 if units.dtype.itemsize < 4 else 32}-le"
    rows = units.astype("<u2" if units.dtype.itemsize < 4 else "<u4")
    return char_matrix([from_unicode(row.tobytes().decode(codec, "replace")) for row in rows])


def stored_handle(description: Value, objects: Objects) -> Value:
    """A function handle from the struct in which MATLAB describes one."""
    code = description["function_handle"]["function"]
    return objects.handle(code[max(code.find("@"), 0) :], {})


def unreadable_object(class_name: str) -> Value:
    warn(f"load: a MATLAB object of class '{class_name}' cannot be read, and is loaded as []")
    return EMPTY


class _Reader(Cursor):
    def __init__(self, data: bytes | memoryview, order: str, objects: Objects) -> None:
        super().__init__(data, order)
        self.objects = objects

    def tag(self) -> tuple[int, int]:
        return struct.unpack(self.order + "II", self.take(8))

    def element(self) -> tuple[int, memoryview]:
        kind, size = self.tag()
        if kind >> 16:  # a small element has its length in the first word and its data in the next
            return kind & 0xFFFF, self.data[self.at - 4 : self.at][: kind >> 16]
        data = self.take(size)
        self.at += -size % 8
        return kind, data

    def values(self) -> Array:
        kind, data = self.element()
        return np.frombuffer(data, self.order + _CODES[kind])

    def name(self) -> str:
        return str(self.element()[1], "latin-1").rstrip("\0")

    def variable(self) -> Variable:
        kind, size = self.tag()
        if kind == _COMPRESSED:
            return _Reader(zlib.decompress(self.take(size)), self.order, self.objects).variable()
        if kind != _MATRIX:
            raise Damaged("an array is missing")
        if not size:
            return Variable("", EMPTY)
        # Octave overstates the length of some char matrices by 4, and so of whatever holds them.
        end, flags = self.at + size - size % 8, int(self.values()[0])
        if flags & 0xFF == _OPAQUE:
            name, _, class_name = self.name(), self.name(), self.name()
            value = unreadable_object(class_name)
        else:
            shape, name = checked_shape(self.values().tolist()), self.name()
            value = simplify(self.contents(flags, shape, end), narrow=False)
        if flags & 0xFF not in (_CELL, _STRUCT, _OBJECT):
            self.at = max(self.at, end)
        return Variable(name, value, bool(flags & _IS_GLOBAL))

    def contents(self, flags: int, shape: Shape, end: int) -> Value:
        array_class = flags & 0xFF
        if array_class == _CELL:
            return cell([self.variable().value for _ in range(prod(shape))], shape)
        if array_class == _STRUCT:
            return self.struct(shape)
        if array_class == _OBJECT:
            return self.objects.instance(self.name(), self.struct(shape))
        if array_class == _FUNCTION:
            return stored_handle(self.variable().value, self.objects)
        if array_class == _CHAR:
            return self.characters(shape)
        if array_class == _SPARSE or (flags & _IS_LOGICAL and self.holds_indices(end)):
            return self.sparse(flags, shape)
        if not 0 <= array_class - _FIRST_NUMERIC < len(_NUMERIC):
            raise Damaged("an array has an unknown class")
        return shaped(self.elements(flags, np.dtype(_NUMERIC[array_class - _FIRST_NUMERIC])), shape)

    def holds_indices(self, end: int) -> bool:
        """Octave gives a sparse logical matrix the class of a full one, but more elements."""
        ahead = _Reader(self.data[self.at : end], self.order, self.objects)
        ahead.element()
        return not ahead.ended

    def elements(self, flags: int, dtype: np.dtype[Any]) -> Array:
        if flags & _IS_COMPLEX:
            return from_parts(self.values(), self.values(), dtype)
        return self.values().astype(LOGICAL if flags & _IS_LOGICAL else dtype)

    def sparse(self, flags: int, shape: Shape) -> Value:
        rows, starts = self.values(), self.values()
        if not flags & _IS_LOGICAL:
            return compressed_columns(self.elements(flags, DOUBLE), rows, starts, shape)
        return compressed_columns(np.ones(rows.size, LOGICAL), rows, starts, shape)

    def characters(self, shape: Shape) -> Value:
        kind, data = self.element()
        units = np.frombuffer(data, self.order + _CODES[kind])
        if units.itemsize == 1 and units.size == prod(shape):
            return shaped(units.copy().view(CHAR), shape)
        if kind == _UTF8:  # the size counts characters
            units = np.frombuffer(str(data, "utf-8", "replace").encode("utf-32-le"), "<u4")
        return (
            text_from_units(units, shape)
            if units.size
            else np.empty((0, 0) if prod(shape) else shape, CHAR)
        )

    def struct(self, shape: Shape) -> Value:
        room, packed = int(self.values()[0]), str(self.element()[1], "latin-1")
        names = [
            packed[at : at + room].partition("\0")[0] for at in range(0, len(packed), room or 1)
        ]
        values = [self.variable().value for _ in range(prod(shape) * len(names))]
        columns = {name: cell(values[index :: len(names)]) for index, name in enumerate(names)}
        return struct_from_columns(columns, shape)


def _element(kind: int, data: bytes) -> bytes:
    if 0 < len(data) <= 4:
        return struct.pack("<HH", kind, len(data)) + data.ljust(4, b"\0")
    if len(data) >= 1 << 32:
        raise Unstorable("more than 4 GB of data")
    return b"".join([struct.pack("<II", kind, len(data)), data, bytes(-len(data) % 8)])


def _numbers(numbers: Any, code: str) -> bytes:
    return _element(_TYPES[code], np.asarray(numbers, "<" + code).tobytes(order="F"))


def _parts(elements: Array, code: str) -> list[bytes]:
    parts = (elements.real, elements.imag) if elements.dtype.kind == "c" else (elements,)
    return [_numbers(part, code) for part in parts]


def _name(name: str) -> bytes:
    return _element(_TYPES["i1"], name.encode("latin-1"))


def _matrix(value: Value, objects: Objects, name: str = "", flags: int = 0) -> bytes:
    kind, shape, room = kind_of(value), shape_of(value), 0
    flags |= {"b": _IS_LOGICAL, "c": _IS_COMPLEX}.get(kind, 0)
    if isinstance(value, FunctionHandle):
        raise Unstorable("a function handle")
    if isinstance(value, Object):
        fields = objects.fields(value)
        array_class, shape = _OBJECT, shape_of(fields)
        contents = [_name(value.class_name), *_fields(fields, objects)]
    elif is_struct(value):
        array_class, contents = _STRUCT, _fields(value, objects)
    elif kind == "O":
        array_class, contents = _CELL, [_matrix(item, objects) for item in items(value)]
    elif kind == "S":
        array_class, (shape, contents) = _CHAR, _characters(array(value))
    elif type(value) is Sparse:
        matrix = value.matrix
        array_class, room = _SPARSE, max(matrix.nnz, 1)
        contents = [_numbers(matrix.indices, "i4"), _numbers(matrix.indptr, "i4")]
        contents += _parts(matrix.data, "u1" if kind == "b" else "f8")
    else:
        elements = array(value)
        code = "u1" if kind == "b" else elements.real.dtype.str[1:]
        array_class, contents = _FIRST_NUMERIC + _NUMERIC.index(code), _parts(elements, code)
    head = [_numbers([flags | array_class, room], "u4"), _numbers(shape, "i4"), _name(name)]
    return _element(_MATRIX, b"".join(head + contents))


def _characters(characters: Array) -> tuple[Shape, list[bytes]]:
    """A row of valid UTF-8 goes as UTF-16, which MATLAB reads too. Other text goes as its bytes."""
    data = characters.tobytes(order="F")
    decoded = data.decode(errors="replace")
    if characters.shape[:-1] == (1,) and not data.isascii() and decoded.encode() == data:
        units = decoded.encode("utf-16-le")
        return (1, len(units) // 2), [_element(_UTF16, units)]
    return characters.shape, [_element(_UTF8, data)]


def _fields(records: Value, objects: Objects) -> list[bytes]:
    names = field_names(records)
    room = max([_NAME_ROOM, *(len(name) + 1 for name in names)])
    contents = [_numbers([room], "i4"), _name("".join(name.ljust(room, "\0") for name in names))]
    return contents + [_matrix(each[name], objects) for each in items(records) for name in names]
