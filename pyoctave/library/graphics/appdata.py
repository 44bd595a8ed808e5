"""Values that programs keep in graphics objects."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pyoctave.errors import OctaveError, invalid_call
from pyoctave.library.graphics.handles import objects
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import text
from pyoctave.values.kinds import shape_of
from pyoctave.values.model import EMPTY, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter


@builtin("setappdata")
def setappdata(handles: Value, *pairs: Value, session: Interpreter) -> None:
    """setappdata (h, name, value, ...)

    Keep values under names in graphics objects.

    Example: setappdata (0, "runs", 3); getappdata (0, "runs")
    """
    if not pairs or len(pairs) % 2:
        raise invalid_call("setappdata")
    names = [text(name, "setappdata: NAME must be a string") for name in pairs[::2]]
    for each in objects(session, handles, "setappdata"):
        each.appdata.update(zip(names, pairs[1::2]))


@builtin("getappdata")
def getappdata(handle: Value, name: Value | None = None, *, session: Interpreter) -> Value:
    """value = getappdata (h, name)
    all = getappdata (h)

    A value that setappdata kept, or [] if there is none.

    Example: setappdata (0, "runs", 3); getappdata (0, "runs")
    """
    found = objects(session, handle, "getappdata")
    if len(found) != 1:
        raise OctaveError("getappdata: H must be a scalar graphics handle")
    if name is None:
        return dict(found[0].appdata)
    return found[0].appdata.get(text(name, "getappdata: NAME must be a string"), EMPTY)


@builtin("isappdata")
def isappdata(handles: Value, name: Value, *, session: Interpreter) -> Value:
    """tf = isappdata (h, name)

    Which objects keep a value under a name.

    Example: isappdata (0, "runs")
    """
    key = text(name, "isappdata: NAME must be a string")
    kept = [key in each.appdata for each in objects(session, handles, "isappdata")]
    return np.array(kept, bool).reshape(shape_of(handles), order="F")


@builtin("rmappdata")
def rmappdata(handles: Value, name: Value, *names: Value, session: Interpreter) -> None:
    """rmappdata (h, name, ...)

    Remove values that setappdata kept.

    Example: setappdata (0, "runs", 3); rmappdata (0, "runs")
    """
    for each in objects(session, handles, "rmappdata"):
        for given in (name, *names):
            key = text(given, "rmappdata: NAME must be a string")
            if each.appdata.pop(key, None) is None:
                raise OctaveError(f"rmappdata: appdata '{key}' is not present")


@builtin("guidata")
def guidata(handle: Value, data: Value | None = None, *, session: Interpreter) -> Value:
    """guidata (h, data)
    data = guidata (h)

    Keep one value in the figure that holds h, or get it back.

    Example: guidata (gcf, struct ("count", 1)); guidata (gcf)
    """
    figures = [each.within("figure") for each in objects(session, handle, "guidata")]
    if [figure.kind for figure in figures] != ["figure"]:
        raise OctaveError("guidata: H must be a valid object handle")
    if data is None:
        return figures[0].appdata.get("__guidata__", EMPTY)
    figures[0].appdata["__guidata__"] = data
    return None
