"""Workspaces.

A running function has only a lambda on the stack, whose closure holds its variables' cells (see
`compiler.functions`). When something asks for its workspace, a `Frame` takes the lambda's place.

A global or persistent variable is an ordinary variable to compiled code. Its value sits in the
cell of the frame that linked it last, and moves back to the one before when that frame ends. So
it costs nothing to read, and is not shared when written.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from types import CellType, CodeType, FunctionType
from typing import TYPE_CHECKING, Any

from pyoctave.values.model import EMPTY, Value

if TYPE_CHECKING:
    from pyoctave.runtime.units import Definition, Unit

_empty_cell = partial(CellType, None)


class Shared:
    """A global or persistent variable."""

    __slots__ = ("holders", "is_global")

    def __init__(self, is_global: bool) -> None:
        self.is_global = is_global
        self.holders = [CellType(None)]  # the last has the value

    @property
    def value(self) -> Value | None:
        return self.holders[-1].cell_contents


# These take many variables at once, since some programs declare fifty globals in every call.
Links = Iterable[tuple[str, Shared]]  # by the variables' keys in `Frame.cells`


def _join(links: Links, cells: dict[str, CellType]) -> None:
    """Move each shared value into the variable's cell."""
    for key, shared in links:
        cell, last = cells[key], shared.holders[-1]
        last.cell_contents, cell.cell_contents = None, last.cell_contents
        shared.holders.append(cell)


def _leave(links: Links, cells: dict[str, CellType]) -> None:
    for key, shared in links:
        cell, holders = cells[key], shared.holders
        if holders[-1] is cell:
            holders.pop()
            cell.cell_contents, holders[-1].cell_contents = None, cell.cell_contents
        elif places := [k for k, holder in enumerate(holders) if holder is cell]:
            del holders[places[-1]]


class Frame:
    _exit_actions: tuple[Callable[[], Any], ...] = ()

    def __init__(self, unit: Unit, capture: FunctionType | None = None) -> None:
        self.unit = unit
        self.code = capture and capture.__code__
        # Both by the compiler's names: variable `x` is ".x".
        self.links: dict[str, Shared] = {}
        self.cells: dict[str, CellType] = defaultdict(_empty_cell)
        if capture:
            self.cells.update(zip(capture.__code__.co_freevars, capture.__closure__ or ()))

    @property
    def name(self) -> str:
        """Of the function; "" at the top level."""
        name = self.code.co_qualname.split(".<locals>.")[-2] if self.code else ""
        return name if name == "@<anonymous>" else name.lstrip("@")

    @property
    def file(self) -> str:
        return self.unit.file

    @property
    def definition(self) -> Definition | None:
        return self.unit.definition_of(self.name)

    @property
    def nargout(self) -> int:
        return self.cells["nargout"].cell_contents if "nargout" in self.cells else 0

    @property
    def nargin(self) -> int:
        """A function that never mentions `nargin` does not keep it: its parameters then tell."""
        if "nargin" in self.cells:
            return self.cells["nargin"].cell_contents
        names = self.definition.parameters if self.definition else ()
        given = [k for k, name in enumerate(names, 1) if self.get(name) is not None]
        count = max(given, default=0)
        return count - 1 + self.get("varargin").size if names[-1:] == ("varargin",) else count

    def _holder(self, name: str) -> CellType:
        key = "." + name
        return self.links[key].holders[-1] if key in self.links else self.cells[key]

    def get(self, name: str) -> Any:
        return self._holder(name).cell_contents if "." + name in self.cells else None

    def set(self, name: str, value: Value) -> None:
        self._holder(name).cell_contents = value

    def names(self) -> list[str]:
        """The variables that are set, in alphabetical order."""
        variables = [key[1:] for key in self.cells if key[0] == "."]
        return sorted(name for name in variables if self.get(name) is not None)

    def clear(self, name: str) -> None:
        if (key := "." + name) in self.links:
            _leave([(key, self.links.pop(key))], self.cells)
        elif key in self.cells:
            self.set(name, None)

    def bind(self, code: CodeType, unit: Unit) -> FunctionType:
        """Code from `Compiler.statements` or its kin, as a function on this workspace."""
        cells = tuple(map(self.cells.__getitem__, code.co_freevars))
        return FunctionType(code, unit.namespace, None, None, cells)

    def is_global(self, name: str) -> bool:
        return "." + name in self.links and self.links["." + name].is_global

    def is_persistent(self, name: str) -> bool:
        return "." + name in self.links and not self.is_global(name)

    def link(self, name: str, shared: Shared) -> bool:
        """Make a variable stand for a shared one, and say whether that still lacks a value."""
        if (key := "." + name) in self.links:
            if self.links[key] is shared:
                return shared.value is None
            self.clear(name)
        cell, self.links[key] = self.cells[key], shared
        own = cell.cell_contents
        _join([(key, shared)], self.cells)
        if cell.cell_contents is None:
            cell.cell_contents = own
        return cell.cell_contents is None

    def link_global(self, name: str) -> bool:
        shared = self.unit.session.globals
        return self.link(name, shared.get(name) or shared.setdefault(name, Shared(True)))

    def link_globals(self, keys: Sequence[str]) -> None:
        """A declaration with no initial values."""
        known, links, new = self.unit.session.globals.get, self.links, []
        for key in keys:
            shared = known(key[1:])
            if shared and shared.holders[-1].cell_contents is not None and key not in links:
                links[key] = shared
                new.append((key, shared))
            elif self.link_global(key[1:]):
                self.set(key[1:], EMPTY)
        _join(new, self.cells)

    def link_persistent(self, name: str) -> bool:
        shared = self.unit.persistents.setdefault(self.name, {})
        return self.link(name, shared.get(name) or shared.setdefault(name, Shared(False)))

    def on_exit(self, action: Callable[[], Any]) -> None:
        """Undo a "local" setting when the function returns."""
        self._exit_actions += (action,)

    def release(self) -> None:
        links, self.links = self.links, {}
        _leave(links.items(), self.cells)
        for action in self._exit_actions[::-1]:
            action()

    @contextmanager
    def resumed(self) -> Iterator[None]:
        """Hold this frame's shared variables again, while code runs in it out of turn."""
        links = list(self.links.items())
        _join(links, self.cells)
        try:
            yield
        finally:
            _leave(links, self.cells)

    def argument_texts(self) -> list[str]:
        """The source text of the arguments of the built-in that is being called from here."""
        from pyoctave.runtime.traces import argument_texts, running_locations

        return argument_texts(next(running_locations(), None))
