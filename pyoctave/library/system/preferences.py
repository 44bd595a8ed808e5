"""Values that are kept from one session to the next, in the file where Octave keeps them."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.formats import octave_text
from pyoctave.formats.atomic import safely_written
from pyoctave.formats.variables import Variable
from pyoctave.library.files.handles import reason, system_name
from pyoctave.library.files.objects import SessionObjects
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import text, texts
from pyoctave.values.convert import cell, from_unicode, items
from pyoctave.values.kinds import is_cell
from pyoctave.values.model import Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

Groups = dict[str, dict[str, Value]]

_FILE = "~/.octave_prefs"
_EXACT_DIGITS = 17


def _read(session: Interpreter) -> Groups:
    if not os.path.isfile(system_name(_FILE)):
        return {}
    return session.call("load", _FILE).get("prefs", {})


def _store(session: Interpreter, groups: Groups, who: str) -> None:
    try:
        with safely_written(system_name(_FILE)) as stream:
            octave_text.write(
                stream, Variable("prefs", groups), SessionObjects(session), _EXACT_DIGITS
            )
    except OSError as failure:
        raise OctaveError(f"{who}: cannot write {_FILE}: {reason(failure)}") from None


def _group(group: Value, who: str) -> str:
    return text(group, f"{who}: GROUP must be a string")


def _names(names: Value, who: str) -> list[str]:
    return texts(names, f"{who}: PREF must be a string or cellstr")


def _pairs(names: Value, values: Value, who: str) -> dict[str, Value]:
    if is_cell(names) and not (is_cell(values) and values.shape == names.shape):
        raise OctaveError(f"{who}: size mismatch for PREF and VAL")
    return dict(zip(_names(names, who), items(values) if is_cell(names) else [values]))


@builtin("setpref")
def setpref(group: Value, names: Value, values: Value, *, session: Interpreter) -> None:
    """setpref (group, name, value)

    Keep a value for later sessions. Cell arrays of names and values set several.

    Example: setpref ("mytool", "colour", "red")
    """
    groups = _read(session)
    groups.setdefault(_group(group, "setpref"), {}).update(_pairs(names, values, "setpref"))
    _store(session, groups, "setpref")


@builtin("addpref")
def addpref(group: Value, names: Value, values: Value, *, session: Interpreter) -> None:
    """addpref (group, name, value)

    The same as `setpref`, for a preference that must not exist yet.

    Example: addpref ("mytool", "size", 3)
    """
    for name in _names(names, "addpref"):
        if name in _read(session).get(_group(group, "addpref"), {}):
            raise OctaveError(f"addpref: preference {name} already exists in GROUP {group}")
    setpref(group, names, values, session=session)


@builtin("getpref")
def getpref(
    group: Value | None = None,
    names: Value | None = None,
    default: Value | None = None,
    *,
    session: Interpreter,
) -> Value:
    """value = getpref (group, name)
    value = getpref (group, name, default)
    values = getpref (group)

    A value that `setpref` kept, or a struct of them. A missing one is set to the default.

    Example: getpref ("mytool", "colour", "blue")
    """
    groups = _read(session)
    if group is None:
        return groups
    group = _group(group, "getpref")
    kept = groups.get(group)
    if names is None:
        if kept is None:
            raise OctaveError(f"getpref: preference GROUP {group} does not exist")
        return kept
    if missing := [name for name in _names(names, "getpref") if name not in (kept or {})]:
        if default is None:
            raise OctaveError(f"getpref: preference {missing[0]} does not exist in GROUP {group}")
        groups[group] = _pairs(names, default, "getpref") | (kept or {})
        _store(session, groups, "getpref")
    values = [groups[group][name] for name in _names(names, "getpref")]
    return cell(values, names.shape) if is_cell(names) else values[0]


@builtin("ispref")
def ispref(group: Value, names: Value | None = None, *, session: Interpreter) -> Value:
    """answer = ispref (group)
    answer = ispref (group, name)

    Whether a group of preferences exists, or a preference in it, or each in a cell array.

    Example: ispref ("mytool", "colour")
    """
    kept = _read(session).get(_group(group, "ispref"))
    if names is None:
        return kept is not None
    found = np.array([name in (kept or {}) for name in _names(names, "ispref")], bool)
    return found.reshape(names.shape, order="F") if is_cell(names) else found


@builtin("rmpref")
def rmpref(group: Value, names: Value | None = None, *, session: Interpreter) -> None:
    """rmpref (group)
    rmpref (group, name)

    Remove a group of preferences, or some of those in it.

    Example: setpref ("mytool", "size", 3); rmpref ("mytool")
    """
    groups, group = _read(session), _group(group, "rmpref")
    if group not in groups:
        raise OctaveError(f"rmpref: group {group} does not exist")
    if names is None:
        del groups[group]
    for name in [] if names is None else _names(names, "rmpref"):
        if groups[group].pop(name, None) is None:
            raise OctaveError(f"rmpref: preference {name} does not exist")
    _store(session, groups, "rmpref")


@builtin("prefdir")
def prefdir() -> str:
    """folder = prefdir ()

    The folder that holds the file of preferences.

    Example: prefdir ()
    """
    return from_unicode(os.path.dirname(system_name(_FILE)))
