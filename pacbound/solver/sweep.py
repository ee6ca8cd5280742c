"""Several answers: every method, every point of one or two swept options, or both."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product, repeat
from math import prod
from types import NoneType
from typing import Any

from pacbound.bounds.common.reading import read
from pacbound.errors import InputError, NoAnswerError, PacboundError
from pacbound.progress import track
from pacbound.results import Failure, Outcome, Result
from pacbound.solver.answer import attempt, default_method, failure, naming
from pacbound.solver.compare import side_by_side
from pacbound.solver.question import Question
from pacbound.solver.reply import reply

ARRAYS_FROM = 300  # points; with fewer, loading numpy costs more than it saves
BLOCK = 4096
Point = tuple[Any, ...]  # a value of each swept option, as it would be typed


def swept(question: Question, axes: dict[str, list[Any]], methods: tuple[str, ...], compare: bool) -> Iterator[Outcome]:
    """Each method at each point. Raises unless one has an answer; the rest are computed as they are consumed."""
    outcomes = _outcomes(question, axes, methods, compare)
    failures: list[Failure] = []
    for outcome in outcomes:
        if not isinstance(outcome, Failure):
            return chain(failures, [outcome], outcomes)
        failures.append(outcome)
    if not failures:
        raise InputError("The list of values is empty. Give at least one.")
    for each in failures:
        if each.code == NoAnswerError.code:
            raise NoAnswerError(each.message)
    if not compare:  # this raises: asked on its own, the first point is refused with a remedy
        reply(question.with_options({name: values[0] for name, values in axes.items()}))
    reasons: dict[str, str] = {}
    for each in failures:
        if each.inputs == failures[0].inputs:
            reasons.setdefault(each.message, naming(question, each.method or "", each.message))
    raise InputError(" ".join(list(reasons.values())[:4]))


def _outcomes(
    question: Question, axes: dict[str, list[Any]], methods: tuple[str, ...], compare: bool
) -> Iterator[Outcome]:
    """A block of points at a time, so that a long sweep needs little memory."""
    command, total = question.command, prod(map(len, axes.values()))
    numeric = all(command.options[name].range for name in axes)
    on_arrays = command.has_methods and numeric and total >= ARRAYS_FROM and not (question.explain or question.certify)
    default = _default_method(question, axes if numeric else {})
    methods = methods or (default,)
    points = track(product(*axes.values()), total, "Sweeping")
    while block := list(islice(points, BLOCK)):
        on_its_own: Iterable[tuple[None, ...]] = repeat((None,) * len(methods), len(block))
        rows = _on_arrays(question, axes, block, methods, compare) if on_arrays else on_its_own
        for point, row in zip(block, rows, strict=True):
            outcomes: Any = row
            if NoneType in map(type, row):  # `None in row` would compare whole results
                typed = dict(zip(axes, point, strict=True))
                try:
                    asked = _at(question, typed)
                except PacboundError as error:  # a value is out of range, and the rest of the sweep goes on
                    yield replace(failure(question, methods[0] or None, error), inputs=question.typed | typed)
                    continue
                outcomes = [
                    _alone(asked, method, compare) if found is None else found
                    for method, found in zip(methods, row, strict=True)
                ]
            yield from side_by_side(default, outcomes) if compare and command.has_methods else outcomes


def _on_arrays(
    question: Question, names: Iterable[str], points: list[Point], methods: tuple[str, ...], compare: bool
) -> Iterable[tuple[Result | None, ...]]:
    """For each point, each method's answer. It is None if arrays gave none, and the point must be asked on its own."""
    from pacbound.solver.arrays import answer_points

    columns = {name: [point[place] for point in points] for place, name in enumerate(names)}
    return zip(*(answer_points(question, method, compare, columns) for method in methods), strict=True)


def _at(question: Question, point: Mapping[str, Any]) -> Question:
    return question.with_readings({name: read(question.command.options[name], x) for name, x in point.items()})


def _default_method(question: Question, axes: dict[str, list[Any]]) -> str:
    """At the first point that is in range, since it may depend on how a file is read there.

    It is empty for a command that is not answered by one theorem.
    """
    if question.named or not question.command.has_methods:
        return next(iter(question.named), "")
    for point in product(*axes.values()):
        with suppress(PacboundError):
            question = _at(question, dict(zip(axes, point, strict=True)))
            break
    return default_method(question)


def _alone(question: Question, method: str, compare: bool) -> Outcome:
    """One point, asked as a single question is."""
    if method:
        return attempt(question, method, compare)
    try:
        return reply(question, compare)
    except PacboundError as error:
        return failure(question, None, error)
