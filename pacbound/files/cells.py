"""A column of cells, and what they mean. It is the same whichever format the cells came from."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from pacbound.files import names

TRUTH = {
    **dict.fromkeys(["true", "wahr", "vrai", "verdadero"], 1.0),
    **dict.fromkeys(["false", "falsch", "faux", "falso"], 0.0),
}
YES_OR_NO = {"yes": 1.0, "no": 0.0}
PASS_OR_FAIL = {"pass": 1.0, "passed": 1.0, "fail": 0.0, "failed": 0.0}
GRADES = {"c": 1.0, "i": 0.0, "p": 0.5, "n": 0.0}  # correct, incorrect, partly right, and no answer
# The last are a spreadsheet's errors. NA is not among them, since it may be a label.
MISSING = re.compile(r"(?i:|[-+]?nan|<na>|#n/a)|#[A-Z/0]+[!?]")
NUMBER = re.compile(r"([-+]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]+)(?:e[-+]?[0-9]+)?|[-+]?inf(?:inity)?)\s*(%?)")
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")  # or a decimal, with the other mark
LEADING_ZERO = re.compile(r"[-+]?0[0-9]")
EXACT = 2**53  # whole numbers from here on are not all floats
FEW = 1000  # distinct cells, up to which each is looked at in Python


@dataclass(frozen=True, eq=False)
class Column:
    """`cells` is an array of numbers, of UTF-8 bytes, or of strings. A missing cell is NaN or empty.

    Most columns hold few different values, so each value is worked on once, and `codes` spreads the result to the rows.
    """

    name: str  # empty if it has none
    cells: Any
    quoted: bool = False  # its format says that it is text
    is_index: bool = False
    is_nested: bool = False  # its name is a dotted path
    is_raw: bool = False  # some cells are lists or objects. `nested` leaves no such column in a table
    was_raw: bool = False  # it holds the text of such cells
    fault: str = ""  # why its cells are not known. That matters only if it is used

    @classmethod
    def of(cls, name: str, data: Any, **marks: Any) -> "Column":
        """From a list or an array of any type."""
        if isinstance(data, np.ndarray):
            if data.dtype.kind in "biuf":
                return cls(name, data, **marks)
            data = (data.astype("datetime64[us]") if data.dtype.kind == "M" else data).tolist()
        kinds = set(map(type, data))
        if kinds & {tuple, np.ndarray}:
            return cls.of(name, [_listed(cell) for cell in data], **marks)
        if kinds <= {float} or kinds == {bool} or (kinds == {int} and max(map(abs, data)) < EXACT):
            return cls(name, np.array(data), **marks)
        if any(issubclass(kind, list | Mapping) for kind in kinds):
            return cls(name, np.fromiter(data, object), is_raw=True, **marks)
        texts = [cell.strip() for cell in data] if kinds == {str} else list(map(spelt, data))
        return cls(name, np.array(texts, object), quoted=any(issubclass(kind, str) for kind in kinds), **marks)

    def take(self, rows: Any) -> "Column":
        return replace(self, cells=self.cells[rows])

    @property
    def last_name(self) -> str:
        """Of a dotted path, only the last part speaks."""
        return self.name.rpartition(".")[2] if self.is_nested else self.name

    @property
    def role(self) -> names.Role | None:
        return names.Role.ID if self.is_index else names.role(self.last_name)

    @property
    def holds_numbers(self) -> bool:
        return self.cells.dtype.kind in "biuf"

    @cached_property
    def _distinct(self) -> tuple[Any, Any]:
        return distinct(self.cells)

    @property
    def values(self) -> Any:
        """The different cells."""
        return self._distinct[0]

    @property
    def codes(self) -> Any:
        """Each row's place among the values."""
        return self._distinct[1]

    @property
    def seems_all_different(self) -> bool:
        return len(self.cells) > FEW and len(set(self.cells[:FEW].tolist())) == FEW

    @cached_property
    def count(self) -> int:
        """How many different cells there are. Ids are seen to be all different without the work of numbering them."""
        if self.cells.dtype.kind == "S" and self.seems_all_different:
            ordered = np.sort(_fingerprints(self.cells))
            if (ordered[1:] != ordered[:-1]).all():
                return len(ordered)
        return len(self.values)

    @cached_property
    def texts(self) -> list[str]:
        """The values, as they were typed."""
        return list(map(spelt, self.values.tolist()))

    def text(self, row: int) -> str:
        return spelt(self.cells[row])

    def spread(self, of_values: Any) -> Any:
        """From something for each value, to the same for each row."""
        return np.asarray(of_values)[self.codes]

    @cached_property
    def missing(self) -> Any:
        if self.holds_numbers:
            return np.isnan(self.cells)
        return self.spread([bool(MISSING.fullmatch(text)) for text in self.texts])

    @cached_property
    def numbers_of_values(self) -> Any:
        values = self.values
        if self.holds_numbers:
            return values.astype(float)
        if values.dtype.kind == "S" and len(values) > FEW and b"_" not in values.tobytes():  # Python reads 1_0 as 10
            with suppress(ValueError):
                return values.astype(float)
        decimal_commas = any(
            "," in text and NUMBER.fullmatch(text) and not THOUSANDS.fullmatch(text) for text in self.texts
        )
        other_mark = "." if decimal_commas else ","
        return np.array([math.nan if other_mark in x and THOUSANDS.fullmatch(x) else number(x) for x in self.texts])

    @cached_property
    def numbers(self) -> Any:
        """Floats, with NaN for a cell that is missing, is a word, or has two readings. True is 1."""
        return self.cells.astype(float, copy=False) if self.holds_numbers else self.spread(self.numbers_of_values)

    @property
    def has_fractions(self) -> bool:
        return bool((self.numbers_of_values % 1 > 0).any())

    @property
    def counts_up(self) -> bool:
        return bool((np.diff(self.numbers) == 1).all())

    @cached_property
    def verdicts(self) -> dict[str, float]:
        """What its words are worth, if most of its cells are pass and fail, or C and I."""
        start = [] if self.holds_numbers else [spelt(cell).lower() for cell in self.cells[:FEW]]
        said = [word for word in start if not MISSING.fullmatch(word)]
        worth = PASS_OR_FAIL if {"c", "i"}.isdisjoint(said) else GRADES
        return worth if sum(word in worth for word in said) > 0.9 * len(said) else {}

    @cached_property
    def outcomes(self) -> Any:
        """The numbers, with verdicts and with yes and no as what they are worth."""
        if self.holds_numbers or not np.isnan(self.numbers_of_values).any():
            return self.numbers
        worth = self.verdicts | YES_OR_NO
        return self.spread(
            [worth.get(text.lower(), x) for text, x in zip(self.texts, self.numbers_of_values, strict=True)]
        )

    @property
    def is_true_or_false(self) -> bool:
        return self.cells.dtype == bool or (not self.holds_numbers and self.text(0).lower() in TRUTH | YES_OR_NO)

    @cached_property
    def is_text(self) -> bool:
        """Whether it holds a word, a leading zero, or one number in two spellings. Text is compared as typed."""
        if self.holds_numbers:
            return self.cells.dtype.kind in "iu" and bool((abs(self.values.astype(float)) >= EXACT).any())
        spellings = {
            text.lower(): x
            for text, x in zip(self.texts, self.numbers_of_values, strict=True)
            if not MISSING.fullmatch(text)
        }
        numbers = np.array(list(spellings.values()))
        is_odd = self.quoted or not (abs(numbers) < EXACT).all() or any(map(LEADING_ZERO.match, spellings))
        return is_odd or len(np.unique(numbers)) < len(numbers)

    def group_names(self) -> list[str]:
        """A name for each value: as typed for text, and for a whole number without its .0."""
        return self.texts if self.is_text else [text.removesuffix(".0") for text in self.texts]


def _listed(cell: Any) -> Any:
    return cell.tolist() if isinstance(cell, np.ndarray) else list(cell) if isinstance(cell, tuple) else cell


def number(text: str) -> float:
    """NaN if it is none."""
    plain = text.lower().replace("−", "-").removeprefix("'")
    if match := NUMBER.fullmatch(plain):
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    return TRUTH.get(plain, math.nan)


def spelt(cell: Any) -> str:
    """A cell as pandas would write it in a CSV."""
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "backslashreplace").strip()
    if isinstance(cell, Decimal | Fraction):
        return str(int(cell) if math.isfinite(cell) and cell == int(cell) else float(cell))
    text = "" if cell is None else str(cell).strip()
    if isinstance(cell, str):
        return text
    return "" if text in ("nan", "<NA>", "NaT") else text.removesuffix(" 00:00:00")


def distinct(cells: Any) -> tuple[Any, Any]:
    """The different cells, and each cell's place among them."""
    if cells.dtype == object:
        places: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(places.__getitem__, cells), np.intp, len(cells))
        return np.array(list(places), object), codes
    if cells.dtype.kind != "S":
        return _distinct_numbers(cells)
    keys, codes = _distinct_numbers(_fingerprints(cells))
    values = np.empty(len(keys), cells.dtype)
    values[codes] = cells
    if cells.itemsize > 8 and (values[codes] != cells).any():  # two of them share a fingerprint
        return np.unique(cells, return_inverse=True)
    return values, codes


def _distinct_numbers(cells: Any) -> tuple[Any, Any]:
    """Looking each cell up among a few values is several times as fast as sorting the rows."""
    if len(np.unique(cells[: 10 * FEW])) > FEW:
        return np.unique(cells, return_inverse=True)
    ordered = np.sort(cells)
    values = np.unique(ordered[np.append(True, ordered[1:] != ordered[:-1])])  # of the NaNs, this keeps one
    return values, np.searchsorted(values, cells)


def _fingerprints(cells: Any) -> Any:
    """A whole number for each string of bytes, since numbers sort far faster. Up to 8 bytes, it is the string."""
    words = np.ascontiguousarray(cells, f"S{-(-cells.itemsize // 8) * 8}").view(np.uint64).reshape(len(cells), -1)
    mixed = words[:, 0]
    for word in words.T[1:]:
        mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15) + word
    return mixed


def shared_codes(columns: Sequence[Column]) -> list[Any]:
    """Each column's rows as codes that are equal where the cells are: as numbers, unless one of them is text."""
    if all(column.cells.dtype.kind == "S" and column.seems_all_different for column in columns):
        codes = _coded([column.cells for column in columns])
        if all(np.array_equal(np.bincount(each), np.bincount(codes[0])) for each in codes):
            return codes  # they hold the very same spellings, as two files' ids do, so it matters not what those mean
    if any(column.is_text for column in columns):
        codes = _coded([np.array(column.texts, object) for column in columns])
    else:
        codes = _coded([column.numbers_of_values for column in columns])
    return [column.spread(each) for column, each in zip(columns, codes, strict=True)]


def _coded(arrays: Sequence[Any]) -> list[Any]:
    """The arrays' cells, as places among the different cells of all of them."""
    return np.split(distinct(np.concatenate(arrays))[1], np.cumsum(list(map(len, arrays)))[:-1])


def outcomes_of(columns: Sequence[Column]) -> Any:
    """Their outcomes as a matrix. Many columns of one type are parsed as one, which keeps a wide table quick."""
    if len(columns) > 20 and len({column.cells.dtype for column in columns}) == 1:
        together = Column("", np.concatenate([column.cells for column in columns]))
        return together.outcomes.reshape(len(columns), -1).T
    return columns[0].outcomes[:, None] if len(columns) == 1 else np.array([column.outcomes for column in columns]).T
