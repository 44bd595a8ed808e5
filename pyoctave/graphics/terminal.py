"""Escape sequences that show a PNG in the terminals that can."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Callable, Mapping

_KITTY_CHUNK = 4096  # the most that the protocol allows in one sequence


def _kitty(png: bytes) -> bytes:
    data = b64encode(png)
    sequences = []
    for start in range(0, len(data), _KITTY_CHUNK):
        keys = b"" if start else b"a=T,f=100,q=2,"
        end = start + _KITTY_CHUNK
        sequences.append(b"\033_G%sm=%d;%s\033\\" % (keys, end < len(data), data[start:end]))
    return b"".join(sequences) + b"\n"


def _iterm(png: bytes) -> bytes:
    return b"\033]1337;File=inline=1;size=%d:%s\a\n" % (len(png), b64encode(png))


_PROTOCOLS = {
    "xterm-kitty": _kitty,
    "xterm-ghostty": _kitty,
    "ghostty": _kitty,
    "iTerm.app": _iterm,
    "iTerm2": _iterm,
    "WezTerm": _iterm,
    "mintty": _iterm,
}


def image_protocol(environment: Mapping[str, str]) -> Callable[[bytes], bytes] | None:
    """The encoder for the terminal that the environment names. Multiplexers swallow images."""
    if "TMUX" in environment or "STY" in environment:
        return None
    names = (environment.get(name, "") for name in ("TERM", "TERM_PROGRAM", "LC_TERMINAL"))
    return next((_PROTOCOLS[name] for name in names if name in _PROTOCOLS), None)
