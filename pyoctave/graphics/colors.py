"""Colours by name, and line specifications such as "r--o"."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pyoctave.values.model import Array, Value

NAMED_COLORS = {
    "red": (1, 0, 0),
    "green": (0, 1, 0),
    "blue": (0, 0, 1),
    "cyan": (0, 1, 1),
    "magenta": (1, 0, 1),
    "yellow": (1, 1, 0),
    "black": (0, 0, 0),
    "k": (0, 0, 0),
    "white": (1, 1, 1),
}
COLOR_ORDER = np.array(
    [
        [0, 0.447, 0.741],
        [0.85, 0.325, 0.098],
        [0.929, 0.694, 0.125],
        [0.494, 0.184, 0.556],
        [0.466, 0.674, 0.188],
        [0.301, 0.745, 0.933],
        [0.635, 0.078, 0.184],
    ]
)
MARKERS = ("square", "diamond", "pentagram", "hexagram", *"+o*.xsd^v><ph_|")
LINE_STYLES = ("--", "-.", "-", ":")

# Longer words come first, so that "--" is not read as "-" twice, nor "red" as "r" and "d".
_SPEC_WORDS = sorted(
    [
        *((name, "color") for name in (*NAMED_COLORS, *"rgbcmyw")),
        *((name, "marker") for name in MARKERS),
        *((name, "style") for name in LINE_STYLES),
    ],
    key=lambda word: -len(word[0]),
)


def named_color(name: str) -> Array | None:
    """The RGB row for a colour's name, the start of one, or #RGB or #RRGGBB."""
    name = name.lower()
    if name[:1] == "#" and len(name) in (4, 7) and not name[1:].strip("0123456789abcdef"):
        digits = name[1:] if len(name) == 7 else "".join(digit * 2 for digit in name[1:])
        return np.array([list(bytes.fromhex(digits))]) / 255
    for known, color in NAMED_COLORS.items():
        if name and known.startswith(name):
            return np.array([color], float)
    return None


class LineSpec(NamedTuple):
    color: str = ""
    style: str = ""
    marker: str = ""
    label: str = ""

    def properties(self, color_name: str = "color") -> dict[str, Value]:
        """What the specification sets. A marker alone means that there is no line."""
        settings = {
            color_name: named_color(self.color),
            "linestyle": self.style or ("none" if self.marker else None),
            "marker": self.marker or None,
            "displayname": self.label or None,
        }
        return {name: value for name, value in settings.items() if value is not None}


@lru_cache(maxsize=256)
def line_spec(text: str) -> LineSpec | None:
    """The parts of a specification, or None if the text is not one."""
    parts = {}
    while text:
        if text[0] == ";" and ";" in text[1:]:
            parts["label"], _, text = text[1:].partition(";")
        elif text[0] == "@":  # older Octave's request for points, by default crosses
            parts.setdefault("marker", "+")
            text = text[1:]
        elif text[0] == " ":
            text = text[1:]
        else:
            for word, part in _SPEC_WORDS:
                if text[: len(word)].lower() == word:
                    parts[part], text = word, text[len(word) :]
                    break
            else:
                return None
    return LineSpec(**parts)
