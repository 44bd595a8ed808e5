"""Time pyoctave beside an installed GNU Octave, and print a Markdown table.

Each program runs as a whole process, start-up included, on source that no cache has seen.
The exit status is 1 if a program fails or prints something other than Octave does.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import sysconfig
import time
import uuid
from fnmatch import fnmatch
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

PROGRAMS = Path(__file__).parent / "programs"
MEMORY_UNITS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10
HEADER = (
    "| Program | Octave (s) | pyoctave (s) | Ratio | Octave (MB) | pyoctave (MB) |\n"
    "|---|--:|--:|--:|--:|--:|"
)


class Run(NamedTuple):
    seconds: float
    megabytes: float | None
    output: bytes


class Failed(Exception):
    """A program gave no time worth comparing."""


def wait(process: subprocess.Popen[bytes]) -> float | None:
    """Wait for the process, and return its peak memory where the platform reports it."""
    if not hasattr(os, "wait4"):
        process.wait()
        return None
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss / MEMORY_UNITS_PER_MEGABYTE


def run_once(command: list[str], program: Path) -> Run:
    """Run a copy of the program, with a comment of its own, in an empty folder."""
    with TemporaryDirectory() as folder, TemporaryFile() as output, TemporaryFile() as errors:
        edited = program.read_bytes() + f"\n% {uuid.uuid4()}\n".encode()
        Path(folder, program.name).write_bytes(edited)
        start = time.perf_counter()
        process = subprocess.Popen(
            [*command, program.name],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        )
        megabytes = wait(process)
        seconds = time.perf_counter() - start
        if process.returncode:
            errors.seek(0)
            message = errors.read().decode(errors="replace").rstrip()
            raise Failed(f"{command[0]} exited with {process.returncode}\n{message}")
        output.seek(0)
        return Run(seconds, megabytes, output.read())


def summary(runs: list[Run]) -> Run:
    """The median time and the highest peak of memory."""
    peaks = [run.megabytes for run in runs if run.megabytes is not None]
    return Run(median(run.seconds for run in runs), max(peaks, default=None), runs[0].output)


def compare(octave: list[str], pyoctave: list[str], program: Path, runs: int) -> tuple[Run, Run]:
    """Alternate the two, so that a change in the machine's load falls on both."""
    theirs, ours = [], []
    for _ in range(runs):
        theirs.append(run_once(octave, program))
        ours.append(run_once(pyoctave, program))
        if ours[-1].output.splitlines() != theirs[-1].output.splitlines():
            raise Failed("the outputs differ")
    return summary(theirs), summary(ours)


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="parts of names, such as loops or 'l*sgd'")
    parser.add_argument("--octave", default="octave-cli", metavar="PATH", help="Octave's program")
    parser.add_argument("--runs", type=int, default=3, help="runs of each program (default 3)")
    parser.add_argument("--native", metavar="MODE", help="passed on to pyoctave")
    chosen = parser.parse_args()
    if chosen.runs < 1:
        parser.error("--runs must be at least 1")
    if (octave := shutil.which(chosen.octave)) is None:
        parser.error(f"cannot run {chosen.octave}; name Octave's program with --octave")
    chosen.octave = os.path.abspath(octave)
    chosen.pyoctave = shutil.which("pyoctave", path=sysconfig.get_path("scripts"))
    if chosen.pyoctave is None:
        parser.error(f"pyoctave is not installed for {sys.executable}")
    chosen.programs = [
        program
        for program in sorted(PROGRAMS.glob("*.m"))
        if any(fnmatch(program.name, f"*{pattern}*") for pattern in chosen.patterns or [""])
    ]
    if not chosen.programs:
        parser.error(f"no program in {PROGRAMS} has such a name")
    return chosen


def main() -> int:
    chosen = options()
    octave = [chosen.octave, "--norc", "--quiet"]
    pyoctave = [chosen.pyoctave]
    if chosen.native:
        pyoctave.append(f"--native={chosen.native}")
    print(HEADER)
    ratios = []
    for program in chosen.programs:
        try:
            theirs, ours = compare(octave, pyoctave, program, chosen.runs)
        except Failed as failure:
            row(program.stem, "", "", "failed", "", "")
            print(f"{program.name}: {failure}", file=sys.stderr)
            continue
        ratios.append(theirs.seconds / ours.seconds)
        times = [f"{run.seconds:.2f}" for run in (theirs, ours)]
        peaks = [f"{run.megabytes:.0f}" if run.megabytes else "" for run in (theirs, ours)]
        row(program.stem, *times, f"{ratios[-1]:.1f}x", *peaks)
    if ratios:
        row(
            f"**Geometric mean of {len(ratios)}**",
            "",
            "",
            f"**{geometric_mean(ratios):.1f}x**",
            "",
            "",
        )
    return 0 if len(ratios) == len(chosen.programs) else 1


if __name__ == "__main__":
    sys.exit(main())
