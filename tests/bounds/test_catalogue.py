"""Properties of every bound. The questions come from the catalogue, so a new bound is covered by existing."""

import json
import math
import random
from fractions import Fraction
from importlib.resources import files
from itertools import pairwise

import jsonschema
import numpy as np
import pytest
from mpmath import mpf
from oracle import Precise
from samples import GUARANTEES, answer, label, questions, solved

from pacbound import bounds
from pacbound.render.bibtex import bibtex
from pacbound.render.explanation import sections
from pacbound.solver.certify import exactly

# An audit's risk moves in whole errors, so many n, δ and N give the same one. Only round trips apply to it.
SMOOTH = [(command, x) for command, x in questions() if not ("population" in x and x["method"] == "binomial")]
smooth = pytest.mark.parametrize(("command", "options"), SMOOTH, ids=label)
everything = pytest.mark.parametrize(("command", "options"), questions(), ids=label)
VALIDATOR = jsonschema.Draft202012Validator(json.loads(files("pacbound").joinpath("schema.json").read_text()))


def true_eps(command, options):
    """The theorem on mpmath, from the exact inputs, at the free parameter that was reported."""
    found = exactly(*solved(command, options), Precise())
    return found.eps, found.base


def largest_n(options):
    return options.get("population", "1e18")


def finds_n(options):
    """A complexity that was measured on one sample says nothing of another size."""
    return "measured" not in options


def target(options, result, slack=1.0):
    """The options with the result's bound as a target. A count of errors needs it as a risk."""
    base = result.emp if result.kind == "gap" else 0
    return options | ({"risk": base + result.eps * slack} if "errors" in options else {"eps": result.eps * slack})


def without(options, name):
    return {key: value for key, value in options.items() if key != name}


def test_the_samples_reach_every_form_of_every_method():
    reached = {(command, solved(command, options)[0].plan.theorem) for command, options in questions()}
    for name in GUARANTEES:
        command = bounds.load(name)
        for form in (form for method in command.theorems for form in command.forms(method)):
            reads_losses = "(x, " in form.formula  # these have tests of their own
            assert (name, form) in reached or form.planner or reads_losses, (name, form.formula)


@smooth
@pytest.mark.parametrize("scale", [{}, {"n": "1e18", "delta": "1e-400"}], ids=["usual", "extreme"])
def test_the_printed_bound_is_safe_and_tight(command, options, scale):
    options = options | scale | ({"mc_delta": "1e-401"} if scale and "mc_delta" in options else {})
    options |= {"n": largest_n(options)} if scale else {}
    result = answer(command, options)
    eps, base = true_eps(command, options)
    assert mpf(repr(result.eps)) >= eps - mpf("1e-50")
    if base is None:
        assert result.eps <= eps * (1 + 1e-9)
    else:
        assert base + eps - mpf("1e-50") <= mpf(repr(result.risk)) <= (base + eps) * (1 + 1e-9)


@pytest.mark.parametrize(("command", "options"), [x for x in SMOOTH if finds_n(x[1])], ids=label)
def test_solving_for_n_returns_to_the_n_that_gave_eps(command, options):
    forward = answer(command, options)
    back = answer(command, without(target(options, forward, 1 + 1e-10), "n"))
    if back.method == "bentkus":  # sufficient, but not always the least
        assert 40_000 <= back.n < 50_000
    else:
        assert back.n == 40_000


@smooth
def test_solving_for_delta_gives_the_least_delta_that_holds(command, options):
    asked = without(target(options, answer(command, options)), "delta")
    found = answer(command, asked)
    assert found.log_delta == pytest.approx(math.log(0.02), rel=1e-6)
    assert Fraction(repr(found.delta)) >= Fraction(math.exp(found.log_delta))


@everything
def test_whatever_is_solved_for_passes_its_own_check_as_printed(command, options):
    rng = random.Random(str(options))
    for _ in range(3):
        given = options | {"n": round(10 ** rng.uniform(2, 6)), "delta": f"{10 ** rng.uniform(-3, -0.5):.2g}"}
        given |= {"baseline": 1} if "accuracy" in given else {}  # or a high risk is taken for a swapped target
        first = answer(command, given)
        goals = [{"eps": first.eps}] * (first.eps > 0) + [{"risk": first.risk}] * (first.risk is not None)
        assert all(answer(command, given | goal).holds for goal in goals)
        aimed = target(given, first, rng.uniform(1, 1.2))
        for unknown in ("n", "delta", *(name for name in bounds.load(command).solvable if name in given)):
            asked = without(aimed, unknown) | ({} if unknown in ("n", "delta") else {"solve": unknown})
            is_audit_by_rate = "population" in given and "errors" not in given
            if unknown == "emp" or (unknown == "n" and (is_audit_by_rate or not finds_n(given))):
                continue
            found = answer(command, asked)  # the target was reached at the values given, so there is an answer
            name = "log_N" if unknown == "N" else unknown
            values = [found.value, *(min(found.n * k, int(float(largest_n(given)))) for k in (2, 9))]
            for value in values if unknown == "n" else values[:1] * (found.delta < 1):
                assert answer(command, without(aimed, unknown) | {name: value}).holds, (asked, value)


@everything
def test_a_check_holds_just_above_the_bound_and_fails_just_below(command, options):
    result = answer(command, options)
    assert answer(command, target(options, result, 1 + 1e-11)).holds is True
    assert answer(command, target(options, result, 1 - 1e-9)).holds is False


@everything
def test_more_data_or_less_confidence_never_loosens_a_bound(command, options):
    def bound(**changes):
        result = answer(command, options | changes)
        return result.eps if result.risk is None else result.risk

    sizes = [n for n in (100, 200, 10**3, 10**4, 10**6, 10**9, 10**13, 10**18) if n <= float(largest_n(options))]
    by_n = [bound(n=n) for n in sizes]
    by_delta = [bound(delta=delta) for delta in (0.001, 0.02, 0.3, 0.5)]
    for series in (by_n, by_delta):
        assert all(after <= before * (1 + 1e-12) for before, after in pairwise(series))
    assert by_n[-1] < by_n[0]


@smooth
def test_each_solvable_input_returns_to_the_value_that_gave_the_bound(command, options):
    result = answer(command, options)
    assert result.eps > 0
    for name in set(bounds.load(command).solvable) & options.keys():
        if name == "emp" and (result.emp == 0 or result.kind != "gap"):
            continue
        goal = {"risk": result.risk * (1 + 1e-11)} if name == "emp" else target(options, result, 1 + 1e-11)
        found = answer(command, without(options | goal, name) | {"solve": name})
        given = float(options[name])
        assert found.value == pytest.approx(math.log(given) if name == "N" else given, rel=1e-6)


@smooth
def test_arrays_agree_with_single_answers(command, options):
    sizes, deltas = [[150], [10**5], [int(float(largest_n(options))) // 10]], [0.001, 0.4]
    together = answer(command, options | {"n": np.array(sizes), "delta": deltas})
    for (i, j), eps in np.ndenumerate(together.eps):
        alone = answer(command, options | {"n": sizes[i][0], "delta": deltas[j]})
        assert eps == pytest.approx(alone.eps, abs=1e-9 * (alone.risk or alone.eps))
        assert together.vacuous[i, j] == alone.vacuous
        assert alone.risk_lower is None or together.risk_lower[i, j] == pytest.approx(alone.risk_lower, abs=1e-9)
    if not finds_n(options):
        return
    result = answer(command, options)
    goals = [without(target(options, result, slack), "n") for slack in (1.0001, 1.7)]
    key = "risk" if "errors" in options else "eps"
    found = answer(command, goals[0] | {key: [goal[key] for goal in goals]})
    assert found.n.tolist() == [answer(command, goal).n for goal in goals]


@everything
def test_the_result_fits_the_schema_and_replays_from_its_inputs(command, options):
    record = json.loads(json.dumps(answer(command, options).to_dict(), allow_nan=False))
    VALIDATOR.validate(record)
    assert answer(command, record["inputs"]).to_dict() == record
    assert "{" not in " ".join([record["statement"], *record["assumptions"]])


@smooth
def test_the_answer_is_proved_for_each_unknown(command, options):
    result = answer(command, options, certify=True)
    if "worst_emp" in result.details and result.method == "binomial":
        assert result.details["certified"] == "undecided"  # there are too many counts to check
        return
    aimed = target(options, result, 1.01)
    unknowns = ("n", "delta") if finds_n(options) else ("delta",)
    results = [result, *(answer(command, without(aimed, name), certify=True) for name in unknowns)]
    assert {each.details["certified"] for each in results} == {"proved"}


@everything
def test_the_explanation_renders_and_ends_at_the_bound(command, options):
    result = answer(command, options, explain=True)
    working = dict(dict(sections(result))["Working"])
    how = "with the factor 2" if options.get("vote") and "tandem" not in options else "by the theorem"
    assert float(working[f"so ε, {how}"]) == pytest.approx(result.eps, rel=2e-6)


@pytest.mark.parametrize("name", bounds.NAMES)
def test_every_method_has_a_bibtex_entry(name):
    command = bounds.load(name)
    forms = [form for method in command.theorems for form in command.forms(method)]
    notes = [x.notes for x in (*forms, *command.options.values()) if x.notes]
    for source in [*(x.source for x in forms), *(source for x in notes for source in x.sources)]:
        assert bibtex([source.cite]).count("year = ") == len(source.cite.split())
