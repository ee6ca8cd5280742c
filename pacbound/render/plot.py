"""Figures for papers. Lines differ in dash and marker as well as in colour, so they survive greyscale.

matplotlib is an extra, and slow to load, so this module is imported only when a plot is asked for.
"""

import textwrap
import warnings
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pacbound.errors import InputError, missing_extra, quoted
from pacbound.render.charts import AT_LEAST, ENOUGH, HARDEST, Chart, Line

try:
    from matplotlib import font_manager, rc_context, ticker
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
except ImportError:
    raise missing_extra("--plot", "matplotlib", "plot") from None

MAX_LINES = 24
COLOURS = ("#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")  # Okabe and Ito's
SOLID, DASHED, DOTTED = (), (5, 2), (1, 1.5)
DASHES = (SOLID, DASHED, DOTTED, (6, 2, 1, 2), (9, 3))
MARKERS = "os^vDPX<"
HATCHES = ("///", "\\\\\\", "...", "|||", "---", "xx")
STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.usetex": False,
    "axes.titlesize": 9,
    "axes.grid": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "0.8",
    "grid.linewidth": 0.4,
    "hatch.linewidth": 0.4,
    "legend.handlelength": 3.2,
    "pdf.fonttype": 42,
    "svg.hashsalt": "pacbound",
}
# A band's dashes say which edge it is. Its markers are white, clear, or of its own colour.
EDGES: dict[str, dict[str, Any]] = {
    ENOUGH: {"linestyle": (0, SOLID), "markersize": 3.5},
    HARDEST: {"linestyle": (0, DASHED), "markersize": 3.5, "markerfacecolor": "none"},
    AT_LEAST: {"linestyle": (0, DOTTED), "markersize": 3.5, "markerfacecolor": "auto"},
}


def figure_of(chart: Chart) -> Figure:
    lines: dict[Line, dict[float, float]] = {}
    for line, x, y in chart.points:
        lines.setdefault(line, {})[x] = y
    if not 0 < (count := sum(line.edge != HARDEST for line in lines)) <= MAX_LINES:
        raise InputError(f"--plot would draw {count} lines, and draws from 1 to {MAX_LINES}. Sweep other values.")
    fonts = _fonts([chart.x_label, *chart.groups, *(line.name for line in lines)])
    with rc_context({**STYLE, "font.family": fonts}), warnings.catch_warnings(action="ignore"):
        figure = Figure(figsize=(5.5, 3.6), layout="constrained")
        _draw_panels(figure, chart, lines)
        figure.draw_without_rendering()  # so that every label is made while this style holds
    return figure


def save(chart: Chart, path: str) -> None:
    """An old file is replaced only once the new one is whole. It bears no date, so a chart always gives the same."""
    figure, file_type, target = figure_of(chart), path.rpartition(".")[2].lower(), Path(path).resolve()
    undated = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
    try:
        with TemporaryDirectory(prefix=".pacbound-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            with rc_context(STYLE), warnings.catch_warnings(action="ignore"):
                figure.savefig(draft, format=file_type, dpi=200, metadata=undated.get(file_type))
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"--plot {path}: {error.strerror}. Give another path.") from None


def _fonts(labels: Sequence[str]) -> list[str]:
    """matplotlib's own font, and as many installed ones as it takes to draw every character of the user's names."""
    missing = {ord(character) for label in labels for character in label if not character.isspace()}
    families = []
    for font in sorted(font_manager.fontManager.ttflist, key=lambda x: (x.name != "DejaVu Sans", x.name, x.fname)):
        drawn = missing & font_manager.get_font(font.fname).get_charmap().keys()
        if drawn and not font.name.startswith("Last Resort"):
            families.append(font.name)
            missing -= drawn
        if not missing:
            return families
    name = next(label for label in labels if chr(min(missing)) in label)
    raise InputError(
        f"--plot: no installed font can draw {quoted(name)}. Install one, such as Noto Sans CJK, or rename it."
    )


def _draw_panels(figure: Figure, chart: Chart, lines: dict[Line, dict[float, float]]) -> None:
    """Most charts have one. Several share their axes, so that their bands can be compared, and one legend."""
    titles, names = list(dict.fromkeys(x.panel for x in lines)), list(dict.fromkeys(x.name for x in lines))
    [row] = figure.subplots(ncols=len(titles), sharex=True, sharey=True, squeeze=False)
    for line, points in lines.items():
        axes, index = row[titles.index(line.panel)], names.index(line.name)
        _draw_line(axes, line, points, index, joined=not chart.groups)
        if line.edge == AT_LEAST:
            _hatch(axes, points, lines.get(line._replace(edge=ENOUGH), {}), index)
    for axes, title in zip(row, titles, strict=True):
        _finish_axes(axes, chart, title, is_narrow=len(titles) > 1)
    if any(titles) or len(names) > 5 or max(map(len, names)) > 30:
        keys = {key.get_label(): key for axes in row for key in (*axes.lines, *axes.patches)}  # each once
        columns = 3 if any(titles) else 2
        figure.legend(handles=keys.values(), loc="outside lower center", ncols=columns, frameon=False, fontsize=7)
    else:  # the search for the best place is slow
        row[0].legend(edgecolor="none", loc="best" if len(chart.points) < 5000 else "upper right")


def _draw_line(axes: Axes, line: Line, points: dict[float, float], index: int, joined: bool) -> None:
    """About seven points get a marker, and lines of different `index` mark different ones.

    Groups have no order, so each gets a marker, and they are not `joined`.
    """
    xs, ys = zip(*sorted(points.items()), strict=True)
    every = max(1, len(xs) // 7) if joined else 1
    shade = index + 1 if line.panel else index  # a band is never black
    look: dict[str, Any] = {
        "color": COLOURS[shade % len(COLOURS)],
        "linestyle": (0, DASHES[shade % len(DASHES)]),
        "linewidth": 1.3 if joined else 0,
        "marker": MARKERS[index % len(MARKERS)],
        "markevery": (index % every, every),
        "markerfacecolor": "white",
        "markersize": 4.5,
    }
    label = _plain(": ".join(filter(None, [line.name, line.edge])))
    label = f" {label}" if label.startswith("_") else label  # which matplotlib would leave out of the legend
    axes.plot(xs, ys, label=label, **look | EDGES.get(line.edge, {}))


def _hatch(axes: Axes, lower: dict[float, float], upper: dict[float, float], index: int) -> None:
    """A band is hatched and not shaded, since in grey a shade would look like that of the vacuous range."""
    xs = sorted(lower.keys() & upper.keys())
    look: dict[str, Any] = {"edgecolor": COLOURS[(index + 1) % len(COLOURS)], "hatch": HATCHES[index % len(HATCHES)]}
    axes.fill_between(xs, [lower[x] for x in xs], [upper[x] for x in xs], facecolor="none", linewidth=0, **look)


def _finish_axes(axes: Axes, chart: Chart, title: str, is_narrow: bool) -> None:
    """The labels, the scales that suit the points, and the shading of what is vacuous."""
    _, xs, ys = zip(*chart.points, strict=True)
    axes.set(title=title, xlabel=_plain(chart.x_label), ylabel=_plain(chart.y_label))
    axes.set(xscale=_scale(xs), yscale="linear" if chart.percent else _scale(ys))
    for axis in (axes.xaxis, axes.yaxis):  # on a short logarithmic axis, the usual labels would collide
        low, high = axis.get_view_interval()
        if axis.get_scale() == "log" and high < 100 * low:
            axis.set_major_locator(ticker.LogLocator(subs=(1, 3) if is_narrow and axis is axes.xaxis else (1, 2, 5)))
            axis.set_major_formatter("{x:,g}")
            axis.set_minor_formatter(ticker.NullFormatter())
    if chart.groups:
        _name_groups(axes, chart.groups)
    if chart.percent:
        axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    low, high = axes.get_ylim()
    if chart.vacuous and max(low, chart.vacuous[0]) < min(high, chart.vacuous[1]):
        axes.axhspan(max(low, chart.vacuous[0]), min(high, chart.vacuous[1]), color="0.88", zorder=0, label="vacuous")
        axes.set_ylim(low, high)
    axes.label_outer()


def _name_groups(axes: Axes, groups: Sequence[str]) -> None:
    """Along x: at most 40 names, each in full, and slanted if they are long."""
    names = [_plain(textwrap.fill(name, 24)) for name in groups]
    shown = slice(None, None, 1 + len(names) // 40)
    slant: dict[str, Any] = {"rotation": 45, "ha": "right"} if sum(map(len, names)) > 50 else {}
    axes.set_xticks(range(len(names))[shown], names[shown], **slant)


def _plain(text: str) -> str:
    """matplotlib would set what lies between two dollar signs as mathematics."""
    return text.replace("$", r"\$")


def _scale(values: Sequence[float]) -> str:
    return "log" if min(values) > 0 and max(values) >= 15 * min(values) else "linear"
