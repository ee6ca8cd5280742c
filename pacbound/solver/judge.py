"""The verdict on a user's formula in `need`: does a limit refute it, and if not, does it beat the best theorem?

A formula claims its ε at every n. So it is held against the limits at the question that was asked, and at each larger
n of a grid. Smaller n are left alone, and so is the part of the grid below the VC dimension d: many true theorems hold
only from some n on, most often from n = d. The formula is rounded up and the limits down, so a break is real.
"""

import math
from contextlib import suppress
from dataclasses import replace

from pacbound.bounds.common.options import EPS, SAMPLE_SIZE
from pacbound.errors import NoAnswerError, RefusalError
from pacbound.numerics.crossing import first_below
from pacbound.numerics.real import MAX_N
from pacbound.numerics.rounding import padded
from pacbound.results import Best, Judged, Refutation, Result
from pacbound.solver.answer import answer, files_of
from pacbound.solver.compare import is_tighter
from pacbound.solver.limits import Limits
from pacbound.solver.pose import begin
from pacbound.solver.question import Question
from pacbound.solver.search import at
from pacbound.solver.values import Values

STEPS = (100, 125, 160, 200, 250, 320, 400, 500, 630, 800)  # ten to a decade, about evenly on a logarithmic scale
GRID = sorted({step * 10**power // 100 for step in STEPS for power in range(18)} | {MAX_N})


def judge(question: Question, name: str, limits: Limits, best_theorem: Result | None) -> Judged:
    """`name` is the formula's, and `limits` are those at the question that was asked."""
    try:
        own = Best(answer(question, name, lenient=True))
    except NoAnswerError as error:
        own = Best(missing=str(error))
    if refutation := Trial(question, name).refutation(own.result, limits):
        return Judged(own, "refuted", refutation)
    wins = own.result is not None and (best_theorem is None or is_tighter(own.result, best_theorem))
    return Judged(own, "tighter" if wins else "no better", None)


class Trial:
    """One formula against the limits of its kind."""

    def __init__(self, question: Question, name: str) -> None:
        self.question = question
        self.kind = question.command.theorems[name].kind
        self.first = begin(question.command, name, files_of(self._asked_at(MAX_N), name), lenient=True)
        self.searching = replace(self.first.plan, unknown=SAMPLE_SIZE)  # so that a negative ε is returned as it is
        self.dimension = 0
        with suppress(RefusalError):
            self.dimension = int(Values(self.first.plan, question.given)["vc_dimension"])

    def refutation(self, own: Result | None, limits: Limits) -> Refutation | None:
        """`own` is the formula's answer. A break at n ≥ d is preferred, since it refutes more."""
        limit = limits.best(self.kind, of_hardest=True).result
        as_asked = None
        if own is not None and limit is None:
            as_asked = self._refuted_at(own.n)
        elif own is not None and limit is not None and own.value < limit.value:
            as_asked = self._refuted_by(limit)
        if as_asked and as_asked.n >= self.dimension:
            return as_asked
        solved = limit if own is None else own  # if no n reaches ε, the limit's stands in
        typed = self.question.given.get(SAMPLE_SIZE.name)
        start = max(int(typed.exact if typed else 1 if solved is None else solved.n), self.dimension)
        grid = [start, *(n for n in GRID if n > start)]
        if start <= MAX_N and (n := first_below(grid, self._eps_at, self._limit_eps_at)):
            return self._refuted_at(n)
        return as_asked and as_asked._replace(only_below_dimension=True)

    def _refuted_at(self, n: int) -> Refutation | None:
        limit = Limits(self._asked_at(n)).best(self.kind, of_hardest=True).result
        return None if limit is None else self._refuted_by(limit)

    def _refuted_by(self, limit: Result) -> Refutation | None:
        """The refutation at the n that a limit rules out, if the formula is below it there."""
        n = limit.n - (limit.solved_for == "n")
        eps = self._eps_at(n)
        return Refutation(n, eps, limit) if eps < limit.eps else None

    def _asked_at(self, n: int) -> Question:
        return self.question.with_options({SAMPLE_SIZE.name: n, EPS.name: None})

    def _limit_eps_at(self, n: int) -> float:
        """The ε below which a limit refutes a claim at n."""
        asked = self._asked_at(n).for_numbers_only
        limit = Limits(asked).best(self.kind, of_hardest=True).result
        return -math.inf if limit is None else float(limit.eps)

    def _eps_at(self, n: int) -> float:
        """Where the formula has no real value it claims nothing, which counts as an infinite ε."""
        eps = padded(self.first.again(plan=self.searching, given=at(self.searching, self.first.given, n)).eps)
        return math.inf if math.isnan(eps) else float(eps)
