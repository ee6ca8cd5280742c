"""Step 2: which rows are kept."""

import math
import operator
from typing import Any, NamedTuple

import numpy as np

from pacbound.errors import InputError, printable, quoted
from pacbound.files.cells import Column, number
from pacbound.files.said import CONDITION, SHEET, Said
from pacbound.files.summaries import refuse_summaries
from pacbound.files.table import Table, some

ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Condition(NamedTuple):
    """As --where, --success and --per take one."""

    column: str
    relation: str
    value: str

    @classmethod
    def parse(cls, text: str, flag: str) -> "Condition":
        match = CONDITION.fullmatch(text.strip())
        if not match:
            raise InputError(f"{flag} {quoted(text)}: write COLUMN=VALUE, or use !=, <, <=, > or >=, in quotes.")
        column, relation, value = match.groups()
        if relation in ORDERINGS and (not math.isfinite(number(value)) or "," in value):
            raise InputError(f"{flag} {quoted(text)}: {relation} takes one number, such as 0.9.")
        return cls(column, relation.replace("==", "="), value)

    def __str__(self) -> str:
        return f"{self.column}{self.relation}{self.value}"

    def met(self, table: Table, flag: str) -> Any:
        """A mask of the rows that meet it."""
        column = table.single(table.find(self.column, flag))
        is_float = column.cells.dtype.kind == "f"  # it is compared in its own type: 0.9 as a float32 is below 0.9
        if self.relation in ORDERINGS:
            numbers = table.numbers([column])[:, 0]
            return ORDERINGS[self.relation](column.cells if is_float else numbers, number(self.value))
        if not self.value:
            equal = column.missing
        elif not column.is_text:
            equal = (column.cells if is_float else column.numbers) == number(self.value)
        elif self.value in column.texts:
            equal = column.spread([text == self.value for text in column.texts])
        else:  # the file may have been saved again in another letter case
            equal = column.spread([text.lower() == self.value.lower() for text in column.texts])
        return equal if self.relation == "=" else ~equal


def kept_by(table: Table, said: Said) -> Any:
    """A mask of the rows that --where keeps. Each condition is put only to the rows that those before it left."""
    of_sheet = f"{SHEET}{said.sheet}" if said.sheet is not None and table.source.format() == "workbook" else None
    conditions = [Condition.parse(text, "--where") for text in said.where if text != of_sheet]
    kept = np.ones(len(table), bool)
    for condition in sorted(conditions, key=lambda each: each.relation in ORDERINGS):
        kept[kept] = condition.met(table if kept.all() else table.take(kept), "--where")
        if not kept.any():
            column = table.find(condition.column, "--where")
            seen = some(column.group_names(), 6, quoted)
            raise table.error(
                f"no row has {printable(' and '.join(map(str, conditions)))}. Its {table.name(column)} is {seen}"
            )
    return kept


def filtered(table: Table, said: Said) -> Table:
    """The rows that --where keeps, unless they are plainly no examples."""
    table = table.take(kept_by(table, said)) if said.where else table
    refuse_summaries(table)
    return table


def rows_by_value(table: Table, column: Column) -> dict[str, Any]:
    """The places of the rows that hold each of a column's values, in the order in which the values are met."""
    column = table.present(column)
    codes = column.codes.astype(np.min_scalar_type(column.count))  # short codes sort in linear time
    groups = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return dict(sorted(zip(column.group_names(), groups, strict=True), key=lambda pair: pair[1][0]))


def split_by_model(table: Table, said: Said) -> dict[str, Table]:
    """The rows of each value of --by, but for those of which --where keeps nothing."""
    kept = kept_by(table, said)
    parts = rows_by_value(table, table.find(said.by or "", "--by"))
    return {name: table.take(rows) for name, rows in parts.items() if kept[rows].any()}
