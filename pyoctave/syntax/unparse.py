"""An expression's text, as Octave prints it."""

from __future__ import annotations

from pyoctave.syntax import tree
from pyoctave.syntax.literals import ESCAPES
from pyoctave.syntax.tree import Expression

_ESCAPED = str.maketrans(
    {character: f"\\{letter}" for letter, character in ESCAPES.items()}
    | {"\\": "\\\\", '"': '\\"', "\0": "\\0"}
)


def unparse(node: Expression, in_row: bool = False) -> str:
    """`in_row` says that the node stands directly in brackets, where a space would split it."""
    match node:
        case tree.Name(text) | tree.Marker(text) | tree.Number(_, text):
            return text
        case tree.String(text, double_quoted):
            return f'"{text.translate(_ESCAPED)}"' if double_quoted else f"'{text}'"
        case tree.Unary(operator, operand):
            text = unparse(operand, in_row)
            return text + operator if operator.endswith("'") else operator + text
        case tree.Binary(operator, left, right):
            return f"{unparse(left, in_row)} {operator} {unparse(right, in_row)}"
        case tree.Colon(start, step, stop):
            return ":".join(unparse(part, in_row) for part in (start, step, stop) if part)
        case tree.Group(inner):
            return f"({unparse(inner)})"
        case tree.Index(base, steps):
            return unparse(base, in_row) + "".join(_step(step, in_row) for step in steps)
        case tree.Matrix(rows, braces):
            text = "; ".join(_listed(row, in_row=True) for row in rows)
            return f"{{{text}}}" if braces else f"[{text}]"
        case tree.Handle(name):
            return f"@{name}"
        case tree.Anonymous(parameters, body):
            return f"@({', '.join(map(_parameter, parameters))}) {unparse(body, in_row)}"
        case tree.Assign(target, operator, value):
            return f"{unparse(target, in_row)} {operator}= {unparse(value, in_row)}"
        case tree.MultiAssign(targets, value):
            return f"[{_listed(targets, in_row=True)}] = {unparse(value, in_row)}"
        case tree.PostIncrement(target, operator):
            return unparse(target, in_row) + operator * 2
        case tree.Superclass(name, class_name):
            return f"{name}@{class_name}"
        case tree.MetaClass(class_name):
            return f"?{class_name}"


def _listed(nodes: tuple[Expression, ...], in_row: bool = False) -> str:
    return ", ".join(unparse(node, in_row) for node in nodes)


def _parameter(parameter: tree.Parameter) -> str:
    name, default, _ = parameter
    return f"{name} = {unparse(default)}" if default else name


def _step(step: tree.Step, in_row: bool) -> str:
    if step.kind == ".":
        field = step.arguments[0]
        return f".{field.text}" if type(field) is tree.String else f".({unparse(field)})"
    closer = ")" if step.kind == "(" else "}"
    return f"{'' if in_row else ' '}{step.kind}{_listed(step.arguments)}{closer}"
