"""What follows from the names of a question's options, whatever their values: the unknown, the costs, what is idle."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from pacbound.bounds.common.command import Command
from pacbound.bounds.common.notes import NO_NOTES, Measure, Notes, Subject
from pacbound.bounds.common.option import Cost, Option
from pacbound.bounds.common.options import (
    ACCURACY,
    BASELINE,
    BEST,
    DELTA,
    EMP,
    EMPIRICAL,
    EPS,
    ERRORS,
    FAILURE_CHANCE,
    FORMULA,
    GOAL,
    GRADED,
    KIND,
    SAMPLE_SIZE,
    SOLVE,
    TRIED,
)
from pacbound.bounds.common.theorem import EXCESS, Theorem
from pacbound.errors import InputError, RefusalError

IN_EVERY_QUESTION = (SAMPLE_SIZE, SOLVE, GRADED, BASELINE)
USUAL = Notes(subject=Subject("every hypothesis"), measure=Measure("empirical risk", is_own_error=True))
USUAL_FOR_EXCESS = Notes(subject=Subject("the ERM hypothesis"))


@dataclass(frozen=True, slots=True, eq=False)
class Plan:
    """How one theorem is to be asked. Questions that differ only in their numbers share it."""

    command: Command
    theorem: Theorem
    unknown: Option | None = None  # none is sought if ε is the answer, or if a target is checked
    costs: Mapping[Option, Cost] = field(default_factory=dict)  # those that the solver pays
    failure_chance: Option = DELTA  # --delta or --confidence
    goal: Option | None = None  # the option that gives the target, such as --eps
    empirical: Option | None = None  # the one that gives the empirical risk, such as --errors
    counted: str = ""  # its flag, if it is one that counts 0-1 errors
    is_gate: bool = False
    general_notes: Notes = NO_NOTES  # of the command and the theorem
    notes_of_options: Notes = NO_NOTES
    notes: Notes = NO_NOTES  # both of those, which is all unless a term notes more

    @property
    def checking(self) -> bool:
        return self.goal is not None and self.unknown is None


@lru_cache(maxsize=1024)
def check_clashes(command: Command, names: tuple[str, ...]) -> None:
    for first, second in command.clashes:
        if first.name in names and second.name in names:
            raise InputError(f"{first.flag} does not go with {second.flag}: no method takes both.")
    filled: dict[str, Option] = {}
    for option in (command.options[name] for name in names):
        if option.slot and filled.setdefault(option.slot, option) is not option:
            both = f"{filled[option.slot].flag} and {option.flag}"
            raise InputError(f"{both} say the same thing in different ways. Give one of them.")


@lru_cache(maxsize=1024)
def plan_for(command: Command, method: str, names: tuple[str, ...], sought: str) -> tuple[Plan, list[Option]]:
    """The plan, and the options that would have no effect.

    `names` are those of the options that were given, and `sought` is what follows --solve.
    """
    options = [x for x in command.options.values() if x.name in names]  # so that no word depends on the order of typing
    unknown = _unknown(command, options, sought) if EPS.name in command.options else None
    theorem = command.form_for(method, [*names, unknown.name] if unknown else names)
    costs = [x for x in options if x.cost and x in (TRIED, *theorem.holds_for) and x not in theorem.pays_itself]

    used = _read_by_theorem(command, theorem, costs) | _read_by_solver(command, theorem, options)
    if EMP.name in used:
        used |= {ERRORS.name, ACCURACY.name}
    if unknown and unknown is not DELTA and unknown.name not in used:
        raise RefusalError(f"--solve {sought} has no effect on this method here.", wrong_theorem=True)
    idle = sorted((x for x in options if x.name not in used), key=lambda option: option.cost is None)

    in_use = [option for option in (*options, unknown) if option and option not in idle]
    in_slot = {option.slot: option for option in in_use}
    empirical = in_slot.get(EMPIRICAL)
    of_kind = [USUAL_FOR_EXCESS] if theorem.kind is EXCESS and not theorem.is_limit else []
    general_notes = USUAL.then(command.notes, *of_kind, theorem.notes)
    notes_of_options = NO_NOTES.then(*(option.notes for option in in_use if option.notes))
    plan = Plan(
        command,
        theorem,
        unknown,
        costs={option: option.cost for option in (*costs, *command.implied_costs(names)) if option.cost},
        failure_chance=in_slot.get(FAILURE_CHANCE, DELTA),
        goal=in_slot.get(GOAL),
        empirical=empirical,
        counted=empirical.flag if empirical in (ERRORS, ACCURACY) else "",
        is_gate=any(option.gate for option in in_use),
        general_notes=general_notes,
        notes_of_options=notes_of_options,
        notes=general_notes.then(notes_of_options),
    )
    return plan, idle


def _read_by_theorem(command: Command, theorem: Theorem, costs: list[Option]) -> set[str]:
    """The options that its signature names, and those of the costs that are paid for it."""
    named = command.named_by(theorem.eps, is_theorem=True)
    of_costs = [term for x in costs if x.cost for term in (x.cost.nats, x.cost.correction, x.cost.factor)]
    for term in filter(None, [theorem.planner, *of_costs]):
        named |= command.named_by(term)
    free = {name for name in named if not command.options[name].cost}  # to name a cost is not to pay it
    return free | {option.name for option in (*costs, *theorem.pays_itself)}


def _read_by_solver(command: Command, theorem: Theorem, options: list[Option]) -> set[str]:
    """Those of every question; those of a file that is there; and what ε is measured from."""
    names = {option.name for option in options}
    read = [*IN_EVERY_QUESTION, BEST if theorem.kind is EXCESS else EMP]
    read += [option for option in options if option.gate or option.slot in (GOAL, FAILURE_CHANCE)]
    read += [option for option in command.files if not option.needs or names.intersection(option.needs)]
    if theorem.typed:
        read += [FORMULA, KIND]
    return {option.name for option in read}


def _unknown(command: Command, options: Collection[Option], sought: str) -> Option | None:
    """The option to search for. None if ε is the answer, or if a target is checked."""
    slots = {option.slot for option in options}
    has_n, has_goal = SAMPLE_SIZE in options, GOAL in slots
    if sought:
        unknown = command.options.get(f"set.{sought}") or command.options[sought]
        if not (has_n and has_goal):
            raise InputError(f"--solve {sought} needs --n, and a target: --eps or --risk.")
        for other in options:
            if other is unknown or (other.slot and other.slot == unknown.slot):
                raise InputError(f"--solve {sought} finds what {other.flag} gives. Leave one out.")
        if unknown is EMP and EPS in options:
            raise InputError("--solve emp needs the true risk to reach. Give --risk in place of --eps.")
        return unknown
    if not has_n and not has_goal:
        example = f"pacbound {command.name} {command.examples[0]}"
        raise InputError(f"Give --n to find ε, or --eps to find n. For example: {example}")
    if not has_n and ERRORS in options and EPS in options:
        raise InputError("To find n for a count of --errors, give the true risk to reach: --risk in place of --eps.")
    if not has_n:
        return SAMPLE_SIZE
    is_check = FAILURE_CHANCE in slots or any(option.gate for option in options)
    return DELTA if has_goal and not is_check else None
