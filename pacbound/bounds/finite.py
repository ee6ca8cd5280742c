"""Union bounds over a finite class. The gap methods are those of `holdout`, with Λ = ln N + t."""

from pacbound.bounds import holdout
from pacbound.bounds.common.classes import CLASS, SIZED, SRM
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.file_options import EVERY_LOSS
from pacbound.bounds.common.notes import (
    CLASS_IN_ADVANCE,
    DERIVED,
    RESTATED,
    TRAINING_ERROR,
    Noted,
    Notes,
    Source,
    Subject,
)
from pacbound.bounds.common.option import NON_NEGATIVE, Option, Takes
from pacbound.bounds.common.options import ERM, ERRORS, GRADED, MC_DELTA, MEASURED
from pacbound.bounds.common.term import Sample, term
from pacbound.bounds.common.theorem import ERROR, EXCESS, Book, theorem
from pacbound.files.findings import Findings
from pacbound.numerics.real import Real

GAMMA = Option("gamma", NON_NEGATIVE, "The learner's training error is at most γ·√(Λ/(2n)).", "γ", "training slack",
               goes_by_symbol=True)
MODEL = Option("model", Takes.FILE, "A compressed model, whose length gives the class.")

COMMAND = Command(
    "Finite class", "How far can training mislead, with N hypotheses?",
    ("--N 1024 --delta 0.05 --eps 0.1", "--N 200 --n 360 --errors 1 --compare"),
    takes=(*MEASURED, *SIZED, SRM, *ERM, GAMMA, *holdout.DESIGN, holdout.SUBSAMPLE, MC_DELTA), borrows=holdout,
    reader="models", files=(*EVERY_LOSS, MODEL), arguments=((CLASS,),), featured=(ERRORS,),
    notes=Notes(assumes=(CLASS_IN_ADVANCE,)), default=lambda given, graded: "hoeffding",
    clashes=(*holdout.CLASHES, *((holdout.SUBSAMPLE, other) for other in holdout.DESIGN)),
)


@term()
def examples_measured(n: Real, subsample: Real | None = None) -> Real:
    return n if subsample is None else subsample


@term("m", detail="subsample")
def draws(subsample: Real) -> Real:
    return subsample


@term()
def every_loss(s: Sample, files: Findings, unknown: str, mirrored: bool) -> Noted:
    """A bound from one model's losses says nothing of another model with the same mean."""
    name = files.details.get("best_model")
    subject = Subject("the model", f"named {name}") if name else Subject("this model")
    return Noted(holdout.every_loss.function(s, files, unknown, mirrored), subject=subject,
                 assumes=(f"the bound is wanted for {subject} only",))


@term("q₀ = γ·√(Λ/(2n))", detail="allowed_emp", label="training error allowed", units=1)
def allowed_emp(s: Sample, Lambda: Real, gamma: Real) -> Real:
    return s.m.below(gamma * s.m.sqrt(Lambda / (2 * s.n)))


@holdout.hoeffding.given(GAMMA, "ε = (1+γ)·√(Λ/(2n))", kind=ERROR, holds_for=(GRADED,),
                         notes=Notes(subject=Subject("every hypothesis", cap=TRAINING_ERROR)))
def hoeffding_with_slack(s: Sample, Lambda: Real, allowed_emp: Real) -> Real:
    return s.m.above(allowed_emp) + s.m.sqrt(Lambda / (2 * s.n))


@theorem("erm", EXCESS, "ε = ε′ + √(2(Λ + ln 2)/n)", "ERM, by twice the deviation",
         Source("Zhang 2023, chapter 3", "zhang2023", RESTATED), holds_for=(GRADED,), textbook=True,
         books=(Book("Shalev-Shwartz and Ben-David; Zhang"),))
def erm(s: Sample, Lambda: Real, erm_slack: Real) -> Real:
    return erm_slack + s.m.sqrt(2 * (Lambda + s.m.log(2)) / s.n)


@theorem("erm-tight", EXCESS, "ε = ε′ + √(Λ/(2n)) + √(t/(2n))", "ERM, without splitting δ",
         Source("after Zhang 2023, Lemma 3.11, with Hölder's inequality", "zhang2023", DERIVED), holds_for=(GRADED,))
def erm_tight(s: Sample, Lambda: Real, erm_slack: Real) -> Real:
    """Hölder's inequality on the two moment generating functions saves splitting δ."""
    return erm_slack + s.m.sqrt(Lambda / (2 * s.n)) + s.m.sqrt(s.t / (2 * s.n))
