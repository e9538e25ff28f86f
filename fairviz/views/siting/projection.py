"""Where points and sites lie in the picture, and what that picture may be trusted for."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairviz.cluster import EARTH_RADIUS_KM
from fairviz.data import Places
from fairviz.studies.siting.sites import Spot, separate_sites

Transform = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Projection:
    """Picture coordinates are small numbers around 0, so that float32 holds them well.

    Every number that reaches the player is rounded far enough to say nothing of any one point.
    """

    points: np.ndarray
    sites: np.ndarray  # every candidate
    project: Transform | None = None  # from the data's coordinates
    restore: Transform | None = None  # and back, where a place in the picture is a place in the data
    ruler: dict[str, Any] | None = None  # None: lengths in the picture are not the distances used
    globe: dict[str, float] | None = None
    note: str = ""


def projection_of(places: Places) -> Projection:
    points, sites = places.points, places.sites
    if points is None or sites is None:
        return _diagram(places)
    if points.shape[1] > 2:
        return _principal_components(points, sites)
    both = points if sites is points else np.vstack([points, sites])
    project, restore, per_unit, globe = _globe(both) if places.geographic else _plane(both)
    drawn = project(points)
    drawn_sites = drawn if sites is points else project(sites)
    if places.costs is not None:
        note = "Distances come from the travel costs, not from this map, so it has no balls and no scale."
        return Projection(drawn, drawn_sites, project, globe=globe, note=note)
    if places.geographic and places.metric != "haversine":
        return Projection(drawn, drawn_sites, project, restore, globe=globe, note="Distances are in degrees.")
    ruler = {"metric": places.metric, "perUnit": per_unit, "unit": places.unit}
    return Projection(drawn, drawn_sites, project, restore, ruler, globe)


def pad_of(places: Places) -> Projection:
    """The picture's coordinates are the data's own, so the map stays still as points are added."""
    assert places.points is not None
    ruler = {"metric": "euclidean", "perUnit": 1, "unit": ""}
    return Projection(places.points, places.points, np.asarray, np.asarray, ruler)


def spot_at(places: Places, x: float, y: float, snap: bool, taken: Collection[Spot]) -> Spot:
    """What a click means: that very place or, where sites must be candidates, the nearest free one."""
    projection = projection_of(places)
    if projection.restore and not (snap or separate_sites(places)):
        return tuple(projection.restore(np.array([[x, y]]))[0].tolist())
    away = np.hypot(*(projection.sites - (x, y)).T)
    away[[spot for spot in taken if isinstance(spot, int)]] = np.inf
    return int(away.argmin())


def _plane(both: np.ndarray) -> tuple[Transform, Transform, float, None]:
    width = both.shape[1]
    low, high = both.min(axis=0), both.max(axis=0)
    scale = 2.0 ** np.ceil(np.log2((high - low).max() or 1.0))
    origin = np.round((low / 2 + high / 2) / scale) * scale
    decimals = int(4 - np.floor(np.log10(scale)))
    return (
        lambda data: np.pad((data - origin) / scale, ((0, 0), (0, 2 - width))),
        lambda drawn: np.round(drawn[:, :width] * scale + origin, decimals),
        float(scale),
        None,
    )


def _globe(both: np.ndarray) -> tuple[Transform, Transform, float, dict[str, float]]:
    """Degrees, with longitude squeezed to be true at the middle latitude and cut in the widest empty gap."""
    taken = np.flatnonzero(np.bincount(np.floor(both[:, 1]).astype(int) % 360))
    gaps = np.diff(taken, append=taken[0] + 360)
    cut = taken[gaps.argmax()] + (gaps.max() + 1) / 2 if gaps.max() > 20 else 180
    east = float(round(cut) % 360 - 180)
    north = float(round((both[:, 0].min() + both[:, 0].max()) / 2))
    squeeze = max(float(np.cos(np.radians(north))), 0.1)

    def project(data: np.ndarray) -> np.ndarray:
        return np.column_stack([((data[:, 1] - east + 180) % 360 - 180) * squeeze, data[:, 0] - north])

    def restore(drawn: np.ndarray) -> np.ndarray:
        longitude = (drawn[:, 0] / squeeze + east + 180) % 360 - 180
        return np.column_stack([np.clip(drawn[:, 1] + north, -90, 90), longitude]).round(5)

    return project, restore, np.radians(EARTH_RADIUS_KM), {"east": east, "north": north, "squeeze": squeeze}


def _principal_components(points: np.ndarray, sites: np.ndarray) -> Projection:
    """The first two principal components, fitted on a few thousand of the points."""
    from sklearn.decomposition import PCA  # slow to import, and a map needs none

    few = points[:: max(1, len(points) // 5_000)]
    middle = few.mean(axis=0)
    scale = np.abs(few - middle).max() or 1.0
    axes = np.eye(points.shape[1], 2)
    if np.ptp(few, axis=0).any():  # points at one place have no principal components
        axes = PCA(2, iterated_power=2, random_state=0).fit((few - middle) / scale).components_.T

    def project(data: np.ndarray) -> np.ndarray:
        return (data @ axes - middle @ axes) / scale

    note = (
        f"A flat view of {points.shape[1]:,} dimensions. All are used in the computation, so lengths here "
        "mislead, and there are no balls and no scale."
    )
    drawn = project(points)
    return Projection(drawn, drawn if sites is points else project(sites), project, note=note)


def _diagram(places: Places) -> Projection:
    assert places.costs is not None
    count = places.costs.shape[1]
    best, cost = places.costs.argmin(axis=1), places.costs.min(axis=1)
    reachable = np.isfinite(cost)
    height = np.where(reachable, cost / (cost.max(where=reachable, initial=0) or 1), 1.1)
    across = np.where(reachable, best, -1) + np.random.default_rng(0).uniform(-0.25, 0.25, len(best))
    note = (
        "A diagram, not a map: the candidate sites have no coordinates. They stand in a row, each point "
        "above its nearest one: the higher, the costlier the trip."
    )
    return Projection(
        np.column_stack([across / count, 0.04 + 0.42 * height]),
        np.column_stack([np.arange(count) / count, np.zeros(count)]),
        note=note,
    )
