"""Whether places lie on inhabited land, which shows if numbers can be degrees and which comes first."""

from functools import cache

import numpy as np

from fairviz.data.places.outlines import world_outline

OPEN_SEA = 1.5  # degrees from land; the outline is coarse, and lacks small islands off a coast
# Remote islands that the outline lacks, and that land on a continent when their degrees are swapped.
ISLANDS = (
    *((15.0, -24.0), (16.7, -24.9), (16.4, -22.9)),  # Cape Verde
    *((28.0, -17.3), (28.1, -15.6), (28.8, -13.8), (32.8, -16.8)),  # the Canaries and Madeira
    *((39.0, 1.4), (39.7, 3.5), (35.6, 12.7), (35.9, 14.4)),  # the Balearics, Lampedusa and Malta
    *((0.9, 7.0), (-1.4, 5.6), (-4.6, 55.5), (-19.7, 63.4), (12.5, 53.8)),  # around Africa
)


def at_sea(points: np.ndarray) -> np.ndarray:
    """For a few of these (latitude, longitude), how many degrees each lies from land."""
    import shapely

    return shapely.distance(_land(), shapely.points(points[:: 1 + len(points) // 24, ::-1]))


def only_this_way(points: np.ndarray) -> bool:
    """Whether most lie on land as they are, and in the open sea with latitude and longitude swapped."""
    return bool(np.median(at_sea(points)) < 0.2 and np.median(at_sea(points[:, ::-1])) > OPEN_SEA)


@cache
def _land() -> object:
    """The countries and islands as one geometry. Antarctica is left out."""
    import shapely

    countries = [shapely.Polygon(ring) for ring in world_outline() if ring[:, 1].max() > -60]
    return shapely.GeometryCollection([*countries, *shapely.points(np.fliplr(ISLANDS))])
