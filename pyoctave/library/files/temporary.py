"""Temporary files."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from pyoctave.errors import warn
from pyoctave.library.files.handles import OpenFile, OpenFiles, reason, system_name
from pyoctave.runtime.registry import builtin
from pyoctave.values.convert import from_unicode
from pyoctave.values.model import Value
from pyoctave.values.truth import truth

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
_WILDCARD = "XXXXXX"


def _unused(start: str) -> str:
    while True:
        path = start + "".join(_LETTERS[byte % len(_LETTERS)] for byte in os.urandom(6))
        if not os.path.lexists(path):
            return path


@builtin("P_tmpdir")
def system_folder() -> str:
    """folder = P_tmpdir ()

    The system's own folder for temporary files, whatever TMPDIR says.

    Example: P_tmpdir ()
    """
    return "/tmp" if os.name == "posix" else from_unicode(os.environ.get("TEMP", os.sep))


@builtin("tempdir")
def tempdir() -> str:
    """folder = tempdir ()

    The folder for temporary files, with a separator at the end: TMPDIR or TMP, if one is set.

    Example: fullfile (tempdir (), "scratch.txt")
    """
    folder = from_unicode(os.environ.get("TMPDIR") or os.environ.get("TMP", "")) or system_folder()
    if not os.path.isdir(system_name(folder)):
        warn(f"tempdir: '{folder}' does not exist or is not a directory")
    return os.path.join(folder, "")


@builtin("tempname")
def tempname(folder: Value = "", prefix: Value = "oct-") -> str:
    """name = tempname ()
    name = tempname (folder, prefix)

    A file name that is not in use, in `folder` if that exists and otherwise in `tempdir`.

    Example: name = [tempname(), ".csv"]
    """
    given = system_name(folder, "tempname: DIR must be a string")
    places = given, os.environ.get("TMPDIR", ""), os.environ.get("TMP", "")
    place = next(filter(os.path.isdir, places), system_name(system_folder()))
    start = os.path.join(place, "") + system_name(prefix, "tempname: PREFIX must be a string")
    return from_unicode(_unused(start))


@builtin("mkstemp")
def mkstemp(template: Value, delete: Value = False, *, session: Interpreter) -> Value:
    """[fid, name, message] = mkstemp (template)
    [fid, name, message] = mkstemp (template, delete)

    Create and open a private file, named by replacing the XXXXXX that ends the template. With
    `delete` true, the file goes when the session ends. On failure the number is -1.

    Example: [fid, name] = mkstemp (fullfile (tempdir (), "run-XXXXXX"), true)
    """
    start = system_name(template, "mkstemp: TEMPLATE argument must be a string")
    if not start.endswith(_WILDCARD):
        return -1.0, "", "Invalid argument"
    path, files = _unused(start.removesuffix(_WILDCARD)), session.state(OpenFiles)
    try:
        stream = open(path, "x+b", opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
    except OSError as failure:
        return -1.0, "", reason(failure)
    if truth(delete):
        files.temporary.append(os.path.abspath(path))
    return files.add(OpenFile(from_unicode(path), "w+b", stream)), from_unicode(path), ""


@builtin("tmpfile")
def tmpfile(*, session: Interpreter) -> Value:
    """[fid, message] = tmpfile ()

    Open a nameless file for reading and writing, which goes when it is closed.

    Example: fid = tmpfile (); fputs (fid, "abc"); frewind (fid); fgetl (fid)
    """
    from tempfile import TemporaryFile

    try:
        file = OpenFile("tmpfile", "w+b", TemporaryFile())  # noqa: SIM115
    except OSError as failure:
        return -1.0, reason(failure)
    return session.state(OpenFiles).add(file), ""
