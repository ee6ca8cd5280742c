"""A proof can fail. That every method's answers are proved is tested over the whole catalogue."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from flint import ctx
from samples import answer, label, questions, solved

from pacbound.numerics import rounding
from pacbound.numerics.balls import PRECISION, working_precision
from pacbound.solver.certify import certify


def verdict(command, options, **moved):
    found, result = solved(command, options)
    changes = {name: move(getattr(result, name)) for name, move in moved.items()}
    return certify(found, replace(result, **changes))["certified"]


@pytest.mark.parametrize(("command", "options"), questions(), ids=label)
def test_a_bound_moved_to_the_unsafe_side_is_refuted(command, options):
    assert verdict(command, options, eps=lambda eps: eps * (1 - 1e-10)) == "refuted"


@pytest.mark.parametrize(
    ("options", "name", "move"),
    [
        ({"emp": 0.1, "eps": 0.02}, "value", lambda n: n - 1),
        ({"emp": 0.1, "eps": 0.02, "n": 900}, "log_delta", lambda log: log * (1 + 1e-9)),
        ({"emp": 0.1, "eps": 0.02, "n": 900}, "delta", lambda delta: delta * (1 - 1e-12)),
        ({"risk": 0.2, "n": 900, "solve": "emp"}, "value", lambda emp: emp * (1 + 1e-9)),
        ({"emp": 0.1, "n": 900}, "risk", lambda risk: risk * (1 - 1e-12)),
        ({"emp": 0.1, "n": 900, "two_sided": True}, "risk_lower", lambda lower: lower * (1 + 1e-11)),
    ],
)
def test_each_printed_number_is_part_of_the_proof(options, name, move):
    assert verdict("holdout", options) == "proved"
    assert verdict("holdout", options, **{name: move}) == "refuted"


@pytest.mark.parametrize("method", ["kl", "binomial"])
def test_a_maximum_is_not_proved_from_a_point_that_is_not_the_peak(method):
    options = {"n": 60, "method": method}
    lower = answer("holdout", options | {"emp": 0.2}).eps
    assert verdict("holdout", options) == "proved"
    found, result = solved("holdout", options)
    found.known["worst_emp"] = 0.2
    assert certify(found, replace(result, eps=lower))["certified"] == "undecided"


def test_a_plan_for_power_is_undecided_with_its_reason():
    details = answer("holdout", {"emp": 0.02, "risk": 0.05, "power": 0.9}, certify=True).details
    assert details["certified"] == "undecided"
    assert "every larger n" in details["certified_note"]


def test_a_proof_says_what_it_covers(cli, tmp_path):
    (tmp_path / "losses.txt").write_text("0\n1\n0\n")
    words = cli(f"holdout --losses {tmp_path / 'losses.txt'} --certify").words
    assert "Certified: proved. This proves the arithmetic, not the theorem" in words
    assert "file's statistics as given" in words


def test_a_proof_that_ends_does_not_lower_the_precision_of_one_in_another_thread():
    usual = ctx.prec
    second_began, first_ended = threading.Event(), threading.Event()

    def second():
        with working_precision():
            second_began.set()
            first_ended.wait(5)
            return ctx.prec

    with ThreadPoolExecutor(1) as pool:
        with working_precision():
            seen = pool.submit(second)
            second_began.wait(0.1)
        first_ended.set()
        assert seen.result() == PRECISION
    assert ctx.prec == usual


def test_a_refuted_answer_is_reported_as_our_bug(cli, monkeypatch):
    monkeypatch.setattr(rounding, "MARGIN", -1e-9)
    reply = cli("finite --N 9 --n 99 --certify --json")
    assert (reply.code, json.loads(reply.out)["certified"]) == (3, "refuted")
    assert "bug in pacbound" in reply.out
