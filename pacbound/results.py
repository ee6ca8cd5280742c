"""What comes back from a question. The attributes are the keys of the JSON object, which `to_dict` gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeAlias

from pacbound.bounds.common.notes import Measure, Notes, Source, Subject

SCHEMA = 2
GROUP = "group"  # the input, and the detail, that names one of the groups of --per
PASS, FAIL, UNDECIDED = "pass", "fail", "undecided"
DEFAULT_DELTA = "δ was not given, so it is 0.05."  # a warning
VACUOUS = "Vacuous: "  # begins each warning about that

Figure: TypeAlias = Any  # a Python number or bool; a numpy array of them if an input was an array


class Label(NamedTuple):
    """How to name an input or a detail."""

    words: str
    symbol: str = ""
    in_paper: str = ""  # as `Option` has it
    is_figure: bool = False  # it gives the target or the empirical risk, which an answer states in its own words


class About(NamedTuple):
    """What it takes to put an answer into words, beyond its numbers."""

    topic: str  # the command's title
    title: str  # the theorem's
    formula: str
    source: Source
    subject: Subject
    measure: Measure
    labels: Mapping[str, Label]
    notes: Notes  # all that its command, theorem, terms and options noted
    event: str = ""  # theorems that relax the same one can be chosen among for free
    conditions: tuple[object, ...] = ()  # the assumptions that are the theorem's own
    scope: str = ""  # a phrase that widens the statement; for a limit, the class that it is about if not the user's
    items: str = "examples"  # what n counts
    grouped_by: str = ""  # if it is about one group of a file's rows, what parted them, as typed
    rows: str = ""  # the conditions on a file's rows that it is about, as in "site = c"
    accuracy_is: str = ""  # "accuracy", "recall" or "precision", if it speaks of that and not of risk
    vacuous_from: Figure = 1  # the risk from which on a bound says nothing
    gate: bool = False
    two_sided: bool = False  # the lower limit holds together with the upper one
    planned: bool = False  # n is that at which a study has a given power
    is_limit: bool = False
    default_delta: bool = False
    typeset: str = ""  # the formula in LaTeX, if it is the user's own


class _Shown:
    """How every reply shows itself in Python."""

    def to_dict(self) -> dict[str, Any]:
        """The JSON object. Arrays become lists, with None where an element has no answer."""
        record: dict[str, Any] = _listed(_notebook().record(self))
        return record

    def _changed(self, fields: Iterable[tuple[str, Any]]) -> Self:
        """A copy with some fields changed. `dataclasses.replace` is too slow for the rows of a sweep."""
        copy, values = object.__new__(type(self)), vars(self).copy()
        values.update(fields)
        object.__setattr__(copy, "__dict__", values)
        return copy

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Shown) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(repr(self))

    def __bool__(self) -> bool:
        """False only for a check or a gate that fails. With arrays, it is true only if every element passes."""
        holds: Any = getattr(self, "holds", None)
        if hasattr(holds, "shape"):
            import numpy as np

            return bool(np.ma.filled(holds, False).all())  # an element with no answer has not passed
        return holds is None or bool(holds)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {_notebook().brief(self)}>"

    def _repr_html_(self) -> str:
        return str(_notebook().as_html([self]))


def _notebook() -> Any:
    from pacbound.render import notebook

    return notebook


def _listed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _listed(item) for key, item in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value


@dataclass(frozen=True, eq=False, repr=False)
class Result(_Shown):
    """A guarantee. `eps` and `risk` are true at that n and δ: in a check, they are the bound that was reached."""

    command: str
    method: str
    kind: str
    solved_for: str | None
    value: Figure
    n: Figure
    eps: Figure
    delta: Figure
    log_delta: Figure
    emp: Figure
    risk: Figure
    risk_lower: Figure
    holds: Figure
    vacuous: Figure
    verdict: Figure  # at a gate: "pass", "fail" or "undecided"
    target: Mapping[str, Figure] | None  # in a check or a gate: the `eps` and the `risk` that were asked for
    inputs: Mapping[str, Any]
    details: Mapping[str, Any]
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]
    about: About
    advice: str = ""  # what to do next. It is among the warnings too
    carried: Mapping[str, Any] | None = None  # in a batch: the line's columns that are no options

    @property
    def statement(self) -> str:
        """The guarantee as a sentence, rounded outward."""
        return str(_notebook().statement(self))

    @property
    def source(self) -> str:
        return self.about.source.text

    @property
    def certified(self) -> str | None:
        """The outcome of the proof, if one was asked for."""
        return self.details.get("certified")


@dataclass(frozen=True, eq=False, repr=False)
class VersusResult(_Shown):
    """The new model's risk minus the old one's: as seen, and its limits. A planned study has only n."""

    method: str
    n: int
    change: float
    delta: float
    log_delta: float
    inputs: Mapping[str, Any]
    details: Mapping[str, Any]
    assumptions: tuple[str, ...]
    warnings: tuple[str, ...]
    about: About
    lower: float | None = None
    upper: float | None = None
    better: str | None = None
    p_value: float | None = None
    holds: bool | None = None
    verdict: str | None = None  # with `max_regression`: "pass", "fail" or "undecided"
    command: str = "versus"
    carried: Mapping[str, Any] | None = None

    @property
    def statement(self) -> str:
        return str(self.to_dict()["statement"])

    @property
    def source(self) -> str:
        return self.about.source.text


class Best(NamedTuple):
    """The best of several theorems, or of several limits; or why there is none."""

    result: Result | None = None
    missing: str = ""


class Sides(NamedTuple):
    """What suffices and what is necessary, for one kind of guarantee."""

    upper: Best
    lower: Best
    hardest: Best  # for a class known by its VC dimension: the limit for the hardest such class. Else empty
    candidates: tuple[tuple[Result, str], ...] | None = None  # under --compare: every theorem, and its books


class Refutation(NamedTuple):
    """With n examples, a user's formula gives an ε that a limit rules out."""

    n: int
    eps: float  # the formula's
    limit: Result
    only_below_dimension: bool = False  # n < d, and no larger n was found to break it


class Judged(NamedTuple):
    """A user's formula beside the two sides."""

    own: Best
    verdict: str  # "refuted", "tighter" or "no better"
    refutation: Refutation | None


@dataclass(frozen=True, eq=False, repr=False)
class NeedResult(_Shown):
    """Both sides, as in `kinds["gap"]["upper"]` and `kinds["gap"]["lower"]`. With `d`, `"lower_hardest"` too."""

    title: str
    solved_for: str
    inputs: Mapping[str, Any]
    sides: Mapping[str, Sides]
    judged: Mapping[str, Judged]
    warnings: tuple[str, ...]
    command: str = "need"
    carried: Mapping[str, Any] | None = None

    @property
    def kinds(self) -> Mapping[str, Mapping[str, Any]]:
        return dict(self.to_dict()["kinds"])

    @property
    def formulas(self) -> Mapping[str, Mapping[str, Any]]:
        return dict(self.to_dict().get("formulas", {}))

    def results(self) -> list[Result]:
        """Those of every theorem, limit and formula in it."""
        found = [best.result for sides in self.sides.values() for best in (sides.upper, sides.lower, sides.hardest)]
        for judged in self.judged.values():
            found += [judged.own.result, judged.refutation.limit if judged.refutation else None]
        return [each for each in found if each is not None]


@dataclass(frozen=True)
class Failure:
    """In place of an answer, among several: why this one has none."""

    command: str | None
    method: str | None
    code: str
    message: str  # it calls the method "this method"
    inputs: Mapping[str, Any] = field(default_factory=dict)
    line: int | None = None  # in a batch
    lacks: str = ""  # the option that it wants, and that nobody gave
    is_whole_point: bool = True  # in a comparison, false if another method answered there
    carried: Mapping[str, Any] | None = None


Reply: TypeAlias = Result | NeedResult | VersusResult
Outcome: TypeAlias = Reply | Failure


class GroupResults(tuple[Result, ...]):
    """A guarantee for each group of `per=`, all of which hold together. `details["group"]` names each.

    A threshold that no row passes has no result, and is named in `empty`.
    """

    empty: tuple[str, ...] = ()

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Self:
        made = cls(each for each in outcomes if isinstance(each, Result))
        made.empty = tuple(each.inputs[GROUP] for each in outcomes if isinstance(each, Failure))
        return made

    def __bool__(self) -> bool:
        """A gate passes only if every group does."""
        is_check = any(result.holds is not None for result in self)
        return all(self) and not (is_check and self.empty)

    def to_list(self) -> list[dict[str, Any]]:
        """The JSON objects."""
        return [result.to_dict() for result in self]

    def _repr_html_(self) -> str:
        return str(_notebook().as_html(self))
