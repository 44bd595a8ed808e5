"""Backslash escapes in text that was not double-quoted."""

from __future__ import annotations

import re

from pyoctave.errors import warn

ESCAPES = dict(zip("abfnrtv\\'\"", "\a\b\f\n\r\t\v\\'\""))


def replace_escapes(text: str) -> str:
    if "\\" not in text:
        return text
    return re.sub(r"(?s)\\([0-7]{1,3}|x[0-9a-fA-F]{0,2}|.)", _character, text)


def _character(match: re.Match[str]) -> str:
    escape = match[1]
    if escape in ESCAPES:
        return ESCAPES[escape]
    if escape[0] in "01234567":
        return chr(int(escape, 8) % 256)
    if escape == "x":
        warn("malformed hex escape sequence '\\x' -- converting to '\\0'")
    if escape[0] == "x":
        return chr(int(escape[1:] or "0", 16))
    if escape != "$":
        warn(f"unrecognized escape sequence '\\{escape}' -- converting to '{escape}'")
    return escape
