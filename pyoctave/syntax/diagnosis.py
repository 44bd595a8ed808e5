"""Octave's message for a fault in the source."""

from __future__ import annotations

from pyoctave.errors import Location, ParseError
from pyoctave.syntax.lexer import Lexer
from pyoctave.syntax.tokens import Refusal


def parse_error(refusal: Refusal, lexer: Lexer, source: str) -> ParseError:
    location = Location("", lexer.file, *refusal.at, source)
    return ParseError(refusal.message, location, incomplete=refusal.incomplete, hint=refusal.hint)
