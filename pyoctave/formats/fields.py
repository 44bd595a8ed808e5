"""How a line of a text table divides into fields, and what number a field holds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from pyoctave.values.model import NA

# What stands in a field. A DOUBTFUL one is meant as a number, but does not say which.
NUMBER, EMPTY, ABSENT, TEXT, DOUBTFUL = range(5)

BLANKS = ""  # the separator that is any run of white space
BLANKS_OR_COMMA = "blanks or comma"

_REAL = r"(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?"
_PART = rf"(?:{_REAL}|[Ii]nf|NaN|NA)"
_COMPLEX = rf"([-+]?{_PART}(?=\s*[-+]))?\s*([-+]?)\s*({_PART})[ijIJ]"
_GROUPED = r"[-+]?[1-9]\d{0,2}([,.' ])\d{3}(?:\1\d{3})*(?:(?!\1)([,.])\d*)?"
_DECIMAL_COMMA = r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?"
_EITHER_MARK = r"[-+]?[1-9]\d{0,2}[,.]\d{3}"
_MONEY = r"[-+]?(?:[$€£¥] ?[-+]?[\d,.' ]+|[\d,.' ]+[$€£¥-])|\([\d,.]+\)"


class Dialect(NamedTuple):
    separator: str  # each of these characters ends a field; or BLANKS, or BLANKS_OR_COMMA
    decimal: str = "."  # "" where the table does not show which mark it uses

    def split(self, line: str) -> list[str]:
        separator = self.separator
        if '"' in line:
            return _split_quoted(line, separator)
        if len(separator) == 1:
            return line.split(separator)
        if separator == BLANKS:
            return line.split()
        return re.split(_boundary(separator), line.strip(" "))


def _boundary(separator: str) -> str:
    named = {BLANKS: r"\s+", BLANKS_OR_COMMA: r"\s*,\s*|\s+"}
    return named.get(separator) or f"[{re.escape(separator)}]"


@lru_cache
def _field_pattern(separator: str) -> re.Pattern[str]:
    boundary = _boundary(separator)
    return re.compile(rf'(?: *"((?:[^"]|"")*)" *?|(.*?))(?:{boundary}|(\Z))')


def _split_quoted(line: str, separator: str) -> list[str]:
    fields = []
    for found in _field_pattern(separator).finditer(line.strip(" ")):
        quoted, plain, end = found.groups()
        fields.append(plain if quoted is None else quoted.replace('""', '"'))
        if end is not None:
            break
    return fields


def _real(word: str) -> float:
    if word.lstrip("+-") == "NA":
        return NA
    return float(word.replace("d", "e").replace("D", "e"))


@lru_cache(maxsize=1 << 14)
def parse(field: str, decimal: str) -> tuple[int, complex]:
    """A field's kind and number. Text that starts with its only number, such as "3rd", has that
    number too; other text has NaN.
    """
    field, nothing = field.strip(), float("nan")
    if not field:
        return EMPTY, nothing
    if field[0].isalpha() and field[0] not in "iInN":
        return TEXT, nothing
    if decimal != "." and re.fullmatch(_EITHER_MARK, field):
        mark = field[-4]
        if (mark, decimal) in ((".", ","), (",", "")):
            return DOUBTFUL, nothing
        return NUMBER, float(field.replace(",", "."))
    if re.fullmatch(rf"[-+]?(?:{_REAL}|NA|(?i:inf|infinity|nan))", field):
        return NUMBER, _real(field)
    if grouped := re.fullmatch(_GROUPED, field):
        return NUMBER, float(field.replace(grouped[1], "").replace(",", "."))
    if re.fullmatch(_DECIMAL_COMMA, field):
        return NUMBER, float(field.replace(",", "."))
    if parts := re.fullmatch(_COMPLEX, field):
        return NUMBER, complex(_real(parts[1] or "0"), _real(parts[2] + parts[3]))
    if re.fullmatch(_MONEY, field) and re.search(r"\d", field):
        return DOUBTFUL, nothing
    leading = re.fullmatch(rf"([-+]?{_REAL})(?![ijIJ])\D*", field)
    return TEXT, _real(leading[1]) if leading else nothing


def _decimal_mark(fields: Sequence[str], separator: str) -> str:
    """The mark that most of the numbers show; "1,234" and "1.234" show none."""
    shown: Counter[str] = Counter()
    for field in fields:
        if re.fullmatch(_EITHER_MARK, field):
            shown[field[-4] + "?"] += 1
        elif grouped := re.fullmatch(_GROUPED, field):
            shown[grouped[2] or {",": ".", ".": ","}.get(grouped[1], "")] += 1
        elif re.fullmatch(_DECIMAL_COMMA, field):
            shown[","] += 1
        elif "." in field and re.fullmatch(f"[-+]?{_REAL}", field):
            shown["."] += 1
    if shown[","] or shown["."]:
        return "," if shown[","] > shown["."] else "."
    return "," if separator == ";" and shown[",?"] else ""


def _trial(lines: Sequence[str], separator: str) -> tuple[tuple[int, bool], Dialect]:
    """How well a separator fits: the characters that are in numbers, and whether rows match."""
    rows = [list(map(str.strip, Dialect(separator).split(line))) for line in lines]
    dialect = Dialect(separator, _decimal_mark(list(chain.from_iterable(rows)), separator))
    covered = wordy = mixed = 0
    for line, row in zip(lines, rows):
        kinds = [parse(field, dialect.decimal)[0] for field in row]
        numbers = "".join(field for field, kind in zip(row, kinds) if kind in (NUMBER, DOUBTFUL))
        # Alone on its line, "1,5" or "1 500" is two numbers.
        if len(row) - kinds.count(EMPTY) > 1 or '"' in line or not re.search("[, ]", numbers):
            covered += len(numbers) - numbers.count(" ")
        wordy += TEXT in kinds and bool(re.search("[,;\t]", line))
        mixed += 0 < kinds.count(TEXT) <= kinds.count(NUMBER) and "," in line
    is_regular = len({len(row) for row in rows[len(rows) // 4 :]}) == 1
    # Blanks inside the text of another kind of table do not make columns.
    if separator in (BLANKS, BLANKS_OR_COMMA) and 2 * wordy > len(lines):
        commas_in_text = any(parse(field, "")[0] == TEXT and "," in field for field in rows[-1])
        if commas_in_text or not is_regular or len(lines) == 1 or re.search("[;\t]", lines[-1]):
            covered = -1
    if separator == BLANKS_OR_COMMA and mixed:
        covered = -1
    return (covered, is_regular), dialect


def detect_dialect(lines: Sequence[str], separators: Sequence[str], asked: str | None) -> Dialect:
    """The separator under which the most of these lines is numbers. The first of equals wins, and
    one that was asked for gives way only to one that makes more numbers.
    """
    sample = "\n".join(lines)
    present = [mark for mark in separators if len(mark) != 1 or mark in sample + ","]
    if any(mark in sample for mark in ",;\t "):
        present = [mark for mark in present if mark != ":"]
    fit, best = max((_trial(lines, mark) for mark in present), key=lambda trial: trial[0])
    if asked is None or asked == best.separator:
        return best
    own_fit, own = _trial(lines, asked)
    return own if own_fit[0] >= fit[0] else best
