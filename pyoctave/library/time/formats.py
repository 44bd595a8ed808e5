"""Dates as text in the formats of `datestr` and `datevec`, such as "dd-mmm-yyyy HH:MM"."""

from __future__ import annotations

import re
import time
from functools import lru_cache

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.library.time.gregorian import DAYS, MONTHS, day_number, day_of_week
from pyoctave.library.time.patterns import Fields, scanned, written
from pyoctave.values.arguments import integer, number, text, texts
from pyoctave.values.kinds import is_char, is_empty
from pyoctave.values.model import Array, Value

_NUMBERED = [
    "dd-mmm-yyyy HH:MM:SS",
    "dd-mmm-yyyy",
    "mm/dd/yy",
    "mmm",
    "m",
    "mm",
    "mm/dd",
    "dd",
    "ddd",
    "d",
    "yyyy",
    "yy",
    "mmmyy",
    "HH:MM:SS",
    "HH:MM:SS PM",
    "HH:MM",
    "HH:MM PM",
    "QQ-YY",
    "QQ",
    "dd/mm",
    "dd/mm/yy",
    "mmm.dd,yyyy HH:MM:SS",
    "mmm.dd,yyyy",
    "mm/dd/yyyy",
    "dd/mm/yyyy",
    "yy/mm/dd",
    "yyyy/mm/dd",
    "QQ-YYYY",
    "mmmyyyy",
    "yyyy-mm-dd",
    "yyyymmddTHHMMSS",
    "yyyy-mm-dd HH:MM:SS",
]

# The directive for each symbol. %f is milliseconds; %J and %K are a month's and a day's initial.
_SYMBOLS = {
    "[Yy]{4}": "%Y",
    "[Yy]{2}": "%y",
    "mmmm": "%B",
    "mmm": "%b",
    "mm": "%m",
    "m": "%J",
    "[Dd]{4}": "%A",
    "[Dd]{3}": "%a",
    "[Dd]{2}": "%d",
    "[Dd]": "%K",
    "HH": "%H",
    "MM": "%M",
    "[Ss]{2}": "%S",
    "FFF": "%f",
    "[AP]M": "%p",
    "QQ": "Q%q",
    "%": "%%",
}

# What is tried, in order, on text that comes without a format.
_DATES = [
    "dd-mmm-yyyy",
    "mm/dd/yy",
    "mm/dd/yyyy",
    "yyyy-mm-dd",
    "yyyy/mm/dd",
    "mmmyy",
    "mmm.dd,yyyy",
    "dd.mmm.yyyy",
    "mmm.dd.yyyy",
    "mmm-dd-yyyy",
    "dd mmm yyyy",
    "mmm dd yyyy",
    "mmm dd, yyyy",
]
_TIMES = ["HH:MM:SS", "HH:MM", "HH:MM:SS PM", "HH:MM PM", "HH:MM:SS.FFF"]
_GUESSES = [
    *_DATES,
    *_TIMES,
    *["mm/dd", "yyyy", "yyyy-mm", "yyyymmddTHHMMSS"],
    *[f"yyyy-mm-ddTHH:MM:SS{end}" for end in ("", "Z", ".FFF", ".FFFZ")],
    *[f"{date} {clock}" for clock in _TIMES for date in _DATES if not date.startswith("mmmy")],
]


def format_text(form: Value, who: str) -> str:
    """A format, given as text or by its number."""
    if is_char(form):
        return text(form, "")
    complaint = f"{who}: F must be a format string or a number from 0 to {len(_NUMBERED) - 1}"
    code = integer(form, complaint)
    if not 0 <= code < len(_NUMBERED):
        raise OctaveError(complaint)
    return _NUMBERED[code]


@lru_cache(256)
def _directives(form: str) -> str:
    replacements = list(_SYMBOLS.values())
    symbols = "|".join(f"({symbol})" for symbol in _SYMBOLS)
    pattern = re.sub(symbols, lambda found: replacements[(found.lastindex or 0) - 1], form)
    return pattern.replace("%H", "%l") if "%p" in pattern else pattern


def date_lines(vectors: Array, form: str) -> list[str]:
    """Each of these valid date vectors as text."""
    pattern, lines = _directives(form), []
    weekdays = day_of_week(day_number(*vectors.T[:3])).astype(int).tolist()
    for (*whole, seconds), weekday in zip(vectors.tolist(), weekdays):
        year, month, day, hour, minute = map(int, whole)
        second, milliseconds = divmod(round(seconds * 1000), 1000)
        own = {"%f": f"{milliseconds:03}", "%J": MONTHS[month - 1][0], "%K": DAYS[weekday][0]}
        fields = {"year": year - 1900, "mon": month - 1, "mday": day, "wday": weekday}
        fields |= {"hour": hour, "min": minute, "sec": second}
        pieces: list[str] = re.split("(%.)", pattern)
        lines.append(written("".join(own.get(piece, piece) for piece in pieces), fields))
    return lines


def _guessed(string: str, pivot: int) -> Fields:
    for form in _GUESSES:
        found = scanned(_directives(form), string.strip(), pivot)
        if found and found[1] == len(string.strip()):
            return found[0]
    raise OctaveError("datevec: none of the standard formats match the DATE string")


def _completed(fields: Fields) -> list[float]:
    """The date vector, with Octave's choices for the parts that the text leaves out."""
    this_year = {"year": time.localtime().tm_year - 1900}
    defaults = {
        "": this_year | {"mday": 1},
        "mon mday": this_year,
        "mon wday": this_year,
        "mon mday wday": this_year,
        "year mon": {"mday": 1},
        "year mon wday": {"mday": 1},
    }.get(" ".join(name for name in ("year", "mon", "mday", "wday") if name in fields), {})
    names = ("year", "mon", "mday", "hour", "min", "sec", "usec")
    year, month, day, hour, minute, second, micro = ((defaults | fields).get(n, 0) for n in names)
    if day > 28:  # 30 February is in March
        excess = day_number(year + 1900, month + 1, day) - day_number(year + 1900, month + 2, 0)
        month, day = (month + 1, excess) if excess > 0 else (month, day)
    return [year + 1900, month + 1, day, hour, minute, second + micro / 1e6]


def read_dates(strings: Value, form: Value | None = None, pivot: Value | None = None) -> Array:
    """A date vector for each string. A number in place of the format is the pivot year."""
    if form is not None and not is_char(form) and pivot is None:
        form, pivot = None, form
    first_year = time.localtime().tm_year - 50
    if pivot is not None and not is_empty(pivot):
        first_year = int(number(pivot, "datevec: P must be a year"))
    pattern = "" if form is None or is_empty(form) else _directives(format_text(form, "datevec"))
    vectors = []
    for string in texts(strings, "datevec: DATE must be a number, a string or a cell of strings"):
        if not pattern:
            fields = _guessed(string, first_year)
        elif found := scanned(pattern, string, first_year):
            fields = found[0]
        else:
            raise OctaveError("datevec: DATE not parsed correctly with given format")
        vectors.append(_completed(fields))
    return np.array(vectors, float).reshape(-1, 6)
