"""The lines beneath a table of several answers: what they share, what they assume, and which hold together."""

from collections.abc import Iterator, Sequence
from typing import Any

from pacbound.errors import joined
from pacbound.render import figures
from pacbound.render.inputs import Givens, listed
from pacbound.render.report import STARRED, WARNING, Note, View
from pacbound.render.wording import Answer, assuming, confidence, heading, method_name, remarks, shown_delta
from pacbound.results import FAIL, GROUP, VACUOUS, Failure, Result

MOST_REMARKS = 8  # different ones of a sort


def reference(answers: Sequence[Any]) -> Any:
    """The first answer by the method that the others are compared with, if there is one."""
    return next((each for each in answers if each.details.get("ratio_to") == each.method), answers[0])


def beneath(outcomes: Sequence[Any], common: Givens, view: View, two_way: bool) -> Iterator[Note]:
    """`common` has the inputs that the answers share. A batch of bad lines has no answers, and so no notes."""
    answers = [each for each in outcomes if not isinstance(each, Failure)]
    if not answers:
        return
    first = reference(answers)
    if any(isinstance(each, Result) and each.vacuous for each in answers):
        yield STARRED
    if view.grouped and first.verdict and not two_way:
        yield Note(_gate(outcomes, first, view.places), "bold", legend=True)
    if view.grouped:
        yield Note(_together(first, view), legend=True)
    if common:
        yield Note(f"Given {listed(common, first, view)}.", "dim", legend=True)
    yield Note(_assumed([each for each in answers if view.is_batch or each.method == first.method]), "dim")
    if not view.is_batch:
        yield from _about_methods(list({each.method: each for each in answers}.values()), view)
    yield from _remarks(answers)
    if view.compared or two_way:
        yield from _reasons(outcomes)


def _gate(outcomes: Sequence[Result | Failure], first: Result, digits: int) -> str:
    """For the groups of a file: whether all of them pass."""
    _, sign, required = figures.target(first, digits)
    target = f"{first.about.accuracy_is or 'risk'} {sign} {required}"
    passing = sum(isinstance(each, Result) and each.holds for each in outcomes)
    if passing == len(outcomes):
        return f"PASS: every group has {target}."
    verdict = "FAIL" if any(isinstance(each, Result) and each.verdict == FAIL for each in outcomes) else "UNDECIDED"
    return f"{verdict}: {passing:,} of {len(outcomes):,} groups are shown to have {target}."


def _together(first: Result, view: View) -> str:
    """For the groups of a file: that δ is split among them, and which of the bounds therefore hold at once."""
    sure = confidence(shown_delta(first, view.places))
    if first.solved_for == "delta":
        sure = "1 − the largest δ"
    elif "delta" in view.swept or "confidence" in view.swept:
        sure = "1 − δ"
    held_fixed = [heading(first.command, name) for name in view.swept if name != GROUP]
    if view.compared:
        held_fixed.append("method")
    start = f"For any one {' and '.join(held_fixed)}, with" if held_fixed else "With"
    if (count := first.details["groups"]) == 1:
        return f"{start} probability at least {sure}, the bound holds for the one group."
    return f"{start} probability at least {sure}, all the groups' bounds hold together: δ is split {count:,} ways."


def _assumed(answers: Sequence[Answer]) -> str:
    every = {each.assumptions for each in answers}
    by_all = [line for line in answers[0].assumptions if all(line in assumptions for assumptions in every)]
    if len(every) == 1:
        return assuming(by_all)
    own = "Each row has its own assumptions: --format csv or json lists them."
    return f"{assuming(by_all)} {own}" if by_all else own


def _about_methods(one_each: Sequence[Any], view: View) -> Iterator[Note]:
    """What the rows do not say of a method, and what it costs to choose among them."""
    for each in one_each:
        if each.about.typeset:
            trust = ", which is taken on trust" if view.paper else ""
            yield Note(f"{method_name(each, view)}: {each.about.formula}{trust}.", "dim")
        if extra := each.details.get("extra_assumptions"):
            yield Note(f"{method_name(each, view)} also assumes that {'; '.join(extra)}.", legend=True)
    if len(one_each) > 1 and one_each[0].emp is not None and one_each[0].solved_for != "n":
        yield Note(_choosing(one_each), "dim")


def _choosing(answers: Sequence[Result]) -> str:
    """Methods of one kind that come from one tail bound fail together, so the choice among them is free."""
    families: dict[tuple[str, str], list[str]] = {}
    for each in answers:
        if each.about.event:
            families.setdefault((each.about.event, each.kind), []).append(each.method)
    free = max(families.values(), key=len, default=[])
    costs = "after seeing the data costs --tried J, for J methods."
    if len(free) < 2:
        return f"Picking a method {costs}"
    line = f"Picking the best of {', '.join(free)} after seeing the data is free: if one fails, the tightest does."
    return line if len(free) == len(answers) else f"{line} Any wider choice {costs}"


def _remarks(answers: Sequence[Answer]) -> list[Note]:
    """What was read and what was proved, and then the warnings, each once. Vacuous rows are marked already."""
    notes = dict.fromkeys(note for each in answers for note in remarks(each) if not note.text.startswith(VACUOUS))
    facts, warnings = ([note for note in notes if note.style == style] for style in ("", WARNING))
    return [*facts[:MOST_REMARKS], *warnings[:MOST_REMARKS]]


def _reasons(outcomes: Sequence[Result | Failure]) -> Iterator[Note]:
    """Why a method has no answer, unless it only lacks an option that nobody gave. Each reason stands once."""
    answered = {each.method for each in outcomes if not isinstance(each, Failure)}
    reasons: dict[str, str] = {}
    for each in outcomes:
        if isinstance(each, Failure) and not each.lacks:
            reasons.setdefault(f"{each.method}{' (at some points)' if each.method in answered else ''}", each.message)
    for reason in dict.fromkeys(reasons.values()):
        methods = joined(method for method, its in reasons.items() if its == reason)
        yield Note(f"No answer from {methods}: {reason}", "dim")
