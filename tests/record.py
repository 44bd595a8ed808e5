"""Record what GNU Octave prints for transcripts: `python tests/record.py [NAME.m ...]`.

With no arguments, every transcript is recorded. `OCTAVE` names the program to run.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

TRANSCRIPTS = Path(__file__).parent / "transcripts"


def transcripts():
    return sorted(TRANSCRIPTS.glob("*/*.m"))


def lay_out(script, folder):
    """Copy a transcript, and the files in the folder of the same name, to where it will run."""
    shutil.copy(script, folder)
    if script.with_suffix("").is_dir():
        shutil.copytree(script.with_suffix(""), folder, dirs_exist_ok=True)


def record(script):
    command = [os.environ.get("OCTAVE", "octave-cli"), "--norc", "--quiet", script.name]
    with TemporaryDirectory() as folder:
        lay_out(script, folder)
        done = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode or not done.stdout:
        print(f"{script}: not recorded\n{done.stderr.decode(errors='replace')}", file=sys.stderr)
        return False
    script.with_suffix(".out").write_bytes(done.stdout)
    return True


if __name__ == "__main__":
    recorded = [record(script) for script in map(Path, sys.argv[1:] or transcripts())]
    sys.exit(0 if all(recorded) else 1)
