"""A GeoJSON file's features as a table."""

from dataclasses import replace
from typing import Any

from fairviz.data.table import Table
from fairviz.data.typed import from_records
from fairviz.errors import InputError


def read_features(name: str, document: dict[str, Any]) -> Table:
    try:
        features = [document] if document["type"] == "Feature" else document["features"]
        records = [_point_record(feature) for feature in features]
    except (KeyError, TypeError, AttributeError, IndexError):
        raise InputError(f"{name} is neither GeoJSON points nor a list of records.") from None
    faults = {i: "is not a point" for i, each in enumerate(records) if each["latitude"] is None}
    if faults and len(faults) == len(records):
        raise InputError(f"{name} holds no Point features. Export each shape's center as a point.")
    return replace(from_records(name, records), faults=faults)


def _point_record(feature: dict[str, Any]) -> dict[str, Any]:
    geometry = feature["geometry"] or {}
    spots = {"Point": [geometry.get("coordinates")], "MultiPoint": geometry.get("coordinates")}
    found = spots.get(geometry.get("type", "")) or []
    spot = found[0] if len(found) == 1 and found[0] else (None, None)
    record = {"latitude": spot[1], "longitude": spot[0]}
    named = ({"id": feature["id"]} if "id" in feature else {}) | (feature.get("properties") or {})
    return record | {f"{name} (property)" if name.lower() in record else name: named[name] for name in named}
