"""Statements and control flow in native code. A subclass says what happens on a miss."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyoctave.compiler.operators import ungrouped
from pyoctave.native import objects
from pyoctave.native.emitter import Emitter
from pyoctave.native.expressions import Expressions
from pyoctave.native.forms import Scalar, Span, Unsupported, is_array_sample, sample_of
from pyoctave.native.ir import REAL, WORD, Register
from pyoctave.native.stores import Stores
from pyoctave.runtime.loops import EMPTY_ROW
from pyoctave.syntax import tree

_NAMES = {tree.Try: "try", tree.UnwindProtect: "unwind_protect", tree.Declare: "a declaration"}


class Statements(Emitter):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.expressions = Expressions(self)
        self.stores = Stores(self.expressions)
        self.loops: list[tuple[str, str]] = []  # where `break` and `continue` go
        self.branches = 0  # how many conditions the current statement is under
        self.abandon = self.code.label()  # where an error or Ctrl-C goes

    def simple(self, node: Any, emit: Callable[[], None], after: str) -> None:
        """Emit a step that stands for this statement. On a miss, go on at `after` when it is done."""
        raise NotImplementedError

    def test(self, step: tuple[Any, ...], emit: Callable[[], Register], otherwise: str) -> None:
        """Emit a test, and jump if it is false. `step` is what `Compiler.condition` takes."""
        raise NotImplementedError

    def leave(self) -> None:
        """`return`."""
        raise Unsupported("it returns")

    def block(self, statements: Sequence[tree.Statement]) -> None:
        for node in statements:
            after = self.code.label()
            match node:
                case tree.If() | tree.Switch():
                    self._ladder(node, after)
                case tree.While() | tree.DoUntil():
                    self.repeat(node, after, lambda: None)
                case tree.For():
                    self._for(node, after)
                case tree.Jump() if node.keyword != "return":
                    self.code.jump(self.loops[-1][node.keyword == "continue"])
                case _:
                    self.simple(node, lambda node=node: self._plain(node), after)  # type: ignore[misc]
            self.code.enter(after)

    def _plain(self, node: Any) -> None:
        if type(node) is tree.Jump:
            self.leave()
            return
        if type(node) is not tree.Evaluate:
            raise Unsupported(f"it is {_NAMES.get(type(node), 'a definition')}")
        expression = ungrouped(node.expression)
        if type(expression) is tree.Assign and not node.show:
            self.stores.single(expression)
        elif type(expression) is tree.MultiAssign and not node.show:
            self.stores.multiple(expression)
        else:
            name = getattr(getattr(expression, "base", expression), "name", "")
            raise Unsupported("it shows a value" if node.show or not name else f"it calls {name}")

    def _ladder(self, node: tree.If | tree.Switch, after: str) -> None:
        """A switch evaluates its subject for each case, so that must be a variable."""
        code, expressions = self.code, self.expressions
        subject = ungrouped(node.subject) if type(node) is tree.Switch else None
        if subject and not (type(subject) is tree.Name and subject.name in self.samples):
            self.simple(node, _refuse_switch, after)
            return
        before, seen = dict(self.samples), []
        self.branches += 1
        for clause in node.clauses:
            otherwise, test = code.label(), clause.test
            if subject:
                self.test(
                    (test, False, subject),
                    lambda x=test: expressions.matching(subject, x),
                    otherwise,
                )  # type: ignore[misc]
            else:
                self.test((test, True), lambda x=test: expressions.condition(x, True), otherwise)  # type: ignore[misc]
            self.block(clause.body)
            seen.append(self.samples)
            self.samples = dict(before)
            code.jump(after)
            code.enter(otherwise)
        self.block(node.otherwise)
        self.branches -= 1
        for samples in seen:
            for name, sample in samples.items():
                if self.samples[name] is None or (
                    sample is not before[name] and not is_array_sample(self.samples[name])
                ):
                    self.samples[name] = sample

    def turns(self, body: Callable[[], None]) -> None:
        """Emit a loop's body, and again if a variable that it took for a real scalar became more."""
        before, mark = dict(self.samples), self.program.mark(self.code)
        body()
        grown = {
            name: sample
            for name, sample in self.samples.items()
            if (is_array_sample(sample) or type(sample) is complex) and type(before[name]) is float
        }
        if grown and self.program.may_retry():
            self.program.rewind(mark)
            self.samples = before | grown
            body()

    def repeat(
        self, node: tree.While | tree.DoUntil, after: str, each_turn: Callable[[], None]
    ) -> None:
        """`each_turn` comes before the test. A `do` with one is entered at its test."""
        code, head, first = self.code, self.code.label(), self.code.label()
        is_while = type(node) is tree.While

        def body() -> None:
            code.enter(head)
            code.require(objects.poll(code), self.abandon)
            each_turn()
            onward = after if is_while else first
            self.test(
                (node.test, is_while),
                lambda: self.expressions.condition(node.test, is_while),
                onward,
            )
            if not is_while:
                code.jump(after)
            code.enter(first)
            self.inside(node.body, after, head)

        if not is_while and self.is_nested(node):
            code.jump(first)
        self.turns(body)

    def is_nested(self, node: Any) -> bool:
        return True

    def inside(self, body: tree.Block, after: str, head: str) -> None:
        self.loops.append((after, head))
        self.block(body)
        self.loops.pop()
        self.code.jump(head)

    def _for(self, node: tree.For, after: str) -> None:
        """Over a range of whole numbers. Any other is one step, which has a `Loop` of its own."""
        code, started, head = self.code, self.code.label(), self.code.label()
        state, begun = code.space(3), []

        def begin() -> None:
            span = self.expressions.value(node.values)
            if type(span) is not Span or node.key or type(node.target) is not tree.Name:
                raise Unsupported("it is a loop over something other than a range of whole numbers")
            for place, part in enumerate(self.progression(span)):
                state.store(part, 8 * place)
            with code.when(state.load(WORD, 16) == 0):
                objects.share(code, self.slot(node.target.name), self.constant(EMPTY_ROW))
            self.temporaries.empty(self.temporaries.used)
            code.jump(started)
            begun.append(node.target.name)

        def body() -> None:
            code.enter(head)
            left = state.load(WORD, 16)
            code.require(left > 0, after)
            code.require(objects.poll(code), self.abandon)
            current = Scalar(state.load(REAL))
            state.store(current.number + state.load(REAL, 8))
            state.store(left - 1, 16)
            self.store(self.slot(begun[0]), current)
            self.samples[begun[0]] = sample_of(current)
            self.inside(node.body, after, head)

        self.simple(node, begin, after)
        if begun:
            code.jump(after)
            code.enter(started)
            self.turns(body)


def _refuse_switch() -> None:
    raise Unsupported("it is a switch on something other than a variable")
