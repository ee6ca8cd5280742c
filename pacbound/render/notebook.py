"""Results in Python: at the prompt, as HTML, and in the shell's formats."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import Any

from pacbound.errors import InputError
from pacbound.render.formats import record
from pacbound.render.layout import reports
from pacbound.render.records import FIGURES
from pacbound.render.report import Note, Report, View
from pacbound.render.statement import statement
from pacbound.render.wording import assuming, title
from pacbound.results import GROUP, NeedResult, Reply, Result, VersusResult

__all__ = ["as_html", "brief", "listed", "record", "statement", "view_of"]
SHOWN = 6  # elements of an array
NUMBERS = ("n", "eps", "delta", "emp", "risk", "holds", "lower", "upper", "better", "p_value")


def listed(results: Reply | Iterable[Reply], digits: int | None = None) -> tuple[list[Reply], View]:
    """The results one by one, and how the shell would have asked for them: as a comparison, a sweep or a batch."""
    if isinstance(results, Reply) and not _holds_arrays(results):
        return [results], View(digits)
    given = list(results) if isinstance(results, Iterable) else [results]
    if not given or not all(isinstance(each, Reply) for each in given):
        raise InputError("Give a result, or a list of them.")
    every = [one for each in given for one in (_elements(each) if _holds_arrays(each) else [each])]
    if not every:
        raise InputError("No element has an answer.")
    methods = {each.method for each in every if isinstance(each, Result)}  # a comparison needs its reference
    compared = all(isinstance(each, Result) and each.details.get("ratio_to") in methods for each in every)
    return every, view_of(every, compared, digits)


def view_of(every: Sequence[Reply], compared: bool, digits: int | None = None) -> View:
    """A sweep states once what its rows share, so all of one method's results must have been given the same options."""
    varying: dict[str, set[str]] = {}
    for each in every:
        for name, typed in each.inputs.items():
            varying.setdefault(name, set()).add(str(typed))
    swept = tuple(name for name, values in varying.items() if (len(values) > 1 or name == GROUP) and name != "method")
    forms = {(getattr(x, "method", ""), frozenset(x.inputs)) for x in every}
    methods = {method for method, _ in forms} if compared else {""}
    unknowns = {(x.command, "eps" if (name := getattr(x, "solved_for", "")) == "risk" else name) for x in every}
    if len(unknowns) > 1 or len(forms) > len(methods) or len(swept) + compared > 2:
        return View(digits, several=True)
    return View(digits, True, swept, compared)


def _holds_arrays(reply: Reply) -> bool:
    return hasattr(getattr(reply, "n", None), "shape")


def _elements(result: Any) -> Iterator[Result]:
    """A result for each element of its arrays that has an answer."""
    import numpy as np

    def at(values: Any, index: tuple[int, ...]) -> Any:
        arrays = {key: x for key, x in values.items() if getattr(x, "ndim", 0)}
        return {**values, **{key: np.broadcast_to(x, result.n.shape).item(index) for key, x in arrays.items()}}

    for index in np.ndindex(result.n.shape):
        if result.n[index] is not np.ma.masked:
            figures = at({key: getattr(result, key) for key in FIGURES[Result]}, index)
            parts = {
                key: at(getattr(result, key), index) for key in ("inputs", "details", "target") if getattr(result, key)
            }
            limit = np.broadcast_to(result.about.vacuous_from, result.n.shape).item(index)
            yield replace(result, **figures, **parts, about=result.about._replace(vacuous_from=limit), warnings=())


def _preview(value: Any) -> str:
    """A number, or an array's first elements, in full: numpy's own display rounds to nearest."""
    if not hasattr(value, "shape"):
        return repr(value)
    first = ", ".join(map(repr, value.flat[:SHOWN].tolist()))
    return f"[{first}{', ...' if value.size > SHOWN else ''}]"


def _numbers(reply: Reply) -> dict[str, Any]:
    if isinstance(reply, NeedResult):
        return {kind: (sides["lower"], sides["upper"]) for kind, sides in reply.kinds.items()}
    shown = {name: getattr(reply, name, None) for name in NUMBERS}
    if isinstance(reply, Result) and reply.solved_for:
        shown[reply.solved_for] = reply.value
    return {name: value for name, value in shown.items() if value is not None}


def brief(reply: Reply) -> str:
    values = ", ".join(f"{name}={_preview(value)}" for name, value in _numbers(reply).items())
    return f"{reply.command} {getattr(reply, 'method', 'from the limit to the best theorem')}: {values}"


def as_html(replies: Sequence[Reply]) -> str:
    reply = replies[0]
    if isinstance(reply, Result | VersusResult) and _holds_arrays(reply):
        rows = [(name, str(x.shape), _preview(x)) for name, x in _numbers(reply).items()]
        notes = [Note(line) for line in (reply.statement, assuming(reply.assumptions), *reply.warnings)]
        report = Report(title(reply), ("", "shape", "first elements"), rows, notes)
    else:
        [report] = reports(*listed(replies if isinstance(replies, tuple) else reply))
    first, *rest = filter(None, [report.headings, *report.rows])
    body = _html_row(first, "<b>{}</b>") + "".join(map(_html_row, rest))
    text = "".join(f"<p>{escape(note.text)}</p>" for note in report.notes)
    return f"<div><p><b>{escape(report.title)}</b></p><table>{body}</table>{text}</div>"


def _html_row(row: Sequence[str], look: str = "{}") -> str:
    return "<tr>" + "".join(f'<td style="text-align:left">{look.format(escape(text))}</td>' for text in row) + "</tr>"
