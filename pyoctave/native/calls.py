"""Calls from native code: to built-ins that have a native form, to others that have no effects,
and to users' functions, which are compiled too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from pyoctave.native import complex, layout, rules, views
from pyoctave.native.chains import is_list
from pyoctave.native.forms import (
    MANY,
    Boxed,
    Form,
    Like,
    Scalar,
    Unsupported,
    is_scalar,
    like_of,
    sample_like,
    sample_of,
)
from pyoctave.native.ir import BIT, POINTER, REAL, WORD, Register
from pyoctave.native.objects import python
from pyoctave.runtime.calls import take
from pyoctave.runtime.handles import AnonymousHandle, NamedHandle
from pyoctave.runtime.streams import BATCH
from pyoctave.syntax import tree
from pyoctave.values.model import Object

if TYPE_CHECKING:
    from pyoctave.native.expressions import Expressions

# A built-in that takes no session has no effects, unless it is in one of these areas.
OUTSIDE_WORLD = ("system", "files", "time", "interactive", "language")
GIVES_DOUBLE = frozenset(
    "norm dot det trace nnz numel length ndims rank factorial nchoosek".split()
)
GIVES_LOGICAL = frozenset("isempty strcmp isequal isfield ischar isnumeric isreal isscalar".split())
CONSTRUCTORS = {"zeros": "f", "ones": "f", "false": "b", "true": "b"}
KEEPS_SHAPE = frozenset("sort cumsum fliplr flipud circshift cross inv".split())
LARGEST_STRIDED_REDUCTION = 1 << 14  # elements; NumPy sums a larger matrix's rows more quickly


class Calls:
    def __init__(self, expressions: Expressions) -> None:
        self.expressions, self.emitter, self.code = (
            expressions,
            expressions.emitter,
            expressions.code,
        )

    def named(
        self, name: str, arguments: Sequence[Any], nargout: int, moved: str = ""
    ) -> list[Form]:
        emitter = self.emitter
        if name in emitter.counts and not arguments:
            return [emitter.literal(float(emitter.counts[name]))]
        emitter.require_function(name)
        function = emitter.program.resolve(name, emitter.unit)
        return self._call(name, function, arguments, nargout, moved)

    def handle(self, holder: Any, arguments: Sequence[Any], nargout: int) -> list[Form]:
        """Guarded on what the handle calls, as a program makes many handles from one line."""
        emitter, code, handle, item = self.emitter, self.code, holder.sample, holder.item
        if type(handle) not in (NamedHandle, AnonymousHandle):
            raise Unsupported(f"it calls the handle {handle.name}")
        emitter.require(item.load(POINTER, layout.TYPE) == emitter.constant(type(handle)))
        emitter.require_function("")
        if type(handle) is NamedHandle:
            for name, offset in layout.HANDLE_IDENTITY.items():
                emitter.require(
                    item.load(POINTER, offset) == emitter.constant(getattr(handle, name))
                )
            emitter.program.assume(lambda function=handle.call: handle.call is function)
            return self._call(handle.name, handle.call, arguments, nargout, "")
        function = item.load(POINTER, layout.ANONYMOUS_CALL)
        emitter.require(
            code.call(POINTER, "PyFunction_GetCode", function)
            == emitter.constant(handle.call.__code__)
        )
        cells, values, captured = (
            code.call(POINTER, "PyFunction_GetClosure", function),
            handle.captured(),
            {},
        )
        for place, key in enumerate(handle.call.__code__.co_freevars):
            contents = cells.load(POINTER, layout.ITEMS + 8 * place).load(POINTER, layout.BODY)
            if key[1:] in values:
                captured[key[1:]] = Boxed(contents, values[key[1:]])
            else:
                emitter.require(contents == python(code, "None"))
        return self._written(
            handle.call.definition, self._values(arguments), nargout, captured, None
        )

    def _values(self, arguments: Sequence[Any]) -> list[Form]:
        return [self.expressions.chains.argument(each) for each in arguments]

    def _call(
        self, name: str, function: Any, arguments: Sequence[Any], nargout: int, moved: str
    ) -> list[Form]:
        if definition := getattr(function, "definition", None):
            mentions = [x for x in tree.walk(tuple(arguments)) if getattr(x, "name", None) == moved]
            places = [k for k, each in enumerate(arguments) if mentions and each is mentions[0]]
            can_move = self.emitter.can_move() and len(mentions) == len(places) == 1
            taken = (places[0], moved) if can_move and moved in self.emitter.samples else None
            return self._written(definition, self._values(arguments), nargout, {}, taken)
        declared = getattr(function, "builtin", None)
        if (
            name in self.emitter.program.streams
            and declared
            and nargout == 1
            and all(getattr(x, "value", 0) == 1 for x in arguments)
        ):
            return [self._draw(name)]
        if not declared or "session" in declared.keywords:
            raise Unsupported(f"it calls {name}")
        if declared.implementation.__module__.split(".")[2] in OUTSIDE_WORLD:
            raise Unsupported(f"it calls {name}")
        values = self._values(arguments)
        if any(
            isinstance(sample_of(each), (Object, NamedHandle, AnonymousHandle)) for each in values
        ):
            raise Unsupported(f"it passes an object or a handle to {name}")
        if results := self._sizes(name, values, nargout):
            return results
        if nargout == 1 and (result := self._native(name, values)):
            return [result]
        count, guess = self.expressions.constant(nargout), _expected(name, values)
        result = self.expressions.generic(function, [count, *values], guess)
        if nargout == 1:
            return [result]
        return [
            self.expressions.generic(take, [result, self.expressions.constant(k)], guess)
            for k in range(nargout)
        ]

    def _native(self, name: str, values: list[Form]) -> Form | None:
        emitter = self.emitter
        if not values:
            return emitter.literal(rules.CONSTANTS[name]) if name in rules.CONSTANTS else None
        if result := complex.operate(emitter, name, values) or self._of_vectors(name, values):
            return result
        if name in rules.INTEGERS and len(values) == 1 and is_scalar(values[0]):
            return Scalar(rules.saturated(emitter.scalar(values[0]).number, name), name)
        if name in rules.FUNCTIONS and (
            result := emitter.elementwise(rules.FUNCTIONS[name], values)
        ):
            return result
        reduction, like = rules.REDUCTIONS.get(name), like_of(values[0])
        if not reduction or not like or like.kind not in reduction.takes:
            return None
        dim = getattr(values[1], "constant", None) if len(values) == 2 else 0
        if (
            len(values) > 2
            or dim not in (0, 1, 2)
            or (len(values) == 2 and (not dim or name in rules.FUNCTIONS))
        ):
            return None
        if (
            dim == 2
            and like.shape[0] > 1
            and like.shape[0] * like.shape[1] > LARGEST_STRIDED_REDUCTION
        ):
            return None
        return emitter.reduce(reduction, values[0], int(dim))

    def _of_vectors(self, name: str, values: list[Form]) -> Form | None:
        emitter, kinds = self.emitter, [is_list(x) and like_of(x).kind for x in values]  # type: ignore[union-attr]
        if name == "find" and kinds == ["b"]:
            return self.expressions.chains.find(values[0])
        if (name, kinds) not in (("dot", ["f", "f"]), ("norm", ["f"])):
            return None
        listed, result = [emitter.view(each).view for each in values], self.code.space()
        emitter.require(views.inner_product(self.code, listed[0], listed[-1], result))
        total = result.load(REAL)
        if name == "dot":
            return Scalar(total)
        emitter.require((total > 1e-280) & (total < 1e280))  # else the squares lost their range
        return Scalar(rules.intrinsic("sqrt", total))

    def _sizes(self, name: str, values: list[Form], nargout: int) -> list[Form] | None:
        holder = values[0] if values else None
        if (
            type(holder) is not Boxed
            or getattr(holder.sample, "ndim", 2) != 2
            or holder.sample is None
        ):
            return None

        def extent(axis: int) -> Register:
            self.emitter.program.in_native += 1
            return self.expressions.chains.extent(holder, axis)

        if name == "size" and len(values) == 1 and nargout == 2:
            return [Scalar(extent(axis).to(REAL)) for axis in (0, 1)]
        if nargout == 1 and name == "size" and len(values) == 2:
            dim = getattr(values[1], "constant", None)
            return [Scalar(extent(int(dim) - 1).to(REAL))] if dim in (1, 2) else None
        if nargout != 1 or len(values) != 1:
            return None
        if name == "isempty":
            return [self.emitter.logical(extent(-1) == 0)]
        if name == "length":
            rows, columns = extent(0), extent(1)
            return [
                Scalar(
                    (rows * columns == 0).choose(0, (rows > columns).choose(rows, columns)).to(REAL)
                )
            ]
        axis = {"rows": 0, "columns": 1, "numel": -1}.get(name)
        return None if axis is None else [Scalar(extent(axis).to(REAL))]

    def _draw(self, name: str) -> Scalar:
        """The next of the stream's batch. A statement that misses puts back what it drew."""
        program = self.emitter.program
        program.draws.append(name)
        program.in_native += 1
        used, batch = program.stream_memory(self.code, name)
        place = used.load(WORD)
        self.emitter.require(place < BATCH)
        used.store(place + 1)
        return Scalar(batch.load(REAL, place * 8))

    def _written(
        self,
        definition: Any,
        values: list[Form],
        nargout: int,
        captured: dict[str, Boxed],
        taken: Any,
    ) -> list[Form]:
        """The callee takes over the references in its list of arguments."""
        emitter, code = self.emitter, self.code
        given = [*values, *captured.values()]
        callee = emitter.program.callee(
            definition, list(map(sample_of, given)), tuple(captured), nargout
        )
        items = [emitter.box(each) for each in given]
        for place, item in enumerate(items):
            if taken and place == taken[0]:
                emitter.slot(taken[1]).store(python(code, "None"))
            else:
                emitter.incref(item)
        slots = [emitter.temporaries.take() for _ in range(nargout)]
        emitter.require(code.call(BIT, callee.name, code.holding(items), slots[0], emitter.depth))
        return [Boxed(slot.load(POINTER), sample) for slot, sample in zip(slots, callee.results)]


def _expected(name: str, values: Sequence[Form]) -> Any:
    """The guess for a built-in that Python carries out."""
    likes = [like_of(each) for each in values]
    if name in GIVES_LOGICAL and (
        name != "strcmp" or all(isinstance(sample_of(x), str) for x in values)
    ):
        return False
    if (
        name in ("exp", "sqrt", "complex")
        and values
        and (name == "complex" or complex.is_complex(values[0]))
    ):
        return 1j if all(is_scalar(x) or complex.is_complex(x) for x in values) else None
    if not likes or likes[0] is None or likes[0].kind not in "fb":
        return 0.0 if name in ("numel", "length", "ndims") else None
    first = likes[0]
    if name in GIVES_DOUBLE or (name == "size" and len(values) == 2):
        return 0.0
    if (
        name in CONSTRUCTORS
        and len(values) <= 2
        and all(like and like.kind == "f" for like in likes)
    ):
        lengths = [int(getattr(each, "constant", None) or MANY) for each in values]
        return sample_like(Like(CONSTRUCTORS[name], (lengths[0], lengths[-1])))
    if name in ("min", "max") and len(values) == 1 and first.kind == "f":
        return 0.0 if 1 in first.shape else Like("f", (1, first.shape[1]))
    if name == "find" and len(values) == 1 and not first.is_scalar:
        return Like("f", (1, MANY) if first.shape[0] == 1 else (MANY, 1))
    return first if name in KEEPS_SHAPE and first.kind == "f" and not is_scalar(values[0]) else None
