"""Run the functions that properties such as "DeleteFcn" hold."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.graphics.model import Graphic
from pyoctave.graphics.screen import Screen
from pyoctave.runtime.registry import builtin
from pyoctave.values.kinds import count_of
from pyoctave.values.model import EMPTY, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter


def run_callback(session: Interpreter, source: Graphic, callback: Value) -> None:
    """Code as text, a function, or a cell of one and further arguments. An error is only shown."""
    root = source.scene.root
    outer, root.values["callbackobject"] = root["callbackobject"], source.handle
    try:
        if isinstance(callback, str):
            session.evaluate(callback)
        elif count_of(callback):
            function, *more = callback.ravel() if type(callback) is np.ndarray else [callback]
            session.call(function, source.handle, EMPTY, *more, nargout=0)
    except OctaveError as error:
        session.console.write_error(f"error: {error.message}\n")
    finally:
        root.values["callbackobject"] = outer


@builtin("gcbo")
def gcbo(*, session: Interpreter) -> tuple[Value, Value]:
    """[h, figure] = gcbo ()

    The object whose callback is running, and its figure; [] outside a callback.

    Example: delete (line ("DeleteFcn", "disp (get (gcbo, 'Type'))"))
    """
    scene = session.state(Screen).open_scene(session.console)
    handle = scene.root["callbackobject"]
    source = scene.objects.get(handle) if type(handle) is float else None
    return (handle, source.within("figure").handle) if source else (EMPTY, EMPTY)


@builtin("gcbf")
def gcbf(*, session: Interpreter) -> Value:
    """figure = gcbf ()

    The figure of the object whose callback is running; [] outside a callback.

    Example: close (figure ("DeleteFcn", "disp (gcbf)"))
    """
    return gcbo(session=session)[1]
