"""Finding the unknown. It is the same on floats and on arrays, and for a guarantee and a limit."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from pacbound.bounds.common.option import Option
from pacbound.bounds.common.options import DELTA, EPS, SAMPLE_SIZE
from pacbound.bounds.common.reading import Reading, wrapped
from pacbound.errors import RefusalError
from pacbound.files.findings import Findings
from pacbound.numerics.machine import TINY, Num
from pacbound.numerics.rounding import SUM_MARGIN, padded, padded_sum
from pacbound.numerics.solve import FAILS, boundary, first_failure
from pacbound.solver.evaluate import Evaluation
from pacbound.solver.plan import Plan

SPARE = 1 - 2.0**-44  # a solved real aims this far inside its target, so that it passes its own check as printed
TOLERANCE = 1e-12  # of a solved value, relatively
LIMIT_TOLERANCE = 1e-4  # a smaller n is a true limit too, so the search for one need not be fine


class Span(NamedTuple):
    """Where to look for an unknown, which is `sign` times a number between the two ends."""

    easiest: float  # the end at which a target is easiest to reach
    hardest: float
    whole: bool
    sign: int = 1


@lru_cache(maxsize=64)
def span_of(option: Option) -> Span:
    allowed = option.range
    assert allowed
    (low, high), whole = option.ends, allowed.whole and not allowed.logged
    if option is DELTA:  # the search is over ln(1/δ)
        return Span(0.0, -low, False, -1)
    return Span(high, low, whole) if option is SAMPLE_SIZE else Span(low, high, whole)


def at(plan: Plan, given: Mapping[str, Reading], value: Num) -> dict[str, Reading]:
    """The options with a trial value of the unknown, or of its logarithm if its range is logged."""
    assert plan.unknown
    return {**given, plan.unknown.name: Reading(None, None, wrapped(plan.unknown, value))}


def room(found: Evaluation) -> Num:
    """The largest ε that reaches the target."""
    goal = found.plan.goal
    assert goal
    target = found.number(goal)
    return target if goal is EPS else target * (1 - SUM_MARGIN / 2) - found.base


def first_look(plan: Plan, given: Mapping[str, Reading], files: Findings, m: Any) -> Evaluation:
    """Evaluate where the target is easiest to reach. A condition that fails even there is an error."""
    if plan.unknown is None:
        return Evaluation(plan, given, files, m)
    span = span_of(plan.unknown)
    try:
        return Evaluation(plan, at(plan, given, span.sign * span.easiest + 0.0), files, m)
    except RefusalError as error:
        if not error.domain or error.domain[0] != plan.unknown.name:
            raise
        return Evaluation(plan, at(plan, given, error.domain[1] + 0.0), files, m)


class Search:
    """The search for one unknown, from the first look at its theorem."""

    def __init__(self, first: Evaluation) -> None:
        self.first = first
        self.plan = plan = first.plan
        assert plan.unknown
        assert plan.goal
        self.m, self.goal = first.m, plan.goal
        self.side = -1 if plan.theorem.is_limit else 1
        self.stride = first.notes.stride
        self.even_only = first.notes.even_only
        self.span = span_of(plan.unknown)
        self.easiest = self.span.sign * first.given[plan.unknown.name].plain + 0.0
        self.target = first.number(plan.goal) * (1 if self.span.whole else SPARE)
        self.seen = {self.easiest: first} if type(self.easiest) is float else {}

    def evaluated(self, x: Num) -> Evaluation:
        """The search begins and ends at points where it has looked, so on floats it remembers them."""
        if type(x) is float and x in self.seen:
            return self.seen[x]
        value = self.m.max(2 * self.m.floor(x / 2), 1.0) if self.even_only else self.span.sign * x + 0.0
        found = Evaluation(self.plan, at(self.plan, self.first.given, value), self.first.files, self.m)
        if type(x) is float:
            self.seen[x] = found
        return found

    def excess(self, x: Num) -> Num:
        """The logarithm of ε over the most that the target allows. The target is reached where it is at most 0."""
        m, outside = self.m, self.side * FAILS
        try:
            found = self.evaluated(x)
        except RefusalError as error:  # on arrays, the elements that are inside the theorem's domain go on
            if not m.any(error.valid):
                return outside
            return m.where(error.valid, self.excess(m.where(error.valid, x, self.easiest)), outside)
        eps = padded(found.eps, self.side)
        by_risk = self.goal is not EPS
        allowed = self.target * (1 - SUM_MARGIN / 2) - found.base if by_risk else self.target
        ratio = eps / m.max(allowed, TINY)
        excess = m.where((allowed > 0) & (ratio < math.inf), m.log(m.max(ratio, TINY)), outside)
        if not by_risk or (ceiling := found.notes.ceiling) is None:
            return excess
        return m.where(padded_sum(found.base, eps, ceiling) <= self.target, m.min(excess, -TINY), excess)

    def boundary(self) -> tuple[Num, Num]:
        """The unknown, and where there is one."""
        m, whole, good, bad = self.m, self.span.whole, self.easiest, self.span.hardest
        if planner := self.plan.theorem.planner:
            risk = self.first.number(self.goal) + (self.first.emp if self.goal is EPS else 0)  # --eps is counted from q
            self.first.known["target"] = risk
            n = self.first.work_out(planner)
            return m.min(n, self.easiest), n <= self.easiest
        if self.stride:
            good, bad = first_failure(m, self.excess, good, bad, self.stride, whole)
        if self.side > 0:
            guess = self._guess_at_n() if self.plan.unknown is SAMPLE_SIZE and not self.stride else None
            return boundary(m, self.excess, good, bad, whole, TOLERANCE, guess)
        # A limit is true where it is above ε, so the ends change places.
        x, found = boundary(m, lambda x: TINY - self.excess(x), bad, good, whole, LIMIT_TOLERANCE)
        return x, found & (x < self.easiest)

    def _guess_at_n(self) -> Num:
        """A little too few examples, if ε falls as 1/√n; or as 1/n, if it is too small for that at the largest n."""
        m = self.m
        power = m.where(self.first.eps * m.sqrt(self.easiest) < 0.1 * self.first.R, 1, 2)
        return m.max(m.floor(0.7 * self.easiest * m.exp(power * m.min(self.excess(self.easiest), 0.0))), 1.0)

    def lone_success(self) -> int | None:
        """For a bound that fails at the largest n: the first n of its grid at which it holds, if there is one."""
        n = 1.0
        while self.stride and n < self.easiest:
            if self.excess(n) <= 0:
                return int(n)
            n = float(math.ceil(n * self.stride))
        return None


def solve(first: Evaluation) -> tuple[Evaluation, Num]:
    """The evaluation at the answer, and where there is one. Elsewhere it is at the easiest end."""
    if first.plan.unknown is None:
        return first, True
    search = Search(first)
    x, found = search.boundary()
    last = search.evaluated(search.m.where(found, x, search.easiest))
    if first.plan.unknown is DELTA:  # a δ of 1 is an answer, though a vacuous one
        found = room(last) > 0
    return last, found
