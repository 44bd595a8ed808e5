"""What `print` may do to a figure that has been drawn."""

from __future__ import annotations

import io
import struct
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import Collection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from PIL import Image

from pyoctave.values.model import Array

_LUMINANCE = np.array([0.299, 0.587, 0.114])
_COLORS = {
    Collection: ("facecolor", "edgecolor"),
    Line2D: ("markeredgecolor", "markerfacecolor", "color"),
    Patch: ("facecolor", "edgecolor"),
    Text: ("color",),
}


class Printing(NamedTuple):
    page: Array | None = None  # left, bottom, width and height, in inches from the figure's corner
    is_tight: bool = False  # cropped to what is drawn
    is_grey: bool = False
    is_clear: bool = False  # with no background
    has_preview: bool = False


def _grey(colors: Array) -> Array:
    greys = colors.copy()
    greys[..., :3] = (colors[..., :3] @ _LUMINANCE)[..., None]
    return greys


def turn_grey(target: Figure) -> None:
    artists: list[Any] = target.findobj()
    artists += [each.get_bbox_patch() for each in artists if isinstance(each, Text)]
    for artist in artists:
        if isinstance(artist, AxesImage | Collection) and artist.get_array() is not None:
            artist.set_array(_grey(np.asarray(artist.get_array())))
            continue
        for name in next(
            (names for kind, names in _COLORS.items() if isinstance(artist, kind)), ()
        ):
            if len(greys := _grey(to_rgba_array(getattr(artist, f"get_{name}")())).clip(0, 1)):
                artist.set(**{name: greys if isinstance(artist, Collection) else tuple(greys[0])})


def with_preview(postscript: bytes, picture: bytes) -> bytes:
    """An EPS file that also holds a TIFF, with the header of Adobe's EPSF specification."""
    tiff, start = io.BytesIO(), 30
    Image.open(io.BytesIO(picture)).convert("RGB").save(tiff, "tiff")
    parts = (start, len(postscript), 0, 0, start + len(postscript), len(tiff.getvalue()))
    return struct.pack("<7IH", 0xC6D3D0C5, *parts, 0xFFFF) + postscript + tiff.getvalue()
