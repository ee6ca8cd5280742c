"""The sample that a theorem gets, and the terms of its notation.

A theorem or a term asks for what it needs by naming a parameter. The name is that of another term, or of an option.
A parameter with a default may be left out by the user, and any other is required. Inside a term, its own name means
the option of that name. An option in the units of the loss arrives divided by R.

A term may also name what the solver knows of the question:

    m, n        the arithmetic and the sample size, for the costs, which are worked out before `s`
    R           the loss range
    kind        of the theorem
    unknown     the name of the option that is being solved for, or ""
    given       each option's reading, by name
    files       what was found in the files
    counted     the flag that gave the empirical risk, if it counts 0-1 errors; else ""
    estimate    the empirical risk as measured, over R
    target      the true risk that the user wants to guarantee, over R
    corrected   whether a cost has raised the empirical risk
    mirrored    whether the loss is turned upside down, for a lower limit

A cost's terms may name two more: `log_delta`, and `nats_of_splits`, of the costs that split every part of δ.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pacbound.bounds.common.notes import Phrase
from pacbound.errors import RefusalError
from pacbound.numerics.optimise import least
from pacbound.numerics.real import Math, Real, Truth

REQUIRED = object()  # in place of the default of a parameter that has none
NEEDS_EMPIRICAL_RISK = "the empirical risk: give --emp, --errors or --accuracy"


class Sample(NamedTuple):
    """n examples, with a loss that is scaled to [0, 1]. Every cost has been paid, in t or in q."""

    m: Math  # the arithmetic: floats, arrays or balls
    n: Real
    t: Real  # ln(1/δ), plus the nats of every cost
    seen: Real | None  # q, if it was given

    @property
    def q(self) -> Real:
        """The empirical risk. It is rounded down, since near 1 the gap is larger for a smaller q."""
        if self.seen is None:
            raise RefusalError(f"This method needs {NEEDS_EMPIRICAL_RISK}.", lacks="emp")
        return self.seen


@dataclass(frozen=True, slots=True, eq=False)
class Term:
    """A function of other terms and of options, with how it stands in the working."""

    name: str
    function: Callable[..., Any]
    parameters: Mapping[str, Any]  # in their order, each with its default
    text: str = ""  # its line in the working
    buys: str = ""  # if it is a number of nats, what they pay for
    detail: str = ""  # its key in the JSON
    label: str = ""  # beside that detail, in a table
    units: int = 0  # the power of R that turns it into the units of the loss


def term(
    text: str = "", buys: str = "", *, detail: str = "", label: str = "", units: int = 0
) -> Callable[[Callable[..., Any]], Term]:
    """Declare the function below as a term, which is worked out once in each evaluation that asks for it."""

    def declare(function: Callable[..., Any]) -> Term:
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        defaults = function.__defaults__ or ()
        parameters = dict(zip(names, [REQUIRED] * (len(names) - len(defaults)) + list(defaults), strict=True))
        return Term(function.__name__, function, parameters, text, buys, detail, label, units)

    return declare


class Choose(NamedTuple):
    """A term returns this for a free parameter. The search runs on floats, and a proof takes the value that it
    found."""

    search: Callable[[Callable[[Any], Any]], Any]  # from the theorem's ε as a function of the parameter, to its value
    worst_case: bool = False  # the bound is a maximum over it, so a proof must cover its whole range


def best_between(m: Math, grid: Callable[[], Sequence[Any]], worst_case: bool = False) -> Choose:
    """The positive value at which ε is least, or for a `worst_case` largest, between the ends of an ascending grid."""
    floats: Any = m
    sign = -1 if worst_case else 1

    def search(eps: Callable[[Any], Any]) -> Any:
        points = grid()
        logs = [floats.log(x) for x in points]
        best = least(floats, lambda u: sign * eps(floats.min(floats.exp(u), points[-1])), logs)
        return floats.min(floats.exp(best), points[-1])

    return Choose(search, worst_case)


def require(m: Math, holds: Truth | bool, template: str, *shown: object, **about: Any) -> None:
    """A condition on the numbers. A search stays inside it. Anyone else gets the message, which says what to do."""
    valid: Any = holds
    if not m.all(valid):
        first = int(valid.argmin()) if getattr(valid, "ndim", 0) else 0
        raise RefusalError(Phrase(template, shown).text(first), valid=valid, **about)


def applies_if(m: Math, holds: Truth | bool, cause: str, *shown: object) -> None:
    """A condition without which this is the wrong theorem. Give the cause alone: the solver finds what to use."""
    require(m, holds, cause, *shown, wrong_theorem=True)
