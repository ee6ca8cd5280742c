"""Answering a batch: each line in order, before the next is read. A line is a question, or a saved result."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from pacbound import bounds
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.option import Takes
from pacbound.errors import InputError, PacboundError
from pacbound.files.batches import Record, records
from pacbound.results import Failure, Outcome
from pacbound.solver.question import GUESSES, by_own_names, given_twice
from pacbound.solver.run import REQUESTS, run
from pacbound.solver.saved import RESULT_KEYS, replayed

TELLING = {"tried", "attempts", "delta", "confidence"}  # in a name such as n_tried, they say what the bound must pay


def answer_batch(path: str, extras: Mapping[str, bool]) -> Iterator[Outcome]:
    """A bad line's record has its line number, and no other record has one. `extras` go with every line."""
    for number, record in records(path):
        line: dict[str, Any] = {}
        carried: dict[str, Any] = {}
        try:
            if isinstance(record, InputError):
                raise record
            line = {_name(key): value for key, value in record if value is not None}
            command = _command(line)
            pairs = []
            for key, value in record:
                name = _name(key)
                if name not in command.spellings and _is_carried(name, "inputs" in line):
                    carried[key] = value
                elif value is not None:
                    pairs.append((name, value))
            for outcome in _outcomes(command, pairs, extras):
                yield replace(outcome, carried=carried) if carried else outcome
        except PacboundError as error:
            named, method = (line.get(key) and str(line[key]) for key in ("command", "method"))
            yield Failure(named, method, error.code, str(error), line=number, carried=carried)


def _command(line: Mapping[str, Any]) -> Command:
    if not isinstance(line.get("command"), str):
        raise InputError('The line names no command. Add one, as in "command": "finite".')
    return bounds.load(line["command"].strip().lower())


def _outcomes(command: Command, pairs: Record, extras: Mapping[str, bool]) -> Iterator[Outcome]:
    line = dict(pairs)
    if len(line) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise given_twice(name, command.spellings.get(name))
    if "inputs" in line:
        return replayed(command, line, lambda options: _asked(command, {**extras, **options}))
    del line["command"]
    return _asked(command, {**extras, **by_own_names(command, line.items())})


def _asked(command: Command, options: dict[str, Any]) -> Iterator[Outcome]:
    for name, value in options.items():
        if value == "-" and name in command.options and command.options[name].takes is Takes.FILE:
            raise InputError(f"{name} '-': a batch line cannot read standard input, or an array. Give a path.")
    return run(command, options).outcomes


@lru_cache(maxsize=256)
def _name(key: str) -> str:
    """Case matters only where the options need it to: n and N, m and M, C, and the names that --set defines."""
    name = key.strip().lstrip("-").replace(" ", "_").replace("-", "_")
    return name if len(name) == 1 or "." in name else name.lower().replace("log_n", "log_N")


@lru_cache(maxsize=256)
def _is_carried(name: str, is_saved: bool) -> bool:
    """Whether a column is no option and is far from any. One that is near may be a misspelt cost, and is refused."""
    if name == "command" or name.startswith("set.") or (is_saved and name in RESULT_KEYS):
        return False
    known = {x for command in bounds.NAMES for x in bounds.load(command).spellings} | REQUESTS
    known |= {"format", "digits", "json", "plot", "cite", "schema", *GUESSES}
    return len(name) > 1 and TELLING.isdisjoint(name.split("_")) and not get_close_matches(name, known, cutoff=0.75)
