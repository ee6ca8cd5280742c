"""A paired comparison: both limits on the change, which model is better, the p-value, a gate, or a planned size."""

import math
from dataclasses import replace
from typing import Any

from pacbound.bounds.common.options import ANYTIME, SAMPLE_SIZE
from pacbound.bounds.versus import BROKEN, FIXED, MAX_REGRESSION, PLAN
from pacbound.errors import InputError, NoAnswerError
from pacbound.numerics.binomial import log_cdf
from pacbound.numerics.floats import FLOATS
from pacbound.numerics.graded import betting_evidence, gaffke_evidence
from pacbound.numerics.rounding import SUM_MARGIN, padded
from pacbound.results import DEFAULT_DELTA, FAIL, PASS, UNDECIDED, VersusResult
from pacbound.solver import words
from pacbound.solver.answer import default_method, files_of
from pacbound.solver.evaluate import Evaluation
from pacbound.solver.figures import delta_from, delta_of
from pacbound.solver.pose import begin
from pacbound.solver.question import Question


def two_limits(question: Question) -> VersusResult:
    method = default_method(question)
    read = files_of(question, method)
    is_planned = PLAN.name in read.given
    if is_planned == (SAMPLE_SIZE.name in read.given):
        raise InputError(
            "Give two files; or --fixed and --broken as counts, with --n, all the examples; or, to plan a study, as "
            "shares such as 3% and 1%, with --power and no --n."
        )
    found = begin(question.command, method, read)
    details, about = words.details(found), words.about(found)
    numbers = _planned(found) if is_planned else _measured(found, details)
    result = VersusResult(
        method=method,
        delta=delta_of(found),
        log_delta=found.log_delta,
        inputs=question.typed,
        details=details,
        assumptions=words.stated(found),
        warnings=(DEFAULT_DELTA,) if about.default_delta and not numbers.get("holds") else (),
        about=about._replace(two_sided=False),  # its limits are worded on their own
        **numbers,
    )
    if question.explain:
        from pacbound.solver.explain import working

        details["explanation"] = working(found, result) | {"eps": result.upper, "risk": None}
    if question.certify:
        from pacbound.solver.certify import proof_of

        details |= proof_of(found, lambda: _slacks(found, result))
    return replace(result, details=details)


def _planned(found: Evaluation) -> dict[str, Any]:
    if found.eps == math.inf:
        raise NoAnswerError("No n up to 1e18 finds the new model better that often. Give --fixed well above --broken.")
    given = found.given
    return {"n": int(found.eps), "change": float(given[BROKEN.name].exact - given[FIXED.name].exact)}


def _measured(found: Evaluation, details: dict[str, Any]) -> dict[str, Any]:
    """A gate's lower limit goes among the details: it has all of δ, so it does not hold together with the upper."""
    n, R = found["n"], found.R
    swapped = found.again(mirrored=True)
    upper, lower = (
        sign * float(min(padded(x.eps) + SUM_MARGIN * R, R)) + 0.0 for sign, x in ((1, found), (-1, swapped))
    )
    change = details["change"] if "change" in details else (details[BROKEN.name] - details[FIXED.name]) / n
    numbers = {"n": n, "change": change, "upper": upper, "p_value": _p_value(swapped if change > 0 else found, details)}
    allowed = found.number(MAX_REGRESSION)
    if allowed is None:
        return numbers | {"lower": lower, "better": "new" if upper < 0 else "old" if lower > 0 else None}
    if allowed >= R:
        raise InputError(
            f"No risk can rise by more than {R:g}, so this gate would always pass. For one point, give "
            "--max-regression 1%."
        )
    details["bound_lower"] = lower  # the model is on one side of the allowance, so only one limit can mislead
    verdict = PASS if upper <= allowed else FAIL if lower > allowed else UNDECIDED
    return numbers | {"holds": verdict == PASS, "verdict": verdict}


def _p_value(found: Evaluation, details: dict[str, Any]) -> float:
    """The least δ that would name a better model. `found` has the model that looks better as its new one."""
    changes = found["changes"]
    if ANYTIME.name in found.given:
        evidence = betting_evidence(FLOATS, changes, 0.5)
    elif found.files.read:
        evidence = gaffke_evidence(FLOATS, changes, 0.5)
    else:  # on counts, McNemar's exact test is the same as Gaffke's, and keeps its digits at any n
        counts = details[FIXED.name], details[BROKEN.name]
        evidence = -log_cdf(FLOATS, min(counts), sum(counts), 0.5) if sum(counts) else 0.0
    second_side = math.log(2) if MAX_REGRESSION.name in found.given else 0  # a gate's bound has paid for one only
    paid = found["nats_of_costs"] + second_side
    return float(delta_from(FLOATS, min(paid - evidence, 0.0) * (1 - 1e-12)))


def _slacks(found: Evaluation, result: VersusResult) -> list[Any]:
    from pacbound.numerics.balls import BALLS
    from pacbound.solver.certify import EVERY_LARGER_N, printed

    if result.upper is None:
        raise InputError(EVERY_LARGER_N)
    limits = {False: result.upper, True: -result.details.get("bound_lower", result.lower)}
    return [
        printed(x) - found.again(m=BALLS, precise=True, mirrored=mirrored).eps
        for mirrored, x in limits.items()
        if x < found.R
    ]
