"""The names of Octave's own functions, so that calling one that pyoctave lacks says just that."""

from __future__ import annotations

import os
from functools import cache


@cache
def octave_names() -> dict[str, str]:
    """What Octave's `exist` gives for each."""
    with open(
        os.path.join(os.path.dirname(__file__), "octave_names.txt"), encoding="ascii"
    ) as file:
        return dict(line.split() for line in file)


def is_core(name: str) -> bool:
    """Whether Octave counts a function as built in, rather than as one of its files."""
    return octave_names().get(name) == "5"


def note_on(name: str) -> str:
    """What to add to the message for an undefined name."""
    known = name in octave_names()
    return f"\n\nOctave has the function '{name}', but pyoctave does not." if known else ""
