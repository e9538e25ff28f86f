"""DataFrames and Series are matched by their labels. Plain arrays have none, and go by position."""

import re
import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from fairviz.cluster import checks
from fairviz.cluster.metrics import Geometry
from fairviz.errors import InputError

Names = tuple[Hashable, ...]

LATITUDE = r"\b(\w*latitud\w*|lats?|intptlat|breite|breitengrad)\b"
LONGITUDE = r"\b(\w*longitud\w*|lons?|lng|longs?|intptlong?|länge|l(ä|ae)ngengrad)\b"


def names_of(table: Any) -> Names | None:
    return tuple(table.columns) if hasattr(table, "columns") else None


def index_of(table: Any) -> Any:
    """The pandas index, or None. A list's `index` is a method."""
    return table.index if hasattr(table, "iloc") else None


@dataclass(frozen=True)
class Columns:
    """The columns of the points, to which every other table is matched.

    Tables are read latitude first. A plain array, going in or out, has the points' own order.
    """

    metric: str
    names: Names | None
    longitude_first: bool

    @classmethod
    def of(cls, points: ArrayLike, metric: str) -> Self:
        names = names_of(points)
        latitude = _latitude_column(names)
        if latitude is not None and metric in ("euclidean", "manhattan"):
            warnings.warn(
                f"The columns {_listed(names or ())} are measured as plain numbers. "
                'For distances on the Earth, pass metric="haversine".',
                stacklevel=3,
            )
        return cls(metric, names, metric == "haversine" and latitude == 1)

    def read(self, values: ArrayLike, name: str, points: np.ndarray | None = None) -> np.ndarray:
        """A checked table. `points`, already read, give its width and the region where it should lie."""
        table = checks.table(values, name)
        order = self._order(names_of(values), name)
        width = table.shape[1] if points is None else points.shape[1]
        if table.shape[1] != width:
            raise InputError(f"The {name} have {table.shape[1]} columns where {width} are expected.")
        if order is None and self.longitude_first:
            order = [1, 0]
            if points is not None and _nearer_as_it_stands(table, points):
                raise InputError(
                    f"The points have longitude first, but the {name} lie near them only if read latitude "
                    "first. Give them in the points' order, or as a DataFrame with the same column names."
                )
        if order is not None and order != sorted(order):
            table = checks.numbers(table[:, order], name)
        checks.measurable(table, name, self.metric)
        return table

    def as_given(self, coordinates: np.ndarray) -> np.ndarray:
        """Coordinates that were read, back in the points' own order."""
        return coordinates[:, ::-1].copy() if self.longitude_first else coordinates

    def _order(self, names: Names | None, name: str) -> list[int] | None:
        """Which of a table's columns to read in turn; None if its names do not say."""
        if names is None:
            return None
        if self.metric == "haversine":
            if tuple(map(_words, names)) == ("x", "y"):
                raise InputError(
                    f"The {name} have the columns {_listed(names)}, which leave open which is the latitude. "
                    "Name them lat and lon."
                )
            if (latitude := _latitude_column(names)) is not None:
                return [latitude, 1 - latitude]
        if self.names is None:
            return None
        if names == self.names:
            return list(range(len(names)))
        at = {each: position for position, each in enumerate(names)}
        if len(at) == len(names) == len(self.names) and at.keys() == set(self.names):
            return [at[each] for each in self.names]
        if _only_numbered(names) or _only_numbered(self.names):
            return None
        raise InputError(
            f"The {name} have the columns {_listed(names)}, but {_listed(self.names)} are expected. "
            "Give them the same names, in any order."
        )


def weights(values: Any, points: ArrayLike, count: int) -> np.ndarray:
    """Checked weights, in the order of the points' index if both have one."""
    array, ours, theirs = checks.weights(values, count), index_of(points), index_of(values)
    if ours is None or theirs is None or ours.equals(theirs):
        return array
    if ours.is_unique and theirs.is_unique and (order := theirs.get_indexer(ours)).min() >= 0:
        return checks.numbers(array[order], "weights")
    if _only_numbered(ours) or _only_numbered(theirs):
        return array
    raise InputError(
        "The index of the weights does not match that of the points one to one. Give them the same labels "
        "or, if the rows are in the same order, pass the weights' .to_numpy()."
    )


def sites(values: Any, name: str, count: int, labels: Any, costs: bool) -> np.ndarray:
    """Candidates by number or, given as text or as a pandas Index, by their `labels`.

    The columns of `costs` are often whole-number IDs, so there a number may be meant as a label too.
    """
    given = np.atleast_1d(np.asarray(values, object))
    by_label = hasattr(values, "get_indexer") or any(isinstance(each, str) for each in given)
    listed = given.ndim == 1 and not any(isinstance(each, bool | np.bool_) for each in given)
    if labels is None or not listed or not (by_label or costs) or _only_numbered(labels):
        return checks.rows(values, name, count)
    at: dict[Hashable, list[int]] = {each: [] for each in given}
    for position, label in enumerate(labels):
        if label in at:
            at[label].append(position)
    if unknown := [each for each, found in at.items() if len(found) != 1]:
        if not by_label:
            return checks.rows(values, name, count)
        raise InputError(
            f"The {name} name {_listed(unknown)}, but each must be the label of exactly one candidate: "
            f"{_listed(labels)}."
        )
    rows = [at[each][0] for each in given]
    if not by_label and set(rows) != set(given) and set(given) <= set(range(count)):
        raise InputError(
            f"The {name} {_listed(given)} could be the labels of the costs' columns or their numbers from 0. "
            "For labels, pass them as a pandas Index. For numbers, pass the costs' .to_numpy()."
        )
    return np.array(rows, np.intp)


def _only_numbered(labels: Iterable[Hashable]) -> bool:
    """Whether these are the 0, 1, 2 that pandas gives to what has no labels."""
    return all(isinstance(label, int | np.integer) and label == at for at, label in enumerate(labels))


def _words(name: Hashable) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower()))


def _latitude_column(names: Names | None) -> int | None:
    """Of two columns, the one that their names mark as the latitude."""
    if names is None or len(names) != 2:
        return None
    first, second = (
        bool(re.search(LATITUDE, words)) - bool(re.search(LONGITUDE, words)) for words in map(_words, names)
    )
    return None if first == second else int(second > first)


def _nearer_as_it_stands(table: np.ndarray, points: np.ndarray) -> bool:
    """Whether rows meant as longitude, latitude lie far nearer to the points as latitude, longitude."""
    few, geometry = table[:: 1 + len(table) // 16], Geometry.around("haversine")
    if not np.isfinite(few).all():
        return False
    among = geometry.embed(points)
    standing, turned = (
        np.median([geometry.between(row[None], among).min() for row in geometry.embed(rows)])
        for rows in (few, few[:, ::-1])
    )
    return bool(10 * standing < turned)


def _listed(names: Iterable[Hashable]) -> str:
    first = [repr(each) if isinstance(each, str) else str(each) for each in list(names)[:9]]
    return ", ".join(first[:8] + ["..."] * (len(first) > 8))
