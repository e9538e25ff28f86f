"""Outlines to draw behind a map: each ring or line is an array of (longitude, latitude)."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from fairviz.data.files.source import Source
from fairviz.errors import InputError

BUNDLED = Path(__file__).parents[1] / "examples" / "bundled"
DEPTH = {"LineString": 0, "MultiLineString": 1, "Polygon": 1, "MultiPolygon": 2}


@cache
def world_outline() -> tuple[np.ndarray, ...]:
    """The countries of the world, from Natural Earth."""
    return read_outline(Source.at(BUNDLED / "world.geojson.gz"))


def read_outline(source: Source) -> tuple[np.ndarray, ...]:
    """Every polygon ring and line of a GeoJSON file."""
    try:
        rings = [np.array([spot[:2] for spot in ring], float) for ring in _rings(source.read_json()) if ring]
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError(f"{source.name} is not valid GeoJSON. Export it again.") from None
    if not rings:
        raise InputError(f"{source.name} holds no polygons or lines, which an outline needs.")
    if not all(ring.shape[1] == 2 and (np.abs(ring) <= (360, 90.001)).all() for ring in rings):
        raise InputError(f"{source.name} is not in degrees of longitude and latitude. Export it as WGS 84.")
    return tuple(rings)


def _rings(node: dict[str, Any] | None) -> Iterator[list[list[float]]]:
    """Drawing needs only the corners, so unlike shapely this takes a ring that is not closed."""
    if node is None:
        return
    if node["type"] in DEPTH:
        rings = [node["coordinates"]]
        for _ in range(DEPTH[node["type"]]):
            rings = [inner for outer in rings for inner in outer]
        yield from rings
    for child in [*node.get("features", []), *node.get("geometries", []), node.get("geometry")]:
        yield from _rings(child)
