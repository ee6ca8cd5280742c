"""Inputs that may not mean what the user thinks. If the answer could then flatter, the question is refused."""

from pacbound.bounds.common.options import ACCURACY, BASELINE, EPS, MAX_RISK, MIN_ACCURACY
from pacbound.bounds.common.term import require
from pacbound.solver.evaluate import Evaluation

IF_MEANT = "If you do mean it, give the risk of guessing too, as --baseline."


def refuse_doubts(found: Evaluation) -> None:
    """A target that a coin would meet is more likely an accuracy given as a risk, or the reverse.

    With many labels it may be meant. The user then says so, by a --baseline above it.
    """
    plan = found.plan
    m, goal, R = found.m, plan.goal, found.R
    if goal is None or goal is EPS:
        return
    risk, baseline = found.number(goal), found.number(BASELINE)
    if goal.gate:
        useless_from = R if baseline is None else m.min(baseline, R)
        always = "{} asks for a risk of at most {}, which guessing or any model meets. For 5 in 100, write 5% or 0.05."
        require(m, risk < useless_from, always, goal.flag, risk)
    if baseline is not None:
        return
    is_poor = False if found.emp is None else found.emp > 0.5
    if goal is MIN_ACCURACY:
        swapped = "--min-accuracy is an accuracy, not an error rate. For at most {}% errors, give --max-risk {}%. {}"
        require(m, (risk <= 0.75) | is_poor, swapped, 100 - 100 * risk, 100 - 100 * risk, IF_MEANT)
    elif goal is MAX_RISK or plan.empirical is ACCURACY:
        is_plausible = (risk <= 0.5) | (risk >= 1) | (R != 1) | (is_poor & (plan.empirical is not ACCURACY))
        swapped = "{} is an error rate, not an accuracy. For an accuracy of {}%, give --min-accuracy {}%. {}"
        require(m, is_plausible, swapped, goal.flag, 100 * risk, 100 * risk, IF_MEANT)
