"""Predictions and labels that are given apart. They are joined into one table, and read as any other."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from pacbound.errors import printable
from pacbound.files.cells import Column
from pacbound.files.matching import matched
from pacbound.files.names import Role, plain, words
from pacbound.files.said import Said
from pacbound.files.source import Source
from pacbound.files.table import Table
from pacbound.files.tables import read_table


def with_labels(source: Source, labels: Source, said: Said) -> tuple[Table, str]:
    """A table with the columns `label` and `prediction`, and both files' others; and how it was made."""
    if said.direction or said.success or said.by is not None:
        raise source.error("predictions are compared with --labels, so --by, --success and a direction do not apply")
    *label_name, name = (said.column or "").split(",")
    table = read_table(source, replace(said, column=name or None))
    truth = read_table(labels, replace(said, column=next(iter(label_name), None)))
    label = truth.find(label_name[0], "--column") if label_name else _only(truth, Role.LABEL)[0]
    roles = (Role.PREDICTION,) if said.threshold is None else (Role.PROBABILITY, Role.PREDICTION)
    shared = {x.name for x in truth.columns if x.name and (x is label or x.count == len(truth))}  # and so no model
    predictions = [table.find(name, "--column")] if name else _only(table, *roles, several=True, aside=shared)
    places = [table.columns.index(column) for column in predictions]
    renamed = {x: replace(x, name=f"prediction {x.name}".strip(), is_nested=False) for x in predictions}
    table = replace(table, columns=[renamed.get(column, column) for column in table.columns])
    (truth, table), by = matched([truth, table], [labels.name, source.name], {label.name} - {""}, None)
    predictions = [table.columns[place] for place in places]
    what = "predictions"
    if len(predictions) > 1 and said.threshold is None and _are_classes(table, predictions, said):
        what = f"the largest of {len(places):,} classes' values"
        predictions = [_most_likely(table, predictions, truth, label)]
    others = [x for place, x in enumerate(table.columns) if place not in places]
    had = {plain(x.name) for x in others} | {plain(x.name) for x in renamed if x.name}
    others += [x for x in truth.columns if x is not label and plain(x.name) not in had]
    # A nested column's name is silent, so these give no reading of their own.
    silenced = [replace(x, is_nested=True) if x.role not in (None, Role.ID) else x for x in others]
    how = f"{what} compared with the labels of {labels.name}, matched by {by}"
    return replace(table, columns=[replace(label, name="label", is_nested=False), *predictions, *silenced]), how


def _only(table: Table, *roles: Role, several: bool = False, aside: Collection[str] = ()) -> list[Column]:
    """The columns that are named for the first of the roles that any has; or else all but ids and those `aside`."""
    named = next(filter(None, map(table.with_role, roles)), None)
    data = [column for column in table.columns if column.role is not Role.ID]
    columns = named or [column for column in data if column.name not in aside] or data
    if len({column.role is Role.LABEL for column in columns}) != 1 or (len(columns) > 1 and not several):
        raise table.error(f"{table.listing(table.columns)} could each be meant. Give --column LABEL,PREDICTION")
    return columns


def _are_classes(table: Table, columns: list[Column], said: Said) -> bool:
    """Whether the columns are one model's values for each class, and not several models' predictions."""
    if any(column.take(slice(100)).is_text and np.isnan(column.numbers).any() for column in columns):
        return False
    values = table.numbers(columns)
    is_one_hot = np.isin(values, (0, 1)).all() and (values.sum(axis=1) == 1).all()
    return bool((values % 1).any() or (is_one_hot and not said.several_models))


def _most_likely(table: Table, columns: list[Column], truth: Table, label: Column) -> Column:
    """The class with the largest value in each row. A tie gives −1, which is a mistake."""
    by_number = {words(column.name)[-1]: column for column in columns}  # as in p2, p0 and p1
    if by_number.keys() == set(numbers := list(map(str, range(len(columns))))):
        columns = [by_number[number] for number in numbers]
    values, labels = table.numbers(columns), truth.numbers([label])[:, 0]
    for column, its in zip(columns, values.T, strict=True):
        if (name := column.name.removeprefix("prediction")) and its.max() > 1 and not (its % 1).any():
            raise table.error(f"{printable(name.strip())} holds whole numbers, so it is no class's. Name it id")
    if not (is_class := np.isin(labels, np.arange(len(columns)))).all():
        raise truth.error(
            f"{truth.place(is_class.argmin())} is {labels[is_class.argmin()]:g}. With a column of predictions for "
            f"each of {len(columns):,} classes, the labels must run from 0 to {len(columns) - 1:,}"
        )
    is_tied = (values == values.max(axis=1, keepdims=True)).sum(axis=1) > 1
    return Column("prediction", np.where(is_tied, -1, values.argmax(axis=1)))
