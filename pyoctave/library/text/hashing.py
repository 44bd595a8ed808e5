"""Message digests. `hashlib` has all but MD2 (RFC 1319) and MD4 (RFC 1320)."""

from __future__ import annotations

import hashlib
import struct
from collections.abc import Iterator
from functools import cache

from pyoctave.errors import OctaveError
from pyoctave.library.text.characters import from_codes
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import text
from pyoctave.values.model import Value

_WORD = 2**32 - 1
# Each round of MD4: its mixing function, its constant, the order of the words, and the rotations.
_MD4_ROUNDS = (
    (lambda x, y, z: x & y | ~x & z, 0, "0123456789abcdef", (3, 7, 11, 19)),
    (lambda x, y, z: x & y | x & z | y & z, 0x5A827999, "048c159d26ae37bf", (3, 5, 9, 13)),
    (lambda x, y, z: x ^ y ^ z, 0x6ED9EBA1, "084c2a6e195d3b7f", (3, 9, 11, 15)),
)


def _md4(data: bytes) -> bytes:
    data += b"\x80" + bytes((55 - len(data)) % 64) + struct.pack("<Q", 8 * len(data))
    state = [0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476]
    for words in struct.iter_unpack("<16I", data):
        a, b, c, d = state
        for mix, constant, order, rotations in _MD4_ROUNDS:
            for place, turn in zip(order, rotations * 4):
                total = (a + mix(b, c, d) + words[int(place, 16)] + constant) & _WORD
                a, b, c, d = d, (total << turn | total >> 32 - turn) & _WORD, b, c
        state = [(old + new) & _WORD for old, new in zip(state, (a, b, c, d))]
    return struct.pack("<4I", *state)


def _digits_of_pi(count: int) -> Iterator[int]:
    """By Machin's formula, with ten digits to spare."""
    unit = 10 ** (count + 10)

    def arctangent(n: int) -> int:
        return sum((-1) ** k * (unit // n ** (2 * k + 1) // (2 * k + 1)) for k in range(count))

    return map(int, str(16 * arctangent(5) - 4 * arctangent(239)))


@cache
def _md2_table() -> list[int]:
    """The bytes, shuffled by the digits of pi."""
    digits, table = _digits_of_pi(800), list(range(256))
    for size in range(2, 257):
        length = len(str(size - 1))
        drawn = limit = 10**length // size * size
        while drawn >= limit:
            drawn = int("".join(str(next(digits)) for _ in range(length)))
        table[drawn % size], table[size - 1] = table[size - 1], table[drawn % size]
    return table


def _md2(data: bytes) -> bytes:
    table, padding = _md2_table(), 16 - len(data) % 16
    data += bytes([padding]) * padding
    checksum, last = bytearray(16), 0
    for place, byte in enumerate(data):
        last = checksum[place % 16] = checksum[place % 16] ^ table[byte ^ last]
    digest = bytes(16)
    for (block,) in struct.iter_unpack("16s", data + checksum):
        state, last = bytearray(digest + block + bytes(a ^ b for a, b in zip(digest, block))), 0
        for turn in range(18):
            for place in range(48):
                last = state[place] = state[place] ^ table[last]
            last = (last + turn) % 256
        digest = bytes(state[:16])
    return digest


@builtin("hash")
def hash_text(method: Value, value: Value) -> str:
    """digest = hash (method, text)

    The digest of a string in hexadecimal, by "md2", "md4", "md5", "sha1", "sha224", "sha256",
    "sha384" or "sha512".

    Example: hash ("sha1", "abc")
    """
    name = text(method, "hash: HASHFCN must be a string")
    data, lowered = text(from_codes(value, "hash"), "").encode("latin-1"), name.lower()
    if lowered in ("md2", "md4"):
        return (_md2 if lowered == "md2" else _md4)(data).hex()
    if lowered not in ("md5", "sha1", "sha224", "sha256", "sha384", "sha512"):
        raise OctaveError(f"hash function '{name}' not supported")
    return hashlib.new(lowered, data, usedforsecurity=False).hexdigest()
