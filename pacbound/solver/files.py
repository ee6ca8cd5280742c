"""Turning files into options. What a file gives is an option like any other: it is used, checked or refused."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any, NamedTuple

from pacbound.bounds.common.classes import A_CLASS, CLASS, N
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.option import Option, Takes
from pacbound.bounds.common.options import ACCURACY, ERRORS, TRIED
from pacbound.bounds.common.reading import Reading
from pacbound.bounds.common.theorem import Theorem
from pacbound.errors import InputError
from pacbound.files.findings import Asked, Findings
from pacbound.solver.plan import Plan
from pacbound.solver.question import Question
from pacbound.solver.values import NO_FILES, Values

AGREEMENT = 1e-3  # a typed figure may be a rounding of the file's


class Read(NamedTuple):
    """The options once the files are read."""

    given: Mapping[str, Reading]
    found: Findings = NO_FILES  # in all the files. Its `options` gives the file that supplied each

    def with_options(self, command: Command, options: Mapping[str, Any]) -> "Read":
        return self._replace(given=Question(command, self.given).with_options(options).given)


def has_files(question: Question) -> bool:
    return not question.given.keys().isdisjoint(question.command.options_to_read)


def asked_of(question: Question, theorem: Theorem, looseness: Callable[[Findings], float]) -> Asked:
    command, given = question.command, question.given
    sources = [given[x.name].value for x in command.files if x.name in given and x.takes is Takes.FILE]
    if sum(not source.in_memory and source.given == "-" for source in sources) > 1:
        raise InputError("Only one file can come from standard input. Give a path for the others.")
    clashing = {b.name for pair in command.clashes for a, b in (pair, pair[::-1]) if a.name in given}
    R = Values(Plan(command, theorem), given)["R"]
    values = {name: reading.plain for name, reading in given.items()}
    least_range = R.min() if getattr(R, "ndim", 0) else R
    return Asked(values, command.options.keys() - clashing, least_range, theorem.traits, looseness)


def read_files(question: Question, theorem: Theorem, looseness: Callable[[Read], float]) -> Read:
    """`looseness` answers a trial question, for a file that leaves a parameter to be chosen."""
    so_far = Read(question.given)
    asked = asked_of(question, theorem, lambda found: looseness(_taken(question, theorem, so_far, found)))
    for found in import_module(f"pacbound.files.{question.command.reader}").read(asked):
        so_far = _taken(question, theorem, so_far, found)
    return so_far


def times(tried: Reading | None, factor: int) -> str:
    """The text of --tried for so many times the attempts."""
    if tried is None or (isinstance(tried.exact, int) and tried.exact < 10**15):
        return str(factor * (tried.exact if tried else 1))
    return f"{str(tried.typed).replace(',', '')}*{factor}"


def _taken(question: Question, theorem: Theorem, so_far: Read, found: Findings) -> Read:
    command, (given, before) = question.command, so_far
    supplied = dict(before.options)
    changes: dict[str, Any] = {}
    for name, value in found.options.items():
        option = command.options[name]
        typed = [
            x for x in map(command.options.__getitem__, given) if x is option or (x.slot and x.slot == option.slot)
        ]
        if typed and option is N:
            _check_class_holds(typed[0], given[typed[0].name], value)
            continue
        for other in typed:
            if option.slot == A_CLASS:
                raise InputError(
                    f"{other.flag} and {command.options[found.file].flag} both give the class. Leave one out."
                )
            counted = {**given, **Read({}).with_options(command, found.options).given}
            among = Values(Plan(command, theorem), counted)["examples_measured"] if other is ERRORS else 1
            _check_agrees(other, given[other.name], value * among)
            changes[other.name] = None
        if ACCURACY in typed:  # the answer goes on speaking of accuracy
            changes[ACCURACY.name] = 1 - value
        else:
            changes[name] = value
            supplied[name] = found.file
    if found.attempts > 1:
        changes[TRIED.name] = times(given.get(TRIED.name), found.attempts)
    read = f"{before.read} {found.read}".strip()
    whole = replace(
        found,
        read=read,
        options=supplied,
        owed=(*before.owed, *found.owed),
        details={**before.details, **found.details, "read": read},
        assumptions=(*before.assumptions, *found.assumptions),
    )
    return Read(so_far.with_options(command, {**changes, **found.replaces}).given, whole)


def _check_agrees(option: Option, typed: Reading, actual: Any) -> None:
    if getattr(typed.value, "ndim", 0):
        raise InputError(f"{option.flag} takes one number when a file is read. Loop over it.")
    if abs(typed.value - actual) > (0 if isinstance(typed.value, int) else AGREEMENT * actual):
        shown = 1 - actual if option is ACCURACY else actual
        mend = f"Give {option.flag} {actual}." if option.cost else f"Leave {option.flag} out."  # never drop a cost
        raise InputError(
            f"{option.flag} {typed.typed} disagrees with the file, which gives {float(shown):.10g}. {mend}"
        )


def _check_class_holds(option: Option, typed: Reading, models: int) -> None:
    """A typed class may be larger than the file's models, since more may have been tried."""
    nats = typed.value.nats if option is CLASS else typed.plain
    if (nats.min() if getattr(nats, "ndim", 0) else nats) < math.log(models) - 1e-12:
        raise InputError(
            f"{option.flag} {typed.typed} is fewer than the file's {models:,} models. Leave it out, or count all that "
            "were tried."
        )
