"""What the formats for people lay out, whatever the command: a table, the lines beneath it, and any working."""

from collections.abc import Sequence
from typing import NamedTuple, TextIO

from pacbound.numerics.rounding import DIGITS
from pacbound.results import GROUP

Rows = Sequence[Sequence[str]]
Section = tuple[str, Rows]  # a heading, and the lines beneath it
Cells = dict[str, str]  # a row of a table, by heading
LAST = {"holds": 1, "gate": 1, "proof": 2, "by": 3, "note": 3}  # the columns that stand last, in this order
WARNING = "yellow"  # the style of a note that warns
NO_ANSWER, STAR = "–", "*"  # a star marks a vacuous bound


class View(NamedTuple):
    """How the answers were asked for, and for whom."""

    digits: int | None = None
    several: bool = False
    swept: tuple[str, ...] = ()
    compared: bool = False
    paper: bool = False  # theorems go by their names, not by what is typed after --method
    carried: tuple[str, ...] = ()  # in a batch: the columns that are no options
    screen: TextIO | None = None  # the stream whose width, colours and encoding a table is to suit

    @property
    def grouped(self) -> bool:
        """Whether the answers are for the groups of one file, and hold together."""
        return GROUP in self.swept

    @property
    def is_batch(self) -> bool:
        """Whether the answers may be to unlike questions."""
        return self.several and not (self.swept or self.compared)

    @property
    def places(self) -> int:
        """The digits for a format that people read."""
        return self.digits or DIGITS


class Note(NamedTuple):
    text: str
    style: str = ""
    legend: bool = False  # the table cannot be read without it, so in LaTeX it is typeset and is no comment


STARRED = Note(f"{STAR} marks a vacuous bound.", WARNING, legend=True)


class Report(NamedTuple):
    title: str = ""
    headings: Sequence[str] = ()
    rows: Rows = ()
    notes: Sequence[Note] = ()
    sections: Sequence[Section] = ()
    keys: int = 0  # of a two-way table: the leading columns, which are repeated if it must be split
    answer_first: bool = False  # each row is a label, a symbol and a value, and the first is the answer


def tabulated(rows: Sequence[Cells], blank: str = "") -> Report:
    """A column for each heading that some row fills, in the order of the fullest row."""
    shapes = sorted(dict.fromkeys(map(tuple, rows)), key=len, reverse=True)
    names = sorted(dict.fromkeys(name for shape in shapes for name in shape), key=lambda name: LAST.get(name, 0))
    headings = [name for name in names if any(row.get(name) for row in rows)]
    return Report(headings=headings, rows=[[row.get(name, blank) for name in headings] for row in rows])
