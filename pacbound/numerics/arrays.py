"""The back end for many questions at once, on numpy arrays."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from pacbound.numerics.floats import Floats, exact_count
from pacbound.numerics.machine import Num

SHORT = 2048  # elements
CHUNK = 12_000  # elements at a time: a kernel's temporaries then stay in the processor's cache


class Arrays(Floats):
    """The functions of `real.Math` on arrays.

    An element outside a formula's domain may turn to NaN. The caller masks it, and silences numpy's warnings.
    """

    sqrt: Any = np.sqrt
    log1p: Any = np.log1p
    exp: Any = np.exp
    expm1: Any = np.expm1
    ceil: Any = np.ceil
    floor: Any = np.floor
    min: Any = np.minimum
    max: Any = np.maximum
    where: Any = staticmethod(np.where)

    def log(self, x: Num) -> Num:
        return np.log(float(x) if isinstance(x, int) else x)  # a class's size may not fit in 64 bits

    def lgamma(self, x: Num) -> Num:
        """Loading scipy takes as long as a million calls of `math.lgamma`, so a short array does without it."""
        values = np.asarray(x * 1.0)
        if values.size <= SHORT and ((values > 0) & (values < 1e300)).all():  # elsewhere `math` raises
            return np.reshape([math.lgamma(value) for value in values.ravel().tolist()], values.shape)[()]
        from scipy.special import gammaln

        return gammaln(values)

    def erfc(self, x: Num) -> Num:
        from scipy.special import erfc

        return erfc(x)

    def any(self, condition: Num) -> bool:
        return bool(np.count_nonzero(condition))

    def all(self, condition: Num) -> bool:
        return bool(np.count_nonzero(condition) == np.size(condition))

    def select(self, condition: Num, yes: Callable[..., Num], no: Callable[..., Num], /, *arguments: Num) -> Num:
        """Run each branch on only the elements that take it."""
        taken = np.count_nonzero(condition)
        if taken in (0, np.size(condition)):
            return (yes if taken else no)(self, *arguments)
        result = np.empty(np.shape(condition))
        for branch, places in ((yes, np.flatnonzero(condition)), (no, np.flatnonzero(~condition))):
            result[places] = branch(self, *[x[places] if np.ndim(x) else x for x in arguments])
        return result

    def each(self, function: Callable[..., Num], *arguments: Num) -> Num:
        """Apply a function of plain floats to each element."""
        return np.asarray(np.frompyfunc(function, len(arguments), 1)(*arguments), dtype=float)

    def count(self, emp: Any, n: Any, loss_range: Any, mirrored: bool) -> Num:
        """⌈qn⌉, or ⌈(1−q)n⌉ if mirrored.

        Floats decide, except where qn is so near a whole number that rounding could tip it. There each input is taken
        as its shortest decimal, and the count is worked out exactly.
        """
        given = np.broadcast_arrays(*map(np.asarray, (emp, n, loss_range)))
        emp, n, span = (x.astype(float).reshape(-1) for x in given)
        product = emp * n / span
        counts = n - np.floor(product) if mirrored else np.ceil(product)
        for i in np.flatnonzero(abs(product - np.rint(product)) <= 1e-15 * product):
            typed_emp, typed_n, typed_span = (Fraction(str(x.flat[i])) for x in given)
            counts[i] = exact_count(typed_emp, typed_n, typed_span, mirrored)
        return counts.reshape(given[0].shape)


ARRAYS = Arrays()


def chunks(
    arrays: Mapping[Any, Any], shape: tuple[int, ...], size: int = CHUNK
) -> Iterator[tuple[slice, dict[Any, Any]]]:
    """Pieces of the arrays, broadcast to one shape and flattened, each with its place in the whole."""
    flat = {name: x.reshape(-1) if x.shape == shape else np.broadcast_to(x, shape).flat for name, x in arrays.items()}
    for start in range(0, int(np.prod(shape)), size):
        place = slice(start, start + size)
        yield place, {name: x[place] for name, x in flat.items()}


def distinct_points(arrays: Sequence[Any]) -> tuple[list[list[Any]], Any]:
    """The different combinations of the arrays' elements, as a list for each array; and each element's place there."""
    columns = np.broadcast_arrays(*arrays)
    places: Any = 0
    for column in columns:
        codes = np.unique(column, return_inverse=True)[1]
        _, first, places = np.unique(places * column.size + codes, return_index=True, return_inverse=True)
    return [column.flat[first].tolist() for column in columns], places.reshape(columns[0].shape)
