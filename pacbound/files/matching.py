"""Step 2, for several tables: which of their rows are the same example.

Rows are matched by a key, which is one or more of the columns that the tables share, or else by their order. Then the
match is checked, since whatever describes an example must be the same in both of its rows.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from pacbound.errors import InputError, quoted
from pacbound.files.cells import Column, distinct, shared_codes
from pacbound.files.names import INDEX, Role, plain, words
from pacbound.files.table import Table


@dataclass(frozen=True)
class Shared:
    """A column of the first table, and its counterpart in the second."""

    ours: Column
    theirs: Column

    @cached_property
    def codes(self) -> Any:
        """A row for each table. They are equal where the cells are."""
        return np.array(shared_codes([self.ours, self.theirs]))

    @cached_property
    def has_same_values(self) -> bool:
        """Whether each value stands equally often in both. Free text is told to differ by its first few cells."""
        are_words = self.ours.cells.dtype.kind == self.theirs.cells.dtype.kind and _has_words(self.ours)
        return (not are_words or all(cell in self.theirs.cells for cell in self.ours.cells[:5])) and _agrees([self])

    def is_identical(self, order: Any) -> bool:
        """Cell for cell, once the second table is in that order. That is quick to see, and needs no codes."""
        return np.array_equal(self.ours.cells, self.theirs.cells[order])

    def differs(self, order: Any) -> Any:
        """A mask of the rows in which they mean different things."""
        return self.codes[0] != self.codes[1][order]


def matched(
    tables: Sequence[Table], names: Sequence[str], outcomes: Collection[str], cluster: str | None
) -> tuple[list[Table], str]:
    """The tables in the first one's order, and by what. `outcomes` name the columns that may differ between them."""
    first = tables[0]
    ordered, by = [first], "row"
    for table, name in zip(tables[1:], names[1:], strict=True):
        both = f"{names[0]} and {name}"
        if len(table) != len(first):
            raise InputError(
                f"{both} differ in length: {len(first):,} and {len(table):,} rows. Give both the same examples."
            )
        match = Match(first, table, both, outcomes, first.matching(cluster) if cluster else [])
        match.check()
        by = ", ".join(first.name(x.ours) for x in match.key) or by
        ordered.append(table.take(match.order) if match.key else table)
    return ordered, by


@dataclass(frozen=True)
class Match:
    """Of two tables with equally many rows."""

    first: Table
    second: Table
    both: str  # their names, for a message
    outcomes: Collection[str]
    clusters: Collection[Column]

    @cached_property
    def shared(self) -> list[Shared]:
        """By name, and indexes that have none by their order. If each table has one id, its names may differ."""
        ours, theirs = ([x for x in table.columns if x.name and not x.fault] for table in (self.first, self.second))
        by_name = {plain(x.name): x for x in theirs} | {x.name: x for x in theirs}  # doc.id may stand beside doc_id
        pairs = [(x, other) for x in ours if (other := by_name.get(x.name) or by_name.get(plain(x.name)))]
        our_ids, their_ids = ([x for x in side if x.role is Role.ID] for side in (ours, theirs))
        if len(our_ids) == len(their_ids) == 1 and (our_ids[0], their_ids[0]) not in pairs:
            pairs.append((our_ids[0], their_ids[0]))
        indexes = ([x for x in table.columns if x.is_index and not x.name] for table in (self.first, self.second))
        return [Shared(*pair) for pair in [*pairs, *zip(*indexes, strict=False)]]

    def with_role(self, role: Role | None) -> list[Shared]:
        """Of the named columns that the tables share, but for their outcomes. A feature is one with no role."""
        return [x for x in self.shared if x.ours.role is role and x.ours.name not in ("", *self.outcomes)]

    @cached_property
    def key(self) -> list[Shared]:
        """The columns that say which example a row is, if any do.

        Ids come first. If they do not tell all rows apart, then features, an id under another name, or the index may.
        """
        ids = [x for x in self.with_role(Role.ID) if x.ours.count > 1]
        if _tells_apart(agreeing := [x for x in ids if x.has_same_values]):
            return agreeing  # any other id is a run's own
        self._refuse_other_values(ids)

        features = [x for x in self.with_role(None) if _may_be_key(x.ours) and x.has_same_values]
        renamed = [Shared(*pair) for pair in product(self._id_like(self.first), self._id_like(self.second))]
        indexes = [x for x in self.shared if not x.ours.name]
        telling_indexes = [x for x in indexes if not (_rises(x.ours) and _rises(x.theirs))]  # else they give the order
        for candidate in features, *([x] for x in renamed if x.has_same_values), telling_indexes:
            if _tells_apart(ids + candidate):
                return ids + candidate

        # Nothing tells all rows apart. Those of one task may still be matched with each other, in their order.
        clusters = [x for x in self.with_role(None) if x.ours in self.clusters]
        for candidate in ids + clusters, telling_indexes:
            if _agrees(candidate):
                return candidate
        self._refuse_other_values(ids or [x for x in indexes if not (_counts_rows(x.ours) or _counts_rows(x.theirs))])
        return []

    def _id_like(self, table: Table) -> list[Column]:
        """The columns that differ in every row, and are texts, ids, or indexes that do more than count the rows."""
        indexes = [x for x in table.columns if x.is_index or INDEX.fullmatch(plain(x.name))]
        ids = [x for x in table.columns if x.role is Role.ID and not (x in indexes and _counts_rows(x))]
        texts = [x for x in table.columns if x.role is None and x.name not in self.outcomes and _has_words(x)]
        return [x for x in table.columns if x in ids + texts and x.count == len(table)]

    def _refuse_other_values(self, columns: Sequence[Shared]) -> None:
        for shared in columns:
            if not shared.has_same_values:
                ours, theirs = (np.bincount(codes, minlength=shared.codes.size) for codes in shared.codes)
                example = quoted(shared.ours.text((ours - theirs)[shared.codes[0]].argmax()))
                raise InputError(
                    f"{self.both} differ in {self.first.name(shared.ours)}, such as {example}. "
                    "Give both the same examples."
                )

    @cached_property
    def order(self) -> Any:
        """For each row of the first table, the second's row with the same key. Those with one key keep their order."""
        order = np.arange(len(self.first))
        if self.key:
            ours, theirs = np.argsort(_together(self.key) * len(order) + order)
            order[ours] = theirs
        return order

    def check(self) -> None:
        """One example has one label and one id, lies in one cluster, and keeps its features."""
        labels = [x for x in self.shared if x.ours in self.first.with_role(Role.LABEL) or x.ours in self.clusters]
        for shared in labels + self._moved():
            if not shared.is_identical(self.order) and (differs := shared.differs(self.order)).any():
                name = self.first.name(shared.ours).removeprefix("the ")
                doubt = f" Or if {name} is an id, name it id; if it is each model's own, delete it."
                raise InputError(
                    f"{self.both} disagree on the {name} of {self.first.place(differs.argmax())}, so their rows are "
                    f"not the same examples. Save ids in both.{'' if shared.ours.role else doubt}"
                )

    def _moved(self) -> list[Shared]:
        """Columns with the same values in both tables, but in another order, which suggests that the match is wrong.

        If ids made the match, it takes more to doubt it: a column of many different texts, such as the questions.
        """
        suspects = self.with_role(None)
        has_ids = _tells_apart(self.key) and any(x.ours.name or not _counts_rows(x.ours) for x in self.key)
        if has_ids or any(x.ours in self.clusters for x in self.key):
            suspects = [x for x in suspects if _has_words(x.ours) and x.ours.count >= min(len(self.first) / 2, 20)]
        else:  # one table's index may only count its rows, while the other's was shuffled
            suspects += map(Shared, self.first.with_role(Role.ID)[-1:], self.second.with_role(Role.ID)[-1:])
        moved = (x for x in suspects if not x.is_identical(self.order) and x.ours.count == x.theirs.count > 2)
        return [x for x in moved if x.has_same_values and not self._is_output(x)]

    def _is_output(self, shared: Shared) -> bool:
        """Whether it acts as the models' answers do: mostly the same, and where it is, so is the outcome.

        Those may come in equal numbers by chance. If rows had been shuffled, their outcomes would differ elsewhere too.
        """
        is_same = ~shared.differs(self.order)
        changes = [x.differs(self.order) for x in self.shared if x.ours.name in self.outcomes and x.ours.name]
        return shared.ours.role is None and is_same.mean() > 0.5 and bool(changes) and not (changes & is_same).any()


def _together(key: Sequence[Shared]) -> Any:
    """Codes for the columns' values taken jointly."""
    codes = key[0].codes
    for shared in key[1:]:
        codes = distinct((codes * codes.size + shared.codes).ravel())[1].reshape(2, -1)
    return codes


def _agrees(key: Sequence[Shared]) -> bool:
    """Whether there are columns, and each of their joint values stands equally often in both tables."""
    counts = [np.bincount(codes) for codes in _together(key)] if key else []
    return bool(key) and np.array_equal(counts[0], counts[1])


def _tells_apart(key: Sequence[Shared]) -> bool:
    return _agrees(key) and np.bincount(_together(key)[0]).max() == 1


def _may_be_key(feature: Column) -> bool:
    """Fractions are measurements. And any two rankings have the same values, so that these agree proves nothing."""
    if feature.take(slice(100)).has_fractions or "rank" in words(feature.name):
        return False
    return _has_words(feature) or not (feature.count == len(feature.cells) == np.ptp(feature.numbers) + 1)


def _has_words(column: Column) -> bool:
    return column.take(slice(100)).is_text


def _rises(column: Column) -> bool:
    return bool((np.diff(column.numbers) > 0).all())


def _counts_rows(column: Column) -> bool:
    return column.counts_up and column.numbers[0] in (0, 1)
