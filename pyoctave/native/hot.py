"""When a loop is hot."""

from __future__ import annotations

from pyoctave.runtime.interpreter import Interpreter


class NativeTier:
    def __init__(self, session: Interpreter, mode: str, explain: bool) -> None:
        self.session, self.mode, self.explain = session, mode, explain
