"""A user's formula: its grammar, its refusals, and values that are never too low."""

import math
import random
import re
import sys
from fractions import Fraction

import numpy as np
import oracle
import pytest
from mpmath import mp, mpf

from pacbound.errors import InputError
from pacbound.exact import Logged
from pacbound.expressions import parse_unambiguous
from pacbound.formulas import Formula
from pacbound.numerics.arrays import ARRAYS
from pacbound.numerics.balls import BALLS, working_precision
from pacbound.numerics.floats import FLOATS


@pytest.fixture(autouse=True)
def many_digits():
    with mp.workdps(150):
        yield


def parse_formula(text):
    return parse_unambiguous(text, Formula)


def upper(text, **values):
    return parse_formula(text).upper(FLOATS, values)


def assert_tight(found, true, note=""):
    if true > sys.float_info.max:
        assert found == math.inf, note
    elif true < -sys.float_info.max:
        assert true <= found < -1e308, note
    else:
        assert true <= found <= true + abs(true) * mpf("1e-10") + mpf("1e-299"), note


def test_a_formula_knows_its_names():
    formula = parse_formula("sqrt(dd/n) + lambda*e^pi + n")
    assert (formula.names, formula.functions) == (("dd", "n", "lambda"), {"sqrt"})
    formula.check_names(["n", "dd", "lambda"])
    with pytest.raises(InputError, match="dd, at character 6, is not known"):
        formula.check_names(["n", "d"])
    with pytest.raises(InputError, match=r"lambda, at character 14, is not known\. Did you mean lamda"):
        formula.check_names(["n", "dd", "lamda"])


@pytest.mark.parametrize(
    "text", ["min(1, 500/n)", "min(1,5000/n)", "binom(1000,500)", "min(x1,500)", "min(0.1,500)", "max(1,0.05,0)"]
)
def test_a_comma_that_cannot_mark_thousands_parts_arguments(text):
    assert parse_formula(text).functions


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sqrt(t/2n)", "a * is missing in '2n', before character 9"),
        ("2(n + 1)", "missing in '2(', before character 2"),
        ("1 + 100   n", "missing in '100 n', before character 11"),
        ("n(1 + t)", "write n*("),
        ("k/2k", "2k could be a number or a product"),
        ("open(n)", "open, at character 1, is no function"),
        ("2^n * sqr(n)", "sqr, at character 7, is no function. Did you mean sqrt?"),
        ("min(1, 10,000/n)", "write 10,000 as 10000"),
        ("min(1, 1000,000/n)", "write 1000,000 as 1000000"),
        ("min(1, 1,500,000/n)", "write 1,500,000 as 1500000"),
        ("min(n, 0,05)", "write 0,05 as 0.05"),
        ("min(1, 1,500/n)", "Write 1500, or 1, 500"),
        ("1,500/n", "1500"),
        ("sqrt + 1", "write sqrt("),
        ("binom(n)", "takes 2 arguments"),
        ("sqrt(x=n)", "only numbers, names"),
        ("sqrt(2 bits)", "is a size"),
        ("52^9^9^9^9/n", "at most 1e18"),
        ("n^1e19", "at most 1e18"),
        ("1e9999999999999999999*n", "range"),
        ("n/(2 - 2)", "divides by zero"),
        ("n.real", "'.', at character 2"),
        ("n +", "incomplete"),
        ("n * / 2", "at character 5"),
        ("sqrt(n", "not matched"),
        ("n)", "not matched"),
        (" ", "incomplete"),
        ("(" * 300 + "n" + ")" * 300, "too deeply"),
        ("n^" * 300 + "n", "too deeply"),
        ("n+" * 500 + "n", "1,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refusal_points_at_the_place(text, words):
    with pytest.raises(InputError, match=re.escape(words)):
        parse_formula(text)


@pytest.mark.parametrize(
    "text", ["n-" * 190 + "n", "1+2*ln(" * 49 + "n^n" + ")" * 49, "1/(" * 190 + "2" + ")" * 190], ids=len
)
def test_the_largest_formulas_allowed_are_answered(text):
    assert not math.isnan(upper(text, n=3))
    assert parse_formula(text).latex


def test_any_text_gives_a_formula_or_a_clear_error():
    rng = random.Random(2)
    atoms = ["n", "x", "e", "0", "1", "2", ".5", "1e18", "1e-400", "2^5000", "5%"]
    calls = ["sqrt(", "ln(", "exp(", "min(", "binom(", "kl_inverse(", "binomial_inverse(", "(", "-"]
    marks = [*"+-*/^^,)))", "**", "=", "'", "é", "\n", "\0", "k", " ", "KiB"]
    parsed = 0
    for _ in range(3000):
        words = [rng.choice(part) for _ in range(rng.randint(1, 4)) for part in (["", *calls], atoms, marks)]
        text = "".join(words[:-1])
        try:
            formula = parse_formula(text + ")" * (text.count("(") - text.count(")")))
        except InputError as error:
            assert str(error).isprintable()
            continue
        parsed += 1
        assert formula.latex.isascii()
        assert isinstance(formula.upper(FLOATS, dict.fromkeys(formula.names, rng.choice([0, 1, -2.5, 10**18]))), float)
    assert parsed > 150


class Undefined(Exception):
    pass


def real(x):
    if isinstance(x, mp.mpc) or not mp.isfinite(x):
        raise Undefined
    return x


def within_reach(x):
    if abs(x) > 1e15:
        raise OverflowError
    return x


def binom(n, k):
    if not (0 <= k <= n or (0 <= n < k and n % 1 == k % 1 == 0)):
        raise Undefined
    return mp.binomial(within_reach(n), k)


ORACLE = {
    "({} + {})": lambda x, y: x + y,
    "({} - {})": lambda x, y: x - y,
    "({} * {})": lambda x, y: x * y,
    "({} / {})": lambda x, y: x / y,
    "({} ^ {})": lambda x, y: x ** within_reach(y),
    "(-{})": lambda x: -x,
    "(1 + {})": lambda x: 1 + x,
    "(1 - {})": lambda x: 1 - x,
    "sqrt({})": mp.sqrt,
    "exp({})": lambda x: mp.exp(within_reach(x)),
    "ln({})": mp.log,
    "log2({})": lambda x: mp.log(x, 2),
    "min({}, {})": min,
    "max({}, {})": max,
    "binom({}, {})": binom,
}


def expression(rng, depth):
    """A text, and the function that gives its value in mpmath."""
    if not depth or rng.random() < 0.15:
        leaf = rng.choice(["n", "n", "x", "x", "N", "2", "3", "0.1", "1e-9", "520", "pi"])
        return leaf, lambda values: values[leaf] if leaf in values else +mp.pi if leaf == "pi" else mpf(leaf)
    pattern = rng.choice(list(ORACLE))
    texts, parts = zip(*(expression(rng, depth - 1) for _ in range(pattern.count("{}"))), strict=True)
    return pattern.format(*texts), lambda values: real(ORACLE[pattern](*(part(values) for part in parts)))


def settled(function, n, x, log_N):
    """The value, NaN if there is none, or None if more digits change it: the oracle is then in doubt."""
    found = []
    for digits in (400, 500):
        with mp.workdps(digits):
            try:
                found.append(function({"n": mpf(n), "x": mpf(x.numerator) / x.denominator, "N": mp.exp(log_N)}))
            except (Undefined, ZeroDivisionError):
                found.append(mp.nan)
            except OverflowError:
                return None
    rough, fine = found
    return (
        fine
        if mp.isnan(rough + fine) == mp.isnan(rough) == mp.isnan(fine) and not abs(rough - fine) > abs(fine) / 10**100
        else None
    )


def check_random_formulas(seed, rounds):
    rng, sizes, compared = random.Random(seed), [1, 7, 1000, 10**9, 2**59], 0
    for _ in range(rounds):
        text, function = expression(rng, rng.randint(1, 4))
        x, log_N = rng.choice([Fraction(0), Fraction(1, 50), Fraction(-3), Fraction(7, 3)]), rng.choice([3, 60, -40])
        try:
            formula = parse_formula(text)
        except InputError:
            continue
        values = {"x": x, "N": Logged(float(log_N))}
        together = formula.upper(ARRAYS, {**values, "n": np.array(sizes, dtype=float)}) + np.zeros(len(sizes))
        for n, in_array in zip(sizes, together, strict=True):
            true = settled(function, n, x, log_N)
            for found in () if true is None else (formula.upper(FLOATS, {**values, "n": n}), float(in_array)):
                note = f"{text} at n = {n}, x = {x}, ln N = {log_N}"
                if mp.isnan(true):
                    assert math.isnan(found), note
                elif not math.isnan(found):
                    compared += 1
                    slack = mpf("1e-90") if "binom" not in text else mpf("1e-20")
                    assert true - abs(true) / 10**100 <= found, note
                    assert found <= true + abs(true) / 10**10 + slack or abs(true) > sys.float_info.max, note
    return compared


def test_random_formulas_are_bounded_tightly_from_above():
    assert check_random_formulas(seed=3, rounds=150) > 800


Q = Fraction(1, 50)
VALUES = {"d": 520, "q": Q, "zero": 0, "N": Logged(1e12), "delta": Logged(-1e12), "M": 2**2174}
USUAL = {
    "sqrt(8/n * ln(4*((2*n)^d + 1)/delta))": lambda n: mp.sqrt(8 * (mp.log(4 * ((2 * n) ** 520 + 1)) + 10**12) / n),
    "sqrt(ln(N/delta)/(2*n))": lambda n: mp.sqrt(10**12 / n),
    "log10(M*n)": lambda n: mp.log10(2**2174 * n),
    "ln(min(2^(2*n), (2*e*n/d)^d))": lambda n: min(2 * n * mp.log(2), 520 * mp.log(2 * mp.e * n / 520)),
    "ln(binom(n + d, d)*pi^2/6)": lambda n: mp.log(mp.binomial(n + 520, 520) * mp.pi**2 / 6),
    "52/n + 0.2*exp(-ln(n/1e6)^2)": lambda n: 52 / n + mp.exp(-(mp.log(n / 10**6) ** 2)) / 5,
    "1 - exp(-d/n)": lambda n: -mp.expm1(-520 / n),
    "1 - delta^(1/n)": lambda n: -mp.expm1(-(10**12) / n),
    "1 - (1 - 1/n^2)^n": lambda n: -mp.expm1(n * mp.log1p(-1 / n**2)),
    "n*ln(1 + 1/n)": lambda n: n * mp.log1p(1 / n),
    "(2*n)^d * exp(-n/8)": lambda n: (2 * n) ** 520 * mp.exp(-n / 8),
    "ln(1 + n^n) - ln(2^n - n)": lambda n: mp.log(1 + n**n) - mp.log(2**n - n),
    "ln(max(N*n, 1e5000))": lambda n: 10**12 + mp.log(n),
    "2^n/n": lambda n: 2**n / n,
    "sqrt(2*zero/n) + 1/n": lambda n: 1 / n,
    "kl_inverse(q, 3/n)": lambda n: mpf(1) / 50 + oracle.kl_gap(mpf(1) / 50, 3 / n),
    "kl_inverse(zero, 3/n)": lambda n: -mp.expm1(-3 / n),
    "binomial_inverse(2, n, 3) - 2/n": lambda n: oracle.binomial_gap(2, n, 3),
}


@pytest.mark.parametrize("text", USUAL)
def test_usual_overflows_and_cancellations_are_tight(text):
    formula, sizes = parse_formula(text), [7, 10**5, 10**18]
    together = formula.upper(ARRAYS, {**VALUES, "n": np.array(sizes)})
    for n, in_array in zip(sizes, together, strict=True):
        true = USUAL[text](mpf(n))
        assert_tight(formula.upper(FLOATS, {**VALUES, "n": n}), true)
        assert_tight(float(in_array), true)
        with working_precision():
            ball = formula.upper(BALLS, {**VALUES, "n": n})
            assert float(abs(ball).log()) == pytest.approx(float(mp.log(abs(true))), rel=1e-11, abs=1e-11)


@pytest.mark.parametrize(
    ("text", "true"),
    {
        "sqrt(n + 1) - sqrt(n)": lambda n: mp.sqrt(n + 1) - mp.sqrt(n),
        "(n + 1e-70) - n": lambda n: mpf("1e-70"),
        "sqrt(n - 1e18)": lambda n: 0,
        "(-1)^(n - 1)": lambda n: -1,
        "n*pi - 3141592653589793238": lambda n: n * mp.pi - 3141592653589793238,
        "binom(n/1e6, 2) - n^2/2e12": lambda n: -n / (2 * 10**6),
        "binom(5, n)": lambda n: 0,
        "ln(2^(n^2))/n": lambda n: n * mp.log(2),
        "kl_inverse(1, 3) + binomial_inverse(n, n, 3)": lambda n: 2,
    }.items(),
)
def test_what_cancels_in_floats_is_still_tight(text, true):
    assert_tight(upper(text, n=10**18, q=Q), true(mpf(10**18)))


@pytest.mark.parametrize("q", [Q, 0.02, 1 - Fraction(1, 10**9)])
@pytest.mark.parametrize("n", [10, 10**18])
def test_an_inverse_is_safe_whether_it_is_added_or_subtracted(q, n):
    gap = oracle.kl_gap(mpf(Fraction(q).numerator) / Fraction(q).denominator, mpf(3) / n)
    for text, true in [("kl_inverse(q, 3/n) - q", gap), ("q - kl_inverse(q, 3/n)", -gap)]:
        assert true <= upper(text, q=q, n=n) <= true + gap / 10**10 + 2e-14 * q


def test_a_tower_of_powers_is_answered_at_once():
    assert not upper("2^2^2^n", n=10**18) < math.inf


def test_a_float_is_not_taken_as_exact():
    assert upper("x - 0.1", x=math.nextafter(0.1, 0)) >= 0


def test_a_float_is_not_taken_for_the_fraction_that_it_equals():
    formula = parse_formula("x - 1/2")
    assert formula.upper(FLOATS, {"x": Fraction(1, 2)}) == 0
    assert formula.upper(FLOATS, {"x": 0.5}) >= 2**-54  # any number up to that far above 1/2 rounds to it


@pytest.mark.parametrize(
    "text",
    [
        "sqrt(1 - n)", "ln(n - 2)", "min(1, ln(1 - n))", "max(ln(1 - n), 1)", "0*(1/(n - 2))", "(n - 2)^-1", "(-n)^0.5",
        "binom(n, -1)", "ln(binom(n, 3))", "kl_inverse(n, 1) - n", "binomial_inverse(3, n, 1)", "1/(sqrt(n)^2 - n)",
        "ln(1 - n)^0",
    ],
)  # fmt: skip
def test_a_formula_with_no_real_value_is_nan(text):
    formula = parse_formula(text)
    assert math.isnan(formula.upper(FLOATS, {"n": 2}))
    assert np.isnan(formula.upper(ARRAYS, {"n": np.array([2.0])})).all()
    with working_precision():
        assert not formula.upper(BALLS, {"n": 2}).is_finite()


def test_a_numpy_scalar_is_read_in_full():
    assert upper("x", x=np.float32(0.5)) == pytest.approx(0.5)
    assert upper("x - 1e18", x=np.int64(10**18 + 1)) == 1


def test_arrays_broadcast():
    values = {"n": np.array([[1.0], [4.0]]), "k": np.array([0, 1, 4]), "N": Logged(np.array([0.0, 0.0, 2000.0]))}
    found = parse_formula("sqrt(n - k) + ln(N)").upper(ARRAYS, values)
    assert found == pytest.approx(np.array([[1, 0, math.nan], [2, 3**0.5, 2000]]), nan_ok=True)


@pytest.mark.parametrize(
    ("text", "latex"),
    {
        "sqrt((log_N + t)/(2*n))": r"\sqrt{\frac{\ln N + \ln(1/\delta)}{2\,n}}",
        "8/n * ln(4/delta)": r"\frac{8}{n}\,\ln\left(\frac{4}{\delta}\right)",
        "(2*n)^d - (a - b) + c": r"(2\,n)^{d} - (a - b) + c",
        "log_N*d*2*(1/2)": r"(\ln N)\,d \cdot 2 \cdot \frac{1}{2}",
        "log2(n)^2 + log_N^2": r"(\log_{2}(n))^{2} + (\ln N)^{2}",
        "(-n)^2 * -x + -1": r"(-n)^{2}\,(-x) + (-1)",
        "-(a + b) - -_": r"-(a + b) - (-\mathrm{\_})",
        "min(input, .5, 60k)": r"\min(\mathrm{input}, 0.5, 60 \cdot 10^{3})",
        "(x^2)^3": r"(x^{2})^{3}",
        "binom(n, k)*pi": r"{n \choose k}\,\pi",
        "my_c*2.5e-3 + 5% + 1e6^n": r"\mathrm{my\_c} \cdot 2.5 \cdot 10^{-3} + 5\% + (10^{6})^{n}",
        "kl_inverse(q, c)": r"\mathrm{kl}^{+}(q, c)",
    }.items(),
)
def test_latex_has_only_the_brackets_that_it_needs(text, latex):
    assert parse_formula(text).latex == latex


def test_arrays_that_repeat_their_points_and_differ_in_shape_get_each_points_own_value():
    a, b = np.array([[1.0], [4.0], [1.0]]), np.array([9.0, 2.0, 9.0, 0.5])
    formula = parse_formula(f"sqrt(a) + min({'a, 7, ' * 40}b)")  # more arguments than numpy's functions take
    with np.errstate(all="ignore"):
        assert formula.upper(ARRAYS, {"a": a, "b": b}) == pytest.approx(np.sqrt(a) + np.minimum(a, b), rel=1e-13)
        assert formula.upper(ARRAYS, {"a": np.array(4.0), "b": 3}) == pytest.approx(5, rel=1e-13)
