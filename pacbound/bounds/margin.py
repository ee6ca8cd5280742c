"""Margin bounds for linear classifiers. q is the share of examples with y⟨w, x⟩ ≤ γ."""

from pacbound.bounds.common.command import Command
from pacbound.bounds.common.file_options import TABLE
from pacbound.bounds.common.notes import CHECKED, DERIVED, RESTATED, Measure, Noted, Notes, Source, Subject, phrase
from pacbound.bounds.common.option import DIMENSION, POSITIVE, Option, Takes
from pacbound.bounds.common.options import MEASURED
from pacbound.bounds.common.term import Choose, Sample, best_between, require, term
from pacbound.bounds.common.theorem import GAP, theorem
from pacbound.errors import fixed
from pacbound.files.findings import ANY_MARGIN, IN_THE_BALL, IN_THE_CUBE
from pacbound.numerics.real import Math, Real

GAMMA = Option("gamma", POSITIVE, "The margin. --emp is the share with y⟨w, x⟩ ≤ γ.", "γ", "margin", common=True,
               picked_beside=("scores",), goes_by_symbol=True)
D = Option("d", DIMENSION, "The dimension, with a bias as one coordinate.", "d", "dimension", common=True)
RADIUS = Option("radius", POSITIVE, "A bound on ‖x‖₂, with a bias's constant 1 counted.", "r", "radius",
                wanted="--radius, a bound on the length ‖x‖₂ of every input", common=True)
SCORES = (
    Option("scores", Takes.FILE, "A file of labels and scores, or of signed margins.", common=True),
    Option("weights", Takes.FILE, "The classifier's weights, to normalise the scores.", needs=("scores",),
           goes_with="--scores", common=True),
    Option("norm", POSITIVE, "The size of the weights, in their place.", needs=("scores",), goes_with="--scores"),
)

COMMAND = Command(
    "Linear margin", "What does a large margin prove for a linear classifier?",
    ("--d 30 --gamma 0.1 --n 50k --emp 0.02", "--gamma 0.3 --radius 2 --n 1M --emp 0.02 --compare"),
    takes=(*MEASURED, GAMMA, D, RADIUS), reader="scores", files=(*TABLE, *SCORES),
    notes=Notes(subject=Subject("every linear classifier"), measure=Measure("margin error"), labels=2),
    default=lambda given, graded: "rademacher" if RADIUS.name in given and D.name not in given else "box",
)


@term()
def d(m: Math, gamma: Real, d: Real) -> Noted:
    """For the theorems that scale x and w by their largest coordinate."""
    require(m, gamma <= d, "--gamma {} is above --d {}, the largest margin in the cube. Divide the scores by the "
            "largest weight.", gamma, d)
    return Noted(d, assumes=(phrase("x and w lie in [−1, 1]^{}", d), fixed("each margin tried")))


@term()
def radius(radius: Real) -> Noted:
    """For the theorems that scale x and w by their length."""
    return Noted(radius, assumes=(phrase("‖w‖₂ = 1 and ‖x‖₂ ≤ {}", radius),))


@term("d·ln(2d/γ)", "class")
def log_volume(m: Math, d: Real, gamma: Real) -> Real:
    return d * m.log(2 * d / gamma)


@term("ln(n+1)", "constant")
def log_c(s: Sample) -> Real:
    return s.m.log(s.n + 1)


@term("ln N = ln 2 + d·ln(d/γ + 3/2)", "class", detail="log_N", label="log of the cover's size")
def log_size(m: Math, d: Real, gamma: Real) -> Real:
    """Of two interleaved grids. One of them has a point within γ/2 of w in L₁."""
    return m.log(2) + d * m.log((2 * d / gamma + 3) / 2)


@theorem("box", GAP, "ε = √((d·ln(2d/γ) + ln(n+1) + t)/(2n))", "PAC-Bayes on a box",
         Source("Introduction to Statistical Learning Theory, lecture 11, Theorem 1.4, after McAllester 2003",
                "mcallester2003", RESTATED), traits=(IN_THE_CUBE,), textbook=True)
def box(s: Sample, log_volume: Real, log_c: Real) -> Real:
    return s.m.sqrt((log_volume + log_c + s.t) / (2 * s.n))


@theorem("cover", GAP, "ε = √(Λ/(2n))", "Hoeffding on a cover",
         Source("Hoeffding 1963, with a union over a cover", "hoeffding1963", DERIVED), traits=(IN_THE_CUBE,),
         event="grids")
def cover(s: Sample, Lambda: Real) -> Real:
    return s.m.sqrt(Lambda / (2 * s.n))


@theorem("binomial", GAP, "risk = Bin⁺(qn, n, Λ)", "Binomial tail on a cover",
         Source("Langford 2005, with a union over a cover", "langford2005", DERIVED), traits=(IN_THE_CUBE,),
         event="grids")
def binomial(s: Sample, Lambda: Real) -> Real:
    return s.m.binomial_gap(s.q, s.n, Lambda)


@theorem("rademacher", GAP, "ε = 2r/(γ·√n) + √(t/(2n))", "Rademacher margin bound",
         Source("Mohri, Rostamizadeh and Talwalkar 2018, Corollary 5.11", "mohri2018", CHECKED), traits=(IN_THE_BALL,),
         notes=Notes(assumes=(fixed("each margin tried"),
                              "the radius bounds every possible x, and not only those in the sample")))
def rademacher(s: Sample, radius: Real, gamma: Real) -> Real:
    """The book has the ramp loss in place of q. That is at most q, so the bound here follows."""
    return 2 * radius / (gamma * s.m.sqrt(s.n)) + s.m.sqrt(s.t / (2 * s.n))


@term("ln(2√n)", "constant")
def log_root(s: Sample) -> Real:
    return s.m.log(2 * s.m.sqrt(s.n))


@term("μ = the length of the posterior's mean that minimises the risk", detail="mu", label="posterior length")
def mu(m: Math) -> Choose:
    return best_between(m, lambda: [10.0 ** (power / 2) for power in (-18, -8, *range(-2, 21))])


@term("KL = μ²/2", "divergence", detail="kl")
def divergence(mu: Real) -> Real:
    """Of the posterior N(μw, I), from the prior N(0, I)."""
    return mu**2 / 2


@theorem("gaussian", GAP, "risk = 2·kl⁺(q + (1−q)·Φ(−μγ/r), (KL + ln(2√n) + t)/n)", "Gaussian PAC-Bayes",
         Source("after Langford and Shawe-Taylor 2002, and Langford 2005, Corollary 5.4", "langford2002 langford2005",
                CHECKED), traits=(IN_THE_BALL, ANY_MARGIN))
def gaussian(s: Sample, radius: Real, gamma: Real, log_root: Real, mu: Real, divergence: Real) -> Real:
    """It is free of the dimension, and γ may follow the data.

    It differs from Langford's corollary in three ways. He averages Φ(−μ·y⟨w, x⟩/‖x‖) over the sample; here each term is
    raised to 1 within the margin, and to Φ(−μγ/r) outside it. His n + 1 becomes 2√n, as in `pacbayes`. He bounds the
    risk of a random classifier, and the factor 2 makes that a bound for w itself.
    """
    m, q = s.m, s.q
    gibbs = q + (1 - q) * m.normal_tail(m.below(mu * gamma / radius))
    return 2 * (gibbs + m.kl_gap(gibbs, (divergence + log_root + s.t) / s.n)) - q
