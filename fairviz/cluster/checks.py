"""Checks of a caller's arrays and numbers. Each message names the row at fault and says what to do."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fairviz.errors import InputError


def numbers(values: ArrayLike, name: str) -> np.ndarray:
    """A private, read-only float copy."""
    try:
        given = np.asarray(values)
        if given.dtype.kind == "c":
            raise TypeError("complex numbers have no order")
        array = np.array(given, dtype=np.float64, order="C")
        if isinstance(values, np.ma.MaskedArray):  # what it hides is missing
            array[np.ma.getmaskarray(values)] = np.nan
    except (TypeError, ValueError) as error:
        raise InputError(f"The {name} must be a dense array of numbers: {error}") from None
    array += 0.0  # -0.0 and 0.0 are one place
    array.flags.writeable = False
    return array


def refuse_rows(bad: np.ndarray, name: str, fault: str) -> None:
    if bad.any():
        raise InputError(f"Row {np.argwhere(bad)[0, 0]} of the {name} (counting from 0) {fault}.")


def table(values: ArrayLike, name: str) -> np.ndarray:
    array = numbers(values, name)
    if array.size == 0:
        raise InputError(f"The {name} are empty: at least one row and one column are needed.")
    if array.ndim != 2:
        raise InputError(f"The {name} must be a table with a row for each, not of shape {array.shape}.")
    return array


def measurable(array: np.ndarray, name: str, metric: str) -> None:
    """Refuse what cannot be coordinates or, for the metric "precomputed", travel costs."""
    if metric == "precomputed":
        refuse_rows(~(array >= 0), name, "has a negative or NaN cost; write an unreachable pair as infinity")
        return
    refuse_rows(~np.isfinite(array), name, "has a missing (NaN) or infinite coordinate")
    if metric == "haversine":
        if array.shape[1] != 2:
            raise InputError(f"Great-circle distance needs the {name} as two columns: latitude, longitude.")
        refuse_rows(
            np.abs(array[:, 0]) > 90,
            name,
            "has a latitude beyond 90 degrees; latitude comes first unless the columns are named lon, lat",
        )
        refuse_rows((array[:, 1] < -180) | (array[:, 1] > 360), name, "has a longitude outside -180 to 360")


def weights(values: ArrayLike | None, count: int) -> np.ndarray:
    array = numbers(np.ones(count) if values is None else values, "weights")
    if array.shape != (count,):
        raise InputError(f"There are {count:,} points but the weights have shape {array.shape}.")
    refuse_rows(~np.isfinite(array), "weights", "is missing (NaN) or infinite")
    refuse_rows(array < 0, "weights", "is negative")
    if not array.any():
        raise InputError("Every weight is zero, so there is nobody to serve.")
    return array


def rows(values: ArrayLike, name: str, count: int) -> np.ndarray:
    """Row numbers of the candidates."""
    array = np.atleast_1d(numbers(values, name))
    if array.ndim != 1 or np.asarray(values).dtype == bool or (array != np.round(array)).any():
        raise InputError(f"The {name} must be a list of candidate numbers, such as [0, 3].")
    outside = array[(array < 0) | (array >= count)]
    if outside.size:
        raise InputError(f"The {name} name candidate {outside[0]:.0f}, but they run from 0 to {count - 1}.")
    return array.astype(np.intp)


def no_mask(rows: np.ndarray, name: str, count: int) -> np.ndarray:
    """Refuse a list of only 0 and 1, with repeats: it is a flag for each candidate, not row numbers."""
    if (rows <= 1).all() and (rows.size > 2 or len(set(rows)) < rows.size == count):
        raise InputError(
            f"The {name} look like a mask of 0 and 1, but must be a list of candidate numbers, such as "
            "[0, 3]. np.flatnonzero(mask) gives them."
        )
    return rows


def count(value: Any, name: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def factor(value: Any, name: str) -> float:
    if not isinstance(value, Real) or not 1 <= float(value) < np.inf:
        raise InputError(f"{name} must be a finite number of at least 1, not {value!r}.")
    return float(value)
