"""What a reviewer needs in order to check an answer by hand, from the steps of its evaluation."""

import math
import re
from typing import Any

from pacbound.bounds.common.classes import CLASS
from pacbound.bounds.common.options import EMPIRICAL, FAILURE_CHANCE, GOAL
from pacbound.errors import IN_ADVANCE
from pacbound.results import Result, VersusResult
from pacbound.solver.evaluate import Evaluation

# The notation that formulas use, by the pattern that finds it in one.
GLOSSARY = {
    "kl⁺": "kl⁺(q, c) is the largest p with q·ln(q/p) + (1−q)·ln((1−q)/(1−p)) ≤ c",
    "Bin⁺": "Bin⁺(k, n, Λ) is the p at which P(Binomial(n, p) ≤ k) = e^(−Λ)",
    "Hyp⁺": "Hyp⁺(k, n, M, Λ) is the most errors among M at which n draws show at most k with a chance over e^(−Λ)",
    "Gaffke": "Gaffke(x, Λ) is the p at which P(D₀ + Σ Dᵢxᵢ ≥ p) = e^(−Λ), for D uniform on the simplex",
    "Bet": "Bet(x, Λ) is the largest p ≤ 1 with Σ ln(1 + λ(p − xᵢ)) ≤ Λ for every λ in [0, 1/(1−p)]",
    r"\(x, ": "x is the losses, divided by R",
    r"\(y, ": "y is (new − old + R)/(2R), for each example's two losses",
    "P2L": "P2L(k, n, t) is the ε in (k/n, 1) with e^(−t)·P(X > k) = nε·P(X = k), for X ~ Binomial(n, ε)",
    r"\b2J\b": "J is the number of attempts, which is 1 without --tried",
    "aᵢ": "the aᵢ are the sizes that were seen after training",
    "κ|Δv": "the levels x are 2d, 4d, …, n, with κ = (t + G(x))/(n − 1 − x/3) and v = (d/x)(1 − d/x); from (0, ¼) on, "
    "each edge of their lower convex hull has λ = max(1/9, √(Δv/2Δκ))",
    "σ": "σ(a, M) is 1 − (1−a)^(1/M)",
    "Φ": "Φ is the standard normal distribution function",
}
SCALED = "the formulas are for a loss in [0, 1]: what is in the loss's units is divided by R, and ε is multiplied by R"


def glossary(text: str) -> list[str]:
    return [meaning for symbol, meaning in GLOSSARY.items() if re.search(symbol, text)]


def working(found: Evaluation, result: Result | VersusResult) -> dict[str, Any]:
    """The theorem, the numbers put into it, and where each nat and each share of δ goes.

    A step's text is either a bare symbol, which names an input, or an equation, as in "Λ = ln N + t".
    """
    plan, sample, R = found.plan, found["s"], found.R
    paid = [cost.nats.text for cost in plan.costs.values() if cost.nats]
    steps = [("ln(1/δ)", -result.log_delta, "confidence"), *((text, x, term.buys) for term, x, text in found.steps)]
    steps.insert(1 + len(paid), (" + ".join(["t = ln(1/δ)", *paid]), sample.t, ""))
    if sample.seen is not None:
        steps.insert(1, ("q = emp/R + Δ" if found["corrected"] else "q = emp/R", sample.seen, ""))

    given: dict[str, Any] = {"n": result.n if sample.n is None else int(sample.n), "ln(1/δ)": -result.log_delta, "R": R}
    named = plan.command.named_by(plan.theorem.eps, is_theorem=True)  # those that were not given may have defaults
    for option in plan.command.options.values():
        is_input = option.range and option.symbol and option.slot not in (GOAL, EMPIRICAL, FAILURE_CHANCE)
        if is_input and (option.name in found.given or option.name in named):
            number = found.number(option)
            if isinstance(plain := getattr(number, "log", number), int | float):
                given.setdefault(option.symbol if plain is number else f"ln {option.symbol}", plain)
    given |= {text: value for text, value, buys in steps if " = " not in text and not buys}

    where = glossary(" ".join([plan.theorem.formula, *(text for text, _, _ in steps)]))
    if CLASS.name in found.given and (formula := found.given[CLASS.name].value.formula):
        where.append(f"the class has {formula}")
    if R != 1 and not plan.theorem.typed:
        where.append(SCALED)
    return {
        "theorem": plan.theorem.formula,
        "where": where,
        "given": given,
        "steps": [{"term": text, "value": value} for text, value, _ in steps if " = " in text],
        "nats": [{"for": buys, "term": text, "nats": value} for text, value, buys in steps if buys],
        "delta_shares": _shares_of_delta(found),
        "fixed_in_advance": [line for line in result.assumptions if IN_ADVANCE in line],
        "checked": result.about.source.checked.value,
    }


def _shares_of_delta(found: Evaluation) -> list[dict[str, Any]]:
    """Who spends how much of δ, and among what that part is split."""
    plan, known = found.plan, found.known
    of_sample, of_draws = [], []
    for option, cost in plan.costs.items():
        if cost.ways:
            ways = cost.ways.format(option.name in found.given and found.given[option.name].typed)
            of_sample.append(ways)
            of_draws += [] if cost.before_draws else [ways]
    if "log_set_aside" not in known:
        return [{"for": "the sample", "share": 1, "split_among": of_sample}]
    share = math.exp(min(known["log_set_aside"] - known["log_delta"], 0))
    return [
        {"for": "the sample", "share": 1 - share, "split_among": of_sample},
        {"for": "the Monte Carlo draws", "share": share, "split_among": of_draws},
    ]


def explanation(found: Evaluation, result: Result) -> dict[str, Any]:
    base, eps, emp = found.base, found.eps, found.emp
    told: dict[str, Any] = working(found, result) | {"eps": eps, "risk": base + eps if base else None}
    if emp is not None:
        told["given"]["empirical risk"] = emp
    if found["corrected"]:
        told["where"].append("ε is measured from the empirical risk as given, so Δ is added to it")
    if factor := found.known.get("factor"):
        told["factor"] = factor
        told["where"].append(f"the risk of {result.about.subject.noun} is {factor} times the theorem's")
    if result.risk_lower is not None:
        told["where"].append("the lower limit is R minus the same bound for the loss turned upside down")
    if result.about.planned:
        told["where"].append("the working is for a sample with just the expected risk; the power is what sets n")
    return told
