"""What `load`, `dlmread` and `readmatrix` each make of a text table."""

from __future__ import annotations

from typing import IO

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.formats.fields import (
    BLANKS,
    BLANKS_OR_COMMA,
    DOUBTFUL,
    EMPTY,
    NUMBER,
    TEXT,
)
from pyoctave.formats.table import Table, read_table
from pyoctave.values.model import Array

# Octave's `load` takes any mix of blanks and commas. It cannot misplace a number by merging tabs,
# for its rows must all be as long.
_LOAD_SEPARATORS = (",", ";", BLANKS, "\t", "|", BLANKS_OR_COMMA)


def strict_matrix(stream: IO[bytes], name: str) -> Array:
    """The table under any heading, which must be a full rectangle of numbers."""
    table = read_table(stream, "load", name, separators=_LOAD_SEPARATORS, comments=True)
    table.trim()
    if not table.kinds.any() and table.kinds.size:
        return table.numbers
    if not table.has_numbers():
        _require_separated(table)
        raise OctaveError(f"load: unable to determine file format of '{name}'")
    table.keep(slice(_heading(table), None))
    table.trim()
    kinds = table.kinds
    table.refuse(kinds >= TEXT)
    if not kinds.any():
        return table.numbers
    lengths = (kinds == NUMBER).sum(axis=1)
    usual = int(np.bincount(lengths[:1].tolist() + lengths.tolist()).argmax())
    used = (kinds == NUMBER).any(axis=0)
    table.refuse((kinds == EMPTY) & used, "; readmatrix reads an empty field as NaN")
    if (lengths != usual).any():
        row = int((lengths != usual).argmax())
        numbers = table.numbers[row, kinds[row] == NUMBER][:8].real
        found = " ".join(f"{number:.10g}" for number in numbers)
        count = f"{lengths[row]} number{'s' * int(lengths[row] != 1)}"
        raise table.fault(row, f"this row has {count} ({found}) where others have {usual}")
    return table.numbers[:, used]


def _heading(table: Table) -> int:
    """The rows to pass over: none if that would leave nothing, so that the text gets reported."""
    count = table.heading_rows()
    return count if count < len(table.kinds) else 0


def _require_separated(table: Table) -> None:
    """Rows of digits with no number among them have a separator that was not recognised."""
    kinds = table.kinds
    if not kinds.size or (kinds == NUMBER).any():
        return
    for row in np.flatnonzero(kinds[:10, 0] == TEXT).tolist():
        if table.field(row, 0).lstrip("+-[('")[:1].isdigit():
            wrong = kinds == TEXT
            wrong[:row] = False
            table.refuse(wrong)


def filled_matrix(table: Table, empty: complex | None) -> Array:
    """Every row and column, with `empty` where there is no number. Without it, that is 0, and
    text among the numbers of a column is an error.
    """
    if not table.kinds.any():
        return table.numbers
    kinds, numbers = table.kinds, table.numbers
    table.refuse(kinds == DOUBTFUL)
    if empty is None:
        _require_separated(table)
        advice = '; dlmread (file, "emptyvalue", NaN) reads such a field as NaN'
        table.refuse(table.stray_text(table.heading_rows(numbered_names=True)), advice)
    gaps = kinds != NUMBER
    gaps &= np.isnan(numbers)
    numbers[gaps] = empty or 0
    return numbers


def matrix_with_gaps(table: Table, find_heading: bool) -> Array:
    """The table under any heading, with NaN where there is no number."""
    table.trim()
    if find_heading and (table.kinds == NUMBER).any():
        table.keep(slice(_heading(table), None))
        table.fit_width()
    _require_separated(table)
    table.refuse(table.kinds == DOUBTFUL)
    if table.kinds.any():
        table.numbers[table.kinds != NUMBER] = np.nan
    return table.numbers
