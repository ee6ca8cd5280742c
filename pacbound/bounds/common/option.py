"""One declaration that is a flag, a Python keyword, a line of help and a parameter of the theorems."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from pacbound.bounds.common.notes import Notes
from pacbound.bounds.common.term import Term
from pacbound.errors import RefusalError, flag
from pacbound.exact import MAX_NATS, Rational
from pacbound.numerics.real import MAX_N


class Range(NamedTuple):
    """The numbers that an option accepts. If `logged`, the ends are those of the number's logarithm."""

    text: str
    low: Rational | float
    high: Rational | float
    whole: bool = False
    logged: bool = False  # it may lie beyond the range of floats, so a theorem gets its logarithm
    complement: bool = False  # a theorem gets 1 minus the number. If `logged` too, the ends are for that
    per_bit: Rational = 0  # if a size such as 2MB may be given, what a bit counts for
    any_sign_or_size: bool = False  # for a single number. The ends then bound only arrays and searches


NEAREST = Fraction(1, 10**12)  # how close an input may come to a pole of a formula
LN_2 = Fraction(6931471805599453094172322, 10**25)  # rounded up

POSITIVE = Range("a positive number, from 1e-30 to 1e18", Fraction(1, 10**30), MAX_N)
TARGET = Range("a positive number up to 1e18, such as 0.05 or 5%", Fraction(1, 10**300), MAX_N)
NON_NEGATIVE = Range("a number from 0 to 1e18", 0, MAX_N)
NATS = Range("a number of nats from 0 to 1e12", 0, MAX_NATS, per_bit=LN_2)
SHARE = Range("a share from 0 to 1, such as 0.95 or 95%", 0, 1)
RELIABILITY = Range("a probability above 0.5, up to 1", Fraction(1, 2) + NEAREST, 1)
POWER = Range("a probability from 0.5 up to 1, such as 90%", Fraction(1, 2), 1 - NEAREST)
SIZE = Range("a whole number from 1 to 1e18", 1, MAX_N, whole=True)
COUNT = Range("a whole number from 0 to 1e18", 0, MAX_N, whole=True)
DIMENSION = Range("a whole number from 1 to 1e15", 1, 10**15, whole=True)
MANY = Range("a whole number from 1 to e^1e12, such as 1024 or 2^100", 0, MAX_NATS, whole=True, logged=True)
CHANCE = Range("a probability from e^-1e12 to 1/2, such as 0.05 or 5%", -MAX_NATS, -math.log(2), logged=True)


class Takes(Enum):
    """What an option takes, if not a number in a `Range` or one of a tuple of words."""

    FLAG = "on, or the same as not given"
    SWITCH = "on, off with --no-NAME, or left to the file"
    TEXT = "a text"
    TEXTS = "a text, and it may be repeated"
    CLASS = "a class description"
    FILE = "a path, or in Python the data itself"


class Cost(NamedTuple):
    """What a freedom adds to a bound, such as that of trying several models.

    The solver pays it before the theorem runs. A theorem lists the costs that it holds for, and any other is refused.
    """

    nats: Term | None = None  # is added to t
    correction: Term | None = None  # is added to the empirical risk
    factor: Term | None = None  # multiplies the bound on the true risk
    ways: str = ""  # if it splits δ evenly, among what: "{} attempts", with the option's value as typed
    before_draws: bool = False  # the choice is final before any Monte Carlo draws, so their part of δ is not split


@dataclass(frozen=True, eq=False)
class Option:
    """Only the first three fields are needed. Two options are equal only if they are the same one."""

    name: str  # its key in `inputs` and in batches
    takes: Range | Takes | tuple[str, ...]
    help: str
    symbol: str = ""  # these two stand beside its value in a table
    label: str = ""

    # How it is typed
    python_name: str = ""  # if its own name is one of Python's words
    aliases: tuple[str, ...] = ()
    shorthands: Mapping[str, str] = field(default_factory=dict)  # flags that each stand for one of its values
    words: tuple[str, ...] = ()  # that may stand in place of a number
    default: object = None  # as it would be typed
    common: bool = False  # most users need it, so the short help shows it

    # What it means
    slot: str = ""  # options of one slot say one thing in different ways, so at most one may be given
    cost: Cost | None = None
    binding: bool = False  # it is part of the question, so --compare never drops it. Nor does it drop a cost
    units: int = 0  # the power of the loss's unit that it is in
    solvable: bool = False  # --solve can find its largest value
    makes_groups: bool = False  # it parts a file's rows into groups, and asks the question of each
    may_be_rounded: bool = False  # it gives as a share what is really a count of errors
    gate: bool = False  # it makes the answer a verdict, which sets the exit code
    needs: tuple[str, ...] = ()  # for an option of files: it has an effect only beside one of these
    picked_beside: tuple[str, ...] = ()  # with one of these files, a sweep of it offers a choice, and so splits δ

    # How it is spoken of
    notes: Notes | None = None  # of every answer that uses it
    goes_by_symbol: bool = False  # in a heading or a sentence, since its name only spells that symbol
    wanted: str = ""  # how to ask for it when it is missing
    goes_with: str = ""  # when it has an effect, if it does not always
    otherwise: str = ""  # what a value out of range may have been meant for
    in_paper: str = ""  # a sentence of LaTeX. <is> stands for a relation and the value, <value> for the value alone

    @cached_property
    def flag(self) -> str:
        return flag(self.name)

    @cached_property
    def keyword(self) -> str:
        return self.python_name or self.name

    @cached_property
    def range(self) -> Range | None:
        return self.takes if isinstance(self.takes, Range) else None

    @cached_property
    def ends(self) -> tuple[float, float]:
        """Those of its range, as floats."""
        assert self.range
        return float(self.range.low), float(self.range.high)

    @property
    def choices(self) -> tuple[str, ...]:
        return () if isinstance(self.takes, Range | Takes) else self.takes

    @property
    def is_flag(self) -> bool:
        return self.takes in (Takes.FLAG, Takes.SWITCH)

    @property
    def repeats(self) -> bool:
        """Whether it may be given several times. A repeated number is a sweep."""
        return self.range is not None or self.takes is Takes.TEXTS

    def missing(self) -> RefusalError:
        wanted = self.wanted or f"{self.flag}, the {self.label}"
        return RefusalError(f"This method needs {wanted}.", lacks=self.name)

    def ignored(self) -> RefusalError:
        if self.cost or (self.binding and not self.goes_with):
            return RefusalError(f"This method cannot take account of {self.flag} here.", ignores=self.name)
        goes_with = f" It goes with {self.goes_with}." if self.goes_with else ""
        return RefusalError(f"{self.flag} has no effect on this method here.{goes_with}", ignores=self.name)
