"""The options that most commands take, and the costs among them."""

from pacbound.bounds.common.notes import Noted, Notes, Source, Subject
from pacbound.bounds.common.option import (
    CHANCE,
    COUNT,
    MANY,
    NON_NEGATIVE,
    POSITIVE,
    SHARE,
    SIZE,
    TARGET,
    Cost,
    Option,
    Takes,
)
from pacbound.bounds.common.term import NEEDS_EMPIRICAL_RISK, require, term
from pacbound.errors import IN_ADVANCE
from pacbound.exact import Logged
from pacbound.numerics.real import Math, Real

# The slots
FAILURE_CHANCE = "a failure chance"
GOAL = "a target"
EMPIRICAL = "an empirical risk"

# The question
SAMPLE_SIZE = Option("n", SIZE, "Sample size.", "n", aliases=("m",), common=True)
DELTA = Option("delta", CHANCE, "Chance that it fails. Default 0.05.", "δ", slot=FAILURE_CHANCE, default="0.05",
               goes_by_symbol=True, common=True,
               otherwise="δ is the chance that it fails: for 95% confidence, give --confidence 95%.")
CONFIDENCE = Option("confidence", CHANCE._replace(text="a probability from 1/2 up to 1, such as 95%", complement=True),
                    "1 − δ, in place of --delta.", slot=FAILURE_CHANCE,
                    otherwise="For a 5% chance of failure, give --delta 5%.")
EPS = Option("eps", TARGET, "The gap, error or excess risk to guarantee.", "ε", "target", slot=GOAL,
             aliases=("epsilon",), goes_by_symbol=True, common=True)
METHOD = Option("method", Takes.TEXT, "The method, or several to compare: a,b.", common=True)
SOLVE = Option("solve", Takes.TEXT, "Given n and ε, find the largest value of this input.")
EXPLAIN = Option("explain", Takes.FLAG, "Show the theorem with your numbers in it.", common=True)
CERTIFY = Option("certify", Takes.FLAG, "Prove the arithmetic, with intervals.")

# The user's own formula
FORMULA = Option("formula", Takes.TEXTS, "Your own ε as a method: 'ours=sqrt(t/n)'.")
SET = Option("set", Takes.TEXTS, "NAME=VALUE, for a name in your formula.")
KIND = Option("kind", ("gap", "error", "excess"), "What your formula bounds. Default gap.", goes_with="--formula")

# What was measured, and the targets for the true risk
ACCURACIES = SHARE._replace(complement=True)
EMP = Option("emp", NON_NEGATIVE, "Empirical risk: the mean loss on the sample.", "q", "empirical risk",
             slot=EMPIRICAL, may_be_rounded=True, solvable=True, wanted=NEEDS_EMPIRICAL_RISK, goes_by_symbol=True,
             common=True)
ERRORS = Option("errors", COUNT, "The number of mistakes, in place of --emp.", label="errors", slot=EMPIRICAL,
                otherwise="For a share, give --emp.")
ACCURACY = Option("accuracy", ACCURACIES, "The share right, such as 95% or 95/100.", label="measured accuracy",
                  slot=EMPIRICAL, may_be_rounded=True)
RISK = Option("risk", TARGET, "The true risk to guarantee, in place of --eps.", label="target risk", slot=GOAL)
MAX_RISK = Option("max_risk", TARGET, "A gate: PASS if the true risk is at most this.", label="risk allowed",
                  slot=GOAL, gate=True)
MIN_ACCURACY = Option("min_accuracy", ACCURACIES, "A gate: PASS if the true accuracy is at least this.",
                      label="accuracy required", slot=GOAL, gate=True)
BASELINE = Option("baseline", POSITIVE, "Risk of guessing: a bound this high is vacuous.", label="baseline")

# The learner, where that is empirical risk minimisation
ERM_SLACK = Option("erm_slack", NON_NEGATIVE, "How far the learner may be from exact ERM.", "ε′", "ERM slack",
                   default=0, units=1,
                   notes=Notes(subject=Subject("every approximate ERM hypothesis", "within the slack")),
                   in_paper=r"The learner's empirical risk is within $\varepsilon' <is>$ of the least in the class.")
BEST = Option("best", NON_NEGATIVE, "Best risk in the class, to report a risk.", label="best in class",
              in_paper="The best hypothesis in the class has a true risk of $<value>$.")

# The loss. A theorem that holds for GRADED losses holds for any in [0, R], and not only for the 0-1 loss.
GRADED = Option("loss_range", POSITIVE, "The loss lies in [0, R]. Default 1.", "R", "loss range", default=1)


@term()
def examples_measured(n: Real) -> Real:
    """How many examples the empirical risk is a mean over."""
    return n


# The costs


@term("ln J", "attempts")
def nats_of_attempts(tried: Logged) -> Real:
    return tried.log


TRIED = Option("tried", MANY, "You report the best of J attempts.", "J", "attempts", common=True,
               cost=Cost(nats_of_attempts, ways="{} attempts"),
               notes=Notes(assumes=(f"all the attempts were fixed {IN_ADVANCE} or any result on it",)),
               in_paper="We report the best of $<value>$ attempts, and divide the failure probability among them.")


@term("ln 2", "the second side")
def nats_of_sides(m: Math) -> Real:
    """The lower limit is the upper one for the loss R − ℓ, and each of the two gets half of δ."""
    return m.log(2)


TWO_SIDED = Option("two_sided", Takes.FLAG, "Also give a lower limit on the risk.",
                   cost=Cost(nats_of_sides, ways="2 sides"))


@term("ln(2√n)", "looking at any time")
def nats_of_looks(m: Math, n: Real) -> Real:
    """Krichevsky and Trofimov's mixture of bets is within a factor 2√n of the best bet in hindsight, and by Ville's
    inequality it never grows large. So a theorem holds at every n at once if its event is that some one bet wins."""
    return m.log(2 * m.sqrt(n))


EVERY_N = "at every sample size at once (each with its own bound)"
ANYTIME = Option("anytime", Takes.FLAG, "Valid at every n at once: look and stop at will.",
                 label="valid at every n at once", cost=Cost(nats_of_looks),
                 notes=Notes(scope=EVERY_N, sources=(Source("Krichevsky and Trofimov 1981; Orabona and Jun 2023",
                                                            "krichevsky1981 orabona2023"),)))

# An empirical risk may itself be only estimated, from random draws. A part δ′ of δ is set aside to bound the error of
# the estimate. The theorem gets the rest of δ, and that bound for q.
MC_DELTA = Option("mc_delta", CHANCE, "The part of δ spent on the draws. Default δ/10.", "δ′", "Monte Carlo share",
                  goes_with="draws: --mc-samples or --subsample",
                  in_paper=r"Of the failure probability, $\delta' <is>$ covers the error of that estimate.")


@term()
def log_set_aside(m: Math, log_delta: Real, mc_delta: Logged | None = None) -> Real | Noted:
    if mc_delta is None:
        return Noted(log_delta - m.log(10), "ln δ′ = ln(δ/10)",
                     in_paper=("A tenth of the failure probability covers the error of that estimate.",))
    require(m, m.below(-mc_delta.log) > -log_delta, "--mc-delta is taken out of --delta, so it must be the smaller. "
            "Give a smaller one, or none.")
    return mc_delta.log


@term("ln(δ/(δ − δ′))", "Monte Carlo share of δ")
def nats_set_aside(m: Math, log_delta: Real, log_set_aside: Real, mc_delta: Logged | None = None) -> Real:
    """What t gains when δ becomes δ − δ′."""
    if mc_delta is None:
        return m.log1p(m.real(1) / 9)
    return -m.log(-m.expm1(m.below(log_set_aside) - log_delta))


@term("Δ = kl⁺(emp, ln(2J/δ′)/m) − emp", detail="mc_correction", units=1)
def error_of_estimate(m: Math, R: Real, estimate: Real, draws: Real, log_set_aside: Real,
                      nats_of_splits: Real) -> Noted:
    """By the kl bound for a mean of m draws. Each of the J attempts has draws of its own, so J divides δ′ too."""
    error = m.kl_gap(m.below(estimate), (m.log(2) - log_set_aside + nats_of_splits) / draws)
    return Noted(error, error_of_draws=error * R)


DRAWS = Cost(nats_set_aside, correction=error_of_estimate, before_draws=True)

# The usual sets
SAMPLED = (SAMPLE_SIZE, DELTA, CONFIDENCE, EXPLAIN, CERTIFY)
BOUNDED = (*SAMPLED, EPS, FORMULA, SET, KIND)
MEASURED = (*BOUNDED, METHOD, SOLVE, TRIED, GRADED, EMP, ERRORS, ACCURACY, RISK, MAX_RISK, MIN_ACCURACY, BASELINE)
ERM = (ERM_SLACK, BEST)
