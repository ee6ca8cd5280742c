"""What an answer found, as it is shown. One answer's table, a row among several and a hint all take it from here."""

from dataclasses import replace
from typing import NamedTuple

from pacbound.bounds.common.theorem import ERROR
from pacbound.numerics.rounding import DOWN, UP, show
from pacbound.render import versus
from pacbound.render.statement import limits, measured, measured_accuracy, speaks_of_accuracy
from pacbound.render.wording import EPS_LABELS, SOLVED_FOR_THE_BOUND, Answer, accuracy, heading, shown_delta
from pacbound.results import FAIL, Result, VersusResult


class Figure(NamedTuple):
    """A number as it is shown, such as "true risk", "≤", "0.0345"."""

    label: str
    symbol: str
    value: str


Figures = dict[str, Figure]  # by the heading that each has as a column


def findings(found: Answer, digits: int, alone: bool = False) -> Figures:
    """The figures that were not given, the answer first.

    A gate that fails has a second limit, which does not hold together with the first. It is shown only if the answer
    stands `alone`, where there is room to say so.
    """
    if isinstance(found, VersusResult):
        return _of_change(found, digits, alone)
    solved, labels = found.solved_for, found.about.labels
    if solved in ("n", "delta"):
        return size(found) if solved == "n" else failure_chance(found, digits)
    if solved == "emp":
        return empirical(found, digits)
    if solved and solved not in SOLVED_FOR_THE_BOUND:
        label = labels[solved].words if solved in labels else "constant"
        name = heading(found.command, solved)
        return {name: Figure(label, f"{name} ≤", show(found.value, DOWN, digits))}
    bound = risks(found, digits, alone) or eps(found, digits)  # ε, if there is no risk to show
    return _verdict(found) | bound


def size(found: Answer) -> Figures:
    return {"n": Figure("sample size" if found.about.items == "examples" else found.about.items, "n", show(found.n))}


def failure_chance(found: Answer, digits: int) -> Figures:
    default = " (default)" if found.about.default_delta else ""
    return {"δ": Figure("failure chance", "δ", shown_delta(found, digits) + default)}


def empirical(found: Result, digits: int) -> Figures:
    """If it was solved for, it is the most that would do."""
    about, is_solved, value = found.about, found.solved_for == "emp", measured(found, digits)
    if measured_accuracy(found):
        label = f"{'expected' if about.planned else 'measured'} {about.accuracy_is}"
        return {f"{label} ≥": Figure(label, "≥", value)} if is_solved else {"measured": Figure(label, "", value)}
    label = "empirical risk" if about.measure.is_own_error else about.measure.words
    label = "expected risk" if about.planned else label
    return {"q": Figure(label, "q ≤", value)} if is_solved else {"measured": Figure(label, "q", value)}


def eps(found: Result, digits: int) -> Figures:
    return {"ε": Figure(EPS_LABELS[found.kind], "ε", show(found.eps, UP, digits))}


def risks(found: Result, digits: int, alone: bool = False) -> Figures:
    """The bound on the true risk or accuracy, and any limit on its other side. For an error, ε is that bound."""
    if found.risk is None or (found.kind == ERROR and not found.about.gate and not speaks_of_accuracy(found)):
        return {}
    least, greatest = limits(found, digits, apart=alone and found.verdict == FAIL)
    what, sides = "risk", {"≤": greatest, "≥": least}
    if speaks_of_accuracy(found):
        what, sides = found.about.accuracy_is, {"≥": least, "≤": greatest}
    return {f"{what} {sign}": Figure(f"true {what}", sign, x) for sign, x in sides.items() if x}


def target(found: Result, digits: int) -> Figure:
    """What the bound was to reach, in the terms in which it was asked for."""
    asked = found.target or {"eps": found.eps, "risk": found.risk}
    if "eps" in found.inputs or (found.kind == ERROR and not found.about.gate):
        return Figure("target", "ε", show(asked["eps"], UP, digits))
    if speaks_of_accuracy(found):
        return Figure("required", "≥", accuracy(asked["risk"], UP, digits))
    return Figure("required", "≤", show(asked["risk"], UP, digits))


def _verdict(found: Answer) -> Figures:
    if found.verdict:
        return {"gate": Figure("gate", "", found.verdict.upper())}
    return {} if found.holds is None else {"holds": Figure("target reached", "", "yes" if found.holds else "no")}


def _of_change(found: VersusResult, digits: int, alone: bool) -> Figures:
    """A gate has no p-value, since that answers another question."""
    planned = size(found) if found.about.planned else {}
    if found.p_value is None:
        return planned
    if alone and found.verdict == FAIL:
        found = replace(found, lower=found.details["bound_lower"])
    what, seen, low, high = versus.change(found, digits)
    figures = {
        "at least": Figure(f"true change in {what}", "≥", low),
        "at most": Figure(f"true change in {what}", "≤", high),
        "p-value": Figure("p-value", "", "" if found.about.gate else show(found.p_value, UP, digits)),
        "change": Figure("measured change", "", seen),
    }
    verdict = _verdict(found) or {"better": Figure("better model", "", versus.better(found))}
    return planned | verdict | {name: figure for name, figure in figures.items() if figure.value}
