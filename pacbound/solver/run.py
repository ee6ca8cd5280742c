"""The entry to the solver: options in, outcomes out. There may be one, a comparison, a sweep, or both of those."""

from collections.abc import Iterator, Mapping
from math import inf, prod
from typing import Any, NamedTuple

from pacbound.bounds.common.command import Command
from pacbound.bounds.common.option import Option, Range, Takes
from pacbound.bounds.common.options import FORMULA, SET, TRIED
from pacbound.bounds.common.reading import read
from pacbound.errors import InputError, flag, joined, quoted
from pacbound.results import GROUP, Failure, Outcome, Result
from pacbound.solver.answer import looseness
from pacbound.solver.files import asked_of, times
from pacbound.solver.plan import check_clashes
from pacbound.solver.question import Question
from pacbound.solver.reply import reply
from pacbound.solver.series import MAX_RESULTS, TOO_MANY, Spacing, expand, is_several

# The options that ask for more answers, and change no bound.
COMPARE = Option("compare", Takes.FLAG, "Run every method, best first.", common=True)
POINTS = Option(
    "points",
    Range("a whole number from 2 to 1,000,000, the most results in a sweep", 2, MAX_RESULTS, whole=True),
    "Points in a range such as 100..1e6. Default: 1-2-5 steps.",
    "K",
)
LINEAR = Option("linear", Takes.FLAG, "Space them evenly, not by ratio.")
REQUESTS = {option.name for option in (COMPARE, POINTS, LINEAR)}


class Run(NamedTuple):
    """The outcomes of one command line."""

    question: Question
    outcomes: Iterator[Outcome]
    swept: tuple[str, ...] = ()
    compared: bool = False


def take(options: dict[str, Any], option: Option) -> Any:
    """Remove an option that takes one value, and give that value. None if it was not given."""
    if isinstance(given := options.pop(option.name, None), list):
        raise InputError(f"{option.flag} cannot sweep. Give it once.")
    reading = None if given is None else read(option, given)
    return reading and reading.value


def take_spacing(options: dict[str, Any]) -> Spacing:
    return Spacing(take(options, POINTS), bool(take(options, LINEAR)))


def with_own_formulas(command: Command, options: Mapping[str, Any]) -> tuple[Question, dict[str, Any]]:
    """A question with no options yet, but with the user's own formulas; and the options to give it."""
    if (FORMULA.name in options or SET.name in options) and FORMULA.name in command.options:
        from pacbound.solver.formulas import with_formulas

        command, options = with_formulas(command, options)
    return Question(command), dict(options)


def run(command: Command, given: Mapping[str, Any]) -> Run:
    """Raises unless at least one outcome has an answer. The rest are computed as they are consumed."""
    question, options = with_own_formulas(command, given)
    if not any(map(is_several, options.values())) and REQUESTS.isdisjoint(options):  # the usual case
        return run_question(question.with_options(options), {})
    compare, spacing = bool(take(options, COMPARE)), take_spacing(options)
    axes = {}
    for name, value in list(options.items()):
        if is_several(value) and (option := question.command.options.get(name)) and option.range:
            count, values = expand(option, value, spacing)
            if count == 1:
                options[name] = value[0] if isinstance(value, list) else value
            else:
                axes[name] = count, values, options.pop(name)
    if len(axes) > 2:
        raise InputError(f"{joined(map(flag, axes), 'and')} all sweep. Sweep at most two, or use pacbound batch.")
    if any(spacing) and not any(".." in str(typed) for _, _, typed in axes.values()):
        raise InputError("--points and --linear space out a range. Give one, such as --n 100..1e6.")
    methods = len(question.command.theorems) if compare else 1
    if methods * prod(count for count, _, _ in axes.values()) > MAX_RESULTS:
        raise InputError(f"{joined(map(flag, axes), 'and')}: {TOO_MANY}.")
    return run_question(question.with_options(options), {name: list(x) for name, (_, x, _) in axes.items()}, compare)


def run_question(question: Question, axes: dict[str, list[Any]], compare: bool = False) -> Run:
    """`axes` has the values of each swept option."""
    command = question.command
    if compare and command.answered_by == "two limits":
        raise InputError(f"{command.name} has no methods to compare. Leave out --compare.")
    compared = command.has_methods and (compare or len(question.chosen) > 1)
    for name, values in axes.items():
        if not question.given.keys().isdisjoint(command.options[name].picked_beside):
            question = question.with_options({TRIED.name: times(question.given.get(TRIED.name), len(values))})
    if grouping := question.grouping:
        groups = _groups(question)
        if len(axes) > 1:
            raise InputError(f"{grouping.flag} sweeps over the groups. Sweep at most one option beside it.")
        axes = {GROUP: list(groups.each), **axes}
    if not axes and not compared:
        return Run(question, iter([reply(question, compare)]))
    from pacbound.solver.sweep import swept

    methods = tuple(command.theorems) if compared and compare and len(question.named) < 2 else question.chosen
    if max(len(methods), 1) * prod(map(len, axes.values())) > MAX_RESULTS:
        raise InputError(f"{joined(map(flag, axes), 'and')}: {TOO_MANY}.")
    outcomes = swept(question, axes, methods if command.has_methods else (), compare or compared)
    if grouping:
        outcomes = iter(_of_all_groups(list(outcomes), worst_first=bool(groups.column), compared=compared))
    return Run(question, outcomes, tuple(axes), compared)


def _groups(question: Question) -> Any:
    from pacbound.files.models import groups_of

    check_clashes(question.command, tuple(question.given))
    return groups_of(asked_of(question, next(iter(question.command.theorems.values())), lambda _: 0))


def _of_all_groups(outcomes: list[Outcome], worst_first: bool, compared: bool) -> list[Outcome]:
    """In the order to show them. Bad input in one group refuses the whole, since they are to hold together."""
    worst: dict[str, float] = {}
    for each in outcomes:
        group = each.inputs[GROUP]
        if isinstance(each, Result):
            worst[group] = max(worst.get(group, -inf), looseness(each))
        elif isinstance(each, Failure) and each.code == InputError.code and not compared:
            raise InputError(f"In the group {quoted(group)}: {each.message}")
    return sorted(outcomes, key=lambda each: -worst.get(each.inputs[GROUP], inf)) if worst_first else outcomes
