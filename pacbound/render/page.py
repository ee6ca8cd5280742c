"""A report for the terminal. Users' text only ever goes into `Text`, so Rich never reads it as markup.

Rich colours the text and wraps it. Its own tables are too slow for a long sweep, so these are padded here.
"""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from textwrap import fill
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from pacbound.render.report import Report, Rows
from pacbound.render.symbols import harmless, spelt_in

TIE = "\ue000"  # stands in for a space at which no line is to break
WORDS = 14  # the narrowest that a column of prose is squeezed
USUAL_WIDTH = 80  # below this, only a two-way table is split, and the rows of any other wrap
MIN_WIDTH, MAX_WIDTH = 30, 100  # of the notes. The least holds the longest number
WHOLE = frozenset("0123456789,*–")  # a column of whole numbers lines up on the right
WHOLE_PART = re.compile(r"[-+]?[0-9][0-9,]*(?=[.%*e]|$)")  # of a figure
FIGURE = re.compile(r" *[-+]?[0-9][-+0-9,.%*e^/]*(?: .{,9})?")  # with a short mark at most, as in "0.05 (default)"


class Page:
    """Lays text out for a screen, or with none as a pipe gets it."""

    def __init__(self, screen: TextIO | None) -> None:
        if screen:
            self.console = Console(file=screen)
        else:
            self.console = Console(file=io.StringIO(), width=USUAL_WIDTH, force_terminal=False, force_jupyter=False)
        self.columns = self.console.width if self.console.width > 0 else USUAL_WIDTH
        self.width = min(self.columns, MAX_WIDTH)
        self.console.width = max(self.width, MIN_WIDTH)

    def lay_out(self, report: Report) -> str:
        blocks = [self._paragraph(report.title, "bold")]
        if report.headings:
            blocks += self._grids(report)
        elif report.answer_first:
            (*start, answer), *rest = report.rows
            blocks.append(self._table([[*start, f"{answer}  ◀"], *rest], "bold cyan"))
        elif report.rows:
            blocks.append(self._table(report.rows))
        blocks.append("\n".join(self._paragraph(text, style) for text, style, _ in report.notes))
        blocks += [f"{self._paragraph(heading, 'bold')}\n{self._table(lines)}" for heading, lines in report.sections]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def _spelt(self, text: str) -> str:
        return spelt_in(self.console.encoding, harmless(text))

    def _styled(self, text: str, style: str) -> str:
        with self.console.capture() as captured:
            self.console.print(Text(text, style), end="", soft_wrap=True)
        return captured.get()

    def _paragraph(self, text: str, style: str) -> str:
        """Wrapped, but a command stays on one line, so that it can be copied."""
        if style == "command":
            return f"  {self._spelt(text)}"
        return self._styled("\n".join(self._wrapped(self._spelt(text), self.console.width)), style)

    def _wrapped(self, text: str, width: int) -> list[str]:
        """The lines of a note or a cell. "N = 9" stays on one of them, if it fits."""
        if cell_len(text) <= width:
            return [text]
        tied = text.replace(" = ", f"{TIE}={TIE}")
        fits = all(cell_len(word) <= width for word in tied.split())
        lines = Text(tied if fits else text).wrap(self.console, width)
        return [line.plain.rstrip().replace(TIE, " ") for line in lines]

    def _grids(self, report: Report) -> Iterator[str]:
        """If the columns do not fit side by side, they make several tables, which all begin with the keys."""
        columns = [
            _aligned(self._spelt(name), cells) for name, *cells in zip(report.headings, *report.rows, strict=True)
        ]
        widths = [len(self._spelt(max(column, key=len))) for column in columns]
        room = self.width if report.keys else max(self.width, USUAL_WIDTH)
        for group in _side_by_side(_squeezed(columns, widths, room), report.keys or 1, room):
            yield self._table(list(zip(*(columns[i] for i in group), strict=True)), "bold")

    def _table(self, body: Rows, top_style: str = "") -> str:
        """Where a terminal is too narrow for it even with its prose squeezed, rows wrap between cells."""
        rows = [[self._spelt(cell) for cell in row] for row in body]
        columns = list(zip(*rows, strict=True))
        widths = _squeezed(columns, [max(map(cell_len, column)) for column in columns], self.width)
        if self.console.is_terminal and sum(2 + width for width in widths if width) > self.columns:
            return "\n".join(_flowed(row, self.columns) for row in rows)
        top, *rest = ("\n".join(self._lines(row, widths)) for row in rows)
        return "\n".join([self._styled(top, top_style), *rest])

    def _lines(self, row: Sequence[str], widths: Sequence[int]) -> Iterator[str]:
        """One row, on as many lines as its longest cell takes. An empty column takes no room."""
        for parts in zip_longest(*map(self._wrapped, row, widths), fillvalue=""):
            cells = (part + " " * (width - cell_len(part)) for part, width in zip(parts, widths, strict=True) if width)
            yield f"  {'  '.join(cells)}".rstrip()


def _squeezed(columns: Rows, widths: list[int], room: int) -> list[int]:
    """If the columns need more room, the one with the most prose gives way, as far as it can. A figure never wraps."""
    if (excess := sum(2 + width for width in widths) - room) <= 0:
        return widths
    least = [max([WORDS, *map(len, filter(FIGURE.fullmatch, column))]) for column in columns]
    spare, prose = max((widths[i] - least[i], i) for i in range(len(columns)))
    return [width - min(max(spare, 0), excess) if i == prose else width for i, width in enumerate(widths)]


def _side_by_side(widths: Sequence[int], keys: int, room: int) -> Iterator[list[int]]:
    """Groups of columns that each fit, all beginning with the `keys`."""
    group = list(range(keys))
    for column in range(keys, len(widths)):
        if len(group) > keys and sum(2 + widths[i] for i in (*group, column)) > room:
            yield group
            group = list(range(keys))
        group.append(column)
    yield group


def _aligned(heading: str, cells: list[str]) -> list[str]:
    """With spaces before the figures: whole numbers end beneath their heading, and decimal points line up."""
    if all(map(WHOLE.issuperset, cells)):
        width = max(len(heading), *map(len, cells))
        return [cell.rjust(width) for cell in (heading, *cells)]
    lengths = [match.end() if (match := WHOLE_PART.match(cell)) else 0 for cell in cells]
    most = max(lengths)
    return [heading, *(" " * (most - n) + cell if n else cell for cell, n in zip(cells, lengths, strict=True))]


def _flowed(row: Sequence[str], width: int) -> str:
    text = "  ".join(filter(None, row))
    return fill(text, width, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
