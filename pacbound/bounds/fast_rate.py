"""Bounds that fall as 1/n, for a finite class and a training error at or near zero.

Each theorem has up to three forms, by what is known of the training error: none, at most what γ allows, or as seen.
"""

from typing import Any

from pacbound.bounds.common.classes import CLASS, SIZED, SRM
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.file_options import TABLE_OF_LOSSES
from pacbound.bounds.common.notes import (
    CHECKED,
    CLASS_IN_ADVANCE,
    NO_TRAINING_ERROR,
    RESTATED,
    SOME_PERFECT,
    TRAINING_ERROR,
    Noted,
    Notes,
    Source,
    Subject,
    phrase,
)
from pacbound.bounds.common.option import NON_NEGATIVE, Option
from pacbound.bounds.common.options import EMPIRICAL, GRADED, MEASURED
from pacbound.bounds.common.term import Sample, term
from pacbound.bounds.common.theorem import ERROR, GAP, Book, theorem
from pacbound.numerics.real import Real

GAMMA = Option("gamma", NON_NEGATIVE, "Allow a training error of 2γ²Λ/n.", "γ", "training slack", binding=True,
               goes_with="no empirical risk (--emp, --errors or --accuracy)", goes_by_symbol=True)

COMMAND = Command(
    "Fast rate", "How fast does the error fall, with little training error?",
    ("'and(20)' --eps 0.05", "--N 2^50 --n 20k --emp 0.01 --method quadratic"),
    takes=(*MEASURED, *SIZED, SRM, GAMMA), reader="models", files=TABLE_OF_LOSSES, arguments=((CLASS,),),
    notes=Notes(assumes=(CLASS_IN_ADVANCE,)),
)

NO_ERROR: dict[str, Any] = {"holds_for": (GRADED,), "event": "tail",
                            "notes": Notes(subject=NO_TRAINING_ERROR, assumes=(SOME_PERFECT,))}
ALLOWED: dict[str, Any] = {"holds_for": (GRADED,),
                           "notes": Notes(subject=Subject("every hypothesis", cap=TRAINING_ERROR))}
AS_SEEN: dict[str, Any] = {"holds_for": (GRADED, SRM), "kind": GAP, "notes": Notes()}


@term()
def rate(s: Sample, Lambda: Real) -> Real:
    """Λ/n."""
    return Lambda / s.n


@term("q = 2γ²Λ/n", detail="allowed_emp", label="training error allowed", units=1)
def allowed_emp(s: Sample, rate: Real, gamma: Real) -> Real:
    return s.m.below(2 * gamma**2 * rate)


@theorem("chernoff", ERROR, "ε = 2Λ/n", "Multiplicative Chernoff",
         Source("Zhang 2023, Theorem 3.6", "zhang2023", RESTATED), textbook=True, books=(Book("Zhang"),), **NO_ERROR)
def chernoff(rate: Real) -> Noted:
    return Noted(2 * rate, warns=(phrase("The textbook form gives twice the familiar ε = ln(N/δ)/n. With no training "
                                         "error, --method exact is the tightest."),))


@chernoff.given(GAMMA, "ε = (1+γ)²·2Λ/n", **ALLOWED)
def chernoff_with_slack(s: Sample, rate: Real, allowed_emp: Real) -> Real:
    return (s.m.sqrt(s.m.above(allowed_emp)) + s.m.sqrt(2 * rate)) ** 2


@chernoff.given(EMPIRICAL, "risk = (√q + √(2Λ/n))²", **AS_SEEN)
def chernoff_gap(s: Sample, rate: Real) -> Real:
    return 2 * s.m.sqrt(2 * s.q * rate) + 2 * rate  # the square, less q


@theorem("quadratic", ERROR, "ε = 2Λ/n", "Chernoff, before simplifying",
         Source("Zhang 2023, proof of Theorem 3.6", "zhang2023", RESTATED), textbook=True, **NO_ERROR)
def quadratic(rate: Real) -> Real:
    return 2 * rate


@quadratic.given(GAMMA, "ε = q + Λ/n + √((Λ/n)² + 2qΛ/n)", **ALLOWED)
def quadratic_with_slack(s: Sample, rate: Real, allowed_emp: Real) -> Real:
    q = s.m.above(allowed_emp)
    return q + rate + s.m.sqrt(rate**2 + 2 * q * rate)


@quadratic.given(EMPIRICAL, "risk = q + Λ/n + √((Λ/n)² + 2qΛ/n)", **AS_SEEN)
def quadratic_gap(s: Sample, rate: Real) -> Real:
    return rate + s.m.sqrt(rate**2 + 2 * s.q * rate)


@theorem("consistent", ERROR, "ε = Λ/n", "Occam's razor",
         Source("Blumer et al. 1987; Mitchell 1997; after Langford 2005, Corollary 3.4 and Theorem 4.1",
                "blumer1987 mitchell1997 langford2005", CHECKED),
         books=(Book("Mitchell; Shalev-Shwartz and Ben-David; Mohri et al."),), **NO_ERROR)
def consistent(rate: Real) -> Real:
    """`exact`, with 1 − e^(−x) ≤ x."""
    return rate


@theorem("exact", ERROR, "ε = 1 − e^(−Λ/n)", "Occam's razor, exact",
         Source("Blumer et al. 1987; after Langford 2005, Theorem 4.1", "blumer1987 langford2005", CHECKED), **NO_ERROR)
def exact(s: Sample, rate: Real) -> Real:
    """Langford's bound at no errors. It extends to a loss in [0, 1], which is positive with chance at least its
    mean."""
    return -s.m.expm1(-rate)


# An empirical risk of 0 that was seen needs no perfect hypothesis.
consistent_gap = consistent.given(EMPIRICAL, "risk = Λ/n", error_free=True, **AS_SEEN)(consistent.eps.function)
exact_gap = exact.given(EMPIRICAL, "risk = 1 − e^(−Λ/n)", error_free=True, **AS_SEEN)(exact.eps.function)
