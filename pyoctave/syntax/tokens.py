"""What the lexer, the tree builder and the parser pass between them."""

from __future__ import annotations

from typing import Any, TypeAlias

from pyoctave.syntax.tree import Span

# The grammar's symbol, the value, the place. As in a node, the place comes last.
Token: TypeAlias = tuple[str, Any, Span]

DEEPEST = 200  # brackets and blocks; the stages that follow recurse on the tree
PARTNERS = {"(": ")", ".(": ")", "[": "]", "{": "}"}


class Refusal(Exception):
    """A fault in the source. The parser turns it into a `ParseError`."""

    def __init__(
        self, at: Span, message: str = "syntax error", hint: str = "", incomplete: bool = False
    ) -> None:
        self.at, self.message, self.hint, self.incomplete = at, message, hint, incomplete


def too_deep(at: Span) -> Refusal:
    return Refusal(at, "nesting is too deep", f"code may nest at most {DEEPEST} levels deep")


def open_brackets(tokens: list[Token]) -> list[Token]:
    brackets: list[Token] = []
    for token in tokens:
        if token[0] in PARTNERS:
            brackets.append(token)
        elif brackets and token[0] == PARTNERS[brackets[-1][0]]:
            brackets.pop()
    return brackets
