"""Marsaglia and Tsang's ziggurat method (2000), with 256 layers, on a Mersenne Twister.

Each try, and each uniform number that a rejection needs, takes two 32-bit words. Nearly all tries
fall inside their layer and are handled as arrays; the rest are handled one by one.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from pyoctave.values.model import Array

LAYERS = 256
SCALE = 2.0**53


class Ziggurat:
    """For a falling density with this inverse, whose layers have this area and tail this start."""

    def __init__(
        self,
        density: Callable[[float], float],
        inverse: Callable[[float], float],
        start: float,
        area: float,
        signed: bool,
    ) -> None:
        self.density, self.start, self.signed = density, start, signed
        edges = [start]
        for _ in range(LAYERS - 2):
            edges.insert(0, inverse(area / edges[0] + density(edges[0])))
        self.heights = [1.0, *map(density, edges)]
        self.widths = np.array([area / density(start), *edges]) / SCALE
        inner = [start * density(start) / area, 0, *np.divide(edges[:-1], edges[1:])]
        self.limits = (np.array(inner) * SCALE).astype(np.int64)

    def draw(self, generator: Any, count: int) -> Array:
        """Takes no more words than the numbers need, so that the state afterwards is Octave's."""
        parts = [np.empty(0)]
        while count:
            parts.append(self._tries(generator, min(count, 1 << 16)))
            count -= parts[-1].size
        return np.concatenate(parts)

    def _tries(self, generator: Any, count: int) -> Array:
        words = generator.randint(2**32, size=(count, 2), dtype=np.uint32)
        bits = words.view("<i8")[:, 0] & (2 ** (53 + self.signed) - 1)
        sizes = bits >> self.signed
        layers = sizes & (LAYERS - 1)
        numbers = sizes * self.widths[layers]
        if self.signed:
            numbers *= 1 - 2 * (bits & 1)
        kept, position = np.ones(count, bool), 0

        def uniform() -> float:
            nonlocal position
            position += 1
            if position > count:
                return generator.random_sample()
            kept[position - 1] = False
            first, second = words[position - 1].tolist()
            return ((first >> 5) * 2**26 + (second >> 6)) / SCALE

        for place in np.flatnonzero(sizes >= self.limits[layers]).tolist():
            if place < position:
                continue
            position, layer = place + 1, layers.item(place)
            if layer:
                low, high = self.heights[layer], self.heights[layer - 1]
                kept[place] = low + (high - low) * uniform() < self.density(numbers.item(place))
            else:
                numbers[place] = self._tail(uniform, sizes.item(place))
        return numbers[kept]

    def _tail(self, uniform: Callable[[], float], size: int) -> float:
        if not self.signed:
            return self.start - math.log(uniform())
        while True:
            beyond = -math.log(uniform()) / self.start
            if -2 * math.log(uniform()) > beyond * beyond:
                return -(self.start + beyond) if size & LAYERS else self.start + beyond


@cache
def _ziggurat(signed: bool) -> Ziggurat:
    if not signed:
        return Ziggurat(
            lambda x: math.exp(-x),
            lambda y: -math.log(y),
            7.69711747013105,
            0.003949659822581557,
            False,
        )
    return Ziggurat(
        lambda x: math.exp(-0.5 * x * x),
        lambda y: math.sqrt(-2 * math.log(y)),
        3.6541528853610088,
        0.00492867323399,
        True,
    )


def _draw(signed: bool, generator: Any, count: int) -> Array:
    return _ziggurat(signed).draw(generator, count)


normal, exponential = partial(_draw, True), partial(_draw, False)
