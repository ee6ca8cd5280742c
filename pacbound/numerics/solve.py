"""The one root finder: where does a monotone guarantee stop holding?"""

import math
from collections.abc import Callable

from pacbound.numerics.machine import TINY, Machine, Num

FAILS = 1e30  # the excess at a point outside the domain


def boundary(
    m: Machine,
    excess: Callable[[Num], Num],
    good: Num,
    bad: Num,
    whole: bool = False,
    tolerance: float = 1e-12,
    guess: Num = None,
) -> tuple[Num, Num]:
    """The point nearest `bad` at which `excess` ≤ 0, and whether there is one. Both ends are ≥ 0.

    The point returned is one at which `excess` was evaluated and found ≤ 0, never an interpolation.
    This is Chandrupatla's method in ln x, shifted if the range reaches below 1. It interpolates where the
    last three points look smooth and bisects otherwise, so steps and plateaus cost time but not correctness.
    A `guess` is a point between the ends that probably just fails. If it does, `bad` need not be looked at.
    """
    where = m.where
    offset = 1 - m.min(m.min(good, bad), 1.0)
    # The root stays between a, the latest probe, and b. c is the point last dropped, and fa, fb, fc are their excesses.
    a = good
    fa = excess(good)
    found = fa <= 0
    b = bad if guess is None else guess
    fb = excess(b)
    if guess is not None and m.any(holds := fb <= 0):
        a, fa, b = where(holds & found, b, a), where(holds & found, fb, fa), where(holds, bad, b)
        fb = excess(b)
    settled = (fa > 0) | (fb <= 0)
    a = where(fb <= 0, b, a)
    share = where(fb < FAILS, fa / where(settled, 1.0, fa - fb), 0.5)
    c = a
    fc = fa
    for step in range(400):
        low = m.min(a, b)
        high = m.max(a, b)
        least = m.max(tolerance * low, 1.0 if whole else 1e-40)
        settled = settled | (high - low < 2 * least)
        if m.all(settled):
            break
        if step:
            share = _next_share(m, _distance(m, a, b, offset) / _distance(m, c, b, offset), fa, fb, fc)
        start = offset + low
        x = low + start * m.expm1(where(a < b, share, 1 - share) * m.log1p((high - low) / start))
        x = m.min(m.max(x, low + least), high - least)
        x = where(settled, a, m.ceil(x - 0.5) if whole else x)
        fx = where(settled, fa, excess(x))
        same = (fx <= 0) == (fa <= 0)
        c = where(same, a, b)
        fc = where(same, fa, fb)
        b = where(same, b, a)
        fb = where(same, fb, fa)
        a = x
        fa = fx
    return where(fa <= 0, a, b), found


def _distance(m: Machine, x: Num, y: Num, offset: Num) -> Num:
    """The distance from x to y, on the logarithmic scale of the search."""
    return m.log1p(abs(x - y) / (offset + m.min(x, y))) + TINY


def _next_share(m: Machine, place: Num, fa: Num, fb: Num, fc: Num) -> Num:
    """How far from a to b to probe: by inverse quadratic interpolation where that is safe, else halfway."""
    level = (fa - fb) / (fc - fb)
    smooth = (level * level < place) & ((1 - level) * (1 - level) < 1 - place)
    beyond = m.where(smooth, fc - fa, 1.0)
    guess = fa / (fb - fa) * fc / (fb - fc) + (1 - 1 / place) * fa / beyond * fb / (fc - fb)
    return m.where(smooth, guess, 0.5)


def first_failure(
    m: Machine, excess: Callable[[Num], Num], start: Num, end: Num, stride: float, whole: bool
) -> tuple[Num, Num]:
    """For a guarantee that need not be monotone: walk from `start` to `end`, and bracket where it first stops holding.

    It returns the last point that held and the first that failed. Only the points visited are checked.
    A step is at most a ratio of `stride`, or six of those outside 0.01 to 1e9. Where the guarantee barely holds,
    the step in ln x is only |excess|: a bound that changes no faster than x cannot fail within that distance.
    So that a long flat stretch takes few steps, the shortest step grows each time that it is used.
    A walk upward may begin where the guarantee fails, as a formula in d does at d = 0. A walk downward may not.
    """
    x = start
    good = start
    bad = end
    shortest = 1e-3
    height = excess(start)
    seeking = (height > 0) & (start < end)  # no point has held yet
    walking = seeking | (height <= 0)
    while m.any(walking):
        widest = math.log(stride) * m.where((x < 0.01) | (x > 1e9), 6, 1)
        ratio = m.exp(m.min(m.max(abs(height), shortest), widest))
        shortest = m.where(abs(height) < shortest, m.min(1.15 * shortest, 0.1), shortest)
        if end < start:
            x = m.max(m.floor(x / ratio), end)
        else:
            x = m.min(m.max(m.ceil(x * ratio), 1.0) if whole else m.max(x * ratio, 1e-9), end)
        x = m.where(walking, x, end)  # those that have stopped all wait at one point, which a formula remembers
        height = excess(x)
        seeking = seeking & (height > 0)
        stopped = m.where(seeking, False, walking & (height > 0))
        good = m.where(walking & (height <= 0), x, good)
        bad = m.where(stopped, x, bad)
        walking = m.where(stopped, False, walking & (x != end))
    return good, bad
