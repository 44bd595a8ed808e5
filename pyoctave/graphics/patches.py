"""A patch is given either by columns of coordinates or by faces and vertices.

Only the form that was set last is stored, and the other is worked out from it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pyoctave.graphics.model import Graphic
from pyoctave.values.convert import doubles, simplify
from pyoctave.values.model import EMPTY, Array, Value

COLUMN_FORM = ("xdata", "ydata", "zdata", "cdata")
VERTEX_FORM = ("faces", "vertices", "facevertexcdata")


class Mesh(NamedTuple):
    vertices: Array  # a row of x, y and z for each
    faces: Array  # a row of vertex numbers for each, from 0; a short face repeats its last
    colors: Array  # a value or an RGB row for the whole, for each face or for each vertex


def _as_columns(value: Value) -> Array:
    data = doubles(value)
    return data.T if data.ndim == 2 and len(data) == 1 else data


def _vertex_form(patch: Graphic) -> dict[str, Array]:
    if not any(name in patch.values for name in COLUMN_FORM):
        return {name: doubles(patch[name]) for name in VERTEX_FORM}
    x, y, z = (_as_columns(patch[name]) for name in COLUMN_FORM[:3])
    colors = doubles(patch["cdata"])
    if x.shape != y.shape or x.ndim > 2:
        x = y = EMPTY
    coordinates = [x, y, z] if z.size and z.shape == x.shape else [x, y]
    return {
        "faces": np.arange(1.0, x.size + 1).reshape(x.shape[1], len(x)),
        "vertices": np.column_stack([each.ravel(order="F") for each in coordinates]),
        "facevertexcdata": colors.reshape(-1, 3 if colors.shape[2:] == (3,) else 1, order="F"),
    }


def patch_mesh(patch: Graphic) -> Mesh:
    form = _vertex_form(patch)
    given, faces = form["vertices"][:, :3], form["faces"] - 1
    vertices = np.zeros((len(given), 3))
    vertices[:, : given.shape[1]] = given
    last = np.maximum.accumulate(np.where(np.isnan(faces), 0, np.arange(faces.shape[1])), axis=1)
    faces = np.take_along_axis(faces, last, axis=1)
    faces = faces[((faces >= 0) & (faces < len(vertices))).all(axis=1)].astype(int)
    colors = form["facevertexcdata"]
    return Mesh(vertices, faces, colors if colors.shape[1:] == (3,) else colors.reshape(-1, 1))


def _column_form(patch: Graphic) -> dict[str, Array]:
    if not any(name in patch.values for name in VERTEX_FORM):
        return {name: doubles(patch[name]) for name in COLUMN_FORM}
    vertices, faces, colors = patch_mesh(patch)
    x, y, z = vertices[faces].T
    by_vertex = len(colors) == len(vertices) != len(faces)
    cdata = colors[faces.T] if by_vertex else colors[None]
    return {
        "xdata": x,
        "ydata": y,
        "zdata": z if doubles(patch["vertices"]).shape[1] > 2 else EMPTY,
        "cdata": cdata if colors.size else EMPTY,
    }


def patch_data(patch: Graphic, name: str) -> Value:
    data = (_column_form if name in COLUMN_FORM else _vertex_form)(patch)[name]
    return simplify(data) if data.size else EMPTY


def set_patch_data(patch: Graphic, name: str, value: Value) -> None:
    form, other = (COLUMN_FORM, VERTEX_FORM) if name in COLUMN_FORM else (VERTEX_FORM, COLUMN_FORM)
    if any(stale in patch.values for stale in other):
        converted = {each: patch_data(patch, each) for each in form}
        patch.values = {key: kept for key, kept in patch.values.items() if key not in other}
        patch.values.update(converted)
    patch.update(**{name: value})
