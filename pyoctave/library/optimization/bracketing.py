"""Narrowing an interval over which a function changes sign.

The method is algorithm 4.2 of Alefeld, Potra and Shi, Enclosing Zeros of Continuous Functions: two
interpolations, a doubled secant step, and a bisection if those have not halved the interval.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import isnan, nan, prod
from typing import NamedTuple

from pyoctave.errors import OctaveError


class Point(NamedTuple):
    x: float
    y: float


class Bracket:
    def __init__(
        self,
        f: Callable[[float], float],
        ends: tuple[Point, Point],
        epsilon: float,
        tolerance: float,
    ) -> None:
        self.f, self.epsilon, self.tolerance = f, epsilon, tolerance
        self.low, self.high = sorted(ends)
        self.dropped: list[Point] = []  # the two latest points to leave, the latest first
        for end in ends:
            if end.y == 0:
                self.low = self.high = end

    @property
    def best(self) -> Point:
        return self.low if abs(self.low.y) < abs(self.high.y) else self.high

    @property
    def width(self) -> float:
        return self.high.x - self.low.x

    @property
    def resolution(self) -> float:
        return 2 * (2 * abs(self.best.x) * self.epsilon + self.tolerance)

    @property
    def is_narrow(self) -> bool:
        return self.width <= self.resolution or not self.low.x < self._middle() < self.high.x

    def narrow(self) -> Iterator[Point]:
        """Each new point, once it has replaced an end."""
        for propose in self._plan():
            if self.is_narrow:
                return
            try:
                x = propose()
            except (ZeroDivisionError, OverflowError):
                x = nan
            margin = 0.7 * self.resolution
            if isnan(x) or self.width <= 2 * margin:
                x = self._middle()
            else:
                x = max(self.low.x + margin, min(self.high.x - margin, x))
            point = Point(x, self.f(x))
            self._admit(point)
            yield point

    def _plan(self) -> Iterator[Callable[[], float]]:
        width, heights = self.width, sorted([abs(self.low.y), abs(self.high.y)])
        yield self._secant if heights[1] <= 1e3 * heights[0] else self._middle
        while True:
            if self.width > width / 2:
                yield self._middle
            width = self.width
            yield lambda: self._interpolation(2)
            yield lambda: self._interpolation(3)
            yield self._doubled_secant

    def _admit(self, point: Point) -> None:
        if isnan(point.y):
            raise OctaveError("fzero: zero point is not bracketed", "Octave:fzero:bracket")
        if point.y == 0:
            self.low = self.high = point
        elif (point.y > 0) == (self.low.y > 0):
            self.dropped, self.low = [self.low, *self.dropped[:1]], point
        else:
            self.dropped, self.high = [self.high, *self.dropped[:1]], point

    def _middle(self) -> float:
        return (self.low.x + self.high.x) / 2

    def _secant(self) -> float:
        return self.best.x - self.width / (self.high.y - self.low.y) * self.best.y

    def _doubled_secant(self) -> float:
        change = 2 * (self._secant() - self.best.x)
        return self.best.x + change if abs(change) <= self.width / 2 else self._middle()

    def _interpolation(self, newton_steps: int) -> float:
        """By an inverse cubic through four points if that lands inside, or else by a parabola."""
        (a, fa), (b, fb), (d, fd) = self.low, self.high, self.dropped[0]
        points = [self.low, self.high, *self.dropped]
        if len({point.y for point in points}) == 4:
            x = a + sum(
                (each.x - a) * prod(y / (y - each.y) for _, y in points if y != each.y)
                for each in points
            )
            if a <= x <= b:
                return x
        slope = (fb - fa) / (b - a)
        bend = ((fd - fb) / (d - b) - slope) / (d - a)
        x = a - fa / slope
        for _ in range(newton_steps):
            x -= (fa + (slope + bend * (x - b)) * (x - a)) / (slope + bend * (2 * x - a - b))
        return x
