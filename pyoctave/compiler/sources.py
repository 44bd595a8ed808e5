"""A whole source text to plain data and code objects, which the cache can hold."""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from pyoctave.compiler.functions import Compiler
from pyoctave.errors import OctaveError
from pyoctave.syntax import tree
from pyoctave.syntax.parser import parse


def compile_file(source: str, file: str, name: str) -> dict[str, Any]:
    """A function file gives `functions`, a class file `class` too, and any file a `script`."""
    block, compiler = parse(source, file), Compiler(file)
    compiled: dict[str, Any] = {}
    functions = [each for each in block if type(each) is tree.Function]
    if block and type(block[0]) is tree.ClassDefinition:
        from pyoctave.compiler.classes import compile_class

        compiled["class"] = compile_class(block[0], compiler)
        compiled["functions"] = [compiler.function(each) for each in functions]
    elif block and type(block[0]) is tree.Function:
        compiled["functions"] = [compiler.function(each) for each in functions]
        commands = [each for each in block if type(each) is not tree.Function]
        compiled["script"] = compiler.statements(commands, name)
    else:
        compiled["script"] = compiler.statements(block, name)
        starts = {each.at for each in functions}
        compiled["hoisted"] = [
            k for k, each in enumerate(compiler.definitions) if each[3] in starts
        ]
    return compiled | {"links": sorted(compiler.links), "definitions": compiler.definitions}


def compile_text(source: str, as_value: bool, variables: Container[str]) -> dict[str, Any]:
    """Code typed at the prompt or given to `eval`: a `script`, or one expression for its value."""
    block, compiler = parse(source, "", variables), Compiler("")
    if not as_value:
        code = compiler.statements(block, "")
    elif not block:
        raise OctaveError("value on right hand side of assignment is undefined")
    elif len(block) == 1 and type(block[0]) is tree.Evaluate:
        code = compiler.expression(block[0].expression)
    else:
        raise OctaveError("eval: invalid use of statement list")
    return {"script": code, "links": compiler.links, "definitions": compiler.definitions}
