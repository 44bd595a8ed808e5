"""Read a file of any kind that pyoctave knows, with the text around a table."""

from __future__ import annotations

import io
import math
import os
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from pyoctave.display.escapes import replace_escapes
from pyoctave.errors import unsupported
from pyoctave.formats.fields import BLANKS, DOUBTFUL, NUMBER, TEXT
from pyoctave.formats.table import Table, read_table
from pyoctave.library.files.tables import table_file
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integer, text
from pyoctave.values.convert import cell, cell_column, from_unicode, simplify
from pyoctave.values.model import NA, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_IMAGES = ".bmp .gif .ico .jp2 .jpeg .jpg .pbm .pcx .pgm .png .pnm .ppm .tif .tiff .webp"
_SOUND_AND_VIDEO = ".au .avi .flac .mp3 .ogg .snd .wav"


@builtin("importdata")
def importdata(
    file: Value, delimiter: Value = "", header_rows: Value = -1.0, *, session: Interpreter
) -> Value:
    """data = importdata (file)
    [data, delimiter, header_rows] = importdata (file, delimiter, header_rows)

    Read an image, a MAT file or a text table. A table of numbers alone gives a matrix. One with
    text gives a struct with `data`, `textdata`, and `colheaders` or `rowheaders`; a field with no
    number becomes NA.

    Example: table = importdata ("houses.csv"); table.data
    """
    name = text(file, "importdata: FNAME must be a string")
    asked = replace_escapes(text(delimiter, "importdata: DELIMITER must be a single character"))
    skipped = integer(header_rows, "importdata: HEADER_ROWS must be an integer >= 0")
    extension = os.path.splitext(name)[1].lower()
    if extension in _SOUND_AND_VIDEO.split():
        raise unsupported("importdata", f"reading a {extension} file")
    if extension in _IMAGES.split():
        image, colours, alpha = session.call("imread", name, nargout=3)
        extras = np.size(colours) or np.size(alpha)
        return (
            {"cdata": image, "colormap": colours, "alpha": alpha} if extras else image,
            math.nan,
            0,
        )
    if extension == ".mat":
        loaded = session.call("load", name)
        is_single = type(loaded) is dict and len(loaded) == 1
        return next(iter(loaded.values())) if is_single else loaded, math.nan, 0
    with table_file(session, name, "importdata") as (stream, _):
        mark = BLANKS if asked == " " else asked or None
        table = read_table(stream, "importdata", name, asked=mark, skipped=max(skipped, 0))
        table.trim()
        count = _header_length(table, skipped)
        if not asked and _is_prose(table):
            count = None
        stream.seek(0)
        with io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape") as lines:
            header = [from_unicode(line.rstrip("\n")) for line in islice(lines, count)]
    if count is None:
        found = list(filter(None, header))
        return cell_column(found) if found else cell([]), "", len(found)
    separator = table.dialect.separator or " " * (table.kinds.shape[1] > 1)
    return _contents(table, header), asked or separator * (table.kinds.shape[1] > 1), len(header)


def _header_length(table: Table, skipped: int) -> int | None:
    """Drop the heading from the table, and count the lines above the rest: None if none is left."""
    if skipped < 0:
        table.keep(slice(table.heading_rows(numbered_names=True), None))
    if not table.has_numbers():
        return None
    table.fit_width()
    return skipped if skipped >= 0 else int(table.line_numbers[0]) - 1


def _is_prose(table: Table) -> bool:
    """Whether every line has text and at most one number, as in a list of names with labels."""
    return bool(
        ((table.kinds == TEXT).any(axis=1) & ((table.kinds == NUMBER).sum(axis=1) < 2)).all()
    )


def _contents(table: Table, header: list[str]) -> Value:
    kinds, numbers = table.kinds, table.numbers
    table.refuse(kinds == DOUBTFUL)
    table.refuse(
        table.stray_text(table.heading_rows(numbered_names=True)),
        "; readmatrix reads such a field as NaN",
    )
    numbers[kinds != NUMBER] = NA
    labels = int((kinds == NUMBER).any(axis=0).argmax())  # the columns of text on the left
    words = [from_unicode(table.field(row, column)) for column, row in np.argwhere(kinds.T == TEXT)]
    if not any(header) and not words:
        return numbers[:, labels:]
    contents = {"data": simplify(numbers[:, labels:]), "textdata": cell_column(header + words)}
    names = [name.strip() for name in table.dialect.split(header[-1])] if header else []
    if labels == 1 and words:
        contents["rowheaders"] = cell_column(words[: len(kinds)])
    if len(names) == kinds.shape[1] - labels or (labels > 1 and len(names) == kinds.shape[1]):
        contents["colheaders"] = cell(names)
    return contents
