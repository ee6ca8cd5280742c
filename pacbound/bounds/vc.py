"""Bounds for a class of VC dimension d, or with a growth function of its own, under the 0-1 loss."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import TYPE_CHECKING, Any, NamedTuple

from pacbound.bounds.common.classes import CLASS, SRM, D, dimension_of, with_dimension
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.notes import (
    CHECKED,
    CLASS_IN_ADVANCE,
    DERIVED,
    NO_TRAINING_ERROR,
    RESTATED,
    SOME_PERFECT,
    Eponym,
    Noted,
    Notes,
    Source,
    Subject,
)
from pacbound.bounds.common.option import Option
from pacbound.bounds.common.options import EMPIRICAL, ERM, MEASURED
from pacbound.bounds.common.term import Choose, Sample, applies_if, best_between, require, term
from pacbound.bounds.common.theorem import ERROR, EXCESS, GAP, Book, theorem
from pacbound.numerics.real import Math, Real

if TYPE_CHECKING:
    from pacbound.classes import HypothesisClass

GROWTH = Option("growth", ("sauer", "exp", "poly"), "The bound on the growth function. Default sauer, the tightest.",
                label="growth function", goes_with="a class that has no growth function of its own")
GROWTH_IN_PAPER = {"sauer": r"$\sum_{i \le d} {M \choose i}$", "exp": r"$(eM/d)^d$, for $M \ge d$",
                   "poly": "$M^d + 1$"}
EXP, POLY = {GROWTH.name: "exp"}, {GROWTH.name: "poly"}

COMMAND = Command(
    "VC dimension", "How far can training mislead, with a known VC dimension?",
    ("--d 10 --eps 0.1", "'halfspace(10)' --n 100k --emp 0.02 --compare"),
    takes=(*MEASURED, CLASS, D, GROWTH, SRM, *ERM), arguments=((CLASS,),), notes=Notes(assumes=(CLASS_IN_ADVANCE,)),
)


class Growth(NamedTuple):
    """G(M): the log of the number of ways in which the class labels M points."""

    at: Callable[[Real], Real]
    formula: str


@term()
def growth(growth: str = "") -> Noted | None:
    """The bound that was asked for, if any."""
    if not growth:
        return None
    return Noted(growth, in_paper=(f"On $M$ points, the growth function is bounded by {GROWTH_IN_PAPER[growth]}.",))


@term()
def own_growth(m: Math, hypotheses: HypothesisClass | None = None, growth: str = "") -> Growth | None:
    """That of a class which has one. If it only comes from the dimensions of its parts, --growth may replace it."""
    if not (hypotheses and hypotheses.log_ways) or (growth and hypotheses.by_dimension):
        return None
    if growth:
        raise GROWTH.ignored()
    return Growth(lambda M: hypotheses.growth(m, M), "the class's log growth function at M")


@term("d")
def k(m: Math, own_growth: Growth | None = None, hypotheses: HypothesisClass | None = None,
      d: Real | None = None) -> Real | None:
    """The VC dimension, if the growth is to come from it."""
    return None if own_growth else dimension_of(m, hypotheses, d)


@term()
def G(m: Math, own_growth: Growth | None = None, hypotheses: HypothesisClass | None = None, k: Real | None = None,
      growth: str = "sauer") -> Any:
    """The class's own growth function, or else a bound from its VC dimension. No class has more than 2^M ways."""
    if k is None:
        return with_dimension(own_growth, hypotheses)

    def exponential(M: Real) -> Real:
        shattered = m.min(k, M)
        return m.min(shattered * (1 + m.log(M / m.max(shattered, 1))), M * m.log(2))

    bounds = {
        "sauer": Growth(lambda M: m.log_choose_sum(M, k), "ln Σ_{i≤d} C(M, i)"),
        "exp": Growth(exponential, "min(d·ln(eM/d), M·ln 2)"),
        "poly": Growth(lambda M: m.min(m.log_add(k * m.log(M), 0), M * m.log(2)), "min(ln(M^d + 1), M·ln 2)"),
    }
    return with_dimension(bounds[growth], hypotheses)


@term(buys="class")
def G_n(s: Sample, G: Growth) -> Noted:
    return Noted(G.at(s.n), f"G = {G.formula}, with M = n")


@term(buys="class")
def G_2n(s: Sample, G: Growth) -> Noted:
    return Noted(G.at(2 * s.n), f"G = {G.formula}, with M = 2n")


@term(buys="class")
def G_13n(s: Sample, G: Growth) -> Noted:
    return Noted(G.at(13 * s.n), f"G = {G.formula}, with M = 13n")


@term(buys="class")
def G_n_squared(s: Sample, G: Growth) -> Noted:
    return Noted(G.at(s.m.real(1) * s.n * s.n), f"G = {G.formula}, with M = n²")


@term("ln 2", "constant")
def log_2(m: Math) -> Real:
    return m.log(2)


@term("ln 4", "constant")
def log_4(m: Math) -> Real:
    return m.log(4)


@term("E = (ln 4 + G + t)/n")
def E(s: Sample, log_4: Real, G_2n: Real) -> Real:
    """The nats per example of a union over a second sample of n."""
    return (log_4 + G_2n + s.t) / s.n


@term("c = (ln 2 + G + t)/n")
def c(s: Sample, log_2: Real, G_13n: Real) -> Real:
    """The same, for a second sample of 12n."""
    return (log_2 + G_13n + s.t) / s.n


@theorem("vapnik", GAP, "ε = √(8E)", "Vapnik–Chervonenkis",
         Source("Vapnik and Chervonenkis 1971; Abu-Mostafa et al. 2012", "vapnik1971 abumostafa2012", RESTATED),
         holds_for=(SRM,),
         books=(Book("Abu-Mostafa et al."), Book("Mohri et al.", EXP), Book("Abu-Mostafa et al.", POLY)))
def vapnik(s: Sample, E: Real) -> Real:
    """The form in most courses."""
    return s.m.sqrt(8 * E)


@theorem("vapnik-tight", GAP, "ε = 1/n + √E", "Vapnik's sharper constant",
         Source("Vapnik 1998", "vapnik1998", RESTATED), holds_for=(SRM,), books=(Book("Vapnik", EXP),))
def vapnik_tight(s: Sample, E: Real) -> Real:
    return 1 / s.n + s.m.sqrt(E)


@theorem("relative", GAP, "ε = 2E·(1 + √(1 + q/E))", "Relative deviations",
         Source("Vapnik 1998", "vapnik1998", RESTATED), holds_for=(SRM,), books=(Book("Vapnik", EXP),))
def relative(s: Sample, E: Real) -> Real:
    return 2 * E * (1 + s.m.sqrt(1 + s.q / E))


@theorem("parrondo", GAP, "ε = 1/n + √(1/n² + (ln 6 + G + t)/n)", Eponym("Parrondo and Van den Broeck's bound"),
         Source("Parrondo and Van den Broeck 1993; Abu-Mostafa et al. 2012, Problem 2.20",
                "parrondo1993 abumostafa2012", RESTATED), holds_for=(SRM,), books=(Book("Abu-Mostafa et al.", POLY),))
def parrondo(s: Sample, G_2n: Real) -> Real:
    """The larger root of ε² = (2ε + ln 6 + G + t)/n."""
    return (1 + s.m.sqrt(1 + (s.m.log(6) + G_2n + s.t) * s.n)) / s.n


@theorem("devroye", GAP, "ε = (2 + √(4 + (2n−4)·(ln 4 + G + t)))/(2n−4)", Eponym("Devroye's bound"),
         Source("Devroye 1982; Abu-Mostafa et al. 2012, Problem 2.20", "devroye1982 abumostafa2012", RESTATED),
         holds_for=(SRM,), books=(Book("Abu-Mostafa et al.", POLY),))
def devroye(s: Sample, log_4: Real, G_n_squared: Real) -> Real:
    """The larger root of ε² = (4ε(1 + ε) + ln 4 + G + t)/(2n)."""
    require(s.m, s.n > 2, "--n {}: this method needs at least 3 examples.", s.n)
    return (2 + s.m.sqrt(4 + (2 * s.n - 4) * (log_4 + G_n_squared + s.t))) / (2 * s.n - 4)


@theorem("consistent", ERROR, "ε = 2(ln 2 + G + t)/(n·ln 2)", "Consistent learner",
         Source("Blumer et al. 1989", "blumer1989", RESTATED),
         notes=Notes(subject=NO_TRAINING_ERROR, assumes=(SOME_PERFECT,)), books=(Book("Blumer et al.", EXP),))
def consistent(s: Sample, log_2: Real, G_2n: Real) -> Real:
    return 2 * (log_2 + G_2n + s.t) / (s.n * log_2)


ONE_INCLUSION = "the majority vote of one-inclusion predictors, which is no learner that people run"


@term("r = the odds (m − 1)/(n − 1 − m) that minimise ε", detail="odds")
def odds(s: Sample, hypotheses: HypothesisClass | None = None) -> Choose:
    """m may lie close to either end, so it is given by these odds, in which nothing cancels."""
    labels = hypotheses and hypotheses.labels
    applies_if(s.m, labels in (None, 2), "This method needs two labels, and the class has {}.", labels)
    require(s.m, s.n >= 3, "--n {}: the vote needs at least 3 examples.", s.n)
    return best_between(s.m, lambda: [10.0**k for k in range(-14, 10, 2)])


@term("m = 1 + (n−2)·r/(1 + r)", detail="m")
def first_voter(s: Sample, odds: Real) -> Real:
    return 1 + (s.n - 2) / (1 + odds) * odds


@theorem("one-inclusion", ERROR, "ε = 2(√(2t) + √(d·ln(n/m)))²/(n − m − 1)", "One-inclusion majority",
         Source("after Aden-Ali, Cherapanamjeri, Shetty and Zhivotovskiy 2023", "adenali2023", DERIVED),
         notes=Notes(subject=Subject("the majority vote", "of one-inclusion predictors"), labels=2,
                     assumes=(SOME_PERFECT, f"the learner is {ONE_INCLUSION}"), details={"learner": ONE_INCLUSION}))
def one_inclusion(s: Sample, vc_dimension: Real, odds: Real, first_voter: Real) -> Noted:
    """It has no logarithm of n. The vote is of the one-inclusion graph's predictors on the first i examples, for
    m ≤ i < n. They err on the next example about d·ln(n/m) times in all. docs/proofs.md has the argument."""
    m, voters = s.m, (s.n - 2) / (1 + odds)  # n − m − 1
    eps = 2 * (m.sqrt(2 * s.t) + m.sqrt(vc_dimension * m.log1p((voters + 1) / first_voter))) ** 2 / voters
    return Noted(eps, assumes=("there are 2 labels",))


@theorem("rademacher", GAP, "ε = √(2G/n) + √(t/(2n))", "Rademacher, by Massart's lemma",
         Source("Mohri, Rostamizadeh and Talwalkar 2018, Corollary 3.9", "mohri2018", CHECKED), holds_for=(SRM,),
         books=(Book("Mohri et al."), Book("Mohri et al.", EXP)))
def rademacher(s: Sample, G_n: Real) -> Real:
    return s.m.sqrt(2 * G_n / s.n) + s.m.sqrt(s.t / (2 * s.n))


@theorem("ghost", GAP, "ε = (13/12)·√(c/2) + 1/(12n)", "Ghost sample",
         Source("after Leboeuf, LeBlanc and Marchand 2021", "leboeuf2021 hoeffding1963", DERIVED), holds_for=(SRM,))
def ghost(s: Sample, c: Real) -> Real:
    """Draw 12n more examples. A hypothesis of risk p errs on over 12np − 1 of them at least half the time. Given
    all 13n, the first n are a draw without replacement, and Hoeffding's bound applies to each labelling."""
    return 13 * s.m.sqrt(c / 2) / 12 + 1 / (12 * s.n)


@ghost.given(EMPIRICAL, "ε = (13/12)·(kl⁺(q, c) − q) + 1/(12n)", holds_for=(SRM,))
def ghost_kl(s: Sample, c: Real) -> Real:
    return 13 * s.m.kl_gap(s.q, c) / 12 + 1 / (12 * s.n)


@theorem("erm", EXCESS, "ε = ε′ + (13/12)·√((c + (ln 2)/n)/2) + 1/(12n) + √((t + ln 2)/(2n))",
         "ERM, with a ghost sample", ghost.source)
def erm(s: Sample, c: Real, erm_slack: Real) -> Real:
    """Half of δ goes to `ghost`, and half to Hoeffding's inequality for the best hypothesis."""
    m, n = s.m, s.n
    uniform = 13 * m.sqrt((c + m.log(2) / n) / 2) / 12 + 1 / (12 * n)
    return erm_slack + uniform + m.sqrt((s.t + m.log(2)) / (2 * n))


@term("C = Σ (λ·Δκ + Δv/(2λ)) + 4.5·v(n)")
def chain(s: Sample, vc_dimension: Real, G: Growth) -> Real:
    """At the levels x = 2d, 4d, …, n, κ = (t + G(x))/(n − 1 − x/3) and v = (d/x)(1 − d/x). The start is (0, ¼).

    Any weights λ that do not increase and are at least 1/9 give a true bound. The best are √(Δv/2Δκ) along the lower
    convex hull of the points (κ, v). The hull's slope over a step is the least, over the points before the step, of
    the steepest descent from there to a point after it. So the weights below do not increase, even in floats.
    """
    m, n = s.m, s.n
    d = m.max(vc_dimension, m.real(1))
    applies_if(m, n > 2 * d, "--n {} is too small for a VC dimension of {}: this method needs n > 2d.", n, d)
    levels = [2 * d]
    while m.any(levels[-1] < n):  # on arrays, an element that has reached its n stays there, in steps of length 0
        levels.append(m.min(2 * levels[-1], n))
    kappa = [m.real(0), *((s.t + G.at(x)) / (n - 1 - x / 3) for x in levels)]
    v = [m.real(1) / 4, *(d / x * (1 - d / x) for x in levels)]

    steps = range(1, len(v))
    slopes: dict[int, list[Any]] = {step: [] for step in steps}
    least_run = m.real(1) / 10**200
    for before in range(len(levels)):
        steepest = m.real(0)
        for after in reversed(steps[before:]):
            steepest = m.max(steepest, (v[before] - v[after]) / m.max(kappa[after] - kappa[before], least_run))
            slopes[after].append(steepest)

    total = 9 * v[-1] / 2
    for step in steps:
        weight = m.sqrt(m.max(reduce(m.min, slopes[step]) / 2, m.real(1) / 81))
        total = total + weight * (kappa[step] - kappa[step - 1]) + (v[step - 1] - v[step]) / (2 * weight)
    return total


CHAINING = Source("our own constant, unpublished; after Asadi, Abbe and Verdú 2018, Zhou, Tian and Liu 2022, and "
                  "Haussler 1995", "asadi2018 zhou2022 haussler1995 haussler1994", DERIVED)
UNPUBLISHED = Notes(assumes=("the chaining constant, which is our own and not published, is right",))


@theorem("chaining", GAP, "ε = C", "Chaining", CHAINING, holds_for=(SRM,), notes=UNPUBLISHED)
def chaining(chain: Real) -> Real:
    """For d well above t it tends to 1.9·√(d/n), with no logarithm. docs/proofs.md has the argument."""
    return chain


@theorem("erm-chaining", EXCESS, "ε = ε′ + C + √(t/(2n))", "ERM, by chaining", CHAINING, notes=UNPUBLISHED)
def erm_chaining(s: Sample, chain: Real, erm_slack: Real) -> Real:
    """δ is not split: given that the excess is large, the best hypothesis's deviation has mean at most √(t/2n)."""
    return erm_slack + chain + s.m.sqrt(s.t / (2 * s.n))
