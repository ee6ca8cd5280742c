"""The lines beneath the table of `need`: what its columns mean, what it assumes, and which learners reach it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pacbound.bounds.common.notes import SOME_PERFECT
from pacbound.bounds.common.theorem import GAP
from pacbound.errors import joined
from pacbound.render.need.sentences import learner, verdict_statement
from pacbound.render.report import STARRED, Note
from pacbound.render.wording import assuming, command_line
from pacbound.results import Best, NeedResult, Result
from pacbound.solver.words import ZERO_ONE

HARDEST = (
    '"At least" holds for every class of this VC dimension d, and "hardest" for some such class: one that holds d '
    'thresholds, or one of 2^d hypotheses. No theorem in d alone can go below "hardest".'
)
Column = list[tuple[str, Best]]  # one side of every row, with the row's kind


def notes(bands: Sequence[NeedResult], digits: int, with_commands: bool) -> Iterator[Note]:
    rows = [(kind, sides) for band in bands for kind, sides in band.sides.items()]
    upper = [(kind, sides.upper) for kind, sides in rows]
    lower = [(kind, sides.lower) for kind, sides in rows]
    hardest = [(kind, sides.hardest) for kind, sides in rows]
    theorems = [best for _, best in _answered(upper)]

    if len(bands) == 1:
        for name, judged in bands[0].judged.items():
            yield Note(verdict_statement(name, judged, bands[0], digits))
    if limits := _answered(lower):
        yield Note(_meaning_of_at_least(limits), legend=True)
    if limits := _answered(hardest):
        narrow = [(kind, limit) for kind, limit in limits if limit.about.subject.qualifier]
        yield Note(" ".join([HARDEST, *_learners(narrow, "of theorems about")]), legend=True)
    if any(found.vacuous for band in bands for found in band.results()):
        yield STARRED
    yield from _why_missing("No limit", lower)
    yield from _why_missing("No limit for the hardest class", [row for row in hardest if row not in lower])
    yield from _why_missing("No theorem", upper)
    if assumed := _assumptions(theorems, any_limit=bool(_answered(lower + hardest))):
        yield Note(assuming(assumed), "dim")
    yield from _proofs(bands)
    for kind, best in _answered(upper):
        if with_commands or "learner" in best.details:
            yield Note(f"Enough for the {kind}, with {learner(kind, best)}{':' if with_commands else '.'}", legend=True)
        if with_commands:
            yield Note(command_line(best), "command")


def _answered(column: Column) -> list[tuple[str, Result]]:
    return [(kind, best.result) for kind, best in column if best.result]


def _meaning_of_at_least(limits: list[tuple[str, Result]]) -> str:
    """A gap involves no learner."""
    defeated = _learners([(kind, limit) for kind, limit in limits if kind != GAP], "for")
    scopes = dict.fromkeys(limit.about.scope for _, limit in limits if limit.about.scope)
    easier = [f"The limits are for some {scope}. Yours may be easier." for scope in scopes]
    return " ".join(['Below "at least", the guarantee fails on some distribution.', *defeated, *easier])


def _learners(limits: list[tuple[str, Result]], relation: str) -> Iterator[str]:
    """Which learners the limits defeat. In a sweep, a kind is said to defeat only those that all its limits do."""
    learners = {kind: "every learner" for kind, _ in limits}
    learners |= {kind: str(limit.about.subject) for kind, limit in limits if limit.about.subject.qualifier}
    for who in dict.fromkeys(learners.values()):
        yield f"For {joined((kind for kind in learners if learners[kind] == who), 'and')}, that is so {relation} {who}."


def _why_missing(label: str, column: Column) -> Iterator[Note]:
    """A line for each reason, with the kinds that it is the reason for."""
    for reason in dict.fromkeys(best.missing for _, best in column if best.missing):
        kinds = dict.fromkeys(kind for kind, best in column if best.missing == reason)
        yield Note(f"{label} ({', '.join(kinds)}): {reason}", "dim")


def _assumptions(theorems: Sequence[Result], any_limit: bool) -> list[str]:
    """What any of the theorems assumes. If one of them or a limit needs the 0-1 loss, no other loss is named.

    The row says that a hypothesis is perfect, and a named learner meets its theorem's conditions on the learner.
    """
    is_zero_one = any_limit or any(ZERO_ONE in best.assumptions for best in theorems)
    lines = []
    for best in theorems:
        sampling, loss, *others = best.assumptions
        met = (SOME_PERFECT, *(best.about.conditions if "learner" in best.details else ()))
        lines += [sampling, ZERO_ONE if is_zero_one else loss, *(line for line in others if line not in met)]
    return list(dict.fromkeys(lines))


def _proofs(bands: Sequence[NeedResult]) -> Iterator[Note]:
    answers = [found for band in bands for found in band.results()]
    outcomes = Counter(found.details["certified"] for found in answers if "certified" in found.details)
    if outcomes:
        counted = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
        yield Note(f"Certified: {counted}. This proves the arithmetic, not the theorems or their assumptions.")
