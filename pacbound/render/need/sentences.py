"""A limit, a learner, and the verdict on a user's formula, in words."""

from pacbound.bounds.common.theorem import ERROR, EXCESS, GAP
from pacbound.numerics.rounding import DOWN, UP, rounded, show
from pacbound.render.wording import heading, shown_delta
from pacbound.results import Judged, NeedResult, Refutation, Result

FAILURES = {  # the learner comes first: no one distribution defeats them all
    "error": "for {who}, some distribution with a perfect hypothesis leaves its true risk above {eps}",
    "excess": "for {who}, some distribution leaves it more than {eps} above the best in the class",
    "gap": "some distribution makes some hypothesis's true risk exceed its training risk by more than {eps}",
}
LEARNERS = {
    ERROR.value: "any learner that picks a member of the class with no training error",
    EXCESS.value: "any learner that picks a member of the class with the fewest training errors",
    GAP.value: "any learner that picks a member of the class",
}


def safe_side(found: Result) -> str:
    """The direction in which to round its figure."""
    return DOWN if found.about.is_limit else UP


def cell(found: Result | None, digits: int) -> str:
    """Its figure, with a star if it is vacuous."""
    return "–" if found is None else show(found.value, safe_side(found), digits) + "*" * found.vacuous


def learner(kind: str, best: Result) -> str:
    """Which learner to run, for the guarantee of a row."""
    return str(best.details.get("learner", LEARNERS[kind]))


def limit_statement(limit: Result, digits: int) -> str:
    n = limit.n - (limit.solved_for == "n")  # a solved n is the least that it does not rule out
    setting = "With 1 example" if n == 1 else f"With {n:,} examples"
    eps = show(limit.eps, DOWN, digits)
    if limit.solved_for != "n":
        setting += f" and any ε below {eps}"
        eps = "ε"
    if limit.about.scope:
        setting += f", for some {limit.about.scope}"
    failure = FAILURES[limit.kind].format(who=limit.about.subject, eps=eps)
    return f"{setting}, {failure}, with probability over {shown_delta(limit, None)}."


def verdict_statement(name: str, judged: Judged, band: NeedResult, digits: int) -> str:
    [(kind, sides)] = band.sides.items()
    own = judged.own.result
    gives = f"{name} gives {heading(band.command, band.solved_for)} = {cell(own, digits)}"
    if judged.refutation:
        start = f"{gives}, and is refuted" if own else f"{name} has no answer here, and is refuted"
        claim = _claim(judged.refutation.limit, kind)
        return f"{start}, as a claim about {claim}. {_how_it_breaks(judged.refutation, digits)}"
    if own is None:
        return f"{name} is no better: {judged.own.missing}"
    best = cell(sides.upper.result, digits)
    if judged.verdict == "no better":
        return f"{gives}: no better than {best}."
    beaten = f"below the best theorem here, {best}" if sides.upper.result else "and no theorem here does"
    return f"{gives}, {beaten}: tighter, if it is true. No limit refutes it, here or on a grid of larger n."


def _claim(limit: Result, kind: str) -> str:
    """The claim that is shown to be false. A narrower one may be true."""
    claim = "every distribution and every training risk" if kind == GAP else "every distribution"
    if limit.about.scope:
        claim += f", for every {limit.about.scope}"
    if limit.about.subject.qualifier:
        claim += f", for a learner {limit.about.subject.qualifier}"
    return claim


def _how_it_breaks(refutation: Refutation, digits: int) -> str:
    limit = refutation.limit
    while digits < 17 and rounded(refutation.eps, UP, digits) >= rounded(limit.eps, DOWN, digits):
        digits += 1  # until the two figures differ as shown
    claimed = show(refutation.eps, UP, digits)
    floor = show(limit.eps, DOWN, digits)
    untouched = "A theorem that assumes more is untouched."
    if refutation.only_below_dimension:
        untouched = "That n is below the VC dimension d: a theorem that assumes n ≥ d, or more, is untouched."
    return (
        f"At n = {refutation.n:,} it gives ε = {claimed}, and the limit {limit.method} rules out every ε below "
        f"{floor}. {untouched} What breaks it: {limit.details['distribution']}"
    )
