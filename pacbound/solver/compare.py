"""Several theorems on one question. This one search is behind --compare, hints, remedies and `need`."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from pacbound import bounds
from pacbound.bounds.common.options import DELTA, EMP, FAILURE_CHANCE, SAMPLE_SIZE, SOLVE
from pacbound.bounds.common.theorem import ERROR, GAP, Kind
from pacbound.results import Failure, Result
from pacbound.solver.answer import attempt, headline, looseness, with_details
from pacbound.solver.question import Question
from pacbound.solver.words import UNIT_LOSS, ZERO_ONE


class Candidate(NamedTuple):
    question: Question
    method: str


def in_this_command(question: Question) -> list[Candidate]:
    return [Candidate(question, method) for method in question.command.theorems]


def in_every_command(question: Question, kind: Kind) -> Iterator[Candidate]:
    """Every theorem of a kind, in each command in which all these options mean the same."""
    options = question.command.options
    names = [*question.given, *(x.value for name, x in question.given.items() if name == SOLVE.name)]
    commands = [x for x in bounds.guarantees() if all(x.options.get(name) is options.get(name) for name in names)]
    for command in commands:
        asked = Question(command, question.given)
        yield from (Candidate(asked, x) for x in command.theorems if command.form_for(x, asked.given).kind is kind)
    if kind is ERROR and EMP.name not in question.given:  # a gap at no training error bounds the error
        for command in commands:
            asked = Question(command, question.given).with_options({EMP.name: 0})
            yield from (Candidate(asked, name) for name, theorem in command.theorems.items() if theorem.kind is GAP)


def compare(candidates: Iterable[Candidate], best_only: bool = False) -> list[tuple[Candidate, Result | Failure]]:
    """Each with its outcome: the tightest first, the first of equals first, and those that do not apply last.

    With `best_only`, a search for n is spared if one evaluation shows that the theorem misses the best n so far.
    """
    answered: list[tuple[Candidate, Result]] = []
    failed: list[tuple[Candidate, Failure]] = []
    for candidate in candidates:
        if best_only and answered and not _may_beat(candidate, answered[0][1]):
            continue
        outcome = attempt(*candidate, lenient=True)
        if isinstance(outcome, Failure):
            failed.append((candidate, outcome))
        else:
            place = next((i for i, (_, other) in enumerate(answered) if is_tighter(outcome, other)), len(answered))
            answered.insert(place, (candidate, outcome))
    return [*answered, *failed]


def is_tighter(result: Result, other: Result, by: float = 1e-9) -> bool:
    """By more than that share, which by default is rounding error."""
    return looseness(result) < looseness(other) - by * abs(looseness(other))


def _may_beat(candidate: Candidate, best: Result) -> bool:
    if best.solved_for != "n":
        return True
    question = candidate.question
    has_delta = any(question.command.options[name].slot == FAILURE_CHANCE for name in question.given)
    delta = {} if has_delta else {DELTA.name: DELTA.default}  # left out, it would be solved for
    checked = attempt(question.with_options({SAMPLE_SIZE.name: max(best.n - 1, 1), **delta}), candidate.method, True)
    return isinstance(checked, Result) and bool(checked.holds)


def extra_assumptions(result: Result, reference: Result) -> list[str]:
    """What it assumes and the reference does not. A loss in [0, 1] is no news beside the 0-1 loss."""
    known = {*reference.assumptions, *([UNIT_LOSS] if ZERO_ONE in reference.assumptions else [])}
    return [line for line in result.assumptions if line not in known]


def side_by_side(default: str, outcomes: Iterable[Result | Failure]) -> list[Result | Failure]:
    """For --compare: best first within each kind, the default's kind first, each with its ratio to the default."""
    listed = list(outcomes)
    results = sorted((each for each in listed if isinstance(each, Result)), key=lambda each: each.method != default)
    references: dict[str, Result] = {}
    for each in results:
        references.setdefault(each.kind, each)
    kinds = list(references)
    results.sort(key=lambda each: (kinds.index(each.kind), looseness(each)))
    compared = [_beside(each, references[each.kind], references[kinds[0]]) for each in results]
    return [*compared, *(replace(each, is_whole_point=not results) for each in listed if isinstance(each, Failure))]


def _beside(result: Result, reference: Result, default: Result) -> Result:
    """The ratio divides what was solved for, or the risk. It is never one of accuracies."""
    ratio: float | None = headline(result) / headline(reference) if headline(reference) else None
    if result.solved_for == "delta":
        ratio = math.exp(min(result.log_delta - reference.log_delta, 700))
    ratio_of = result.solved_for if result.solved_for not in ("eps", None) else "eps" if result.risk is None else "risk"
    extra = extra_assumptions(result, default)
    return with_details(result, ratio=ratio, ratio_to=reference.method, extra_assumptions=extra, ratio_of=ratio_of)
