"""Coordinates: two columns of degrees, both in one cell, or plain numbers in any number of columns."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data import cells, limits, roles
from fairviz.data.features import read_lists
from fairviz.data.sieve import Sieve
from fairviz.data.table import Table
from fairviz.errors import InputError

NUMBER = r"[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
WKT = rf"(?i)^(?:SRID=\d+;)?POINT\s*Z?\s*\(\s*(?P<a>{NUMBER})\s+(?P<b>{NUMBER})(?:\s+{NUMBER})?\s*\)$"
PAIR = rf"(?:^|\()\s*(?P<a>{NUMBER})\s*[,;]\s*(?P<b>{NUMBER})\s*\)?$"


def cell_pattern(table: Table, column: str) -> str | None:
    """The pattern of a column that holds both coordinates in each cell."""
    if table.profile(column).kind != "text":
        return None
    text = cells.texts(table.sample[column]).drop_null()
    fits = (each for each in (WKT, PAIR) if pc.mean(pc.match_substring_regex(text, each)).as_py() > 0.5)
    return next(fits, None)


def propose_columns(table: Table) -> tuple[tuple[str, ...], str]:
    """The columns that place each row, and the metric that suits them. No columns if nothing does."""

    def pair(first: str, second: str) -> tuple[str, ...]:
        options = [sorted(roles.named(table, role, "number"), key=len) for role in (first, second)]
        found = tuple(each[0] for each in options if each)
        return found if len(set(found)) == 2 else ()

    if degrees := pair("latitude", "longitude"):
        return degrees, "haversine"
    for column in table.columns:
        if cell_pattern(table, column):
            return (column,), metric_for(table, (column,))
    for role in ("latitude", "longitude"):  # named as degrees, so say what is wrong with them
        if (half := roles.named(table, role, "number", "text", "empty")) and len(
            roles.words(half[0]).split()
        ) == 1:
            both = [roles.named(table, each, "number", "text", "empty") for each in ("latitude", "longitude")]
            return ((both[0][0], both[1][0]), "haversine") if all(both) else ((), "euclidean")
    if plane := pair("x", "y"):
        return plane + tuple(name for name in table.columns if name.lower() == "z"), "euclidean"
    free = [name for name in table.columns if not roles.is_bookkeeping(table, name)]
    if lists := [name for name in free if table.profile(name).kind == "list"]:
        return (lists[0],), "euclidean"
    numeric = [name for name in free if table.profile(name).kind == "number"]
    if roles.named(table, "address") or all(roles.sounds_like(name, "weight") for name in numeric):
        return (), "euclidean"
    return tuple(numeric), "euclidean"


def metric_for(table: Table, columns: tuple[str, ...]) -> str:
    """Pairs in one cell are degrees, unless most are too large for that."""
    if len(columns) == 1 and (pattern := cell_pattern(table, columns[0])):
        within = (np.abs(_pairs(table.sample[columns[0]], pattern)) <= 360).all(axis=1)
        return "haversine" if within.mean() > 0.25 else "euclidean"
    return "euclidean"


def read_coordinates(
    sieve: Sieve, columns: tuple[str, ...], geographic: bool
) -> tuple[np.ndarray, tuple[str, ...]]:
    """A point for each row of the table, and a name for each coordinate. Unusable rows are left out."""
    table, names = sieve.table, columns
    if len(columns) == 1 and (pattern := cell_pattern(table, columns[0])):
        points = _pairs(table.data[columns[0]], pattern)
        sieve.drop(np.isnan(points).any(axis=1), f'"{columns[0]}" holds no pair of coordinates')
        if geographic and (pattern == WKT or re.search("(lon|lng).*lat", columns[0].lower())):
            points = points[:, ::-1]
        names = ("latitude", "longitude") if geographic else ("x", "y")
    elif len(columns) == 1 and table.profile(columns[0]).kind == "list":
        points = read_lists(sieve, columns[0], np.float64)
        names = tuple(f"{columns[0]} {i}" for i in range(1, points.shape[1] + 1))
    else:
        limits.check_matrix(table.n, len(columns), table.name)
        points = np.column_stack([sieve.numbers(column, small=geographic) for column in columns])
    sieve.drop(
        ~(np.abs(points) < 1e150).all(axis=1), "a coordinate is not finite, or too large to measure from"
    )
    if geographic:
        if points.shape[1] != 2:
            raise InputError("Great-circle distance needs two coordinates: latitude, then longitude.")
        points = _check_degrees(sieve, points, names)
    return points, names


def _pairs(column: pa.ChunkedArray, pattern: str) -> np.ndarray:
    found = pc.extract_regex(cells.texts(column), pattern)
    return np.column_stack([pc.struct_field(found, part).cast(pa.float64()).to_numpy() for part in "ab"])


def _check_degrees(sieve: Sieve, points: np.ndarray, names: tuple[str, ...]) -> np.ndarray:
    latitude, longitude = points.T
    east = longitude[sieve.used]
    if east.size and east.min() >= 0 and east.max() <= 360 and (east > 180).sum() > max(1, 0.1 * east.size):
        longitude = np.where(longitude > 180, longitude - 360, longitude)
        sieve.notes.append("Longitudes run from 0 to 360, so those above 180 were taken as west.")
    before = sieve.used.sum()
    for values, name, what, most in (
        (latitude, names[0], "latitude", 90),
        (longitude, names[1], "longitude", 180),
    ):
        bad = np.flatnonzero((np.abs(values) > most) & sieve.used)
        reasons = {
            i: f'"{name}" is {values[i]:.12g}, an impossible {what} (beyond ±{most})' for i in bad.tolist()
        }
        if 2 * len(bad) > before:
            raise InputError(
                f"{sieve.table.name}, row {sieve.table.row_numbers[bad[0]]}: {reasons[bad[0]]}, as in "
                "most rows. Swap latitude and longitude, or use them as plain x and y (--columns)."
            )
        sieve.drop(np.abs(values) > most, reasons.__getitem__)
    points = np.column_stack([latitude, longitude])
    origin = (points == 0).all(axis=1)
    if (
        origin.any()
        and len(rest := points[sieve.used & ~origin]) >= 20
        and np.abs(rest).max(axis=1).min() > np.ptp(rest, axis=0).max()
    ):
        sieve.drop(origin, "it lies at 0, 0, far from all the others, which stands for an unknown place")
    return points
