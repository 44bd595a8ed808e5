"""Which names are variables.

Every variable is a Python cell, holding None while it is unset, so that `eval`, a script, a nested
function, the debugger and native code can all reach it. Reading an unset variable calls the
function of that name.

In a closed scope the variables are the names that it assigns, and every other name is compiled as
a plain call. A scope is open if code that the compiler cannot see may add variables to it: then
every name gets a cell. Scripts and prompts are open, and so is a function that mentions `eval` or
the like, or has a call as a statement, which may be a script or use `assignin`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pyoctave.syntax import tree

ADDS_VARIABLES = frozenset(
    "eval evalc evalin assignin load clear clearvars run source input keyboard".split()
)
# The commonest statements that do not make a scope open.
ADDS_NOTHING = frozenset("error warning fprintf printf disp puts assert print_usage".split())


def base_name(node: Any) -> str | None:
    """The name that an expression or an assignment's target starts with."""
    base = node.base if type(node) is tree.Index else node
    return base.name if type(base) is tree.Name else None


def targets_of(node: Any) -> Iterable[Any]:
    """What one node assigns, not counting the nodes under it."""
    match node:
        case tree.Assign() | tree.PostIncrement():
            return [node.target]
        case tree.MultiAssign():
            return node.targets
        case tree.For():
            return [node.target, node.key]
        case tree.Try():
            return [node.error_name]
        case tree.Declare():
            return [tree.Name(variable.name, node.at) for variable in node.variables]
    return ()


class Usage:
    """The names that some code mentions and assigns, leaving out the functions that it defines."""

    def __init__(self, code: Any) -> None:
        self.mentioned: set[str] = set()
        self.assigned: set[str] = set()
        self.called: set[str] = set()  # as whole statements
        self.kinds: set[type] = set()
        for node in tree.walk(code, (tree.Function, tree.ClassDefinition)):
            kind = type(node)
            self.kinds.add(kind)
            if kind is tree.Name:
                self.mentioned.add(node.name)
            elif kind is tree.Evaluate:
                if type(node.expression) not in (tree.Assign, tree.MultiAssign):
                    self.assigned.add("ans")
                    self.called.add(base_name(node.expression) or "ans")
            elif kind in _ASSIGNING:
                self.assigned.update(filter(None, map(base_name, targets_of(node))))

    def is_open(self, variables: Iterable[str] = ()) -> bool:
        calls = self.called - self.assigned - ADDS_NOTHING
        return bool(calls.difference(variables) or self.mentioned & ADDS_VARIABLES)


_ASSIGNING = {tree.Assign, tree.PostIncrement, tree.MultiAssign, tree.For, tree.Try, tree.Declare}


class Scope:
    def __init__(self, usage: Usage, declared: Iterable[str], is_open: bool) -> None:
        self.is_open = is_open
        self.likely = usage.assigned.union(declared)  # the names that probably are variables
        self.variables = self.likely | usage.mentioned if is_open else set(self.likely)
        self.nested: set[str] = set()  # the nested functions in sight
        self.defined: set[str] = set()  # the variables that are surely set at this point
        self.function: tree.Function | None = None
