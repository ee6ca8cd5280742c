"""Rows of text, from a delimited file or a sheet, as a table: where it begins, and whether it has a header."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pacbound.errors import quoted
from pacbound.files.cells import GRADES, MISSING, PASS_OR_FAIL, YES_OR_NO, Column, number
from pacbound.files.names import INDEX, WEAK_OUTCOMES, plain, role
from pacbound.files.source import Source
from pacbound.files.table import Table, with_own_names

COMMENT = re.compile(r"(#|//|```|sep=)\s*")
SAMPLE = 200  # rows, from which the layout is judged
LONGEST_PREAMBLE = 30  # rows above the header


class Row(NamedTuple):
    line: int
    cells: list[str]


class Layout(NamedTuple):
    width: int
    header: list[str] | None
    first_line: int  # of the data
    in_doubt: bool = False  # the first row of the data may be a header of numbers


def is_number(cell: str) -> bool:
    return not math.isnan(number(cell))


def is_comment(cells: Sequence[str], width: int) -> bool:
    """A row with a full set of cells is never one, and nor is a spreadsheet's error such as #N/A, or an id #12."""
    is_marked = bool(cells and COMMENT.match(cells[0])) and not MISSING.fullmatch(cells[0])
    return is_marked and (len(cells) != width or not (any(cells[1:]) or cells[0][1:].isdigit()))


def usual_width(rows: Sequence[Row]) -> tuple[int, float]:
    """The commonest number of cells, and the share of the rows that have it. Empty rows and comments do not count."""
    widths = Counter(len(cells) for _, cells in rows if any(cells) and not COMMENT.match(cells[0]))
    widths = widths or Counter(len(cells) for _, cells in rows if any(cells))
    width = max(widths, key=lambda each: (widths[each], each), default=1)
    return width, widths[width] / max(widths.total(), 1)


def find_layout(source: Source, sample: Sequence[Row], header: bool | None) -> Layout:
    """`header` is what the user said of the first row, if anything."""
    width, _ = usual_width(sample)
    rows = [row for row in sample if any(row.cells) or (width == 1 and row.cells)]
    data = [row for row in rows if not is_comment(row.cells, width)]
    if not data:
        raise source.error("it holds no data")
    start = _after_preamble(data, width)
    first, below = data[start], [row.cells for row in data[start + 1 :] if len(row.cells) == width]
    if header is False:
        return Layout(width, None, first.line)
    if header or _is_header(first.cells, below, width):
        return Layout(
            width, [""] * (width - len(first.cells)) + first.cells, first.line + 1 + "".join(first.cells).count("\n")
        )
    above = rows[rows.index(first) - 1] if first is not rows[0] else None
    if above and is_comment(above.cells, 0) and len(above.cells) == width:  # as numpy.savetxt writes a header
        return Layout(width, [COMMENT.sub("", above.cells[0], count=1), *above.cells[1:]], first.line)
    return Layout(width, None, data[0].line, _may_be_names(source, first.cells, below))


def _after_preamble(rows: Sequence[Row], width: int) -> int:
    """The place of the first row that is no title. Rows are passed over only on the way to one that is all words."""
    title = rows[0].cells
    if len(title) == width and not _is_title(title) and any(map(_is_known, title)):
        return 0
    for place in range(1, min(len(rows) - 1, LONGEST_PREAMBLE)):
        below = rows[place].cells
        if len(below) != width or _is_title(below) or any(map(is_number, filter(None, below[:9]))):
            continue
        above = [row.cells for row in rows[:place]]
        is_named = any(map(_is_known, below))
        is_set_apart = rows[place].line > rows[place - 1].line + 1 or not any(above[-1])
        are_titles = all(len(cells) != width or _is_title(cells) for cells in above)
        is_heading = width == 1 and place == 1 and " " in title[0]
        if are_titles or (is_named and (is_set_apart or is_heading) and not is_number(above[-1][0])):
            return place
    return 0


def _is_title(cells: Sequence[str]) -> bool:
    """Words that stand alone in a row of several cells, and are not a column's name."""
    stands_alone = len(cells) > 1 and not any(cells[1:])
    return stands_alone and not is_number(cells[0]) and (" " in cells[0] or not _is_known(cells[0]))


def _is_known(name: str) -> bool:
    return role(name) is not None and name.lower() not in PASS_OR_FAIL and not is_number(name) and len(name) > 1


def _is_header(first: list[str], below: Sequence[list[str]], width: int) -> bool:
    """Whether the first row holds names: one that is known, a word above values, or words that never recur."""
    if len(first) == width - 1:  # as R's write.table leaves out the name of the index
        return len({cells[0] for cells in below}) == len(below) and not any(map(is_number, first))
    if len(first) != width:
        return False
    if first[0] == "" and width > 1 and first[1:] == list(map(str, range(width - 1))):  # pandas' own names
        return True
    for place, name in enumerate(first[:SAMPLE]):
        column = [cells[place] for cells in below]
        if not _is_value(name) and (
            _is_known(name) or plain(name) in WEAK_OUTCOMES or sum(map(_is_value, column)) > len(column) / 2
        ):
            return True
        if name.lower() in PASS_OR_FAIL and column and all(map(is_number, column)):
            return True
    if first[0] == "" and width > 1:  # an index, beside names that are numbers
        return len(set(first)) == width and len({cells[0] for cells in below}) == len(below) > 2
    is_all_words = not any(map(_is_value, first))
    return is_all_words and not any(name == cell for cells in below for name, cell in zip(first, cells, strict=True))


def _is_value(cell: str) -> bool:
    word = cell.lower()
    is_verdict = word in PASS_OR_FAIL or word in YES_OR_NO or (cell.isupper() and word in GRADES)
    return is_number(cell) or is_verdict or bool(MISSING.fullmatch(cell)) or word in ("na", "none", "null")


def _may_be_names(source: Source, first: list[str], below: Sequence[list[str]]) -> bool:
    """Whether a first row of numbers could be pandas' header 0, 1, …, or models that are named by a setting."""
    if first == list(map(str, range(len(first)))):
        return len(first) > 2 or source.named(".csv", ".tsv", ".xlsx", ".xls", ".ods")
    rest = {number(cell) for cells in below for cell in cells[1:SAMPLE]}
    own = set(map(number, first[1:SAMPLE]))
    return len(below) > 2 and len(set(first)) == len(first) > 1 and rest <= {0, 1} and not own <= {0, 1}


def from_rows(source: Source, rows: Sequence[Row], layout: Layout, n: int | None) -> Table:
    """Comments and wholly empty rows are left out, and any other row must have all its cells."""
    width = layout.width
    data = [row for row in rows if row.line >= layout.first_line and not is_comment(row.cells, width)]
    data = _without_empty_rows(data, width)
    for line, cells in data:
        if len(cells) < width or any(cells[width:]):
            raise source.error(
                f"line {line}, {quoted(' '.join(cells))}, has {len(cells)} of a row's {width} cells. "
                "Every example counts: give it a full row, or delete it if it is no example"
            )
    matrix = np.array([cells[:width] for _, cells in data], object).reshape(-1, width)
    return from_matrix(source, matrix, [row.line for row in data], layout, n)


def _without_empty_rows(rows: Sequence[Row], width: int) -> list[Row]:
    """In a single column, a gap among the values is how a missing one is saved. It stays, and is refused as blank."""
    filled = [place for place, row in enumerate(rows) if any(row.cells) or (width == 1 and row.cells)]
    is_double_spaced = len(filled) > 3 and set(np.diff(filled)) == {2}
    if width > 1 or is_double_spaced or not filled:
        return [rows[place] for place in filled]
    return [Row(line, cells or [""]) for line, cells in rows[filled[0] : filled[-1] + 1]]


def from_matrix(source: Source, matrix: Any, lines: Sequence[int], layout: Layout, n: int | None) -> Table:
    """`matrix` holds the cells of the data, and `n` is the number of examples if the user gave it."""
    if not len(matrix):
        raise source.error("it holds no data")
    names = layout.header or [""] * layout.width
    table = Table(source, [Column(name, cells) for name, cells in zip(names, matrix.T, strict=True)], lines)
    if layout.in_doubt and n != len(table):
        first = [column.text(0) for column in table.columns]
        too_large = (
            len(first) > 2 and number(first[-1]) == len(first) - 1 and not table.columns[-1].numbers[1:].max() > 1
        )
        if n != len(table) - 1 and not too_large:
            raise source.error(
                f"its first row, {quoted(','.join(first))}, could be names or data. Give --header or --no-header"
            )
        return from_matrix(source, matrix[1:], lines[1:], Layout(layout.width, first, 0), n)
    _refuse_repeated_header(table)
    return replace(table, columns=_named(table.columns, layout.header is not None))


def _refuse_repeated_header(table: Table) -> None:
    """Files that were joined keep theirs, perhaps in another order. As a label and a prediction, it would be read."""
    names = [column.name for column in table.columns]
    named = [column for column in table.columns[:SAMPLE] if not (_is_value(column.name) or column.holds_numbers)]
    known = [x.name.encode() if x.cells.dtype.kind == "S" else x.name for x in named]
    for row in np.flatnonzero(np.isin(named[-1].cells, known)).tolist() if named else []:
        if sorted(column.text(row).lstrip("\ufeff") for column in table.columns) == sorted(names):
            raise table.error(f"{table.place(row)} repeats the header. Join the files by their columns' names")


def _named(columns: Sequence[Column], has_header: bool) -> list[Column]:
    """With the index marked, without the empty columns that pad a sheet, and without pandas' names 0, 1, …."""
    if has_header:
        columns = [each for each in columns if each.name or each.text(0) or not each.missing.all()] or columns
        columns = [
            replace(x, name="", is_index=True) if not x.name or INDEX.fullmatch(plain(x.name)) else x for x in columns
        ]
    first = columns[0]
    if first.name in ("", "X") and len(columns) > 1 and len(first.cells) > 3 and first.text(3) in ("3", "4"):
        columns = [replace(first, is_index=first.is_index or first.counts_up), *columns[1:]]
    if all(column.is_index for column in columns):
        return [replace(column, is_index=False) for column in columns]
    return with_own_names(columns)
