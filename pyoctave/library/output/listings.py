"""List strings in columns, and the variables of a workspace."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, NamedTuple

from pyoctave.display.settings import Settings
from pyoctave.errors import OctaveError
from pyoctave.library.arrays.sizes import sizeof
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integer, text, texts
from pyoctave.values.convert import cell, cell_column, from_unicode, row, struct_array
from pyoctave.values.kinds import (
    class_of,
    count_of,
    is_char,
    is_complex,
    is_empty,
    shape_of,
    shape_text,
)
from pyoctave.values.model import Sparse, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_FIELDS = ("name", "size", "bytes", "class", "global", "sparse", "complex", "nesting", "persistent")


def in_columns(strings: list[str], width: int, prefix: str = "") -> str:
    """The strings in order down each column, with as many columns as fit."""
    step = max(map(len, strings), default=0) + 2
    columns = max((width - len(prefix)) // step, 1)
    rows = -(-len(strings) // columns)
    lines = (strings[first::rows] for first in range(rows))
    return (
        "".join(
            f"{prefix}{''.join(each.ljust(step) for each in line[:-1])}{line[-1]}\n"
            for line in lines
        )
        or "\n"
    )


@builtin("list_in_columns")
def list_in_columns(
    strings: Value, width: Value = 0.0, prefix: Value = "", *, session: Interpreter
) -> str:
    """text = list_in_columns (strings)
    text = list_in_columns (strings, width, prefix)

    Lay strings out in columns, within a width that is by default the terminal's.

    Example: list_in_columns ({"one", "two", "three"}, 20)
    """
    entries = texts(strings, "list_in_columns: ARG must be a cellstr or char array")
    complaint = "list_in_columns: WIDTH must be an integer"
    if is_char(width):
        raise OctaveError(complaint)
    limit = 0 if is_empty(width) else integer(width, complaint)
    start = text(prefix, "list_in_columns: PREFIX must be a string")
    return in_columns(entries, limit if limit > 0 else session.state(Settings).width, start)


class Variable(NamedTuple):
    name: str
    value: Value
    is_formal: bool = False
    is_global: bool = False
    is_persistent: bool = False


def _variables(
    who: str, arguments: tuple[Value, ...], session: Interpreter
) -> tuple[str, list[Variable]]:
    """A title, and the variables that the arguments of `who` or `whos` ask for."""
    words = [text(argument, f"{who}: arguments must be strings") for argument in arguments]
    if words[:1] == ["-file"]:
        if len(words) < 2:
            raise OctaveError(f"{who}: -file argument must be followed by a file name")
        loaded = session.call("load", words[1])
        stored = loaded.items() if type(loaded) is dict else ()
        title, found = f"Variables in the file {words[1]}", [Variable(*pair) for pair in stored]
        del words[1]
    elif "global" in words:
        shared = session.globals.items()
        title = "Global variables"
        found = [Variable(k, v.value, is_global=True) for k, v in shared if v.value is not None]
    else:
        title, found = "Variables visible from the current scope", _workspace(session)
    patterns = [word for word in words if word not in ("-file", "global", "-regexp")]
    if patterns:
        matches = _is_found if "-regexp" in words else fnmatchcase
        found = [each for each in found if any(matches(each.name, word) for word in patterns)]
    return title, sorted(found, key=lambda variable: variable.name)


def _is_found(name: str, pattern: str) -> bool:
    from pyoctave.library.text.matching import regexp

    return not is_empty(regexp(name, pattern, "once", nargout=1)[0])


def _workspace(session: Interpreter) -> list[Variable]:
    frame = session.frame
    formal = (*frame.definition.parameters, *frame.definition.outputs) if frame.definition else ()
    return [
        Variable(
            name,
            frame.get(name),
            name in formal,
            frame.is_global(name),
            frame.is_persistent(name),
        )
        for name in frame.names()
    ]


@builtin("who")
def who(*arguments: Value, nargout: int, session: Interpreter) -> Value:
    """who
    who pattern ...
    names = who (...)

    List the names of variables. Patterns may use * and ?; the options are global, -regexp and
    -file NAME.

    Example: x = 1; who x*
    """
    title, found = _variables("who", arguments, session)
    names = [variable.name for variable in found]
    if nargout:
        return cell_column(names) if names else cell([], (0, 0))
    if names:
        session.console.write(f"{title}:\n\n{in_columns(names, session.state(Settings).width)}\n")
    return None


def _record(variable: Variable, scope: str) -> dict[str, Value]:
    value = variable.value
    facts = (
        variable.name,
        row(shape_of(value)),
        float(sizeof(value)),
        class_of(value),
        variable.is_global,
        type(value) is Sparse,
        is_complex(value),
        {"function": scope, "level": 1.0},
        variable.is_persistent,
    )
    return dict(zip(_FIELDS, facts))


def _table(found: list[Variable]) -> str:
    """Sizes are aligned on their first x."""
    sizes = [shape_text(shape_of(each.value)).split("x", 1) for each in found]
    name_width = max(6, *(len(each.name) for each in found))
    before = max(6, *(len(rows) for rows, _ in sizes))
    after = max(14, *(len(rest) for _, rest in sizes))
    line = f"  %-5s  %-{name_width}s %{before}s%-{after + 1}s  %12s  %s\n"
    lines = [
        line % ("Attr", "Name", "S", "ize", "Bytes", "Class"),
        line % ("====", "====", "=", "===", "=====", "===== "),
    ]
    for (name, value, *flags), (rows, rest) in zip(found, sizes):
        marks = zip("csfgp", (is_complex(value), type(value) is Sparse, *flags))
        attributes = "".join(mark if present else " " for mark, present in marks)
        lines.append(line % (attributes, name, rows, "x" + rest, sizeof(value), class_of(value)))
    elements = sum(count_of(each.value) for each in found)
    size = sum(sizeof(each.value) for each in found)
    total = f"{elements} element{'s' * (elements != 1)} using {size} byte{'s' * (size != 1)}"
    return f"{''.join(lines)}\nTotal is {total}\n"


@builtin("whos")
def whos(*arguments: Value, nargout: int, session: Interpreter) -> Value:
    """whos
    whos pattern ...
    details = whos (...)

    List variables with their sizes, bytes and classes. The arguments are those of `who`.

    Example: x = ones (3); whos
    """
    title, found = _variables("whos", arguments, session)
    frame = session.frame
    scope = frame.name or "top scope"
    if frame.definition and frame.file:
        scope += f": {from_unicode(frame.file)}"
    if nargout:
        records = [_record(variable, scope) for variable in found]
        return struct_array(_FIELDS, records, (len(records), 1))
    if found:
        session.console.write(f"{title}:\n\nvariables in scope: {scope}\n\n{_table(found)}\n")
    return None
