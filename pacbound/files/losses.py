"""Step 3: which columns give the loss, and in which direction. The user states it, or a name does."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from pacbound.errors import InputError
from pacbound.files.cells import Column, outcomes_of, shared_codes
from pacbound.files.names import OUTCOMES, WEAK_OUTCOMES, Role, plain
from pacbound.files.readings import Reading
from pacbound.files.rows import Condition
from pacbound.files.said import Said
from pacbound.files.table import Table

MOST_OFFERS = 4
DIRECTIONS = {Role.LOSS: "--lower-is-better", Role.RIGHT: "--higher-is-better"}

Offer = tuple[str, Reading]  # what could be typed, and the reading that it gives


def read_losses(table: Table, said: Said) -> Reading:
    """Several readings must agree on every row, unless they are of one kind and the command takes several models."""
    readings = _stated_readings(table, said) or named_readings(table, said)
    if not readings:
        cause = "no column's name says that it holds the loss, or whether higher is better"
        raise _unclear(table, cause, _possible_readings(table, said))
    first = readings[0]
    if len(readings) == 1 and (said.several_models or first.losses.shape[1] == 1):
        if len(first.columns) > 1 and not said.success:
            _check_models(first)
        return first
    if not all((each.losses == first.losses[:, :1]).all() for each in readings):
        singles = (replace(each, columns=[column]) for each in readings for column in each.columns)
        offers = ((table.option("--column", *each.used), each) for each in singles)
        raise _unclear(table, "its columns give different losses", offers, otherwise="")
    return replace(first, columns=first.columns[:1])


def _check_models(reading: Reading) -> None:
    """N must count every model: each has a name of its own, and no column that could be one more is passed over."""
    table, said = reading.table, reading.said
    names = [column.name for column in reading.columns if column.name]
    if len(set(names)) < len(names) and not said.labels:
        raise table.error("two models have one name, as under two rows of names. Save one row, all different")
    by_their_names = not said.direction or all(column.role for column in reading.columns)
    aside = {*reading.used, *table.named_by(said.groupings)}
    for column in [x for x in table.columns if not (x in aside or x.is_index or x.is_nested)]:
        if not by_their_names and column.role and column.count > 1 and _looks_like_a_model(column, reading):
            raise table.error(
                f"{table.name(column)} could be a model, but is named as an id, a label or a prediction is. Rename it "
                "if it is a model, and else delete it. If the others are predictions, put pred in their names"
            )
        if column.role in (None, Role.SCORE) and not said.has_class and _looks_like_a_model(column, reading):
            or_give_N = f", or give --N {len(reading.columns)}" if "N" in said.may_add else ""
            raise table.error(
                f"{table.name(column)} could be a model, beside {table.listing(reading.columns, 3)}. If it is one, "
                f"name it as they are named. If not, delete it{or_give_N}"
            )


def _looks_like_a_model(column: Column, reading: Reading) -> bool:
    """Whether most of its cells are labels, where the models predict; and else whether its numbers are in range."""
    if reading.role is Role.PREDICTION and reading.label:
        return bool(np.isin(*shared_codes([column, reading.label])).mean() > 0.5)
    values = column.outcomes[~np.isnan(column.outcomes)]
    return len(values) > 0 and not column.counts_up and 0 <= values.min() <= values.max() <= reading.said.loss_range


def _stated_readings(table: Table, said: Said) -> list[Reading]:
    if said.success:
        columns = [table.find(Condition.parse(text, "--success").column, "--success") for text in said.success]
        return [Reading(table, said, Role.RIGHT, columns)]
    if said.column:
        return [reading_of(table, said, table.find_one_or_two(said.column))]
    if said.threshold is not None:
        chances = table.with_role(Role.PROBABILITY) or table.with_role(Role.SCORE) or table.with_role(Role.PREDICTION)
        if not chances or (len(chances) > 1 and not said.several_models):
            raise table.error("--threshold needs a 0/1 label and one probability. Give --column LABEL,PROBABILITY")
        return [Reading(table, said, Role.PROBABILITY, chances, _label(table))]
    if said.direction is None:
        return []
    named = table.with_role(Role.LOSS, Role.RIGHT)
    if opposite := [column for column in named if column.role is not said.direction]:
        raise table.error(
            f"the name {table.name(opposite[0])} says the opposite of the direction given. "
            f"If the direction is right, add {table.option('--column', opposite[0])}"
        )
    is_plain = any(plain(column.name) in OUTCOMES for column in named)  # so the other names are not those of models
    taken = table.named_by(said.groupings)
    if is_plain and not (said.several_models and len(named) > 1):
        columns = named
    else:
        columns = [column for column in _numeric(table) if column not in taken]
    return [Reading(table, said, said.direction, columns)] if columns else []


def reading_of(table: Table, said: Said, columns: Sequence[Column]) -> Reading:
    """For the one or two columns that the user named."""
    compared = Role.PREDICTION if said.threshold is None else Role.PROBABILITY
    if said.direction and len(columns) == 2:
        raise table.error("a label and a prediction have no direction. Leave it out, or name one column")
    if said.direction:
        return Reading(table, said, said.direction, columns)
    if len(columns) == 2:
        return Reading(table, said, compared, columns[1:], columns[0])
    if compared is Role.PROBABILITY or (columns[0].role is Role.PREDICTION and table.with_role(Role.LABEL)):
        return Reading(table, said, compared, columns, _label(table))
    if direction := _direction(columns[0], said, is_singled_out=True):
        return Reading(table, said, direction, columns)
    cause = f"{table.name(columns[0])} could be a loss, or say how well it went"
    raise _unclear(table, cause, _either_direction(table, said, columns))


def named_readings(table: Table, said: Said) -> list[Reading]:
    """Those that the names and the verdicts give, with nothing stated. A model or a group may be called C or pass."""
    groups = [column for column in table.named_by(said.groupings) if column.role is None and column.verdicts]
    data = [x for x in table.columns if x.role is not Role.ID and not x.is_nested and x not in groups]
    if len(data) > 1 and not any(column.name for column in data):
        data = _numeric(table) or data
        if said.called_losses and len(data) > 1 and data[0].cells.dtype == bool and outcomes_of(data).mean() < 0.5:
            return [Reading(table, said, Role.LOSS, data)]  # numpy's compact form for many models' mistakes
    directions: dict[Role | None, list[Column]] = {}
    for column in data:
        directions.setdefault(_direction(column, said, is_singled_out=len(data) == 1), []).append(column)
    readings = [Reading(table, said, direction, columns) for direction, columns in directions.items() if direction]
    if predictions := table.with_role(Role.PREDICTION):
        readings += [Reading(table, said, Role.PREDICTION, predictions, x) for x in table.with_role(Role.LABEL)]
    return [each for each in readings if len(readings) == 1 or each.label or not _is_all_words(each.columns[0])]


def _direction(column: Column, said: Said, is_singled_out: bool) -> Role | None:
    """The one that its name or its cells give, if any."""
    role = column.role or (WEAK_OUTCOMES.get(plain(column.last_name)) if is_singled_out else None)
    if role in DIRECTIONS:
        return role
    if role not in (Role.LABEL, Role.PREDICTION) and column.verdicts:  # C may be the answer to a question
        return Role.RIGHT
    return Role.LOSS if said.called_losses and not column.name and not column.is_true_or_false else None


def _label(table: Table) -> Column:
    labels = table.with_role(Role.LABEL)
    if len(labels) != 1:
        raise table.error("no one column is named as the label. Give --column LABEL,PREDICTION")
    return labels[0]


def _numeric(table: Table) -> list[Column]:
    """The columns that could hold outcomes: those of numbers, but for ids, labels and predictions."""
    columns = [x for x in table.columns if x.role not in (Role.ID, Role.LABEL, Role.PREDICTION) and not x.is_nested]
    shares = np.isnan(outcomes_of(columns)).mean(axis=0) if columns else []
    pairs = zip(columns, shares, strict=True)
    return [x for x, share in pairs if share <= 0.5 or x.fault or (share < 1 and not x.is_text)]


def _is_all_words(column: Column) -> bool:
    """As a column such as loss_name is, which holds no outcome at all."""
    return not column.fault and np.isnan(column.outcomes).all() and not column.missing.all()


def _unclear(
    table: Table,
    cause: str,
    offers: Iterable[Offer],
    otherwise: str = "\nOr say what counts as a success, as in --success 'grade=A'.",
) -> InputError:
    """A refusal that lists the first few offers which work, each with its n and its mean loss."""
    working: dict[str, Any] = {}
    for typed, reading in offers:
        with suppress(InputError):
            working[typed] = reading.losses
        if len(working) == MOST_OFFERS:
            break
    if not working:
        ways = "--column NAME with --higher-is-better or --lower-is-better, --column LABEL,PREDICTION, or --success"
        return table.error(f"{cause}. Its columns are {table.listing(table.columns, 8)}. Give {ways}")
    width = max(map(len, working))
    lines = "".join(f"\n  {typed:{width}}   n = {len(x):,}, mean loss {x.mean():.4g}" for typed, x in working.items())
    return InputError(f"{table.error(cause)} Give the reading that you chose in advance:{lines}{otherwise}")


def _possible_readings(table: Table, said: Said) -> Iterator[Offer]:
    """For a table in which no name speaks."""
    labels = table.with_role(Role.LABEL)
    chances = table.with_role(Role.PROBABILITY) if labels else []
    if chances:
        reading = Reading(table, replace(said, threshold=0.5), Role.PROBABILITY, chances[-1:], labels[0])
        yield f"{table.option('--column', *reading.used)} --threshold 0.5", reading
    columns = [column for column in _numeric(table) if column not in chances]
    if len(columns) == 1 or (said.several_models and columns):
        yield from _either_direction(table, said, columns)
        return
    for column in [x for x in table.columns if x.is_nested][:200]:
        if direction := _direction(column, said, is_singled_out=True):
            yield table.option("--column", column), Reading(table, said, direction, [column])
    for column in columns[:20]:
        for typed, reading in _either_direction(table, said, [column]):
            yield f"{table.option('--column', column)} {typed}", reading


def _either_direction(table: Table, said: Said, columns: Sequence[Column]) -> list[Offer]:
    return [(typed, Reading(table, said, direction, columns)) for direction, typed in DIRECTIONS.items()]
