"""One theorem's answer to one question, or the reason that it has none."""

import math
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from pacbound.bounds.common.classes import CLASS
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.notes import Notes
from pacbound.bounds.common.options import EPS, METHOD, SAMPLE_SIZE
from pacbound.errors import InputError, NoAnswerError, PacboundError, RefusalError
from pacbound.numerics.floats import FLOATS
from pacbound.numerics.rounding import echoed_sum, padded, padded_sum, show
from pacbound.results import Failure, Result
from pacbound.solver import words
from pacbound.solver.evaluate import Evaluation
from pacbound.solver.figures import Figures, figures, solved_name
from pacbound.solver.files import Read, has_files, read_files
from pacbound.solver.plan import check_clashes
from pacbound.solver.pose import begin
from pacbound.solver.question import Question
from pacbound.solver.search import Search, room, solve

BEYOND_RANGE = "The limit is above ε even at n = 1e18."


def answer(question: Question, method: str, lenient: bool = False, read: Read | None = None) -> Result:
    """If `lenient`, as in a comparison, the theorem leaves out what it has no use for. `read` replaces the files."""
    first = begin(question.command, method, read or files_of(question, method), lenient)
    found, is_found = solve(first)
    if is_found and math.isnan(found.eps):
        raise NoAnswerError(f"{found.plan.theorem.title} is negative or has no real value here, so it does not hold.")
    if is_found and math.isinf(found.eps):
        raise InputError("The bound is above 1e308 here, so it says nothing. Give a larger --n or a smaller class.")
    if not is_found:
        raise _why_not(first, found)
    result = in_words(question, found, figures(found, echoed_sum, int), lenient)
    if question.explain:
        from pacbound.solver.explain import explanation

        result = with_details(result, explanation=explanation(found, result))
    if question.certify:
        from pacbound.solver.certify import certify

        result = with_details(result, **certify(found, result))
    return result


def attempt(question: Question, method: str, lenient: bool = False) -> Result | Failure:
    try:
        return answer(question, method, lenient)
    except PacboundError as error:
        return failure(question, method, error)


def failure(question: Question, method: str | None, error: PacboundError) -> Failure:
    lacks = error.lacks if isinstance(error, RefusalError) and method not in question.chosen else ""
    return Failure(question.command.name, method, error.code, str(error), question.typed, lacks=lacks)


def naming(question: Question, method: str, message: str) -> str:
    """A refusal's message, with the method's name in place of "this method", and the description for "this class"."""
    name = f"--method {method}" if question.command.has_methods else question.command.name
    if method in question.own:
        name = "the formula" if method == "formula" else f"the formula {method}"
    if CLASS.name in question.given:
        message = re.sub("[Tt]his class", lambda _: f"--class {question.given[CLASS.name].typed}", message)
    return re.sub("[Tt]his method", lambda _: name, message)


def files_of(question: Question, method: str, m: Any = FLOATS) -> Read:
    check_clashes(question.command, tuple(question.given))
    if not has_files(question):
        return Read(question.given)

    def trial_looseness(trial: Read) -> float:
        if m is not FLOATS:
            raise InputError("With a file that leaves γ or β to be chosen, give single numbers. Loop over them.")
        try:
            return looseness(answer(question.for_numbers_only, method, True, trial))
        except PacboundError:
            return math.inf

    return read_files(question, question.command.theorems[method], trial_looseness)


def default_method(question: Question) -> str:
    """The method to use if none is named."""
    command = question.command
    if not command.theorems:
        raise InputError(f"Give a formula, as in: pacbound {command.name} {command.examples[0]}")
    first = next(iter(command.theorems))
    if command.default is None:
        return first
    return command.default(question.given, lambda: files_of(question, first).found.graded)


def in_words(question: Question, found: Evaluation, numbers: Figures, lenient: bool) -> Result:
    """The numbers with all that is said of them. With arrays, only what is said of every element."""
    plan = found.plan
    inputs = words.inputs(question, found)
    if lenient or question.named:
        inputs[METHOD.name] = plan.theorem.name
    return Result(
        plan.command.name,
        plan.theorem.name,
        str(plan.theorem.kind),
        solved_name(found),
        *numbers,
        inputs=inputs,
        details=words.details(found, numbers.risk),
        assumptions=words.stated(found),
        warnings=tuple([line.text() for line in words.warnings(found, numbers) if not line.varies and line.where]),
        about=words.about(found),
    )


def with_details(result: Result, **details: Any) -> Result:
    return replace(result, details={**result.details, **details})


def headline(result: Result) -> float:
    """The number that a comparison shows: the risk if there is one, else what was solved for."""
    if result.solved_for in ("eps", None):
        return float(result.eps if result.risk is None else result.risk)
    return float(result.value)


def looseness(result: Result) -> float:
    """The answer as one number, of which less is tighter."""
    if result.solved_for in ("eps", "risk", None):
        return float(result.eps) + float(result.emp or 0)
    if result.solved_for == "delta":
        return float(result.log_delta)
    return float(result.value if result.solved_for == "n" else -result.value)


def _why_not(first: Evaluation, found: Evaluation) -> NoAnswerError:
    """`found` is at the easiest end of the unknown, and still misses the target."""
    plan, base, eps = found.plan, found.base, found.eps
    goal, unknown = plan.goal, plan.unknown
    assert goal
    assert unknown
    if plan.theorem.is_limit:
        return NoAnswerError(BEYOND_RANGE if eps > found.number(goal) else "The limit is below ε at every n.")
    target, value = f"{goal.flag} {found.given[goal.name].typed}", found.given[unknown.name].plain
    looser = f"a smaller {goal.flag}" if goal.range and goal.range.complement else f"a larger {goal.flag}"
    if room(found) <= (1e-9 if plan.theorem.planner else 0):
        return NoAnswerError(
            f"{target} leaves no room above the risk that it is measured from, {base:.6g}. Give {looser}."
        )
    best = show(padded(eps) if goal is EPS else padded_sum(base, padded(eps), found.R))
    there = "it has no real value" if math.isnan(eps) else f"the bound is still {best}"
    if unknown is not SAMPLE_SIZE:
        even_at = f"Even at {solved_name(found)} = {value:g} {there}"
        return NoAnswerError(f"{even_at}, which misses {target}. Give {looser} or a larger --n.")
    largest = show(float(value))
    if n := Search(first).lone_success():
        again = there if math.isnan(eps) else f"it is {best}"
        return NoAnswerError(
            f"The bound reaches {target} at n = {n:,}, but larger n fail again: at {largest} {again}. So no n is "
            f"enough from there on. For that one size, give --n {n} in place of {goal.flag}."
        )
    draws = about_draws(plan.command, found.given, found.notes)
    return NoAnswerError(f"No n up to {largest} reaches {target}: there {there}. Give {looser}. {draws}".rstrip())


def about_draws(command: Command, given: Collection[str], notes: Notes) -> str:
    """If the empirical risk was estimated from draws, a sentence on what they add, which no larger n takes away."""
    added = notes.error_of_draws
    typed = (x.flag for x in command.takes if x.cost and x.cost.correction and x.name in given)
    more = next(typed, "number of them")
    return f"The draws add {show(added)} to the empirical risk at any n; a larger {more} adds less." if added else ""
