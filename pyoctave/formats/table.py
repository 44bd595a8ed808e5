"""The one reader of text tables. It says what stands in each field; callers decide what to allow.

The text is read a block at a time. A block of plain numbers goes through NumPy's reader, and any
other is split here and converted a column at a time.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice, repeat, zip_longest
from typing import IO, Any, NamedTuple

import numpy as np

from pyoctave.errors import OctaveError, warn
from pyoctave.formats.fields import (
    ABSENT,
    BLANKS,
    BLANKS_OR_COMMA,
    DOUBTFUL,
    EMPTY,
    NUMBER,
    TEXT,
    Dialect,
    detect_dialect,
    parse,
)
from pyoctave.values.convert import from_unicode
from pyoctave.values.model import Array

SEPARATORS = (",", ";", "\t", BLANKS, "|")

_BLOCK = 1 << 16  # characters
_LONGEST_HEADING = 1000  # rows
_SAMPLE = 12  # lines from each end of the first block, to tell the dialect by
_SAMPLE_LENGTH = 6000  # characters from each end, but for the first line
# A comment opens a line or follows a blank, and is not a spreadsheet's error such as #DIV/0!.
_COMMENT = r'(?m)(?:^[ \t]*|(?<=[ \t;])(?!.[;,"\t]))(?:%|#(?!N/A|[A-Z/0]+[!?]|#+[,;\t]\S)).*'
_RESPELLED = {"\u2212": "-", "\u2013": "-", "\ufeff": "", "\u2019": "'"}
_PLACEHOLDER = r"(?i)\W*|n/?a|null|none|missing|#[\w/]+[!?]?"
_AS_CSV = "save it as CSV"
_NOT_TEXT = {
    (b"\xff\xfe", b"\xfe\xff"): "is UTF-16 text; save it as UTF-8",
    (b"PK\3\4", b"\xd0\xcf\x11\xe0"): f"is a spreadsheet or an archive, not text; {_AS_CSV}",
    (b"\x1f\x8b",): "is compressed; unpack it first",
}


class Block(NamedTuple):
    numbers: Array
    kinds: Array
    line_numbers: Array
    lines: list[str]  # kept only if some field is not a number


class Table:
    """`numbers` has NaN where `kinds` says that there is no number. Blank lines have no row."""

    def __init__(self, who: str, name: str, dialect: Dialect, blocks: list[Block]) -> None:
        self.who, self.name, self.dialect = who, name, dialect
        height = sum(len(block.numbers) for block in blocks)
        width = max((block.numbers.shape[1] for block in blocks), default=0)
        dtype = np.result_type(float, *{block.numbers.dtype for block in blocks})
        self.numbers = np.empty((height, width), dtype, order="F")
        self.kinds = np.empty((height, width), np.uint8, order="F")
        self.line_numbers = np.empty(height, np.int64)
        self.lines: dict[int, str] = {}
        start = 0
        while blocks:
            block = blocks.pop(0)
            rows, columns = slice(start, start + len(block.numbers)), block.numbers.shape[1]
            self.numbers[rows, :columns], self.numbers[rows, columns:] = block.numbers, np.nan
            self.kinds[rows, :columns], self.kinds[rows, columns:] = block.kinds, ABSENT
            self.line_numbers[rows] = block.line_numbers
            self.lines.update(zip(block.line_numbers.tolist(), block.lines))
            start = rows.stop
        self.first_column = 0

    def keep(self, rows: slice | Array, columns: slice = slice(None)) -> None:
        self.numbers, self.kinds = self.numbers[rows, columns], self.kinds[rows, columns]
        self.line_numbers = self.line_numbers[rows]
        self.first_column += columns.start or 0

    def trim(self) -> None:
        """Drop the empty columns on the right, and the rows that hold only separators."""
        if not self.kinds.any():
            return
        filled = (self.kinds != EMPTY) & (self.kinds != ABSENT)
        used, kept = np.flatnonzero(filled.any(axis=0)), filled.any(axis=1)
        width = int(used[-1]) + 1 if used.size else 0
        self.keep(slice(None) if kept.all() else kept, slice(0, width))

    def has_numbers(self) -> bool:
        return bool((self.kinds == NUMBER).any() or (self.kinds == DOUBTFUL).any())

    def fit_width(self) -> None:
        """Drop the columns that no remaining row reaches."""
        if self.kinds.any():
            self.keep(slice(None), slice(0, int((self.kinds != ABSENT).any(axis=0).sum())))

    def field(self, row: int, column: int) -> str:
        """The text of a field that is not a number."""
        line = self.lines[int(self.line_numbers[row])]
        return self.dialect.split(line)[self.first_column + column].strip()

    def fault(self, row: int, what: str) -> OctaveError:
        return OctaveError(f"{self.who}: '{self.name}', line {self.line_numbers[row]}: {what}")

    def refuse(self, wrong: Array, advice: str = "") -> None:
        """Raise an error for the first field that a mask marks, if there is one."""
        if not wrong.any():
            return
        row = int(wrong.any(axis=1).argmax())
        column = int(wrong[row].argmax())
        place = f"in column {self.first_column + column + 1}"
        if self.kinds[row, column] in (EMPTY, ABSENT):
            raise self.fault(row, f"there is no number {place}{advice}")
        found = from_unicode(self.field(row, column)[:60])
        if self.kinds[row, column] == DOUBTFUL:
            advice = "; save the numbers without thousands separators, currency or accounting marks"
            raise self.fault(row, f"'{found}' {place} is not a plain number{advice}")
        raise self.fault(row, f"'{found}' {place} is not a number{advice}")

    def is_placeholder(self, row: int, column: int) -> bool:
        """Whether a text field is one of the usual marks for a missing number."""
        return bool(re.fullmatch(_PLACEHOLDER, self.field(row, column)))

    def heading_rows(self, numbered_names: bool = False) -> int:
        """How many rows at the top are a title or a header. With `numbered_names`, a row that
        starts with a name is one too, whatever follows: "country,2019,2020".
        """
        kinds, count = self.kinds, 0
        if not kinds.any():
            return 0
        body = kinds[(kinds == NUMBER).any(axis=1).argmax() :]
        body = body[len(body) // 2 :]
        numeric = (body == NUMBER).sum(axis=0) > (body == TEXT).sum(axis=0)
        width = (kinds[-1] != ABSENT).sum()
        for row, line in enumerate(kinds[:_LONGEST_HEADING]):
            words = np.flatnonzero(line == TEXT).tolist()
            names = [column for column in words if not self.is_placeholder(row, column)]
            numbers = (line == NUMBER) | (line == DOUBTFUL)
            misplaced, is_odd = int(numeric[names].sum()), (line != ABSENT).sum() != width
            if numbers.any() and not misplaced:
                break
            is_rule = bool(words) and not names and is_odd  # such as a line of dashes
            is_title = misplaced and is_odd and numbers.sum() < width
            is_named = misplaced and numbered_names and names[0] == 0
            if is_rule or is_title or is_named or misplaced > (numbers & numeric).sum():
                count = row + 1
        return count

    def stray_text(self, start: int) -> Array:
        """A mask of the text, from a row on, that stands in columns of numbers."""
        stray = self.kinds == TEXT
        stray[:start] = False
        for column in np.flatnonzero(stray.any(axis=0)).tolist():
            rows = np.flatnonzero(stray[:, column]).tolist()
            numbers = int((self.kinds[start:, column] == NUMBER).sum())
            words = {self.field(row, column) for row in rows[:200]}
            marks = all(re.fullmatch(_PLACEHOLDER, word) for word in words)
            labels = len(words) > 10 and 10 * len(rows) > numbers  # such as ticket numbers
            if not numbers or (not marks and (labels or len(rows) > numbers)):
                stray[:, column] = False
        return stray


def read_table(
    stream: IO[bytes],
    who: str,
    name: str,
    *,
    asked: str | None = None,
    separators: Sequence[str] = SEPARATORS,
    skipped: int = 0,
    comments: bool = False,
) -> Table:
    """Read the lines after the first `skipped`. `asked` is the separator that the caller names."""
    _require_text(stream.read(4096), who, name)
    stream.seek(0)
    text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape")
    line_number = 1 + sum(1 for _ in islice(text, skipped))
    dialect, blocks = None, []
    for piece in _pieces(text, comments):
        if dialect is None and piece.strip():
            piece = re.sub(r"\Asep=.\n", "\n", piece)  # a hint that spreadsheets write
            dialect = detect_dialect(_sample(piece), separators, asked)
            if dialect == (";", "") and (grouped := re.search(r"\b[1-9]\d*\.\d00\b", piece)):
                warn(
                    f"{who}: the point in '{grouped[0]}' in '{name}' is read as a decimal point; "
                    "if it groups thousands, save the file without that",
                    "pyoctave:ambiguous-number",
                )
        lines = _lines(piece, dialect.separator if dialect else BLANKS)
        if dialect and (block := _block(lines, dialect, line_number)):
            blocks.append(block)
        line_number += len(lines)
    text.detach()
    return Table(who, name, dialect or Dialect(","), blocks)


def _require_text(start: bytes, who: str, name: str) -> None:
    problem = next((why for marks, why in _NOT_TEXT.items() if start.startswith(marks)), "")
    if not problem and b"\0" in start:
        is_wide = not any(start[::2]) or not any(start[1::2])
        problem = "is UTF-16 text; save it as UTF-8" if is_wide else "is not text, or is corrupt"
    if problem:
        raise OctaveError(f"{who}: '{name}' {problem}")


def _pieces(text: IO[str], comments: bool) -> Iterator[str]:
    """Whole lines, a block at a time, with typeset characters made plain."""
    while piece := text.read(_BLOCK):
        piece += text.readline()
        if not piece.endswith("\n"):
            piece = piece.rstrip("\x1a") + "\n"
        if not piece.isascii():
            piece = re.sub(r"(?<=\d)[\xa0\u202f\u2009](?=\d{3}\b)", "'", piece)
            piece = piece.translate(str.maketrans(_RESPELLED))
        if comments and ("#" in piece or "%" in piece):
            piece = re.sub(_COMMENT, "", piece)
        yield piece


def _sample(piece: str) -> list[str]:
    lines = [line.rstrip("; ") for line in piece.split("\n") if line.strip()] or [""]
    count = max(1, min(_SAMPLE, _SAMPLE_LENGTH // (len(lines[-1]) + 1)))
    chosen = lines if len(lines) <= 2 * count else lines[:count] + lines[-count:]
    return [line[:_SAMPLE_LENGTH] for line in chosen]


def _lines(piece: str, separator: str) -> list[str]:
    """The lines, each without one separator at its end."""
    if ";" in piece and ";" not in separator:
        piece = re.sub(r"(?m)(?<=[\d. ]);[ \t]*$", "", piece)  # rows that end as in Octave code
    lines = piece.split("\n")[:-1]
    for mark in "," if separator == BLANKS_OR_COMMA else separator:
        lines = list(map(str.removesuffix, lines, repeat(mark)))
    return lines


def _block(lines: list[str], dialect: Dialect, line_number: int) -> Block | None:
    line_numbers = np.arange(line_number, line_number + len(lines))
    if not all(map(str.strip, lines)):
        line_numbers = line_numbers[[bool(line.strip()) for line in lines]]
        lines = list(filter(str.strip, lines))
    if not lines:
        return None
    numbers = _plain_numbers(lines, dialect)
    if numbers is not None:
        return Block(numbers, np.zeros((1, 1), np.uint8), line_numbers, [])
    columns = [_column(fields, dialect) for fields in zip_longest(*map(dialect.split, lines))]
    kinds, values = zip(*columns)
    return Block(np.array(values).T, np.array(kinds, np.uint8).T, line_numbers, lines)


def _plain_numbers(lines: list[str], dialect: Dialect) -> Array | None:
    if len(dialect.separator) > 1:
        return None
    if dialect.decimal == ",":
        if dialect.separator == "," or any("." in line for line in lines):
            return None
        lines = [line.replace(",", ".") for line in lines]
    try:
        separator = dialect.separator or None
        numbers = np.loadtxt(lines, delimiter=separator, comments=None, quotechar='"', ndmin=2)
    except (ValueError, TypeError):
        return None
    return numbers if len(numbers) == len(lines) else None


def _column(fields: Sequence[Any], dialect: Dialect) -> tuple[Array, Array]:
    """The kinds and numbers of one column. None stands where a line has ended."""
    try:
        joined = "".join(fields)
        if "_" not in joined and not (dialect.decimal == "," and "." in joined):
            numbers = np.fromiter(map(float, fields), float, len(fields))
            return np.zeros(len(fields), np.uint8), numbers
    except (ValueError, TypeError):
        pass
    read = [
        (ABSENT, np.nan) if field is None else parse(field, dialect.decimal) for field in fields
    ]
    kinds, values = zip(*read)
    return np.array(kinds, np.uint8), np.array(values)
