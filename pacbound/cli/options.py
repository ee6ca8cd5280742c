"""The options that say how to print an answer, and those of the tools."""

import os
from typing import Any, NamedTuple

from pacbound.bounds.common.option import POSITIVE, SIZE, Option, Range, Takes
from pacbound.errors import InputError, joined
from pacbound.render.formats import FORMATS
from pacbound.solver.run import take

FORMAT = Option("format", FORMATS, "How to print it. --json is short for --format json.", common=True)
JSON = Option("json", Takes.FLAG, "Short for --format json.")
DIGITS = Option(
    "digits", Range("a whole number from 1 to 17", 1, 17, whole=True), "Significant digits, rounded outward.", "D"
)
PLOT = Option("plot", Takes.FILE, "Draw a sweep as .pdf, .svg or .png.", common=True)
CITE = Option("cite", Takes.FLAG, "Print BibTeX for the methods used.")
OUTPUT = (FORMAT, JSON, DIGITS)
PICTURES = (".pdf", ".svg", ".png")

SCALE = Option("scale", POSITIVE, "The bracket width at which to give the entropy.", "s")
POINTS_TO_LABEL = Option("n", SIZE, "Give the most ways in which it labels so many points.", "M", aliases=("m",))
SHELL = Option("shell", ("bash", "zsh", "fish"), "")


class Output(NamedTuple):
    format: str
    digits: int | None
    plot: str | None


def take_output(given: dict[str, Any], default: str = "table") -> Output:
    """Remove the output options from those given, and check them before any work is done."""
    chosen = take(given, FORMAT)
    if take(given, JSON):
        if chosen not in (None, "json"):
            raise InputError(f"--json and --format {chosen} disagree. Give one of them.")
        chosen = "json"
    for name in ("explain", CITE.name):
        if given.get(name) and chosen in ("csv", "value"):
            raise InputError(f"--{name} does not fit in --format {chosen}. Use table, json, markdown or latex.")
    plot = given.pop(PLOT.name, None)
    if plot is not None:
        _check_plot(plot)
    return Output(chosen or default, take(given, DIGITS), plot)


def _check_plot(path: str) -> None:
    if os.path.splitext(path)[1].lower() not in PICTURES:
        raise InputError(f"--plot {path}: end the name with {joined(PICTURES)}.")
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise InputError(f"--plot {path}: there is no such folder. Create it, or give another path.")
    if os.path.exists(path) and not (os.path.isfile(path) and os.access(path, os.W_OK)):
        raise InputError(f"--plot {path}: that is not a file that can be written. Give another path.")
    import pacbound.render.plot  # noqa: F401 (which says how to install matplotlib, if it is missing)
