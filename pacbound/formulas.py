"""A user's formula, evaluated in ball arithmetic. So it never overflows, and stays safe where its terms cancel."""

import ast
import math
import operator
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache, partial, reduce
from typing import Any

from flint import arb

from pacbound.errors import InputError, joined, suggestion
from pacbound.exact import MAX_EXPONENT, Exact, Huge, Logged
from pacbound.expressions import is_constant, name_of, placed, value_of
from pacbound.numerics.balls import BALLS, working_precision
from pacbound.numerics.floats import FLOATS
from pacbound.numerics.real import Math
from pacbound.numerics.rounding import MARGIN
from pacbound.typesetting import typeset

Ball = Any
Compiled = Callable[[Math, Mapping[str, Ball]], Ball]  # from the back end for the two inverses, and the names' values
Lift = Callable[[Any, int], Any]  # from a function of so many balls, to the one that the formula is to call
PRECISIONS = (80, 400, 4000)  # bits. The next is tried only if the ball is too wide
TIGHT = 1e-11  # the width of a ball that is narrow enough, relatively
TIGHT_BITS = 37  # the same, as correct bits, which are quicker to ask for
ROUNDING = 1e-15  # more than the relative error of a float that the solver worked out
NAN = arb("nan")
CONSTANTS = {"e": arb.const_e, "pi": arb.pi}
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


def _power(base: Ball, exponent: Ball) -> Ball:
    """Arb takes x^0 to be 1 even where x has no value."""
    return base**exponent if base.is_finite() and exponent.is_finite() else NAN


def _binom(n: Ball, k: Ball) -> Ball:
    if not (k >= 0 and n >= k):
        return arb(0) if 0 <= n < k and n.is_integer() and k.is_integer() else NAN
    return ((n + 1).lgamma() - (k + 1).lgamma() - (n - k + 1).lgamma()).exp()


def _inverse(m: Math, gap: str, q: Ball, *others: Ball) -> Ball:
    """q, plus the kernel's gap. A proof encloses the gap; elsewhere the float kernel gives it, within its margin."""
    if q < 0 or q > 1 or not all(x.is_finite() and not x < 0 for x in (q, *others)):
        return NAN
    if m is BALLS:
        return q + getattr(m, gap)(q, *others)
    if not all(x.rad() <= TIGHT * abs(x) and x < 1e300 for x in (q, *others)):
        return NAN
    lowered = FLOATS.below(min(float(q), 1))
    found = getattr(FLOATS, gap)(lowered, *(float(x.upper()) for x in others))
    # The gap moves at most in proportion to each argument, but where it falls as q rises, and then no faster than q.
    relative = MARGIN + sum(float(x.rad() / x) for x in (q, *others) if x > 0)
    return q + arb(found, relative * found + float((q - lowered).abs_upper()))


# Each with the number of its arguments. 0 stands for two or more, which it combines a pair at a time.
FUNCTIONS: dict[str, tuple[int, Callable[..., Ball]]] = {
    "sqrt": (1, lambda m, x: x.sqrt()),
    "exp": (1, lambda m, x: x.exp()),
    "ln": (1, lambda m, x: x.log()),
    "log": (1, lambda m, x: x.log()),
    "log2": (1, lambda m, x: x.log() / arb.const_log2()),
    "log10": (1, lambda m, x: x.log() / arb.const_log10()),
    "min": (0, lambda m, x, y: x.min(y)),
    "max": (0, lambda m, x, y: x.max(y)),
    "binom": (2, lambda m, n, k: _binom(n, k)),
    "kl_inverse": (2, lambda m, q, c: _inverse(m, "kl_gap", q, c)),
    "binomial_inverse": (3, lambda m, k, n, nats: _inverse(m, "binomial_gap", k / n, n, nats)),
}


class Formula:
    """A checked formula. It never changes, so one may serve many questions and threads."""

    def __init__(self, tree: ast.expr) -> None:
        self.tree = tree
        self._compiled = _compiled(tree)
        called = [node.func for node in ast.walk(tree) if isinstance(node, ast.Call)]
        used = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in called]
        self._used = sorted((node for node in used if name_of(node) not in CONSTANTS), key=lambda node: node.col_offset)
        self.names = tuple(dict.fromkeys(map(name_of, self._used)))
        self.functions = {name_of(node) for node in called}
        self._upper_at = lru_cache(maxsize=4096, typed=True)(self._upper)
        for node in ast.walk(tree):  # 2k is two thousand, which is not what is meant where k is a name
            if isinstance(node, ast.Constant) and (suffix := str(node.value)[-1]) in self.names:
                raise InputError(f"{node.value!s} could be a number or a product; write out its zeros, or *{suffix}")

    def check_names(self, known: Collection[str], advice: str = "") -> None:
        """Refuse the first name that is not known. The message offers a near one, or else the advice, or else all."""
        for node in self._used:
            if name_of(node) not in known:
                raise InputError(f"{placed(node)} is not known. {suggestion(name_of(node), known, advice)}")

    @property
    def latex(self) -> str:
        """The formula for LaTeX's math mode. It needs no package."""
        return typeset(self.tree)

    def upper(self, m: Math, values: Mapping[str, Any]) -> Any:
        """Never below the true value, or NaN where it has no real one. On balls, a ball that holds it.

        A value is exact, or a number of the back end, or the `Logged` of one.
        """
        given = {name: values[name] for name in self.names}
        if m is BALLS:
            return self._compiled(m, {name: _ball(x) for name, x in given.items()})
        arrays = {name: array for name, x in given.items() if hasattr(array := getattr(x, "log", x), "ndim")}
        if m is FLOATS or not arrays:
            return self._upper_at(*given.values())
        return self._upper_on_arrays(given, arrays)

    @cached_property
    def _compiled_for_arrays(self) -> Compiled:
        import numpy as np

        return _compiled(self.tree, lambda function, arguments: np.frompyfunc(function, arguments, 1))

    def _upper_on_arrays(self, given: dict[str, Any], arrays: dict[str, Any]) -> Any:
        """On arrays of balls, in which each different point stands once: in a search, many elements are at the same."""
        import numpy as np

        from pacbound.numerics.arrays import distinct_points

        columns, places = distinct_points(list(arrays.values()))
        points: dict[str, list[Any]] = {
            name: [Logged(x) for x in column] if isinstance(given[name], Logged) else column
            for name, column in zip(arrays, columns, strict=True)
        }
        with working_precision(PRECISIONS[0]):
            balls = {name: _ball(x) for name, x in given.items() if name not in points}
            balls |= {name: np.fromiter(map(_ball, column), object) for name, column in points.items()}
            uppers = []
            for place, ball in enumerate(self._compiled_for_arrays(FLOATS, balls)):
                if ball.rel_accuracy_bits() >= TIGHT_BITS:
                    uppers.append(_upper_end(ball))
                else:  # it needs more precision, and is worked out alone
                    point = given | {name: column[place] for name, column in points.items()}
                    uppers.append(self._upper_at(*point.values()))
        return np.array(uppers)[places]

    def _upper(self, *values: Any) -> float:
        for bits in PRECISIONS:
            with working_precision(bits):
                ball = self._compiled(FLOATS, dict(zip(self.names, map(_ball, values), strict=True)))
                upper = _upper_end(ball)
            if ball.rel_accuracy_bits() >= TIGHT_BITS:
                break
        return upper


def _upper_end(ball: Ball) -> float:
    """A float that is not below any of the ball, or NaN if the ball has no end."""
    if not ball.is_finite():
        return math.nan
    upper = float(ball.upper())
    return upper if upper >= ball else math.nextafter(upper, math.inf)


def _ball(x: Any) -> Ball:
    """A float that is not whole was rounded on its way here, so it gets a radius."""
    if isinstance(x, float):
        return arb(x) if x.is_integer() else arb(x, ROUNDING * abs(x))
    if isinstance(x, int | arb):
        return arb(x)
    if isinstance(x, Logged):
        return _ball(x.log).exp()
    if isinstance(x, Huge):
        return math.prod(_ball(base) ** times for base, times in x.powers)
    if isinstance(x, Fraction):
        return arb(x.numerator) / x.denominator
    return _ball(x.item())  # one of numpy's scalars


def _compiled(node: ast.expr, lift: Lift = lambda function, arguments: function) -> Compiled:
    """The tree as a function of balls. With a `lift` that applies a function to each element, of arrays of balls."""
    match node:
        case ast.Constant():
            exact: Exact = value_of(node)
            if isinstance(exact, int):  # its ball is the same at every precision
                whole = arb(exact)
                return lambda m, values: whole
            return lambda m, values: _ball(exact)
        case ast.Name():
            name = name_of(node)
            if name in FUNCTIONS:
                raise InputError(f"{placed(node)} is a function, so write {name}(…)")
            return lambda m, values: CONSTANTS[name]() if name in CONSTANTS else values[name]
        case ast.UnaryOp(sign, operand):
            inner = _compiled(operand, lift)
            return (lambda m, values: -inner(m, values)) if isinstance(sign, ast.USub) else inner
        case ast.BinOp(left, sign, right) if type(sign) in (*OPERATORS, ast.Pow):
            first, second = _compiled(left, lift), _compiled(right, lift)
            combine = lift(OPERATORS.get(type(sign), _power), 2)
            if isinstance(sign, ast.Div | ast.Pow) and is_constant(right):
                _check_constant(sign, second)
            return lambda m, values: combine(first(m, values), second(m, values))
        case ast.Call(ast.Name() as called, arguments, []):
            name = name_of(called)
            if name not in FUNCTIONS:
                advice = f"For a product, write {name[:40]}*(…). The functions are {joined(FUNCTIONS, 'and')}"
                raise InputError(f"{placed(called)} is no function. {suggestion(name, FUNCTIONS, advice)}")
            count, function = FUNCTIONS[name]
            if len(arguments) != count and (count or len(arguments) < 2):
                raise InputError(f"{placed(called)} takes {count or 'at least 2'} argument{'s' * (count != 1)}")
            inners, lifted = [_compiled(x, lift) for x in arguments], lift(function, 1 + (count or 2))
            if not count:
                return lambda m, values: reduce(partial(lifted, m), [inner(m, values) for inner in inners])
            return lambda m, values: lifted(m, *[inner(m, values) for inner in inners])
    raise InputError("it may hold only numbers, names, functions and + - * / ^")


def _check_constant(sign: ast.operator, right: Compiled) -> None:
    """A divisor of 0, or a tower of exponents, is a fault whatever the names hold."""
    with working_precision():
        value = right(BALLS, {})
        if isinstance(sign, ast.Div) and value.is_zero():
            raise InputError("it divides by zero")
        if isinstance(sign, ast.Pow) and not abs(value) <= MAX_EXPONENT:
            raise InputError("an exponent may be at most 1e18")
