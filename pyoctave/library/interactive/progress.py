"""`waitbar`, as a line on the terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyoctave.errors import OctaveError
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import number, texts
from pyoctave.values.kinds import is_cell, is_char
from pyoctave.values.model import Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

BAR_WIDTH = 30
LONGEST_MESSAGE = 40  # so that the line never wraps


class _Bars:
    def __init__(self) -> None:
        self.messages: dict[float, str] = {}  # by handle
        self.latest: float | None = None
        self.line = ""


def _open(session: Interpreter, properties: list[Value]) -> float:
    """A figure that is never shown stands behind the bar, so that `close` and `delete` take it."""
    current = session.call("get", 0.0, "currentfigure")
    hidden = ("visible", "off", "integerhandle", "off", "handlevisibility", "off")
    handle = session.call("figure", *properties, *hidden, "tag", "waitbar")
    session.call("set", 0.0, "currentfigure", current, nargout=0)
    return handle


@builtin("waitbar")
def waitbar(fraction: Value, *arguments: Value, nargout: int, session: Interpreter) -> Value:
    """h = waitbar (fraction)
    h = waitbar (fraction, message, property, value, ...)
    waitbar (fraction, h)
    waitbar (fraction, h, message)

    Show progress, from 0 to 1, as a bar on the terminal. Where there is none, nothing is shown.

    Example: h = waitbar (0, "Training"); waitbar (0.5, h); close (h)
    """
    complaint = "waitbar: FRAC must be between 0 and 1"
    if not 0 <= (done := number(fraction, complaint)) <= 1:
        raise OctaveError(complaint)
    bars, rest = session.state(_Bars), list(arguments)
    handle = None if rest else bars.latest
    if rest and not (is_char(rest[0]) or is_cell(rest[0])):
        complaint = "waitbar: H must be a handle to a waitbar object"
        if (handle := number(rest.pop(0), complaint)) not in bars.messages:
            raise OctaveError(complaint)
    complaint = "waitbar: MSG must be a character string or cell array of strings"
    message = " ".join(texts(rest.pop(0), complaint)) if rest else None
    if handle is None:
        handle = _open(session, rest)
    elif rest:
        session.call("set", handle, *rest, nargout=0)
    if message is None:
        message = bars.messages.get(handle, "Please wait...")
    bars.latest, bars.messages[handle] = handle, message
    filled, label = "#" * int(done * BAR_WIDTH), " ".join(message.split())[:LONGEST_MESSAGE]
    line = f"[{filled:<{BAR_WIDTH}}] {int(done * 100):3d}% {label}"
    if line != bars.line and (show := getattr(session.console, "show_progress", None)):
        show(line, done == 1)
    bars.line = line
    return handle if nargout else None
