"""A plan as files: its sites, and which site each point goes to."""

import json
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd

from fairviz.data import Places
from fairviz.errors import InputError
from fairviz.store.files import csv_bytes
from fairviz.studies.siting.planning import Outcome
from fairviz.studies.siting.sites import coordinates_of

Columns = dict[str, Any]


def sites_csv(outcome: Outcome) -> bytes:
    """A row for each site. It can be read back as a plan to audit."""
    where = coordinates_of(outcome.places, outcome.spots)
    return _csv(_sites(outcome), {} if where is None else _coordinates(outcome, where))


def assignments_csv(outcome: Outcome) -> bytes:
    """A row for each point that was used, in the file's order. With no route, its site is empty."""
    points, where = outcome.places.points, coordinates_of(outcome.places, outcome.spots)
    columns = _points(outcome)
    if where is not None and where.shape[1] <= 3:
        served = np.where(outcome.plan.labels[:, None] >= 0, where[outcome.plan.labels], np.nan)
        columns |= {f"site_{name}": values for name, values in _coordinates(outcome, served).items()}
    return _csv(columns, {} if points is None or points.shape[1] > 3 else _coordinates(outcome, points))


def can_map(places: Places) -> bool:
    return places.geographic and places.sites is not None


def check_map(places: Places) -> None:
    if not can_map(places):
        raise InputError(
            "GeoJSON needs latitude and longitude for the points and the sites. Write a .csv instead."
        )


def sites_geojson(outcome: Outcome) -> bytes:
    """A point feature for each site. It can be read back as a plan to audit."""
    return _collection(_site_features(outcome))


def geojson(outcome: Outcome) -> bytes:
    """The sites and then the points, told apart by their `role`."""
    sites, points = _site_features(outcome), outcome.places.points
    assert points is not None
    return _collection(sites + _features("point", points, _points(outcome)))


def points_csv(outcome: Outcome) -> bytes:
    """For points that were drawn by hand, and so have no file."""
    assert outcome.places.points is not None
    return _csv({}, _coordinates(outcome, outcome.places.points))


def _sites(outcome: Outcome) -> Columns:
    return {
        "name": outcome.site_names,
        "site": np.arange(1, len(outcome.spots) + 1),
        "status": outcome.statuses,
        "serves": outcome.per_site(outcome.weights),
    }


def _points(outcome: Outcome) -> Columns:
    places, plan = outcome.places, outcome.plan
    given = {"row": places.row_numbers, "id": places.ids, "name": places.names, "weight": places.weights}
    return {name: values for name, values in given.items() if values is not None} | {
        "site": pd.arrays.IntegerArray(plan.labels.astype(np.int64) + 1, plan.labels < 0),
        "site_name": np.array([*outcome.site_names, ""], object)[plan.labels],
        "distance": np.where(plan.labels >= 0, plan.distances, np.nan),
        "in_blocking_coalition": outcome.members & outcome.blocked,
    }


def _coordinates(outcome: Outcome, rows: np.ndarray) -> Columns:
    return dict(zip(outcome.places.columns, rows.T, strict=True))


def _csv(ours: Columns, theirs: Columns) -> bytes:
    """The user's columns keep their names, and ours give way."""
    taken = {name.casefold() for name in theirs}
    renamed = {f"plan_{name}" if name in taken else name: values for name, values in ours.items()}
    return csv_bytes(pd.DataFrame(renamed | theirs))


def _collection(features: list[str]) -> bytes:
    return ('{"type":"FeatureCollection","features":[\n' + ",\n".join(features) + "\n]}\n").encode()


def _site_features(outcome: Outcome) -> list[str]:
    check_map(outcome.places)
    where = coordinates_of(outcome.places, outcome.spots)
    assert where is not None
    return _features("site", where, _sites(outcome))


def _features(role: str, places: np.ndarray, columns: Columns) -> list[str]:
    """Each feature is encoded by itself: a million nested dicts at once take far more time and memory."""
    longitudes = np.where(places[:, 1] > 180, places[:, 1] - 360, places[:, 1])
    series = (pd.Series(each, dtype=object) for each in columns.values())
    cells = [each.where(each.notna(), None).tolist() for each in series]
    names = ("role", *columns)
    properties = (dict(zip(names, row, strict=True)) for row in zip(repeat(role), *cells))
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
    return [
        encode({"type": "Feature", "geometry": {"type": "Point", "coordinates": (x, y)}, "properties": each})
        for x, y, each in zip(longitudes.tolist(), places[:, 0].tolist(), properties, strict=True)
    ]
