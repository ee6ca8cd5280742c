"""A table: its columns, how they are found by name, and how a message points at a cell."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pacbound.errors import InputError, printable, quoted, suggestion
from pacbound.files.cells import MISSING, THOUSANDS, Column, outcomes_of
from pacbound.files.names import INDEX, Role, plain
from pacbound.files.source import Source

LARGEST = 1e150  # a cell's square is still a float
NO_ROW_PER_EXAMPLE = "Give the counts instead, as --n and --errors"


@dataclass(frozen=True, eq=False)
class Table:
    source: Source
    columns: Sequence[Column]
    lines: Any = None  # of each of the file's rows, if it has lines
    kept: Any = None  # the file's rows that these are, if they are not all of them in order
    either_way: bool = False  # the format does not say which side holds the examples

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def take(self, rows: Any) -> "Table":
        """Those rows, given by a mask or by their places."""
        kept = np.arange(len(self)) if self.kept is None else self.kept
        return replace(self, columns=[column.take(rows) for column in self.columns], kept=kept[rows])

    def error(self, cause: str) -> InputError:
        return self.source.error(cause)

    # Columns

    def with_role(self, *roles: Role) -> list[Column]:
        """Those whose names say so. A nested field speaks only if --column names it."""
        return [column for column in self.columns if column.role in roles and not column.is_nested]

    def matching(self, name: str) -> list[Column]:
        """The columns of that name; or else of that name in another letter case; or else whose path ends in it."""
        name = name.strip()
        return (
            [column for column in self.columns if column.name == name]
            or [column for column in self.columns if plain(column.name) == plain(name) != ""]
            or [column for column in self.columns if column.is_nested and column.name.endswith(f".{name}")]
            or [column for column in self.columns if column.is_index and not column.name and name == "index"][:1]
        )

    def named_by(self, names: Iterable[str]) -> list[Column]:
        """The columns that match any of those names."""
        return [column for name in names for column in self.matching(name)]

    def find(self, name: str, flag: str) -> Column:
        """The column that an option names, or numbers from 1."""
        found = self.matching(name)
        counted = self._counted()
        if not found and name.strip().isdecimal() and len(name) < 9 and 1 <= int(name) <= len(counted):
            found = [counted[int(name) - 1]]
        if not found:
            known = [printable(column.name) for column in self.columns[:1000] if column.name]
            choice = suggestion(name, known, f"It has {self.listing(self.columns, 12)}.")
            raise self.error(f"there is no column {quoted(name)}, for {flag}. {choice}")
        if len(found) > 1:
            raise self.error(f"two columns are named {quoted(name)}. Give {flag} a whole path, or a number from 1")
        return self.usable(found[0])

    def find_one_or_two(self, text: str) -> list[Column]:
        """What --column names: one column, or a label and a prediction."""
        named = [text] if any(column.name == text for column in self.columns) else text.split(",")
        columns = [self.find(name, "--column") for name in named]
        if len(columns) > 2 or len(set(columns)) < len(columns):
            raise self.error("--column takes one column, or two different ones: LABEL,PREDICTION")
        return columns

    def usable(self, column: Column) -> Column:
        if column.fault:
            raise self.error(f"{self.name(column)} {column.fault}")
        return column

    def single(self, column: Column) -> Column:
        """The column, if each of its cells is one value that can be compared."""
        if column.was_raw:
            raise self.error(
                f"{self.name(column)} holds lists or objects, which are not compared whole. For a row per item, name "
                "it in --column, as in --column LABEL,PREDICTION. Else save one value in each cell"
            )
        return column

    def _counted(self) -> list[Column]:
        """An index has no number, since some formats do not store it as a column."""
        return [column for column in self.columns if not column.is_index]

    def name(self, column: Column) -> str:
        """For a message."""
        if column.name or column.is_index:
            return printable(column.name, 60) or "the index"
        return f"column {self._counted().index(column) + 1}"

    def typed(self, column: Column) -> str:
        """What to type for it, before any quoting."""
        if column.is_index and not column.name:
            return "index"
        is_alone = column.name and len(self.matching(column.name)) == 1
        return column.name if is_alone else str(self._counted().index(column) + 1)

    def option(self, flag: str, *columns: Column) -> str:
        """An option that names those columns, ready to be pasted into a shell."""
        return f"{flag} {shlex.quote(','.join(map(self.typed, columns)))}"

    def listing(self, columns: Sequence[Column], most: int = 4) -> str:
        return some(columns, most, self.name)

    # Cells

    def place(self, row: Any) -> str:
        """Its number among the file's rows, and the line that it begins on."""
        row = int(row if self.kept is None else self.kept[row])
        return f"row {row + 1}" + ("" if self.lines is None else f" (line {self.lines[row]})")

    def cell(self, column: Column, row: Any) -> str:
        return f"{self.place(row)} of {self.name(column)}"

    def present(self, column: Column, mend: str = "Fill it in") -> Column:
        """The column, if none of its cells is missing."""
        if self.usable(column).missing.any():
            raise self.error(f"{self._about_cell(column, int(column.missing.argmax()))}. {mend}")
        return column

    def numbers(self, columns: Sequence[Column]) -> Any:
        """A matrix of those columns, if every cell is a finite number, a verdict, or true or false."""
        matrix = outcomes_of([self.usable(column) for column in columns])
        if not (matrix.min() > -LARGEST and matrix.max() < LARGEST):
            row, place = np.argwhere(~(abs(matrix) < LARGEST))[0]
            mend = "Every example counts: give a failed one the worst value, and delete a row that is no example"
            is_ambiguous = THOUSANDS.fullmatch(columns[place].text(row))
            raise self.error(
                f"{self._about_cell(columns[place], row)}. {'Write it as 1234 or 1.2340' if is_ambiguous else mend}"
            )
        return matrix

    def _about_cell(self, column: Column, row: int) -> str:
        text, first = column.text(row), self.columns[0].text(row)
        cell = self.cell(column, row)
        if THOUSANDS.fullmatch(text):
            return f"{cell} is {text}, which could hold thousands or a decimal"
        if MISSING.fullmatch(text) or text.lower() in ("na", "none", "null"):
            return f"{cell} is blank or NaN" + (f", beside {quoted(first)}" if first != text and first else "")
        return f"{cell} is {quoted(text)}, {'too large' if abs(column.numbers[row]) > 0 else 'not a number'}"


def some(things: Sequence[Any], most: int, name: Callable[[Any], str] = str) -> str:
    """The first few of a list, and how many more there are."""
    return ", ".join(map(name, things[:most])) + (f" and {len(things) - most:,} more" if len(things) > most else "")


def with_own_names(columns: Sequence[Column]) -> list[Column]:
    """Without those that pandas makes up for what has none: 0, 1, … for columns, and `level_0` for an index."""
    names = [column.name for column in columns if not column.is_index]
    are_made_up = names == list(map(str, range(len(names))))
    return [
        replace(x, name="") if (INDEX.fullmatch(plain(x.name)) if x.is_index else are_made_up) else x for x in columns
    ]
