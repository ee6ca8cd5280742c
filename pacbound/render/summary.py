"""One answer as labelled rows, with the lines beneath them."""

from pacbound.numerics.rounding import DOWN, UP, exponential, rounded, show, spelt
from pacbound.render import figures
from pacbound.render.explanation import sections
from pacbound.render.figures import Figure, Figures
from pacbound.render.inputs import setting
from pacbound.render.report import WARNING, Note, Report
from pacbound.render.statement import statement
from pacbound.render.wording import Answer, accuracy, assuming, echo, remarks, title
from pacbound.results import FAIL, Result, VersusResult


def summary(found: Answer, digits: int) -> Report:
    """The answer first, then the rest of the question, the inputs, and what was derived."""
    rest = _of_bound(found, digits) if isinstance(found, Result) else _of_change(found, digits)
    rows = figures.findings(found, digits, alone=True) | rest
    notes = [Note(statement(found, digits))]
    if found.verdict == FAIL and not found.about.two_sided:  # δ was not split, so its two limits make no interval
        notes.append(Note("Each of the two limits has that confidence on its own, and not both together."))
    notes.append(Note(assuming(found.assumptions), "dim"))
    if isinstance(found, Result) and not found.vacuous and not found.holds:
        bound = found.eps if found.risk is None else found.risk
        if bound < found.about.vacuous_from <= rounded(bound, UP, digits):
            notes.append(Note("Vacuous as it is shown: it rounds up to the risk of guessing.", WARNING))
    return Report(title(found), (), list(rows.values()), notes + remarks(found), sections(found), answer_first=True)


def _of_bound(found: Result, digits: int) -> Figures:
    rows: Figures = {}
    labels = found.about.labels
    solved = found.solved_for or ""
    if solved.startswith("log_") and f"set.{solved}" not in labels:  # an option that was found by its logarithm
        label = labels[solved.removeprefix("log_")]
        most = exponential(found.value * (1 - 1e-15), DOWN, 9 if found.value < 20 else digits)
        shown = f"{int(most):,}" if found.value < 20 else spelt(most)
        rows[label.symbol] = Figure(label.words, f"{label.symbol} ≤", shown)
    rows |= figures.risks(found, digits, alone=True)
    if found.target:  # it stands beneath the figure that is held against it
        target = figures.target(found, digits)
        rows |= (figures.eps(found, digits) if target.symbol == "ε" else {}) | {"target": target}
    if found.emp is not None:
        rows |= figures.empirical(found, digits)
    rows |= figures.size(found) | figures.eps(found, digits)
    given = {f"--{name}": Figure(*labels[name][:2], value) for name, (_, value) in setting(found, digits).items()}
    return rows | figures.failure_chance(found, digits) | given


def _of_change(found: VersusResult, digits: int) -> Figures:
    details, labels = found.details, found.about.labels
    what, level = ("accuracy", accuracy) if found.about.accuracy_is else ("risk", show)
    models = ("old", "new") if "old_risk" in details else ()
    levels = {x: Figure(f"{x} model's {what}", "", level(details[f"{x}_risk"], UP, digits)) for x in models}
    given = {x: Figure(*labels[x][:2], echo(typed)) for x, typed in {**details, **found.inputs}.items() if x in labels}
    return levels | figures.size(found) | given | figures.failure_chance(found, digits)
