"""Contour levels and lines."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

import numpy as np

from pyoctave.graphics.geometry import grid_points
from pyoctave.graphics.model import Graphic
from pyoctave.values.model import Array

DEFAULT_LEVELS = 10


def even_levels(z: Array, count: int) -> Array:
    """Levels that divide the range of the data evenly, without its two ends."""
    finite = z[np.isfinite(z)]
    if not finite.size:
        return np.zeros(0)
    return np.linspace(finite.min(), finite.max(), max(count, 0) + 2)[1:-1]


def contour_levels(contour: Graphic) -> Array:
    if contour.is_manual("levellist"):
        return np.unique(contour.numbers("levellist"))
    z = contour.numbers("zdata")
    z = z[np.isfinite(z)]
    if not z.size:
        return z
    if contour.is_manual("levelstep"):
        step = contour["levelstep"]
        return np.arange(np.ceil(z.min() / step), np.floor(z.max() / step) + 1) * step
    levels = even_levels(z, DEFAULT_LEVELS)
    return np.append(z.min(), levels) if contour.is_on("fill") else levels


def level_lines(grid: Array, levels: Array) -> list[tuple[float, Array]]:
    """Each line with its level, as rows of x and y, in Octave's order and direction."""
    if min(grid.shape[:2]) < 2:
        return []
    grid = np.ascontiguousarray(grid)
    heights = np.where(
        np.isfinite(grid[..., 0] + grid[..., 1] + grid[..., 2]), grid[..., 2], np.nan
    )
    corners = (heights[:-1, :-1], heights[:-1, 1:], heights[1:, 1:], heights[1:, :-1])
    lowest, highest = reduce(np.minimum, corners), reduce(np.maximum, corners)
    return [
        (level, line)
        for level in levels.tolist()
        for line in _lines_at(grid, level, np.flatnonzero((lowest < level) & (highest >= level)))
    ]


def _lines_at(grid: Array, level: float, cells: Array) -> list[Array]:
    """Marching squares. A cell's sides count 0 to 3: first row, last column, last row, first."""
    (rows, columns), nodes = grid.shape[:2], grid.reshape(-1, 3)
    offsets = np.array([0, 1, columns + 1, columns, 0])
    origins = cells + cells // (columns - 1)
    which, side = np.nonzero(np.diff(nodes[origins[:, None] + offsets, 2] >= level))
    cell = origins[which]
    row, column = np.divmod(cell, columns)
    # Each crossing is listed once for each of its cells, so that neighbours in the list share one.
    partner = np.arange(side.size) ^ 1
    first, second = np.sort([cell + offsets[side], cell + offsets[side + 1]], axis=0)
    edge = 2 * first + side % 2
    twin = np.full(side.size, -1)
    by_edge = np.argsort(edge, kind="stable")
    shared = np.flatnonzero(np.diff(edge[by_edge]) == 0)
    twin[by_edge[shared]], twin[by_edge[shared + 1]] = by_edge[shared + 1], by_edge[shared]

    start, end = nodes[first], nodes[second]
    found = start + (level - start[:, 2:]) / (end - start)[:, 2:] * (end - start)
    on_border = np.choose(side, [row == 0, column == columns - 2, row == rows - 2, column == 0])
    rank = np.where(on_border, side % 2, np.where(twin < 0, 2, 3))
    order = np.lexsort(
        (np.where(rank == 0, side, -side), cell, np.where(rank == 0, column, 0), rank)
    )
    return [found[path, :2] for path in _walks(order.tolist(), partner.tolist(), twin.tolist())]


def _walks(starts: list[int], partner: list[int], twin: list[int]) -> Iterator[list[int]]:
    """Follow crossings through a cell to their partner, and on to its twin in the next cell."""
    seen: set[int] = set()
    for place in starts:
        path = [place]
        while place >= 0 and place not in seen:
            seen.update((place, partner[place]))
            path.append(partner[place])
            place = twin[partner[place]]
        if len(path) > 1:
            yield path


def contour_matrix(grid: Array, levels: Array) -> Array:
    """The lines side by side, each after a column with its level and its number of points."""
    parts = [np.vstack([(level, len(line)), line]) for level, line in level_lines(grid, levels)]
    return np.concatenate(parts).T if parts else np.zeros((2, 0))


def matrix_of(contour: Graphic) -> Array:
    return contour_matrix(grid_points(contour), contour_levels(contour))
