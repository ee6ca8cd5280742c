"""The commands that print answers: one question, and a batch of them."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from pacbound.bounds.common.command import Command
from pacbound.cli import terminal
from pacbound.cli.options import CITE, take_output
from pacbound.cli.watch import Tally, parts, with_asides
from pacbound.errors import InputError
from pacbound.render import formats
from pacbound.render.bibtex import bibtex
from pacbound.render.report import View
from pacbound.results import Failure, Outcome, Result
from pacbound.solver.answer import default_method
from pacbound.solver.question import Question, by_own_names
from pacbound.solver.run import COMPARE, run


def ask(command: Command, words: Sequence[str], given: dict[str, Any]) -> int:
    output, cite = take_output(given), given.pop(CITE.name, False)
    given = by_own_names(command, given.items(), words)
    if cite and "json" not in output.format and given.keys() <= {"method", COMPARE.name}:
        return _references(command, given)
    done, tally = run(command, given), Tally()
    view = View(output.digits, done.compared or bool(done.swept), done.swept, done.compared, screen=sys.stdout)
    outcomes: Iterable[Outcome] = map(tally.count, done.outcomes)
    if output.plot or cite or sys.stdout.isatty():  # on a terminal, rows would fight with the progress bar
        outcomes = list(outcomes)
    if output.plot:
        from pacbound.render import charts, plot

        if not view.swept:
            raise InputError("--plot draws a sweep. Give an option several values, such as --n 100..1e6.")
        plot.save(charts.chart([each for each in outcomes if not isinstance(each, Failure)], view), output.plot)
    if cite:
        _cite(outcomes, output.format, view, done.question)
    else:
        _show(outcomes, output.format, view, done.question)
    return tally.exit_code(only_compared=done.compared and not done.swept)


def _references(command: Command, given: dict[str, Any]) -> int:
    """--cite with no question."""
    every = given.pop(COMPARE.name, False) or not command.has_methods
    question = Question(command).with_options(given)
    methods = command.theorems if every else question.named or [default_method(question)]
    terminal.write([bibtex(command.theorems[method].source.cite for method in methods)])
    return 0


def _cite(outcomes: Iterable[Outcome], format: str, view: View, question: Question) -> None:
    """In JSON each answer carries its references. Otherwise they follow it, and without the table they make a file."""
    used = [found for each in outcomes for found in parts(each)]
    for found in used if "json" in format else ():
        found.details["bibtex"] = bibtex([found.about.source.cite])  # type: ignore[index]
    if format != "table" or question.explain or question.certify:
        _show(outcomes, format, view, question)
    if "json" not in format:
        terminal.write([bibtex(found.about.source.cite for found in used)])


def _show(outcomes: Iterable[Outcome], format: str, view: View, question: Question) -> None:
    if format == "table" and not view.several:
        from pacbound.render.hints import hinted

        outcomes = [hinted(question, x, view.places) if isinstance(x, Result) else x for x in outcomes]
    terminal.write(formats.text(with_asides(outcomes, format, view.compared), format, view))


def batch(words: Sequence[str], given: dict[str, Any]) -> int:
    from pacbound.solver.batch import answer_batch

    output, tally = take_output(given, default="jsonl"), Tally()
    if not words:
        raise InputError("batch needs a file of questions, or - for standard input.")
    waiting = not os.path.isfile(words[0])  # whoever writes to a pipe may want each answer before the next question
    answers = answer_batch(words[0], given)
    if not (waiting or sys.stdout.isatty()):  # then the output is buffered anyway
        answers = _in_blocks(answers)
    outcomes = with_asides(map(tally.count, answers), output.format)
    first = [] if output.format != "csv" else [next(outcomes)] if waiting else list(outcomes)  # for the header
    carried = tuple(dict.fromkeys(name for each in first for name in each.carried or ()))
    view = View(output.digits, several=True, carried=carried, screen=sys.stdout)
    terminal.write(formats.text(chain(first, outcomes), output.format, view), flush=waiting)
    return tally.exit_code()


def _in_blocks(outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
    """Solving a few lines and then printing them is quicker than taking turns. Ctrl-C loses none that was solved."""
    for first in outcomes:
        block = [first]
        try:
            block += islice(outcomes, 31)
        finally:
            yield from block
