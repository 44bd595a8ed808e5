"""The one factory of Python `ast` nodes. It stamps each with the current place in the `.m` file.

Generated names cannot meet: variable `x` is `.x`, function `f` is `@f`, a temporary is `%1`, a
loop's counter `#1`, and the helpers in `runtime.support` go by their own names.
"""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pyoctave.syntax.tree import Span

LOAD, STORE = ast.Load(), ast.Store()


def variable_key(name: str) -> str:
    return "." + name


def function_key(name: str) -> str:
    return "@" + name


class Nodes:
    def __init__(self) -> None:
        self.move((1, 0, 1, 0))

    def move(self, span: Span) -> None:
        line, column, end_line, end_column = span
        self.place = {
            "lineno": line,
            "col_offset": column,
            "end_lineno": end_line,
            "end_col_offset": end_column,
        }

    @contextmanager
    def at(self, span: Span) -> Iterator[None]:
        outer = self.place
        self.move(span)
        yield
        self.place = outer

    def make(self, kind: Any, *fields: Any, **named: Any) -> Any:
        return kind(*fields, **named, **self.place)

    def constant(self, value: Any) -> ast.expr:
        return ast.Constant(value, **self.place)  # type: ignore[arg-type]

    def load(self, name: str) -> ast.expr:
        return ast.Name(name, LOAD, **self.place)

    def store(self, name: str) -> ast.expr:
        return self.make(ast.Name, name, STORE)

    def wrap(self, item: Any) -> ast.expr:
        """A node as it is; anything else as a constant."""
        return item if isinstance(item, ast.AST) else self.constant(item)  # type: ignore[return-value]

    def call(self, function: str | ast.expr, *arguments: Any) -> ast.expr:
        callee = self.load(function) if isinstance(function, str) else function
        return self.make(ast.Call, callee, [self.wrap(each) for each in arguments], [])

    def attribute(self, owner: ast.expr, name: str) -> ast.expr:
        return self.make(ast.Attribute, owner, name, LOAD)

    def tuple(self, elements: Iterable[Any]) -> ast.expr:
        return self.make(ast.Tuple, [self.wrap(each) for each in elements], LOAD)

    def starred(self, values: ast.expr) -> ast.expr:
        return self.make(ast.Starred, values, LOAD)

    def bind(self, name: str, value: Any) -> ast.expr:
        """`(name := value)`."""
        return self.make(ast.NamedExpr, self.store(name), self.wrap(value))

    def sequence(self, steps: Sequence[ast.expr], result: int = -1) -> ast.expr:
        """Evaluate expressions in order, and give the value of one of them."""
        if len(steps) == 1:
            return steps[0]
        return self.make(ast.Subscript, self.tuple(steps), self.constant(result), LOAD)

    def choose(self, test: ast.expr, yes: Any, no: Any) -> ast.expr:
        return self.make(ast.IfExp, test, self.wrap(yes), self.wrap(no))

    def compare(self, left: Any, operator: type[ast.cmpop], right: Any) -> ast.expr:
        return self.make(ast.Compare, self.wrap(left), [operator()], [self.wrap(right)])

    def binary(self, left: Any, operator: type[ast.operator], right: Any) -> ast.expr:
        return self.make(ast.BinOp, self.wrap(left), operator(), self.wrap(right))

    def is_set(self, value: ast.expr) -> ast.expr:
        return self.compare(value, ast.IsNot, None)

    def has_type(self, value: ast.expr, name: str) -> ast.expr:
        return self.compare(self.call("type", value), ast.Is, self.load(name))

    def every(self, tests: Sequence[ast.expr]) -> ast.expr:
        return tests[0] if len(tests) == 1 else self.make(ast.BoolOp, ast.And(), list(tests))

    def some(self, tests: Sequence[ast.expr]) -> ast.expr:
        return tests[0] if len(tests) == 1 else self.make(ast.BoolOp, ast.Or(), list(tests))

    def negate(self, test: ast.expr) -> ast.expr:
        return self.make(ast.UnaryOp, ast.Not(), test)

    # Statements

    def do(self, value: ast.expr) -> ast.stmt:
        if type(value) is ast.NamedExpr:
            return self.make(ast.Assign, [value.target], value.value)
        return self.make(ast.Expr, value)

    def assign(self, names: Iterable[str], value: Any) -> ast.stmt:
        return self.make(ast.Assign, [self.store(name) for name in names], self.wrap(value))

    def block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return body or [self.make(ast.Pass)]

    def branch(self, test: ast.expr, yes: list[ast.stmt], no: Sequence[ast.stmt] = ()) -> ast.stmt:
        return self.make(ast.If, test, self.block(yes), list(no))

    def loop(self, name: str, values: ast.expr, body: list[ast.stmt]) -> ast.stmt:
        return self.make(ast.For, self.store(name), values, self.block(body), [])

    def give(self, value: Any) -> ast.stmt:
        return self.make(ast.Return, self.wrap(value))

    def handler(self, kind: str, name: str | None, body: list[ast.stmt]) -> ast.ExceptHandler:
        return self.make(ast.ExceptHandler, self.load(kind), name, self.block(body))

    def attempt(
        self, body: list[ast.stmt], handlers: Sequence[Any] = (), final: Sequence[ast.stmt] = ()
    ) -> ast.stmt:
        return self.make(ast.Try, self.block(body), list(handlers), [], list(final))

    def signature(self, required: Sequence[str], optional: Sequence[str], rest: str | None) -> Any:
        names = [self.make(ast.arg, name) for name in (*required, *optional)]
        defaults = [self.constant(None) for _ in optional]
        extra = self.make(ast.arg, rest) if rest else None
        return ast.arguments([], names, extra, [], [], None, defaults)

    def define(
        self, name: str, signature: Any, body: list[ast.stmt], shared: Iterable[str] = ()
    ) -> ast.stmt:
        """A function, which writes to the `shared` names of the one around it."""
        if names := sorted(shared):
            body = [self.make(ast.Nonlocal, names), *body]
        return self.make(ast.FunctionDef, name, signature, self.block(body), [])
