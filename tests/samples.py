"""Questions that reach every form of every theorem, and every term, made from the catalogue itself."""

import random
from contextlib import suppress
from functools import cache

from pacbound import PacboundError, bounds
from pacbound.bounds.common.options import GRADED
from pacbound.bounds.common.reading import read
from pacbound.solver.answer import answer as answer_by
from pacbound.solver.answer import default_method, files_of
from pacbound.solver.pose import begin
from pacbound.solver.question import Question
from pacbound.solver.reply import reply
from pacbound.solver.search import solve

GUARANTEES = [command.name for command in bounds.guarantees()]
NOT_SAMPLED = {
    "n", "eps", "delta", "risk", "max_risk", "min_accuracy", "baseline", "power", "delimiter", "kind", "explain",
    "certify", "threshold", "higher_is_better", "lower_is_better", "confidence",
}  # fmt: skip
PREFERRED = {
    "class": ["and(12)", "threshold", "monotone", "cart(5, depth=2, labels=2)"],
    "emp": ["0.03", "0"],
    "emp_all": ["0.03"],
    "errors": ["7", "0"],
    "accuracy": ["97%"],
    "loss_range": ["2.5"],
    "mc_delta": ["0.0001"],
    "scale": ["0.001"],
    "erm_slack": ["0.001"],
    "tandem": ["0.03"],
    "subsample": ["5000"],
    "mc_samples": ["1e5"],
    "population": ["1e6"],
}


def values_of(option):
    if option.name in PREFERRED:
        return PREFERRED[option.name]
    if option.range:
        return ["6"] if option.range.whole else ["0.7"]
    return [True] if option.is_flag else list(option.choices)


def blank(command):
    return Question(bounds.load(command))


def answer(command, options, **extras):
    return reply(blank(command).with_options(options | extras))


def solved(command, options):
    """The evaluation at the answer, and that answer."""
    question = blank(command).with_options(options)
    method = options.get("method") or default_method(question)
    found, _ = solve(begin(question.command, method, files_of(question, method)))
    return found, answer_by(question, method)


def _parts(first):
    """What a question reaches. Each form is to meet each cost and each option in the loss's units; a term, an
    assumption or another option need only be met once in a command."""
    theorem, options = first.plan.theorem, [first.plan.command.options[name] for name in first.given]
    said = (getattr(line, "template", line) for notes in first.noted for line in notes.assumes)
    of_form = ((theorem, x) for x in options if x.cost or x.units or x is GRADED)
    return {theorem, *of_form, *options, *said, *(text for _, _, text in first.steps)}


def _tries(command, method):
    """The first look at each of many random sets of options that the method accepts, by the parts that they reach."""
    rng, found = random.Random(f"{command.name} {method}"), {}
    always = Question(command).with_options({"n": "40000", "delta": "0.02"}).given
    pool = [x for x in command.takes if x.name not in NOT_SAMPLED and values_of(x)]
    readings = {x: [read(x, value) for value in values_of(x)] for x in pool}
    for _ in range(20 * len(pool)):
        chance = rng.uniform(0.1, 0.7)
        chosen = {x.slot or x: x for x in rng.sample(pool, len(pool)) if rng.random() < chance}  # one to a slot
        given = {x.name: rng.choice(readings[x]) for x in pool if x in chosen.values()} | always
        with suppress(PacboundError):
            first = begin(command, method, files_of(Question(command, given), method), lenient=True)
            found.setdefault(frozenset(_parts(first)), first)
    return found


@cache
def questions():
    """Few questions that between them reach every part. They solve for ε, and no answer is vacuous."""
    found = []
    for command in bounds.guarantees():
        reached = set()
        for method in command.theorems:
            tries = _tries(command, method)
            while tries and not (parts := max(tries, key=lambda parts: len(parts - reached))) <= reached:
                options = {name: x.typed for name, x in tries.pop(parts).given.items()} | {"method": method}
                if not solved(command.name, options)[1].vacuous:
                    reached |= parts
                    found.append((command.name, options))
    return found


def label(value):
    return (
        " ".join(f"{k}={v}" for k, v in value.items() if k not in ("n", "delta")) if isinstance(value, dict) else None
    )
