"""Both coordinates in one cell: POINT (lon lat), "lat, lon", [lon, lat] or R's c(lon, lat)."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data.arguments import answer
from fairviz.data.places import degrees, land
from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.column_hints import sounds_like
from fairviz.data.tables.table import Table
from fairviz.errors import Question

NUMBER = r"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"
WKT = rf"(?i)^(?:SRID=\d+;)?POINT\s*Z?\s*\(\s*(?P<a>{NUMBER})\s+(?P<b>{NUMBER})(?:\s+{NUMBER})?\s*\)$"
VECTOR = rf"^c\(\s*(?P<a>{NUMBER})\s*,\s*(?P<b>{NUMBER})(?:\s*,\s*{NUMBER})?\s*\)$"
LIST = rf"^\[\s*(?P<a>{NUMBER})[,\s]+(?P<b>{NUMBER})\s*\]$"
PAIR = rf"(?:^|\()\s*(?P<a>{NUMBER})\s*[,;]\s*(?P<b>{NUMBER})\s*\)?$"


def pattern_of(table: Table, column: str) -> str | None:
    """How each cell is written, if the column holds pairs."""
    if table.profile(column).kind not in ("text", "list"):
        return None
    text = _texts(table.sample[column]).drop_null()
    for pattern in (WKT, VECTOR, LIST, PAIR):
        if 2 * pc.sum(pc.match_substring_regex(text, pattern), min_count=0).as_py() > len(text):
            return pattern
    return None


def read_pairs(column: pa.ChunkedArray, pattern: str) -> np.ndarray:
    found = pc.extract_regex(_texts(column), pattern)
    return np.column_stack([pc.struct_field(found, part).cast(pa.float64()).to_numpy() for part in "ab"])


def are_degrees(table: Table, column: str, pattern: str) -> bool:
    """Pairs are degrees unless most are too large. A list may be any vector, so it needs a sign of its own."""
    pairs = read_pairs(table.sample[column], pattern)
    if (np.abs(pairs) <= 360).all(axis=1).mean() <= 0.25:
        return False
    named = sounds_like(column, "position") or column_hints.named(table, "population", "number")
    return pattern != LIST or bool(named) or any(map(degrees.look_like_degrees, (pairs, pairs[:, ::-1])))


def longitude_first(
    table: Table, column: str, pattern: str, pairs: np.ndarray, among: np.ndarray | None
) -> bool:
    """Shown by the notation, the name, the values, or for sites by the points `among` which they lie."""
    name = column.lower()
    if pattern == WKT or (pattern in (VECTOR, LIST) and re.search(r"geom", name)):
        return True
    if order := re.search("(?P<east>lon|lng).*lat|lat.*(lon|lng)", name):
        return bool(order["east"])
    if not len(pairs):
        return False
    first, second = (np.abs(pairs) > 90).mean(axis=0)
    if abs(first - second) > 0.1:
        return bool(first > second)
    if among is not None:
        middle = degrees.middle_of(among)
        return bool(np.median(degrees.km(pairs[:, ::-1], middle) - degrees.km(pairs, middle)) < 0)
    usual = pattern != PAIR  # programs write the longitude first, and people the latitude
    if land.only_this_way(pairs[:, ::-1] if usual else pairs):
        return usual
    one, other = (f"{each:.8g}" for each in pairs[0])
    raise Question(
        f'"{column}" in {table.name} holds pairs such as {one}, {other}, and does not show which is which.',
        answer(f"{one} is the latitude", pair_order="lat,lon"),
        answer(f"{one} is the longitude", pair_order="lon,lat"),
        answer("They are plain x and y, not degrees", metric="euclidean"),
    )


def _texts(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Typed lists of two are written out, so that one reading serves for all."""
    if not cells.is_list(column):
        return cells.texts(column)
    two = pc.equal(pc.list_value_length(column), 2)
    if not pc.any(two).as_py():
        return pa.chunked_array([pa.nulls(len(column), pa.string())])
    parts = pc.if_else(two, column, None).cast(pa.list_(pa.string()))
    return pc.binary_join_element_wise("[", pc.binary_join(parts, ","), "]", "")
