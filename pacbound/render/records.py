"""A bound, or a comparison of two models, for programs: the JSON object, the row of CSV, and the bare value."""

from typing import Any

from pacbound.numerics.rounding import DIGITS, DOWN, UP, rounded
from pacbound.render import versus
from pacbound.render.statement import statement
from pacbound.render.wording import Answer, emp_direction, shown_delta
from pacbound.results import GROUP, SCHEMA, Failure, Result, VersusResult

FIGURES: dict[type, tuple[str, ...]] = {
    Result: (
        *("command", "method", "kind", "solved_for", "value", "n", "eps", "delta", "log_delta"),
        *("emp", "risk", "risk_lower", "holds", "vacuous", "verdict"),
    ),
    VersusResult: (
        *("command", "method", "n", "change", "lower", "upper", "better", "p_value"),
        *("holds", "verdict", "delta", "log_delta"),
    ),
}
SAFE_SIDES = {
    **dict.fromkeys(["eps", "delta", "risk", "change", "upper", "p_value"], UP),
    **dict.fromkeys(["risk_lower", "lower"], DOWN),
}


def _rounded(found: Answer, digits: int | None) -> dict[str, Any]:
    """With `digits`, each float rounded to its safe side. An input that was solved for is a most, and goes down."""
    if not digits:
        return {}
    sides = SAFE_SIDES
    if isinstance(found, Result):
        sides = sides | {"log_delta": UP, "emp": emp_direction(found), "value": sides.get(found.solved_for or "", DOWN)}
    floats = {key: x for key in sides if isinstance(x := getattr(found, key, None), float)}
    return {key: float(rounded(x, sides[key], digits)) for key, x in floats.items()}


def record(found: Answer, digits: int | None) -> dict[str, Any]:
    if isinstance(found, Result):
        asked: dict[str, Any] = {"target": found.target}
    else:
        asked = {"solved_for": "n" if found.about.planned else None}
        found = versus.in_risk(found)
    fields = vars(found)
    whole = {
        "schema": SCHEMA,
        **{key: fields[key] for key in FIGURES[type(found)]},
        **_rounded(found, digits),
        **asked,
        "inputs": dict(found.inputs),
        "details": dict(found.details),
        "statement": statement(found, digits or DIGITS),
        "assumptions": list(found.assumptions),
        "source": found.source,
        "warnings": list(found.warnings),
    }
    return whole | {"certified": found.details["certified"]} if "certified" in found.details else whole


def failure(failed: Failure) -> dict[str, Any]:
    """The JSON object that stands in place of an answer."""
    where = {
        "details": {GROUP: failed.inputs[GROUP]} if GROUP in failed.inputs else None,
        "inputs": dict(failed.inputs),
        "line": failed.line,
    }
    error = {"code": failed.code, "message": failed.message}
    return {"command": failed.command, "method": failed.method, "error": error} | {k: x for k, x in where.items() if x}


def row(found: Answer, digits: int | None) -> dict[str, Any]:
    """All that a column of CSV may want of it."""
    cells = vars(found) | _rounded(found, digits)
    for key, detail in found.details.items():
        cells.setdefault(key, detail)
    if isinstance(found, Result) and found.target:
        cells |= {f"target_{key}": x for key, x in found.target.items()}
    return cells


def value(found: Answer, digits: int | None) -> str:
    if found.holds is not None:
        return str(found.holds).lower()
    if isinstance(found, VersusResult):
        return str(found.n) if found.about.planned else versus.better(found)
    if found.solved_for == "delta":
        return shown_delta(found, digits)
    return str(_rounded(found, digits).get("value", found.value))
