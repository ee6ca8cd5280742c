"""Reading an option's value, whether it was typed, stands in a batch or was passed in Python."""

import os
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from pacbound.bounds.common.option import Option, Range, Takes
from pacbound.errors import InputError, quoted, suggestion
from pacbound.exact import Exact, Huge, Logged, is_whole, log_of, rational
from pacbound.expressions import parse_bits, parse_number, split_commas
from pacbound.numerics.floats import FLOATS

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Numbers: TypeAlias = "ArrayLike | Fraction | Decimal"  # or a text, such as "2^100" or "5%"

TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
KEPT_BITS = 80  # of an integer that is too long to print. That is more than a float holds
WHOLE_OR_SHARE = re.compile(r"[0-9]{1,19}|0\.([0-9]{0,30}[1-9])")
THOUSANDS_BY_DOTS = re.compile(r"[1-9][0-9]{0,2}(\.[0-9]{3})+")
DASHED_RANGE = re.compile(r"[0-9.]+[kM]?[-:][0-9.e]+[kM]?")


class Reading(NamedTuple):
    """A value that has been read and checked."""

    typed: Any  # for the answer's `inputs`
    exact: Any  # a number exactly; anything else as `value`
    value: Any  # what a theorem gets on floats or arrays

    @property
    def plain(self) -> Any:
        """A number's value, or its logarithm if that is what a theorem gets."""
        return self.value.log if isinstance(self.value, Logged) else self.value


def read(option: Option, given: Any) -> Reading | None:
    """None if the value means that the option was not given."""
    if option.range:
        return read_number(option, given)
    match option.takes:
        case Takes.FLAG | Takes.SWITCH:
            truth = TRUTH.get(str(given).strip().lower())
            if truth is None:
                raise InputError(f"{option.flag} {quoted(given)}: give true or false.")
            return Reading(truth, truth, truth) if truth or option.takes is Takes.SWITCH else None
        case Takes.TEXTS:
            if isinstance(given, Mapping):
                given = [f"{name}={value}" for name, value in given.items()]
            texts = tuple(map(str, given if isinstance(given, list | tuple) else [given]))
            return Reading(list(texts) if len(texts) > 1 else texts[0], texts, texts) if texts else None
        case Takes.CLASS:
            from pacbound.classes import parse_class

            text = as_text(given) if isinstance(given, int) else str(given)
            return Reading(text, parse_class(text), parse_class(text))
        case Takes.FILE:
            from pacbound.files.source import Source

            given = os.fspath(given) if isinstance(given, os.PathLike) else given
            source = given if isinstance(given, Source) else Source(option.flag, given)
            return Reading("-" if source.in_memory else source.given, source, source)
    text = choose(option.flag, str(given), option.choices) if option.choices else str(given)
    return Reading(text, text, text)


def choose(flag: str, text: str, choices: Iterable[str]) -> str:
    """The choice that the text names, whatever its case, and with - or _."""
    if text in choices:
        return text
    known = {choice.lower().replace("_", "-"): choice for choice in choices}
    if found := known.get(text.strip().lower().replace("_", "-")):
        return found
    raise InputError(f"{flag} {quoted(text)} is not known here. {suggestion(text, known.values())}")


def read_number(option: Option, given: Any, copy: bool = True) -> Reading:
    """One number, exactly, or an array of them."""
    if isinstance(given, str):
        return Reading(given, given, given) if given in option.words else _from_text(option, given)
    if getattr(given, "ndim", None) == 0:
        given = given.item()
    if isinstance(given, int | float | Fraction | Decimal) and not isinstance(given, bool):
        text = as_text(given)
        reading = _from_text(option, text)
        fits_json = isinstance(given, int | float) and len(text) < 20  # a longer one is echoed as its text
        return reading._replace(typed=given) if fits_json else reading
    if hasattr(given, "__len__") and not isinstance(given, dict | bytes | set):
        from pacbound.bounds.common.arrays import read_array

        typed, exact, plain = read_array(option, given, lambda x: read_number(option, x), copy)
        return Reading(typed, exact, wrapped(option, plain))
    raise InputError(f"{option.flag} {quoted(given)} is not a number.")


def wrapped(option: Option, plain: Any) -> Any:
    """The reverse of `Reading.plain`."""
    return Logged(plain) if option.range and option.range.logged else plain


def as_text(number: int | float | Fraction | Decimal) -> str:
    """A float counts as its shortest decimal. An integer too long to print is rounded up."""
    if isinstance(number, Fraction):  # a long denominator comes as b*2^k, and a/(b*2^k) is a/b/2^k
        return f"{as_text(number.numerator)}/{as_text(number.denominator).replace('*', '/')}".removesuffix("/1")
    if isinstance(number, int) and (dropped := number.bit_length() - KEPT_BITS) > 1000:
        leading = -(-number >> dropped)  # the quotient by 2^dropped, rounded up
        return f"{leading}*2^{dropped}"
    return str(number)


@lru_cache(maxsize=4096)
def _from_text(option: Option, text: str) -> Reading:
    allowed = option.range
    assert allowed
    try:
        number = _parsed(option, allowed, text)
    except InputError as error:
        raise InputError(f"{option.flag} {quoted(text)}: {error}. {option.otherwise}".strip()) from None
    if allowed.any_sign_or_size:
        fits_a_float = not isinstance(number, Huge) and (not number or 1e-300 < max(number, -number) < 1e300)
        return Reading(text, number, float(rational(number)) if fits_a_float else number)
    if reading := _in_range(option, allowed, text, number):
        return reading
    may_be_percent = not (allowed.whole or isinstance(number, Huge)) and 2 <= rational(number) <= 100
    is_percent = may_be_percent and _in_range(option, allowed, text, Fraction(rational(number), 100))
    meant = f"Did you mean {text}%?" if is_percent else option.otherwise
    raise InputError(f"{option.flag} {quoted(text)} is out of range: give {allowed.text}. {meant}".strip())


def _parsed(option: Option, allowed: Range, text: str) -> Exact:
    if usual := WHOLE_OR_SHARE.fullmatch(text):  # made quick, for sweeps and batches
        return Fraction(int(usual[1]), 10 ** len(usual[1])) if usual[1] else int(text)
    first, *others = split_commas(option.flag, text.strip(), allowed.whole)
    if others or ".." in first:
        raise InputError("one number is needed here; for several in Python, pass a list or an array")
    if allowed.whole and THOUSANDS_BY_DOTS.fullmatch(first):
        raise InputError(f"a dot is a decimal point here; for thousands, write {first.replace('.', '')}")
    if DASHED_RANGE.fullmatch(first):
        raise InputError(f"it is not a number; for a range, write {re.sub('[-:]', '..', first)}")
    if allowed.per_bit and (bits := parse_bits(first)) is not None:
        return rational(bits) * allowed.per_bit
    return parse_number(first)


def _in_range(option: Option, allowed: Range, text: str, x: Exact) -> Reading | None:
    """The number with what a theorem gets for it. None if it is out of range."""
    if allowed.whole and not is_whole(x):
        return None
    if allowed.complement:
        if isinstance(x, Huge):
            return None
        x = 1 - x
    low, high = option.ends
    if allowed.logged:
        log: Any = log_of(FLOATS, x) if isinstance(x, Huge) or x > 0 else None
        return Reading(text, x, Logged(log)) if log is not None and low <= log <= high else None
    if isinstance(x, Huge):
        return None
    top, bottom = x.as_integer_ratio()
    is_well_inside = 0 < top < 1e300 and low < top / bottom < high  # comparing fractions is slow
    if not (is_well_inside or allowed.low <= x <= allowed.high):
        return None
    return Reading(text, x, x if allowed.whole else top / bottom)  # integers keep n − k exact
