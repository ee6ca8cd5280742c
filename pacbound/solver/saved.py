"""Replaying a result that was saved as JSON or CSV. It makes the same claim as the original, or is refused."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import permutations, product
from typing import Any

from pacbound.bounds.common.command import Command
from pacbound.bounds.common.option import Takes
from pacbound.errors import InputError, flag
from pacbound.files.packed import unpacked
from pacbound.results import SCHEMA, Outcome
from pacbound.solver.run import REQUESTS

# The keys and columns of a result, in either schema. Some are also options.
RESULT_KEYS = frozenset(
    """schema command method kind solved_for value n eps delta log_delta emp risk risk_lower holds vacuous verdict
    target target_eps target_risk bound_risk inputs details statement assumptions source warnings certified error line
    ratio ratio_of ratio_to best_model kinds formulas lower upper limit lower_hardest change better p_value""".split()  # noqa: SIM905
)
NEEDS_LABELS = re.compile(r"\b((?:tree|cart|relu_net)\s*\((?![^()]*labels)(?:[^()]|\([^()]*\))*?),?\s*\)")
Ask = Callable[[dict[str, Any]], Iterator[Outcome]]


def replayed(command: Command, saved: dict[str, Any], ask: Ask) -> Iterator[Outcome]:
    """A CSV with no schema column is of schema 1. A JSON line with none was written by hand, for today's."""
    in_csv = isinstance(saved["inputs"], str)
    schema = str(saved.get("schema", 1 if in_csv else SCHEMA))
    if schema not in ("1", str(SCHEMA)) or not isinstance(saved["inputs"], dict | str):
        raise InputError(f"This is not a saved result of schema 1 or {SCHEMA}. A newer pacbound may read it.")
    options = unpacked(saved["inputs"]) if isinstance(saved["inputs"], str) else dict(saved["inputs"])
    is_whole_result = in_csv or "schema" in saved or "error" in saved
    for name in saved.keys() - (RESULT_KEYS if is_whole_result else {"command", "method", "inputs"}):
        if name in REQUESTS | {"explain", "certify"}:
            options[name] = saved[name]
        elif not (in_csv and name in options):  # a sweep's CSV has a column for what was swept
            raise InputError(
                f"{flag(name)} stands beside a saved result, which would drop it. Put it among the inputs."
            )
    if "method" in command.options and saved.get("method"):
        options["method"] = saved["method"]
    has_files = any(option.takes is Takes.FILE and option.name in options for option in command.files)
    ways = _from_schema_1(command, saved, options, has_files) if schema == "1" else iter([options])
    if not (has_files and is_whole_result):
        return ask(next(ways))
    return _with_the_same_figures(saved, ways, ask)


def _from_schema_1(
    command: Command, saved: Mapping[str, Any], options: dict[str, Any], has_files: bool
) -> Iterator[dict[str, Any]]:
    """The options, with what schema 1 took for granted. Where it guessed how to read a file, each way that it may
    have."""
    for name in {"class", "formula"} & options.keys():
        texts = options[name] if isinstance(options[name], list) else [options[name]]
        texts = [x if re.fullmatch(r"[0-9, ]+", x) else re.sub(r",(?=\S)", ", ", x) for x in map(str, texts)]
        options[name] = NEEDS_LABELS.sub(r"\1, labels=2)", texts[0]) if name == "class" else texts
    said = f"{saved.get('statement', '')} {saved.get('assumptions', '')}"
    if not has_files:
        if re.search(r"cluster|on the (examples|rows) with", said):
            raise InputError(
                "This result was saved from standard input, without its --where or --cluster, so it cannot be made "
                "again. Ask again with the file."
            )
        yield options
        return
    if any(name in options for name in ("losses", "predictions", "old", "scores", "mc_losses")):
        options |= {} if "cluster" in options else {"independent": True}
    if "scores" in options and "weights" not in options:
        options["norm"] = 1
    names = re.findall(r"'([^']+)'", str(saved.get("details", {}).get("read", "")))[:4]
    names += ["score"] if "scores" in options else []
    columns = [*names, *map(",".join, permutations(names, 2))]
    guesses: list[list[dict[str, Any]]] = [
        [{"column": column} for column in columns],
        [{"header": True}, {"header": False}],
        [{"transpose": False}, {"transpose": True}],
        [{"lower_is_better": True}, {"higher_is_better": True}],
    ]
    if saved.get("n"):  # it took each row for one example, whatever a column such as `count` held
        guesses.append([{"n": saved["n"]}])
    for parts in product(*([{}, *choices] for choices in guesses)):
        stated = {name: value for part in parts for name, value in part.items()}
        if stated.keys() <= command.options.keys() - options.keys():
            yield options | stated


def _with_the_same_figures(saved: Mapping[str, Any], ways: Iterator[dict[str, Any]], ask: Ask) -> Iterator[Outcome]:
    """The first way in which the files give what they gave then. The saved figures may have been rounded."""
    figures = ["n", "emp", "change"]
    if saved.get("holds") is None:  # in a check of schema 1, ε was the target
        figures += ["eps", "log_delta"]
    first_error = None
    for options in ways:
        try:
            outcomes = list(ask(options))
        except InputError as error:
            first_error = first_error or error
            continue
        if all(_agrees(saved.get(key), getattr(outcomes[0], key, None)) for key in figures):
            return iter(outcomes)
        first_error = first_error or InputError(
            "The file no longer gives the figures of this saved result. To bound it as it is now, "
            "ask again with the saved inputs alone."
        )
    raise first_error or InputError("This saved result cannot be made again.")


def _agrees(then: Any, now: Any) -> bool:
    """To the digits that were saved."""
    with suppress(TypeError, ValueError):
        digits = len(re.sub(r"e.*|[^0-9]", "", str(then)).lstrip("0"))
        tolerance = 0 if isinstance(now, int) else max(10.0 ** (1 - max(digits, 3)), 1e-9)
        return math.isclose(float(then), now, rel_tol=tolerance, abs_tol=1e-12)
    return True
