"""--per: the losses of each group of a table's rows, by a column's values or by a list of thresholds."""

from typing import NamedTuple

import numpy as np

from pacbound.errors import InputError, quoted
from pacbound.files.losses import read_losses
from pacbound.files.names import Role
from pacbound.files.outcomes import Outcomes, independent
from pacbound.files.rows import ORDERINGS, Condition, filtered, rows_by_value
from pacbound.files.said import CONDITION, Said
from pacbound.files.source import Source, remembered
from pacbound.files.tables import read_table

MOST_GROUPS = 10_000


class Groups(NamedTuple):
    whole: Outcomes
    each: dict[str, Outcomes | None]  # by name. None if no row passes that threshold
    column: str  # empty for thresholds
    accuracy_is: str  # "recall" for a group per label, and "precision" for one per prediction
    graded: bool  # in any group, so that all get the same method


@remembered
def read_groups(source: Source, said: Said, per: str) -> Groups:
    table = filtered(read_table(source, said), said)
    thresholds = [] if any(column.name == per for column in table.columns) else _thresholds(per)
    column = None if thresholds else table.find(per, "--per")
    reading = read_losses(table, said)
    if column is None:
        rows = {str(condition): np.flatnonzero(condition.met(table, "--per")) for condition in thresholds}
    elif column.count > MOST_GROUPS:
        raise table.error(f"{table.name(column)} has {column.count:,} values, and --per takes at most {MOST_GROUPS:,}")
    elif column in reading.columns and reading.role is not Role.PREDICTION:
        raise table.error(f"{table.name(column)} gives the loss itself. Give --per another column")
    else:
        rows = rows_by_value(table, column)
    whole = independent([reading], within=column)
    each = {name: whole.take(places) if len(places) else None for name, places in rows.items()}
    graded = any(found.graded for found in each.values() if found)
    accuracy_is = ""
    if column and reading.label and not graded and not said.where:  # among chosen rows, it is not the model's recall
        accuracy_is = "recall" if column is reading.label else "precision" if column in reading.columns else ""
    return Groups(whole, each, table.name(column) if column else "", accuracy_is, graded)


def _thresholds(text: str) -> list[Condition]:
    """From a text such as confidence>=0.5,0.9. None from a column's name."""
    match = CONDITION.fullmatch(text.strip())
    if not match:
        return []
    column, relation, values = match.groups()
    if relation not in ORDERINGS:
        raise InputError(
            f"--per {quoted(text)}: give a column, or thresholds as in 'confidence>=0.5,0.9'. For one value, use "
            "--where."
        )
    conditions = [Condition.parse(f"{column}{relation}{value.strip()}", "--per") for value in values.split(",")]
    if len(set(conditions)) < len(conditions):
        raise InputError(f"--per {quoted(text)} lists a threshold twice. Give each once.")
    return conditions
