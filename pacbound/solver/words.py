"""What an answer says beside its numbers: its inputs, its assumptions, its warnings, and whom it is about."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, reduce
from typing import Any

from pacbound.bounds.common.command import Command
from pacbound.bounds.common.notes import INDEPENDENT, Phrase, Source, phrase
from pacbound.bounds.common.option import Takes
from pacbound.bounds.common.options import (
    ACCURACY,
    BASELINE,
    DELTA,
    EMP,
    EMPIRICAL,
    ERRORS,
    FORMULA,
    GOAL,
    GRADED,
    MAX_RISK,
    MIN_ACCURACY,
    RISK,
    SAMPLE_SIZE,
)
from pacbound.bounds.common.theorem import GAP
from pacbound.numerics.machine import Num
from pacbound.numerics.rounding import SUM_MARGIN
from pacbound.results import DEFAULT_DELTA, VACUOUS, About, Label
from pacbound.solver.evaluate import Evaluation
from pacbound.solver.figures import Figures, is_two_sided, vacuous_from
from pacbound.solver.question import Question
from pacbound.solver.search import span_of

ZERO_ONE = "the loss is the 0-1 loss"
UNIT_LOSS = "the loss lies in [0, 1]"


def is_zero_one(found: Evaluation) -> bool:
    return GRADED not in found.plan.theorem.holds_for or bool(found.plan.counted or found.notes.zero_one)


def assumptions(found: Evaluation) -> list[str | Phrase]:
    """First the sampling and the loss; then those of the command, the theorem, its terms, the options and the files."""
    files, notes = found.files, found.notes
    is_unit = isinstance(found.R, float) and found.R == 1  # the usual case, which needs no number written in
    loss = ZERO_ONE if is_zero_one(found) else UNIT_LOSS if is_unit else phrase("the loss lies in [0, {}]", found.R)
    lines = notes.sampling or files.sampling or INDEPENDENT, loss, *notes.assumes, *files.assumptions
    once_each = {line if isinstance(line, str) else line.template: line for line in lines}
    for waived in notes.waives:
        once_each.pop(waived, None)
    return [*once_each.values(), *_readings(found)]


def stated(found: Evaluation) -> tuple[str, ...]:
    """The assumptions as texts. With arrays, those that any element makes."""
    m = found.m
    return tuple(
        [x if isinstance(x, str) else x.text() for x in assumptions(found) if isinstance(x, str) or m.any(x.where)]
    )


def _readings(found: Evaluation) -> Iterator[Phrase]:
    """How inputs were taken, where another reading would change the answer."""
    plan = found.plan
    if plan.empirical is ACCURACY and (baseline := found.number(BASELINE)) is not None:
        yield phrase("guessing has a risk of {}, which is an accuracy of {}%", baseline, 100 - 100 * baseline)
    if plan.unknown is SAMPLE_SIZE:
        if found.notes.stride and not plan.theorem.is_limit:
            yield phrase("the bound does not rise again between the larger n that were checked, on a grid up to 1e18")
        return
    is_typed_share = plan.empirical and plan.empirical.may_be_rounded and not (plan.unknown is EMP or found.files.read)
    if is_typed_share and GRADED not in plan.theorem.holds_for and plan.theorem.kind is GAP:
        count = found.emp * found["examples_measured"]
        rounded = "the empirical risk was not rounded down (it makes {} errors; for a count, give --errors)"
        yield Phrase(rounded, (count,), abs(count - found.m.floor(count + 0.5)) > 1e-9 * count)


def warnings(found: Evaluation, numbers: Figures) -> list[Phrase]:
    """None of them can make an answer optimistic. The one that only names a default comes last. A PASS has none."""
    plan = found.plan
    m, unknown = found.m, plan.unknown
    listed = list(found.notes.warns)
    if unknown is DELTA and plan.goal is RISK:
        not_a_check = "Nothing was checked: this solved for δ. For a gate, give --max-risk {} instead."
        listed.append(phrase(not_a_check, found.number(RISK)))
    if unknown is not None and unknown is not SAMPLE_SIZE:
        at_end = abs(found.given[unknown.name].plain) == span_of(unknown).hardest
        listed.append(
            Phrase("The answer is the end of the supported range; the target holds beyond it too.", (), at_end)
        )
    if m.any(numbers.vacuous):
        listed += _why_vacuous(found, numbers)
    listed += _no_better_than_guessing(found, numbers)
    if plan.failure_chance.name not in found.given:
        listed.append(Phrase(DEFAULT_DELTA))
    if numbers.verdict is not None:
        return [line._replace(where=m.where(numbers.holds, False, line.where)) for line in listed]
    return listed


def _why_vacuous(found: Evaluation, numbers: Figures) -> Iterator[Phrase]:
    limit, R = vacuous_from(found), found.R
    too_high = (numbers.eps if numbers.risk is None else numbers.risk) >= limit
    yield Phrase(VACUOUS + "the failure chance is 1.", (), numbers.log_delta > -1e-15)
    if accuracy_is(found):
        yield Phrase(VACUOUS + "guessing already has an accuracy of {}%.", (100 - 100 * limit,), too_high & (limit < R))
        yield Phrase(VACUOUS + "no accuracy can be below 0% anyway.", (), too_high & (limit >= R))
    else:
        yield Phrase(VACUOUS + "guessing already has a risk of {}.", (limit,), too_high & (limit < R))
        yield Phrase(VACUOUS + "no risk can be above {} anyway.", (limit,), too_high & (limit >= R))


def _no_better_than_guessing(found: Evaluation, numbers: Figures) -> Iterator[Phrase]:
    """One of K labels, picked at random, is wrong with chance 1 − 1/K. --baseline is the user's own word on that.

    If K is not known, the warning is for two. It is then left out where the measured error is itself a half or more,
    since that suggests many labels, and for a group of rows, whose accuracy may be a precision.
    """
    plan, labels = found.plan, found.notes.labels
    if BASELINE.name in found.given or found.files.graded or plan.theorem.is_limit:
        return
    if not labels and (not is_zero_one(found) or "group" in found.files.details):
        return
    K = labels or 2
    bound = numbers.eps if numbers.risk is None else numbers.risk
    where = (bound >= (K - 1) / K) & (bound < 1) & (found.R == 1) & (numbers.log_delta <= -1e-15)
    if not found.m.any(where):
        return
    if K > 2:
        level = f"an accuracy of 1/{K} or less" if accuracy_is(found) else f"a risk of {K - 1}/{K} or more"
        yield Phrase(f"With {K:,} labels, {level} is no better than guessing.", (), where)
        return
    level = "an accuracy of 50% or less" if accuracy_is(found) else "a risk of 0.5 or more"
    if labels:
        yield Phrase(f"With 2 labels, {level} is no better than a coin.", (), where)
    else:
        coin = f"If there are 2 labels, {level} is no better than a coin. --baseline sets the risk of guessing."
        yield Phrase(coin, (), where & (numbers.emp is None or numbers.emp < 0.5))


def accuracy_is(found: Evaluation) -> str:
    """What the answer calls one minus the risk, if it speaks of that, as the user or the file did."""
    plan = found.plan
    if found.files.accuracy_is and plan.goal not in (RISK, MAX_RISK):
        return found.files.accuracy_is
    return "accuracy" if plan.empirical is ACCURACY or plan.goal is MIN_ACCURACY else ""


def details(found: Evaluation, risk: Num = None) -> dict[str, Any]:
    """What was read from the files, and what was derived."""
    m = found.m
    derived = dict(found.files.details)
    for term, value, _ in found.steps:
        if term.detail:
            derived[term.detail] = value * found.R if term.units else value
    for key, value in found.notes.details.items():
        derived[key] = value.text() if isinstance(value, Phrase) else value
    if risk is not None and accuracy_is(found):
        derived["accuracy"] = m.max(1 - risk - SUM_MARGIN, 0.0)
    return derived


def inputs(question: Question, found: Evaluation) -> dict[str, Any]:
    """The options as typed, which are enough to ask again.

    If a file cannot be read again, what was found in it stands in its place, provided that this makes the same claim.
    """
    plan, files = found.plan, found.files
    given = {name: x for name, x in question.given.items() if name in found.given or _replaced_by_file(found, name)}
    if files.read and not (files.assumptions or files.rows or "every_loss" in found.known):
        of_files = [option for option in plan.command.files if option.name in given]
        sources = [given[option.name].value for option in of_files if option.takes is Takes.FILE]
        if not all(source.lasting for source in sources) and "changes" not in found.known:
            given = {name: x for name, x in found.given.items() if plan.command.options[name] not in of_files}
            given.pop(plan.unknown.name if plan.unknown else "", None)
    typed = {name: reading.typed for name, reading in given.items()}
    if plan.theorem.typed:  # of several formulas, only this one
        typed[FORMULA.name] = plan.theorem.typed
    return typed


def _replaced_by_file(found: Evaluation, name: str) -> bool:
    """Whether a typed option is gone only because a file's own figure took its place."""
    plan = found.plan
    slots = {plan.command.options[supplied].slot or supplied for supplied in found.files.options}
    return name in found.files.replaces or (plan.command.options[name].slot or name) in slots


def about(found: Evaluation) -> About:
    plan, theorem, notes = found.plan, found.plan.theorem, found.notes
    grouping = plan.command.grouping
    assert notes.subject
    assert notes.measure
    return About(
        topic=plan.command.topic,
        title=theorem.title,
        formula=theorem.formula,
        source=reduce(Source.together_with, notes.sources, theorem.source),
        subject=notes.subject,
        measure=notes.measure,
        labels=_labels(plan.command),
        notes=notes,
        event=theorem.event,
        conditions=theorem.notes.assumes,
        scope=notes.scope,
        items=notes.items or "examples",
        grouped_by=found.given[grouping.name].value if grouping and grouping.name in found.given else "",
        rows=" and ".join(found.files.rows),
        accuracy_is=accuracy_is(found),
        vacuous_from=vacuous_from(found),
        gate=plan.is_gate,
        two_sided=is_two_sided(plan),
        planned=theorem.plans,
        is_limit=theorem.is_limit,
        default_delta=plan.failure_chance.name not in found.given,
        typeset=theorem.typeset,
    )


@lru_cache(maxsize=256)  # each of a user's formulas makes a new command
def _labels(command: Command) -> Mapping[str, Label]:
    of_terms = {x.detail or x.name: Label(x.label, x.text.split(" = ")[0]) for x in command.terms.values() if x.label}
    of_options = {
        name: Label(x.label, x.symbol, x.in_paper, x.slot in (GOAL, EMPIRICAL) and x is not ERRORS)
        for name, x in command.options.items()
        if x.label
    }
    return of_terms | of_options
