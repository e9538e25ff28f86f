"""A GeoJSON file's features as a table."""

import math
import re
from dataclasses import replace
from typing import Any

from fairviz.data.files.typed import from_records
from fairviz.data.tables.table import Table
from fairviz.errors import InputError

WEB_MERCATOR = r"\b(3857|3785|900913|102100|102113)$"
STRETCHED = r"\b(3395|54004|4087|32662|6933)$"  # other maps of the whole world
RADIUS = 6_378_137  # of the sphere of Web Mercator, in metres

Spot = tuple[float, float] | None


def read_features(name: str, document: dict[str, Any]) -> Table:
    """Points become two columns. A file of other shapes keeps its properties, which may hold their centers."""
    try:
        features = [document] if document["type"] == "Feature" else document["features"]
        spots = [_spot(feature["geometry"] or {}) for feature in features]
        system = str(((document.get("crs") or {}).get("properties") or {}).get("name", ""))
        placed, notes = _placed(name, spots, system) if any(spots) else ([{}] * len(spots), ())
        records = [_record(*each) for each in zip(features, placed, strict=True)]
    except (KeyError, TypeError, AttributeError, IndexError, OverflowError):
        raise InputError(f"{name} is neither GeoJSON points nor a list of records.") from None
    if any(spots):
        faults = {i: "is not a point" for i, spot in enumerate(spots) if not spot}
        table = from_records(name, records)
        return replace(table, faults=faults, notes=notes + table.notes)
    if records and not any(records):
        raise InputError(f"{name} holds no Point features. Export each shape's center as a point.")
    table = from_records(name, records)
    return replace(table, unread=("geometry", *table.unread))


def _spot(geometry: dict[str, Any]) -> Spot:
    spots = {"Point": [geometry.get("coordinates")], "MultiPoint": geometry.get("coordinates")}
    found = spots.get(geometry.get("type", "")) or []
    return (found[0][0], found[0][1]) if len(found) == 1 and found[0] and None not in found[0][:2] else None


def _placed(name: str, spots: list[Spot], system: str) -> tuple[list[dict[str, Any]], tuple[str, ...]]:
    """Each feature's coordinates by column: degrees, or x and y if the file declares a flat grid."""
    notes: tuple[str, ...] = ()
    if re.search(WEB_MERCATOR, system):
        spots = [spot and _from_mercator(*spot) for spot in spots]
        notes = (f"{name} is in Web Mercator, which was converted to degrees.",)
    elif re.search(STRETCHED, system):
        raise InputError(f"{name} is in {system[:60]}, which stretches distances. Export it as WGS 84.")
    elif system and not re.search(r"(CRS84|4326)$", system):
        large = [max(map(abs, spot)) > 360 for spot in spots if spot]
        if 2 * sum(large) > len(large):
            flat = [dict(zip("xy", spot or (None, None), strict=True)) for spot in spots]
            return flat, (f"{name} is in {system[:60]}, so distances are in that grid's unit.",)
    return [{"latitude": spot and spot[1], "longitude": spot and spot[0]} for spot in spots], notes


def _from_mercator(x: float, y: float) -> tuple[float, float]:
    return math.degrees(x / RADIUS), math.degrees(math.atan(math.sinh(y / RADIUS)))


def _record(feature: dict[str, Any], placed: dict[str, Any]) -> dict[str, Any]:
    named = ({"id": feature["id"]} if "id" in feature else {}) | (feature.get("properties") or {})
    return placed | {f"{name} (property)" if name.lower() in placed else name: named[name] for name in named}
