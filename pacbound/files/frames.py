"""The tables of pandas, polars and Arrow, and so Parquet. None of the three is imported unless it is in use."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pacbound.errors import InputError, missing_extra, printable
from pacbound.files.cells import Column
from pacbound.files.source import Source
from pacbound.files.table import with_own_names

PLAIN_TYPES = ("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float", "double")


def _library(data: Any) -> str:
    """That of its class, or of the class that it extends."""
    homes = [kind.__module__.partition(".")[0] for kind in type(data).__mro__]
    return next((home for home in homes if home in ("pandas", "polars", "pyarrow")), "")


def is_frame(data: Any) -> bool:
    """A table, or one column of one."""
    return bool(_library(data))


def is_series(data: Any) -> bool:
    return is_frame(data) and not hasattr(type(data), "columns")


def read_parquet(source: Source) -> Any:
    try:
        from pyarrow import parquet
    except ImportError:
        raise missing_extra(f"{source.name}, a Parquet file,", "pyarrow", "parquet") from None
    with source.undamaged(), source.open() as file:
        reader = parquet.ParquetFile(file)
        about = reader.metadata
        source.check_shape(about.num_rows, about.num_columns)
        source.check_bytes(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
        return reader.read()


def columns_of(data: Any) -> list[Column]:
    """pandas' index is among them, also where Arrow keeps it in its metadata."""
    if is_series(data):
        columns = [_column(getattr(data, "name", None), data)]
    elif _library(data) == "pandas":
        columns = [_column(name, column) for name, column in data.items()]
    elif _library(data) == "polars":
        columns = [_column(column.name, column) for column in data.lazy().collect().get_columns()]
    else:
        stored = (data.schema.pandas_metadata or {}).get("index_columns", [])
        ranges = [(x["name"], range(x["start"], x["stop"], x["step"])) for x in stored if isinstance(x, dict)]
        columns = [
            Column(name or "", np.arange(x.start, x.stop, x.step), is_index=True)
            for name, x in ranges
            if len(x) == data.num_rows
        ]
        for name, column in zip(data.column_names, data.columns, strict=True):
            columns.append(_column(name, column, is_index=name in stored))
    return with_own_names(_index_of(data) + sorted(columns, key=lambda column: not column.is_index))


def _has_index(data: Any) -> bool:
    return _library(data) == "pandas" and hasattr(data, "iloc")


def _index_of(data: Any) -> list[Column]:
    levels = map(data.index.get_level_values, range(data.index.nlevels)) if _has_index(data) else ()
    return [_column(level.name, level, is_index=True) for level in levels]


def _column(name: Any, cells: Any, is_index: bool = False) -> Column:
    name = "" if name is None else str(name)
    try:
        return Column.of(name, cells_of(cells), is_index=is_index)
    except (ValueError, OverflowError, NotImplementedError) as error:  # such as a date that Python cannot hold
        return Column(name, np.zeros(len(cells)), is_index=is_index, fault=f"cannot be read ({printable(error, 80)})")


def cells_of(column: Any) -> Any:
    """An array if it is plain numbers. Else a list, since the libraries' own arrays may turn a null into a value."""
    if _library(column) == "pandas":
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
            return column.to_numpy()
        return np.where(column.isna(), np.array(None), column.to_numpy(object)).tolist()
    is_polars = _library(column) == "polars"
    kind = str(column.dtype if is_polars else column.type).lower()
    if kind.startswith(PLAIN_TYPES) and not (column.null_count() if is_polars else column.null_count):
        return np.asarray(column)
    return column.to_list() if is_polars else column.to_pylist()


def shared_index(source: Source, columns: Sequence[Any]) -> list[Column]:
    """The index of the pandas Series among some columns."""
    series = {f"{source.flag} column {place}": x for place, x in enumerate(columns, start=1) if _has_index(x)}
    check_indexes(series)
    return _index_of(next(iter(series.values()), None))


def check_indexes(given: dict[str, Any]) -> None:
    """Series that meet must have identical indexes: going by label and going by position could both be meant."""
    series = {name: x for name, x in given.items() if _has_index(x) and x.ndim == 1}
    first, *others = series or [""]
    for other in others:
        if not series[first].index.equals(series[other].index):
            raise InputError(
                f"{first} and {other} are Series with different indexes. To go by position, give .to_numpy() of "
                "each; to go by label, give one as .reindex(other.index)."
            )
