"""PAC-Bayes bounds. The risks are averages over a posterior, and the prior does not depend on the sample."""

from pacbound.bounds.common.command import Command
from pacbound.bounds.common.file_options import LOSSES, TABLE_OF_LOSSES
from pacbound.bounds.common.notes import (
    CHECKED,
    DERIVED,
    RESTATED,
    Cap,
    Eponym,
    Measure,
    Noted,
    Notes,
    Source,
    Subject,
)
from pacbound.bounds.common.option import (
    MANY,
    NATS,
    NEAREST,
    NON_NEGATIVE,
    POSITIVE,
    SHARE,
    SIZE,
    Cost,
    Option,
    Range,
    Takes,
)
from pacbound.bounds.common.options import ACCURACY, DRAWS, EMP, EMPIRICAL, ERRORS, EVERY_N, GRADED, MC_DELTA, MEASURED
from pacbound.bounds.common.term import Sample, require, term
from pacbound.bounds.common.theorem import GAP, theorem
from pacbound.errors import fixed
from pacbound.exact import Logged
from pacbound.files.findings import BETA_IN_ADVANCE, PAIRS_OF_MEMBERS
from pacbound.numerics.real import Real

AVERAGES = "both risks are averages over the posterior"
OUT_OF_BAG = ("if the estimates are out-of-bag, n is the smallest {}, the bags do not depend on the data, and the "
              "posterior is not that of soft ERM")
AT_MOST_KL = Cap("kl", "KL", r"$\mathrm{KL}(Q \,\|\, P) <is>$", "$P$ the prior")
THE_VOTE = Subject("the weighted majority vote", "of a posterior", AT_MOST_KL, "Q", built=r"\mathrm{MV}_Q")


@term("ln P", "choice of prior")
def nats_of_priors(priors: Logged) -> Real:
    return priors.log


@term("m", detail="mc_samples")
def draws(mc_samples: Real) -> Real:
    return mc_samples


@term()
def factor_of_vote(anytime: bool = False, mc_samples: Real | None = None) -> Noted:
    """Where the vote errs, members that hold at least half of the weight err too."""
    assumes = ["the empirical risk is the members' weighted mean error, and not the vote's own "
               "(such as an out-of-bag score)"]
    if mc_samples is not None:
        assumes.append("the vote is that of the whole posterior, and not that of the draws")
    if not anytime:
        assumes.append(OUT_OF_BAG.format("out-of-bag set"))
    return Noted(2, assumes=tuple(assumes), zero_one="--vote", measure=Measure("members' weighted mean error"),
                 sources=(Source("for the vote, after Germain et al. 2015, Proposition 10", "germain2015", CHECKED),))


KL = Option("kl", NATS, "KL(posterior ‖ prior): nats, or as in 800bits.", "KL", "divergence", solvable=True,
            wanted="the divergence: give --kl, or --posterior and --prior", common=True, goes_by_symbol=True,
            notes=Notes(assumes=(fixed("the prior"),)))
BETA = Option("beta", NON_NEGATIVE, "Gibbs posterior ∝ exp(−β × empirical risk); with --losses, also best.", "β",
              "inverse temperature", units=-1, goes_with="--losses", words=("best",), goes_by_symbol=True)
CONSTANT = Option("constant", ("n+1", "2n+2", "2sqrt", "exact"), "The constant c. Each method has its default; exact "
                  "is the least.", "c", "constant")
LAMBDA = Option("lambda", Range("a number above 0 and below 2", NEAREST, 2 - NEAREST), "λ. Default: the best.", "λ",
                "trade-off", python_name="lam")
CATONIS_C = Option("C", POSITIVE, "Catoni's C, fixed in advance.", "C", "trade-off",
                   wanted="--C, a positive number fixed before seeing the data, such as --C 1",
                   otherwise="For the best C, paid for, use --method kl.")
PRIORS = Option("priors", MANY, "The prior is the best of P, all fixed in advance.", "P", "priors",
                cost=Cost(nats_of_priors, ways="{} priors", before_draws=True),
                notes=Notes(assumes=(fixed("the list of priors"),)),
                in_paper="The prior is chosen among $<value>$ candidates.")
MC_SAMPLES = Option(
    "mc_samples", SIZE, "--emp is the mean over this many posterior draws.", "m", "posterior draws", cost=DRAWS,
    notes=Notes(subject=Subject("the posterior", cap=AT_MOST_KL, letter="Q"),
                assumes=("the draws are independent, and follow the final choice of prior and posterior",),
                sources=(Source("for the draws, Pérez-Ortiz et al. 2021, section 6", "perezortiz2021", CHECKED),)),
    in_paper="The empirical risk is estimated from $m <is>$ draws from the posterior.")
VOTE = Option("vote", Takes.FLAG,
              "Certify the majority vote. --emp is the members' weighted mean error, not the vote's.",
              label="for the majority vote", cost=Cost(factor=factor_of_vote),
              notes=Notes(waives=(AVERAGES,), subject=THE_VOTE))
TANDEM = Option("tandem", SHARE, "For the vote, in place of --emp: how often two members, drawn independently, both "
                "err.", "T", "tandem loss", slot=EMPIRICAL, binding=True,
                wanted="--tandem, how often two members both err; or --losses with --mixture")
# It adds nothing: ln 2√n pays for every n at once already. Average Krichevsky and Trofimov's mixture over the prior.
ANYTIME = Option("anytime", Takes.FLAG, "Valid at every n at once, at no cost: look and stop at will.",
                 label="valid at every n at once", cost=Cost(),
                 notes=Notes(scope=EVERY_N,
                             sources=(Source("for every n at once, Jang et al. 2023", "jang2023", RESTATED),),
                             assumes=("every prior was fixed before the first example, and the empirical risk is on "
                                      "all the examples so far, and not out-of-bag",)))
MC_LOSSES = Option("mc_losses", Takes.FILE, "The mean loss of each posterior draw, or draws × examples.")
MIXTURE = Option("mixture", Takes.FILE, "Weights over the models of --losses: a file, or the word uniform.",
                 needs=("losses",), goes_with="--losses")
POSTERIORS = (
    Option("posterior", Takes.FILE, "A diagonal Gaussian: .npz or .safetensors.", common=True),
    Option("prior", Takes.FILE, "Its prior. Default: one in that file, or mean 0.", needs=("posterior",),
           goes_with="--posterior"),
    Option("posterior_sigma", POSITIVE, "The posterior's σ, if its file has none.", needs=("posterior",),
           goes_with="--posterior"),
    Option("prior_sigma", POSITIVE, "The prior's σ, if its file has none.", needs=("posterior",),
           goes_with="--posterior"),
)

COMMAND = Command(
    "PAC-Bayes", "What is a randomised predictor's risk, given its KL?",
    ("--kl 5144 --n 55k --emp 0.028 --method kl", "--n 60k --emp 0.02 --risk 0.1 --method kl --solve kl"),
    takes=(*MEASURED, KL, BETA, CONSTANT, LAMBDA, CATONIS_C, PRIORS, MC_SAMPLES, MC_DELTA, VOTE, TANDEM, ANYTIME),
    reader="posteriors", files=(*TABLE_OF_LOSSES, MIXTURE, *POSTERIORS, MC_LOSSES), featured=(VOTE, TANDEM),
    notes=Notes(subject=Subject("every posterior", cap=AT_MOST_KL, letter="Q"), assumes=(AVERAGES,)),
    clashes=((MIXTURE, BETA), (ANYTIME, MC_SAMPLES), (ANYTIME, MC_LOSSES),
             *((TANDEM, other) for other in (EMP, ERRORS, ACCURACY, LOSSES, MC_LOSSES))),
    default=lambda given, graded: "tandem" if TANDEM.name in given else "mcallester",
)


def _log_c(s: Sample, constant: str, anytime: bool = False) -> Noted:
    """c bounds E exp(n·kl(q, risk)), for one hypothesis."""
    m, n = s.m, s.n
    require(m, not (anytime and constant == "exact"), "--anytime needs a constant of at least 2√n. Leave out "
            "--constant exact.")
    match constant:
        case "n+1":
            return Noted(m.log(n + 1), "ln c = ln(n+1)")
        case "2n+2":
            return Noted(m.log(2 * n + 2), "ln c = ln(2n+2)")
        case "2sqrt":
            return Noted(m.log(2 * m.sqrt(n)), "ln c = ln(2√n)")
    return Noted(m.log_kl_moment(n), "ln c = ln(eⁿ·Γ(n+1, n)/nⁿ)")


@term(buys="constant")
def log_c(s: Sample, constant: str = "2sqrt", anytime: bool = False) -> Noted:
    return _log_c(s, constant, anytime)


@term(buys="constant")
def mcallesters_log_c(s: Sample, constant: str = "n+1", anytime: bool = False) -> Noted:
    return _log_c(s, constant, anytime)


@term(buys="constant")
def levers_log_c(s: Sample, constant: str = "2n+2") -> Noted:
    return _log_c(s, constant)


@term("KL", "divergence", detail="kl")
def divergence(kl: Real) -> Real:
    return kl


@term("B = (KL + ln c + t)/n")
def B(s: Sample, divergence: Real, log_c: Real) -> Real:
    """The most that kl(q, risk) can be."""
    return (divergence + log_c + s.t) / s.n


@term("D = (√((ln c + t)/n) + β/(√2·n))²")
def D(s: Sample, beta: Real, levers_log_c: Real) -> Real:
    """B for the Gibbs posterior, whose KL from its own expectation is bounded in advance."""
    return (s.m.sqrt((levers_log_c + s.t) / s.n) + beta / (s.m.sqrt(2) * s.n)) ** 2


BY_KL = (GRADED, PRIORS, MC_SAMPLES, VOTE)


@theorem("mcallester", GAP, "ε = √((KL + ln c + t)/(2n))", Eponym("McAllester's bound"),
         Source("after McAllester 2003; Germain et al. 2015, Theorem 20 and Corollary 22", "mcallester2003 germain2015",
                CHECKED), holds_for=(*BY_KL, ANYTIME), event="kl", textbook=True)
def mcallester(s: Sample, divergence: Real, mcallesters_log_c: Real) -> Real:
    """`kl`, with Pinsker's inequality."""
    return s.m.sqrt((divergence + mcallesters_log_c + s.t) / (2 * s.n))


@theorem("soft-erm", GAP, "ε = √(D/2)", "Soft ERM (Gibbs)", Source("after Lever et al. 2010", "lever2010", DERIVED),
         holds_for=(GRADED, MC_SAMPLES, VOTE), traits=(BETA_IN_ADVANCE,), textbook=True,
         notes=Notes(subject=Subject("the soft-ERM posterior", letter="Q"),
                     assumes=("the posterior is exactly ∝ exp(−β × empirical risk)",
                              fixed("β and the base measure", "are"))))
def soft_erm(s: Sample, D: Real) -> Real:
    """It takes no KL: that of this posterior Q from the prior P ∝ exp(−β × true risk) is bounded in advance.

    KL is at most β times the gap of Q less the gap of P. Let L = ln c + t and a = β/√(2n). The event of `kl` bounds
    both gaps at once, so by Pinsker's inequality KL ≤ a·(√(KL + L) + √L). Hence √(KL + L) ≤ √L + a, which is B ≤ D.
    """
    return s.m.sqrt(D / 2)


@soft_erm.given(EMPIRICAL, "risk = kl⁺(q, D)", holds_for=soft_erm.holds_for)
def soft_erm_kl(s: Sample, D: Real) -> Real:
    return s.m.kl_gap(s.q, D)


@theorem("kl", GAP, "risk = kl⁺(q, B)", "PAC-Bayes-kl",
         Source("Langford and Seeger 2001; Maurer 2004; Germain et al. 2015, Theorem 20",
                "langford2001 maurer2004 germain2015", CHECKED), holds_for=(*BY_KL, ANYTIME), event="kl")
def kl(s: Sample, B: Real) -> Real:
    """Germain et al. prove it for any loss in [0, 1] with the exact c. Their Lemma 19 gives c ≤ 2√n for every n."""
    return s.m.kl_gap(s.q, B)


@theorem("quadratic", GAP, "risk = (√(q + B/2) + √(B/2))²", "PAC-Bayes-quadratic",
         Source("Rivasplata et al. 2019; Pérez-Ortiz et al. 2021, equation 8", "rivasplata2019 perezortiz2021",
                CHECKED), holds_for=(*BY_KL, ANYTIME), event="kl")
def quadratic(s: Sample, B: Real) -> Real:
    return B + 2 * s.m.sqrt((s.q + B / 2) * B / 2)  # the square, less q


@term()
def lam(s: Sample, B: Real, lam: Real | None = None) -> Real | Noted:
    if lam is not None:
        return lam
    best = 2 / (1 + s.m.sqrt(1 + 2 * s.q / B))
    return Noted(best, "λ = 2/(1 + √(1 + 2q/B))", details={"lambda": best})


@theorem("lambda", GAP, "risk = (q + B/λ)/(1 − λ/2)", "PAC-Bayes-λ",
         Source("Thiemann et al. 2017, Theorem 3", "thiemann2017", CHECKED), holds_for=(*BY_KL, ANYTIME), event="kl")
def thiemann(s: Sample, B: Real, lam: Real) -> Real:
    """It holds for every λ at once, so by default λ is the best, and the bound equals `quadratic`."""
    return (s.q * lam / 2 + B / lam) / (1 - s.m.above(lam) / 2)  # the quotient, less q


@theorem("catoni", GAP, "risk = (1 − e^(−Cq − (KL+t)/n))/(1 − e^(−C))", Eponym("Catoni's bound"),
         Source("Catoni 2007", "catoni2007", RESTATED), holds_for=BY_KL, notes=Notes(assumes=(fixed("C"),)))
def catoni(s: Sample, C: Real, divergence: Real) -> Real:
    m = s.m
    return m.above(m.expm1(-C * m.above(s.q) - (divergence + s.t) / s.n) / m.expm1(-C)) - s.q


@term("2·KL", "divergence of a pair")
def divergence_of_pair(kl: Real) -> Noted:
    """Two members that are drawn independently have twice the KL."""
    return Noted(2 * kl, details={"kl": kl})


@term("T")
def T(tandem: Real) -> Real:
    return tandem


@theorem("tandem", GAP, "risk = 4·kl⁺(T, (2·KL + ln c + t)/n)", "Tandem bound for the vote",
         Source("Masegosa, Lorenzen, Igel and Seldin 2020", "masegosa2020", RESTATED), holds_for=(PRIORS,),
         pays_itself=(VOTE,), traits=(PAIRS_OF_MEMBERS,), never_suggested=True,
         notes=Notes(subject=THE_VOTE, measure=Measure("tandem loss", tex=r"\hat{T}"), waives=(AVERAGES,),
                     assumes=("the tandem loss is over two members drawn independently, which may be the same one",
                              OUT_OF_BAG.format("overlap of two out-of-bag sets"))))
def tandem(s: Sample, T: Real, divergence_of_pair: Real, log_c: Real) -> Real:
    """q is the tandem loss T. Where the vote errs, two members both err at least a quarter of the time."""
    return 4 * s.m.kl_gap(s.q, (divergence_of_pair + log_c + s.t) / s.n) + 3 * T  # 4·(q + gap), less q
