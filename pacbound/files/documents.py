"""JSON, and the dictionaries and lists of Python that have the same shapes: where in them the table is."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pacbound.errors import InputError, joined, printable
from pacbound.files import frames
from pacbound.files.cells import Column
from pacbound.files.names import WEAK_OUTCOMES, Role, plain, role
from pacbound.files.nested import fields
from pacbound.files.source import Source, decoded
from pacbound.files.table import NO_ROW_PER_EXAMPLE, Table, with_own_names
from pacbound.files.tensors import Tensor, as_array

# After any comments: an object, or a list that does not begin as a column named [id] does.
JSON = re.compile(r"(\s|(//|#).*)*+(\{|\[\s*([-0-9\"{\[\]]|true|false|null|NaN))")
BETWEEN_RECORDS = re.compile(r"(\s|,|(//|#).*)*+")


def is_json(source: Source) -> bool:
    with decoded(source.open()) as text:
        return bool(JSON.match(text.read(10_000)))


def parse_json(source: Source) -> Any:
    """One document; or for JSON Lines, the list of them."""
    with decoded(source.open()) as file:
        text = file.read()
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    documents = []
    end = 0
    try:
        while (end := BETWEEN_RECORDS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            document, end = decoder.raw_decode(text, end)
            documents.append(document)
    except (ValueError, RecursionError) as error:
        raise source.error(f"it is truncated, or not JSON ({printable(error, 80)}). Save it again") from None
    is_one_record = source.named(".jsonl", ".ndjson") and isinstance(documents[0], dict)
    return documents[0] if len(documents) == 1 and not is_one_record else documents


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two results under one id, the usual parser would keep the last in silence."""
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("a key stands twice in one object")
    return record


def table_in(source: Source, data: Any, wanted: Sequence[str]) -> Table:
    """Its columns may still be nested. `wanted` are those that the user named."""
    if frames.is_frame(data):
        return Table(source, frames.columns_of(data))
    if isinstance(data, list | tuple) and any(frames.is_frame(x) or hasattr(x, "_fields") for x in data[:1]):
        raise source.error("its items have names or indexes, which a list would lose. Give one DataFrame of them")
    if isinstance(data, list | tuple) and any(isinstance(each, Mapping) for each in data):
        return Table(source, fields(source, data))
    if not isinstance(data, Mapping):
        return Table(source, _of_array(source, "", data))
    data = {str(key): value for key, value in data.items()}
    if columns := _as_pandas_saves(source, data, wanted):
        return Table(source, with_own_names(columns))
    if any("." in path and path.split(".")[0].lower() in map(str.lower, data) and path not in data for path in wanted):
        return Table(source, fields(source, [data]))
    if data and all(isinstance(value, Mapping) for value in data.values()):
        return _of_objects(source, data, wanted)
    if any(map(_is_sequence, data.values())):
        return _of_sequences(source, data, wanted)
    if not data or any(_speaks(key, wanted) or isinstance(value, Mapping) for key, value in data.items()):
        raise _no_table(source, data)
    return Table(source, [_index(data), Column.of("", list(data.values()))])  # a value for each id


def _of_array(source: Source, name: str, data: Any) -> list[Column]:
    """A column for a vector, and for each of a matrix's."""
    if isinstance(data, list | tuple) and not any(hasattr(x, "__len__") and not isinstance(x, str) for x in data[:1]):
        return [Column.of(name, data)]
    if isinstance(data, Tensor):
        source.check_shape(data.size, 1)
        source.check_bytes(data.size * data.dtype.itemsize)
    array = as_array(source, data)
    if parts := array.dtype.names:
        return [x for part in parts for x in _of_array(source, part, array[part].reshape(len(array), -1))]
    if array.ndim not in (1, 2):
        raise source.error(f"{name or 'it'} has the shape {array.shape}. Save a row per example")
    source.check_shape(len(array), math.prod(array.shape[1:]))
    if array.ndim == 1 or array.shape[1] == 1:
        return [Column.of(name, array.ravel())]
    return [Column.of(name and f"{name} {place}", cells) for place, cells in enumerate(array.T, start=1)]


def _as_pandas_saves(source: Source, data: dict[str, Any], wanted: Sequence[str]) -> list[Column]:
    """The columns of its orient="table" or orient="split". None if it is neither."""
    if {"schema", "data"} <= data.keys() and isinstance(data["schema"], Mapping):
        index = data["schema"].get("primaryKey") or []
        return [
            replace(x, name="" if x.name == "values" else x.name, is_index=x.name in index)
            for x in table_in(source, data["data"], wanted).columns
        ]
    if {"index", "data"} <= data.keys() <= {"index", "data", "columns", "name"}:
        columns = _of_array(source, "", np.array(data["data"], object))
        names = data.get("columns") or [data.get("name") or ""]
        if len(names) == len(columns):
            return [
                _index(data["index"]),
                *(replace(x, name=str(name)) for name, x in zip(names, columns, strict=True)),
            ]
    return []


def _of_objects(source: Source, data: dict[str, Any], wanted: Sequence[str]) -> Table:
    """Records by their ids, or columns by their names. Names that speak, or ids that are numbers, tell which."""
    inner = list(dict.fromkeys(key for each in data.values() for key in each))
    inner_speaks = any(_speaks(str(key), wanted) for key in inner)
    cells = (cell for each in data.values() for cell in each.values())
    if not inner_speaks and any(_is_sequence(cell) or isinstance(cell, Mapping) for cell in cells):
        raise _no_table(source, data)
    are_records = inner_speaks or (len(data) > 1 and all(map(str.isdigit, data)))
    if are_records and not _spoken(data, wanted):
        return Table(source, with_own_names([_index(data), *fields(source, list(data.values()))]))
    source.check_shape(len(inner), len(data))
    columns = [Column.of(name, [each.get(key) for key in inner]) for name, each in data.items()]
    is_clear = len(data) == 1 or any(_speaks(key, wanted) for key in data) or all(str(key).isdigit() for key in inner)
    return Table(source, with_own_names([_index(inner), *columns]), either_way=not is_clear)


def _of_sequences(source: Source, data: dict[str, Any], wanted: Sequence[str]) -> Table:
    """Columns by their names, perhaps beside settings and other arrays, which are left unread."""
    sequences = {"" if key == "arr_0" else key: value for key, value in data.items() if _is_sequence(value)}
    spoken = _spoken(sequences, wanted)
    records = [value for value in sequences.values() if _are_records(value)]
    if records and not spoken:
        if len(sequences) > 1 or any(isinstance(value, Mapping) for value in data.values()):
            raise _no_table(source, data)
        return table_in(source, records[0], wanted)
    lengths = {key: len(sequences[key]) for key in spoken or sequences}
    rows, *other_lengths = set(lengths.values())
    if other_lengths:
        shown = joined((f"{printable(key)} {length:,}" for key, length in list(lengths.items())[:6]), "and")
        raise source.error(
            f"its lists differ in length ({shown}). Give --column NAME if one has a row per example, and else the "
            "counts, as --n and --errors"
        )
    columns = frames.shared_index(source, list(sequences.values()))
    for key, value in sequences.items():
        is_aside = key not in lengths
        is_pickle = isinstance(value, Tensor) and value.dtype.hasobject
        if len(value) != rows or (is_aside and (is_pickle or len(getattr(value, "shape", ())) > 1)):
            continue
        if _are_records(value) or (is_aside and isinstance(value, list)):
            columns.append(Column.of(key, value))
        else:
            columns += _of_array(source, key, frames.cells_of(value) if frames.is_series(value) else value)
    return Table(source, with_own_names(columns))


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], Mapping)


def _spoken(names: Iterable[str], wanted: Sequence[str]) -> list[str]:
    """Those that speak, and not of ids."""
    return [name for name in names if _speaks(name, wanted) and role(name) is not Role.ID]


def _is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or bool(getattr(value, "shape", ())) or frames.is_series(value)


def _speaks(name: str, wanted: Sequence[str]) -> bool:
    return (
        role(name) is not None
        or plain(name) in WEAK_OUTCOMES
        or plain(name) in [plain(x.split(".")[0]) for x in wanted]
    )


def _index(labels: Iterable[Any]) -> Column:
    """JSON quotes every key, so that does not make an id text."""
    return Column.of("", np.array([str(label).encode() for label in labels], object).astype("S"), is_index=True)


def _no_table(source: Source, data: Any) -> InputError:
    paths = list(dict.fromkeys(_outcome_paths(data)))
    if not paths:
        return source.error(f"it holds a summary, or ids, and no row per example. {NO_ROW_PER_EXAMPLE}")
    return source.error(
        f"its examples are nested. Give their path: {joined(f'--column {path!r}' for path in paths[:4])}"
    )


def _outcome_paths(node: Any, path: tuple[str, ...] = (), in_list: bool = False) -> Iterator[str]:
    """The paths that lead through a list to a name that speaks, or to verdicts. A few items stand for their list."""
    if len(path) > 8:
        return
    if isinstance(node, list):
        for item in node[:3] if len(node) > 1 or in_list else []:
            yield from _outcome_paths(item, path, True)
    elif isinstance(node, Mapping):
        values = list(node.values())
        is_keyed = (len(node) > 4 and all(isinstance(x, list) for x in values)) or (
            len(node) > 4 and all(isinstance(x, Mapping) and x.keys() == values[0].keys() for x in values)
        )
        for key, value in [("*", x) for x in values[:3]] if is_keyed else node.items():
            yield from _outcome_paths(value, (*path, str(key)), in_list or is_keyed)
    elif in_list and path and node is not None:
        is_outcome = role(path[-1]) in (Role.LOSS, Role.RIGHT) or plain(path[-1]) in WEAK_OUTCOMES
        if (is_outcome and not isinstance(node, str)) or Column.of("", [node]).verdicts:
            yield ".".join(path)
