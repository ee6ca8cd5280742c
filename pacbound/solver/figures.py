"""A solved question's numbers, with their safety margins. They may be arrays."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pacbound.bounds.common.options import BASELINE, DELTA, EPS, ERRORS, SAMPLE_SIZE, TWO_SIDED
from pacbound.bounds.common.theorem import ERROR
from pacbound.numerics.machine import Num
from pacbound.numerics.rounding import MARGIN, SUM_MARGIN, padded, padded_sum
from pacbound.results import FAIL, PASS, UNDECIDED
from pacbound.solver.evaluate import Evaluation
from pacbound.solver.plan import Plan
from pacbound.solver.search import room, span_of


class Figures(NamedTuple):
    """The numeric fields of a `Result`, in its order."""

    value: Num
    n: Num
    eps: Num
    delta: Num
    log_delta: Num
    emp: Num
    risk: Num
    risk_lower: Num
    holds: Num
    vacuous: Num
    verdict: Num
    target: dict[str, Num] | None


def figures(found: Evaluation, add: Callable[[Num, Num], Num], whole: Callable[[Num], Num]) -> Figures:
    """`add` sums two inputs, to echo a target in its other form: ε as a risk, or the reverse. `whole` makes
    integers."""
    plan, base = found.plan, found.base
    m, goal, unknown, theorem = found.m, plan.goal, plan.unknown, plan.theorem
    eps, risk = _reached(found)
    bound = eps if risk is None else risk
    target = holds = verdict = None
    has_lower = base is not None and is_two_sided(plan)
    if goal is not None:
        asked = found.number(goal)
        wanted = (asked, None if base is None else add(base, asked)) if goal is EPS else (add(asked, -base), asked)
        least_claimed = wanted[0] if wanted[1] is None else wanted[1]
        if plan.checking:
            holds = (eps <= room(found)) | (goal is not EPS and risk <= asked)
            target, bound = {"eps": wanted[0], "risk": wanted[1]}, m.min(bound, least_claimed)
            has_lower = has_lower or (goal.gate and TWO_SIDED in theorem.holds_for)
        else:
            (eps, risk), bound = wanted, least_claimed
    lower = lower_limit(found) if has_lower else None
    if target and goal and goal.gate:
        fails = False if lower is None else lower > target["risk"] * (1 + SUM_MARGIN)
        verdict = m.where(holds, PASS, m.where(fails, FAIL, UNDECIDED))

    log_delta, delta = found.log_delta, delta_of(found)
    useless = found.notes.vacuous
    vacuous = (bound >= vacuous_from(found)) | (log_delta > -1e-15) | (False if useless is None else useless)

    n = whole(found["n"])
    if unknown is SAMPLE_SIZE and theorem.is_limit:  # it rules out this n, so the least is the next
        n += 1
    value = None if plan.checking else risk if solved_name(found) == "risk" else eps
    if unknown is not None:
        value = n if unknown is SAMPLE_SIZE else delta if unknown is DELTA else found.given[unknown.name].plain
        value = whole(value) if span_of(unknown).whole else value
    vacuous = vacuous & (not theorem.is_limit)
    return Figures(value, n, eps, delta, log_delta, found.emp, risk, lower, holds, vacuous, verdict, target)


def solved_name(found: Evaluation) -> str | None:
    """The JSON's `solved_for`. Beside an empirical risk, the gap alone would pass for a certificate."""
    unknown = found.plan.unknown
    if unknown is None:
        has_risk = found.emp is not None and found.base is not None
        return None if found.plan.checking else "risk" if has_risk else "eps"
    name = unknown.name.removeprefix("set.")
    return f"log_{name}" if unknown.range and unknown.range.logged and unknown is not DELTA else name


def vacuous_from(found: Evaluation) -> Num:
    """The risk from which on a bound says nothing."""
    baseline, R = found.number(BASELINE), found.R
    return R if baseline is None else found.m.min(baseline, R)


def _reached(found: Evaluation) -> tuple[Num, Num]:
    """ε and the risk, with their margins. A margin never carries the risk past what is known exactly."""
    plan, base = found.plan, found.base
    if plan.theorem.is_limit:
        return padded(found.eps, -1), None
    eps = padded(found.eps)
    if base is None:
        return eps, None
    ceiling = found.R if (exact := found.notes.ceiling) is None else exact
    risk = padded_sum(base, eps, ceiling)
    if plan.theorem.kind is ERROR:
        return risk, risk
    at_ceiling = (risk == ceiling) & (base == ceiling)
    if found.m.any(at_ceiling) and _fits_a_float(found):
        eps = found.m.where(at_ceiling, 0.0, eps)
    return eps, risk


def _fits_a_float(found: Evaluation) -> bool:
    """Whether floats tell the empirical risk apart from the most that it can be."""
    plan = found.plan
    if plan.empirical is ERRORS:
        return bool(found.m.all(found["n"] < 2**53))
    exact = found.given[(plan.empirical or SAMPLE_SIZE).name].exact
    return bool(getattr(exact, "denominator", 1) < 2**53)


def is_two_sided(plan: Plan) -> bool:
    """A planned study promises nothing of its lower limit."""
    return TWO_SIDED in plan.costs and not plan.theorem.planner


def lower_limit(found: Evaluation) -> Num:
    """R, less the upper limit for the loss R − ℓ."""
    R = found.R
    lower = found.base - padded(found.again(mirrored=True).eps) - SUM_MARGIN * R
    return found.m.where((lower < 0) & (lower > -2 * MARGIN * R), 0.0, lower)  # only the margins took it below 0


def delta_of(found: Evaluation) -> Num:
    """δ as it was given, if a float can hold it; else never too low, and so never 0."""
    plan, log_delta = found.plan, found.log_delta
    if plan.unknown is DELTA or not found.m.all(log_delta > -700):
        return delta_from(found.m, log_delta)
    reading = found.given.get(plan.failure_chance.name)
    exact: Any = reading.exact if reading else DELTA.default
    return exact.astype(float) if getattr(exact, "ndim", 0) else float(exact)


def delta_from(m: Any, log_delta: Num) -> Num:
    return m.min(m.exp(log_delta * (1 - SUM_MARGIN)) * (1 + SUM_MARGIN) + 5e-324, 1.0)
