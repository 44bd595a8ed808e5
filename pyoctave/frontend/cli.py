"""The command line."""

from __future__ import annotations

import os
import sys

from pyoctave.errors import Exit, OctaveError
from pyoctave.session import Session


def main() -> int:
    arguments = sys.argv[1:]
    native = (
        arguments.pop(0)[len("--native=") :] if arguments[0].startswith("--native=") else "auto"
    )
    try:
        with Session(stdout=sys.stdout.buffer, stderr=sys.stderr.buffer, native=native) as session:  # type: ignore[arg-type]
            if arguments[0] == "--eval":
                session.eval(arguments[1])
            else:
                session.run(arguments[0])
    except OctaveError as error:
        print(f"error: {error}", file=sys.stderr)
        for place in error.stack or []:
            print(f"    {place.name} at line {place.line}", file=sys.stderr)
        return 1
    except Exit as ending:
        return ending.status
    return os.EX_OK
