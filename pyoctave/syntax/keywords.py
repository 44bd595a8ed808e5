"""The reserved words."""

from __future__ import annotations

# Each word that opens a block, and the word that closes no other block.
CLOSERS = {
    "if": "endif",
    "switch": "endswitch",
    "while": "endwhile",
    "for": "endfor",
    "parfor": "endparfor",
    "do": "until",
    "try": "end_try_catch",
    "unwind_protect": "end_unwind_protect",
    "spmd": "endspmd",
    "function": "endfunction",
    "arguments": "endarguments",
    "classdef": "endclassdef",
    "properties": "endproperties",
    "methods": "endmethods",
    "events": "endevents",
    "enumeration": "endenumeration",
}

# These open a block only in their place in a function or a class, and are names elsewhere.
SECTIONS = frozenset({"arguments", "properties", "methods", "events", "enumeration"})

# The words that divide a block, and the block that each belongs in.
DIVIDERS = {
    "elseif": "if",
    "else": "if",
    "case": "switch",
    "otherwise": "switch",
    "catch": "try",
    "unwind_protect_cleanup": "unwind_protect",
}

KEYWORDS = frozenset(
    {*CLOSERS, *CLOSERS.values(), *DIVIDERS} - SECTIONS
    | {"end", "break", "continue", "return", "global", "persistent", "__FILE__", "__LINE__"}
)
