"""Window functions and test tones."""

from __future__ import annotations

from math import pi

import numpy as np

from pyoctave.errors import OctaveError
from pyoctave.library.numerical import same_size
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integer, number
from pyoctave.values.convert import column
from pyoctave.values.model import Value


def _length(given: Value, who: str) -> int:
    complaint = f"{who}: M must be a positive integer"
    if (length := integer(given, complaint)) < 1:
        raise OctaveError(complaint)
    return length


def declare_cosine_window(names: str, title: str, *weights: float) -> None:
    who = names.split()[0]

    @builtin(
        names,
        help=f'w = {who} (m)\nw = {who} (m, "periodic")\n\nThe {title} window of length m, as a'
        " column. The periodic form is that of length m + 1 without its last point."
        f"\n\nExample: {who} (5)",
    )
    def window(m: Value, form: Value = "symmetric") -> Value:
        length = _length(m, who)
        if not isinstance(form, str) or form not in ("periodic", "symmetric"):
            raise OctaveError(f'{who}: window type must be either "periodic" or "symmetric"')
        if length == 1:
            return 1.0
        places, period = np.arange(length), length - (form == "symmetric")
        terms = (weight * np.cos(2 * k * pi * places / period) for k, weight in enumerate(weights))
        return column(sum(terms, np.zeros(length)))


declare_cosine_window("hamming", "Hamming", 0.54, -0.46)
declare_cosine_window("hanning hann", "Hann", 0.5, -0.5)
declare_cosine_window("blackman", "Blackman", 0.42, -0.5, 0.08)


@builtin("bartlett")
def bartlett(m: Value) -> Value:
    """w = bartlett (m)

    The triangular window of length m, as a column.

    Example: bartlett (5)
    """
    length = _length(m, "bartlett")
    rising = 2 * np.arange(length) / (length - 1) if length > 1 else np.ones(1)
    return column(np.minimum(rising, rising[::-1]))


@builtin("sinetone")
def sinetone(
    frequency: Value, rate: Value = 8000.0, seconds: Value = 1.0, amplitude: Value = 64.0
) -> Value:
    """y = sinetone (freq, rate, sec, ampl)

    A column of samples for each frequency and amplitude. Unless given, the rate is 8000, the length
    1 second and the amplitude 64.

    Example: sinetone (440, 8000, 0.001)
    """
    complaint = "sinetone: FREQ and AMPL must be vectors of common size"
    frequencies, amplitudes = (each.ravel() for each in same_size(complaint, frequency, amplitude))
    speed, length = (number(x, "sinetone: RATE and SEC must be scalars") for x in (rate, seconds))
    times = np.arange(1, round(speed * length) + 1)[:, None] / speed
    return amplitudes * np.sin(2 * pi * frequencies * times)


@builtin("sinewave")
def sinewave(m: Value, period: Value = None, delay: Value = 0.0) -> Value:
    """y = sinewave (m, n, d)

    A row of m samples of a sine with period n, starting at sample d. n is m unless given.

    Example: sinewave (8)
    """
    complaint = "sinewave: M, N and D must be scalars"
    places = np.arange(int(number(m, complaint))) + number(delay, complaint)
    return np.sin(places * 2 * pi / number(m if period is None else period, complaint))
