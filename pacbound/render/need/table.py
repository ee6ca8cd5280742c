"""`need` for people: the table, and the working of --explain. The terminal, Markdown and LaTeX all lay it out."""

from collections.abc import Iterator, Sequence

from pacbound.render.explanation import sections
from pacbound.render.need.notes import notes
from pacbound.render.need.sentences import cell, limit_statement
from pacbound.render.report import STARRED, Cells, Note, Report, Section, View, tabulated
from pacbound.render.wording import EPS_LABELS, echo, flags_of, heading
from pacbound.results import Failure, NeedResult, Result

CLAIMS = {
    "error": "risk ≤ ε, if a hypothesis is perfect",
    "excess": "risk ≤ the best in the class + ε",
    "gap": "risk ≤ training risk + ε, for all",
}
NOTATION = (
    "Here t = ln(1/δ), Λ = ln N + t, q is the training risk and G the log growth function. Add --explain to a "
    "theorem's own command for its other symbols."
)
CLASS = ("class", "N", "log_N", "d")  # the title describes it


def report(outcomes: Sequence[NeedResult | Failure], view: View) -> Report:
    """One answer gets a row that spells out each guarantee. Several get a column for each input that varies."""
    bands = [each for each in outcomes if isinstance(each, NeedResult)]
    every = [_inputs(band) for band in bands]
    names = list(dict.fromkeys(name for inputs in every for name in inputs))
    varying = view.swept or [name for name in names if len({inputs.get(name) for inputs in every}) > 1]
    alone = len(bands) == 1 and not varying
    rows = [row for band in bands for row in _rows(band, varying, alone, view.places)]
    table = tabulated(rows)
    beneath = list(notes(bands, view.places, with_commands=alone))
    beneath += [Note(each.message, "dim") for each in outcomes if isinstance(each, Failure)]
    working = [section for band in bands for section in (*_candidates(band, view.places), *_working(band, view.places))]
    keys = table.headings.index("kind") + 1
    return table._replace(title=_title(bands, varying), notes=list(dict.fromkeys(beneath)), sections=working, keys=keys)


def _rows(band: NeedResult, varying: Sequence[str], alone: bool, digits: int) -> Iterator[Cells]:
    """For each kind: the limit, the hardest class's limit if a class is given by --d, and what suffices.

    A user's formula follows in a row of its own.
    """
    inputs = {heading(band.command, name): _inputs(band).get(name, "") for name in varying}
    words = "guarantee" if alone else "by"
    upper = "enough" if band.solved_for == "n" else "proved"
    for kind, sides in band.sides.items():
        best = sides.upper.result
        yield inputs | {
            "kind": kind,
            words: CLAIMS[kind] if alone else best.about.title if best else "",
            f"{heading(band.command, band.solved_for)} at least": cell(sides.lower.result, digits),
            "hardest": cell(sides.hardest.result, digits) if "d" in band.inputs else "",
            upper: cell(best, digits),
        }
        for name, judged in band.judged.items():
            verdict = f"{name}: {judged.verdict}"
            yield inputs | {"kind": "" if alone else kind, words: verdict, upper: cell(judged.own.result, digits)}


def _inputs(band: NeedResult) -> dict[str, str]:
    """As they are shown, but for those that make the rows. δ is among them even if it was not typed."""
    shown = {name: echo(typed) for name, typed in band.inputs.items() if name not in ("kind", "formula")}
    return shown if "confidence" in shown else {"delta": "0.05"} | shown


def _title(bands: Sequence[NeedResult], varying: Sequence[str]) -> str:
    """The class, if all share one, and the inputs that have no column."""
    first = bands[0]
    title = first.title if all(band.title == first.title for band in bands) else "Both sides"
    inputs = _inputs(first)
    names = dict.fromkeys(["eps", "n", "delta", *inputs])
    fixed = [name for name in names if name in inputs and name not in (*varying, *CLASS)]
    given = ", ".join(f"{heading(bands[0].command, name)} = {inputs[name]}" for name in fixed)
    return " · ".join(filter(None, [title, given]))


def _candidates(band: NeedResult, digits: int) -> Iterator[Section]:
    """Under --compare: every theorem, with its formula, what to type for it, and the books that print it."""
    for kind, sides in band.sides.items():
        lines = []
        for theorem, books in sides.candidates or ():
            how = flags_of((name, x) for name, x in theorem.inputs.items() if name not in band.inputs)
            printed = f". In {books.rstrip('.')}." if books else ""
            line = f"{theorem.about.title}, {theorem.about.formula} ({theorem.command} {how}){printed}"
            lines.append((line, cell(theorem, digits)))
        if any(theorem.vacuous for theorem, _ in sides.candidates or ()):
            lines.append((STARRED.text, ""))
        if lines:
            yield f"Every theorem for the {EPS_LABELS[kind]}", [*lines, (NOTATION, "")]


def _working(band: NeedResult, digits: int) -> Iterator[Section]:
    """Under --explain: what each limit and each best theorem claims, and then its calculation."""
    for role, found in _roles(band):
        if found and (told := sections(found, with_premises=False)):
            is_limit = found.about.is_limit
            claim = [limit_statement(found, digits), found.details["distribution"]] if is_limit else [found.statement]
            yield f"{role}: {found.about.title}", [(line, "") for line in claim]
            yield from told


def _roles(band: NeedResult) -> Iterator[tuple[str, Result | None]]:
    """The hardest class's limit is left out where it is that of every class."""
    for kind, sides in band.sides.items():
        limit, hardest = sides.lower.result, sides.hardest.result
        yield f"At least, for the {EPS_LABELS[kind]}", limit
        if not (limit and hardest and hardest.method == limit.method):
            yield f"Hardest, for the {EPS_LABELS[kind]}", hardest
        yield f"Enough, for the {EPS_LABELS[kind]}", sides.upper.result
    yield from ((f"Against {name}", x.refutation.limit) for name, x in band.judged.items() if x.refutation)
