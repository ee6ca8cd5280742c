"""Several answers as a table: a sweep, a comparison, a two-way table of both, a file's groups, or a batch.

What sets an answer apart goes in its row. The rest goes beneath, in the `footnotes`.
"""

from collections.abc import Sequence
from typing import Any

from pacbound.numerics.rounding import DOWN, UP, percent, rounded, show
from pacbound.render import figures, footnotes, inputs, versus
from pacbound.render.explanation import sections
from pacbound.render.report import NO_ANSWER, STAR, Cells, Note, Report, View, tabulated
from pacbound.render.statement import measured, speaks_of_accuracy
from pacbound.render.wording import EPS_LABELS, Answer, complaint, echo, heading, method_name, title
from pacbound.results import GROUP, Failure, Result, VersusResult

CELL_MEANINGS = {  # of a two-way table, by the heading that they would have in a column
    **dict.fromkeys(["gate", "holds"], "whether the target is reached"),
    "risk ≤": "a bound on the true risk",
    **{f"{word} ≥": f"a bound on the true {word}" for word in ("accuracy", "recall", "precision")},
    "measured accuracy ≥": "the least measured accuracy",
    "n": "the sample size n",
    "δ": "the failure chance δ",
}


def report(outcomes: Sequence[Any], view: View) -> Report:
    """The answers are all bounds, or all comparisons of two models. Those speak of accuracy only if all of them can."""
    changes = [each for each in outcomes if isinstance(each, VersusResult)]
    if not all(each.about.accuracy_is for each in changes):
        outcomes = [each if isinstance(each, Failure) else versus.in_risk(each) for each in outcomes]
    answers = [each for each in outcomes if not isinstance(each, Failure)]
    common = inputs.shared(answers, view)
    if view.is_batch and not changes:
        table = _batch(outcomes, common, view)
    elif len(view.swept) + view.compared > 1 and not changes:
        table = _two_way(outcomes, answers, view)
    else:
        table = _one_way(answers if view.compared else outcomes, answers, common, view)
    notes = [*table.notes, *footnotes.beneath(outcomes, common, view, two_way=bool(table.keys))]
    working = [(f"{_name(each)}: {name}", lines) for each in answers for name, lines in sections(each)]
    return table._replace(notes=notes, sections=working)


def _name(found: Answer) -> str:
    """Which answer a section of --explain is about."""
    group = f", for {found.inputs[GROUP]}" if GROUP in found.inputs else ""
    return f"{found.about.title}{group}, at n = {found.n:,}"


def _title(first: Answer, view: View) -> str:
    return f"{first.about.topic} · by method" if view.compared else title(first) + " · per group" * view.grouped


def _point(outcome: Any, view: View) -> Cells:
    """The values of the swept options. A group's name is no number, however it looks."""
    typed = {name: outcome.inputs.get(name, "any") for name in view.swept}
    return {heading(outcome.command, name): x if name == GROUP else echo(x) for name, x in typed.items()}


def _cells(found: Answer, view: View) -> Cells:
    """What it found, and the outcome of any proof.

    A bound's ε stands before its risk. But in a batch or for a group that is only its distance from q, and is left out.
    """
    cells = {name: figure.value for name, figure in figures.findings(found, view.places).items()}
    if isinstance(found, Result):
        cells[next(iter(cells))] += STAR * found.vacuous
        eps = show(found.eps, UP, view.places)
        if found.target and ("eps" in found.inputs or "ε" in cells):  # a check, where ε may also head the target
            cells = {"bound on ε": cells.pop("ε", eps), **cells}
        elif found.solved_for in ("eps", "risk") and not (view.is_batch or view.grouped):
            cells = {"ε": eps, **cells}
    return cells | {"proof": found.details["certified"]} if "certified" in found.details else cells


def _one_way(outcomes: Sequence[Any], answers: Sequence[Any], common: inputs.Givens, view: View) -> Report:
    """A row for each point of a sweep, or for each method: what was given for it alone, and then what was found."""
    first = footnotes.reference(answers)
    kinds = [each.kind for each in answers] if view.compared else []
    ratio = "ratio" if view.paper else f"{heading(first.command, first.details.get('ratio_of', ''))} ÷ {first.method}"
    mixed, with_ratio = len(set(kinds)) > 1, view.compared and kinds.count(first.kind) > 1

    def row(each: Any) -> Cells:
        cells = {"method": method_name(each, view)} if view.compared else _point(each, view)
        if isinstance(each, Failure):
            return cells | {"note": "no answer" if view.paper else complaint(each)}
        own = inputs.own(each, common, view)
        if view.is_batch:
            cells["given"] = inputs.listed(own, each, view)
        else:
            cells |= {heading(each.command, name): value for name, value in own.items()}
        if mixed:
            cells["kind"] = each.kind
        if view.grouped:
            share = percent(rounded(each.details["share"], DOWN, 3))
            cells |= {"n": show(each.n), "of rows": share, "measured": measured(each, view.places)}
        cells |= _cells(each, view)
        if with_ratio and each.kind == first.kind and each.details["ratio"] is not None:
            cells[ratio] = f"{each.details['ratio']:.3g}"
        return cells | {"note": ""}

    table = tabulated(list(map(row, outcomes)), blank="" if view.compared else NO_ANSWER)
    legend = [_meaning_of_ratio(first, view)] if ratio in table.headings else []
    if "change" in table.headings:
        legend.append(f"The limits are on {versus.CHANGE.format(versus.change(first, None).what)}.")
    return table._replace(title=_title(first, view), notes=[Note(line, legend=True) for line in legend])


def _meaning_of_ratio(first: Result, view: View) -> str:
    divided = heading(first.command, first.details["ratio_of"])
    if divided == "risk":
        divided = "bound on the risk (1 − accuracy)" if speaks_of_accuracy(first) else "bound on the risk"
    return f"The ratio divides each row's {divided} by that of {method_name(first, view)}."


def _two_way(outcomes: Sequence[Result | Failure], answers: Sequence[Result], view: View) -> Report:
    """The methods make the columns; or, with one method, the swept option that has fewer values."""
    shown = answers if view.compared else outcomes
    points = [_point(each, view) for each in shown]
    across = None if view.compared else min(reversed(points[0]), key=lambda name: len({at[name] for at in points}))
    down = [name for name in points[0] if name != across]
    mixed = len({each.kind for each in answers}) > 1
    every = [figures.findings(each, view.places) | figures.eps(each, view.places) for each in answers]
    measure = next(name for name in every[0] if all(name in found for found in every))
    values = (found[measure].value for found in every)
    rows: dict[tuple[str, ...], Cells] = {}
    for each, at in zip(shown, points, strict=True):
        start = {name: at[name] for name in down}
        row = rows.setdefault(tuple(start.values()), start)
        if isinstance(each, Result):
            column = f"{across} = {at[across]}" if across else method_name(each, view)
            row[column + f" ({each.kind})" * mixed] = next(values) + STAR * each.vacuous
    table = tabulated(list(rows.values()), blank=NO_ANSWER)

    meanings = CELL_MEANINGS | {"ε": "the bound ε" if mixed else f"the {EPS_LABELS[answers[0].kind]} ε"}
    gaps = f"; {NO_ANSWER} has no answer" if any(NO_ANSWER in row for row in table.rows) else ""
    legend = Note(f"Each cell is {meanings.get(measure, f'the largest {measure}')}{gaps}.", legend=True)
    return table._replace(title=_title(answers[0], view), notes=[legend], keys=len(down))


def _batch(outcomes: Sequence[Result | Failure], common: inputs.Givens, view: View) -> Report:
    """The answers may be to unlike questions, so each row names what it found."""
    rows = []
    for each in outcomes:
        theorem = " ".join(filter(None, [each.command, each.method]))
        if isinstance(each, Failure):
            rows.append([theorem, complaint(each), "", NO_ANSWER])
            continue
        first, *more = _cells(each, view).items()
        given = inputs.listed(inputs.own(each, common, view), each, view)
        rows.append([title(each).replace(" · ", ": ") if view.paper else theorem, given, *first])
        rows += [["", "", *line] for line in more]
    return Report(headings=["theorem", "given", "answer", "value"], rows=rows)
