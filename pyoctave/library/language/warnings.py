"""Issuing warnings, and turning them on and off."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from pyoctave.errors import OctaveError
from pyoctave.library.language.errors import identified_message
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.runtime.registry import builtin
from pyoctave.runtime.warnings import Warnings
from pyoctave.values.arguments import text
from pyoctave.values.convert import field_names, items, struct_array
from pyoctave.values.kinds import is_struct
from pyoctave.values.model import Value

FIELDS = ("identifier", "state")


@builtin("warning")
def warning(*arguments: Value, nargout: int, session: Interpreter) -> Value | None:
    """warning (template, ...)
    warning (id, template, ...)
    warning ("on", id)
    warning ("off", id)
    warning ("error", id)
    warning (state, id, "local")
    s = warning ("query", id)
    s = warning ()
    warning (s)

    Print a warning, or set what becomes of warnings with an identifier ("all" by default).
    "local" lasts until the function returns.

    Example: warning ("off", "Octave:singular-matrix")
    """
    warnings, first = session.warnings, arguments[0] if arguments else "query"
    if isinstance(first, str) and first.lower() in ("on", "off", "error", "query"):
        words = [text(each, "warning: ID must be a string") for each in arguments[1:]]
        return _control(session, first.lower(), words, nargout)
    if is_struct(first):
        if not set(FIELDS) <= set(field_names(first)):
            raise OctaveError("warning: STATE structure must have fields 'identifier' and 'state'")
        before = _query(warnings, "all")
        for record in sorted(items(first), key=lambda record: record["identifier"] != "all"):
            _set(warnings, record["identifier"], record["state"])
        return before if nargout else None
    identifier, message = identified_message("warning", arguments)
    previous = warnings.last[0]
    warnings.issue(message.removesuffix("\n"), identifier, trace=not message.endswith("\n"))
    return previous if nargout else None


def _control(session: Interpreter, state: str, words: Sequence[str], nargout: int) -> Value | None:
    warnings, local = session.warnings, words[-1:] == ["local"]
    identifier = str(words[0]) if len(words) > local else "all"
    identifier = warnings.last[1] if identifier == "last" else identifier
    before = _query(warnings, identifier)
    if state == "query" and not nargout:
        session.console.write(_description(warnings, identifier))
    elif state != "query":
        if local and session.frame is not session.base:
            for each in items(before)[::-1]:
                session.frame.on_exit(partial(_set, warnings, *each.values()))
        _set(warnings, identifier, state)
    return before if nargout else None


def _set(warnings: Warnings, identifier: str, state: str) -> None:
    if identifier in warnings.modes:
        warnings.modes[identifier] = state
    elif identifier == "all":
        warnings.states = {"all": state}
    elif state == warnings.states["all"]:
        warnings.states.pop(identifier, None)
    else:
        warnings.states[identifier] = state


def _query(warnings: Warnings, identifier: str) -> Value:
    if identifier != "all":
        state = warnings.modes.get(identifier) or warnings.state(identifier)
        return dict(zip(FIELDS, (identifier, state)))
    records = [dict(zip(FIELDS, pair)) for pair in warnings.states.items()]
    return struct_array(FIELDS, records, (1, len(records)))


def _description(warnings: Warnings, identifier: str) -> str:
    if identifier != "all":
        return f'"{identifier}" warning state is "{_query(warnings, identifier)["state"]}"\n'
    overall = {"on": "enabled", "off": "disabled", "error": "treated as errors"}
    lines = [f"By default, warnings are {overall[warnings.states['all']]}.\n"]
    if len(warnings.states) > 1:
        lines.append("Non-default warning states are:\n\n  State  Warning ID\n")
        lines += [f"{state:>7}  {name}\n" for name, state in list(warnings.states.items())[1:]]
    return "".join(lines)


@builtin("lastwarn")
def lastwarn(
    message: Value | None = None, identifier: Value = "", *, nargout: int, session: Interpreter
) -> Value:
    """[message, id] = lastwarn ()
    lastwarn (message, id)

    The last warning's message and identifier, or set them.

    Example: lastwarn (""); inv (0); lastwarn ()
    """
    last = session.warnings.last
    if message is not None:
        complaint = "lastwarn: all arguments must be strings"
        session.warnings.last = text(message, complaint), text(identifier, complaint)
    return last if nargout or message is None else None
