"""Function handles and objects, as saved files hold them. Rebuilding one runs none of its code."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from pyoctave.errors import OctaveError, warn
from pyoctave.formats.variables import Damaged, Unstorable
from pyoctave.values.convert import items
from pyoctave.values.model import Object, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_MAP = "containers.Map"


class SessionObjects:
    def __init__(self, session: Interpreter) -> None:
        self.session = session

    def handle(self, text: str, captured: dict[str, Value]) -> Value:
        if text.startswith("@") or text.replace(".", "_").isidentifier():
            with suppress(OctaveError):
                return self.session.handle(text, captured)
        raise Damaged(f"'{text[:70]}' is not a function handle")

    def instance(self, class_name: str, fields: Value) -> Value:
        if class_name == _MAP and type(fields) is dict and "keys" in fields:
            from pyoctave.library.containers.maps import Map

            table = Map(self.session, fields["KeyType"], fields["ValueType"])
            for key, value in zip(items(fields["keys"]), items(fields["values"])):
                table.store(table.checked_key([key]), value)
            return table
        warn(f"load: an object of class '{class_name}' has been converted to a struct")
        return fields

    def fields(self, instance: Object) -> Value:
        if instance.class_name == _MAP:
            return instance.as_struct()  # type: ignore[attr-defined]
        raise Unstorable(f"an object of class '{instance.class_name}'")
