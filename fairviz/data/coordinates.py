"""Coordinates: two columns of degrees, both in one cell, or plain numbers in any number of columns."""

import re
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data import cells, degrees, limits, roles
from fairviz.data.lists import read_lists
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


def named_pair(table: Table, first: str, second: str) -> tuple[str, ...]:
    """Two columns of numbers for two roles. Names that differ only in that, as home_lat and home_lon, win."""

    def apart(pair: tuple[str, ...]) -> tuple[bool, int, int]:
        one, other = (
            re.sub(roles.NAMES[role], "", roles.words(name))
            for role, name in zip((first, second), pair, strict=True)
        )
        return one != other, len(one), abs(table.columns.index(pair[0]) - table.columns.index(pair[1]))

    pairs = product(*(roles.named(table, role, "number")[:50] for role in (first, second)))
    return min((pair for pair in pairs if pair[0] != pair[1]), key=apart, default=())


def in_order(columns: tuple[str, ...], metric: str | None) -> tuple[str, ...]:
    """A pair in the order that the metric reads it: latitude first on the Earth, and x first on a plane."""
    second = ("x", "longitude") if metric == "haversine" else ("y",)
    return columns[::-1] if len(columns) == 2 and roles.sounds_like(columns[0], *second) else columns


def propose_columns(table: Table) -> tuple[tuple[str, ...], str]:
    """The columns that place each row, and the metric that suits them. No columns if nothing does."""
    if pair := named_pair(table, "latitude", "longitude"):
        return pair, "haversine"
    for column in table.columns:
        if cell_pattern(table, column):
            return (column,), metric_for(table, (column,))
    for role in ("latitude", "longitude"):  # named as degrees, so say what is wrong with them
        if (half := roles.named(table, role, "number", "text", "empty")) and len(
            roles.words(half[0]).split()
        ) == 1:
            both = [roles.named(table, each, "number", "text", "empty") for each in ("latitude", "longitude")]
            return ((both[0][0], both[1][0]), "haversine") if all(both) else ((), "euclidean")
    if plane := named_pair(table, "x", "y"):
        if degrees.look_like_degrees(
            np.column_stack([table.numbers(name, small=True) for name in plane[::-1]])
        ):
            return plane[::-1], "haversine"
        return plane + tuple(name for name in table.columns if name.lower() == "z"), "euclidean"
    free = [name for name in table.columns if not roles.is_bookkeeping(table, name)]
    if lists := [name for name in free if table.profile(name).kind == "list"]:
        return (lists[0],), "euclidean"
    numeric = [name for name in free if table.profile(name).kind == "number"]
    of_places = roles.named(table, "address") or roles.named(table, "population", "number")
    if of_places or all(roles.sounds_like(name, "weight") for name in numeric):
        return (), "euclidean"
    return tuple(numeric), "euclidean"


def metric_for(table: Table, columns: tuple[str, ...]) -> str:
    """Pairs in one cell are degrees, unless most are too large for that."""
    if len(columns) == 1 and (pattern := cell_pattern(table, columns[0])):
        within = (np.abs(_pairs(table.sample[columns[0]], pattern)) <= 360).all(axis=1)
        return "haversine" if within.mean() > 0.25 else "euclidean"
    return "euclidean"


def read_coordinates(
    sieve: Sieve, columns: tuple[str, ...], geographic: bool, among: np.ndarray | None = None
) -> tuple[np.ndarray, tuple[str, ...]]:
    """A point for each row of the table, and a name for each coordinate. Unusable rows are left out.

    For a file of sites, `among` holds the points that they are to serve.
    """
    table, names = sieve.table, columns
    if len(columns) == 1 and (pattern := cell_pattern(table, columns[0])):
        points = _pairs(table.data[columns[0]], pattern)
        sieve.drop(np.isnan(points).any(axis=1), f'"{columns[0]}" holds no pair of coordinates')
        if geographic and (pattern == WKT or re.search("(lon|lng).*lat", columns[0].lower())):
            points = points[:, ::-1]
        elif geographic and (np.abs(points[:, 0]) > 90).sum() > sieve.used.sum() / 2:
            points = points[:, ::-1]
            sieve.notes.append(f'"{columns[0]}" was read as longitude, latitude: no latitude is beyond ±90.')
        names = ("latitude", "longitude") if geographic else ("x", "y")
    elif len(columns) == 1 and table.profile(columns[0]).kind == "list":
        points = read_lists(sieve, columns[0], np.float64)
        names = tuple(f"{columns[0]} {i}" for i in range(1, points.shape[1] + 1))
    elif geographic and len(columns) == 2:
        axes = zip(columns, ("NS", "EW"), strict=True)
        points = np.column_stack([degrees.read_degrees(sieve, *axis) for axis in axes])
    else:
        limits.check_matrix(table.n, len(columns), table.name)
        points = np.column_stack([sieve.numbers(column) for column in columns])
    sieve.drop(
        ~(np.abs(points) < 1e150).all(axis=1), "a coordinate is not finite, or too large to measure from"
    )
    if geographic:
        if points.shape[1] != 2:
            raise InputError("Great-circle distance needs two coordinates: latitude, then longitude.")
        points = degrees.check_degrees(sieve, points, names)
        degrees.drop_strays(sieve, points, among)
    return points, names


def _pairs(column: pa.ChunkedArray, pattern: str) -> np.ndarray:
    found = pc.extract_regex(cells.texts(column), pattern)
    return np.column_stack([pc.struct_field(found, part).cast(pa.float64()).to_numpy() for part in "ab"])
