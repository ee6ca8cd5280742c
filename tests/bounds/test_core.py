"""The promises of the design: a bound is one edit, a misspelt name is caught, and mypy checks the rest."""

import inspect
import subprocess
import sys
from math import log, sqrt
from pathlib import Path

import pytest

import pacbound
from pacbound import InputError, bounds
from pacbound.bounds.common import options
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.notes import Notes, Source
from pacbound.bounds.common.option import SIZE, Option
from pacbound.bounds.common.term import Term, require
from pacbound.bounds.common.theorem import GAP, theorem
from pacbound.solver.question import Question
from pacbound.solver.reply import reply

CAP = Option("cap", SIZE, "The most examples.", "M", "cap")
SHAPE = Option("shape", ("flat", "steep"), "", default="flat")


@theorem("capped", GAP, "", "Capped", Source("", ""))
def capped(s, cap):
    require(s.m, s.n <= cap, "--n {} is above --cap {}.", s.n, cap, domain=("n", cap))
    return s.m.sqrt(s.t / s.n)


@theorem("below", GAP, "", "Below", Source("", ""), is_limit=True)
def below(s, shape):
    return (2 if shape == "steep" else 1) / s.n


@theorem("humped", GAP, "", "Humped", Source("", ""), notes=Notes(stride=2))
def humped(s):
    return s.m.sqrt(s.t / s.n) + 1 / (5 + 200 * s.m.log(s.n / 100_000) ** 2)


TAKES = (*options.MEASURED, CAP, SHAPE)
DECLARED = (options.examples_measured, capped, below, humped)
TOY = Command("Toy", "", ("--n 9",), TAKES, name="toy", declared=DECLARED)


def ask(**options):
    return reply(Question(TOY).with_options(options))


def test_a_domain_can_cap_n():
    assert ask(cap=1000, eps=0.1).n == 300  # 100 ln 20 = 299.6
    assert ask(cap=[500, 200], eps=0.1).n.tolist() == [300, None]
    with pytest.raises(ValueError, match="No n up to 200"):
        ask(cap=200, eps=0.1)
    with pytest.raises(InputError, match="--n 300 is above --cap 200"):
        ask(cap=200, n=300)


def test_a_theorem_that_says_it_may_rise_is_solved_past_its_last_rise():
    fails = [n for n in range(1, 300_000) if sqrt(log(20) / n) + 1 / (5 + 200 * log(n / 100_000) ** 2) > 0.1]
    assert 1000 not in fails
    assert ask(method="humped", eps=0.1).n == fails[-1] + 1


def test_a_limit_rounds_and_solves_the_other_way():
    assert 0.01 * (1 - 1e-12) < ask(method="below", n=100).eps < 0.01
    assert sqrt(log(20) / 100) < ask(cap=100, n=100).eps
    assert ask(method="below", eps=0.015, shape="steep").n == 134  # 2/133 is above 0.015, and 2/134 is not


def test_an_option_that_is_not_read_is_refused_and_its_readers_are_named():
    with pytest.raises(InputError, match=r"--shape has no effect on --method capped here\. Use --method below"):
        ask(cap=9, n=9, shape="steep")


FROM_THE_SOLVER = {
    "s", "m", "n", "R", "kind", "unknown", "given", "files", "counted", "estimate", "target", "corrected", "mirrored",
    "log_delta", "nats_of_splits",
}  # fmt: skip


def test_every_parameter_names_a_term_or_an_option():
    """A misspelt one that has a default would get that default in silence."""
    commands = [bounds.load(name) for name in bounds.NAMES]
    everywhere = {x.keyword for command in commands for x in command.options.values()}
    for command in commands:
        for declared in command.declared:
            named = (declared if isinstance(declared, Term) else declared.eps).parameters.keys()
            assert named <= FROM_THE_SOLVER | everywhere | command.terms.keys() | {"draws"}, declared.name


@pytest.mark.parametrize("name", bounds.NAMES)
def test_an_editor_is_offered_every_option(name):
    offered = inspect.signature(getattr(pacbound, name.replace("-", "_"))).parameters
    assert {x.keyword for x in bounds.load(name).options.values()} <= offered.keys()


MISTAKES = """
import pacbound
from pacbound.bounds.common.term import Sample
from pacbound.numerics.real import Real

def good(s: Sample, k: Real) -> Real:
    return s.m.sqrt((k + s.t) / (2 * s.n))

pacbound.compress(k=5, n=400, discarded=4, method="scenario").eps
pacbound.need("threshold", eps=0.1).kinds
pacbound.compress(k=5, discraded=4)  # wrong
pacbound.compress(k=5, srm="yes")  # wrong
pacbound.need("threshold", epsilom=0.1)  # wrong
pacbound.finite(N=5, n=9).epsilon  # wrong

def bad(s: Sample) -> Real:
    s.n * 0.1  # wrong
    s.t = s.n  # wrong
    return s.delta  # wrong
"""


def test_mypy_catches_a_misspelt_keyword_or_an_inexact_constant(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "mistakes.py").write_text(MISTAKES)
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "mistakes.py"]
    lines = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True).stdout.splitlines()
    caught = {int(line.split(":")[1]) for line in lines if ": error:" in line}
    assert caught == {number for number, line in enumerate(MISTAKES.splitlines(), 1) if "# wrong" in line}
