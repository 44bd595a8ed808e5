"""Text in other encodings: code pages, base 64 and backslash escapes."""

from __future__ import annotations

import binascii
import codecs

import numpy as np

from pyoctave.display.escapes import ESCAPES, replace_escapes
from pyoctave.errors import OctaveError
from pyoctave.library.text.characters import flat_text
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import integers, text
from pyoctave.values.convert import array, cast, from_unicode, numeric, to_unicode
from pyoctave.values.kinds import is_char, is_complex, is_empty, is_numeric, is_vector, shape_of
from pyoctave.values.model import CHAR, Array, Sparse, Value

_BYTE = np.dtype(np.uint8)
_MARKED = {"utf-16": codecs.BOM_UTF16_LE, "utf-32": codecs.BOM_UTF32_LE}  # big-endian by default


def _bytes(value: Value) -> bytes:
    return cast(array(value), _BYTE).tobytes(order="F")


def _vector_like(data: bytes, model: Value, dtype: np.dtype[np.generic]) -> Array:
    elements = np.frombuffer(data, dtype)
    return elements[:, None] if shape_of(model)[0] > 1 else elements[None]


def _codec(codepage: Value, who: str) -> str:
    name = text(codepage, f"{who}: CODEPAGE must be a string") or "utf-8"
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        route = f"codepage '{name}' to UTF-8" if who[0] == "n" else f"UTF-8 to codepage '{name}'"
        raise OctaveError(f"{who}: converting from {route}: Invalid argument") from None
    return codecs.lookup(name).name


@builtin("native2unicode")
def native2unicode(value: Value, codepage: Value = "") -> Value:
    """text = native2unicode (bytes, codepage)

    Decode bytes in a code page, by default UTF-8, as text.

    Example: native2unicode ([99 97 102 233], "latin1")
    """
    if is_char(value):
        return value
    if not is_numeric(value) or not is_vector(value):
        raise OctaveError("native2unicode: NATIVE_BYTES must be a numeric vector")
    codec, data = _codec(codepage, "native2unicode"), _bytes(value)
    if codec in _MARKED and not data.startswith((_MARKED[codec], _MARKED[codec][::-1])):
        codec += "-be"
    try:
        decoded = data.decode(codec, "strict" if codec == "utf-8" else "replace")
    except UnicodeDecodeError:
        raise OctaveError(
            "native2unicode: converting from codepage 'UTF-8' to UTF-8: "
            "Invalid or incomplete multibyte or wide character"
        ) from None
    return _vector_like(decoded.replace("\ufffd", "?").encode(), value, CHAR)


@builtin("unicode2native")
def unicode2native(value: Value, codepage: Value = "") -> Value:
    """bytes = unicode2native (text, codepage)

    Encode text as bytes in a code page, by default UTF-8. A character that it lacks becomes "?".

    Example: unicode2native ("abc", "UTF-16LE")
    """
    if not is_char(value) or not (is_vector(value) or is_empty(value)):
        raise OctaveError("unicode2native: UTF8_STR must be a character vector")
    codec, string = _codec(codepage, "unicode2native"), to_unicode(flat_text(value))
    if not string:
        return np.zeros((0, 0), _BYTE)
    if codec in _MARKED:
        codec, string = codec + "-be", "\ufeff" + string
    data = string.encode(codec, "surrogateescape" if codec == "utf-8" else "replace")
    return _vector_like(data, value, _BYTE)


@builtin("unicode_idx")
def unicode_idx(value: Value) -> Value:
    """index = unicode_idx (text)

    For each byte of a string, the number of the character that it belongs to.

    Example: unicode_idx ("abc")
    """
    if not is_char(value):
        raise OctaveError("unicode_idx: argument must be a string")
    characters = to_unicode(flat_text(value if isinstance(value, str) else value.T))
    places = [k for k, each in enumerate(characters, 1) for _ in from_unicode(each)]
    return np.array(places, float).reshape(shape_of(value))


def _to_base64(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def _from_base64(string: str, who: str) -> bytes:
    try:
        return binascii.a2b_base64(string, strict_mode=True)
    except ValueError:
        raise OctaveError(f"{who}: input was not valid base64") from None


@builtin("base64_encode")
def base64_encode(value: Value) -> str:
    """text = base64_encode (x)

    Encode the bytes that hold a numeric array in base 64.

    Example: base64_encode (pi)
    """
    if not is_numeric(value):
        raise OctaveError("base64_encode: encoding is supported only for numeric arrays")
    if is_complex(value) or type(value) is Sparse:
        raise OctaveError("base64_encode: encoding complex or sparse data is not supported")
    return _to_base64(numeric(value).tobytes(order="F"))


@builtin("base64_decode")
def base64_decode(value: Value, size: Value = None) -> Value:
    """x = base64_decode (text)
    x = base64_decode (text, size)

    Decode an array of doubles from base 64.

    Example: base64_decode (base64_encode (pi))
    """
    string = text(value, "base64_decode: first argument must be a character array")
    data = _from_base64(string, "base64_decode")
    if len(data) % 8:
        raise OctaveError("base64_decode: incorrect input size")
    numbers = np.frombuffer(data)
    if size is None:
        return numbers
    complaint = "base64_decode: DIMS must match the number of decoded values"
    shape = integers(size, complaint)
    if np.prod(shape) != numbers.size or min(shape, default=-1) < 0:
        raise OctaveError(complaint)
    return numbers.reshape(shape, order="F")


@builtin("matlab.net.base64encode")
def base64encode(value: Value) -> str:
    """text = matlab.net.base64encode (bytes)

    Encode a string, or a vector of byte values, in base 64.

    Example: matlab.net.base64encode ("abc")
    """
    if not (is_numeric(value) or is_char(value)) or not is_vector(value):
        raise OctaveError("base64encode: IN must be a numeric or character vector")
    return _to_base64(_bytes(value))


@builtin("matlab.net.base64decode")
def base64decode(value: Value) -> Value:
    """bytes = matlab.net.base64decode (text)

    Decode base 64 as a row of uint8.

    Example: char (matlab.net.base64decode ("YWJj"))
    """
    string = text(value, "base64decode: B64_STR must be a base64 encoded character vector")
    return np.frombuffer(_from_base64(string, "base64decode"), _BYTE)


@builtin("do_string_escapes")
def do_string_escapes(value: Value) -> str:
    """text = do_string_escapes (text)

    Replace backslash escapes with the characters that they stand for.

    Example: do_string_escapes ('a\\tb')
    """
    return str(
        replace_escapes(text(value, "do_string_escapes: STRING argument must be of type string"))
    )


@builtin("undo_string_escapes")
def undo_string_escapes(value: Value) -> str:
    """text = undo_string_escapes (text)

    Replace special characters with their backslash escapes.

    Example: undo_string_escapes ("a\\tb")
    """
    string = text(value, "undo_string_escapes: STRING argument must be a string")
    escapes = {ord(plain): "\\" + letter for letter, plain in ESCAPES.items() if letter != "'"}
    return string.translate({0: "\\0", **escapes})
