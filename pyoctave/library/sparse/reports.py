"""What an iterative solver prints when its flag is not asked for. Each has its own wording."""

from __future__ import annotations

from typing import NamedTuple

from pyoctave.errors import warn
from pyoctave.values.model import Array

CONVERGED, EXHAUSTED, SINGULAR, STAGNATED, BROKEN = range(5)

_REASONS = {
    EXHAUSTED: "the maximum number of iterations was reached.",
    SINGULAR: "the preconditioner matrix is singular.",
    STAGNATED: "the method stagnated.",
    BROKEN: "the method can't continue.",
}
_PCG_REASONS = _REASONS | {
    EXHAUSTED: "the maximum number of iteration was reached, ",
    SINGULAR: "the preconditioned matrix is singular.",
    BROKEN: "the (preconditioned) matrix is not positive definite. ",
}
_GMRES_REASONS = _REASONS | {
    EXHAUSTED: "the maximum number of iterations was reached ",
    STAGNATED: "it stagnates. ",
}


class Outcome(NamedTuple):
    x: Array  # the iterate with the least residual
    flag: int
    relative: float
    step: int  # at which that iterate came
    norms: list[float]
    tolerance: float


def report(who: str, outcome: Outcome, iteration: float) -> str:
    """`iteration` is the number of the iterate that is returned."""
    if outcome.norms == [0] and not outcome.x.any():
        return (
            f"The right hand side vector is all zero so {who}{' ' * (who == 'pcg')}\n"
            "returned an all zero solution without iterating.\n"
        )
    if who in ("pcg", "pcr"):
        return _pcg_report(outcome) if who == "pcg" else _pcr_report(outcome)
    ending = f"relative residual {outcome.relative:e}\n"
    if outcome.flag == CONVERGED:
        return f"{who} converged at iteration {iteration:g} to a solution with {ending}"
    last = (len(outcome.norms) - 1) // (2 if who == "bicgstab" else 1)
    gap = " " if who in ("bicg", "qmr") and outcome.flag == EXHAUSTED else "\n"
    return (
        f"{who} stopped at iteration {last} without converging to the desired tolerance "
        f"{outcome.tolerance:e}\nbecause {_REASONS[outcome.flag]}{gap}"
        f"The iterate returned (number {iteration:g}) has {ending}"
    )


def _failure(start: str, outcome: Outcome, reasons: dict[int, str], number: object) -> str:
    noun = "iterate" if outcome.flag == BROKEN else "iterated"
    return (
        f"{start} without converging to the desired tolerance {outcome.tolerance:g} because "
        f"{reasons[outcome.flag]}\nThe {noun} returned (number {number}) has relative residual "
        f"{outcome.relative:g} \n"
    )


def _pcg_report(outcome: Outcome) -> str:
    step, relative, last = outcome.step, outcome.relative, len(outcome.norms)
    if outcome.flag == CONVERGED:
        return f"pcg converged at iteration {step} with relative residual {relative:g}\n"
    return _failure(f"pcg stopped at iteration {last}", outcome, _PCG_REASONS, step)


def _pcr_report(outcome: Outcome) -> str:
    count, gain = len(outcome.norms) - 1, 1 / outcome.relative if outcome.relative else float("inf")
    progress = f"pcr: the initial residual norm was reduced {gain:g} times"
    if outcome.flag == CONVERGED:
        return f"pcr: converged in {count} iterations. \n{progress}\n"
    exhausted = f"maximum number of iterations ({count}) reached"
    warn(f"pcr: {exhausted if outcome.flag == EXHAUSTED else 'breakdown occurred'}")
    warn(progress)
    return ""


def cycle_of(step: int, period: int) -> tuple[int, int]:
    """The outer and inner iteration at which a restarted method takes a step."""
    outer, inner = divmod(step - 1, period)
    return (outer + 1, inner + 1) if step else (0, 0)


def gmres_report(outcome: Outcome, period: int | None) -> str:
    """`period` is None if the method does not restart."""
    if outcome.norms == [0] and not outcome.x.any():
        return report("gmres", outcome, 0)
    who, last = "gmres" if period is None else f"gmres ({period})", len(outcome.norms) - 1
    place, number = f"iteration {last}", str(outcome.step)
    if period is not None:
        place = "outer iteration {} (inner iteration {})".format(*cycle_of(last, period))
        number = "{}({})".format(*cycle_of(outcome.step, period))
    if outcome.flag == CONVERGED:
        ending = f"relative residual {outcome.relative:g} \n"
        return f"{who} converged at {place} to a solution with {ending}"
    return _failure(f"{who} stopped at {place}", outcome, _GMRES_REASONS, number)
