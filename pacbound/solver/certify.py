"""Proving a printed answer, by evaluating its theorem again in ball arithmetic from the inputs as typed."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pacbound.bounds.common.options import DELTA, SAMPLE_SIZE
from pacbound.bounds.common.reading import Reading, wrapped
from pacbound.errors import InputError
from pacbound.numerics.balls import BALLS, working_precision
from pacbound.results import Result
from pacbound.solver.evaluate import Evaluation
from pacbound.solver.words import is_zero_one

PROVED, UNDECIDED, REFUTED = "proved", "undecided", "refuted"
SCOPE = "This proves the arithmetic, not the theorem or its assumptions."
BUG = "The printed number is on the unsafe side. That is a bug in pacbound: do not use it, and please report it."
EVERY_LARGER_N = "The answer speaks of every larger n, which cannot all be checked."
MOST_COUNTS = 400  # the largest n for which every count of errors is checked
Ball = Any


def proof_of(found: Evaluation, slacks: Callable[[], list[Ball]]) -> dict[str, str]:
    """The outcome of a proof and its explanation, as `details`.

    A slack is how far a printed number lies on the safe side of the true one, so all must be at least 0.
    """
    try:
        with working_precision():
            balls = slacks()
    except InputError as error:
        return {"certified": UNDECIDED, "certified_note": f"{error} A proof would cover the arithmetic only."}
    if any(slack < 0 for slack in balls):
        return {"certified": REFUTED, "certified_note": BUG}
    if not all(slack >= 0 for slack in balls):  # a ball that holds 0 is neither below it nor above
        return {"certified": UNDECIDED, "certified_note": "The intervals are too wide to decide it."}
    notes = [SCOPE, *(["It takes the file's statistics as given."] if found.files.read else [])]
    terms = found.plan.command.terms
    if chosen := [terms[name].detail for name, choice in found.choices.items() if not choice.worst_case]:
        notes.append(f"It is at the {' and '.join(chosen)} found.")
    return {"certified": PROVED, "certified_note": " ".join(notes)}


def certify(found: Evaluation, result: Result) -> dict[str, str]:
    return proof_of(found, lambda: _slacks(found, result))


def printed(x: float, m: Any = BALLS) -> Ball:
    return m.real(Fraction(repr(x)))


def exactly(found: Evaluation, result: Result, m: Any = BALLS) -> Evaluation:
    """At the answer as printed, on a precise back end, and with each free parameter where floats found it."""
    given, unknown = dict(found.given), found.plan.unknown
    if unknown is not None:
        value = result.log_delta if unknown is DELTA else result.value
        value -= unknown is SAMPLE_SIZE and result.about.is_limit  # the n that it rules out
        given[unknown.name] = Reading(None, wrapped(unknown, Fraction(repr(value))), wrapped(unknown, value))
    pinned = {name: printed(found[name], m) for name in found.choices}
    return found.again(given=given, m=m, precise=True, pinned=pinned)


def _slacks(found: Evaluation, result: Result) -> list[Ball]:
    if result.about.planned:
        raise InputError(EVERY_LARGER_N)
    if result.delta >= 1:
        return []
    exact = exactly(found, result)
    base, bound = exact.base, exact.eps
    slacks = [printed(result.delta) - exact.log_delta.exp()] if exact.plan.unknown is DELTA else []
    if result.about.is_limit:
        return [bound - printed(result.eps)]
    slacks.append(printed(result.eps) - bound)
    for name, choice in found.choices.items():
        if choice.worst_case and not slacks[-1] < 0:
            return [*slacks[:-1], _worst_case_slack(found, exact, name, printed(result.eps))]
    if result.risk is not None:
        slacks.append(printed(result.risk) - base - bound)
        ceiling = found.notes.ceiling or found.R
        if ceiling <= result.risk <= ceiling * (1 + 1e-15):
            # The risk is the ceiling, which is known exactly. Balls around an equality cannot decide it, and need not.
            slacks = [slack for slack in slacks if slack >= 0 or slack < -1e-12 * ceiling]
    if result.risk_lower:  # a lower limit of 0 needs no proof
        slacks.append(base - exact.again(mirrored=True).eps - printed(result.risk_lower))
    return slacks


def _worst_case_slack(found: Evaluation, exact: Evaluation, name: str, eps: Ball) -> Ball:
    """For a bound that is the largest gap over all empirical risks, `name` being the worst one."""

    def gap(q: Ball) -> Ball:
        return exact.again(pinned={name: q}).eps

    n = int(found["n"])
    if not eps < exact.R:  # no gap can be larger
        covered = True
    elif exact.plan.theorem.concave:
        covered = _under_chords(gap, exact[name], eps)
    else:
        covered = is_zero_one(found) and n <= MOST_COUNTS and _under_at_every_count(gap, n, eps)
    if not covered:
        raise InputError("The bound is a maximum over q, and the proof could not cover that whole range.")
    return BALLS.real(0)


def _under_chords(concave: Callable[[Ball], Ball], peak: Ball, limit: Ball) -> bool:
    """Outside the two points of a chord, a concave function lies under it. The chords must cover [0, 1]."""
    offsets = [Fraction(k, 10**7) for k in (1, 2, 3, 4, 6, 10, 30, 100, 10**3, 10**5, 10**6)]
    xs = [
        BALLS.real(0),
        *(peak * BALLS.real(1 + k) for k in sorted({sign * k for k in offsets for sign in (-1, 0, 1)})),
        BALLS.real(1),
    ]
    ys = [concave(x) for x in xs]

    def under(near: int, far: int, end: int) -> bool:
        if not 0 <= far < len(xs):
            return False
        extended = ys[near] + (ys[near] - ys[far]) / (xs[near] - xs[far]) * (xs[end] - xs[near])
        return bool(ys[near] <= limit and extended <= limit)

    return bool(xs[-2] < 1) and all(under(i, i - 1, i + 1) or under(i + 1, i + 2, i) for i in range(len(xs) - 1))


def _under_at_every_count(gap: Callable[[Ball], Ball], n: int, limit: Ball) -> bool:
    """The 0-1 loss has q = k/n. The risk rises with k, so one count covers as many below it as its slack allows."""
    k = n
    while k >= 0:
        slack = (limit - gap(BALLS.real(Fraction(k, n)))) * n
        if not slack >= 0:
            return False
        k -= 1 + int(float(slack.lower()) * (1 - 1e-9))
    return True
