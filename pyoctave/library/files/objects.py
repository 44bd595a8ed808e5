"""Function handles and objects, as saved files hold them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyoctave.errors import OctaveError
from pyoctave.formats.variables import Damaged, Unstorable
from pyoctave.values.model import Object, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter


class SessionObjects:
    def __init__(self, session: Interpreter) -> None:
        self.session = session

    def handle(self, text: str, captured: dict[str, Value]) -> Value:
        try:
            return self.session.handle(text, captured)
        except OctaveError:
            raise Damaged(f"'{text[:70]}' is not a function handle") from None

    def instance(self, class_name: str, fields: Value) -> Value:
        return fields

    def fields(self, instance: Object) -> Value:
        raise Unstorable(f"an object of class '{instance.class_name}'")
