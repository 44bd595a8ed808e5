"""Prime numbers and prime factors."""

from __future__ import annotations

import math
from itertools import count

import numpy as np

from pyoctave.errors import OctaveError, out_of_memory
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import number
from pyoctave.values.convert import arithmetic, numeric
from pyoctave.values.kinds import is_complex
from pyoctave.values.model import DOUBLE, EMPTY, Array, Value

# With these as witnesses, the Miller-Rabin test is never wrong below 2^64.
_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
_PRIMORIAL = math.prod(_SMALL_PRIMES)


def _primes_up_to(limit: int) -> Array:
    if limit > 2**40:
        raise out_of_memory()
    if limit < 2:
        return np.arange(0)
    is_odd_prime = np.ones((limit + 1) // 2, bool)  # for 1, 3, 5, ...
    for odd in range(3, math.isqrt(limit) + 1, 2):
        if is_odd_prime[odd // 2]:
            is_odd_prime[odd * odd // 2 :: odd] = False
    found = 2 * is_odd_prime.nonzero()[0] + 1
    found[0] = 2
    return found


def _is_prime(n: int) -> bool:
    if n < 2 or math.gcd(n, _PRIMORIAL) > 1:
        return n in _SMALL_PRIMES
    if n < 41 * 41:
        return True
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for witness in _SMALL_PRIMES[: 2 if n < 1373653 else 4 if n < 3215031751 else None]:
        power = pow(witness, n >> twos, n)
        if power != 1:
            for _ in range(twos):
                if power == n - 1:
                    break
                power = power * power % n
            else:
                return False
    return True


def _are_prime(sizes: Array) -> Array:
    """For whole numbers that are not negative."""
    largest = sizes.max(initial=0).item()
    if sizes.size > 20 and largest < 500 * sizes.size:
        table = np.zeros(int(largest) + 1, bool)
        table[_primes_up_to(int(largest))] = True
        return table[sizes.astype(np.intp)]
    answers = [n < 2**64 and _is_prime(int(n)) for n in sizes.ravel().tolist()]
    return np.array(answers, bool).reshape(sizes.shape)


def _scalar_is_prime(x: float) -> bool:
    if not x.is_integer():
        raise ValueError
    return _is_prime(abs(int(x)))


@builtin("isprime", scalar=_scalar_is_prime)
def isprime(x: Value) -> Value:
    """tf = isprime (x)

    True for each element whose magnitude is a prime. If X is complex, true for each Gaussian prime.

    Example: isprime (1:10)
    """
    elements = arithmetic(x, "isprime")
    if not elements.size:
        return np.zeros(elements.shape)
    if elements.dtype.kind in "fc" and (elements != elements.round()).any():
        raise OctaveError("isprime: X contains non-integer entries")
    if not is_complex(x):
        return _are_prime(np.abs(elements).clip(0))
    real, imaginary = np.abs(elements.real), np.abs(elements.imag)
    on_axis, size = (real == 0) | (imaginary == 0), real + imaginary
    return _are_prime(np.where(on_axis, size * (size % 4 == 3), real**2 + imaginary**2))


@builtin("primes")
def primes(n: Value) -> Value:
    """p = primes (n)

    A row of the primes up to N, in the class of N.

    Example: primes (30)
    """
    limit = max(number(n, "primes: N must be a real scalar"), 0)
    if not math.isfinite(limit):
        raise OctaveError("primes: N must be finite (not +Inf or NaN)")
    return _primes_up_to(int(limit)).astype(arithmetic(n).dtype)


@builtin("list_primes")
def list_primes(n: Value = 25.0) -> Value:
    """p = list_primes ()
    p = list_primes (n)

    A row of the first N primes, by default 25.

    Example: list_primes (5)
    """
    wanted = min(number(n, "list_primes: N must be a real scalar"), 2.0**40)
    if not wanted >= 1:
        return EMPTY
    limit = 12 + 2 * wanted * math.log(wanted)  # above the Nth prime
    return _primes_up_to(int(limit))[: int(wanted)].astype(DOUBLE)


def _proper_divisor(n: int) -> int:
    """For a composite number: a small prime, or else what Pollard's rho method finds."""
    for prime in _SMALL_PRIMES:
        if n % prime == 0:
            return prime
    for shift in count(1):
        slow, fast, divisor = 2, 2, 1
        while divisor == 1:
            slow = (slow * slow + shift) % n
            fast = ((fast * fast + shift) ** 2 + shift) % n
            divisor = math.gcd(slow - fast, n)
        if divisor != n:
            break
    return divisor


def _factors(n: int) -> list[int]:
    if n < 2 or _is_prime(n):
        return [n]
    divisor = _proper_divisor(n)
    return _factors(divisor) + _factors(n // divisor)


@builtin("factor")
def factor(q: Value, *, nargout: int) -> Value:
    """p = factor (q)
    [p, n] = factor (q)

    The prime factors of Q in increasing order; or the different ones, and how often each occurs.

    Example: factor (360)
    """
    complaint = "factor: Q must be a real non-negative integer"
    if not (real := number(q, complaint)).is_integer() or real < 0:
        raise OctaveError(complaint)
    dtype = numeric(q).dtype
    if dtype.kind == "f" and real > 2 / np.finfo(dtype).eps:
        raise OctaveError("factor: Q too large to factor (> flintmax)")
    factors = np.array(sorted(_factors(int(numeric(q).item()))), dtype)
    if nargout < 2:
        return factors
    different, counts = np.unique(factors, return_counts=True)
    return different, counts.astype(DOUBLE)
