"""Rows that are no examples: means, counts, totals and second rows of names. Each would give a wrong n."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from pacbound.errors import quoted
from pacbound.files.cells import FEW, Column, number, shared_codes
from pacbound.files.names import Role, plain, words
from pacbound.files.said import Said
from pacbound.files.table import NO_ROW_PER_EXAMPLE, Table

TOTALS = re.compile(r"(?i)((grand )?totals?|sum|mean|average|avg|std|all|overall|summe|gesamt):?")
COUNTS = re.compile(
    r"n|counts?|cnt|freq|frequency|support|(example|sample|row|case)_(count|size)"
    r"|(n|num|number|total|count)_(of_)?(examples|samples|rows|cases|items|obs)"
)
RARE = 0.05  # of the rows. If no more hold a word of their own, one that does so stands out


def refuse_summaries(table: Table) -> None:
    """Tables that have no row per example, and the log of a run that did not get to all its examples."""
    by_name = {plain(column.last_name): column for column in table.columns[:1000]}
    if "mean_test_score" in by_name or {"fit_time", "test_score"} <= by_name.keys():
        raise table.error(
            "it holds cross-validation means, which have no bound. Test one model on examples that it never saw. "
            f"{NO_ROW_PER_EXAMPLE}"
        )
    for column in by_name.values():
        is_stage = {"epoch", "fold"}.intersection(words(column.last_name)) and column.role is not Role.LOSS
        if is_stage and column.count == len(table) > 1:
            raise table.error(
                f"{table.name(column)} differs in every row, so it has no row per example. {NO_ROW_PER_EXAMPLE}"
            )
    done, planned = by_name.get("completed_samples"), by_name.get("total_samples")
    if done and planned and done.numbers[0] < planned.numbers[0]:
        raise table.error(
            f"the run stopped after {done.text(0)} of {planned.text(0)} samples, and those left may be the hardest. "
            "Finish it"
        )
    if len(table.columns) > 1 and len(table) > 2:
        for column in [table.columns[0], *(x for x in table.columns[1:2] if x.role is Role.ID)]:
            _check_ends(table, column)


def _check_ends(table: Table, column: Column) -> None:
    """A summary or a header's second row may have a number where the loss is, so nothing else would stop it."""
    is_numbered = len(table) > 4 and not np.isnan(column.take(slice(2, min(len(table) - 2, 100))).numbers).any()
    for row in len(table) - 1, 0:
        word = column.text(row)
        is_no_id = column.role is Role.ID and math.isnan(number(word)) and (is_numbered or not word)
        is_odd = is_no_id or (row and TOTALS.fullmatch(word))
        if is_odd and (column.cells == column.cells[row]).sum() <= 1:
            raise table.error(
                f"{table.place(row)} has {quoted(word)} for an id, as a summary or a second row of names does. "
                "Delete it, or give it an id"
            )


def check_one_example_per_row(table: Table, said: Said, used: Sequence[Column]) -> None:
    """Two doubts that only the columns `used` for the loss can raise. A typed n settles both."""
    if said.n == len(table):
        return
    or_give_n = "" if said.clustered or said.per else f", or give --n {len(table)}"
    if _begins_with_names(table, used):
        raise table.error(
            f"{table.place(0)} has {quoted(used[0].text(0))} for {table.name(used[0])}, as no other row has, so it may "
            f"be a second row of names. Keep one such row. If it is an example, move it down{or_give_n}"
        )
    is_tally, aside = _is_tally(used), {*used, *table.named_by(said.groupings)}
    for column in [x for x in table.columns if x.role is None and x not in aside]:
        is_count = COUNTS.fullmatch(plain(column.name)) and (column.numbers > 1).any() and not column.has_fractions
        if (is_count or (is_tally and (column.numbers > 0).any())) and column.count > 1 and not column.counts_up:
            raise table.error(
                f"{table.name(column)} may say how many examples each row stands for. {NO_ROW_PER_EXAMPLE}. "
                f"If each row is one example, delete that column{or_give_n}"
            )


def _begins_with_names(table: Table, used: Sequence[Column]) -> bool:
    """Whether the first row has a word of its own in each column that is used, and stands out by that in any column."""
    is_first = table.kept is None or table.kept[0] == 0
    if len(table) < 5 or not is_first or not all(np.isnan(x.outcomes[0]) and _own_words(x)[0] for x in used):
        return False
    starts = [x.take(slice(FEW)) for x in table.columns if x not in used]
    return any(own[0] and own[1:].mean() <= RARE for own in map(_own_words, [*used, *starts]))


def _own_words(column: Column) -> Any:
    """A mask of the rows whose cell is a word that no other row has."""
    return (np.bincount(column.codes) == 1)[column.codes] & np.isnan(column.numbers) & ~column.missing


def _is_tally(used: Sequence[Column]) -> bool:
    """Whether classes repeat, and yet no pair of a label and a prediction does, as in a table of confusion counts."""
    rows = len(used[0].cells)
    if len(used) != 2 or used[1].has_fractions or not used[0].count < rows <= used[0].count * used[1].count:
        return False
    labels, predictions = shared_codes(used)
    are_classes = max(x.count for x in used) <= 0.7 * rows or np.isin(predictions, labels).all()
    return bool(are_classes) and len(np.unique(labels * 2 * rows + predictions)) == rows
