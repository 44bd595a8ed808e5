"""Translate Octave's regular expressions, which are nearly PCRE's, for Python's `re`."""

from __future__ import annotations

import re
import sys
from functools import cache
from itertools import groupby
from typing import NamedTuple

from pyoctave.errors import OctaveError, unsupported
from pyoctave.values.convert import from_unicode

LONGEST_LOOKBEHIND = 10  # how far `*` and `+` reach inside a lookbehind

_PIECE = r"""(?xs)
    \\Q(?P<quoted>.*?)(?:\\E|\Z)
  | \\(?:k[<{']|g\{)(?P<reference>\w+)[>}'] | \(\?P=(?P<named_reference>\w+)\)
  | (?P<escape>\\(?:[xopP]\{[^}]*\}|x[0-9a-fA-F]{0,2}|o[0-7]{1,3}|[0-7]{3}|0[0-7]?|[cpP].|.))
  | (?P<set>\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^]\\])*\])
  | \(\?P?[<'](?P<name>\w+)[>']
  | \(\?(?P<flags>[imsx]*(?:-[imsx]+)?)\)
  | (?P<comment>\(\?\#[^)]*\))
  | (?P<open>\((?:\?(?:<?[=!]|[>:]|[imsx]*(?:-[imsx]+)?:|\(\d+\)|(?=[R\d&|])))?)
  | (?P<brace>\{(?=,))
  | .
"""
_MEMBER = r"(?s)\[:\^?\w+:\]|\\(?:[xopP]\{[^}]*\}|x[0-9a-fA-F]{0,2}|o?[0-7]{1,3}|[cpP].|.)|."
_POSIX = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "ascii": r"\x00-\x7f",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "word": "0-9A-Za-z_",
    "xdigit": "0-9A-Fa-f",
}
_ASSERTIONS = {
    "<": r"(?<![0-9A-Za-z_])",
    ">": r"(?![0-9A-Za-z_])",
    "A": r"\A",
    "B": r"\B",
    "z": r"\Z",
    "Z": r"(?=\n?\Z)",
    "h": r"[ \t]",
    "H": r"[^ \t]",
    "N": r"[^\n]",
    "R": r"(?:\r\n|[\n-\r])",
    "E": "",
}
# The start of Python's message for a faulty pattern, and Octave's.
_FAULTS = {
    "missing )": "missing )",
    "unbalanced": "unmatched parentheses",
    "min repeat": "numbers out of order in {} quantifier",
    "bad escape (end": "\\ at end of pattern",
    "bad character range": "range out of order in character class",
    "look-behind": "lookbehind assertion is not fixed length",
}


class Pattern(NamedTuple):
    compiled: re.Pattern[str]
    names: dict[str, list[int]]  # the groups of each name, which may be used more than once
    restart: int  # the group that stands for \K; 0 if there is none


class _Group:
    """An open parenthesis, and the alternatives within it so far, each as a list of pieces."""

    def __init__(self, opening: str) -> None:
        self.opening = opening
        self.alternatives: list[list[str]] = [[]]
        self.scopes: list[str] = []  # `(?i)` holds to the end of the group, but in `re` must nest

    def end_alternative(self) -> None:
        self.alternatives[-1].append(")" * len(self.scopes))

    def close(self) -> str:
        self.end_alternative()
        if self.opening not in ("(?<=", "(?<!"):
            return self.opening + "|".join(map("".join, self.alternatives)) + ")"
        fixed = [each for pieces in self.alternatives for each in _fixed_lengths(pieces)]
        joiner = "|" if self.opening == "(?<=" else ""
        return f"(?:{joiner.join(f'{self.opening}{each})' for each in fixed)})"


def _fixed_lengths(pieces: list[str]) -> list[str]:
    """A lookbehind with `*` or `+` in it, as one of each length."""
    for place, piece in enumerate(pieces):
        if piece in ("*", "+"):
            return [
                f"{''.join(pieces[:place])}{{{count}}}{rest}"
                for count in range(piece == "+", LONGEST_LOOKBEHIND + 1)
                for rest in _fixed_lengths(pieces[place + 1 :])
            ]
    return ["".join(pieces)]


def translate(who: str, source: str, flags: int, backspace: bool) -> Pattern:
    """`source` is Python text. With `backspace`, `\\b` is that character, and not a boundary."""
    groups, names, count, restart = [_Group("")], dict[str, list[int]](), 0, 0
    spaced = bool(flags & re.VERBOSE)
    position, next_piece = 0, re.compile(_PIECE).match
    while match := next_piece(source, position):
        kind, piece, group, position = match.lastgroup, match[0], groups[-1], match.end()
        if kind in ("open", "name"):
            if piece == "(?":
                raise unsupported(who, "a recursive or branch-reset pattern")
            count += piece == "(" or kind == "name"
            if kind == "name":
                names.setdefault(match["name"], []).append(count)
            groups.append(_Group("(" if kind == "name" else piece))
            continue
        if piece == "|":
            group.end_alternative()
            group.alternatives.append(list(group.scopes))
            continue
        if piece == ")" and len(groups) > 1:
            piece = groups.pop().close()
        elif piece == "[":
            raise _fault(who, "missing terminating ] for character class", len(source))
        elif piece == "#" and spaced:
            position, piece = (source + "\n").index("\n", position), ""
        elif piece == "^" and (flags & re.MULTILINE or "(?m" in source):
            piece = r"(?:\A|^(?!\Z))"  # no line starts after the last line feed
        elif piece == r"\K":
            count += 1
            restart, piece = count, "()"
        elif kind == "flags":
            on, _, off = match["flags"].partition("-")
            spaced = (spaced or "x" in on) and "x" not in off
            piece = f"(?{match['flags']}:"
            group.scopes.append(piece)
        elif kind in ("reference", "named_reference"):
            piece = f"(?:\\{names.get(match[kind], [match[kind]])[-1]})"
        elif kind:
            piece = _translate_atom(kind, match[kind], backspace)
        groups[-1].alternatives[-1].append(piece)
    if len(groups) > 1:
        raise _fault(who, "missing )", len(source))
    if source.isascii() or not (flags & re.IGNORECASE or "(?i" in source):
        flags |= re.ASCII
    try:
        return Pattern(re.compile(groups[0].close()[:-1], flags), names, restart)
    except OverflowError:
        raise _fault(who, "number too big in {} quantifier", len(source)) from None
    except re.error as error:
        at_end = error.msg.startswith("bad escape (end") or error.pos is None
        raise _fault(who, error.msg, len(source) if at_end else error.pos or 0) from None


def _fault(who: str, reason: str, position: int) -> OctaveError:
    reason = next((ours for start, ours in _FAULTS.items() if reason.startswith(start)), reason)
    return OctaveError(f"{who}: {reason} at position {position} of expression")


def _translate_atom(kind: str, piece: str, backspace: bool) -> str:
    if kind == "set":
        return _translate_set(piece)
    if kind != "escape":
        return "" if kind == "comment" else re.escape(piece)
    letter = piece[1]
    if letter == "b":
        return r"\x08" if backspace else r"\b"
    if letter in _ASSERTIONS:
        return _ASSERTIONS[letter]
    if letter in "123456789" and len(piece) == 2:
        return piece
    return f"[{_member(piece)}]"


def _translate_set(piece: str) -> str:
    negated = piece.startswith("[^")
    members = re.findall(_MEMBER, piece[1 + negated : -1])
    parts: list[str] = []
    for place, member in enumerate(members):
        neighbours = members[max(place - 1, 0) : place + 2 : 2]
        is_range = 0 < place < len(members) - 1 and not any(map(_is_class, neighbours))
        parts.append("-" if member == "-" and is_range and parts[-1] != "-" else _member(member))
    return f"[{'^' * negated}{''.join(parts)}]"


def _is_class(member: str) -> bool:
    return len(member) > 1 and member[1] in ":dDsSwWhpP"


def _member(member: str) -> str:
    """One character or class of characters, as it is written inside brackets."""
    if len(member) == 1:
        return re.escape(member)
    letter, rest = member[1], member[2:].strip("{}")
    if member[0] == "[":
        inside = _POSIX.get(member[2:-2].lstrip("^"))
        if inside is None:
            raise OctaveError("regexp: unknown POSIX class name")
        return _complement(inside) if member[2] == "^" else inside
    if letter in "abdDfnrsStvwW":
        return member
    if letter in "pP":
        inside = _category(rest.lstrip("^"))
        return _complement(inside) if (letter == "P") != rest.startswith("^") else inside
    if letter in "x01234567" or (letter == "o" and rest):
        return re.escape(coded_character(member[1:]))
    if letter == "c":
        return re.escape(chr(ord(rest.upper() or "@") ^ 64))
    return {"e": r"\x1b", "h": r" \t"}.get(letter) or re.escape(letter)


def coded_character(escape: str) -> str:
    """The character for what follows the backslash in `\\x41`, `\\x{41}`, `\\o101` or `\\101`."""
    try:
        return chr(int(escape.strip("xo{}") or "0", 16 if escape[0] == "x" else 8))
    except (ValueError, OverflowError):
        raise OctaveError(f"regexp: '\\{from_unicode(escape)}' is not a character") from None


def _ranges(flags: list[bool]) -> str:
    """The code points whose flags are set, as ranges."""
    ranges, start = [], 0
    for inside, run in groupby(flags):
        stop = start + len(list(run))
        if inside:
            ranges.append(f"\\U{start:08x}-\\U{stop - 1:08x}")
        start = stop
    return "".join(ranges)


@cache
def _complement(inside: str) -> str:
    outside = re.compile(f"[^{inside}]").match
    return _ranges([bool(outside(chr(code))) for code in range(sys.maxunicode + 1)])


@cache
def _category(name: str) -> str:
    from unicodedata import category

    ranges = _ranges([category(chr(code)).startswith(name) for code in range(sys.maxunicode + 1)])
    if not ranges:
        raise unsupported("regexp", f"the Unicode property '{name}'")
    return ranges
