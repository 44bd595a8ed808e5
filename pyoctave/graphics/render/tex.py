r"""Labels in Octave's subset of TeX, such as \theta_1 and x^{2}, as Matplotlib text.

Any text can be drawn: what is not valid markup is shown as it was typed.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import Any

from matplotlib.mathtext import MathTextParser

from pyoctave.graphics.colors import named_color

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
    tau upsilon phi chi psi omega""".split()
_OTHERS = """vartheta ϑ varpi ϖ varsigma ς varphi φ varepsilon ε aleph ℵ wp ℘ Re ℜ Im ℑ partial ∂
    infty ∞ prime ′ nabla ∇ surd √ sqrt √ angle ∠ forall ∀ exists ∃ neg ¬ clubsuit ♣ diamondsuit ♢
    heartsuit ♡ spadesuit ♠ int ∫ sum ∑ prod ∏ pm ± cdot ⋅ times × ast ∗ circ ∘ deg ° bullet ∙
    div ÷ cap ∩ cup ∪ vee ∨ wedge ∧ otimes ⊗ oplus ⊕ oslash ⊘ leq ≤ geq ≥ subset ⊂ subseteq ⊆
    supset ⊃ supseteq ⊇ in ∈ notin ∉ ni ∋ mid ∣ equiv ≡ sim ∼ approx ≈ cong ≅ neq ≠ propto ∝ perp ⊥
    leftarrow ← Leftarrow ⇐ rightarrow → Rightarrow ⇒ leftrightarrow ↔ Leftrightarrow ⇔ uparrow ↑
    downarrow ↓ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ langle ⟨ rangle ⟩ ldots … dots … copyright ©
    hbar ℏ""".split()


def _greek(name: str, case: str) -> str:
    return unicodedata.lookup(f"GREEK {case} LETTER {name.replace('lambda', 'lamda').upper()}")


SYMBOLS = {
    **{name: _greek(name, "SMALL") for name in _GREEK},
    **{name.title(): _greek(name, "CAPITAL") for name in _GREEK},
    **dict(zip(_OTHERS[::2], _OTHERS[1::2])),
    **{character: character for character in "\\{}_^"},
    "newline": "\n",
}
_FONTS = {"bf": "mathbf", "it": "mathit", "sl": "mathit", "rm": ""}
_NAMES = "|".join(map(re.escape, sorted([*SYMBOLS, *_FONTS], key=len, reverse=True)))
_TOKEN = re.compile(rf"\\({_NAMES})|(.)", re.DOTALL)
_SETTING = re.compile(r"\\(color|fontsize|fontname)(?:\[rgb\])?\{([^{}]*)\}")
_MATH_ESCAPES = {" ": r"\ ", "\\": r"\backslash ", "^": "ˆ", "~": "∼", "'": "′"} | {
    character: "\\" + character for character in "{}_$%#"
}


class _Reader:
    """Runs of plain text stay text, and scripts and changes of font become mathtext."""

    def __init__(self, line: str) -> None:
        self.tokens = _TOKEN.findall(line)[::-1]
        self.pieces: list[tuple[bool, str]] = []  # whether it is mathtext, and the text

    def read(self) -> str:
        fonts = [""]
        while self.tokens:
            name, character = self.tokens.pop()
            if character in ("^", "_") and self.tokens:
                self._add_script(character, fonts[-1])
            elif character == "{":
                fonts.append(fonts[-1])
            elif character == "}":
                fonts = fonts[:-1] or [""]
            elif name in _FONTS:
                fonts[-1] = _FONTS[name]
            elif fonts[-1]:
                self.pieces.append((True, _math(SYMBOLS.get(name, character), fonts[-1])))
            else:
                self.pieces.append((False, SYMBOLS.get(name, character)))
        parts = (f"${text}$" if math else text.replace("$", r"\$") for math, text in self.pieces)
        return "".join(parts)

    def _add_script(self, mark: str, font: str) -> None:
        """A subscript and a superscript that follow each other share a piece, and so stack."""
        script = f"{mark}{{{self._argument(font)}}}"
        if len(self.tokens) > 1 and self.tokens[-1][1] == "_^".replace(mark, ""):
            script += f"{self.tokens.pop()[1]}{{{self._argument(font)}}}"
        self.pieces.append((True, script))

    def _argument(self, font: str) -> str:
        name, character = self.tokens.pop()
        if character != "{":
            return _math(SYMBOLS.get(name, character), font)
        inner = ""
        while self.tokens and self.tokens[-1][1] != "}":
            if self.tokens[-1][1] in ("^", "_") and len(self.tokens) > 1:
                inner += f"{{}}{self.tokens.pop()[1]}{{{self._argument(font)}}}"
            elif self.tokens[-1][0] in _FONTS:
                font = _FONTS[self.tokens.pop()[0]]
            else:
                inner += self._argument(font)
        del self.tokens[-1:]
        return inner


def _math(character: str, font: str) -> str:
    return rf"\{font or 'mathregular'}{{{{{_MATH_ESCAPES.get(character, character)}}}}}"


def literal(text: str) -> str:
    return text.replace("$", r"\$")


def _checked(markup: str, typed: str) -> str:
    if "$" in markup.replace(r"\$", ""):
        try:
            for line in markup.split("\n"):
                MathTextParser("path").parse(line)
        except (ValueError, RecursionError):
            return literal(typed)
    return markup


@lru_cache(maxsize=1024)
def markup(text: str, interpreter: str) -> str:
    """Text for Matplotlib, where a dollar that does not start mathtext has a backslash."""
    if interpreter == "none":
        return literal(text)
    if interpreter == "latex":
        return _checked(text.replace("$$", "$"), text)
    lines = _SETTING.sub("", text).replace(r"\newline", "\n").split("\n")
    try:
        return "\n".join(_checked(_Reader(line).read(), line) for line in lines)
    except RecursionError:
        return literal(text)


def settings(text: str) -> dict[str, Any]:
    r"""What \color, \fontsize and \fontname at the start of a label ask for."""
    found: dict[str, Any] = {}
    text = text.lstrip("{")
    while match := _SETTING.match(text):
        name, value = match.groups()
        text = text[match.end() :]
        numbers = [float(number) for number in re.findall(r"\d*\.?\d+", value)]
        if name == "fontname":
            found[name] = value
        elif name == "fontsize" and numbers and numbers[0]:
            found[name] = numbers[0]
        elif name == "color" and len(numbers) == 3 and max(numbers) <= 1:
            found[name] = numbers
        elif name == "color" and (color := named_color(value)) is not None:
            found[name] = color[0]
    return found
