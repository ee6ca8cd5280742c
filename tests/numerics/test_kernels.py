"""The numerical kernels against mpmath, over the whole stated range, and the solver on awkward functions."""

import math
import random

import numpy as np
import oracle
import pytest
from mpmath import mp, mpf

import pacbound
from pacbound.numerics.arrays import ARRAYS
from pacbound.numerics.beta import LEGENDRE_RULE
from pacbound.numerics.floats import FLOATS
from pacbound.numerics.optimise import least
from pacbound.numerics.rounding import MARGIN
from pacbound.numerics.solve import boundary


def spread(rng, low, high):
    return 10 ** rng.uniform(low, high)


def share(rng):
    return rng.choice([0.0, rng.random(), spread(rng, -18, 0), 1 - spread(rng, -15, 0), spread(rng, -200, 0)])


def test_the_kl_inverse_is_safe_and_tight():
    rng = random.Random(0)
    cases = [(q := share(rng), rng.choice([spread(rng, -30, 12), q * spread(rng, -5, 1) + 1e-99])) for _ in range(300)]
    together = pacbound.kl_inverse(*np.array(cases).T)
    for (q, c), element in zip(cases, together.tolist(), strict=True):
        gap = oracle.kl_gap(q, c)
        assert FLOATS.kl_gap(q, c) == pytest.approx(gap, rel=MARGIN / 8, abs=0)
        for value in (pacbound.kl_inverse(q, c), element):
            assert q + gap <= mpf(repr(value)) <= (q + gap) * (1 + 1e-12)


def test_the_binomial_inverse_is_safe_and_tight():
    """The tail at the answer is below δ, and at a point 1e-9 lower it is not."""
    rng, cases = random.Random(1), []
    for _ in range(120):
        n = round(rng.choice([spread(rng, 0, 3), spread(rng, 0, 18)]))
        k = rng.choice([share(rng) * n, spread(rng, -3, 5), round(spread(rng, 0, 3)), n - spread(rng, -1, 5)])
        cases += (
            [(k, float(n), -rng.choice([spread(rng, -1, 1.5), spread(rng, -3, 12)]))]
            if 0 <= k < n * (1 - 1e-15)
            else []
        )
    k, n, log_delta = np.array(cases).T
    for case, element in zip(cases, pacbound.binomial_inverse(k, n, log_delta=log_delta).tolist(), strict=True):
        k, n, log_delta = case
        p = pacbound.binomial_inverse(k, int(n), log_delta=log_delta)
        assert element == pytest.approx(p, rel=1e-13)
        assert p == 1 or oracle.log_cdf(k, n, min(p, element)) <= log_delta, case
        assert p * (1 - 1e-9) <= k / n or oracle.log_cdf(k, n, p * (1 - 1e-9)) > log_delta, case


@pytest.mark.parametrize(
    ("k", "n", "nats"), [(1e17, 1e18, 3), (0.4, 1e9, 0.3), (45, 90, 9), (2e4, 1e5, 2), (7.5, 8, 1)]
)
def test_the_binomial_gap_is_accurate_in_itself(k, n, nats):
    truth = oracle.binomial_gap(mpf(k / n) * n, n, nats)
    assert truth * (1 - MARGIN / 8) <= FLOATS.binomial_gap(k / n, n, nats) <= truth * (1 + 1e-11)


def test_the_binomial_inverse_works_where_delta_underflows():
    expected = 10 / mpf(10375) + oracle.binomial_gap(10, 10375, 1148)
    assert pacbound.binomial_inverse(10, 10375, log_delta=-1148.0) == pytest.approx(expected, rel=1e-11)
    assert pacbound.binomial_inverse(0, 1000, "1e-400") == pytest.approx(1 - 10**-0.4, rel=1e-11)


def test_the_quadrature_rule_is_exact_up_to_degree_47():
    for degree in range(48):
        area = mp.fsum(weight * mpf(node) ** degree for node, weight in LEGENDRE_RULE)
        assert area * (degree + 1) == pytest.approx(1, rel=2e-15, abs=0)


def test_the_edges():
    assert pacbound.kl_inverse(1, 0.5) == pacbound.kl_inverse(0.2, 1e12) == pacbound.binomial_inverse(7, 7, 0.05) == 1
    assert pacbound.kl_inverse(0.25, 0) == pytest.approx(0.25, rel=1e-12)
    assert pacbound.binomial_inverse(6, 100, 0.9) == pytest.approx(0.06, rel=1e-12)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: pacbound.kl_inverse(1.5, 0.1), "q '1.5' is out of range"),
        (lambda: pacbound.kl_inverse(0.5, math.nan), "c 'nan'"),
        (lambda: pacbound.kl_inverse([0.1, -1], 0.1), "At index 1: q"),
        (lambda: pacbound.binomial_inverse(11, 10, 0.05), "errors is more than n"),
        (lambda: pacbound.binomial_inverse([1, 2, 30], 10, 0.05), "At index 2"),
        (lambda: pacbound.binomial_inverse(1, 10), "delta and log_delta"),
    ],
)
def test_the_kernels_refuse_bad_input(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize(
    ("n", "k"), [(10**18, 10), (10, 3), (10, 7), (1000, 499), (1000, 500), (60, 59), (5, 0), (9, 9)]
)
def test_binomial_coefficients_do_not_cancel(n, k):
    total = sum(math.comb(n, i) for i in range(k + 1))
    assert FLOATS.log_choose(n, k) == pytest.approx(mp.log(math.comb(n, k)), rel=1e-14, abs=1e-14)
    assert FLOATS.log_choose_sum(n, k) == pytest.approx(mp.log(total), rel=1e-14, abs=1e-13)


@pytest.mark.parametrize("n", [1, 2, 7, 38, 39, 500, 10**5])
def test_the_exact_pac_bayes_constant_is_the_sum_that_defines_it(n):
    total = 1 + math.fsum(np.cumprod(1 - np.arange(n) / n))
    assert FLOATS.log_kl_moment(n) == pytest.approx(math.log(total), abs=1e-12)
    assert total <= 2 * math.sqrt(n)


@pytest.mark.parametrize("edge", [1, 2, 497, 10**11 + 7])
def test_the_solver_finds_the_edge_of_a_step_function(edge):
    assert boundary(FLOATS, lambda n: -1.0 if n >= edge else 1.0, 1e18, 1.0, whole=True) == (edge, True)
    assert boundary(FLOATS, lambda k: -1.0 if k <= edge else 1.0, 0.0, 1e15, whole=True) == (edge, True)


def test_the_solver_returns_the_side_that_holds_and_says_where_none_does():
    edges = np.array([1e-20, 0.3, 7e8, 5e12, -1])
    with np.errstate(all="ignore"):
        x, found = boundary(ARRAYS, lambda x: np.cbrt(x - edges), 0.0, 1e12)
    assert found.tolist() == [True, True, True, True, False]
    assert (x[:3] <= edges[:3]).all()
    assert x[:4] == pytest.approx([*edges[:3], 1e12], rel=1e-11, abs=0)


@pytest.mark.parametrize(("centre", "expected"), [(-3.3, -3.3), (4, 0), (-50, -10), (-1e-4, -1e-4)])
def test_the_optimiser_finds_a_minimum_inside_or_at_an_end(centre, expected):
    assert least(FLOATS, lambda u: math.cosh(u - centre), [-10, -5, 0]) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("method", ["kl", "binomial"])
@pytest.mark.parametrize("n", [1, 3, 50, 10**6, 10**18])
@pytest.mark.parametrize("delta", ["1e-300", 1e-9, 0.02, 0.05, 0.12, 0.47, 0.48, 0.495, 0.5])
def test_the_worst_case_gap_is_above_the_gap_at_every_q(method, n, delta):
    q = np.concatenate([[0], np.geomspace(1e-12 / n, 1, 3000), np.linspace(0.3, 0.6, 500)])
    gaps = pacbound.holdout(n=n, emp=q, delta=delta, method=method).eps
    assert gaps.max() * (1 - 1e-13) <= pacbound.holdout(n=n, delta=delta, method=method).eps <= gaps.max() * 1.001


@pytest.mark.parametrize("guess", [1.0, 6.0, 999.0, 1000.0, 1001.0, 1e18])
def test_no_guess_changes_a_boundary(guess):
    edges = np.array([0.5, 1.0, 2.0, 1000.0, 1e12, 2e18])  # the first holds everywhere, and the last nowhere
    expected = [1, 1, 2, 1000, 1e12]
    with np.errstate(all="ignore"):
        n, found = boundary(ARRAYS, lambda n: np.log(edges / n), 1e18, 1.0, whole=True, guess=guess)
    assert (n[found].tolist(), found[-1]) == (expected, False)
    alone = [boundary(FLOATS, lambda n, edge=edge: math.log(edge / n), 1e18, 1.0, True, guess=guess) for edge in edges]
    assert [n for n, is_found in alone if is_found] == expected
