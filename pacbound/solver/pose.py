"""Putting a question to one theorem. It is refused if the theorem would ignore an option, or does not suit the data."""

from typing import Any

from pacbound.bounds.common.classes import A_CLASS
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.option import Option
from pacbound.bounds.common.options import BEST, EMP, EPS, GRADED, SOLVE
from pacbound.bounds.common.term import applies_if
from pacbound.bounds.common.theorem import EXCESS, Theorem
from pacbound.errors import InputError, RefusalError, flag
from pacbound.numerics.floats import FLOATS
from pacbound.solver.doubts import refuse_doubts
from pacbound.solver.evaluate import Evaluation
from pacbound.solver.files import Read
from pacbound.solver.plan import plan_for
from pacbound.solver.search import first_look


def begin(command: Command, method: str, read: Read, lenient: bool = False, m: Any = FLOATS) -> Evaluation:
    """A first evaluation, at the most favourable value of the unknown. If the theorem applies at all, it does there.

    If `lenient`, as in a comparison, the theorem leaves out the options that it has no use for, where that is safe.
    """
    sought = read.given[SOLVE.name].value if SOLVE.name in read.given else ""
    if file := read.found.options.get(sought):
        raise InputError(f"--solve {sought} finds what {flag(file)} gives. Leave one out.")
    plan, idle = plan_for(command, method, tuple(read.given), sought)
    given = dict(read.given)
    for option in idle:
        if option.name in read.found.options:
            _check_file_may_supply(command, read, option, idle)
        elif not (lenient and _may_drop(option, plan.theorem)):
            raise option.ignored()
        del given[option.name]
    for name, reading in given.items():
        if isinstance(reading.value, str) and (option := command.options[name]).range:  # such as --beta best
            raise InputError(f"{option.flag} {reading.value} goes with {option.goes_with}. Give a number.")
    try:
        found = first_look(plan, given, read.found, m)
    except RefusalError as error:  # a term may find that an option has no effect at these values
        if not (lenient and error.ignores in given and _may_drop(command.options[error.ignores], plan.theorem)):
            raise
        return begin(command, method, read.with_options(command, {error.ignores: None}), lenient, m)
    _check_suits(found)
    refuse_doubts(found)
    return found


def _may_drop(option: Option, theorem: Theorem) -> bool:
    """Whether a comparison may go on without it. A cost, the class and the reading of a file are part of the question.

    Only a user's formula may do without the class, since it may have the class's size written into it.
    """
    is_users_formula = bool(theorem.typed)
    return not (option.cost or option.binding or option.needs or (option.slot == A_CLASS and not is_users_formula))


def _check_file_may_supply(command: Command, read: Read, option: Option, idle: list[Option]) -> None:
    """A file may supply more than a theorem uses. But it must supply something, and no cost may go unpaid."""
    supplier_of = read.found.options
    file = command.options[supplier_of[option.name]]
    if option.cost or option.name in read.found.owed:
        cause = f"{file.flag} brings a cost that this method does not pay: it never reads {option.keyword}."
        raise RefusalError(cause, ignores=file.name)
    if all(command.options[name] in idle for name, supplier in supplier_of.items() if supplier == file.name):
        raise file.ignored()


def _check_suits(found: Evaluation) -> None:
    """Whether the loss, the number of labels and the target suit the theorem."""
    plan, R = found.plan, found.R
    theorem = plan.theorem
    for_zero_one = "This method" if GRADED not in theorem.holds_for else plan.counted or found.notes.zero_one
    if for_zero_one:
        graded = "{} holds for the 0-1 loss only, and the file holds other values."
        applies_if(found.m, not found.files.graded, graded, for_zero_one)
        applies_if(found.m, R == 1, "{} is for the 0-1 loss only, and cannot take --loss-range {}.", for_zero_one, R)
    labels = found.notes.labels
    if labels and found.files.labels > labels:
        raise InputError(f"The file has {found.files.labels:,} labels, and the class {labels:,}. Give it labels=K.")
    if found.base is None and plan.goal and plan.goal is not EPS:
        lacking, words = (BEST, "--best, the best risk in the class") if theorem.kind is EXCESS else (EMP, EMP.wanted)
        raise RefusalError(f"{plan.goal.flag} needs {words}. Or give --eps.", lacks=lacking.name)
