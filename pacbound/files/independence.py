"""Step 4: whether the rows are independent examples. No statistic can tell, so where they may not be, the user says."""

import shlex
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from pacbound.errors import InputError, joined
from pacbound.files.cells import Column, distinct
from pacbound.files.losses import named_readings
from pacbound.files.names import Role, words
from pacbound.files.said import Said
from pacbound.files.summaries import check_one_example_per_row
from pacbound.files.table import Table

MOST_DISTINCT = 0.9  # of the rows. A column with more values than that groups nothing, unless it is an id
MOST_LEVELS = 20  # a column of fractions with more values is a measurement
MOST_NAMED = 4


def check_independence(table: Table, said: Said, used: Sequence[Column], within: Column | None = None) -> None:
    """Each row must be one example, drawn on its own.

    `used` are the columns that gave the loss. Other outcomes group nothing either, and nor do probabilities.
    """
    check_one_example_per_row(table, said, used)
    if said.clustered or said.independent:
        return
    left_out = set(used)
    if len(left_out) < len(table.columns):
        left_out.update(column for reading in named_readings(table, Said()) for column in reading.used)
    if any(column.role is Role.LABEL for column in left_out):
        left_out.update(table.with_role(Role.PROBABILITY))
    if found := _grouping_columns(table, left_out, within):
        raise _question(table, found, left_out, said.may_add)


def _grouping_columns(table: Table, left_out: Collection[Column], within: Column | None = None) -> list[Column]:
    """The columns that may group the rows. With `within`, only rows that share its value could be grouped."""
    return [x for x in table.columns if x not in left_out and x is not within and _may_group(x, within)]


def _may_group(column: Column, within: Column | None) -> bool:
    rows, count = len(column.cells), column.count
    if column.fault:
        return True
    if within is not None and 1 < count < rows:
        count = len(distinct(within.codes * count + column.codes)[0])
    if count <= (1 if within is None else within.count) or count == rows:
        return False
    return column.role is Role.ID or (count <= MOST_DISTINCT * rows and not _is_measurement(column))


def _is_measurement(column: Column) -> bool:
    return column.count > MOST_LEVELS and column.has_fractions and not column.is_text


def _question(
    table: Table, found: Sequence[Column], left_out: Collection[Column], may_add: Collection[str]
) -> InputError:
    """The refusal names the columns and offers no bound, so that nobody picks the meaning by its figure."""
    counts = [
        f"{table.name(x)} ({x.count:,}{' values' * (x is found[0])})" if not x.fault else f"{table.name(x)} (unread)"
        for x in found[:MOST_NAMED]
    ]
    counts += [f"{len(found) - MOST_NAMED:,} more"] * (len(found) > MOST_NAMED)
    readable = [column for column in found if not column.fault and not column.missing.any()]
    meanings = {
        "several rows about one thing that you sampled": _to_cluster(table, readable, may_add),
        "several models, splits or runs in one file": _to_part(table, readable, left_out, may_add),
        "they only describe rows drawn one by one": "--independent",
    }
    lines = [f"in {table.source.name}, rows share values of {joined(counts, 'and')}. What do they mean?"]
    lines += [f"  {meaning:48} {typed}" for meaning, typed in meanings.items() if typed]
    if any("fold" in words(column.name) for column in found):
        lines.append("Cross-validation folds have no bound: test one model on examples that it never saw.")
    return InputError("\n".join(lines))


def _to_cluster(table: Table, columns: Sequence[Column], may_add: Collection[str]) -> str:
    """By the column with the most values. Of equals the first, since a task is named before its attempt."""
    if "cluster" not in may_add:
        return "save one row for each"
    return table.option("--cluster", max(columns, key=lambda column: column.count)) if columns else ""


def _to_part(table: Table, columns: Sequence[Column], left_out: Collection[Column], may_add: Collection[str]) -> str:
    """By a column of few values, and best by one after which nothing else groups the rows."""
    few = sorted((x for x in columns if x.count <= MOST_LEVELS), key=lambda column: column.count)[:MOST_NAMED]
    settling = [column for column in few if not _grouping_columns(table, left_out, within=column)]
    if not few:
        return ""
    column = (settling or few)[0]
    names = column.group_names()
    value = next((name for name in names if name.lower() == "test"), names[column.codes[0]])
    where = f"--where {shlex.quote(f'{table.typed(column)}={value}')}"
    if not settling:
        return f"{where}, with one of the others"
    return f"{where}, or {table.option('--per', column)}" if "per" in may_add else where


def cluster_means(losses: Any, clusters: Column) -> Any:
    """A row for each cluster, with the mean of its rows. None is rounded past the largest of the losses."""
    codes = distinct(clusters.codes)[1]
    sums = np.array([np.bincount(codes, weights=column) for column in losses.T]).T
    return np.minimum(sums / np.bincount(codes)[:, None], losses.max())
