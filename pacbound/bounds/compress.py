"""Sample compression: the hypothesis is rebuilt from at most k of the n examples."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pacbound.bounds.common.classes import A_CLASS, CLASS
from pacbound.bounds.common.command import Command
from pacbound.bounds.common.notes import (
    CHECKED,
    CLASS_IN_ADVANCE,
    DERIVED,
    RESTATED,
    SOME_PERFECT,
    Measure,
    Noted,
    Notes,
    Phrase,
    Source,
    Subject,
)
from pacbound.bounds.common.option import COUNT, NON_NEGATIVE, Cost, Option, Range, Takes
from pacbound.bounds.common.options import EMPIRICAL, ERRORS, GRADED, MEASURED
from pacbound.bounds.common.term import Sample, applies_if, require, term
from pacbound.bounds.common.theorem import ERROR, GAP, theorem
from pacbound.errors import fixed
from pacbound.numerics.real import Math, Real

if TYPE_CHECKING:
    from pacbound.classes import HypothesisClass

DECODER_IN_ADVANCE = fixed("the decoder")
K_IN_ADVANCE = fixed("k")
NO_MESSAGE = "the decoder gets no other message"
UNORDERED = "the decoder sees the kept examples as an unordered set"


@term("ln(π²(k+1)²/6)", "choice of k")
def nats_of_k(m: Math, k: Real) -> Real:
    return m.log(m.pi**2 * (k + 1) ** 2 / 6)


@term("b·ln 2", "message")
def nats_of_message(m: Math, message_bits: Real) -> Real:
    return message_bits * m.log(2)


def _not_kept(m: Math, n: Real, k: Real) -> Real:
    require(m, n > k, "--k {} leaves none of the --n {} examples to test on. Give n > k.", k, n)
    return n - k


@term("Δ = emp·k/(n−k)")
def errors_moved_to_the_rest(m: Math, n: Real, estimate: Real, k: Real | None = None) -> Real:
    """At worst, all the loss on the n examples falls on the n − k that are not kept."""
    if k is None or not m.any(estimate > 0):
        return m.real(0)
    return estimate * k / _not_kept(m, n, k)


K = Option("k", Range("a whole number from 0 to 1e15", 0, 10**15, whole=True),
           "The examples kept; for scenario, the variables.", "k", "compression size", slot=A_CLASS, solvable=True,
           common=True)
K_SEEN = Option("srm", Takes.FLAG, "k was seen after training, as for an SVM.", label="size chosen after training",
                cost=Cost(nats_of_k), notes=Notes(waives=(K_IN_ADVANCE,)), common=True,
                in_paper="The size was chosen after training, and the bound pays for that choice.")
ORDERED = Option("ordered", Takes.FLAG, "The decoder sees the examples' order, or repeats.",
                 label="kept examples in order", binding=True, notes=Notes(waives=(UNORDERED,)),
                 in_paper="The decoder may see the order of the kept examples.")
MESSAGE = Option("message_bits", Range("a number of bits from 0 to 1e12", 0, 10**12, per_bit=1),
                 "The decoder also gets b bits.", "b", "message bits", cost=Cost(nats_of_message),
                 notes=Notes(waives=(NO_MESSAGE,)), in_paper="The decoder also receives a message of $b <is>$ bits.")
EMP_ALL = Option("emp_all", NON_NEGATIVE, "The mean loss on all n examples; --emp is on those not kept.",
                 label="loss on all examples", slot=EMPIRICAL, may_be_rounded=True,
                 cost=Cost(correction=errors_moved_to_the_rest), notes=Notes(measure=Measure("loss on all examples")))
DISCARDED = Option("discarded", COUNT, "For scenario: r constraints are dropped, and violated.", "r",
                   "constraints dropped", binding=True, in_paper="The program drops $r <is>$ of its constraints.",
                   notes=Notes(assumes=(fixed("the number of constraints dropped"),
                                        "the solution violates each constraint that is dropped")))

COMMAND = Command(
    "Sample compression", "What is the risk of a hypothesis rebuilt from k examples?",
    ("--k 50 --n 10k", "--k 53 --n 455 --errors 0 --srm --method binomial"),
    takes=(*MEASURED, CLASS, K, K_SEEN, ORDERED, MESSAGE, EMP_ALL, DISCARDED), featured=(ERRORS,),
    notes=Notes(subject=Subject("the compressed hypothesis"), measure=Measure("loss on the examples not kept"),
                assumes=(DECODER_IN_ADVANCE,)),
)


@term()
def examples_measured(m: Math, n: Real, k: Real, emp_all: Real | None = None) -> Real:
    """The n − k examples that are not kept, or with --emp-all all n."""
    rest = _not_kept(m, n, k)
    return rest if emp_all is None else n


@term(buys="choice of examples")
def S(s: Sample, k: Real, examples_measured: Real, ordered: bool = False, srm: bool = False) -> Noted:
    """The nats of choosing the examples to keep. Under --srm, each k has its own share of δ."""
    if ordered:
        return Noted(k * s.m.log(s.n + 1), "S = k·ln(n+1)")
    if srm:
        return Noted(s.m.log_choose(s.n, k), "S = ln C(n, k)")
    return Noted(s.m.log_choose_sum(s.n, k), "S = ln Σ_{i≤k} C(n, i)")


@term(buys="choice of examples")
def S_simplified(s: Sample, k: Real, ordered: bool = False) -> Noted:
    _need_most_left(s, k)
    if ordered:
        return Noted(k * s.m.log(s.n + 1), "S = k·ln(n+1)")
    return Noted(k * (1 + s.m.log(s.n / s.m.max(k, 1))), "S = k·ln(en/k)")


def _need_most_left(s: Sample, k: Real) -> None:
    applies_if(s.m, s.n > 2 * k, "--k {} is too large for --n {}: this method needs n > 2k.", k, s.n)


ANY_SCHEME = Notes(assumes=(K_IN_ADVANCE, NO_MESSAGE, UNORDERED))


@theorem("hoeffding", GAP, "ε = √((S + t)/n)", "Hoeffding on the rest",
         Source("after Littlestone and Warmuth 1986", "littlestone1986", RESTATED),
         holds_for=(GRADED, K_SEEN, MESSAGE, EMP_ALL), notes=ANY_SCHEME, event="subsets", textbook=True)
def hoeffding(s: Sample, S_simplified: Real) -> Real:
    return s.m.sqrt((S_simplified + s.t) / s.n)


@theorem("kl", GAP, "risk = kl⁺(q, (S + t)/(n−k))", "Chernoff kl on the rest",
         Source("after Graepel et al. 2005", "graepel2005", DERIVED), holds_for=(GRADED, K_SEEN, MESSAGE, EMP_ALL),
         notes=ANY_SCHEME, event="subsets")
def kl(s: Sample, k: Real, S: Real) -> Real:
    """A union, over the sets that may be kept, of Hoeffding's kl bound.

    Given one such set, the hypothesis is fixed, and the other examples are a test set. If fewer than k are kept, that
    test set is larger than n − k and its mean loss is at most q, so the bound still holds.
    """
    return s.m.kl_gap(s.q, (S + s.t) / (s.n - k))


@theorem("binomial", GAP, "risk = Bin⁺(q·(n−k), n−k, S + t)", "Binomial tail on the rest",
         Source("after Langford 2005, Theorem 6.1", "langford2005", CHECKED), holds_for=(K_SEEN, MESSAGE, EMP_ALL),
         notes=ANY_SCHEME, event="subsets")
def binomial(s: Sample, k: Real, S: Real) -> Real:
    """A union, over the sets that may be kept, of the test-set bound on the rest.

    Langford's theorem is printed with n trials in the binomial. Its proof tests on n − k examples, so that is the
    number here. He also splits δ evenly among the sizes, where `--srm` favours the small ones.
    """
    return s.m.binomial_gap(s.q, s.n - k, S + s.t)


@theorem("stable", ERROR, "ε = 2(k·ln 4 + t)/(n − 2k)", "Stable compression",
         Source("Bousquet et al. 2020, Theorem 15; Hanneke and Kontorovich 2021, Theorem 9", "bousquet2020 hanneke2021",
                CHECKED), holds_for=(K_SEEN, EMP_ALL),
         notes=Notes(assumes=("there is no training error", "dropping examples that are not kept changes nothing",
                              K_IN_ADVANCE, NO_MESSAGE)))
def stable(s: Sample, k: Real) -> Real:
    """Bousquet et al. assume two labels and a perfect hypothesis. Hanneke and Kontorovich need neither.

    Their Theorem 10 lets k follow the data, with the share 1/((k+1)(k+2)) of δ. `--srm` has other shares, which also
    sum to 1.
    """
    _need_most_left(s, k)
    return 2 * (k * s.m.log(4) + s.t) / (s.n - 2 * k)


@term()
def variables(s: Sample, srm: bool = False, k: Real | None = None,
              hypotheses: HypothesisClass | None = None) -> Real | Noted:
    """Of a convex program: k, or those of the class's own learner."""
    m = s.m
    require(m, not srm, "--srm does not go with this method, whose k counts variables and is fixed in advance. For a "
            "number of support points that was seen after training, use --method p2l, without --srm.")
    if hypotheses is None:
        if k is None:
            raise K.missing()
        require(m, (k >= 1) & (k <= s.n), "--k {}: the number of variables runs from 1 to n = {}.", k, s.n,
                domain=("k", 1))
        return k
    program = hypotheses.program
    require(m, program is not None, "This class has no learner that we know to be a convex program. If yours is one, "
            "give its number of variables as --k, in place of the class.")
    assert program is not None
    require(m, s.n >= program.variables, "--n {} is fewer than the program's {} variables.", s.n, program.variables)
    return Noted(m.real(program.variables), "k", assumes=(SOME_PERFECT, CLASS_IN_ADVANCE),
                 subject=Subject("the program's solution", f"({program.learner})"),
                 details={"learner": program.learner, "k": program.variables})


def _tail_of_program(s: Sample, k: Real, nats: Real) -> Noted:
    """Bin⁺(k − 1, n, nats)."""
    q, none_left = (k - 1) / s.n, k >= s.n
    said = Phrase("Vacuous: all {} examples may go into fixing the solution, and none is left to test it.", (s.n,),
                  where=none_left)
    return Noted(q + s.m.binomial_gap(q, s.n, nats), vacuous=none_left, warns=(said,))


@theorem("scenario", ERROR, "ε = Bin⁺(k−1, n, t)", "Scenario approach",
         Source("Campi and Garatti 2008", "campi2008", RESTATED), holds_for=(EMP_ALL,), pays_itself=(K_SEEN,),
         never_suggested=True,
         notes=Notes(subject=Subject("the program's solution"), waives=(DECODER_IN_ADVANCE,),
                     assumes=("the program is convex in k variables, always feasible, and has one solution",
                              "each example is a hard constraint, which an error violates", fixed("the objective"))))
def scenario(s: Sample, variables: Real) -> Noted:
    return _tail_of_program(s, variables, s.t)


@term("ln C(k+r−1, r)", "choice of constraints")
def nats_of_discarding(s: Sample, variables: Real, discarded: Real) -> Real:
    require(s.m, variables + discarded <= s.n, "--discarded {} and the {} variables are more than the --n {} examples.",
            discarded, variables, s.n)
    return s.m.log_choose(variables + discarded - 1, discarded)


@scenario.given(DISCARDED, "ε = Bin⁺(k+r−1, n, t + ln C(k+r−1, r))", title="Sampling and discarding",
                source=Source("Campi and Garatti 2011", "campi2011", RESTATED))
def scenario_with_discarding(s: Sample, variables: Real, discarded: Real, nats_of_discarding: Real) -> Noted:
    return _tail_of_program(s, variables + discarded, s.t + nats_of_discarding)


@theorem("p2l", ERROR, "ε = P2L(k, n, t)", "Pick-to-Learn",
         Source("Campi and Garatti 2023, Theorems 4 and 10; Paccagnan et al. 2023", "campi2023 paccagnan2023", CHECKED),
         holds_for=(EMP_ALL,),
         notes=Notes(assumes=("the compression ignores the order of the examples",
                              "it has the preference property: dropping examples that are not kept changes nothing",
                              "it keeps every misclassified example, and adding a new one to those kept would change "
                              "it")))
def pick_to_learn(s: Sample, k: Real) -> Real:
    """Campi and Garatti's equation (1), with its sum written as a binomial tail. k may follow the data.

    The assumptions are their compression of multisets, their Property 2 (preference) and their Property 9 (coherence).
    The order matters: a learner that passes once over the data and keeps its mistakes has the other two, and its last
    mistake can leave it with any risk.
    """
    m, n = s.m, s.n
    require(m, k <= n, "--k {} is more than the --n {} examples. Give k ≤ n.", k, n)
    require(m, s.seen is None or s.q <= 0, "This method takes no empirical risk but 0. Count every misclassified "
            "example in --k instead, as one that is kept.")
    return m.root(lambda x: m.log_upper_ratio(k, n, x / n) - m.log(x) - s.t, k, n) / n  # x = nε
