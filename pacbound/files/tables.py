"""Step 1: the cells of a table, in any format."""

from dataclasses import replace

from pacbound.files.documents import is_json, parse_json, table_in
from pacbound.files.frames import read_parquet
from pacbound.files.nested import flattened
from pacbound.files.said import Said
from pacbound.files.source import Source, remembered
from pacbound.files.table import Table
from pacbound.files.tensors import read_tensors


def read_table(source: Source, said: Said) -> Table:
    """It is not parsed again for each point of a sweep, or for each method."""
    return _parsed(source, replace(said, threshold=None, loss_range=1, may_add=frozenset()))


@remembered
def _parsed(source: Source, said: Said) -> Table:
    kind = source.format()
    if kind == "workbook":
        from pacbound.files.workbooks import read_workbook

        return read_workbook(source, said)
    if kind == "text" and not is_json(source):
        from pacbound.files.delimited import read_delimited

        return read_delimited(source, said)
    if kind == "text":
        data = parse_json(source)
    elif kind == "parquet":
        data = read_parquet(source)
    else:
        data = source.given if kind == "memory" else {tensor.name: tensor for tensor in read_tensors(source, "table")}
    wanted = [name.strip() for name in said.column.split(",")] if said.column else []
    with source.undamaged():
        table = table_in(source, data, wanted)
        if len({len(column.cells) for column in table.columns}) > 1:
            raise source.error("its columns differ in length. Save a row per example")
        table = replace(table, columns=flattened(source, table.columns, wanted))
    if all(column.is_index for column in table.columns) or not len(table):
        raise source.error("it holds no data")
    source.check_shape(len(table), len(table.columns))
    return table
