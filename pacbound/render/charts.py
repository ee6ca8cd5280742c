"""What a plot shows, for each kind of answer. `plot` draws it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from pacbound import bounds
from pacbound.bounds.common.option import Range
from pacbound.errors import InputError, flag
from pacbound.exact import log_of, rational
from pacbound.expressions import parse_bits, parse_number, split_commas
from pacbound.numerics.floats import FLOATS
from pacbound.render.report import View
from pacbound.render.wording import EPS_LABELS, SOLVED_FOR_THE_BOUND, echo, heading
from pacbound.results import GROUP, NeedResult, Result, VersusResult

AXIS_NAMES = {"n": "sample size n", "eps": "target ε", "delta": "failure chance δ", "emp": "empirical risk q"}
Placed = Sequence[tuple[Any, float, list[str]]]  # each answer with its x, and its value of any other swept option
ENOUGH, HARDEST, AT_LEAST = "enough", "hardest class", "at least"  # the edges of a band


class Line(NamedTuple):
    name: str
    panel: str = ""  # panels stand side by side, under their titles
    edge: str = ""  # if it borders the band of its name: the room between a limit and the best theorem


class Chart(NamedTuple):
    x_label: str
    y_label: str
    points: Sequence[tuple[Line, float, float]]
    vacuous: tuple[float, float] | None = None  # the range of y that says nothing
    percent: bool = False
    groups: tuple[str, ...] = ()  # if x runs over groups, their names


def chart(replies: Sequence[Any], view: View) -> Chart:
    """The groups of a file run along x, or else the swept option with more values. The other, if any, makes lines."""
    name, *others = sorted(view.swept, key=lambda x: (x != GROUP, -len({each.inputs.get(x) for each in replies})))
    replies = [each for each in replies if name in each.inputs]
    if not replies:
        raise InputError(f"--plot: no method that has an answer uses {flag(name)}. Sweep another option.")
    settings = [
        [f"{heading(x.command, key)} = {echo(x.inputs[key])}" for key in others if key in x.inputs] for x in replies
    ]
    if view.grouped:
        return _groups(replies, settings)
    x_label, xs = _x_axis(name, replies)
    placed = list(zip(replies, xs, settings, strict=True))
    if isinstance(replies[0], NeedResult):
        return _bands(x_label, placed)
    if isinstance(replies[0], VersusResult):
        return _changes(x_label, placed)
    return _bounds(x_label, placed, view.compared)


def _x_axis(name: str, replies: Sequence[Any]) -> tuple[str, list[float]]:
    """Numbers beyond the range of floats are drawn by their logarithms."""
    command = replies[0].command
    option = bounds.load(command).options.get(name)
    values = [_exact(option.range if option else None, str(each.inputs[name])) for each in replies]
    labels = {} if isinstance(replies[0], NeedResult) else replies[0].about.labels
    label = (
        AXIS_NAMES.get(name) or " ".join(labels.get(name, ())[:2]).strip() or heading(command, name).replace("-", " ")
    )
    if any(isinstance(x, tuple) or (x > 0 and not 1e-260 < x < 1e260) for x in values):
        logs: list[Any] = [log_of(FLOATS, x) if isinstance(x, tuple) or x > 0 else math.nan for x in values]
        return f"ln({label})", logs
    return label, [float(x) for x in values]


def _exact(allowed: Range | None, typed: str) -> Any:
    """`allowed` is None for a name that --set defines."""
    if allowed and (bits := parse_bits(typed)) is not None:
        return rational(bits) * allowed.per_bit
    return parse_number(split_commas("", typed, bool(allowed and allowed.whole))[0])


def _bounds(x_label: str, placed: Placed, compared: bool) -> Chart:
    answers = [each for each, _, _ in placed]
    mixed = len({each.kind for each in answers}) > 1
    y_label, ys, vacuous = _y_axis(answers)
    points = []
    for (each, x, setting), y in zip(placed, ys, strict=True):
        theorem = [each.about.title + f" ({each.kind})" * mixed] if compared or not setting else []
        points.append((Line(", ".join(theorem + setting)), x, y))
    return Chart(x_label, y_label, points, vacuous, percent=y_label.endswith("accuracy"))


def _y_axis(answers: list[Result]) -> tuple[str, list[float], tuple[float, float] | None]:
    """Its label, the values, and the range that says nothing. Risks and ε never share an axis."""
    solved, guessing = answers[0].solved_for, answers[0].about.vacuous_from
    if solved == "delta" and any(each.log_delta < -600 for each in answers):
        return "ln δ", [each.log_delta for each in answers], None
    if solved not in SOLVED_FOR_THE_BOUND:
        label = AXIS_NAMES[solved] if solved in ("n", "delta") else f"largest {heading(answers[0].command, solved)}"
        return label, [each.value for each in answers], (1, math.inf) if solved == "delta" else None
    if any(each.risk is None for each in answers):
        kinds = " or ".join(dict.fromkeys(EPS_LABELS[each.kind] for each in answers))
        return f"bound on the {kinds} ε", [each.eps for each in answers], (guessing, math.inf)
    if answers[0].about.accuracy_is:
        return "bound on the true accuracy", [max(1 - each.risk, 0) for each in answers], (-math.inf, 1 - guessing)
    return "bound on the true risk", [each.risk for each in answers], (guessing, math.inf)


def _changes(x_label: str, placed: Placed) -> Chart:
    planned = placed[0][0].about.planned
    drawn = {"examples needed": "n"} if planned else {"upper limit": "upper", "lower limit": "lower"}
    points = [
        (Line(", ".join([label, *setting])), x, y)
        for each, x, setting in placed
        for label, figure in drawn.items()
        if (y := getattr(each, figure)) is not None
    ]
    return Chart(x_label, "sample size n" if planned else "change in true risk", points)


def _bands(x_label: str, placed: Placed) -> Chart:
    """The kinds' bands often overlap, so each kind has a panel of its own. The user's formulas are plain lines."""
    points = []
    for band, x, setting in placed:
        for kind, sides in band.sides.items():
            edges = {ENOUGH: sides.upper, HARDEST: sides.hardest, AT_LEAST: sides.lower}
            drawn = {Line(", ".join(setting), EPS_LABELS[kind], edge): best for edge, best in edges.items()}
            drawn |= {Line(", ".join([name, *setting]), EPS_LABELS[kind]): it.own for name, it in band.judged.items()}
            points += [(line, x, best.result.value) for line, best in drawn.items() if best.result]
    if placed[0][0].solved_for == "n":
        return Chart(x_label, "sample size n", points)
    return Chart(x_label, "ε", points, vacuous=(1, math.inf))


def _groups(answers: Sequence[Result], settings: list[list[str]]) -> Chart:
    """They keep the table's order. Each method, or value of another option, has its own limits."""
    word = answers[0].about.accuracy_is
    places = {name: x for x, name in enumerate(dict.fromkeys(each.inputs[GROUP] for each in answers))}
    points = []
    for each, setting in zip(answers, settings, strict=True):
        how, x = ", ".join([each.about.title, *setting]), places[each.inputs[GROUP]]
        best = each.risk_lower if each.about.two_sided else None
        risks = {f"worst case ({how})": each.risk, "measured": each.emp, f"best case ({how})": best}
        points += [(Line(name), x, max(1 - y, 0) if word else y) for name, y in risks.items() if y is not None]
    return Chart(answers[0].about.grouped_by, word or "risk", points, percent=bool(word), groups=tuple(places))
