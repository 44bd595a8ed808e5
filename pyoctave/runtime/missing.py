"""The functions that Octave has and pyoctave lacks, so that calling one says just that."""

from __future__ import annotations

NAMES = frozenset("""javaObject javaMethod mex mkoctfile""".split())


def note_on(name: str) -> str:
    """What to add to the message for an undefined name."""
    return f"\n\nOctave has the function '{name}', but pyoctave does not." if name in NAMES else ""
