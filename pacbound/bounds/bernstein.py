"""Bounds that use the variance. φ is the loss minus a reference, with Var φ ≤ c₀² + c₁·Eφ and Eφ − φ ≤ b."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from pacbound.bounds.common.classes import CLASS, SCALE, SIZED
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.file_options import TABLE_OF_LOSSES
from pacbound.bounds.common.notes import (
    CLASS_IN_ADVANCE,
    DERIVED,
    RESTATED,
    Cap,
    Eponym,
    Noted,
    Notes,
    Phrase,
    Source,
    Subject,
    phrase,
)
from pacbound.bounds.common.option import NEAREST, NON_NEGATIVE, POSITIVE, RELIABILITY, Option, Range, Takes
from pacbound.bounds.common.options import ERM, GRADED, MEASURED
from pacbound.bounds.common.reading import Reading
from pacbound.bounds.common.term import Sample, require, term
from pacbound.bounds.common.theorem import EXCESS, GAP, Kind, theorem
from pacbound.errors import fixed
from pacbound.numerics.real import Math, Real

if TYPE_CHECKING:
    from pacbound.classes import HypothesisClass

SQUARED = ("ls", "convex-ls")
SETTING = Option("setting", ("bounded", "convex-ls", "ls", "massart"), "A known case of the variance condition.",
                 label="setting", binding=True, common=True)
ERROR_RANGE = Option("M", POSITIVE, "For ls and convex-ls: the squared loss is at most M².", "M", "error range",
                     goes_with="--setting ls or convex-ls")
P = Option("p", RELIABILITY, "For massart: the least chance that a label is right.", "p", "label reliability",
           goes_with="--setting massart", common=True)
C1 = Option("c1", POSITIVE, "In place of --setting: Var φ ≤ c₀² + c₁·Eφ.", "c₁", "variance slope", units=1, common=True,
            wanted="the variance condition: give --c1, or a --setting such as massart")
C0 = Option("c0", NON_NEGATIVE, "The constant c₀. Default 0.", "c₀", "variance floor", default=0, units=1)
SHORTFALL = Option("b", POSITIVE, "Eφ − φ ≤ b. Default 2R, or R for classic.", "b", "largest shortfall", units=1)
ON_BRACKETS = Option("on_brackets", Takes.FLAG, "The condition holds for the brackets too.",
                     notes=Notes(assumes=("the variance condition holds for the brackets too",)))
GAMMA = Option("gamma", Range("a number above 0 and below 1", NEAREST, 1 - NEAREST),
               "The theorem's trade-off γ. Default 1/2.", "γ", "trade-off", default=Fraction(1, 2),
               goes_by_symbol=True)
VARIANCE = Option("variance", NON_NEGATIVE, "A bound on the true variance.", "V", "true variance", units=2,
                  wanted="--variance, a bound on the true variance. A measured one is not that: it is the "
                         "--sample-variance of the method empirical")
SAMPLE_VARIANCE = Option("sample_variance", NON_NEGATIVE, "The unbiased sample variance of the losses.", "V",
                         "sample variance", units=2)

COMMAND = Command(
    "Bernstein", "How much does low variance or low label noise help?",
    ("threshold --setting massart --p 0.75 --n 1000", "--N 1 --n 5k --emp 0.1 --sample-variance 0.01 --compare"),
    takes=(*MEASURED, *SIZED, SCALE, *ERM, SETTING, ERROR_RANGE, P, C1, C0, SHORTFALL, ON_BRACKETS, GAMMA, VARIANCE,
           SAMPLE_VARIANCE),
    reader="models", files=TABLE_OF_LOSSES, arguments=((CLASS,),), notes=Notes(assumes=(CLASS_IN_ADVANCE,)),
)


@term()
def R(given: Mapping[str, Reading], loss_range: Real, setting: str = "", M: Real | None = None) -> Real | Noted:
    if setting not in SQUARED:
        return loss_range
    if M is None:
        raise ERROR_RANGE.missing()
    if GRADED.name in given:
        raise GRADED.ignored()
    return Noted(M**2, "R = M²")


@term()
def slope(m: Math, setting: str = "", M: Real | None = None) -> Real:
    """The loss's Lipschitz constant in the prediction."""
    if M is not None and setting not in SQUARED:
        raise ERROR_RANGE.ignored()
    return m.real(1) if M is None else 2 * M


class Condition(NamedTuple):
    """The constants of the variance condition, for a loss that is scaled to [0, 1]."""

    h: Real | int  # c₀²/c₁
    c1: Real | int
    b: Real | int
    c1_text: str = ""  # their lines in the working, unless they were typed
    b_text: str = ""


@term()
def condition(m: Math, R: Real, given: Mapping[str, Reading], c0: Real, known_case: Condition | None = None,
              c1: Real | None = None, b: Real | None = None) -> Condition | Noted:
    """From --setting, or as typed."""
    if known_case:
        for own in (C1, C0, SHORTFALL):
            require(m, own.name not in given, "--setting supplies the constants. Leave out {}, or --setting.", own.flag)
        return known_case
    if c1 is None:
        raise C1.missing()
    shortfall = 2 if b is None else b
    said = phrase("Var φ ≤ {}² + {}·Eφ and Eφ − φ ≤ {}, for φ the loss minus its reference", c0 * R, c1 * R,
                  shortfall * R)
    return Noted(Condition(c0**2 / c1, c1, shortfall, b_text="b = 2" if b is None else ""), assumes=(said,))


@term()
def known_case(m: Math, R: Real, kind: Kind, counted: str, setting: str = "", p: Real | None = None,
               hypotheses: HypothesisClass | None = None) -> Noted | None:
    """The constants in each setting where the condition is known to hold."""
    infinite = hypotheses if hypotheses and not hypotheses.finite else None
    if p is not None and setting != "massart":
        raise P.ignored()
    if setting in SQUARED:
        require(m, not (infinite and infinite.zero_one), "--setting {} is for the squared loss, and this class is for "
                "the 0-1 loss. Use --setting massart with --p, if that is your case.", setting)
        require(m, not counted, "--setting {} is for the squared loss, and {} is for the 0-1 loss. Give the mean "
                "squared loss as --emp.", setting, counted)
    match setting:
        case "bounded":
            bounded = phrase("φ, the loss minus its reference, lies in [0, {}]", R)
            return Noted(Condition(0, 1, 1, "c₁ = 1", "b = 1"),
                         assumes=("the best hypothesis has zero loss" if kind is EXCESS else bounded,))
        case "convex-ls":
            require(m, bool(infinite and not infinite.union), "--setting convex-ls needs a convex class, and {} is not "
                    "one. Use --setting ls, if that is your case.", "a union" if infinite else "a finite class")
            return Noted(Condition(0, 4, 2, "c₁ = 4", "b = 2"),
                         assumes=("the loss is squared, the class is convex, and the reference is its best member",))
        case "ls":
            squared = phrase("the loss is squared, and predictions and targets lie in [0, {}]", m.sqrt(R))
            reference = ("the regression function is in the class" if kind is EXCESS else
                         "the reference is the regression function")
            return Noted(Condition(0, 2, 2, "c₁ = 2", "b = 2"), assumes=(squared, reference))
        case "massart":
            require(m, not (infinite and infinite.lipschitz), "This class needs a Lipschitz loss, and --setting "
                    "massart has the 0-1 loss. Use --setting ls with --M, if that is your case.")
            if p is None:
                raise P.missing()
            noise = phrase("at every x, the label agrees with the reference classifier with probability at least {}", p)
            return Noted(Condition(0, 1 / (2 * m.below(p) - 1), 2, "c₁ = 1/(2p−1)", "b = 2"),
                         zero_one="--setting massart", assumes=(noise,))
    return None


@term()
def c1_in_use(condition: Condition) -> Noted:
    return Noted(condition.c1, condition.c1_text)


@term()
def b_in_use(condition: Condition) -> Noted:
    return Noted(condition.b, condition.b_text)


@term("h = c₀²/c₁")
def h(m: Math, condition: Condition) -> Real:
    return m.real(0) + condition.h


@term("B = c₁Λ/(2n)")
def B(s: Sample, c1_in_use: Real, Lambda_s: Real) -> Real:
    return c1_in_use * Lambda_s / (2 * s.n)


@term()
def a(s: Sample, b_in_use: Real, width: Real, Lambda_s: Real, on_brackets: bool = False,
      setting: str = "") -> Noted:
    """Unless the condition holds for them too, a bracket's standard deviation is at most its hypothesis's plus √s."""
    tail = b_in_use * Lambda_s / (3 * s.n)
    if on_brackets or setting == "bounded":
        return Noted(tail, "a = bΛ/(3n)")
    return Noted(width + s.m.sqrt(2 * width * Lambda_s / s.n) + tail, "a = s + √(2sΛ/n) + bΛ/(3n)")


@term()
def u(m: Math, width: Real, on_brackets: bool = False, setting: str = "") -> Noted:
    return Noted(width, "u = s") if on_brackets or setting == "bounded" else Noted(m.real(0), "u = 0")


def F(m: Math, x: Real | int, h: Real, u: Real, a: Real, B: Real, gamma: Real) -> Real:
    """u + (x + a + γh + B/γ)/(1−γ), less x."""
    return u + (a + gamma * (x + h) + B / gamma) / (1 - m.above(gamma))


def F_star(m: Math, x: Real | int, h: Real, u: Real, a: Real, B: Real) -> Real:
    """F at its best γ, which is u − h + (√(x+a+h+B) + √B)², less x."""
    return u + a + 2 * B + 2 * m.sqrt(B * (x + a + h + B))


@term("the bound at q = 0")
def F_at_zero(m: Math, h: Real, u: Real, a: Real, B: Real, gamma: Real) -> Real:
    return F(m, 0, h, u, a, B, gamma)


@term("the bound at q = 0")
def F_star_at_zero(m: Math, h: Real, u: Real, a: Real, B: Real) -> Real:
    return F_star(m, 0, h, u, a, B)


BEST = "the reference is the best hypothesis"
RELATIVE = ("the empirical and true risks are those of φ", fixed("the reference"))


@theorem("erm", EXCESS, "ε = u + (ε′ + a + γh + B/γ)/(1−γ)", "ERM, variance condition",
         Source("Zhang 2023, Corollary 3.22, corrected for brackets", "zhang2023", RESTATED), holds_for=(GRADED,),
         notes=Notes(assumes=(BEST,)), textbook=True)
def erm(s: Sample, erm_slack: Real, gamma: Real, h: Real, u: Real, a: Real, B: Real) -> Real:
    return erm_slack + F(s.m, erm_slack, h, u, a, B, gamma)


@theorem("uniform", GAP, "risk = u + (q + a + γh + B/γ)/(1−γ)", "Uniform, variance condition",
         Source("Zhang 2023, Theorem 3.21, corrected for brackets", "zhang2023", RESTATED), holds_for=(GRADED,),
         notes=Notes(assumes=(*RELATIVE, fixed("γ"))), chooses_by=F_at_zero, textbook=True)
def uniform(s: Sample, gamma: Real, h: Real, width_in_advance: Real, u: Real, a: Real, B: Real) -> Real:
    return F(s.m, s.q, h, u, a, B, gamma)


@theorem("erm-tight", EXCESS, "ε = u − h + (√(ε′ + a + h + B) + √B)²", "ERM, at the best γ",
         Source("after Zhang 2023, Corollary 3.22", "zhang2023", DERIVED), holds_for=(GRADED,),
         notes=Notes(assumes=(BEST,)))
def erm_tight(s: Sample, erm_slack: Real, h: Real, u: Real, a: Real, B: Real) -> Real:
    return erm_slack + F_star(s.m, erm_slack, h, u, a, B)


@theorem("uniform-tight", GAP, "risk = u − h + (√(q + a + h + B) + √B)²", "Uniform, at the best γ",
         Source("after Zhang 2023, Theorem 3.21", "zhang2023", DERIVED), holds_for=(GRADED,),
         notes=Notes(assumes=RELATIVE), chooses_by=F_star_at_zero)
def uniform_tight(s: Sample, h: Real, width_in_advance: Real, u: Real, a: Real, B: Real) -> Real:
    return F_star(s.m, s.q, h, u, a, B)


@term()
def shortfall(m: Math, R: Real, variance: Real, b: Real | None = None) -> Noted:
    """b for the classic inequality, where it is R by default."""
    most = m.real(1) if b is None else b
    return Noted(most, "b = 1" if b is None else "", assumes=(Phrase(
        "every hypothesis's loss has true variance at most {}, and is at most {} below its mean",
        (variance * R**2, most * R)),))


@theorem("classic", GAP, "ε = √(2VΛ/n) + bΛ/(3n)", Eponym("Bernstein's inequality"),
         Source("Bernstein's inequality, as in Boucheron et al. 2013", "boucheron2013"), holds_for=(GRADED,))
def classic(s: Sample, variance: Real, shortfall: Real, Lambda: Real) -> Real:
    return s.m.sqrt(2 * variance * Lambda / s.n) + shortfall * Lambda / (3 * s.n)


@term()
def V(s: Sample, R: Real, counted: str, sample_variance: Real, estimate: Real | None = None) -> Noted:
    m, n, stated = s.m, s.n, sample_variance * R**2
    require(m, n >= 2, "--n {}: a sample variance needs at least 2 examples.", n)
    if counted and estimate is not None:  # 0-1 losses have no other variance than this
        actual = estimate * (1 - estimate) * n / (n - 1)
        require(m, 1000 * actual <= 1001 * sample_variance, "--sample-variance {} is impossible: these 0-1 losses have "
                "{}. Give that.", sample_variance, actual)
        sample_variance = m.max(sample_variance, actual)
    return Noted(sample_variance, details={"sample_variance": stated},
                 assumes=(phrase("{} is the unbiased sample variance of the losses", stated),))


@theorem("empirical", GAP, "ε = √(2V(Λ + ln 2)/n) + 7(Λ + ln 2)/(3(n−1))", "Empirical Bernstein",
         Source("Maurer and Pontil 2009", "maurer2009", RESTATED), holds_for=(GRADED,),
         notes=Notes(subject=Subject("every hypothesis", cap=Cap("sample_variance", "sample variance",
                                                                 "sample variance $V <is>$"))))
def empirical(s: Sample, V: Real, Lambda: Real) -> Real:
    nats = Lambda + s.m.log(2)
    return s.m.sqrt(2 * V * nats / s.n) + 7 * nats / (3 * (s.n - 1))
