"""A theorem is a function that returns ε, with what is needed to state it and to cite it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

from pacbound.bounds.common.notes import NO_NOTES, Notes, Source
from pacbound.bounds.common.option import Option
from pacbound.bounds.common.term import Term, term

# A theorem gets these only through its `Sample`, in which the loss is scaled and every cost is paid.
WITHHELD = {"delta", "confidence", "log_delta", "tried", "emp", "errors", "accuracy", "estimate", "loss_range", "R",
            "given", "files"}


class Kind(StrEnum):
    """What ε measures."""

    ERROR = "error"  # some hypothesis has no error, and the learner's true risk is at most ε
    EXCESS = "excess"  # ERM's true risk is at most the best in the class + ε
    GAP = "gap"  # true risk is at most empirical risk + ε
    CHANGE = "change"  # one model's true risk is at most another's + ε


ERROR, EXCESS, GAP, CHANGE = Kind


class Book(NamedTuple):
    """The textbooks that print a theorem, and the options that give their form of it."""

    names: str
    options: Mapping[str, Any] = {}


@dataclass(frozen=True, slots=True, eq=False)
class Theorem:
    """It holds for the 0-1 loss, at one n that is fixed in advance, unless `holds_for` says more."""

    name: str  # what follows --method
    kind: Kind
    formula: str  # as it is printed, for a loss in [0, 1]
    title: str
    source: Source
    eps: Term

    # On what terms it holds
    holds_for: tuple[Option, ...] = ()  # GRADED losses, and each cost but --tried, which every theorem pays
    pays_itself: tuple[Option, ...] = ()  # costs that its own formula covers, so that the solver adds nothing
    notes: Notes = NO_NOTES
    when: str = ""  # for a special form of a theorem: the option, or the slot, that calls for it
    error_free: bool = False  # it needs an empirical risk of 0, as every theorem of the kind ERROR does
    is_limit: bool = False  # it claims that no guarantee of its kind can have a smaller ε, and so is rounded down
    traits: tuple[str, ...] = ()  # what the reading of files, or `need`, must know of it

    # How it is solved
    chooses_by: Term | None = None  # what its free parameter minimises, if that may not be ε
    concave: bool = False  # its ε is concave in q, which lets a proof cover every q by chords
    plans: bool = False  # it finds the n of a study that has the power in its `details`
    planner: Term | None = None  # gives n directly, in place of a search

    # How it stands beside the others
    event: str = ""  # theorems that relax the same event can be chosen among after seeing the data, for free
    never_suggested: bool = False  # it is about another thing than its neighbours, so advice never swaps it with one
    textbook: bool = False  # it is the statement that the lectures give
    books: tuple[Book, ...] = ()
    typed: str = ""  # a user's own formula, as it was typed
    typeset: str = ""  # and in LaTeX

    @property
    def limits_training_error(self) -> bool:
        """Whether it needs an empirical risk of 0, or at most its own allowance. A formula may name it instead."""
        return self.error_free or (self.kind is ERROR and "emp" not in self.eps.parameters)

    def given(self, when: Option | str, formula: str, **changes: Any) -> Callable[[Callable[..., Any]], "Theorem"]:
        """Declare the form that the theorem takes with an option. It is another statement, so it holds for the 0-1
        loss and no cost, unless it says more. Of two forms that both fit, the later is used."""
        changes = {"holds_for": (), "books": ()} | changes
        name = when if isinstance(when, str) else when.name
        return lambda function: replace(self, when=name, formula=formula, eps=_checked(function), **changes)


def theorem(
    name: str, kind: Kind, formula: str, title: str, source: Source, **terms: Any
) -> Callable[[Callable[..., Any]], Theorem]:
    """Declare the function below as a method of this file's command. The keywords are the fields of `Theorem`."""
    return lambda function: Theorem(name, kind, formula, title, source, _checked(function), **terms)


def _checked(function: Callable[..., Any]) -> Term:
    eps = term()(function)
    if raw := WITHHELD.intersection(eps.parameters):
        raise TypeError(f"{eps.name} may not take {raw.pop()}: its Sample has the loss scaled and the costs paid.")
    return eps
