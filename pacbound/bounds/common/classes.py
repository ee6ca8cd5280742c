"""The ways to give a class, and what the theorems take from it: a size, brackets or a VC dimension."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pacbound.bounds.common.notes import CLASS_IN_ADVANCE, Noted, Notes, Subject
from pacbound.bounds.common.option import DIMENSION, MANY, NATS, POSITIVE, Cost, Option, Takes
from pacbound.bounds.common.reading import Reading
from pacbound.bounds.common.term import Sample, applies_if, best_between, require, term
from pacbound.bounds.common.theorem import GAP, Kind
from pacbound.errors import fixed
from pacbound.exact import Logged
from pacbound.numerics.real import Math, Real

if TYPE_CHECKING:
    from pacbound.classes import HypothesisClass

A_CLASS = "a class"  # the slot
OTHER_BOUNDS = "Such a class is for pacbound vc; a linear classifier of two labels, also for pacbound margin."

CLASS = Option("class", Takes.CLASS, "A description such as 'and(20)'. See: pacbound class", label="class",
               python_name="hypotheses", slot=A_CLASS, common=True, wanted="a --class")
N = Option("N", MANY, "Number of hypotheses.", "N", "hypotheses", aliases=("H",), slot=A_CLASS, solvable=True,
           common=True, wanted="the class: give --N, --log-N or --class", otherwise="For a description, give --class.",
           in_paper="The class has $N <is>$ hypotheses.")
LOG_N = Option("log_N", NATS, "Its natural logarithm, in place of --N.", "ln N", "log of class size", slot=A_CLASS,
               goes_by_symbol=True,
               in_paper=r"The size $N$ of the class, or of what covers it, satisfies $\ln N <is>$.")
D = Option("d", DIMENSION, "The VC dimension.", "d", "VC dimension", aliases=("vc",), slot=A_CLASS, solvable=True,
           common=True, wanted="the VC dimension: give --d, or a --class",
           in_paper="The class has VC dimension $d <is>$.")
SCALE = Option("scale", POSITIVE, "Fix the bracket width s. Default: the best.", "s", "bracket width", units=1,
               goes_with="an infinite --class", notes=Notes(assumes=(fixed("the bracket width"),)))
SIZED = (CLASS, N, LOG_N)


@term()
def hypotheses(m: Math, kind: Kind, given: Mapping[str, Reading],
               hypotheses: HypothesisClass | None = None) -> Noted | None:
    """The class, if it was described. However a theorem comes by it, the answer then has its assumptions."""
    if hypotheses is None:
        return None
    named = f"--class {given[CLASS.name].typed}"
    applies_if(m, kind is GAP or not hypotheses.weighted, "{}: code(b) is a weight, not a size, so only a gap method "
               "can use it.", named)
    return Noted(hypotheses, assumes=hypotheses.assumptions, labels=hypotheses.labels,
                 zero_one=named if hypotheses.zero_one else "",
                 subject=Subject("every hypothesis", "of at most that code length") if hypotheses.weighted else None)


@term()
def log_number(N: Logged | None = None, log_N: Real | None = None) -> Real | None:
    """ln N, if the class was given by its size alone."""
    return log_N if N is None else N.log


@term("ln N", "class", detail="log_N")
def log_size(m: Math, hypotheses: HypothesisClass | None = None, log_number: Real | None = None) -> Real:
    if hypotheses is None:
        if log_number is None:
            raise N.missing()
        return log_number
    applies_if(m, hypotheses.bracketed, "This class has no finite size or bracketing number. {}", OTHER_BOUNDS)
    applies_if(m, hypotheses.finite, "This class is infinite, and this bound needs a finite one. Its brackets are for "
               "pacbound bracketing.")
    assert hypotheses.log_size
    return hypotheses.log_size(m)


@term("Λ = ln N + t")
def Lambda(s: Sample, log_size: Real) -> Real:
    """The nats of a union bound over the class."""
    return log_size + s.t


@term("d", label="bound on the VC dimension")
def vc_dimension(m: Math, hypotheses: HypothesisClass | None = None, d: Real | None = None) -> Any:
    return with_dimension(dimension_of(m, hypotheses, d), hypotheses)


def with_dimension(value: Any, hypotheses: HypothesisClass | None) -> Any:
    """If the class was described, the answer's details give its VC dimension."""
    return Noted(value, details={"vc_dimension": hypotheses.vc_dimension}) if hypotheses else value


def dimension_of(m: Math, hypotheses: HypothesisClass | None, d: Real | None) -> Real:
    """An upper bound on the VC dimension."""
    if hypotheses is None:
        if d is None:
            raise D.missing()
        return d
    found = hypotheses.vc_dimension
    require(m, found is not None or not hypotheses.lipschitz, "This class has no VC dimension: what is known of it is "
            "false for the 0-1 loss. For a Lipschitz loss, see pacbound bracketing.")
    applies_if(m, found is not None and found <= DIMENSION.high, "--class: no VC dimension up to 1e15 is known for it. "
               "If you know one, give it to pacbound vc as --d.")
    return m.real(found)


# An infinite class is replaced by N(s) brackets of width s. A finite one is its own brackets, with s = 0.


@term("s = the width of the brackets", detail="scale", units=1)
def width(m: Math, R: Real, counted: str, hypotheses: HypothesisClass | None = None,
          scale: Real | None = None) -> Any:
    """As typed, or else the best. The brackets come before the data, so a theorem with q in it has `chooses_by`."""
    if hypotheses is None or hypotheses.finite:
        if scale is not None:
            raise SCALE.ignored()
        return m.real(0)
    applies_if(m, hypotheses.bracketed, "This class has no bracketing number for every distribution. {}", OTHER_BOUNDS)
    require(m, not (hypotheses.lipschitz and counted), "This class needs a Lipschitz loss, and {} is for the 0-1 loss. "
            "Give the mean of that loss as --emp.", counted)
    if scale is not None:
        require(m, scale <= 1, "--scale {} is above the loss range {}. Give a smaller one, or leave it out.",
                scale * R, R)
        return scale
    return best_between(m, lambda: [10.0**power for power in (-30, -24, -20, *range(-18, 1))])


@term()
def width_in_advance(width: Real, hypotheses: HypothesisClass | None = None, scale: Real | None = None) -> Noted:
    """For a bound that does not choose the width by its own value. As n grows that can jump, and the bound with it."""
    return Noted(width, stride=100 if hypotheses and hypotheses.irregular and scale is None else 0)


@term()
def slope(m: Math) -> Real:
    """The loss's Lipschitz constant in the prediction."""
    return m.real(1)


@term("ln N(s)", "class", detail="log_N")
def entropy(m: Math, R: Real, slope: Real, width: Real, hypotheses: HypothesisClass | None = None,
            log_number: Real | None = None) -> Real:
    if hypotheses:
        return hypotheses.entropy(m, width * R, slope)
    if log_number is None:
        raise N.missing()
    return log_number


@term("Λ = ln N(s) + t")
def Lambda_s(s: Sample, entropy: Real) -> Real:
    """The nats of a union bound over the brackets."""
    return entropy + s.t


@term("Σ ln(π²(aᵢ+1)²/6)", "choice of size")
def nats_of_sizes(m: Math, hypotheses: HypothesisClass | None = None, d: Real | None = None) -> Noted:
    """Structural risk minimisation. Each whole number a gets the share 6/(π²(a+1)²) of δ, and the shares sum to 1."""
    sizes = [] if d is None else [d]
    if hypotheses and hypotheses.sizes:
        require(m, all(size.denominator == 1 for size in hypotheses.sizes), "--srm pays for whole numbers only. If the "
                "class is one of J that were fixed in advance, give --tried J in its place.")
        sizes = [m.real(size) for size in hypotheses.sizes]
    require(m, bool(sizes), "--srm pays for vc --d, or the arguments of a named class, such as tree(10, nodes=25, "
            "labels=2). If the class is one of J that were fixed in advance, give --tried J in its place.")
    seen = ", ".join(map(str, hypotheses.sizes or ())) if hypotheses else "d"
    return Noted(sum((m.log(m.pi**2 * (size + 1) ** 2 / 6) for size in sizes), m.real(0)),
                 f"{nats_of_sizes.text} over {seen}")


SHAPE_IN_ADVANCE = fixed("the kind of class, its number of labels and its members at each size", "are")
SRM = Option("srm", Takes.FLAG, "The class's size was seen after training, as a tree's is.",
             label="size chosen after training", cost=Cost(nats_of_sizes, before_draws=True),
             notes=Notes(assumes=(SHAPE_IN_ADVANCE,), waives=(CLASS_IN_ADVANCE,)),
             in_paper="The size was chosen after training, and the bound pays for that choice.")
