"""Phrases that every kind of answer shares. Each number is rounded so that its sentence stays true."""

import re
import shlex
import sys
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from pacbound import bounds
from pacbound.errors import IN_ADVANCE, flag
from pacbound.expressions import literal
from pacbound.numerics.rounding import (
    DIGITS,
    DOWN,
    TYPED_DIGITS,
    UP,
    complement,
    exponential,
    percent,
    rounded,
    show,
    spelt,
)
from pacbound.render.report import WARNING, Note, View
from pacbound.results import DEFAULT_DELTA, Failure, Result, VersusResult

Answer = Result | VersusResult  # of one theorem
EPS_LABELS = {"gap": "gap", "error": "error", "excess": "excess risk"}
SOLVED_FOR_THE_BOUND = ("eps", "risk", None)  # as `solved_for`: the answer is the bound itself, or a check of it


def title(found: Answer) -> str:
    return " · ".join(dict.fromkeys([found.about.topic, found.about.title]))


def method_name(found: Answer, view: View) -> str:
    return found.about.title if view.paper else found.method


@lru_cache(maxsize=64)  # every row of a sweep asks
def heading(command: str, name: str) -> str:
    """An option's name at the top of a column."""
    option = bounds.load(command).options.get(name)
    return option.symbol if option and option.goes_by_symbol else flag(name.removeprefix("set."))[2:]


def shown_delta(found: Answer, digits: int | None = DIGITS) -> str:
    if found.delta >= sys.float_info.min:
        return show(found.delta, UP, digits)
    return str(found.inputs.get("delta") or spelt(exponential(found.log_delta * (1 - 1e-15), UP, digits)))


@lru_cache(maxsize=64)
def confidence(delta: str) -> str:
    """1 − δ, from δ as it is shown."""
    if "e" in delta or "^" in delta or not delta.replace(".", "").isdigit():
        return f"1 − {delta}"
    return percent(complement(Decimal(delta)))


def accuracy(risk: float, direction: str, digits: int | None = DIGITS) -> str:
    """1 − risk as a percentage, with the risk rounded in the given direction. Every accuracy is shown through this."""
    return percent(complement(rounded(min(max(risk, 0.0), 1.0), direction, digits)))


def emp_direction(found: Result) -> str:
    """A measured risk is rounded up. One that was solved for, or that a plan expects, is a most, so it goes down."""
    return DOWN if found.solved_for == "emp" or found.about.planned else UP


def is_rounded(x: float, digits: int | None) -> bool:
    """Whether it loses digits when it is shown."""
    return len(repr(x)) > TYPED_DIGITS and rounded(x, UP, digits) != Decimal(repr(x))


def on_rows(found: Answer) -> str:
    """The words, after a space, that confine a claim to some of a file's rows. There are none if it is about all."""
    return f" on the examples with {found.about.rows}" if found.about.rows else ""


def assuming(assumptions: Iterable[str]) -> str:
    return f"Assumes that {'; '.join(assumptions).removesuffix('.')}."


def chosen_in_advance(assumption: str) -> str:
    """If all that an assumption says is that something was fixed before seeing the data, what that is."""
    match = re.fullmatch(f"(.*) (?:is|are) fixed {IN_ADVANCE}", assumption)
    return match[1] if match else ""


def remarks(found: Answer) -> list[Note]:
    """What was read, what was proved, the warnings that the table does not show already, and the advice."""
    details, advice = found.details, getattr(found, "advice", "")
    proof = [f"Certified: {details['certified']}. {details['certified_note']}"] if "certified" in details else []
    notes = [Note(line) for line in (details.get("read"), *proof) if line]
    notes += [Note(line, WARNING) for line in found.warnings if line not in (DEFAULT_DELTA, advice)]
    return [*notes, Note(advice, "green")] if advice else notes


def complaint(failure: Failure) -> str:
    return f"line {failure.line}: {failure.message}" if failure.line else failure.message


def echo(typed: Any) -> str:
    """An input as typed, but 1e4 and 60k written out, so that a column of them reads alike."""
    text = ", ".join(typed) if isinstance(typed, list) else "yes" if typed is True else str(typed)
    if len(text) <= 19 and text.isascii() and text.isdigit():  # as most of a sweep is, and quicker than the grammar
        return f"{int(text):,}"
    if re.fullmatch(r"[0-9]{1,19}(\.[0-9]+)?(e1?[0-9]|[kM])?", text):
        number = literal(text)
        return f"{number:,}" if isinstance(number, int) else text
    return text


def flags_of(inputs: Iterable[tuple[str, Any]]) -> str:
    """What to type for these options."""
    return shlex.join(
        str(x) for name, typed in inputs for x in ((flag(name),) if typed is True else (flag(name), typed))
    )


def command_line(found: Result) -> str:
    """What to type for this answer. It is for one with no files among its inputs."""
    return f"pacbound {found.command} {flags_of(found.inputs.items())}"
