"""Contour levels and lines."""

from __future__ import annotations

from typing import Any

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


def tracer(grid: Array) -> Any:
    """A ContourPy generator for a grid of points, or None if it has no cells."""
    from contourpy import contour_generator

    if min(grid.shape[:2]) < 2:
        return None
    x, y, z = np.moveaxis(grid, -1, 0)
    z = np.ma.masked_array(z, ~np.isfinite(grid).all(axis=-1))
    return contour_generator(
        x, y, z, line_type="Separate", fill_type="ChunkCombinedCode", corner_mask=False
    )


def level_lines(grid: Array, levels: Array) -> list[tuple[float, Array]]:
    """Each line with its level, as rows of x and y."""
    rows, columns = np.indices(grid.shape[:2], float)
    # A point exactly on a level counts as above it, which is the other way round in ContourPy.
    heights = np.where(np.isfinite(grid).all(axis=-1), -grid[..., 2], np.nan)
    generator = tracer(np.stack([columns, rows, heights], axis=-1))
    found = []
    for level in levels[np.isfinite(levels)].tolist() if generator else []:
        lines = [_oriented(line, grid.shape) for line in generator.lines(-level)]
        lines.sort(key=lambda ranked: ranked[0])
        found += [(level, _located(line, grid)) for _, line in lines]
    return found


def _oriented(line: Array, shape: tuple[int, ...]) -> tuple[tuple[float, ...], Array]:
    """A line in grid coordinates, from where Octave starts it, and its rank among the lines.

    Open lines start on the first or last row, or else column. Loops start in their first cell.
    """

    def rank(x: float, y: float) -> tuple[float, ...]:
        if y in (0, shape[0] - 1):
            return (0, x // 1, y)
        return (1, y // 1, x) if x in (0, shape[1] - 1) else (2, y // 1, x // 1)

    if len(line) > 3 and (line[0] == line[-1]).all():
        cells = np.floor((line[:-1] + line[1:]) / 2)
        first = int(np.lexsort(cells.T)[0])
        loop = np.roll(line[:-1], -first, axis=0)
        if loop[0, 0] > loop[1, 0]:
            loop = np.roll(loop[::-1], 2, axis=0)
        return (2, *cells[first, ::-1]), np.concatenate([loop, loop[:1]])
    start, end = rank(*line[0]), rank(*line[-1])
    return (start, line) if start <= end else (end, line[::-1])


def _located(line: Array, grid: Array) -> Array:
    """The x and y of points that lie on the edges of a grid's cells."""
    line = np.where(abs(line - line.round()) < 1e-12, line.round(), line)
    before, after = np.floor(line).astype(int), np.ceil(line).astype(int)
    start, end = (grid[place[:, 1], place[:, 0], :2] for place in (before, after))
    return start + (line - before).sum(axis=1, keepdims=True) * (end - start)


def contour_matrix(grid: Array, levels: Array) -> Array:
    """The lines side by side, each after a column with its level and its number of points."""
    parts = [np.vstack([(level, len(line)), line]) for level, line in level_lines(grid, levels)]
    return np.concatenate(parts).T if parts else np.zeros((2, 0))


def matrix_of(contour: Graphic) -> Array:
    return contour_matrix(grid_points(contour), contour_levels(contour))
