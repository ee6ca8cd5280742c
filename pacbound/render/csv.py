"""CSV, with the JSON object's keys as columns. `batch` reads it back."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice, repeat
from typing import Any

from pacbound.expressions import parse_number
from pacbound.files.packed import packed
from pacbound.render import records
from pacbound.render.need import records as need_records
from pacbound.render.report import View
from pacbound.render.symbols import harmless
from pacbound.results import GROUP, SCHEMA, Failure, NeedResult, Outcome, Result, VersusResult

COLUMNS: dict[type, tuple[str, ...]] = {
    Result: (*records.FIGURES[Result], "target_eps", "target_risk", "ratio", "best_model", "certified"),
    NeedResult: ("command", "kind", "solved_for", "lower", "upper", "limit", "method", "verdict", "lower_hardest"),
    VersusResult: (*records.FIGURES[VersusResult], "certified"),
}
TEXTS = ("inputs", "assumptions", "error", "line")
RATIO = ("ratio_of", "ratio_to")  # which figure a comparison's ratio divides, and by which method's
AFTER = 5  # columns, which name the answer, come those of the swept options
BLOCK = 2048  # rows of a sweep that are written at once
TEXTUAL = (str, tuple, list, dict)  # the rest are numbers, or None
FORMULA = frozenset("-=+@")


def lines(outcomes: Iterable[Outcome], view: View) -> Iterator[str]:
    """A sweep has the columns of its kind of answer, so the header waits for one. A batch has those of every kind."""
    rest, start = iter(outcomes), []
    for outcome in rest:
        start.append(outcome)
        if not view.swept or not isinstance(outcome, Failure):
            break
    own, *others = COLUMNS.values() if view.is_batch else [COLUMNS[type(start[-1])]]
    swept = [name for name in view.swept if name not in own]
    ratio = RATIO if view.compared or view.is_batch else ()
    columns = dict.fromkeys(chain(own[:AFTER], swept, own[AFTER:], TEXTS, *others, ratio, ["schema"]))
    carried = [name for name in view.carried if name not in columns]
    yield csv_line([*columns, *carried])
    rest = chain(start, rest)
    while block := list(islice(rest, 1 if view.is_batch else BLOCK)):
        rows = [{**x.carried, **row} if x.carried else row for x in block for row in _rows(x, view)]
        cells: dict[str, list[Any]] = {name: list(map(dict.get, rows, repeat(name))) for name in columns}
        cells["schema"] = [SCHEMA] * len(rows)
        cells |= {name: [_swept(name, inputs.get(name, "")) for inputs in cells["inputs"]] for name in swept}
        for name in carried:  # only a batch has any, and its block is one outcome
            cells[name] = [(block[0].carried or {}).get(name)] * len(rows)
        cells["inputs"] = list(map(packed, cells["inputs"]))
        yield "\n".join(map(",".join, zip(*map(_column, cells.values()), strict=True))) + "\n"


def _rows(outcome: Outcome, view: View) -> list[dict[str, Any]]:
    if isinstance(outcome, Failure):
        point = {name: _swept(name, outcome.inputs[name]) for name in view.swept if name in outcome.inputs}
        return [{**vars(outcome), "error": outcome.message, **point}]
    if isinstance(outcome, NeedResult):
        return need_records.rows(outcome, view.digits)
    return [records.row(outcome, view.digits)]


@lru_cache(maxsize=1024)
def _swept(name: str, typed: Any) -> Any:
    """A swept value in a form that other programs read, if it has one: 60000 for 60k. A group's name is no number."""
    try:
        exact = parse_number(str(typed))
        if name == GROUP or isinstance(exact, tuple):
            return typed
        return exact if isinstance(exact, int) else float(exact) or typed
    except (ValueError, OverflowError):
        return typed


def _column(values: list[Any]) -> list[str]:
    """Most columns of a sweep are constant, or all numbers."""
    if values.count(values[0]) == len(values):
        return [_cell(values[0])] * len(values)
    return list(map(str if {int, float, bool}.issuperset(map(type, values)) else _cell, values))


def csv_line(values: Iterable[Any]) -> str:
    return ",".join(map(_cell, values)) + "\n"


def _cell(value: Any) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not isinstance(value, TEXTUAL):
        return "" if value is None else str(value)
    text = "; ".join(value) if isinstance(value, tuple) else str(value)
    text = harmless(f"'{text}" if text.lstrip()[:1] in FORMULA else text)
    return '"' + text.replace('"', '""') + '"' if '"' in text or "," in text else text
