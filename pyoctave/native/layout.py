"""Where things are in the memory of CPython's and NumPy's objects, and their C functions.

Native code works on the very objects that bytecode does, so it needs no conversion on the way in
or out, and the workspace is always up to date.
"""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np

from pyoctave.runtime.handles import AnonymousHandle, NamedHandle
from pyoctave.runtime.loops import turns_of
from pyoctave.values.model import (
    DOUBLE,
    LOGICAL,
    FunctionHandle,
    Object,
    Quoted,
    Range,
    StructArray,
)
from pyoctave.values.storage import Spare

BODY = object.__basicsize__  # where a float keeps its number, and a cell its contents
TYPE = BODY - 8
ITEMS = tuple.__basicsize__
LIST_ITEMS = BODY + 8  # the address of a list's items

# The fields of `PyArrayObject`, which are part of NumPy's binary interface.
DATA, RANK, SHAPE, STRIDES, BASE, DTYPE, FLAGS = range(BODY, BODY + 56, 8)
DTYPE_KIND = BODY + 8  # in `PyArray_Descr`
COLUMN_MAJOR, WRITEABLE = 0x2, 0x400
NEW_FROM_DESCRIPTOR = 94  # the place of `PyArray_NewFromDescr` in NumPy's table

POOL_SIZE = 32
STATE = np.zeros(3 + 2 * POOL_SIZE, np.int64)  # see `objects`; the interpreter lock guards it


def slot(owner: Any, name: str) -> int:
    """The offset of one of a class's `__slots__`."""
    probe, marker = object.__new__(owner), object()
    setattr(probe, name, marker)
    words = (ctypes.c_size_t * (owner.__basicsize__ // 8)).from_address(id(probe))
    return 8 * list(words).index(id(marker))


RECORDS = slot(StructArray, "items")
RANGE = {name: slot(Range, name) for name in ("start", "step", "count", "last")}
ANONYMOUS_CALL = slot(AnonymousHandle, "call")
HANDLE_IDENTITY = {name: slot(NamedHandle, name) for name in ("name", "unit", "original")}

OBJECTS = {
    "None": None,
    "True": True,
    "False": False,
    "Exception": Exception,
    "dot": np.ndarray.dot,
    "turns_of": turns_of,
    "doubles": DOUBLE,
    "logicals": LOGICAL,
    **{
        kind.__name__: kind for kind in (float, bool, complex, str, dict, np.ndarray, Quoted, Spare)
    },
    **{kind.__name__: kind for kind in (Range, StructArray, Object, FunctionHandle)},
}
C_FUNCTIONS = """Py_IncRef Py_DecRef PyFloat_FromDouble PyComplex_FromDoubles PyLong_AsSsize_t
    PyType_IsSubtype PyErr_Occurred PyErr_ExceptionMatches PyErr_Clear
    PyErr_CheckSignals PyEval_SaveThread PyEval_RestoreThread PyObject_Vectorcall
    PyIter_Next PyDict_GetItemWithError PyDict_SetItem PyDict_Copy
    PyUnicode_GetLength PyUnicode_ReadChar PyUnicode_FromOrdinal
    PyFunction_GetCode PyFunction_GetClosure""".split()


def symbols() -> dict[str, int]:
    """The address of everything outside that native code names."""
    api = ctypes.pythonapi
    table_of = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_size_t), ctypes.py_object, ctypes.c_char_p)
    table = table_of(("PyCapsule_GetPointer", api))(np._core._multiarray_umath._ARRAY_API, None)  # type: ignore[attr-defined]
    return (
        {name: ctypes.cast(api[name], ctypes.c_void_p).value or 0 for name in C_FUNCTIONS}
        | {f"python_{name}": id(item) for name, item in OBJECTS.items()}
        | {"PyArray_NewFromDescr": table[NEW_FROM_DESCRIPTOR], "octave_state": STATE.ctypes.data}
    )
