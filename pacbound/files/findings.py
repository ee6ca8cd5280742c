"""What a reader of files is asked, and what it finds. Neither needs numpy, so a question without files loads none."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from pacbound.errors import InputError, flag


@dataclass(frozen=True, eq=False)
class Findings:
    """What one file, or a pair of them, tells a theorem."""

    file: str = ""  # the option that gave it
    read: str = ""  # a sentence on what was read, and how
    options: Mapping[str, Any] = field(default_factory=dict)  # those that it determines. Any also typed must agree
    replaces: Mapping[str, Any] = field(default_factory=dict)  # typed options that it changes. None takes one away
    owed: tuple[str, ...] = ()  # those of the options that a theorem may not ignore
    attempts: int = 1  # how many settings were tried on the data, which --tried must pay for
    details: Mapping[str, Any] = field(default_factory=dict)
    assumptions: tuple[str, ...] = ()
    sampling: str = ""  # the assumption on how the sample was drawn, if it is not one of i.i.d. examples
    rows: tuple[str, ...] = ()  # the conditions on the rows that the answer is about
    graded: bool = False  # some loss is neither 0 nor 1
    labels: int = 0  # how many different labels were seen
    every_loss: Callable[[], Any] | None = None  # gives them scaled to [0, 1], for the theorems that read them all
    accuracy_is: str = ""  # "accuracy", "recall" or "precision", if the answer should speak of that and not of risk


@dataclass(frozen=True, eq=False)
class Asked:
    """The question, as far as the reading of its files depends on it."""

    values: Mapping[str, Any]  # of the options that were given. A file's value is a `Source`
    may_add: Collection[str]  # the command's options that go with those, and that a refusal may offer
    loss_range: float
    traits: Collection[str]  # what the theorem asks of a file, such as how its weights are measured
    looseness: Callable[[Findings], float]  # of the answer, for a file that leaves a parameter to be chosen

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def __getitem__(self, name: str) -> Any:
        """An option's value, or None if it was not given."""
        value = self.values.get(name)
        if getattr(value, "ndim", 0):
            raise InputError(f"{flag(name)} takes one number when a file is read. Loop over it.")
        return value


# Traits of a theorem.
IN_THE_CUBE = "the largest weight is 1"
IN_THE_BALL = "the weights have length 1"
ANY_MARGIN = "the margin may follow the data"
BETA_IN_ADVANCE = "β is fixed before seeing the data"
PAIRS_OF_MEMBERS = "the empirical risk is how often two members of a vote both err"
