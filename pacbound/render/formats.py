"""The text of every --format, for any kind of answer."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from pacbound.render import csv, records
from pacbound.render.need import records as need_records
from pacbound.render.report import View
from pacbound.results import Failure, NeedResult, Outcome

FORMATS = ("table", "json", "jsonl", "csv", "markdown", "latex", "value")
compact_json = json.JSONEncoder(allow_nan=False, check_circular=False).encode


def text(outcomes: Iterable[Outcome], format: str, view: View) -> Iterable[str]:
    """The formats for programs come a piece at a time, each as soon as its answer is known."""
    if format == "value":
        return (_value(each, view.digits) + "\n" for each in outcomes)
    if format == "csv":
        return csv.lines(outcomes, view)
    if format in ("json", "jsonl"):
        return json_text((record(each, view.digits) for each in outcomes), format, view.several)
    from pacbound.render.layout import for_people  # a script that asks for JSON need not wait for it to load

    return [for_people(list(outcomes), format, view)]


def record(outcome: Outcome, digits: int | None = None) -> dict[str, Any]:
    """The JSON object. What a batch carried along follows it, and never replaces a key."""
    if isinstance(outcome, Failure):
        whole = records.failure(outcome)
    elif isinstance(outcome, NeedResult):
        whole = need_records.record(outcome, digits)
    else:
        whole = records.record(outcome, digits)
    return whole | {key: x for key, x in outcome.carried.items() if key not in whole} if outcome.carried else whole


def _value(outcome: Outcome, digits: int | None) -> str:
    if isinstance(outcome, Failure):
        return ""
    return need_records.value(outcome, digits) if isinstance(outcome, NeedResult) else records.value(outcome, digits)


def json_text(objects: Iterable[Any], format: str = "json", as_array: bool = False) -> Iterator[str]:
    """JSON Lines; or an array with an object on each line; or else each object indented."""
    if format == "jsonl":
        yield from (compact_json(each) + "\n" for each in objects)
    elif as_array:
        before = "[\n"
        for each in objects:
            yield before + compact_json(each)
            before = ",\n"
        yield "[]\n" if before == "[\n" else "\n]\n"
    else:
        yield from (json.dumps(each, indent=2, allow_nan=False) + "\n" for each in objects)
