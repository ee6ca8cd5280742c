"""CSV, TSV and plain text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from pacbound.files.grids import (
    COMMENT,
    SAMPLE,
    Layout,
    Row,
    find_layout,
    from_matrix,
    from_rows,
    is_number,
    usual_width,
)
from pacbound.files.said import Said
from pacbound.files.source import BLOCK, MAX_COLUMNS, Source, decoded
from pacbound.files.table import Table

DELIMITERS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}  # the likeliest meant come first
WIDEST_CELL = 32  # bytes. A table of shorter cells is left to numpy's parser
NUMBER_WITH_COMMA = re.compile(r"(-?[0-9]+)(?:,([0-9]+(?:[eE][-+]?[0-9]+)?%?))?")
STRAY_QUOTE = re.compile(r'(^|\t)"(?!([^"\t]|"")*+"(\t|$))')  # a cell begins with a quote, and does not end with one


def read_delimited(source: Source, said: Said) -> Table:
    with decoded(source.open()) as text:
        encoding = text.encoding
        start = text.read(BLOCK) + text.readline(1 << 27)
        is_whole = not text.read(1)
    lines = start.split("\n")[: 5 * SAMPLE]
    if len(re.findall("[\0-\x08]", start[:100])) > 5:
        raise source.error("it is binary, in no format that is read. Save it as CSV, Parquet or .npz")
    _check_width(source, lines)
    delimiter = DELIMITERS[said.delimiter] if said.delimiter else _delimiter(source, lines)
    sample = list(islice(_rows(lines, delimiter, strict=False), 5 * SAMPLE))
    layout = find_layout(source, sample[:SAMPLE] if is_whole else sample[:-1][:SAMPLE] or sample, said.header)
    data_lines = range(layout.first_line, _count_lines(source) + 1)
    if encoding.startswith("utf-8"):
        if not any("\n" in "".join(row.cells) for row in sample):
            source.check_shape(len(data_lines), layout.width)
        matrix = _by_numpy(
            source, delimiter, layout, sample, as_typed=bool(said.groupings or said.success or said.labels)
        )
        if np.shape(matrix) == (len(data_lines), layout.width):  # so it passed over no line, and joined none
            return from_matrix(source, matrix, data_lines, layout, said.n)
    with decoded(source.open()) as text:
        every_line = text.read().split("\n")
    rows: list[Row] = []
    try:
        for row in _rows(every_line, delimiter, strict=True):
            rows.append(row)
            source.check_shape(len(rows) - 1, layout.width)
    except csv.Error:
        line = rows[-1].line + 1 if rows else 1
        raise source.error(
            f"a quote on line {line} does not end with its cell. Mend it, or save with quoting"
        ) from None
    return from_rows(source, rows, layout, said.n)


def _rows(lines: Sequence[str], delimiter: str, strict: bool) -> Iterator[Row]:
    """Each row, with the line that it begins on. A quoted cell may span several."""
    quoting: Any = csv.QUOTE_MINIMAL
    if delimiter == "\t" and any(map(STRAY_QUOTE.search, lines)) and len({x.count("\t") for x in lines if x}) == 1:
        quoting = csv.QUOTE_NONE  # it was written by joining cells, and a quote would swallow the rows after it
    csv.field_size_limit(2**31 - 1)
    tidied: Iterable[str] = (line.strip(" \x1a") + "\n" for line in lines)
    if delimiter == " ":
        tidied = (" ".join(re.sub("^# +", "#", line).split()) + "\n" for line in lines)
    reader = csv.reader(tidied, delimiter=delimiter, skipinitialspace=True, quoting=quoting, strict=strict)
    line = 1
    for cells in reader:
        yield Row(line, [cell.strip() for cell in cells])
        line = reader.line_num + 1


def _check_width(source: Source, lines: Sequence[str]) -> None:
    """The cells of a very long line are counted without making them."""
    for line in lines:
        if len(line) > MAX_COLUMNS:
            unquoted = re.sub(r'"[^"]*+"?', "", line)
            source.check_shape(1, max(map(unquoted.count, DELIMITERS.values())) + 1)


def _delimiter(source: Source, lines: Sequence[str]) -> str:
    """The one that splits the most rows alike. One column gets the semicolon, so that a comma is a decimal mark."""
    lines = lines[:SAMPLE]
    if _has_decimal_commas(source, [line.strip() for line in lines if line.strip() and not COMMENT.match(line)]):
        return ";"
    shares: dict[str, float] = {}
    for delimiter in DELIMITERS.values():
        if any(delimiter in line for line in lines) and not (delimiter == " " and shares):
            rows = list(_rows(lines, delimiter, strict=False))
            width, share = usual_width(rows)
            has_numbers = any(is_number(cell) for _, cells in rows[-5:] for cell in cells)
            if width > 1 and (has_numbers or delimiter != " "):
                shares[delimiter] = share
    return max(shares, key=shares.__getitem__, default=";")


def _has_decimal_commas(source: Source, lines: Sequence[str]) -> bool:
    """Whether lines such as 0,25 are one column of decimals, and not two of whole numbers."""
    matches = [NUMBER_WITH_COMMA.fullmatch(line) for line in lines]
    pairs = [match.groups() for match in matches if match]
    if len(pairs) < len(lines) - 3 or not any(second for _, second in pairs):
        return False
    if (start := next(place for place, match in enumerate(matches) if match)) > 0:
        return "," not in lines[start - 1]  # the header tells
    firsts, seconds = zip(*pairs, strict=True)
    if any(second is None or len(second) > 3 or re.match("0[0-9]", second) for second in seconds):
        return True
    if set(firsts) != {"0"} and (set(seconds) == {"0", "1"} or not set(firsts) <= {"0", "1"}):
        return False
    raise source.error(
        f"{lines[0]} could be two columns, or a number with a decimal comma. "
        "Give --delimiter comma for columns, or --delimiter semicolon for decimals"
    )


def _count_lines(source: Source) -> int:
    """Without the empty ones at the end."""
    count, block = 0, b""
    with source.open() as file:
        while following := file.read(BLOCK):
            count += following.count(b"\n")
            block = block[-100:] + following
        source.check_bytes(file.tell())
    return count - block[len(block.rstrip(b"\r\n")) :].count(b"\n") + 1


def _by_numpy(source: Source, delimiter: str, layout: Layout, sample: Sequence[Row], as_typed: bool) -> Any:
    """The cells as bytes, which is several times as fast as the csv module. None unless every row is plain.

    A lone column is parsed straight to numbers, in a fraction of the memory, unless its cells are compared `as_typed`.
    Short fractions stay bytes, which take no more room, since it is faster to parse each different one once.
    """
    data = [row.cells for row in sample if row.line >= layout.first_line and row.cells]
    longest = max((max(map(len, cells)) for cells in data), default=WIDEST_CELL)
    if longest >= WIDEST_CELL or any(len(cells) != layout.width for cells in data):
        return None
    is_lone = layout.width == 1 and not (as_typed or layout.in_doubt)
    if is_lone and longest == 1 and (cells := _loaded(source, delimiter, layout, "S2")) is not None:
        digits = cells.view("<u2") - ord("0")  # any other character, and any second one, comes out above 9
        if (digits <= 9).all():
            return digits
    if is_lone and longest >= 8 and (numbers := _loaded(source, delimiter, layout, "float64")) is not None:
        return numbers
    size = (longest + 1) // 8 * 8 + 8
    if (matrix := _loaded(source, delimiter, layout, f"S{size}")) is None:
        return None
    each_byte = matrix.view(np.uint8).reshape(*matrix.shape, size)
    firsts = each_byte[:, :, 0]
    is_cut_short = each_byte[:, :, -1].any()
    may_be_skipped = np.isin(firsts[:, 0], list(b"#/`\xef")).any() or not firsts.any(axis=1).all()  # or has a BOM
    is_spaced = (firsts == ord(" ")).any() or np.strings.endswith(matrix, b" ").any()
    return None if is_cut_short or may_be_skipped or is_spaced else matrix


def _loaded(source: Source, delimiter: str, layout: Layout, dtype: str) -> Any:
    """None if a row is ragged, a cell is not of that type, or a name such as a.gz has numpy take the file as packed."""
    try:
        return np.loadtxt(
            source.path,
            dtype,
            comments=None,
            delimiter=delimiter,
            skiprows=layout.first_line - 1,
            ndmin=2,
            encoding="latin-1",  # which leaves the bytes as they are
            quotechar='"',
        )
    except MemoryError:
        raise
    except Exception:
        return None
