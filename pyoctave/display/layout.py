"""Choose the width and the notation that the numbers of one value share.

Fixed notation is used while it needs no more than one and a half times the precision in digits,
and no more digits than the class holds. Otherwise the numbers get exponents.
"""

from __future__ import annotations

import struct
from functools import lru_cache, partial
from typing import NamedTuple

from pyoctave.display.numbers import Column, engineering, fitted_fraction, fraction, stored
from pyoctave.display.settings import Settings

RATIONAL_WIDTH = 9


class Survey(NamedTuple):
    """What the choice depends on. Magnitudes are counted as `numbers.digits_of` counts them."""

    form: str  # "scalar", "matrix", "range", "complex scalar" or "complex matrix"
    largest: int
    smallest: int
    whole: bool
    finite: bool
    single: bool


def choose(survey: Survey, settings: Settings) -> Column:
    """The column for real numbers, or for the real parts of complex ones."""
    mode = settings.mode
    if mode == "+":
        positive, negative, zero = list(settings.signs)
        return Column(0, spell=lambda x: positive if x > 0 else negative if x < 0 else zero)
    if is_scaled(survey, settings):
        mode = "scaled"
    return _column(survey, mode, settings.precision, settings.uppercase)


def imaginary_column(real: Column, survey: Survey, settings: Settings) -> Column:
    """Imaginary parts print without their sign, so mostly take one place less."""
    if is_scaled(survey, settings):
        return real._replace(width=real.width - 2)
    return real if settings.mode in ("g", "rat") else real._replace(width=max(real.width - 1, 0))


def is_scaled(survey: Survey, settings: Settings) -> bool:
    """Whether `fixed_point_format` applies, which takes a common factor out of a matrix."""
    return (
        settings.fixed_point_format
        and settings.mode == "fixed"
        and not survey.form.endswith("scalar")
        and not (survey.form == "range" and survey.whole)
    )


@lru_cache(maxsize=512)
def _column(survey: Survey, mode: str, precision: int, uppercase: bool) -> Column:
    capacity = 8 if survey.single else 16
    precision = min(precision, capacity) or 1
    if mode == "fixed":
        fixed = _fixed(survey, precision, min(precision * 3 // 2, capacity))
        if fixed:
            return fixed
        mode = "e"
    scalar, letter = survey.form == "scalar", "E" if uppercase else "e"
    if mode == "scaled":
        return Column(precision + 2, f".{precision - 1}{'g' if survey.whole else 'f'}")
    if mode == "g":
        return Column(precision + 6 * (not scalar), f".{precision}{'G' if uppercase else 'g'}")
    if mode in ("e", "eng"):
        width = precision + 6 - scalar + (survey.form == "range") + _has_long_exponent(survey)
        if scalar and not survey.finite:
            return Column(3)
        if mode == "e":
            return Column(width, f".{precision - 1}{letter}")
        spell = partial(
            engineering, decimals=precision - 1, exponent_digits=2 + scalar, letter=letter
        )
        return Column(width + 2 - scalar, spell=spell)
    if mode == "bank":
        if scalar:
            return Column(max(survey.largest, 0) + 3, ".2f")
        return Column(max(survey.largest, survey.form != "range") + 4, ".2f")
    if mode == "rat":
        if survey.form.endswith("scalar"):
            return Column(0, spell=fraction)
        return Column(RATIONAL_WIDTH, spell=partial(fitted_fraction, width=RATIONAL_WIDTH))
    if mode in ("free", "none"):
        return Column(0, spell="%g".__mod__)
    pack = struct.Struct("<f" if survey.single else "<d").pack
    width = len(stored(pack(0), mode, uppercase))
    return Column(width, spell=lambda number: stored(pack(number), mode, uppercase))


def _fixed(survey: Survey, precision: int, most_digits: int) -> Column | None:
    """The column in fixed notation, or None if that takes too many digits."""
    sign = survey.form != "scalar"
    if survey.whole:
        width = max(survey.largest, survey.smallest, 1) + sign
        if width > most_digits:
            return None
        width = width if survey.finite else max(width, 3 + sign)
        return Column(width, f".{width}g")
    before = max(survey.largest, survey.smallest, 1)
    after = max(_decimals(survey.largest, precision), _decimals(survey.smallest, precision))
    if not sign and survey.largest == 0:
        after = precision - 1
    if before + after > most_digits:
        return None
    return Column(before + 1 + after + sign + (survey.form == "range"), f".{after}f")


def _decimals(digits: int, precision: int) -> int:
    if digits == 0:
        return max(precision - 1, 1)
    return precision - digits if digits < precision else precision


def _has_long_exponent(survey: Survey) -> bool:
    if survey.form == "scalar":
        return False
    if survey.whole and survey.form.endswith("matrix"):
        return survey.largest > 100
    if survey.form.startswith("complex"):
        return survey.largest > 100 or survey.smallest <= -100
    return max(abs(survey.largest), abs(survey.smallest)) >= 100
