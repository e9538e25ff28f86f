"""Coordinates: two columns of degrees, both in one cell, or plain numbers in any number of columns."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow.compute as pc

from fairviz.data import limits
from fairviz.data.arguments import answer
from fairviz.data.places import degrees, land, pairs
from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.column_hints import sounds_like, without, words_of
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import Table
from fairviz.data.tables.vector_cells import read_lists, vector_column
from fairviz.errors import InputError, Question

EAST, NORTH = ("x", "longitude"), ("y", "latitude")
SHAPE = r"(?i)^(SRID=\d+;)?(MULTI)?(POLYGON|LINESTRING|POINT)\b|^0[01]0[0-9A-F]{39,}$"


def named_pair(table: Table, first: str, second: str) -> tuple[str, ...]:
    """Two columns of numbers for two roles. Names that differ only in that, as home_lat and home_lon, win."""

    def apart(pair: tuple[str, ...]) -> tuple[bool, int, int]:
        one, other = without(pair[0], first), without(pair[1], second)
        return one != other, len(one), abs(table.columns.index(pair[0]) - table.columns.index(pair[1]))

    both = product(*(column_hints.named(table, role, "number")[:50] for role in (first, second)))
    return min((pair for pair in both if pair[0] != pair[1]), key=apart, default=())


def in_order(columns: tuple[str, ...], metric: str | None) -> tuple[str, ...]:
    """A pair in the order that the metric reads it: latitude first on the Earth, and x first on a plane."""
    first, second = (NORTH, EAST) if metric == "haversine" else (EAST, NORTH)
    if len(columns) != 2 or sounds_like(columns[0], *first):
        return columns
    swapped = sounds_like(columns[0], *second) or sounds_like(columns[1], *first)
    return columns[::-1] if swapped else columns


def map_columns(table: Table) -> tuple[str, ...]:
    """The columns that show by name or notation that they place each row on a map."""
    if pair := named_pair(table, "latitude", "longitude"):
        return pair
    for column in table.columns:
        pattern = pairs.pattern_of(table, column)
        if pattern and (pattern != pairs.LIST or pairs.are_degrees(table, column, pattern)):
            return (column,)
    both = [column_hints.named(table, role, "number", "text", "empty") for role in ("latitude", "longitude")]
    if all(both) and any(len(words_of(each[0]).split()) == 1 for each in both):
        return both[0][0], both[1][0]  # named as degrees, so reading will say what is wrong with them
    plane = named_pair(table, "x", "y")
    if not plane or metric_for(table, plane) != "euclidean":
        return plane
    return plane + tuple(name for name in table.columns if name.lower() == "z")


def feature_columns(table: Table) -> tuple[str, ...]:
    """The measurements of a plain table, such as iris. A table about places has none: they place nothing."""
    columns, named = _measurements(table), table.has_header
    if _shapes(table) or not columns:
        return ()
    if table.profile(columns[0]).kind == "list" or _may_be_degrees(table, columns):
        return columns
    about_places = any(
        sounds_like(name, "address", "population", "code", "area")
        or any(re.fullmatch(column_hints.NAMES[axis], words_of(name)) for axis in degrees.AXES)
        for name in table.columns
    )
    has_names = any(table.profile(name).unique for name in column_hints.named(table, "name", "text"))
    doubtful = about_places or has_names or table.unread or (named and len(columns) == 1)
    return () if doubtful and not _are_axes(columns) else columns


def _are_axes(columns: tuple[str, ...]) -> bool:
    """Named as dimensions are: x alone, or numbered from the start, as pc1 and pc2."""
    series = column_hints.longest_series(list(columns))
    numbered = len(series) > 1 and not series[0].startswith("column ")
    from_start = numbered and re.search(r"(?<!\d)0*[01]$", series[0])
    return bool(from_start) or len(series) >= 16 or [name.lower() for name in columns] == ["x"]


def metric_for(table: Table, columns: tuple[str, ...]) -> str | None:
    """The metric that suits these columns. None if they could as well be degrees as plain numbers."""
    if len(columns) == 1 and (pattern := pairs.pattern_of(table, columns[0])):
        return "haversine" if pairs.are_degrees(table, columns[0], pattern) else "euclidean"
    if len(columns) != 2:
        return "euclidean"
    north, east = in_order(columns, "haversine")
    if sounds_like(north, "latitude") and sounds_like(east, "longitude"):
        return "haversine"
    if not (sounds_like(north, "y") and sounds_like(east, "x")):
        return None if _may_be_degrees(table, columns) else "euclidean"
    points = _sample(table, (north, east))
    if degrees.look_like_degrees(points):
        return "haversine"
    if degrees.look_like_degrees(points[:, ::-1]):
        return None
    if _fill_a_square(points):
        return "euclidean"
    inland = degrees.look_like_degrees(points, spread=5) and (land.at_sea(points) < 0.5).mean() > 0.9
    return None if inland else "euclidean"


def which_metric(table: Table, columns: tuple[str, ...]) -> Question:
    orders = [each for each in (columns, columns[::-1]) if (np.abs(_sample(table, each)[:, 0]) <= 90).all()]
    return Question(
        f"{cells.quoted(columns)} in {table.name} look like degrees, but their names do not say so.",
        *(
            answer(
                f'"{each[0]}" is the latitude and "{each[1]}" the longitude', columns=each, metric="haversine"
            )
            for each in orders
        ),
        answer("They are plain numbers", metric="euclidean"),
    )


def no_coordinates(table: Table) -> InputError:
    if shapes := _shapes(table):
        return InputError(
            f'{table.name} keeps its places as shapes in "{shapes[0]}", which fairviz does not read. '
            "Coordinates are needed: add the latitude and longitude of each shape's center as columns, or "
            "export the centers as GeoJSON points."
        )
    cause = (
        f"{table.name} has no coordinates. Coordinates are needed: latitude and longitude, x and y, or "
        "POINT (lon lat); addresses must be geocoded first. If some columns do place the rows, choose "
        f"them (--columns, or --lat and --lon) from {cells.quoted(table.columns, 12)}."
    )
    columns = _measurements(table)
    if not columns or column_hints.named(table, "address"):
        return InputError(cause)
    alike = answer(
        f"Rows are near when they are alike in {cells.quoted(columns)}", columns=table.runs(columns)
    )
    return Question(cause, replace(alike, choices={"columns": columns}))


def read_coordinates(
    row_filter: RowFilter,
    columns: tuple[str, ...],
    geographic: bool,
    among: np.ndarray | None = None,
    pair_order: str | None = None,
) -> tuple[np.ndarray, tuple[str, ...]]:
    """A point for each row of the table, and a name for each coordinate. Unusable rows are left out.

    For a file of sites, `among` holds the points that they are to serve.
    """
    table, names = row_filter.table, columns
    if len(columns) == 1 and (pattern := pairs.pattern_of(table, columns[0])):
        points = pairs.read_pairs(table.data[columns[0]], pattern)
        row_filter.drop(np.isnan(points).any(axis=1), f'"{columns[0]}" holds no pair of coordinates')
        if geographic and (
            pair_order == "lon,lat"
            if pair_order
            else pairs.longitude_first(table, columns[0], pattern, points[row_filter.used], among)
        ):
            points = points[:, ::-1]
            row_filter.note(f'"{columns[0]}" was read as longitude, latitude.')
        names = ("latitude", "longitude") if geographic else ("x", "y")
    elif len(columns) == 1 and table.profile(columns[0]).kind == "list":
        points = read_lists(row_filter, columns[0], np.float64)
        names = tuple(f"{columns[0]} {i}" for i in range(1, points.shape[1] + 1))
    elif geographic and len(columns) == 2:
        axes = zip(columns, ("NS", "EW"), strict=True)
        points = np.column_stack([degrees.read_degrees(row_filter, *axis) for axis in axes])
    else:
        limits.check_matrix(table.n, len(columns), table.name)
        points = np.column_stack([row_filter.numbers(column) for column in columns])
    row_filter.drop(
        ~(np.abs(points) < 1e150).all(axis=1), "a coordinate is not finite, or too large to measure from"
    )
    if geographic:
        if points.shape[1] != 2:
            raise InputError("Great-circle distance needs two coordinates: latitude, then longitude.")
        if impossible := degrees.mostly_impossible(row_filter, points, names):
            if among is None:
                raise _mend(impossible, columns, points)
            raise InputError(f"{impossible} Give the sites in degrees, as the points are, and not swapped.")
        points = degrees.check_degrees(row_filter, points, names)
        degrees.drop_strays(row_filter, points, among)
    return points, names


def _mend(cause: str, columns: tuple[str, ...], points: np.ndarray) -> Question:
    plain = answer("They are plain x and y", columns=in_order(columns, None), metric="euclidean")
    if len(columns) == 1 or (np.abs(points) <= (360, 90)).all(axis=1).mean() < 0.5:
        return Question(f"{cause} Export the file in degrees (WGS 84), unless it is on a flat grid.", plain)
    swap = answer("Swap latitude and longitude", columns=columns[::-1], metric="haversine")
    return Question(cause, swap, plain)


def _measurements(table: Table) -> tuple[str, ...]:
    free = column_hints.free_columns(table, table.columns)
    if lists := table.of_kind("list", among=free):
        return (vector_column(table, lists, "columns"),)
    return tuple(name for name in table.of_kind("number", among=free) if not sounds_like(name, "population"))


def _shapes(table: Table) -> list[str]:
    """The columns of polygons, lines or binary geometry."""
    texts = {name: cells.texts(table.sample[name]) for name in table.of_kind("text")}
    written = [name for name, text in texts.items() if pc.all(pc.match_substring_regex(text, SHAPE)).as_py()]
    return [name for name in table.unread if sounds_like(name, "geometry")] + written


def _may_be_degrees(table: Table, columns: tuple[str, ...]) -> bool:
    if len(columns) != 2:
        return False
    points = _sample(table, columns)
    return any(
        degrees.look_like_degrees(each) and np.median(land.at_sea(each)) < land.OPEN_SEA
        for each in (points, points[:, ::-1])
    )


def _fill_a_square(points: np.ndarray) -> bool:
    """Both coordinates cover much the same range, as in made-up data and hardly any region."""
    if not len(points):
        return False
    low, high = points.min(axis=0), points.max(axis=0)
    return bool(high.min() - low.max() > 0.8 * (high.max() - low.min()))


def _sample(table: Table, columns: tuple[str, ...]) -> np.ndarray:
    """The rows that hold a position, which 0, 0 is not."""
    if any(table.profile(name).kind != "number" for name in columns):
        return np.empty((0, len(columns)))
    points = table.sample_numbers(*columns)
    return points[np.isfinite(points).all(axis=1) & points.any(axis=1)]
