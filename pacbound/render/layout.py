"""The formats for people. Answers become reports, which the terminal, Markdown and LaTeX each lay out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from pacbound.render import latex, markdown, several
from pacbound.render.need import table as need_table
from pacbound.render.report import Report, View
from pacbound.render.summary import summary
from pacbound.results import NeedResult, Outcome, Result, VersusResult


def for_people(outcomes: Sequence[Outcome], format: str, view: View) -> str:
    if format == "latex" and not view.several and isinstance(outcomes[0], Result | VersusResult):
        return latex.one_answer(outcomes[0], view.places)
    return laid_out(reports(outcomes, view._replace(paper=format != "table")), format, view)


def reports(outcomes: Sequence[Any], view: View) -> Iterator[Report]:
    """One, or in a batch one for each run of answers of a kind. There, a bad line counts among the bounds."""
    runs = groupby(outcomes, lambda each: type(each) if isinstance(each, NeedResult | VersusResult) else Result)
    for run in [list(run) for _, run in runs] if view.is_batch else [outcomes]:
        if any(isinstance(each, NeedResult) for each in run):
            yield need_table.report(run, view)
        else:
            yield several.report(run, view) if view.several else summary(run[0], view.places)


def laid_out(reports: Iterable[Report], format: str, view: View) -> str:
    if format == "markdown":
        return "\n".join(map(markdown.table, reports))
    if format == "latex":
        return "\n\\bigskip\n".join(map(latex.table, reports))
    from pacbound.render.page import Page  # Rich is slow to import

    return "\n".join(map(Page(view.screen).lay_out, reports))
