"""When code is worth compiling.

A loop hands out its turns in batches and times them. It is compiled when the time that it has
taken, or for a `for` is going to take, would repay the compiling. This module imports nothing of
the rest of the tier until then.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice, repeat
from time import perf_counter
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from pyoctave.runtime.interpreter import Interpreter
from pyoctave.runtime.loops import Loop
from pyoctave.runtime.traces import running_locations
from pyoctave.runtime.units import Definition, Unit
from pyoctave.values.kinds import shape_of
from pyoctave.values.model import Function, Value

# In seconds, roughly as measured on a laptop. Only their proportions matter.
LOADING, COMPILING, ENTERING = 0.07, 0.02, 10e-6
BATCH = 0.001
WARM = 0.003  # from here on, the code is generated to see what would be gained
SLOW_TURN = 300e-6  # a longer turn is mostly inside NumPy, where little is to be gained
FEW_TURNS = 16
MOST_VERSIONS = 4
WARM_CALLS = 4000


@cache
def _loader() -> Any:
    """A thread that maps LLVM's library, which takes 40 ms but not the interpreter's lock.

    None where there can be no native tier.
    """
    import ctypes
    import threading
    from importlib.util import find_spec

    found = find_spec("llvmlite")
    usual = (
        sys.maxsize > 2**32
        and sys.byteorder == "little"
        and "t" not in getattr(sys, "abiflags", "")
    )
    if not found or not found.origin or not usual:
        return None
    library = os.path.join(os.path.dirname(found.origin), "binding", "libllvmlite.so")
    opener = ctypes.CDLL(None).dlopen if os.path.exists(library) else lambda *_: None
    thread = threading.Thread(target=opener, args=(os.fsencode(library), 2))  # RTLD_NOW
    thread.start()
    return thread


class NativeTier:
    """`mode` is "auto", "always" or "off". `explain` reports each decision on standard error."""

    def __init__(self, session: Interpreter, mode: str, explain: bool) -> None:
        if mode not in ("auto", "always", "off"):
            raise ValueError(f"native must be 'auto', 'always' or 'off', not {mode!r}")
        self.session, self.mode, self.explain = session, mode, explain
        self.warm = 0.0 if mode == "always" else WARM
        self.in_batch = 0  # how many loops are in the middle of a batch
        self.turns = 0  # that bytecode has taken, in all loops
        self.given_up: set[Any] = set()
        self.programs: WeakSet[Any] = WeakSet()
        self._trees: WeakKeyDictionary[Unit, dict[Any, Any]] = WeakKeyDictionary()
        if mode != "off":
            session.make_loop = lambda unit, key: HotLoop(unit, key, self)
            session.watch_recursion = self._watch
            session.lookup.on_relink.append(self._invalidate)

    def _invalidate(self) -> None:
        for program in self.programs:
            program.valid.word.value = 0

    def cost(self) -> float:
        return COMPILING + (0 if "pyoctave.native.engine" in sys.modules else LOADING)

    def node_at(self, unit: Unit, kind: str, line: int, column: int) -> Any:
        from pyoctave.syntax import tree
        from pyoctave.syntax.parser import parse

        kinds = dict.fromkeys((tree.For, tree.While, tree.DoUntil), "loop")
        kinds |= dict.fromkeys((tree.Function, tree.Anonymous), "function")
        if unit not in self._trees:
            variables = {name for name, was in unit.compiled.get("variables", {}).items() if was}
            nodes = tree.walk(parse(unit.source, unit.file, variables))
            self._trees[unit] = {(kinds[type(x)], *x.at[:2]): x for x in nodes if type(x) in kinds}
        return self._trees[unit][kind, line, column]

    def generate(self, what: str, unit: Unit, line: int, make: Callable[[Any, Any], Any]) -> Any:
        """`make(running, program)`, or None where that is not possible."""
        if _loader() is None:
            return self.report(what, unit, line, "not compiled: llvmlite is not installed")
        from pyoctave.native import forms, program, running

        def tree_of(definition: Definition) -> Any:
            return self.node_at(definition.unit, "function", *definition.span[:2])

        made = program.Program(self.session, tree_of, self.given_up)
        self.programs.add(made)
        try:
            return make(running, made)
        except forms.Unsupported as problem:
            return self.report(what, unit, line, f"not compiled: {problem}")

    def report(self, what: str, unit: Unit, line: int, outcome: str, reasons: Any = ()) -> None:
        if self.explain:
            lines = [
                f"native: {what} at {os.path.basename(unit.file) or 'line'}:{line} {outcome}\n"
            ]
            lines += [f"    line {x} stays in bytecode: {reasons[x]}\n" for x in sorted(reasons)]
            self.session.console.write_error("".join(lines))

    def _watch(self, function: Any, replace: Callable[[Function], None]) -> Function:
        """Stand between a function and its calls of itself. `replace` ends that."""
        definition, calls, compiled = function.definition, 0, None
        where = (f"function {definition.name}", definition.unit, definition.span[0])

        def counting(nargout: int, *arguments: Value) -> Any:
            nonlocal calls, compiled
            calls += 1
            if (calls % WARM_CALLS == 0 or self.mode == "always") and nargout == 1 and not compiled:
                compiled = self.generate(
                    *where, lambda x, y: x.CompiledFunction(y, definition, arguments)
                )
                if not compiled or (compiled.share < 0.3 and self.mode != "always"):
                    replace(function)
                    compiled = None
            if compiled and (
                self.mode == "always" or calls % WARM_CALLS == 0 and not _loader().is_alive()
            ):
                compiled.load()
                self.report(*where, "compiled")
                replace(entering)
            return function(nargout, *arguments)

        def entering(nargout: int, *arguments: Value) -> Any:
            from pyoctave.native.functions import PATIENCE

            assert compiled
            if (
                nargout == 1
                and not self.session.debugging
                and (result := compiled.run(arguments)) is not None
            ):
                return result
            if compiled.failures.value >= PATIENCE:
                replace(function)
            return function(nargout, *arguments)

        return counting


class HotLoop(Loop):
    def __init__(self, unit: Unit, key: str, tier: NativeTier) -> None:
        super().__init__(unit, key)
        self.tier = tier
        self.seconds = 0.0  # in bytecode
        self.entries = self.inner_turns = self.versions = 0
        self.draft: Any = None  # generated, but not loaded
        self.compiled: Any = None
        self.declined = False
        self.is_brief = False  # its runs have been too short to be worth entering, or even timing

    def turns(self) -> Iterable[Any]:
        if self.is_brief:
            return chain(repeat(True, FEW_TURNS), self._later_turns())
        return self._watched(super().turns(), 0)

    def _later_turns(self) -> Iterator[Any]:
        yield from self._watched(super().turns(), 0)

    def counted(self, start: float, step: float, count: int, last: float) -> Iterable[Value]:
        return self._watched(super().counted(start, step, count, last), count)

    def listed(self, value: Value) -> Iterable[Value]:
        return self._watched(super().listed(value), shape_of(value)[1])

    def _watched(self, turns: Iterable[Value], count: int) -> Iterable[Value]:
        if (
            self.declined
            or (self.is_brief and 0 < count <= FEW_TURNS)
            or self.tier.session.debugging
        ):
            return turns
        self.entries += 1
        return chain.from_iterable(self._batches(iter(turns), count))

    def _batches(self, turns: Iterator[Value], left: int) -> Iterator[Iterable[Value]]:
        """`left` counts the turns to come, where that is known. Native code runs from in here."""
        tier, size, ahead = self.tier, 1, 0.0
        while not self.declined and not tier.session.debugging:
            if self.compiled or (self.seconds > tier.warm and self._worth_compiling(ahead)):
                if self._run(turns):
                    return
                continue
            first = next(turns, None)
            if first is None:
                return
            batch, first = chain((first,), islice(turns, size - 1)), None
            began, before = perf_counter(), tier.turns
            tier.in_batch += 1
            try:
                yield batch
            finally:  # also after `break`
                took, taken = perf_counter() - began, min(size, left) if left else size
                tier.in_batch -= 1
                tier.turns += taken
                self.seconds += took
                self.inner_turns += tier.turns - before
            left = max(left - size, 0)
            ahead = left * took / taken if size > 1 else 0.0  # the first turn also loads built-ins
            size *= 4 if took < BATCH else 1 + (size == 1)
        yield turns

    def _worth_compiling(self, ahead: float) -> bool:
        tier = self.tier
        forced = tier.mode == "always"
        if not forced:
            if tier.in_batch and self.seconds + ahead < COMPILING:
                return False  # the loop around this one may yet be compiled, and this with it
            if self.seconds < ENTERING * self.entries:
                self.is_brief, self.seconds, self.entries, self.inner_turns = True, 0.0, 1, 0
                return False
            expected = max(min(ahead, 100 * self.seconds + 10), 3 * self.seconds)
            if self.seconds > SLOW_TURN * self.inner_turns:
                expected /= 5
            if expected * (self.draft.share if self.draft else 1) < tier.cost():
                return False
        where = ("loop", self.unit, self.place[0])
        if self.draft is None:
            self.draft = tier.generate(*where, self._generate)
            if self.draft and not forced and self.draft.share < 0.15:
                tier.report(
                    *where, "not compiled: little would be gained", self.draft.program.reasons
                )
                self.draft = None
            self.declined = self.draft is None
            return not self.declined and self._worth_compiling(ahead)
        self.draft.load()
        self.compiled, self.draft = self.draft, None
        self.versions += 1
        tier.report(*where, "compiled", self.compiled.program.reasons)
        return True

    @property
    def place(self) -> tuple[int, ...]:
        return tuple(map(int, self.key[1:].split(":")))

    def _generate(self, running: Any, program: Any) -> Any:
        node, name = (
            self.tier.node_at(self.unit, "loop", *self.place),
            next(running_locations()).name,
        )
        return running.CompiledLoop(program, self.unit, node, self.tier.session.frame, name)

    def _run(self, turns: Iterator[Value]) -> bool:
        """Whether the loop is over. If its guesses have gone stale, it is compiled afresh."""
        compiled = self.compiled
        if compiled.program.still_holds() and compiled.run(self.tier.session.frame, turns):
            return True
        if compiled.misses_often or not compiled.program.still_holds():
            compiled.program.note_failures()
            if self.versions >= MOST_VERSIONS and compiled.program.still_holds():
                compiled.misses.value = -sys.maxsize
            elif self.compiled is compiled:
                self.compiled, self.seconds, self.inner_turns, self.entries = None, 0.0, 0, 1
        return False
