"""The incomplete beta function, as a ratio to its leading factor so that it never underflows.

I_x(a, b) = xᵃ yᵇ / B(a, b) × beta_ratio(a, b, x, y, lead), where y = 1 − x and lead = ay − bx.

The caller supplies `y` and `lead`, because only it can compute them without cancellation.
"""

from pacbound.numerics.machine import Machine, Num

DEPTH = 37.0  # the integrand is cut off where it has fallen by this many nats

# The nodes and weights of the 24-point Gauss–Legendre rule on [0, 1], which is symmetric about ½.
_LOWER_HALF = (
    (0.00240639000148932, 0.0061706148999936),
    (0.012635722014345251, 0.014265694314466832),
    (0.030862723998633622, 0.022138719408709904),
    (0.056792236497799485, 0.02964929245771839),
    (0.08999900701304854, 0.03667324070554015),
    (0.12993790421072282, 0.04309508076597664),
    (0.17595317403151223, 0.04880932605205694),
    (0.22728926430558022, 0.05372213505798282),
    (0.2831032461869774, 0.0577528340268628),
    (0.3424786601519183, 0.060835236463901696),
    (0.40444056626319186, 0.06291872817341415),
    (0.4679715535686972, 0.06396909767337608),
)
LEGENDRE_RULE = [(node, weight) for v, weight in _LOWER_HALF for node in (v, 1 - v)]


def beta_ratio(m: Machine, a: Num, b: Num, x: Num, y: Num, lead: Num) -> Num:
    """By a continued fraction if a or b is small, and otherwise by Gauss–Legendre quadrature.

    It is accurate to about 1e-14 on the side of the mode where lead + y − x ≥ 0. The caller chooses the tail for
    which that holds, and adds an allowance for the error.
    """
    return m.select(m.min(a, b) < 40, _continued_fraction, _quadrature, a, b, x, y, lead)


def _continued_fraction(m: Machine, a: Num, b: Num, x: Num, y: Num, lead: Num) -> Num:
    """The fraction of DiDonato and Morris (1992), summed by Steed's method."""
    total = a * (lead + 1) / (a + 1)
    change = -1.0
    inverse = 0.0
    for j in map(float, range(1, 300)):  # arithmetic is quicker where it does not mix integers with floats
        odd = a + (2.0 * j - 1.0)
        shared = j * (b - j) * x / odd
        top = (a + (j - 1.0)) / odd * ((a + b + (j - 1.0)) * x) * shared
        bottom = j + shared + (a + j) * (lead + 1.0 + j * (1.0 + y)) / (odd + 2.0)
        previous = inverse
        inverse = 1.0 / (bottom + top * inverse)
        change = top * inverse * (-previous * change if j > 1 else 1.0)
        total = total + change
        if j % 2 == 0 and not m.any(abs(change) > 1e-16 * total):
            break
    return 1 / total


def _quadrature(m: Machine, a: Num, b: Num, x: Num, y: Num, lead: Num) -> Num:
    """The integral over v ≥ 0 of (1 − yv)^(a−1) (1 + xv)^(b−1), which is smooth and log-concave."""
    a = a - 1
    b = b - 1
    slope = lead + x - y
    curve = a * y * y + b * x * x
    end = 2 * DEPTH / (slope + m.sqrt(slope * slope + 2 * DEPTH * curve))
    return m.select(m.min(a, b) < 1e4, _sum_directly, _sum_centred, a, b, x, y, slope, end)


def _sum_directly(m: Machine, a: Num, b: Num, x: Num, y: Num, slope: Num, end: Num) -> Num:
    """The quadrature for moderate a and b. One Newton step moves `end` to where the integrand has fallen by DEPTH."""
    end = end / m.max(1.0, y * end / 0.75)
    height = a * m.log1p(-y * end) + b * m.log1p(x * end)
    end = end + (height + DEPTH) / (a * y / (1 - y * end) - b * x / (1 + x * end))  # a Newton step
    down = -m.min(y * end, 1.0)
    up = x * end
    log1p = m.log1p
    exp = m.exp
    return end * sum([weight * exp(a * log1p(down * v) + b * log1p(up * v)) for v, weight in LEGENDRE_RULE])


def _sum_centred(m: Machine, a: Num, b: Num, x: Num, y: Num, slope: Num, end: Num) -> Num:
    """For large a and b the two linear terms nearly cancel, so the exponent is summed as a Taylor series."""
    left = y * end
    right = -x * end
    a = a * left
    b = b * right
    terms = [-slope * end]
    for power in range(2, 12):
        a = a * left
        b = b * right
        terms.append((a + b) / -power)
    total = 0.0
    for v, weight in LEGENDRE_RULE:
        exponent = 0.0
        for term in reversed(terms):
            exponent += term
            exponent *= v
        total += weight * m.exp(exponent)
    return end * total
