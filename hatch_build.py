"""Byte-compile the source for an editable install, as pip does for any other.

Where Python is told not to write bytecode, it would otherwise compile pyoctave at every start.
"""

import compileall
import os

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ByteCompile(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        if version == "editable":
            compileall.compile_dir(os.path.join(self.root, "pyoctave"), quiet=1)
