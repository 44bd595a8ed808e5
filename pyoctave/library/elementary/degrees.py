"""Circular functions of angles in degrees and in half turns, exact at the quarter turns."""

from __future__ import annotations

from math import pi

import numpy as np

from pyoctave.library.elementary.mapping import declare_mapper
from pyoctave.library.elementary.trigonometry import acos, asin, atan, atan2, sin, tan
from pyoctave.runtime.registry import builtin
from pyoctave.values.model import Array, Value
from pyoctave.values.operators import times


def _sine(x: Array, half_turn: float) -> Array:
    """Whole turns are removed before the angle is rounded to radians."""
    reduced = (x.real - half_turn) % (2 * half_turn) - half_turn
    if x.dtype.kind == "c":
        reduced = reduced + 1j * x.imag
    sines = sin(reduced / half_turn * pi)
    sines.real[reduced.real == -half_turn] = 0
    return sines


def _sind(x: Array) -> Array:
    return _sine(x, 180)


def _cosd(x: Array) -> Array:
    return _sine(x + 90, 180)


def _tand(x: Array) -> Array:
    tangents, past_half_turn = tan(x / 180 * pi), np.where(x.imag == 0, x.real % 180, np.nan)
    tangents[past_half_turn == 0] = 0
    tangents[past_half_turn == 90] = np.inf
    return tangents


def _cospi(x: Array) -> Array:
    reduced = (x - 1) % 2 - 1
    return np.where(np.abs(reduced) == 0.5, 0, np.cos(reduced * pi))


declare_mapper("sind", "The sine of each angle in degrees.", "30", _sind)
declare_mapper("cosd", "The cosine of each angle in degrees.", "60", _cosd)
declare_mapper("tand", "The tangent of each angle in degrees.", "45", _tand)
declare_mapper("secd", "The secant of each angle in degrees.", "60", lambda x: 1 / _cosd(x))
declare_mapper("cscd", "The cosecant of each angle in degrees.", "30", lambda x: 1 / _sind(x))
declare_mapper("cotd", "The cotangent of each angle in degrees.", "45", lambda x: 1 / _tand(x))
declare_mapper("sinpi", "sin (pi * x), exact at integers.", "1", lambda x: _sine(x, 1), real=True)
declare_mapper("cospi", "cos (pi * x), exact at halves.", "0.5", _cospi, real=True)

declare_mapper("asind", "The inverse sine, in degrees.", "1", lambda x: asin(x) * 180 / pi)
declare_mapper("acosd", "The inverse cosine, in degrees.", "0", lambda x: acos(x) * 180 / pi)
declare_mapper("atand", "The inverse tangent, in degrees.", "1", lambda x: 180 / pi * atan(x))
declare_mapper("asecd", "The inverse secant, in degrees.", "2", lambda x: acos(1 / x) * 180 / pi)
declare_mapper("acscd", "The inverse cosecant, in degrees.", "2", lambda x: asin(1 / x) * 180 / pi)
declare_mapper("acotd", "The inverse cotangent, in degrees.", "1", lambda x: 180 / pi * atan(1 / x))

declare_mapper("deg2rad", "Degrees as radians.", "90", lambda x: x * (pi / 180), (pi / 180).__mul__)
declare_mapper("rad2deg", "Radians as degrees.", "pi", lambda x: x * (180 / pi), (180 / pi).__mul__)


@builtin("atan2d")
def atan2d(y: Value, x: Value) -> Value:
    """angle = atan2d (y, x)

    The angle in degrees from the positive x axis to each point (X, Y), from -180 to 180.

    Example: atan2d (1, -1)
    """
    return times(180 / pi, atan2(y, x))
