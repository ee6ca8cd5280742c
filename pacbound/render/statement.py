"""One theorem's answer as a sentence."""

from typing import NamedTuple

from pacbound.bounds.common.theorem import ERROR, EXCESS
from pacbound.numerics.rounding import DIGITS, DOWN, UP, percent, rounded, show
from pacbound.render import versus
from pacbound.render.wording import (
    SOLVED_FOR_THE_BOUND,
    Answer,
    accuracy,
    confidence,
    echo,
    emp_direction,
    heading,
    is_rounded,
    on_rows,
    shown_delta,
)
from pacbound.results import Result

QUESTION = ("n", "delta", "emp", *SOLVED_FOR_THE_BOUND)  # anything else that is solved for is a limit on an input


class Most(NamedTuple):
    """The most that the subject of a guarantee may have of something, such as KL."""

    shown: str
    rounded_up: bool = False  # then the guarantee is for the true figure, and not for all up to the one shown


def statement(found: Answer, digits: int | None = DIGITS) -> str:
    subject = found.about.subject
    if isinstance(found, Result) and hasattr(found.n, "shape"):
        who = f"{subject} with at most that {subject.cap.words}" if subject.cap else str(subject)
        return f"For each element, with probability at least 1 − δ, {who}{on_rows(found)} {_guarantee(found, 'ε')}."
    if found.delta >= 1:
        return "At this sample size the bound does not reach the target with any confidence."
    sure = confidence(shown_delta(found, digits))
    if found.about.planned:
        power = percent(rounded(found.details["power"], DOWN, digits))
        return f"From n = {found.n:,} on, {_aim(found, digits)}, at confidence {sure}, in at least {power} of studies."
    scope = f"{found.about.scope}, " if found.about.scope else ""
    claim = _claim(found, digits) if isinstance(found, Result) else versus.claim(found, digits)
    sentence = f"probability at least {sure}, {scope}{claim}."
    if found.holds is False and not found.about.gate:
        by_whom = " by your formula" if found.about.typeset else ""
        return f"The target is not reached. What holds{by_whom}: with {sentence}"
    return f"By your own formula, with {sentence}" if found.about.typeset else f"With {sentence}"


def most(found: Result, digits: int | None) -> Most | None:
    """None if the subject has no cap, or if the theorem did not use it."""
    cap = found.about.subject.cap
    if cap is None:
        return None
    if cap.name == found.solved_for:
        return Most(show(found.value, DOWN, digits))
    if cap.name not in found.details:
        return Most(echo(found.inputs[cap.name])) if cap.name in found.inputs else None
    value = found.details[cap.name]
    if cap.is_allowance:
        return Most(show(value, DOWN, digits))
    if value % 1 == 0 and not is_rounded(value, digits):
        return Most(show(int(value)))
    return Most(show(value, UP, digits), is_rounded(value, digits))


def speaks_of_accuracy(found: Result) -> bool:
    return bool(found.about.accuracy_is) and found.risk is not None and found.emp is not None


def measured_accuracy(found: Result) -> bool:
    """Whether what was measured is shown as an accuracy. Anything but the subject's own error keeps its name."""
    return speaks_of_accuracy(found) and found.about.measure.is_own_error


def measured(found: Result, digits: int | None) -> str:
    """The empirical risk, or the measured accuracy."""
    return (accuracy if measured_accuracy(found) else show)(found.emp, emp_direction(found), digits)


def measured_is_rounded(found: Result, digits: int | None) -> bool:
    """Whether it is shown a little worse than it is. The bound does not follow from the figure shown, then."""
    return emp_direction(found) == UP and is_rounded(found.emp, digits)


def limits(found: Result, digits: int | None, apart: bool = False) -> tuple[str, str]:
    """The least and the most that the true risk can be, or the true accuracy. One that is not known is empty.

    A gate's lower limit does not hold together with the upper, so it is given only if they may be `apart`.
    """
    lower = found.risk_lower if apart or found.about.two_sided else None
    if speaks_of_accuracy(found):
        return accuracy(found.risk, UP, digits), "" if lower is None else accuracy(lower, DOWN, digits)
    return "" if lower is None else show(lower, DOWN, digits), show(found.risk, UP, digits)


def _aim(found: Answer, digits: int | None) -> str:
    """What a planned study is to show."""
    if not isinstance(found, Result):
        return "the new model is found better"
    return f"a true risk of {show(found.emp, DOWN, digits)} is certified as at most {show(found.risk, UP, digits)}"


def _claim(found: Result, digits: int | None) -> str:
    """Whom it is about, what holds of them, and any limit on an input that was solved for."""
    cap, who = found.about.subject.cap, str(found.about.subject)
    if cap and (at_most := most(found, digits)):
        who += f" with the given {cap.words}" if at_most.rounded_up else f" with {cap.words} ≤ {at_most.shown}"
    if found.risk is None or found.kind == ERROR:
        claim = _guarantee(found, show(found.eps, UP, digits))
    elif found.kind == EXCESS:
        claim = f"{_guarantee(found, show(found.eps, UP, digits))}, which is at most {show(found.risk, UP, digits)}"
    else:
        claim = _certificate(found, digits)
    if found.solved_for not in QUESTION and not (cap and found.solved_for == cap.name):
        claim += f", provided that {heading(found.command, str(found.solved_for))} ≤ {show(found.value, DOWN, digits)}"
    return f"{who}{on_rows(found)} {claim}"


def _guarantee(found: Result, eps: str) -> str:
    if found.kind == ERROR:
        return f"has true risk ≤ {eps}"
    if found.kind == EXCESS:
        return f"has true risk ≤ the best in the class + {eps}"
    if found.about.two_sided and found.emp is None:
        return f"has true risk within {eps} of its {found.about.measure.words}"
    return f"has true risk ≤ its {found.about.measure.words} + {eps}"


def _certificate(found: Result, digits: int | None) -> str:
    start = f"whose {_as_measured(found, digits)} has true {'accuracy' if speaks_of_accuracy(found) else 'risk'}"
    least, greatest = limits(found, digits)
    if least and greatest:
        return f"{start} between {least} and {greatest}"
    return f"{start} ≥ {least}" if least else f"{start} ≤ {greatest}"


def _as_measured(found: Result, digits: int | None) -> str:
    seen, words = measured(found, digits), found.about.measure.words
    if not measured_is_rounded(found, digits):
        return f"{'measured accuracy' if measured_accuracy(found) else words} is {seen}"
    if measured_accuracy(found):
        return f"accuracy is as measured ({seen}, rounded down)"
    return f"{words} is as measured ({seen}, rounded up)"
