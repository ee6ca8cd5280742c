"""The commands that answer no one question: `simulate`, `list`, `class` and `completions`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pacbound.bounds.common.reading import choose
from pacbound.cli import terminal
from pacbound.cli.options import JSON, POINTS_TO_LABEL, SCALE, SHELL, take_output
from pacbound.errors import InputError
from pacbound.render import catalogue
from pacbound.render.formats import json_text
from pacbound.render.report import Report, View
from pacbound.solver.run import take, take_spacing
from pacbound.solver.series import is_several

SCRIPTS = {"bash": "pacbound.bash", "zsh": "_pacbound", "fish": "pacbound.fish"}


def simulate(words: Sequence[str], given: dict[str, Any]) -> int:
    from pacbound.render import studies
    from pacbound.simulation import study

    output, spacing = take_output(given), take_spacing(given)
    if output.format == "value":
        raise InputError("--format value: a simulation has no one value. Use table, json, csv, markdown or latex.")
    if (output.plot and not is_several(given.get("n"))) or (any(spacing) and ".." not in str(given.get("n"))):
        raise InputError("--plot, --points and --linear are for a sweep. Give a range, such as --n 100..10k.")
    found = study.studies(given, spacing)
    if output.plot:
        from pacbound.render import plot

        plot.save(studies.chart(found), output.plot)
    terminal.write(studies.text(found, output.format, View(output.digits, screen=sys.stdout)))
    return 0


def list_methods(words: Sequence[str], given: dict[str, Any]) -> int:
    return _show(*catalogue.methods(), given)


def show_class(words: Sequence[str], given: dict[str, Any]) -> int:
    """One class's figures, or with no description the list of classes."""
    scale, points = take(given, SCALE), take(given, POINTS_TO_LABEL)
    if words:
        return _show(*catalogue.described(words[0], scale, points), given)
    if scale or points:
        raise InputError("--scale and --n are for one class, as in: pacbound class threshold --scale 0.01")
    return _show(*catalogue.classes(), given)


def _show(record: Any, report: Report, given: dict[str, Any]) -> int:
    from pacbound.render.layout import laid_out

    terminal.write(json_text([record]) if take(given, JSON) else [laid_out([report], "table", View(screen=sys.stdout))])
    return 0


def completions(words: Sequence[str], given: dict[str, Any]) -> int:
    if not words:
        raise InputError("completions needs a shell: bash, zsh or fish.")
    name = SCRIPTS[choose("completions", words[0], SHELL.choices)]
    package = Path(__file__).parents[1]
    folder = next(place for place in (package / "completions", package.parent / "completions") if place.is_dir())
    terminal.write([(folder / name).read_text("utf-8")])  # the wheel holds them; a checkout has them beside it
    return 0
