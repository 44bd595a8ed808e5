"""Search and replace with regular expressions."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from pyoctave.display.escapes import ESCAPES
from pyoctave.errors import OctaveError
from pyoctave.library.text.characters import each_item, from_codes
from pyoctave.library.text.patterns import Pattern, coded_character, translate
from pyoctave.library.text.searching import over_cells
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import text
from pyoctave.values.convert import (
    cell,
    cell_column,
    from_unicode,
    items,
    row,
    struct_array,
    to_unicode,
)
from pyoctave.values.kinds import is_cell
from pyoctave.values.model import EMPTY, Quoted, Value

Span = tuple[int, int]

OUTPUTS = ("start", "end", "tokenextents", "match", "tokens", "names", "split")
# Each option that sets or clears a flag.
_FLAGS = {
    "ignorecase": (re.IGNORECASE, True),
    "matchcase": (re.IGNORECASE, False),
    "dotall": (re.DOTALL, True),
    "dotexceptnewline": (re.DOTALL, False),
    "lineanchors": (re.MULTILINE, True),
    "stringanchors": (re.MULTILINE, False),
    "freespacing": (re.VERBOSE, True),
    "literalspacing": (re.VERBOSE, False),
}


class Search(NamedTuple):
    """A pattern with its options."""

    pattern: Pattern
    once: bool
    empty: bool  # whether matches of no characters count
    outputs: tuple[str, ...]


def _string(value: Value, who: str) -> str:
    return value if isinstance(value, str) else text(from_codes(value, who), "")


def _search(who: str, pattern: Value, options: tuple[Value, ...]) -> Search:
    for option in options:
        if not isinstance(option, str):
            raise OctaveError(f"{who}: optional arguments must be strings")
    return _prepare(who, _string(pattern, who), options)


def _option(who: str, word: str) -> str:
    """An option may have more letters after it, as "matches" has."""
    for name in (*_FLAGS, *OUTPUTS, "once", "emptymatch", "noemptymatch", "warnings"):
        if word.lower().startswith(name):
            return name
    raise OctaveError(f"{who}: unrecognized option")


@lru_cache(maxsize=512, typed=True)
def _prepare(who: str, source: str, options: tuple[str, ...]) -> Search:
    flags = re.DOTALL | (re.IGNORECASE if who == "regexpi" else 0)
    words, empty = [_option(who, option) for option in options], False
    for word in words:
        if word in _FLAGS:
            flag, on = _FLAGS[word]
            flags = flags | flag if on else flags & ~flag
        elif word in ("emptymatch", "noemptymatch"):
            empty = word == "emptymatch"
    chosen = [word for word in words if word in OUTPUTS]
    outputs = (*chosen, *(name for name in OUTPUTS if name not in chosen))
    pattern = translate(who, to_unicode(source), flags, backspace=type(source) is not Quoted)
    return Search(pattern, "once" in words, empty, outputs)


def _matches(search: Search, string: str) -> list[re.Match[str]]:
    """After an empty match the search moves on a character, where `finditer` would try again."""
    compiled = search.pattern.compiled
    match = compiled.search(string)
    if match is None:
        return []
    if not search.once:
        found = list(compiled.finditer(string, match.start()))
        if all(map(re.Match.group, found)):
            return found
    found = []
    while match:
        start, end = match.span()
        if end > start or search.empty:
            found.append(match)
            if search.once:
                break
        position = end + (end == start or end == len(string))
        match = compiled.search(string, position) if position <= len(string) else None
    return found


def _token_spans(match: re.Match[str], pattern: Pattern) -> list[Span]:
    """Octave leaves out a group that took no part, or that spans what the one before it does."""
    spans = [match.span(k) for k in range(1, pattern.compiled.groups + 1) if k != pattern.restart]
    return [span for span, last in zip(spans, [None, *spans]) if span[1] > 0 and span != last]


class _Results:
    """The outputs of `regexp`: each method gives one, as a list with an item for each match."""

    def __init__(self, search: Search, string: str) -> None:
        self.pattern, self.string, self.text = search.pattern, string, to_unicode(string)
        self.matches = _matches(search, self.text)
        self.offsets: list[int] | None = None  # the byte at which each character starts
        if self.matches and len(self.text) != len(string):
            self.offsets = [0, *accumulate(len(from_unicode(each)) for each in self.text)]
        restart = self.pattern.restart
        self.spans = self._bytes([(each.start(restart), each.end()) for each in self.matches])

    def _bytes(self, spans: list[Span]) -> list[Span]:
        offsets = self.offsets
        return [(offsets[start], offsets[end]) for start, end in spans] if offsets else spans

    def _tokens(self) -> list[list[Span]]:
        return [self._bytes(_token_spans(match, self.pattern)) for match in self.matches]

    def start(self) -> list[Value]:
        return [start + 1.0 for start, _ in self.spans]

    def end(self) -> list[Value]:
        return [float(end) for _, end in self.spans]

    def tokenextents(self) -> list[Value]:
        return [np.array(spans, float).reshape(-1, 2) + (1, 0) for spans in self._tokens()]

    def match(self) -> list[Value]:
        return [self.string[start:end] for start, end in self.spans]

    def tokens(self) -> list[Value]:
        return [cell([self.string[start:end] for start, end in spans]) for spans in self._tokens()]

    def names(self) -> list[Value]:
        return [
            {
                name: from_unicode(next((match[k] for k in groups if match[k] is not None), ""))
                for name, groups in self.pattern.names.items()
            }
            for match in self.matches
        ]

    def split(self) -> list[Value]:
        edges = [0, *(edge for span in self.spans for edge in span), len(self.string)]
        return [self.string[start:end] for start, end in zip(edges[::2], edges[1::2])]


def _output(results: _Results, name: str, once: bool) -> Value:
    found = getattr(results, name)()
    if name == "names":
        fields = list(found[0]) if found else []
        return struct_array(fields, found, (1, len(found)) if found else (0, 0))
    if not once:
        return row(found) if name in ("start", "end") else cell(found)
    if name == "split":
        return cell(found) if len(found) > 1 else found[0]
    if name == "tokens":
        return cell_column(items(found[0])) if found and found[0].size else cell([], (0, 0))
    return found[0] if found else "" if name == "match" else EMPTY


def _find(who: str, value: Value, pattern: Value, options: tuple[Value, ...], count: int) -> Value:
    if is_cell(value) or is_cell(pattern):
        found = over_cells(
            who, lambda one, other: _find(who, one, other, options, count), value, pattern
        )
        return tuple(
            cell([outputs[k] for outputs in items(found)], found.shape) for k in range(count)
        )
    search = _search(who, pattern, options)
    results = _Results(search, _string(value, who))
    return tuple([_output(results, name, search.once) for name in search.outputs[:count]])


@builtin("regexp")
def regexp(value: Value, pattern: Value, *options: Value, nargout: int) -> Value:
    """[start, end, extents, match, tokens, names, split] = regexp (text, pattern)
    [...] = regexp (text, pattern, option, ...)

    Find the matches of a regular expression. The options "start", "end", "tokenExtents", "match",
    "tokens", "names" and "split" choose the outputs and their order. Others are "once",
    "ignorecase", "lineanchors", "dotexceptnewline", "freespacing" and "emptymatch".

    Example: regexp ("a1 b22", '\\d+', "match")
    """
    return _find("regexp", value, pattern, options, min(nargout, len(OUTPUTS)) or 1)


@builtin("regexpi")
def regexpi(value: Value, pattern: Value, *options: Value, nargout: int) -> Value:
    """[...] = regexpi (text, pattern, option, ...)

    As `regexp`, ignoring the case of letters.

    Example: regexpi ("Hello", "h")
    """
    return _find("regexpi", value, pattern, options, min(nargout, len(OUTPUTS)) or 1)


@lru_cache(maxsize=512, typed=True)
def _replacement_parts(replacement: str) -> tuple[str | int, ...]:
    """Literal text, and the numbers of the tokens between."""
    single_quoted = type(replacement) is not Quoted
    escape = r"x\{\w+\}|x[0-9a-fA-F]{1,2}|o\{\d+\}|o?[0-7]{1,3}|." if single_quoted else r"[\\$]"
    parts = re.split(rf"(?s)(\$\d|\\(?:{escape}))", to_unicode(replacement))
    for place in range(1, len(parts), 2):
        parts[place] = (
            int(parts[place][1]) if parts[place][0] == "$" else _escaped(parts[place][1:])
        )
    return tuple(parts) if int in map(type, parts) else ("".join(parts),)


def _escaped(escape: str) -> str:
    if escape[0] in "01234567" or len(escape) > 1:
        return coded_character(escape)
    return ESCAPES.get(escape, escape)


def _replace(search: Search, value: str, replacement: str) -> str:
    string = to_unicode(value)
    found = _matches(search, string)
    if not found:
        return value
    parts, restart = _replacement_parts(replacement), search.pattern.restart
    pieces: list[Value] = []
    position = 0
    for match in found:
        pieces.append(string[position : match.start(restart)])
        position = match.end()
        if len(parts) == 1:
            pieces += parts
            continue
        tokens = [match[0], *(string[a:b] for a, b in _token_spans(match, search.pattern))]
        pieces += [
            part if isinstance(part, str) else tokens[part] if part < len(tokens) else ""
            for part in parts
        ]
    return from_unicode("".join(pieces) + string[position:])


@builtin("regexprep")
def regexprep(value: Value, pattern: Value, replacement: Value, *options: Value) -> Value:
    """text = regexprep (text, pattern, replacement)
    text = regexprep (text, pattern, replacement, option, ...)

    Replace the matches of a regular expression; $1 to $9 stand for its tokens. Cell arrays of
    patterns are applied one after another. The options are those of `regexp`, such as "once".

    Example: regexprep ("John Smith", '(\\w+) (\\w+)', '$2, $1')
    """
    who = "regexprep"
    if isinstance(value, str) and isinstance(pattern, str) and isinstance(replacement, str):
        search = _search(who, pattern, options) if options else _prepare(who, pattern, ())
        return _replace(search, value, replacement)
    patterns, replacements = (items(x) if is_cell(x) else [x] for x in (pattern, replacement))
    if len(replacements) == 1:
        replacements *= len(patterns)
    elif not is_cell(pattern):
        patterns *= len(replacements)
    elif len(patterns) not in (1, len(replacements)):
        raise OctaveError("regexprep: inconsistent cell array dimensions")
    steps = [(_search(who, p, options), _string(r, who)) for p, r in zip(patterns, replacements)]

    def replace_all(item: Value) -> str:
        string = _string(item, who)
        for search, new in steps:
            string = _replace(search, string, new)
        return string

    return each_item(replace_all, value) if is_cell(value) else replace_all(value)


_TRANSLATIONS: dict[str, Callable[[str], str]] = {
    "escape": lambda string: re.sub(r"[][^$.?*+(){}|\\]", r"\\\g<0>", string),
    "wildcard": lambda string: string.replace(".", r"\.").replace("*", ".*").replace("?", "."),
}


@builtin("regexptranslate")
def regexptranslate(operation: Value, value: Value) -> Value:
    """pattern = regexptranslate ("escape", text)
    pattern = regexptranslate ("wildcard", text)

    Make a regular expression that matches text literally, or as a file name with * and ?.

    Example: regexptranslate ("wildcard", "*.m")
    """
    name = text(operation, "regexptranslate: operation OP must be a string").lower()
    if name not in _TRANSLATIONS:
        raise OctaveError("regexptranslate: invalid operation OP")

    def translated(item: Value) -> str:
        return _TRANSLATIONS[name](_string(item, "regexptranslate"))

    return each_item(translated, value) if is_cell(value) else translated(value)
