"""The computer and its operating system."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from pyoctave.errors import OctaveError, unsupported, warn
from pyoctave.runtime.registry import builtin
from pyoctave.values.arguments import text
from pyoctave.values.convert import from_unicode
from pyoctave.values.model import Value

if TYPE_CHECKING:
    from pyoctave.runtime.interpreter import Interpreter

_SYSTEMS = {  # as `computer` and `computer ("arch")` name them
    "linux": ("pc-linux-gnu", "gnu-linux"),
    "darwin": ("apple-darwin", "darwin"),
    "win32": ("w64-mingw32", "mingw32"),
}


def declare_fact(name: str, find: Callable[[], Value], what: str) -> None:
    builtin(name, help=f"value = {name} ()\n\n{what}\n\nExample: {name} ()")(lambda: find())


def _system_facts() -> dict[str, str]:
    import platform

    names = ("sysname", "nodename", "release", "version", "machine")
    return {name: from_unicode(platform.uname()[place]) for place, name in enumerate(names)}


def _has_windows() -> bool:
    has_display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return has_display or sys.platform in ("darwin", "win32")


declare_fact("ispc", lambda: os.name == "nt", "Whether the system is Windows.")
declare_fact("isunix", lambda: os.name == "posix", "Whether the system is like Unix, as macOS is.")
declare_fact("ismac", lambda: sys.platform == "darwin", "Whether the system is macOS.")
declare_fact("isieee", lambda: sys.float_info.mant_dig == 53, "Whether numbers follow IEEE 754.")
declare_fact("isstudent", lambda: False, "False: this is not MATLAB's student edition.")
declare_fact("isdeployed", lambda: False, "False: this is not a compiled MATLAB application.")
declare_fact("isguirunning", lambda: False, "False: pyoctave has no desktop of its own.")
declare_fact("have_window_system", _has_windows, "Whether windows can be shown.")
declare_fact(
    "native_float_format",
    lambda: f"ieee-{sys.byteorder[0]}e",
    "The byte order, as `fopen` names it.",
)
declare_fact("gethostname", lambda: _system_facts()["nodename"], "The name of this computer.")
declare_fact(
    "mexext", lambda: "mex", "The extension of Octave's MEX files, which pyoctave does not load."
)
declare_fact(
    "ls_command",
    lambda: "dir /D" if os.name == "nt" else "ls -C",
    "The shell command that lists a folder.",
)


@builtin("usejava")
def usejava(feature: Value) -> bool:
    """available = usejava (feature)

    False, for pyoctave has no Java. The features are "awt", "desktop", "jvm" and "swing".

    Example: usejava ("desktop")
    """
    if text(feature, "usejava: FEATURE must be a string") not in ("awt", "desktop", "jvm", "swing"):
        raise OctaveError(f"usejava: unknown FEATURE '{feature}'")
    return False


@builtin("javachk")
def javachk(feature: Value, caller: Value = "this function") -> Value:
    """problem = javachk (feature)
    problem = javachk (feature, caller)

    A struct, to be given to `error`, which says that there is no Java.

    Example: isempty (javachk ("jvm"))
    """
    text(feature, "javachk: FEATURE must be a string")
    who = text(caller, "javachk: CALLER must be a string")
    return {
        "message": f"javachk: {who} is not supported, pyoctave has no Java",
        "identifier": "Octave:javachk:java-not-supported",
    }


@builtin("maxNumCompThreads")
def max_threads(wanted: Value | None = None) -> float:
    """n = maxNumCompThreads ()
    n = maxNumCompThreads (wanted)

    The number of processors. As in Octave, asking for another number of threads changes nothing.

    Example: maxNumCompThreads ()
    """
    if wanted is not None:
        warn(
            "maxNumCompThreads: setting number of threads has no effect",
            "Octave:maxNumCompThreads:no-effect",
        )
    return float(nproc())


@builtin("pack")
def pack() -> None:
    """pack

    Give back the memory of values that nothing can reach any more.

    Example: pack
    """
    gc.collect()


@builtin("uname")
def uname() -> Value:
    """[facts, status, message] = uname ()

    A struct with the sysname, nodename, release, version and machine of the system.

    Example: uname ().sysname
    """
    return _system_facts(), 0, ""


@builtin("computer")
def computer(option: Value | None = None, *, nargout: int, session: Interpreter) -> Value:
    """[name, largest, endian] = computer ()
    architecture = computer ("arch")

    The processor and system, the most elements an array can have, and "L" or "B" for byte order.

    Example: computer ("arch")
    """
    processor = _system_facts()["machine"].replace("AMD64", "x86_64")
    system, short = _SYSTEMS.get(sys.platform, (f"unknown-{sys.platform}", sys.platform))
    if option is not None:
        if not isinstance(option, str) or option != "arch":
            raise OctaveError('computer: "arch" is only valid argument')
        return f"{short}-{processor}"
    if nargout:
        return f"{processor}-{system}", sys.maxsize, sys.byteorder[0].upper()
    session.console.write(f"{processor}-{system}\n")
    return None


@builtin("nproc")
def nproc(query: Value = "overridable") -> int:
    """count = nproc ()
    count = nproc (query)

    The number of processors: "all" of them, the "current" ones that this process may use, or by
    default those unless OMP_NUM_THREADS says otherwise.

    Example: nproc ()
    """
    which = text(query, "nproc: QUERY must be a string").lower()
    if which not in ("all", "current", "overridable"):
        raise OctaveError("nproc: invalid value for QUERY")
    override = os.environ.get("OMP_NUM_THREADS", "")
    if which == "overridable" and override.isdecimal() and int(override):
        return int(override)
    if which != "all" and hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _kernel_figures(path: str) -> dict[str, float]:
    with open(path, encoding="latin-1") as file:
        rows = [line.split() for line in file if line.endswith("kB\n")]
    return {name.rstrip(":"): 1024 * float(count) for name, count, _ in rows}


@builtin("memory")
def memory(*, nargout: int, session: Interpreter) -> Value:
    """memory ()
    [user, system] = memory ()

    The bytes of memory that this process uses and that the system has left. It needs Linux.

    Example: user = memory (); user.MemAvailableAllArrays
    """
    try:
        figures = _kernel_figures("/proc/meminfo") | _kernel_figures("/proc/self/status")
    except OSError:
        raise unsupported("memory", "measuring memory on this system") from None
    free, total, used = figures["MemAvailable"], figures["MemTotal"], figures["VmSize"]
    with_swap = free + figures["SwapFree"]
    if not nargout:
        rows = {"In use": figures["VmRSS"], "Available": free, "Total": total}
        session.console.write(
            "".join(f"{name + ' RAM:':15}{size / 1024:12.0f} kiB\n" for name, size in rows.items())
        )
        return None
    user = dict.fromkeys(("MaxPossibleArrayBytes", "MemAvailableAllArrays"), with_swap)
    user |= {"ram_available_all_arrays": free, "MemUsedMATLAB": used, "mem_used_octave": used}
    return user | {"ram_used_octave": figures["VmRSS"]}, {
        "PhysicalMemory": {"Available": free, "Total": total},
        "SystemMemory": {"Available": with_swap, "Total": total + figures["SwapTotal"]},
        "VirtualAddressSpace": {"Available": 2.0**48 - used, "Total": 2.0**48},
    }
