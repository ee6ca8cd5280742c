"""Questions on the array back end: those asked with arrays in Python, and the points of a large sweep."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from typing import Any

import numpy as np

from pacbound.bounds.common.arrays import common_shape, index_text
from pacbound.bounds.common.notes import Phrase
from pacbound.bounds.common.reading import Reading, wrapped
from pacbound.errors import InputError, RefusalError
from pacbound.numerics.arrays import ARRAYS, chunks
from pacbound.numerics.machine import Num
from pacbound.numerics.rounding import SUM_MARGIN, echoed_sum
from pacbound.results import Result
from pacbound.solver import words
from pacbound.solver.answer import files_of, in_words
from pacbound.solver.evaluate import Evaluation
from pacbound.solver.figures import Figures, figures
from pacbound.solver.pose import begin
from pacbound.solver.question import Question
from pacbound.solver.search import solve

# Numbers of at most 15 digits, such as 500, 0.05 or 1.5e-7, each followed by a space
SHORT_DECIMALS = re.compile(r"(?:(?:[0-9]{1,15}|0\.[0-9]{1,15}|[1-9](?:\.[0-9]{1,14})?e(?:-[0-9]{1,2}|[0-9])) )*+")


def _solved(question: Question, method: str, lenient: bool, add: Any) -> tuple[Result, Evaluation, Num]:
    """For a question whose arrays are flat. Last comes where it has an answer."""
    found, is_found = solve(begin(question.command, method, files_of(question, method, ARRAYS), lenient, ARRAYS))
    numbers = figures(found, add, lambda x: np.asarray(x).astype(np.int64))
    return in_words(question, found, numbers, lenient), found, is_found & np.isfinite(found.eps)


@np.errstate(all="ignore")
def answer_arrays(question: Question, method: str) -> Result:
    """One answer that holds arrays. It is computed in pieces, which keeps it quick and small."""
    if question.explain or question.certify:
        raise InputError("explain and certify take one question at a time. Pick an element, and ask again.")
    options = question.command.options
    given = {name: x for name, x in question.given.items() if options[name].range and np.ndim(x.plain)}
    shape = common_shape({name: x.plain for name, x in given.items()})
    parts = {(name, part): array for name, x in given.items() for part, array in enumerate((x.exact, x.plain))}
    gathered = _Gathered(shape)
    assumptions: dict[str, None] = {}  # of any element
    for place, piece in chunks(parts, shape):
        readings = {x: Reading(piece[x, 0], piece[x, 0], wrapped(options[x], piece[x, 1])) for x in given}
        try:
            result, _, found = _solved(question.with_readings(readings), method, False, _sum_above)
        except RefusalError as error:
            if not np.ndim(error.valid):
                raise
            raise RefusalError(f"{index_text(place.start + int(error.valid.argmin()), shape)}: {error}") from None
        numbers = {("", name): getattr(result, name) for name in Figures._fields[:-1]}
        numbers |= {("target", key): x for key, x in (result.target or {}).items()}
        numbers |= {("details", key): x for key, x in result.details.items() if not isinstance(x, str)}
        assumptions |= dict.fromkeys(result.assumptions)
        gathered.add(place, {**numbers, ("found", ""): found})

    whole: dict[str, dict[str, Any]] = {"": {}, "target": {}, "details": dict(result.details)}
    for (part, key), column in gathered.arrays().items():
        whole[part][key] = column
    about_elements = {
        "Some elements have no answer, and are masked.": np.ma.isMaskedArray(whole[""]["n"]),
        "Some elements are vacuous: see `vacuous`.": whole[""]["vacuous"].any(),
    }
    return replace(
        result,
        **whole[""],
        target=whole["target"] or None,
        details=whole["details"],
        inputs={name: given[name].typed if name in given else x for name, x in result.inputs.items()},
        assumptions=tuple(assumptions),
        warnings=(*(line for line, is_so in about_elements.items() if is_so), *result.warnings),
    )


def _sum_above(a: Any, b: Any) -> Any:
    return a + b + SUM_MARGIN * np.maximum(abs(a), abs(b)) * (a != 0)


class _Gathered:
    """The answer's arrays, filled a piece at a time. One that is the same everywhere takes no memory."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.columns: dict[tuple[str, str], Any] = {}

    def add(self, place: slice, piece: dict[tuple[str, str], Any]) -> None:
        for name, x in piece.items():
            column = self.columns.setdefault(name, x if np.ndim(x) == 0 else np.zeros((), np.result_type(x)))
            if np.ndim(column) == 0 and (np.ndim(x) or column != x):
                column = self.columns[name] = np.full(int(np.prod(self.shape)), column)
            if np.ndim(column):
                column[place] = x

    def arrays(self) -> dict[tuple[str, str], Any]:
        missing = ~self._shaped(self.columns.pop(("found", "")))
        shaped = {name: None if x is None else self._shaped(x) for name, x in self.columns.items()}
        if not missing.any():
            return shaped
        return {name: None if x is None else np.ma.masked_array(x, missing) for name, x in shaped.items()}

    def _shaped(self, column: Any) -> Any:
        return np.broadcast_to(column.reshape(self.shape) if np.ndim(column) else column, self.shape)  # read-only


@np.errstate(all="ignore")
def answer_points(
    question: Question, method: str, lenient: bool, points: Mapping[str, Sequence[Any]]
) -> list[Result | None]:
    """What `answer` gives at each point of a sweep, solved together. None where it must be asked on its own."""
    typed = {name: np.array(column, object) for name, column in points.items()}
    numbers = {name: x.astype(float) if _are_short_decimals(x) else x for name, x in typed.items()}
    results = np.full(len(next(iter(typed.values()))), None, object)
    kept = np.arange(len(results))
    while len(kept):
        try:
            asked = question.with_options({name: column[kept] for name, column in numbers.items()})
            result, found, is_found = _solved(asked, method, lenient, lambda a, b: ARRAYS.each(echoed_sum, a, b))
        except InputError as error:  # the points that are out of range, or outside the theorem's domain, are left out
            kept = kept[np.broadcast_to(getattr(error, "valid", False), len(kept))]
            continue
        if "n" in points and numbers["n"] is typed["n"]:  # a float cannot hold every whole n
            result = replace(result, n=asked.given["n"].exact)
        inputs = {name: column[kept].tolist() for name, column in typed.items() if name in result.inputs}
        results[kept] = np.fromiter(_rows(result, found, inputs, len(kept)), object)
        results[kept[~np.broadcast_to(is_found, len(kept))]] = None
        break
    return list(results)


def _are_short_decimals(texts: Any) -> bool:
    """Whether floats stand for them exactly. Then they can be read all at once."""
    return bool(SHORT_DECIMALS.fullmatch(" ".join(map(str, texts)) + " "))


def _rows(result: Result, found: Evaluation, typed: Mapping[str, list[Any]], size: int) -> Iterator[Result]:
    """A result for each element. They are built a column at a time, which is several times as fast."""

    def column(x: Any) -> Any:
        return x.tolist() if np.ndim(x) else repeat(x.item() if hasattr(x, "item") else x, size)

    def dictionaries(columns: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        rows = zip(*columns.values(), strict=True) if columns else repeat((), size)
        return map(dict, map(zip, repeat(columns), rows))

    def texts(said: Sequence[str | Phrase]) -> Any:
        phrases = (Phrase(line) if isinstance(line, str) else line for line in said)
        lines = [line for line in phrases if np.any(line.where)]
        if not any(line.varies for line in lines):
            return repeat(tuple(line.text() for line in lines), size)
        wheres = [np.broadcast_to(line.where, size).tolist() for line in lines]
        return (tuple(line.text(i) for line, at in zip(lines, wheres, strict=True) if at[i]) for i in range(size))

    numbers = Figures(*(getattr(result, name) for name in Figures._fields))
    columns = {name: column(x) for name, x in zip(Figures._fields[:-1], numbers, strict=False) if hasattr(x, "item")}
    columns["inputs"] = dictionaries({name: typed.get(name) or repeat(x, size) for name, x in result.inputs.items()})
    columns["details"] = dictionaries({key: column(x) for key, x in result.details.items()})
    columns["assumptions"] = texts(words.assumptions(found))
    columns["warnings"] = texts(words.warnings(found, numbers))
    if result.target:
        columns["target"] = dictionaries({key: column(x) for key, x in result.target.items()})
    if np.ndim(result.about.vacuous_from):
        columns["about"] = (result.about._replace(vacuous_from=x) for x in column(result.about.vacuous_from))
    return map(result._changed, map(zip, repeat(columns), zip(*columns.values(), strict=True)))
