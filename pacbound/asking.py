"""What the Python functions share, and those of them that are not one command's."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from pacbound import bounds
from pacbound.bounds.common.reading import Numbers, choose
from pacbound.errors import InputError
from pacbound.results import GROUP, GroupResults, Reply, Result
from pacbound.solver.question import by_own_names
from pacbound.solver.run import run, run_question, with_own_formulas
from pacbound.solver.series import Spacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

Data: TypeAlias = "os.PathLike[str] | ArrayLike | Mapping[str, ArrayLike]"  # a path, or what the file would hold
Texts: TypeAlias = str | Sequence[str] | Mapping[str, object]


def ask(name: str, keywords: Mapping[str, Any]) -> Any:
    """A command's reply, from the keywords of its function. `first` and `second` are its positional arguments."""
    command = bounds.load(name)
    given = {keyword: value for keyword, value in keywords.items() if value is not None}
    if any(hasattr(value, "index") and hasattr(value, "shape") for value in given.values()):
        from pacbound.files.frames import check_indexes

        check_indexes({{"first": "the first argument", "second": "the second"}.get(k, k): x for k, x in given.items()})
    arguments = [given.pop(place) for place in ("first", "second") if place in given]
    question, options = with_own_formulas(command, by_own_names(command, given.items(), arguments))
    question = question.with_options(options)
    if len(question.chosen) > 1 and command.has_methods:
        raise InputError("One result has one method. For several, use pacbound.compare.")
    if question.grouping and question.has_arrays:
        raise InputError(f"{question.grouping.keyword}= takes single numbers. For several, call it in a loop.")
    done = run_question(question, {})
    return GroupResults.of(list(done.outcomes)) if GROUP in done.swept else next(done.outcomes)


def compare(command: str, /, **options: Any) -> list[Result]:
    """The results of every method of a command that applies, best first within each kind.

    >>> [result.method for result in compare("holdout", n=100, errors=3)]
    ['binomial', 'bentkus', 'kl', 'hoeffding']
    """
    found = bounds.load(getattr(command, "__name__", str(command)))
    if not found.has_methods:
        raise InputError(f"{found.name} has no methods to compare.")
    named = by_own_names(found, options.items())
    for name, value in named.items():
        if (
            name in found.options
            and found.options[name].range
            and not isinstance(value, str)
            and hasattr(value, "__len__")
        ):
            raise InputError(
                f"{found.options[name].flag}: compare takes one number. For arrays, call each method in turn."
            )
    return [each for each in run(found, {**named, "compare": True}).outcomes if isinstance(each, Result)]


def simulate(
    hypotheses: str | int,
    *,
    n: int | str,
    trials: int | str | None = None,
    delta: Numbers | None = None,
    p: Numbers | None = None,
    seed: int | None = None,
) -> dict[str, Any]:
    """Run a real learner on fresh samples, and set its true risks beside the bounds. Returns the JSON object.

    >>> simulate("and(10)", n=200, trials=100)["trials"]
    100
    """
    from pacbound.simulation.study import studies

    if ".." in str(n) or isinstance(n, list):
        raise InputError("--n: simulate takes one sample size here. For several, call it in a loop.")
    options = {"class": hypotheses, "n": n, "trials": trials, "delta": delta, "p": p, "seed": seed}
    return studies(options, Spacing())[0]


def to_text(results: Reply | Iterable[Reply], format: str = "table", *, digits: int | None = None) -> str:
    r"""What `--format` prints for one result or several: table, json, jsonl, csv, markdown, latex or value.

    >>> import pacbound
    >>> to_text(pacbound.finite(N=1024, eps=0.1), "value")
    '497\n'
    """
    from pacbound.render import formats, notebook

    replies, view = notebook.listed(results, digits)
    return "".join(formats.text(replies, choose("format", format, formats.FORMATS), view))


def plot(results: Reply | Iterable[Reply]) -> Figure:
    """The figure that `--plot` draws, for results that differ in one input or two, or for a result that holds arrays.

    >>> import pacbound
    >>> plot(pacbound.finite(N=1024, n=[100, 1000, 10000])).axes[0].get_xlabel()
    'sample size n'
    """
    from pacbound.render import charts, notebook
    from pacbound.render.plot import figure_of

    replies, _ = notebook.listed(results)
    view = notebook.view_of(replies, compared=len({getattr(each, "method", "") for each in replies}) > 1)
    if not view.swept:
        raise InputError("plot draws a sweep. Give results of one command that differ in one input or two, such as n.")
    return figure_of(charts.chart(replies, view))
