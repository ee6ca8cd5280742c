"""A user's formula as one more theorem of a command, and each name that --set defines as one more option."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pacbound.bounds.common.classes import A_CLASS, SCALE
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.notes import Noted, Notes, Source, Subject
from pacbound.bounds.common.option import NON_NEGATIVE, Option
from pacbound.bounds.common.options import (
    DELTA,
    EMP,
    EMPIRICAL,
    FAILURE_CHANCE,
    FORMULA,
    GOAL,
    GRADED,
    KIND,
    SET,
    SOLVE,
    TRIED,
)
from pacbound.bounds.common.reading import choose
from pacbound.bounds.common.term import REQUIRED, Sample, Term, require
from pacbound.bounds.common.theorem import ERROR, Kind, Theorem
from pacbound.errors import InputError, joined, quoted
from pacbound.exact import Logged
from pacbound.expressions import parse_unambiguous
from pacbound.formulas import Formula
from pacbound.solver.question import as_list

ON_TRUST = "your formula is a true theorem, which pacbound has not checked"
NATURAL_LOG = "log is the natural logarithm (for base 2, write log2)"
STRIDE = 1.05  # the grid on which a formula is checked for rising again
NAME = re.compile(r"[A-Za-z][A-Za-z_0-9]{0,29}")
ANY_NUMBER = NON_NEGATIVE._replace(any_sign_or_size=True)


def with_formulas(command: Command, options: Mapping[str, Any]) -> tuple[Command, dict[str, Any]]:
    """The command with its new theorems and options, and the options with each --set NAME=VALUE as set.NAME."""
    flat = {name: x for name, x in options.items() if name != SET.name and x is not None}
    for name, value in _definitions(options.get(SET.name)):
        key = f"set.{name}"
        flat[key] = [*as_list(flat[key]), value] if key in flat else value
    if not (texts := flat.get(FORMULA.name)):
        raise InputError("--set defines a name for a formula. Give --formula too.")
    texts = tuple(map(str, texts if isinstance(texts, list | tuple) else [texts]))
    kind = Kind(choose(KIND.flag, str(flat.get(KIND.name, "gap")), KIND.choices))
    return _extended(command, texts, kind, tuple(flat), str(flat.get(SOLVE.name, "")).strip()), flat


def _definitions(given: Any) -> list[tuple[str, Any]]:
    if given is None or isinstance(given, Mapping):
        pairs = [(str(name), value) for name, value in (given or {}).items()]
    else:
        texts = given if isinstance(given, list | tuple) else [given]
        pairs = [(name.strip(), value.strip() or None) for name, _, value in (str(x).partition("=") for x in texts)]
    for name, value in pairs:
        if value is None or not NAME.fullmatch(name):
            raise InputError(f"--set {quoted(name)}: give a name and its value, as in --set d=10.")
    return pairs


@lru_cache(maxsize=64)
def _extended(command: Command, texts: tuple[str, ...], kind: Kind, given: tuple[str, ...], sought: str) -> Command:
    parsed = {name: (text, formula) for text in texts for name, formula in [_parsed(text)]}
    if len(parsed) < len(texts):
        raise InputError("--formula: two have one name. Name each, as in --formula 'a=...' --formula 'b=...'.")
    if taken := [name for name in parsed if name.lower() in command.theorems]:
        raise InputError(f"--formula: {taken[0]} is a method already. Give yours another name, as in ours=...")
    used = {name for _, formula in parsed.values() for name in formula.names}
    meanings = _meanings(command, given)
    defined = [name.removeprefix("set.") for name in given if name.startswith("set.")]
    for name in defined:
        if name in meanings or name in ("e", "pi"):
            option = command.spellings.get(meanings.get(name, ""))
            mend = f"Give {option.flag}" if option else "Choose another"
            raise InputError(f"--set {name}: that name has a meaning here already. {mend}.")
        if name not in used:
            theirs = f"only {joined(sorted(used), 'and')}" if used else "nothing"
            raise InputError(f"--set {name} has no effect: the formula names {theirs}. Mend the name, or leave it out.")
    defined += [sought] if sought in used and sought not in meanings and sought not in defined else []
    options = [Option(f"set.{name}", ANY_NUMBER, "", name, "constant", solvable=True) for name in defined]
    meanings |= {option.symbol: option.name for option in options}
    command = replace(command, takes=(*command.takes, *options))
    theorems = [_theorem(command, name, text, formula, kind, meanings) for name, (text, formula) in parsed.items()]
    return replace(command, declared=(*command.declared, *theorems))


def _parsed(text: str) -> tuple[str, Formula]:
    name, _, body = (part.strip() for part in text.rpartition("="))
    try:
        if "=" in text and not (0 < len(name) <= 40 and name.isprintable() and set(name).isdisjoint(",=")):
            raise InputError("before the =, give a name of up to 40 characters, with no comma")
        return name or "formula", parse_unambiguous(body, Formula)
    except InputError as error:
        raise InputError(f"The formula {quoted(text, 60)}: {str(error).rstrip('.')}.".replace("?.", "?")) from None


def _meanings(command: Command, given: tuple[str, ...]) -> dict[str, str]:
    """The names that a formula may use, each with the option or the term that gives its value."""
    meanings = {"t": "s", "delta": "s"}
    for option in command.options.values():
        if option.range and option.slot not in (GOAL, FAILURE_CHANCE) and not option.range.complement:
            meanings[option.keyword] = option.keyword
    has_class = any(name in command.options and command.options[name].slot == A_CLASS for name in given)
    if "N" in meanings or "class" in given:
        meanings["N"] = meanings["log_N"] = "entropy" if SCALE.name in given else "log_size"
    if "class" in given or (has_class and "d" in meanings):
        meanings["d"] = "vc_dimension"
    return meanings


def _theorem(
    command: Command, name: str, text: str, formula: Formula, kind: Kind, meanings: Mapping[str, str]
) -> Theorem:
    """It gets the options as they were typed, so its ε is in the units of the loss."""
    body = text.rpartition("=")[2].strip()
    try:
        formula.check_names(meanings, "Check its spelling.")
    except InputError as error:
        name_missing = next(used for used in formula.names if used not in meanings)[:40]
        raise InputError(
            f"The formula {quoted(body, 60)}: {error} To define it, give --set {name_missing}=VALUE."
        ) from None

    def eps(s: Sample, R: Any, given: Any, unknown: str, *meant: Any) -> Noted:
        unscaled = "The formula is not scaled by --loss-range. Name loss_range in it, where it belongs."
        require(s.m, GRADED.keyword in formula.names or (R == 1), unscaled)
        no_delta = "The formula names neither delta nor t, so δ cannot be solved for. To check it, give --delta."
        require(s.m, unknown != DELTA.name or not {"t", "delta"}.isdisjoint(formula.names), no_delta)
        values = dict(zip(parameters, (s, R, given, unknown, *meant), strict=True))
        arguments = {used: _value(command, used, meanings[used], s, R, given, values) for used in formula.names}
        upper = formula.upper(s.m, arguments)
        if not unknown:  # no true theorem gives a negative ε
            upper = s.m.where(upper < 0, upper * math.nan, upper)
        return Noted(upper / R, stride=STRIDE)

    # The attempts are paid in t, and a cost that stands in for the empirical risk is paid in emp. For any other, the
    # formula must name the option.
    costs = [option for option in command.options.values() if option.cost and option is not TRIED]
    parameters = dict.fromkeys(["s", "R", "given", "unknown"], REQUIRED)
    parameters |= {meanings[used]: None if meanings[used] == EMP.name else REQUIRED for used in formula.names}
    return Theorem(
        name,
        kind,
        f"ε = {body}",
        "Your formula" if name == "formula" else name,
        Source("your own formula", ""),
        Term(name, eps, parameters),
        holds_for=(GRADED, *(option for option in costs if option.slot == EMPIRICAL)),
        pays_itself=tuple(option for option in costs if option.slot != EMPIRICAL and option.keyword in formula.names),
        notes=Notes(
            assumes=(ON_TRUST, *([NATURAL_LOG] if "log" in formula.functions else [])),
            subject=Subject("the learner's hypothesis") if kind is ERROR else None,
        ),
        typed=text,
        typeset=formula.latex,
    )


def _value(command: Command, name: str, meaning: str, s: Sample, R: Any, given: Any, values: Mapping[str, Any]) -> Any:
    """What a name stands for: the exact number that was typed, if it is one number that is not being solved for."""
    if meaning == "s":
        return s.t if name == "t" else Logged(-s.t)
    option = command.spellings.get(meaning)
    if option is EMP and EMP.name not in given:
        return s.m.above(s.q) * R
    if option is None or meaning in ("log_size", "entropy", "vc_dimension"):
        return Logged(values[meaning]) if name == "N" else values[meaning]
    if option.name not in given:
        return values[meaning] * R**option.units
    _, exact, value = given[option.name]
    return value if exact is None or hasattr(exact, "shape") else exact
