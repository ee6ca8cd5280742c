"""A simulation's results, in every format and as a plot."""

from collections.abc import Iterable, Sequence
from typing import Any

from pacbound import bounds
from pacbound.numerics.rounding import DOWN, UP, show
from pacbound.render.charts import Chart, Line
from pacbound.render.csv import csv_line
from pacbound.render.formats import json_text
from pacbound.render.layout import laid_out
from pacbound.render.report import Note, Report, View
from pacbound.render.wording import EPS_LABELS, confidence

Study = dict[str, Any]
HEADINGS = ("n", "command", "method", "ε", "observed", "ε ÷ observed", "violations")
COLUMNS = ("class", "n", "trials", "delta", "seed", "quantile", "command", "method", "eps", "ratio", "violations")


def text(studies: Sequence[Study], format: str, view: View) -> Iterable[str]:
    if format in ("json", "jsonl"):
        return json_text([studies] if format == "json" and len(studies) > 1 else studies, format)
    rows = [study | bound for study in studies for bound in study["bounds"]]
    if format == "csv":
        return map(csv_line, [COLUMNS, *([row[key] for key in COLUMNS] for row in rows)])
    cells = [_cells(row, view.places) for row in rows]
    notes = [Note(line, legend=True) for line in _context(studies)]
    return [laid_out([Report(f"Simulation · {studies[0]['class']}", HEADINGS, cells, notes, keys=3)], format, view)]


def _cells(row: dict[str, Any], digits: int) -> list[str]:
    return [
        show(row["n"]),
        row["command"],
        row["method"],
        show(row["eps"], UP, digits),
        show(row["quantile"], UP, digits),
        "" if row["ratio"] is None else show(row["ratio"], DOWN, 3),
        show(row["violations"]),
    ]


def _observed(study: Study) -> str:
    return f"{confidence(show(study['delta']))} quantile"


def _context(studies: Sequence[Study]) -> list[str]:
    first = studies[0]
    learner_varies = any(study["learner"] != first["learner"] for study in studies)
    return [
        f"Learner: {first['learner']}" + (f" at n = {first['n']:,}." if learner_varies else "."),
        f"Observed: the {_observed(first)} of the exact {EPS_LABELS[first['controlled']]} in "
        f"{first['trials']:,} trials, with seed {first['seed']}. A valid bound is violated in at most "
        f"{first['trials'] * first['delta']:.4g} on average; one run can show a few more.",
        *first["warnings"],
    ]


def chart(studies: Sequence[Study]) -> Chart:
    """The textbook bounds, the tightest one, and what was observed."""
    tightest = studies[-1]["bounds"][0]
    points = []
    for study in studies:
        for bound in reversed(study["bounds"]):
            theorem = bounds.load(bound["command"]).theorems[bound["method"]]
            if theorem.textbook or (bound["command"], bound["method"]) == (tightest["command"], tightest["method"]):
                points.append((Line(f"{theorem.title} ({bound['command']})"), study["n"], bound["eps"]))
    observed = Line(f"observed {_observed(studies[0])}")
    points += [(observed, study["n"], study["quantile"]) for study in studies if study["quantile"] > 0]
    return Chart("sample size n", EPS_LABELS[studies[0]["controlled"]], points, vacuous=(1, float("inf")))
