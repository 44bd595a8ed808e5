"""The gamma function and the error functions."""

from __future__ import annotations

import math

import numpy as np

from pyoctave.library.elementary.mapping import Rule, declare_mapper, one_by_one
from pyoctave.values.arithmetic import from_parts
from pyoctave.values.extensions import special
from pyoctave.values.model import Array


def _special(name: str) -> Rule:
    """A function of `scipy.special`, looked up only when it is used."""
    return lambda x: getattr(special, name)(x)


def _is_pole(x: Array) -> Array:
    return (x < 0) & (x == np.floor(x))


def _gamma(x: Array) -> Array:
    return np.where(_is_pole(x), np.inf, special.gamma(x))


def _real_log_gamma(x: float) -> float:
    if x < 0:
        raise ValueError
    return math.log(math.gamma(x)) if 3 <= x <= 171 else math.lgamma(x)


def _log_gamma(x: Array) -> Array:
    logarithms = np.where(_is_pole(x), np.inf, special.gammaln(x))
    negative = (x < 0) & (np.floor(x) % 2 == 1) & ~_is_pole(x)
    return from_parts(logarithms, negative * x.dtype.type(np.pi)) if negative.any() else logarithms


declare_mapper(
    "gamma",
    "The gamma function, which extends the factorial: gamma (n + 1) is n!.",
    "[0.5 5]",
    one_by_one(math.gamma, _gamma),
    math.gamma,
    real=True,
)
declare_mapper(
    "lgamma gammaln",
    "The natural logarithm of the gamma function, which stays finite long after that overflows.",
    "1000",
    one_by_one(_real_log_gamma, _log_gamma),
    _real_log_gamma,
    real=True,
)
declare_mapper("erf", "The error function.", "1", one_by_one(math.erf, _special("erf")), math.erf)
declare_mapper(
    "erfc",
    "1 - erf (x), accurate for large X.",
    "10",
    one_by_one(math.erfc, _special("erfc")),
    math.erfc,
)
declare_mapper("erfcx", "exp (x^2) * erfc (x), without overflow.", "100", _special("erfcx"))
declare_mapper("erfi", "The imaginary error function, -i * erf (i * x).", "1", _special("erfi"))
declare_mapper("dawson", "sqrt (pi) / 2 * exp (-x^2) * erfi (x).", "1", _special("dawsn"))
declare_mapper("erfinv", "The inverse of erf.", "0.5", _special("erfinv"), real=True)
declare_mapper("erfcinv", "The inverse of erfc.", "0.5", _special("erfcinv"), real=True)
