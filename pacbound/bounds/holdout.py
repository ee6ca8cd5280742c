"""Tail bounds for a mean. They serve one fixed model here, and a union over N of them in `finite`."""

import math
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from typing import Any

from pacbound.bounds.common.classes import SRM
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.file_options import CLUSTER, COLUMN, EVERY_LOSS, LOSSES, PREDICTIONS, WHERE
from pacbound.bounds.common.notes import (
    CHECKED,
    DERIVED,
    RESTATED,
    Eponym,
    Measure,
    Noted,
    Notes,
    Source,
    Subject,
    phrase,
)
from pacbound.bounds.common.option import POWER, SIZE, Cost, Option, Range, Takes
from pacbound.bounds.common.options import (
    ACCURACY,
    ANYTIME,
    DRAWS,
    ERRORS,
    GRADED,
    MEASURED,
    MIN_ACCURACY,
    TWO_SIDED,
)
from pacbound.bounds.common.reading import Reading
from pacbound.bounds.common.term import Sample, applies_if, best_between, require, term
from pacbound.bounds.common.theorem import GAP, Book, theorem
from pacbound.errors import RefusalError, fixed
from pacbound.files.findings import Findings
from pacbound.numerics.losses import Losses
from pacbound.numerics.real import Math, Real


@term("ln G", "the groups")
def nats_of_groups(m: Math, files: Findings) -> Real:
    """Given which rows fall in which group, each group is an i.i.d. sample of its own. So a union over the groups
    holds, although their number and their sizes are seen in the data."""
    return m.log(files.details["groups"])


PER = Option("per", Takes.TEXT, "A bound for each value of a column, or for each threshold: 'confidence>=0.5,0.9'.",
             label="groups by", cost=Cost(nats_of_groups, ways="the groups of {}"),
             notes=Notes(scope="for all the groups at once"), makes_groups=True,
             in_paper="We divide the failure probability among the groups.")
GROUP = Option("group", Takes.TEXT, "With --per: only this group's bound, still paid for among all.", needs=("per",),
               goes_with="--per")
POPULATION = Option("population", Range("a whole number from 1 to 1e9", 1, 10**9, whole=True),
                    "The n items were drawn from M, without replacement.", "M", "population", binding=True)
PLAN = Option("power", POWER, "Plan a study: the chance of reaching --risk if the true risk is --emp.", label="power",
              binding=True)
SUBSAMPLE = Option(  # of `finite`
    "subsample", SIZE, "The empirical risk was measured on m of the n examples, drawn at random once the hypothesis "
    "was final.", "m", "examples measured", cost=DRAWS,
    notes=Notes(subject=Subject("the one final hypothesis"),
                assumes=("the examples measured were drawn at random from all n, with or without replacement, after "
                         "the hypothesis was final",),
                sources=(Source("for the subsample, after Lotfi et al. 2024", "lotfi2024", DERIVED),)),
    in_paper="The empirical risk is measured on $m <is>$ of the examples.")

DESIGN = (TWO_SIDED, ANYTIME, POPULATION, PLAN)
CLASHES = ((POPULATION, ANYTIME), (POPULATION, CLUSTER), (PLAN, ANYTIME), (PLAN, POPULATION))
SPLITS = (TWO_SIDED, PER, SRM)  # these only split δ, so any tail bound holds for them


def default(given: Collection[str], graded: Callable[[], bool]) -> str:
    from_file = LOSSES.name in given or PREDICTIONS.name in given
    if ANYTIME.name in given:
        return "betting" if from_file else "kl"
    if from_file and CLUSTER.name in given:
        return "gaffke"
    return "kl" if from_file and graded() else "binomial"


COMMAND = Command(
    "Test set", "What does a score on fresh test data prove?", ("--n 100 --accuracy 95%", "--accuracy 95% --eps 2%"),
    takes=(*MEASURED, *DESIGN, PER), reader="models", files=(*EVERY_LOSS, GROUP), arguments=((LOSSES,),),
    notes=Notes(subject=Subject("a fixed model"), measure=Measure("test error", is_own_error=True),
                assumes=(fixed("the model"),)),
    clashes=(*CLASHES, (PER, ANYTIME), (PER, POPULATION), (PER, PLAN)), default=default,
    featured=(ERRORS, ACCURACY, MIN_ACCURACY, TWO_SIDED, ANYTIME, COLUMN, WHERE, CLUSTER, PER),
)


@term("Λ = t")
def Lambda(s: Sample) -> Real:
    """With one hypothesis there is no union to take."""
    return s.t


@term()
def q(s: Sample, worst_emp: Real | None = None) -> Real:
    """The empirical risk that was seen. If none was given, the one at which the gap is largest."""
    return s.q if worst_emp is None else worst_emp


@term("q = the empirical risk at which ε is largest", detail="worst_emp")
def worst_emp(s: Sample) -> Any:
    if s.seen is not None:
        return None
    n: Any = s.n
    return best_between(s.m, lambda: [1e-44 / n, 0.01 / n, s.m.sqrt(0.0002 / n), 0.02, 0.05, 0.1, 0.18, 0.3, 0.45, 1.0],
                        worst_case=True)


@term("k = ⌈qn⌉")
def count(s: Sample, given: Mapping[str, Reading], unknown: str, corrected: bool, mirrored: bool) -> Real:
    """The errors among the n examples. It is taken on the decimals as typed, so that 0.07 × 100 is 7."""
    m, q = s.m, s.q
    if ERRORS.name in given and not corrected:
        errors: Real = given[ERRORS.name].value
        return m.real(0) + (s.n - errors if mirrored else errors)
    if corrected or unknown in ("emp", "n"):
        return m.ceil(m.above(m.above(q) * s.n))
    emp = given.get("emp") or given[ACCURACY.name]
    return m.count(emp.exact, given["n"].exact, given[GRADED.name].exact if GRADED.name in given else 1, mirrored)


@term()
def population(s: Sample, population: Real) -> Noted:
    """M, which caps n."""
    require(s.m, s.n <= population, "--n {} is more than --population {}. Give at most that many.", s.n, population,
            domain=("n", population))
    return Noted(population, sampling="the items were drawn uniformly without replacement",
                 assumes=(phrase("the true risk is the mean loss over all {} items", population),))


@term()
def every_loss(s: Sample, files: Findings, unknown: str, mirrored: bool) -> Losses:
    """x: each example's loss. While n is solved for, the same losses are repeated to make up n."""
    if files.every_loss is None:
        raise RefusalError("This method needs every example's loss: give --losses FILE.", lacks=LOSSES.name)
    losses: Losses = files.every_loss()
    if unknown == "n":
        require(s.m, s.n >= losses.n, "The file has {} examples already.", losses.n)
        losses = losses.scaled(s.n)
    return losses.mirrored() if mirrored else losses


@theorem("kl", GAP, "risk = kl⁺(q, Λ/n)", "Chernoff–Hoeffding kl", Source("Hoeffding 1963", "hoeffding1963", RESTATED),
         holds_for=(GRADED, ANYTIME, SUBSAMPLE, *SPLITS), event="tail", concave=True)
def kl(s: Sample, Lambda: Real, q: Real) -> Real:
    return s.m.kl_gap(q, Lambda / s.n)


@kl.given(POPULATION, "risk = kl⁺(q, Λ/n)", holds_for=(GRADED, *SPLITS))
def kl_without_replacement(s: Sample, population: Real, Lambda: Real, q: Real) -> Real:
    """Drawing without replacement concentrates at least as well, so the bound is unchanged."""
    return s.m.kl_gap(q, Lambda / s.n)


@theorem("hoeffding", GAP, "ε = √(Λ/(2n))", Eponym("Hoeffding's inequality"),
         Source("Hoeffding 1963; Zhang 2023, chapter 3", "hoeffding1963 zhang2023", RESTATED),
         holds_for=(GRADED, ANYTIME, SUBSAMPLE, *SPLITS), event="tail", textbook=True,
         books=(Book("Mitchell; Zhang"),
                Book("Abu-Mostafa et al.; Mohri et al.; Shalev-Shwartz and Ben-David", {TWO_SIDED.name: True})))
def hoeffding(s: Sample, Lambda: Real) -> Real:
    return s.m.sqrt(Lambda / (2 * s.n))


@hoeffding.given(POPULATION, "ε = √((1 − (n−1)/M)·Λ/(2n))", title=Eponym("Serfling's inequality"),
                 source=Source("Serfling 1974", "serfling1974", RESTATED), holds_for=(GRADED, *SPLITS))
def serfling(s: Sample, population: Real, Lambda: Real) -> Real:
    return s.m.sqrt((population - s.n + 1) / population * Lambda / (2 * s.n))


@theorem("binomial", GAP, "risk = Bin⁺(qn, n, Λ)", "Clopper–Pearson",
         Source("Clopper and Pearson 1934; Langford 2005, Theorems 3.3 and 4.1", "clopper1934 langford2005", CHECKED),
         holds_for=(SUBSAMPLE, *SPLITS), event="tail")
def binomial(s: Sample, Lambda: Real, q: Real) -> Real:
    return s.m.binomial_gap(q, s.n, Lambda)


@term()
def n_with_power(s: Sample, Lambda: Real, power: Real, estimate: Real, target: Real) -> Real:
    """The n from which on P(Bin⁺(K, n, Λ) ≤ risk) ≥ power, for K ~ Binomial(n, q)."""
    from pacbound.numerics.power import least_n_with_power

    return s.m.each(least_n_with_power, estimate, target, Lambda, power)


@term()
def expected_risk(s: Sample, power: Real, unknown: str, counted: str) -> Noted:
    require(s.m, unknown == "n", "--power plans a sample size. Leave out --n and --solve.")
    require(s.m, counted != ERRORS.flag, "--power needs the risk that you expect, not a count. Give --emp.")
    return Noted(s.q, details={"power": power}, assumes=(phrase("the true risk is at most the expected {}", s.q),))


@binomial.given(PLAN, "risk = Bin⁺(qn, n, Λ)", holds_for=SPLITS, plans=True, planner=n_with_power)
def binomial_planned(s: Sample, Lambda: Real, expected_risk: Real) -> Real:
    """n is that from which on a study reaches the target with the power asked for."""
    return s.m.binomial_gap(expected_risk, s.n, Lambda)


@term("K = Hyp⁺(k, n, M, Λ)", detail="most_errors", label="bound on the errors in the population")
def most_errors(s: Sample, population: Real, count: Real, Lambda: Real, unknown: str, counted: str) -> Noted:
    """K/M is a ratio of whole numbers, and needs no margin: 4 in 400 is 1%, and passes a gate of 1%."""
    m = s.m
    applies_if(m, unknown != "n" or counted == ERRORS.flag, "With --population, this method finds n only from a count: "
               "--errors, with --risk.")  # for a fixed rate, the bound is a saw-tooth in n
    most: Any = m.most_errors(m.min(count, s.n), s.n, population, Lambda)
    if hasattr(most, "rad"):  # a ball, in a proof
        return Noted(most)
    whole = most.astype(int) if getattr(most, "ndim", 0) else int(most)
    return Noted(most, ceiling=m.each(_ratio_above, most, population), saw_tooth_up_to=population,
                 details={"most_errors": whole})


def _ratio_above(top: float, bottom: float) -> float:
    """The least float whose shortest decimal is not below the ratio."""
    ratio = top / bottom
    return ratio if Fraction(repr(ratio)) >= Fraction(int(top), int(bottom)) else math.nextafter(ratio, math.inf)


@binomial.given(POPULATION, "risk = K/M", title="Hypergeometric tail", holds_for=SPLITS,
                source=Source("after Clopper and Pearson 1934", "clopper1934", DERIVED))
def hypergeometric(s: Sample, population: Real, most_errors: Real) -> Real:
    return s.m.max(s.m.above(most_errors / population) - s.q, 0)


@term()
def count_or_more(s: Sample, count: Real, unknown: str) -> Real | Noted:
    """To solve for n, qn + 1 stands in for ⌈qn⌉: it is monotone, and never less."""
    return Noted(s.m.above(s.q) * s.n + 1, "k = qn + 1, while n is sought") if unknown == "n" else count


@theorem("bentkus", GAP, "risk = min(kl⁺(q, Λ/n), Bin⁺(k, n, Λ + 1))", Eponym("Bentkus's inequality"),
         Source("Bentkus 2004", "bentkus2004 hoeffding1963", RESTATED), holds_for=(GRADED, *SPLITS), event="tail")
def bentkus(s: Sample, Lambda: Real, count_or_more: Real) -> Real:
    m, n, q = s.m, s.n, s.q
    share = m.below(m.min(count_or_more / n, 1))
    return m.min(m.kl_gap(q, Lambda / n), m.above(share) - q + m.binomial_gap(share, n, Lambda + 1))


@theorem("gaffke", GAP, "risk = Gaffke(x, Λ)", Eponym("Gaffke's bound"),
         Source("Gaffke 2005; proved by Vlassis and Thomas 2026, a preprint", "gaffke2005 vlassis2026", RESTATED),
         holds_for=(GRADED, *SPLITS),
         notes=Notes(assumes=("the proof of Gaffke's bound, a preprint (Vlassis and Thomas 2026), is right",)))
def gaffke(s: Sample, Lambda: Real, every_loss: Losses) -> Real:
    """Clopper and Pearson's bound for any bounded loss."""
    return s.m.above(s.m.gaffke(every_loss, Lambda)) - s.q


@theorem("betting", GAP, "risk = Bet(x, Λ)", "Best bet in hindsight",
         Source("Ming et al. 2026, a preprint", "ming2026", RESTATED), holds_for=(GRADED, *SPLITS),
         notes=Notes(assumes=("the proof of this betting bound, a preprint (Ming et al. 2026), is right",)))
def betting(s: Sample, Lambda: Real, every_loss: Losses) -> Real:
    """Never above kl, and equal to it on 0-1 losses."""
    return s.m.above(s.m.betting(every_loss, Lambda)) - s.q


# At every n at once, Ville's inequality proves it, and the preprint is not needed.
betting_at_any_time = betting.given(ANYTIME, betting.formula, holds_for=(GRADED, ANYTIME, *SPLITS), notes=Notes())(
    betting.eps.function)
