"""Several answers: every method, every point of one or two swept options, or both."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product, repeat
from math import prod
from types import NoneType
from typing import Any

from pacbound.bounds.common.reading import read
from pacbound.errors import InputError, NoAnswerError, PacboundError
from pacbound.progress import track
from pacbound.results import Failure, Outcome
from pacbound.solver.answer import answer, default_method, failure, naming
from pacbound.solver.compare import side_by_side
from pacbound.solver.question import Question
from pacbound.solver.reply import reply

ARRAYS_FROM = 300  # points; with fewer, loading numpy costs more than it saves
BLOCK = 4096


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
    if not compare:  # asked on its own, the first point is refused with a remedy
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
    on_arrays = numeric and total >= ARRAYS_FROM and not (question.explain or question.certify)
    default = question.named[0] if question.named else ""
    if command.has_methods and not default:
        default = default_method(_at_first_point(question, axes) if numeric else question)
    methods = methods or (default,)
    points = track(product(*axes.values()), total, "Sweeping")
    while block := list(islice(points, BLOCK)):
        solved: list[Any] = [repeat(None)] * len(methods)
        if on_arrays and default:
            from pacbound.solver.arrays import answer_points

            columns = dict(zip(axes, zip(*block, strict=True), strict=True))
            solved = [answer_points(question, method, compare, columns) for method in methods]
        for point, *row in zip(block, *solved, strict=False):
            if NoneType in map(type, row):  # what arrays did not answer is asked on its own
                typed = dict(zip(axes, point, strict=True))
                try:
                    asked = _at(question, typed)
                except PacboundError as error:
                    yield replace(failure(question, methods[0] or None, error), inputs=question.typed | typed)
                    continue
                row = [
                    _alone(asked, x, compare) if found is None else found for x, found in zip(methods, row, strict=True)
                ]
            yield from side_by_side(default, row) if compare and default else row


def _at(question: Question, point: Mapping[str, Any]) -> Question:
    readings: dict[str, Any] = {name: read(question.command.options[name], value) for name, value in point.items()}
    return question._replace(given={**question.given, **readings})


def _at_first_point(question: Question, axes: dict[str, list[Any]]) -> Question:
    """The first whose values are in range. Which method is the default may depend on how they have a file read."""
    for point in product(*axes.values()):
        with suppress(PacboundError):
            return _at(question, dict(zip(axes, point, strict=True)))
    return question


def _alone(question: Question, method: str, compare: bool) -> Outcome:
    """The method is empty for a command that is not answered by one theorem."""
    try:
        return answer(question, method, compare) if method else reply(question, compare)
    except PacboundError as error:
        return failure(question, method or None, error)
