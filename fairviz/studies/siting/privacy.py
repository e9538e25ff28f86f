"""Which sites would give a person away. Everything in a private report that places or names a site asks here."""

import numpy as np

from fairviz.data import Places
from fairviz.studies.siting.planning import Outcome
from fairviz.studies.siting.sites import Spot, coordinates_of

LEAST = 5
"""The fewest points, and the fewest people, that a mark or a figure may stand for."""
ROUNDING = 1e-4
"""How far a typed or dragged site may lie from the point that it means: degrees, or a share of the extent."""


def gives_away(outcome: Outcome, spot: Spot) -> bool:
    """Whether the place or name of this site tells where some one person is.

    A candidate does if it is someone's point. A site placed freely does if it lies next to one, or serves so
    few addresses that it may be their middle.
    """
    places = outcome.places
    if isinstance(spot, int):
        return _is_someone(places, spot)
    assert places.points is not None
    served = np.flatnonzero((outcome.plan.labels == outcome.spots.index(spot)) & (outcome.weights > 0))
    if 0 < len(np.unique(places.points[served[:: 1 + len(served) // 1_000]], axis=0)) < LEAST:
        return True
    extent = 1.0 if places.geographic else np.ptp(places.points[:, 0])
    return _has_point_at(places, np.array(spot), ROUNDING * extent)


def _is_someone(places: Places, candidate: int) -> bool:
    """Whether a candidate lies on a point or, in a table of costs, shares one's name or costs it nothing."""
    if places.costs is not None:
        namesake = places.names is not None and places.site_name(candidate) in places.names
        if namesake or places.costs[:, candidate].min() == 0:
            return True
    where = coordinates_of(places, [candidate])
    return where is not None and _has_point_at(places, where[0], ROUNDING / 10 * places.geographic)


def _has_point_at(places: Places, where: np.ndarray, within: float) -> bool:
    if places.points is None:
        return False
    slack, first = within + 1e-9 * np.abs(where), places.points[:, 0]
    near = places.points[(first >= where[0] - slack[0]) & (first <= where[0] + slack[0])]
    return bool((np.abs(near - where) <= slack).all(axis=1).any())
