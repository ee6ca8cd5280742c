"""What an answer says beside its numbers: whom it is about, what it assumes, and where its theorem comes from."""

from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple

from pacbound.errors import fixed


class Checked(Enum):
    """What a formula has been held against, the best first."""

    SOURCE = "checked against its source"
    RESTATED = "checked against a restatement only"
    DERIVED = "our own derivation"
    NOT = "not checked against its source"


CHECKED, RESTATED, DERIVED = Checked.SOURCE, Checked.RESTATED, Checked.DERIVED


class Source(NamedTuple):
    text: str
    cite: str  # keys of sources.bib, parted by spaces
    checked: Checked = Checked.NOT

    def together_with(self, other: "Source") -> "Source":
        """Both, as checked as the less checked of the two."""
        weaker = max(self.checked, other.checked, key=list(Checked).index)
        keys = dict.fromkeys([*self.cite.split(), *other.cite.split()])
        return Source(f"{self.text}; {other.text}", " ".join(keys), weaker)


class Eponym(str):
    """A theorem's title that can stand in a sentence, as in "by Hoeffding's inequality"."""


class Measure(NamedTuple):
    """What the empirical risk is called."""

    words: str
    is_own_error: bool = False  # so that the rest is the subject's measured accuracy. A margin error is not
    tex: str = r"\hat{L}"


class Cap(NamedTuple):
    """Something of which the subject of a guarantee has at most so much, such as KL."""

    name: str  # of the option or the detail that says how much
    words: str
    tex: str  # with <is> in place of the relation and the value
    meaning: str = ""  # of any other symbol in `tex`
    is_allowance: bool = False  # the theorem sets it, so it is rounded down: a smaller one is allowed too


class Subject(NamedTuple):
    """Whom a guarantee is about. In a paper, its letter goes between the noun and the qualifier."""

    noun: str  # "every hypothesis"
    qualifier: str = ""  # "with no training error"
    cap: Cap | None = None
    letter: str = "h"
    built: str = ""  # in LaTeX, if the subject is built from what was measured, as a vote is from a posterior

    def __str__(self) -> str:
        return f"{self.noun} {self.qualifier}".rstrip()


class Phrase(NamedTuple):
    """A sentence with numbers for its {} places. Any of them may be an array, so they are written in late."""

    template: str
    shown: tuple[Any, ...] = ()
    where: Any = True  # whether it is said; with arrays, of which elements
    digits: int = 10

    @property
    def varies(self) -> bool:
        """Whether it differs from one element of an array to the next."""
        return any(getattr(x, "ndim", 0) for x in (self.where, *self.shown))

    def text(self, index: int | None = None) -> str:
        return self.template.format(*[self._spelt(x, index) for x in self.shown]) if self.shown else self.template

    def _spelt(self, value: Any, index: int | None) -> str:
        if getattr(value, "ndim", 0):
            if index is None:
                return "the value given"
            value = value.flat[index]
        if isinstance(value, str):
            return value
        return f"{int(value):,}" if value % 1 == 0 and abs(value) < 2e18 else f"{value:.{self.digits}g}"


def phrase(template: str, *shown: object) -> Phrase:
    return Phrase(template, shown)


class Notes(NamedTuple):
    """A command, a theorem, an option or a term may each have some. An answer has all of them, by `then`."""

    # The wording
    assumes: tuple[str | Phrase, ...] = ()
    waives: tuple[str, ...] = ()  # assumptions of others that no longer apply
    warns: tuple[Phrase, ...] = ()  # only what cannot make an answer optimistic. A doubt is a refusal
    sampling: str = ""  # how the examples were drawn, if not i.i.d.
    items: str = ""  # what n counts, if not examples
    subject: Subject | None = None
    measure: Measure | None = None
    scope: str = ""  # a phrase that widens the statement
    sources: tuple[Source, ...] = ()  # to cite beside the theorem's
    in_paper: tuple[str, ...] = ()  # sentences of LaTeX, which follow those on the inputs
    details: Mapping[str, Any] = {}  # for the JSON

    # What the solver must check or know
    zero_one: str = ""  # if something holds for the 0-1 loss only, what to call it
    labels: int | None = None  # the most labels that it allows for
    stride: float = 0  # if the bound may rise with n, the widest ratio at which to check larger n
    even_only: bool = False  # it is monotone along even n alone
    saw_tooth_up_to: Any = None  # if it moves in whole errors, and so is not monotone at a fixed rate: the largest n
    ceiling: Any = None  # a float that the risk is exactly known not to exceed
    vacuous: Any = None  # where it says nothing, whatever its number
    error_of_draws: Any = None  # if random draws estimated the empirical risk, what they add to it at any n

    def then(self, *later: "Notes") -> "Notes":
        """All together. Lists and details are joined, and where two say one thing, the later holds."""
        together: dict[str, Any] = {}
        for notes in (self, *later):
            for name, said, default in zip(self._fields, notes, NO_NOTES, strict=True):
                if said is default:
                    continue
                if name in together and default in ((), {}):
                    together[name] = together[name] + said if default == () else together[name] | said
                else:
                    together[name] = said
        return Notes(**together)


NO_NOTES = Notes()


class Noted:
    """What a term or a theorem returns if it has more to say than its value. The keywords are those of `Notes`."""

    def __init__(self, value: Any, text: str = "", **notes: Any) -> None:
        self.value = value
        self.text = text  # its line in the working, if that depends on the question
        self.notes = Notes(**notes) if notes else None


INDEPENDENT = "the examples are i.i.d."
SOME_PERFECT = "some hypothesis has no error"
CLASS_IN_ADVANCE = fixed("the class")
TRAINING_ERROR = Cap("allowed_emp", "training error", r"training error $\hat{L}(h) <is>$", is_allowance=True)
NO_TRAINING_ERROR = Subject("every hypothesis", "with no training error")
