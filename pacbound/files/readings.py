"""One way to get losses from a table's columns, and the checks on the cells that it reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pacbound.errors import printable, quoted
from pacbound.files.cells import Column, shared_codes
from pacbound.files.names import Role
from pacbound.files.rows import Condition
from pacbound.files.said import Said
from pacbound.files.table import Table

WORDING = {
    Role.LOSS: "{}, as the loss",
    Role.RIGHT: "{}, where higher is better",
    Role.PREDICTION: "{} compared with {}",
    Role.PROBABILITY: "{} at a threshold, compared with {}",
}
EVERY_EXAMPLE = "Every example counts: fill it in"


@dataclass(frozen=True, eq=False)
class Reading:
    """Each of the columns is a model's, unless they are those of --success."""

    table: Table
    said: Said
    role: Role  # what the columns are taken for: one of those in WORDING
    columns: Sequence[Column]
    label: Column | None = None

    @property
    def used(self) -> list[Column]:
        return [self.label, *self.columns] if self.label else list(self.columns)

    @property
    def described(self) -> str:
        if self.said.success:
            return f"a success where {printable(' and '.join(self.said.success))}"
        return WORDING[self.role].format(
            self.table.listing(self.columns, 3), self.label and self.table.name(self.label)
        )

    @cached_property
    def losses(self) -> Any:
        """The matrix of examples × models."""
        table, said = self.table, self.said
        if said.success:
            for column in self.columns:
                table.present(column, EVERY_EXAMPLE)
            met = [Condition.parse(text, "--success").met(table, "--success") for text in said.success]
            return 1.0 - np.logical_and.reduce(met)[:, None]
        if self.label is None:
            values = self._in_range(said.loss_range)
            return values if self.role is Role.LOSS else said.loss_range - values
        label = table.present(table.single(self.label))
        if self.role is Role.PREDICTION:
            return np.array([self._mistakes(label, column) for column in self.columns], float).T
        chances = self._in_range(1)
        if self.columns[0].cells.dtype == np.float32:  # the threshold is compared as the model would compare it
            chances = chances.astype(np.float32)
        return 1.0 * ((chances >= said.threshold) != is_positive(table, label)[:, None])

    def _mistakes(self, label: Column, prediction: Column) -> Any:
        """Probabilities would all differ from whole labels, as would words from numbers, so they are refused."""
        self.table.present(self.table.single(prediction), EVERY_EXAMPLE)
        are_numbers = not (label.is_text or prediction.is_text)
        if are_numbers and prediction.has_fractions and not label.has_fractions:
            raise self.table.error(
                f"{self.table.cell(prediction, (prediction.numbers % 1 != 0).argmax())} is a fraction, and the labels "
                "are whole. For probabilities, give --threshold 0.5, or the one that you fixed in advance"
            )
        codes = shared_codes([label, prediction])
        if label.is_text != prediction.is_text and not np.isin(*codes).any():
            raise self.table.error(
                f"no prediction, such as {quoted(prediction.text(0))}, is written as any label is, such as "
                f"{quoted(label.text(0))}. Write them alike"
            )
        return np.not_equal(*codes)

    def _in_range(self, R: float) -> Any:
        values = self.table.numbers(self.columns)
        largest = values.max()
        if values.min() < 0 or largest > R:
            row, place = np.argwhere((values < 0) | (values > R))[0]
            cell = f"{self.table.cell(self.columns[place], row)} is {values[row, place]:g}"
            if values[row, place] < 0 or self.role is Role.PROBABILITY:
                raise self.table.error(f"{cell}, and must be at least 0 and at most {R:g}")
            raise self.table.error(
                f"{cell}, above the loss range {R:g}. Clip it, or give --loss-range a bound that was known before "
                "seeing the data: the largest value seen is not one"
            )
        if largest == R and R % 1 and (values == R).sum() == 1:
            raise self.table.error(
                f"--loss-range {R:g} is the largest value seen, and must bound every one that could occur. "
                "If it was known to do so in advance, give a slightly larger one"
            )
        return values


def is_positive(table: Table, label: Column) -> Any:
    """For labels that are 0 and 1, or ±1."""
    values = table.numbers([label])[:, 0]
    if not (np.isin(values, (0, 1)).all() or np.isin(values, (-1, 1)).all()):
        raise table.error(f"{table.name(label)} must hold two labels: 0 and 1, or −1 and 1")
    return values > 0
