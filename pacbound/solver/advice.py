"""What to do next: where an answer is vacuous, where a gate did not pass, or where another theorem is tighter."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from pacbound.bounds.common.options import ACCURACY, ANYTIME, EMP, EPS, ERRORS, SAMPLE_SIZE, TRIED
from pacbound.bounds.common.theorem import Kind
from pacbound.errors import InputError, NoAnswerError
from pacbound.numerics.floats import FLOATS
from pacbound.numerics.rounding import UP, show
from pacbound.numerics.solve import boundary
from pacbound.results import DEFAULT_DELTA, FAIL, Result
from pacbound.solver.answer import about_draws, answer, files_of, headline
from pacbound.solver.compare import Candidate, compare, extra_assumptions, in_every_command, in_this_command, is_tighter
from pacbound.solver.files import times
from pacbound.solver.question import Question
from pacbound.solver.remedies import dropped

VISIBLY_BETTER = 1e-4  # relatively
MUCH_BETTER = 0.25  # than the best that this command has, to be worth another command
NEARLY_VACUOUS = 0.9  # of the risk from which on a bound says nothing
PLAIN = {"class", "n", "eps", "delta", "confidence", "method"}  # a question that `need` could take over


def advised(question: Question, result: Result) -> Result:
    """With advice, if the answer calls for it. It joins the warnings, before the one that only names a default."""
    question = question.for_numbers_only
    advice = ""
    if result.holds is False and result.about.gate:
        advice = _to_pass(question, result)
    elif result.vacuous:
        advice = _to_mend(question, result)
    warnings = sorted([*result.warnings, advice], key=lambda line: line == DEFAULT_DELTA)
    return replace(result, advice=advice, warnings=tuple(warnings)) if advice else result


def _to_pass(question: Question, result: Result) -> str:
    items, is_anytime = result.about.items, ANYTIME.name in question.given
    if result.verdict == FAIL:
        return f"At the same δ, even the best case misses the target. Mend the model: more {items} will not help."
    try:
        n = _size_to_pass(question, result)
    except NoAnswerError:
        return _if_no_size_passes(question, result, is_anytime)
    except InputError:
        return ""
    if is_anytime:
        return f"At this rate, {n:,} {items} in all would pass."
    topping_up = "not valid"
    if ANYTIME.name in question.command.options:
        watching = in_this_command(question.with_options({ANYTIME.name: True}))
        if isinstance(compare(x for x in watching if x.method in question.own or not question.own)[0][1], Result):
            topping_up = "valid only if every look uses --anytime"
    return (
        f"At this rate, a fresh sample of {n:,} {items} would pass; by chance it may measure worse, so take more. "
        f"Topping this one up is {topping_up}."
    )


def _if_no_size_passes(question: Question, result: Result, is_anytime: bool) -> str:
    """The measured rate is only an estimate, so it never shows that the model would fail."""
    items = result.about.items
    if result.emp is not None and result.target and result.emp < result.target["risk"]:
        alone = f"At this empirical risk, more {items} alone do not bring the bound down to the target."
        return f"{alone} {about_draws(question.command, question.given, result.about.notes)}".rstrip()
    if result.risk_lower is None:
        return "To pass takes a lower empirical risk. This bound cannot show that the true risk misses the target."
    start = "The measured rate is no better than the target, but that may be chance."
    return (
        f"{start} Go on: more {items} will decide." if is_anytime else f"{start} A larger, fresh sample would decide."
    )


def _to_mend(question: Question, result: Result) -> str:
    """The n at which ε is half the room between the empirical risk and the risk of guessing."""
    if result.delta >= 1:
        return "Give a larger --n or a looser target."
    if result.solved_for not in ("eps", "risk"):
        return "Give a smaller target. For 10 in 100, write 10% or 0.1."
    base = 0 if result.risk is None else result.risk - result.eps
    half = float(f"{(result.about.vacuous_from - base) / 2:.9g}")
    if half <= 1e-9:
        return "No sample size mends it at this empirical risk."
    halfway = f"at most {show(half, UP)}: halfway to vacuous."
    try:
        n = _at_this_rate(question, result, {EPS.name: half}).n
    except NoAnswerError:
        return f"More {result.about.items} alone do not make ε {halfway}"
    except InputError:
        return "Give a larger --n."
    return f"From n = {n:,} on, ε is {halfway}" if n > result.n else "Give a larger --n."


def _at_this_rate(question: Question, result: Result, changes: dict[str, Any]) -> Result:
    """The answer without its n, if the losses go on as they have."""
    read = files_of(question, result.method)
    as_a_rate = {ERRORS.name: None, EMP.name: result.emp} if ERRORS.name in read.given else {}
    changed = read.with_options(question.command, {SAMPLE_SIZE.name: None, **as_a_rate, **changes})
    return answer(question, result.method, True, changed)


def _size_to_pass(question: Question, result: Result) -> int:
    """A bound that counts a population's errors is a saw-tooth in n, so there n is found by trial."""
    population = result.about.notes.saw_tooth_up_to
    if population is None:
        return int(_at_this_rate(question, result, {}).n)
    rate = Fraction(result.emp).limit_denominator(population)

    def excess(n: float) -> float:
        count = {EMP.name: None, ACCURACY.name: None, SAMPLE_SIZE.name: int(n), ERRORS.name: math.ceil(rate * int(n))}
        return -1 if _at_this_rate(question, result, count).holds else 1

    n, reached = boundary(FLOATS, excess, population, result.n, whole=True)
    if not reached:
        raise NoAnswerError("Even the whole population misses the target.")
    return int(n)


class Rival(NamedTuple):
    """A tighter answer, and what must be typed or assumed for it beyond its method."""

    result: Result
    tried: str = ""  # the --tried that pays for switching after seeing the data. The answer includes it
    without: tuple[str, ...] = ()  # the options that it does not take
    assumes: tuple[str, ...] = ()
    elsewhere: bool = False  # it takes a command line of its own


def best_rival(question: Question, result: Result) -> Rival | None:
    """None for a gate, whose method is fixed in advance, and for a user's formula, whose setting we do not know."""
    theorems = question.command.theorems
    if result.method in question.own or result.verdict or theorems[result.method].never_suggested:
        return None
    question = question.for_numbers_only
    twice = question.with_options({TRIED.name: times(question.given.get(TRIED.name), 2)})
    saw_data = result.emp is not None and result.solved_for != "n"
    candidates = [
        Candidate(twice if saw_data and not (theorem.event and theorem.event == result.about.event) else question, name)
        for name, theorem in theorems.items()
        if name != result.method and not (theorem.typed or theorem.never_suggested)
    ]
    rival = None
    for (asked, _), other in compare(candidates):
        if isinstance(other, Result) and other.kind == result.kind and _is_useful(other, result, VISIBLY_BETTER):
            assumes = [x for x in extra_assumptions(other, result) if not (TRIED.notes and x in TRIED.notes.assumes)]
            tried = str(asked.given[TRIED.name].typed) if asked is twice else ""
            rival = Rival(other, tried, tuple(dropped(question, other)), tuple(assumes))
            break
    is_plain = "class" in result.inputs and result.inputs.keys() <= PLAIN
    if is_plain and result.solved_for in ("n", "eps"):
        _, other = compare(in_every_command(question, Kind(result.kind)), best_only=True)[0]
        if isinstance(other, Result) and _is_useful(other, rival.result if rival else result, MUCH_BETTER):
            return Rival(other, elsewhere=True)
    return rival


def _is_useful(rival: Result, other: Result, by: float) -> bool:
    if rival.vacuous or not is_tighter(rival, other, by):
        return False
    if rival.solved_for == "delta":
        return bool(rival.delta < NEARLY_VACUOUS)
    is_bound = rival.solved_for in ("eps", "risk", None)
    return not is_bound or bool(headline(rival) < NEARLY_VACUOUS * rival.about.vacuous_from)
