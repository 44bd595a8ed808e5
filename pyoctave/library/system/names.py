"""File names as text."""

from __future__ import annotations

import os
import re

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.library.files.handles import reason, system_name
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import text
from pyoctave.values.convert import cell, char_matrix, char_rows, filled_cell, from_unicode, items
from pyoctave.values.kinds import is_cell, is_cellstr, is_char, is_empty, shape_of
from pyoctave.values.model import Value

_SEPARATORS = os.sep + (os.altsep or "")
_SEPARATOR = f"[{re.escape(_SEPARATORS)}]"


@builtin("filesep")
def filesep(option: Value | None = None) -> str:
    """separator = filesep ()
    separators = filesep ("all")

    The character between the folders in a file name, or all that this system accepts.

    Example: ["data", filesep(), "x.csv"]
    """
    if option is not None and text(option, "filesep: argument must be a string") != "all":
        raise OctaveError('filesep: argument must be "all"')
    return os.sep if option is None else _SEPARATORS


@builtin("pathsep")
def pathsep() -> str:
    """separator = pathsep ()

    The character between the folders in a search path.

    Example: strsplit (getenv ("PATH"), pathsep ())
    """
    return os.pathsep


def _joined(parts: list[Value]) -> str:
    complaint = "fullfile: input must either be strings or cell strings"
    path = os.sep.join([text(part, complaint) for part in parts if not is_empty(part)])
    share = os.sep if os.name == "nt" and path.startswith("\\\\") else ""
    return share + re.sub(f"{_SEPARATOR}+", lambda _: os.sep, path)


@builtin("fullfile")
def fullfile(*parts: Value) -> Value:
    """name = fullfile (folder, ..., file)

    Join the parts of a file name with single separators. Cell arrays give a cell array of names.

    Example: fullfile ("data", "2024", {"a.csv", "b.csv"})
    """
    shapes = {part.shape for part in parts if is_cell(part)}
    if not shapes:
        return _joined(list(parts))
    shape, *others = shapes - {(1, 1)} or shapes
    if others:
        raise OctaveError("fullfile: cell string input must be scalar or of the same size")
    columns = [
        items(np.broadcast_to(part, shape) if is_cell(part) else filled_cell(shape, part))
        for part in parts
    ]
    return cell([_joined(list(each)) for each in zip(*columns)], shape)


@builtin("fileparts")
def fileparts(name: Value) -> Value:
    """[folder, base, extension] = fileparts (name)

    Split a file name. The extension starts at the last dot, and includes it.

    Example: [folder, base, extension] = fileparts ("data/houses.csv")
    """
    if not is_char(name) or shape_of(name)[0] > 1:
        raise OctaveError("fileparts: FILENAME must be a single string")
    path = text(name, "")
    place = max(path.rfind(separator) for separator in _SEPARATORS)
    base, dot, extension = path[place + 1 :].rpartition(".")
    folder = path[: max(place, 1)] if place >= 0 else ""
    return (folder, base, dot + extension) if dot else (folder, extension, "")


@builtin("canonicalize_file_name")
def canonicalize_file_name(name: Value) -> Value:
    """[name, status, message] = canonicalize_file_name (name)

    The absolute name of an existing file, with links resolved. On failure, "" and a status of -1.

    Example: canonicalize_file_name ("..")
    """
    path = system_name(name, "canonicalize_file_name: NAME must be a string")
    try:
        os.stat(path)
        return from_unicode(os.path.realpath(path)), 0, ""
    except OSError as failure:
        return "", -1, reason(failure)


@builtin("make_absolute_filename")
def make_absolute_filename(name: Value) -> str:
    """name = make_absolute_filename (name)

    The name from the root of the file system. The file need not exist.

    Example: make_absolute_filename ("results.txt")
    """
    path = text(name, "make_absolute_filename: FILE argument must be a filename")
    if not path or os.path.isabs(path):
        return path
    return os.path.normpath(os.path.join(from_unicode(os.getcwd()), path))


@builtin("is_absolute_filename")
def is_absolute_filename(name: Value) -> bool:
    """absolute = is_absolute_filename (name)

    Whether a file name starts at the root of the file system.

    Example: is_absolute_filename (pwd ())
    """
    return isinstance(name, str) and os.path.isabs(name)


@builtin("is_rooted_relative_filename")
def is_rooted_relative_filename(name: Value) -> bool:
    """rooted = is_rooted_relative_filename (name)

    Whether a file name starts with the folder "." or "..".

    Example: is_rooted_relative_filename ("../data")
    """
    return isinstance(name, str) and re.split(_SEPARATOR, name)[0] in (".", "..")


@builtin("tilde_expand")
def tilde_expand(names: Value) -> Value:
    """name = tilde_expand (name)

    Replace ~ and ~user at the start of each word by the home folder. It takes a cell array too.

    Example: tilde_expand ("~/data")
    """

    def expanded(name: str) -> str:
        return re.sub(
            r"(?<![^ \t:])~[^ \t:/]*", lambda home: from_unicode(system_name(home[0])), name
        )

    if is_cellstr(names):
        return cell([expanded(text(name, "")) for name in items(names)], names.shape)
    if is_empty(names):
        return names
    if not is_char(names):
        raise OctaveError("tilde_expand: argument must be char or cellstr object")
    return char_matrix([expanded(name) for name in char_rows(names)])
