"""The inputs of answers as they are shown: those of one, those that several share, and those that set one apart."""

from collections.abc import Sequence

from pacbound.errors import flag
from pacbound.numerics.rounding import DOWN, UP, show
from pacbound.render.report import View
from pacbound.render.statement import measured, measured_accuracy
from pacbound.render.wording import Answer, echo, heading, shown_delta
from pacbound.results import Result

Givens = dict[str, str]  # each input's value as it is shown, by its name. That of a flag is empty
SAID_OTHERWISE = frozenset({"method", "solve", "formula", "confidence"})
NEED_NO_LABEL = frozenset({"n", "group", "two_sided"})
OF_A_GROUP = ("n", "emp", "accuracy")  # its own cells show these


def setting(found: Answer, digits: int) -> dict[str, tuple[bool, str]]:
    """The inputs beyond n, ε, δ and q, and what was derived from them: whether each is shown exactly, and how."""
    labels, cap = found.about.labels, found.about.subject.cap
    named = {name for name, label in labels.items() if not label.is_figure} - {getattr(found, "solved_for", "")}
    shown = {name: (True, echo(typed)) for name, typed in found.inputs.items() if name in named}
    for name, value in found.details.items():
        typed = shown.get(name) or shown.get(name.removeprefix("log_"))  # a word such as "best" gives no figure
        if name in named and value and not (typed and not typed[1].isalpha()):
            direction = DOWN if cap and cap.is_allowance and name == cap.name else UP
            text = show(value, direction, digits)
            shown[name] = text == show(value, direction, None), text
    return shown


def shared(answers: Sequence[Answer], view: View) -> Givens:
    """The inputs that have one value. In a batch every answer must have them; a compared method need not use them."""
    if view.is_batch and (len(answers) < 2 or len({each.command for each in answers}) > 1):
        return {}
    if not view.is_batch and "read" not in answers[0].details:  # one method's answers differ only in what is swept
        answers = list({each.method: each for each in answers}.values())
    every = [_givens(each, view) for each in answers]
    latest = {name: x for givens in every for name, x in givens.items()}
    return {
        name: x
        for name, x in latest.items()
        if all(givens.get(name, None if view.is_batch else x) == x for givens in every)
    }


def own(found: Answer, common: Givens, view: View) -> Givens:
    """The inputs that are not `common`. In a sweep only a file can give a row any, such as its best margin."""
    if not view.is_batch and "read" not in found.details:
        return {}
    carried = {name: str(x) for name, x in (found.carried or {}).items() if x is not None}
    return {name: x for name, x in _givens(found, view).items() if name not in common} | carried


def _givens(found: Answer, view: View) -> Givens:
    """Those with no column of their own. δ comes first, and is there even if it was not typed.

    A paper has only the inputs with a label, and so no paths.
    """
    solved, labels = getattr(found, "solved_for", None), found.about.labels
    shown: Givens = (
        {} if solved == "delta" or "confidence" in view.swept else {"delta": shown_delta(found, view.places)}
    )
    for name, typed in found.inputs.items():
        if name not in SAID_OTHERWISE and (name in labels or name in NEED_NO_LABEL or not view.paper):
            shown[name] = "" if typed is True else echo(typed)
    if "read" in found.details:
        read = {"n": show(found.n)} | {name: value for name, (_, value) in setting(found, view.places).items()}
        if isinstance(found, Result) and found.emp is not None:
            read["accuracy" if measured_accuracy(found) else "emp"] = measured(found, view.places)
        shown |= {name: x for name, x in read.items() if name not in found.inputs and name != solved}
    in_columns = view.swept + OF_A_GROUP if view.grouped else view.swept
    return {name: x for name, x in shown.items() if name not in in_columns}


def listed(givens: Givens, found: Answer, view: View) -> str:
    """By their options' names, or for a paper in words."""
    return ", ".join(_phrase(name, value, found, view) for name, value in givens.items())


def _phrase(name: str, value: str, found: Answer, view: View) -> str:
    about = found.about
    if not view.paper or name not in about.labels:
        return f"{heading(found.command, name)} = {value}" if value else flag(name)[2:]
    if about.planned and name in ("accuracy", "emp"):
        return f"expected {'risk' if name == 'emp' else name} {value}"
    if name == "accuracy" and not about.measure.is_own_error:
        return f"1 − {about.measure.words} = {value}"
    if name == "emp":
        return f"{about.measure.words} {value}"
    words, symbol, *_ = about.labels[name]
    return f"{words} {symbol} = {value}" if symbol and value else f"{words} {value}".strip()
