"""A numeric option given as an array, a list or a pandas column."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from pacbound.bounds.common.option import Option
from pacbound.errors import InputError, RefusalError, flag, joined

MAX_ELEMENTS = 10**8
PARTS = 1e15  # a share of up to 15 places is a whole number of such parts, and so has an exact complement
Reader = Callable[[Any], Any]  # gives the reading of one number
Arrays = tuple[Any, Any, Any]  # as typed, exact, and as floats: of logarithms, if the range is logged


def index_text(position: int, shape: tuple[int, ...]) -> str:
    index = tuple(int(i) for i in np.unravel_index(position, shape))
    return f"At index {index[0] if len(index) == 1 else index}"


def common_shape(arrays: Mapping[str, Any]) -> tuple[int, ...]:
    shapes = joined((f"{flag(name)} {x.shape}" for name, x in arrays.items()), "and")
    try:
        shape = np.broadcast_shapes(*(x.shape for x in arrays.values()))
    except ValueError:
        raise InputError(f"The shapes of {shapes} do not broadcast together. Make their lengths match.") from None
    if math.prod(shape) > MAX_ELEMENTS:
        raise InputError(f"{shapes} make {math.prod(shape):,} results, and the limit is 1e8. Ask in parts.")
    return shape


def read_array(option: Option, given: Any, read_one: Reader, copy: bool) -> Arrays:
    flag, allowed = option.flag, option.range
    assert allowed
    try:
        array = np.asarray(np.ma.filled(given.astype(float), np.nan) if np.ma.is_masked(given) else given)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"{flag} is not an array of numbers ({error}).") from None
    if not 0 < array.size <= MAX_ELEMENTS:
        raise InputError(f"{flag} has {array.size:,} elements. Give from 1 to 1e8.")
    if array.dtype.kind not in "iuf" or (allowed.logged and allowed.complement):
        return _one_by_one(flag, np.asarray(given, dtype=object), read_one)
    exact = array.astype(float, copy=copy)
    with np.errstate(all="ignore"):
        value = np.log(exact) if allowed.logged else exact
    low, high = option.ends
    whole = allowed.whole and array.dtype.kind == "f"
    if not (value.min() >= low and value.max() <= high) or (whole and (exact != np.rint(exact)).any()):
        valid = (value >= low) & (value <= high) & ((exact == np.rint(exact)) | (not whole))
        where, first = index_text(int(valid.argmin()), array.shape), array.flat[valid.argmin()]
        raise RefusalError(f"{where}: {flag} {first} is out of range: give {allowed.text}.", valid=valid)
    if allowed.complement:
        whole_parts = np.rint(exact * PARTS)
        value = _mended((PARTS - whole_parts) / PARTS, exact, whole_parts / PARTS != exact, read_one)
        return exact, value, value
    if allowed.logged and not allowed.whole:
        value = _mended(value, exact, exact > 0.9, read_one)
    return exact, exact, value


def _mended(value: Any, given: Any, inexact: Any, read_one: Reader) -> Any:
    """A float stands for its shortest decimal. The difference shows in 1 − x, and near 1 in ln x."""
    distinct, places = np.unique(given[inexact], return_inverse=True)
    value[inexact] = np.array([read_one(x).plain for x in distinct.tolist()])[places]
    return value


def _one_by_one(flag: str, array: Any, read_one: Reader) -> Arrays:
    """Texts, fractions and huge integers are read exactly, as they are on their own."""
    typed, exact, value = np.empty(array.size, object), np.empty(array.size, object), np.empty(array.size)
    for position, element in enumerate(array.flat):
        try:
            reading = None if hasattr(element, "__len__") and not isinstance(element, str) else read_one(element)
            if reading is None or not (isinstance(reading.plain, int | float) and abs(reading.plain) < 1e300):
                raise InputError(f"{flag} needs a number there, that a float can hold.")
            typed[position], exact[position], value[position] = reading.typed, reading.exact, reading.plain
        except InputError as error:
            raise InputError(f"{index_text(position, array.shape)}: {error}") from None
    return typed.reshape(array.shape), exact.reshape(array.shape), value.reshape(array.shape)
