"""`inputParser`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from pyoctave.errors import OctaveError
from pyoctave.library.containers.objects import LibraryObject, as_methods, displayed
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import number, option_pairs, text
from pyoctave.values.convert import cell, numeric
from pyoctave.values.kinds import is_empty, kind_of
from pyoctave.values.model import FunctionHandle, Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter


class _Argument(NamedTuple):
    kind: str  # Required, Optional, Parameter or Switch
    name: str
    default: Value | None
    validator: FunctionHandle | None
    priority: float = 1

    @property
    def precedence(self) -> tuple[bool, float]:
        """Among the names that an abbreviation fits, the lowest wins."""
        return self.kind == "Switch", self.priority


def _names(names: Sequence[str]) -> Value:
    return cell(names, (1, len(names)) if names else (0, 0))


class InputParser(LibraryObject):
    class_name = "inputParser"

    def __init__(self, session: Interpreter) -> None:
        self.session = session
        self.settings = {
            "FunctionName": "",
            "CaseSensitive": False,
            "KeepUnmatched": False,
            "PartialMatching": True,
            "StructExpand": True,
        }
        self.forget()

    def forget(self) -> None:
        """Drop the declarations and the results."""
        self.declared: list[_Argument] = []
        self.results: dict[str, Value] = {}
        self.unmatched: dict[str, Value] = {}
        self.defaulted: list[str] = []

    def properties(self) -> dict[str, Value]:
        return self.settings | {
            "Parameters": _names(sorted(argument.name for argument in self.declared)),
            "Results": self.results,
            "Unmatched": self.unmatched,
            "UsingDefaults": _names(self.defaulted),
        }

    def on(self, setting: str) -> bool:
        return bool(number(self.settings[setting], f"inputParser: {setting} must be true or false"))

    def description(self) -> str:
        name, *switches = self.settings
        lines = [f'   {name:16}: "{self.settings[name]}"']
        lines += [f"   {switch:16}: {str(self.on(switch)).lower()}" for switch in switches]
        names = ", ".join(sorted(argument.name for argument in self.declared))
        return "\n".join(
            ["inputParser object with properties:\n", *lines, "\nDefined parameters:\n"]
            + [f"   {{{names}}}\n"]
        )

    def declare(
        self,
        kind: str,
        name: Value,
        default: Value | None,
        validator: Value | None,
        priority: float = 1,
    ) -> None:
        who = f"inputParser.add{kind}"
        if not isinstance(name, str) or not name.isidentifier():
            raise OctaveError(f"{who}: NAME is an invalid identifier")
        if any(self.folded(name) == self.folded(other.name) for other in self.declared):
            raise OctaveError(f"{who}: argname '{name}' has already been declared")
        if validator is not None and not isinstance(validator, FunctionHandle):
            raise OctaveError(f"{who}: VALIDATOR must be a function handle")
        self.declared.append(_Argument(kind, str(name), default, validator, priority))

    def add_required(self, name: Value, validator: Value | None = None) -> None:
        if self.of_kind("Optional", "Parameter", "Switch"):
            raise OctaveError(
                "inputParser.addRequired: can't have a Required argument after Optional, "
                "Parameter, or Switch"
            )
        self.declare("Required", name, None, validator)

    def add_optional(self, name: Value, default: Value, validator: Value | None = None) -> None:
        if self.of_kind("Parameter", "Switch"):
            raise OctaveError(
                "inputParser.Optional: can't have Optional arguments after Parameter or Switch"
            )
        self.declare("Optional", name, default, validator)

    def add_parameter(self, name: Value, default: Value, *rest: Value) -> None:
        who, priority = "inputParser.addParameter", 1.0
        validator, options = (rest[0], rest[1:]) if len(rest) % 2 else (None, rest)
        for option, value in option_pairs(options, who):
            if option != "partialmatchpriority":
                raise OctaveError(f"{who}: unknown option '{option}'")
            priority = number(value, f"{who}: PartialMatchPriority must be a number")
        self.declare("Parameter", name, default, validator, priority)

    def add_switch(self, name: Value) -> None:
        self.declare("Switch", name, False, None)

    def of_kind(self, *kinds: str) -> list[_Argument]:
        return [argument for argument in self.declared if argument.kind in kinds]

    def folded(self, name: str) -> str:
        return name if self.on("CaseSensitive") else name.lower()

    def error(self, message: str) -> OctaveError:
        name = text(self.settings["FunctionName"], "inputParser: FunctionName must be a string")
        return OctaveError(f"{name}: {message}" if name else message)

    def candidates(self, name: str) -> list[_Argument]:
        """The parameters and switches that a name may stand for."""
        given, named = self.folded(name), self.of_kind("Parameter", "Switch")
        found = [argument for argument in named if self.folded(argument.name) == given]
        if not found and given and self.on("PartialMatching"):
            found = [argument for argument in named if self.folded(argument.name).startswith(given)]
        best = min((argument.precedence for argument in found), default=None)
        return [argument for argument in found if argument.precedence == best]

    def accepts(self, argument: _Argument, value: Value) -> bool:
        """A validator refuses by raising an error or by returning nothing but false."""
        if argument.validator is None:
            return True
        try:
            verdict = argument.validator.call(0, value)
        except Exception as problem:
            self.session.caught(problem)
            return False
        if verdict is None or kind_of(verdict) in "OV":
            return verdict is None
        return is_empty(verdict) or bool((abs(numeric(verdict)) > 0).any())

    def take(self, argument: _Argument, value: Value) -> None:
        if argument.validator and not self.accepts(argument, value):
            check = argument.validator.text()
            raise self.error(f"failed validation of '{argument.name}'.  Checked with \"{check}\"")
        self.results[argument.name] = value

    def parse(self, *arguments: Value) -> None:
        required = self.of_kind("Required")
        if len(arguments) < len(required):
            name = self.settings["FunctionName"] or "inputParser.parse"
            raise OctaveError(f"{name}: not enough input arguments")
        self.results, self.unmatched = {}, {}
        for argument, value in zip(required, arguments):
            self.take(argument, value)
        pending = list(arguments[len(required) :])
        self.parse_optional(pending)
        self.parse_named(pending)
        left = self.of_kind("Optional") + self.of_kind("Parameter") + self.of_kind("Switch")
        left = [argument for argument in left if argument.name not in self.results]
        self.defaulted = [argument.name for argument in left]
        self.results |= {argument.name: argument.default for argument in left}
        self.results = {name: self.results[name] for name in sorted(self.results)}

    def parse_optional(self, pending: list[Value]) -> None:
        """Optional arguments end at the first value that looks like the start of the named ones."""
        for argument in self.of_kind("Optional"):
            if not pending:
                return
            value = pending[0]
            named = self.candidates(value) if isinstance(value, str) else []
            if any(other.kind == "Switch" or len(pending) > 1 for other in named):
                return
            if argument.validator and not self.accepts(argument, value):
                if isinstance(value, str) or self.expands(value):
                    return
                check = argument.validator.text()
                raise self.error(
                    f"failed validation of '{argument.name}'\nValidation function: {check}"
                )
            self.results[argument.name] = pending.pop(0)

    def expands(self, value: Value) -> bool:
        return type(value) is dict and self.on("StructExpand")

    def parse_named(self, pending: list[Value]) -> None:
        while pending:
            name = pending.pop(0)
            if self.expands(name):
                pending[:0] = [part for pair in name.items() for part in pair]
                continue
            if not isinstance(name, str):
                raise self.error("Parameter or Switch name must be a string")
            found = self.candidates(name)
            if len(found) > 1:
                kind = found[0].kind
                listed = ", ".join(f"'{argument.name}'" for argument in found)
                raise self.error(f"argument '{name}' matches more than one {kind}: {listed}.")
            if not found:
                if not (pending and self.on("KeepUnmatched")):
                    raise self.error(f"argument '{name}' is not a declared parameter or switch")
                self.unmatched[str(name)] = pending.pop(0)
            elif found[0].kind == "Switch":
                self.results[found[0].name] = True
            elif pending:
                self.take(found[0], pending.pop(0))
            else:
                raise self.error(f"no value for parameter '{name}'")


InputParser.methods = as_methods(
    {
        "addRequired": InputParser.add_required,
        "addOptional": InputParser.add_optional,
        "addParameter": InputParser.add_parameter,
        "addParamValue": InputParser.add_parameter,
        "addSwitch": InputParser.add_switch,
        "parse": InputParser.parse,
        "delete": InputParser.forget,
        "disp": displayed,
    }
)


@builtin("inputParser")
def input_parser(*, session: Interpreter) -> Value:
    """p = inputParser ()

    An object that sorts out a function's arguments. Declare them in order with
    `p.addRequired (name, check)`, `p.addOptional (name, default, check)`,
    `p.addParameter (name, default, check)` and `p.addSwitch (name)`, where each check is an
    optional function handle. After `p.parse (varargin{:})`, read `p.Results`, `p.UsingDefaults` and
    `p.Unmatched`. The settings are FunctionName, CaseSensitive, KeepUnmatched, PartialMatching and
    StructExpand.

    Example: p = inputParser (); p.addParameter ("rate", 1); p.parse ("Rate", 2); p.Results
    """
    session.lookup.add_methods(InputParser.methods)
    return InputParser(session)
