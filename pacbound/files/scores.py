"""A linear classifier's scores on the examples, divided by the size of its weights."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from pacbound.errors import InputError
from pacbound.files.cells import Column
from pacbound.files.findings import ANY_MARGIN, IN_THE_BALL, IN_THE_CUBE, Asked, Findings
from pacbound.files.independence import check_independence
from pacbound.files.names import Role, words
from pacbound.files.readings import is_positive
from pacbound.files.rows import filtered
from pacbound.files.said import Said
from pacbound.files.source import Source, remembered
from pacbound.files.table import Table
from pacbound.files.tables import read_table
from pacbound.files.weights import read_weights

MARGINS = [2.0**-i for i in range(10)]  # those that are tried without --gamma
SIGNED = {"margin", "margins", "signed"}  # a score with such a word in its name may be y × score already


class Scaling(NamedTuple):
    divisor: float  # of the scores
    reach: float | None  # the most that a score can then be, if that is known
    how: str
    options: dict[str, Any]  # those that the weights determine
    replaces: dict[str, Any]


def read(asked: Asked) -> Iterator[Findings]:
    source, said = asked["scores"], Said.of(asked)
    table, margins, how = _margins(source, said)
    in_ball = IN_THE_BALL in asked.traits or (IN_THE_CUBE not in asked.traits and "radius" in asked)
    scaling = _by_weights(asked, in_ball) if "weights" in asked else _by_norm(asked, in_ball)
    scaled = margins / scaling.divisor
    if scaling.reach and abs(scaled).max() > scaling.reach * (1 + 1e-6):
        mend = "Give the true --radius" if in_ball else "Scale the features into [−1, 1]"
        mend += ", and check --norm" * ("norm" in asked)
        raise source.error(f"the score in {table.place(abs(scaled).argmax())} is more than the inputs allow. {mend}")
    about = said.findings("scores", f"Read {len(scaled):,} examples from {source.name}: {how}, {scaling.how}.")
    if "gamma" not in asked:
        is_free = ANY_MARGIN in asked.traits
        read = f"{about.read} γ is the best of 1, 1/2, ..., 1/512{'' if is_free else ', paid for as ten attempts'}."
        about = replace(about, read=read, attempts=1 if is_free else len(MARGINS))

    def at(gamma: float) -> Findings:
        emp = Fraction(int((scaled <= gamma * (1 + 1e-14)).sum()), len(scaled))
        options = {"n": len(scaled), **scaling.options, "gamma": gamma, "emp": emp}
        details = {"gamma": gamma} | ({"attempts": about.attempts} if about.attempts > 1 else {})
        return replace(about, options=options, replaces=scaling.replaces, details=details)

    yield at(asked["gamma"]) if "gamma" in asked else min(map(at, MARGINS), key=asked.looseness)


@remembered
def _margins(source: Source, said: Said) -> tuple[Table, Any, str]:
    """The table, y × score for each of its rows, and how that was found."""
    table = filtered(read_table(source, said), said)
    *label, score = _label_and_score(table, said.column)
    scores = table.numbers([score])[:, 0]
    if label:
        scores = np.where(is_positive(table, label[0]), scores, -scores)
    check_independence(table, said, [*label, score, *table.with_role(Role.LABEL)])
    how = f"signed by {table.name(label[0])}" if label else "as signed margins"
    return table, scores, f"{table.name(score)} {how}"


def _label_and_score(table: Table, column: str | None) -> list[Column]:
    """Or the score alone, if it is signed. One that --column names still takes its sign from the labels."""
    named = [] if column is None else table.find_one_or_two(column)
    if len(named) == 2 or any(SIGNED.intersection(words(x.name)) for x in named):
        return named
    labels = _labels(table, named)
    others = [x for x in table.columns if x.role in (None, Role.PREDICTION) and x not in labels + named]
    raw = (x for x in others if not np.isnan(x.numbers).all() and (x.count > 2 or x.role is None))
    scores = named or table.with_role(Role.SCORE) or list(raw)
    if len(labels) > 1 or len(scores) != 1:
        raise table.error(
            f"no label and raw score stand out among {table.listing(table.columns, 8)}. Give --column LABEL,SCORE"
        )
    (score,) = scores
    if named and not labels and (doubtful := [x for x in others if x.role is None and x.count == 2]):
        raise table.error(
            f"{table.name(doubtful[0])} could be the label. Give --column LABEL,SCORE, or name a signed score margin"
        )
    if not named and score.name and bool(labels) == bool(SIGNED.intersection(words(score.name))):
        if_raw = table.option("--column", labels[0], score) if labels else "a column of labels"
        raise table.error(
            f"{table.name(score)} could be a raw score, or already y × score. If it is raw, give {if_raw}; "
            f"if it is signed, {table.option('--column', score)}"
        )
    return labels + scores


def _labels(table: Table, named: list[Column]) -> list[Column]:
    """Those that are named so; else, of two columns, one with only two labels; else one nested beside a named score."""
    data = [column for column in table.columns if column.role is not Role.ID]
    two_valued = [x for x in data if len(data) == 2 and x.role is None and np.isin(x.numbers, (-1, 0, 1)).all()]
    labels = [x for x in table.with_role(Role.LABEL) or two_valued if x not in named]
    return labels or [x for x in data if named and x.role is Role.LABEL and x not in named]


def _by_norm(asked: Asked, in_ball: bool) -> Scaling:
    size = "the weights' length" if in_ball else "the largest weight, the bias included"
    if "norm" not in asked:
        raise InputError(
            f"--scores needs the size of the weights that made them. Give --weights FILE, or {size} as --norm."
        )
    if "d" in asked and "radius" in asked:
        raise InputError(
            "--norm is the largest weight beside --d, and the weights' length beside --radius. Give one of the two, "
            "or --weights."
        )
    return Scaling(
        asked["norm"], asked["radius" if in_ball else "d"], f"divided by {asked['norm']:.4g}, {size}", {}, {}
    )


def _by_weights(asked: Asked, in_ball: bool) -> Scaling:
    if "norm" in asked:
        raise InputError("--weights and --norm both give the size of the weights. Leave one out.")
    weights, has_intercept = read_weights(asked["weights"])
    sizes = abs(weights)
    counted = f"{len(sizes):,} weights" + ", the intercept among them" * has_intercept
    if not in_ball:
        largest = float(sizes.max())
        how = f"divided by {largest:.4g}, the largest of {counted}"
        return Scaling(largest, float(sizes.sum()) / largest, how, {"d": len(sizes)}, {})
    radius, replaces = asked["radius"], {}
    if radius and has_intercept:  # the constant 1 is a coordinate of x
        radius = replaces["radius"] = math.hypot(radius, 1) * (1 + 1e-15)
    length = math.hypot(*sizes)
    return Scaling(length, radius, f"divided by {length:.4g}, the length of {counted}", {"d": len(sizes)}, replaces)
