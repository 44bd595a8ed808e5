"""Check and make names for variables."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import count

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.runtime.registry import builtin
from pyoctave.syntax.keywords import KEYWORDS
from pyoctave.values.arguments import integer, integers, option_pairs, text, texts
from pyoctave.values.convert import cell, numeric
from pyoctave.values.kinds import count_of, is_cell, is_char, is_logical
from pyoctave.values.model import Value

_CONSTANTS = {"e", "pi", "i", "j", "I", "J", "Inf", "inf", "NaN", "nan", "eps", "NA"}
_REPLACEMENTS: dict[str, Callable[[re.Match[str]], str]] = {
    "underscore": lambda match: "_",
    "delete": lambda match: "",
    "hex": lambda match: f"0x{ord(match[0]):02X}",
}


@builtin("isvarname")
def isvarname(value: Value) -> bool:
    """tf = isvarname (name)

    True for a string that can name a variable: letters, digits and underscores, not starting with
    a digit, and not a keyword.

    Example: isvarname ("total_2")
    """
    return (
        isinstance(value, str)
        and value.isascii()
        and value.isidentifier()
        and value not in KEYWORDS
    )


def valid_name(name: str, style: str = "underscore", prefix: str = "x") -> str:
    if isvarname(name):
        return name
    name = re.sub(r"(?a)(?<=\S)\s+([a-z])", lambda match: match[1].upper(), name)
    name = re.sub(r"(?a)\s", "", name)
    if name in KEYWORDS:
        return prefix + name[0].upper() + name[1:]
    replaced = re.sub(r"(?a)\W", _REPLACEMENTS[style], name)
    starts_well = re.match(r"[A-Za-z_]", replaced if style == "delete" else name)
    return replaced if starts_well else prefix + replaced


def _with_changes(value: Value, old: list[str], new: list[str]) -> tuple[Value, Value]:
    """The new names in the form of the argument, and which of them differ from the old."""
    if not is_cell(value):
        return new[0], new != old
    changed = np.array([a != b for a, b in zip(old, new)], bool)
    return cell(new, value.shape), changed.reshape(value.shape, order="F")


@builtin("matlab.lang.makeValidName")
def make_valid_name(value: Value, *options: Value) -> tuple[Value, Value]:
    """[name, changed] = matlab.lang.makeValidName (text)
    [...] = matlab.lang.makeValidName (text, "ReplacementStyle", style, "Prefix", prefix)

    Make a variable name from a string, or from each of a cell array. Invalid characters become an
    "underscore" or "hex" digits, or with "delete" are dropped.

    Example: matlab.lang.makeValidName ("2nd try")
    """
    names = texts(value, "makeValidName: STR must be a string or cellstr")
    style, prefix = "underscore", "x"
    for option, setting in option_pairs(options, "makeValidName"):
        if option == "replacementstyle":
            style = text(
                setting, "makeValidName: 'ReplacementStyle' value must be a string"
            ).lower()
            if style not in _REPLACEMENTS:
                raise OctaveError(f"makeValidName: invalid 'ReplacementStyle' value '{style}'")
        elif option == "prefix":
            prefix = text(setting, "makeValidName: 'Prefix' value must be a string")
            if not isvarname(prefix):
                raise OctaveError(f"makeValidName: invalid 'Prefix' value '{prefix}'")
        else:
            raise OctaveError(f"makeValidName: unknown property '{option}'")
    return _with_changes(value, names, [valid_name(name, style, prefix) for name in names])


def _numbered(name: str, separator: str, taken: set[str], longest: int | None = None) -> str:
    """The name with the first number after it that gives one not yet taken."""
    for number in count(1):
        suffix = f"{separator}{number}"
        if longest is not None and len(suffix) >= longest:
            break
        candidate = (name if longest is None else name[: longest - len(suffix)]) + suffix
        if candidate not in taken:
            return candidate
    raise OctaveError("makeUniqueStrings: cannot create unique elements shorter than MAXLENGTH")


@builtin("matlab.lang.makeUniqueStrings")
def make_unique_strings(value: Value, excluded: Value = None, limit: Value = None) -> Value:
    """[strings, changed] = matlab.lang.makeUniqueStrings (strings)
    [...] = matlab.lang.makeUniqueStrings (strings, excluded, max_length)

    Append _1, _2 and so on to make strings differ from each other and from those excluded. Indices
    in place of the exclusions say which of the strings may change.

    Example: matlab.lang.makeUniqueStrings ({"a", "a", "b"})
    """
    old = texts(value, "makeUniqueStrings: STR must be a string or cellstr")
    complaint = "makeUniqueStrings: MAXLENGTH must be a positive integer"
    longest = None if limit is None else integer(limit, complaint)
    if longest is not None and longest < 1:
        raise OctaveError(complaint)
    free, used = set(range(len(old))), set[str]()
    if is_char(excluded) or is_cell(excluded):
        used = set(texts(excluded, "makeUniqueStrings: EX must be a string or cellstr"))
    elif excluded is not None:
        free = _chosen(excluded, len(old))
        used = {name for place, name in enumerate(old) if place not in free}
    new = [name[:longest] if place in free else name for place, name in enumerate(old)]
    taken = used | set(new)
    for place in sorted(free):
        if new[place] in used:
            new[place] = _numbered(new[place], "_", taken, longest)
        used.add(new[place])
        taken.add(new[place])
    return _with_changes(value, old, new)


def _chosen(index: Value, total: int) -> set[int]:
    if is_logical(index):
        if count_of(index) != total:
            raise OctaveError("makeUniqueStrings: STR and EX logical array must have same length")
        return set(np.flatnonzero(numeric(index).ravel(order="F")).tolist())
    complaint = "makeUniqueStrings: invalid array of indices EX"
    places = {place - 1 for place in integers(index, complaint)}
    if not places <= set(range(total)):
        raise OctaveError(complaint)
    return places


@builtin("genvarname")
def genvarname(value: Value, excluded: Value = None) -> Value:
    """name = genvarname (text)
    name = genvarname (text, excluded)

    Make variable names that differ from each other and from those excluded. Prefer
    `matlab.lang.makeValidName`.

    Example: genvarname ("x", {"x", "x1"})
    """
    old, new = texts(value, "genvarname: STR must be a string or cellstr"), []
    complaint = "genvarname: EXCLUSIONS must be a string or cellstr"
    taken = set() if excluded is None else set(texts(excluded, complaint))
    for string in old:
        name = re.sub(r"(?a)\W", "_", string)
        if name in KEYWORDS:
            name = valid_name(name)
        elif not name[:1].isalpha():
            name = "x" + name
        new.append(_numbered(name, "", taken) if name in taken else name)
        taken.add(new[-1])
    return _with_changes(value, old, new)[0]


@builtin("namelengthmax")
def namelengthmax() -> float:
    """n = namelengthmax

    The longest name that MATLAB and its data files allow. Names here may be longer.

    Example: namelengthmax
    """
    return 63.0


def variables_of(expression: str) -> list[str]:
    """The names in an expression that are neither called nor constants, in order."""
    return sorted(set(re.findall(r"(?<![\w.])([A-Za-z_]\w*)\b(?!\s*\()", expression)) - _CONSTANTS)


@builtin("symvar")
def symvar(value: Value) -> Value:
    """names = symvar (text)

    The names of the variables in an expression, leaving out functions and constants such as pi.

    Example: symvar ("x^2 + sin (y)")
    """
    names = variables_of(text(value, "symvar: STR must be a string"))
    return cell(names, (len(names), 1) if names else (0, 0))
