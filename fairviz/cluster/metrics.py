"""Distances between coordinates. They come from differences, so equal points are exactly 0 apart."""

from dataclasses import dataclass

import numpy as np

METRICS = ("euclidean", "manhattan", "haversine", "precomputed")
EARTH_RADIUS_KM = 6371.0088
FEW_AXES = 3
"""Up to here distances are summed axis by axis, bit for bit as the tree sums them."""


@dataclass(frozen=True)
class Geometry:
    """A metric as straight lines between embedded points.

    Places become unit vectors, whose chords order them as great circles do. Other coordinates are divided
    by `unit`, a power of two that keeps their squares in range and changes no digit.
    """

    metric: str
    unit: float

    @classmethod
    def around(cls, metric: str, *coordinates: np.ndarray) -> "Geometry":
        if metric == "haversine":
            return cls(metric, EARTH_RADIUS_KM)
        largest = max(max(each.max(), -each.min()) for each in coordinates)
        if largest == 0 or 1e-30 < largest < 1e100:
            return cls(metric, 1.0)
        return cls(metric, 2.0 ** max(int(np.frexp(largest)[1]) - 300, -1000))

    def embed(self, coordinates: np.ndarray) -> np.ndarray:
        if self.metric != "haversine":
            scaled = coordinates if self.unit == 1 else coordinates / self.unit
            return np.asfortranarray(scaled) if scaled.shape[1] <= FEW_AXES else scaled
        latitude, longitude = coordinates.T
        longitude = np.radians(longitude - 360.0 * (longitude >= 180))
        ring = np.where(np.abs(latitude) == 90, 0.0, np.cos(np.radians(latitude)))
        return np.array([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(np.radians(latitude))]).T

    def restore(self, embedded: np.ndarray) -> np.ndarray:
        """The coordinates of embedded points."""
        if self.metric != "haversine":
            return embedded * self.unit
        x, y, z = embedded.T
        return np.degrees(np.column_stack([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)]))

    def between(self, sites: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Distances from embedded sites (rows) to embedded points (columns)."""
        manhattan = self.metric == "manhattan"
        if points.shape[1] > FEW_AXES:
            from scipy.spatial.distance import cdist

            lines = cdist(sites, points, "cityblock" if manhattan else "euclidean")
        else:
            size = np.abs if manhattan else np.square
            lines = sites[:, :1] - points[:, 0]
            size(lines, out=lines)
            for axis in range(1, points.shape[1]):
                step = sites[:, axis, None] - points[:, axis]
                lines += size(step, out=step)
            if not manhattan:
                np.sqrt(lines, out=lines)
        if self.metric == "haversine":
            lines *= 0.5
            np.arcsin(np.minimum(lines, 1.0, out=lines), out=lines)
            lines *= 2 * self.unit
        elif self.unit != 1:
            lines *= self.unit
        return lines

    def line(self, distances: np.ndarray) -> np.ndarray:
        """The straight lines that span `distances`. They round up on the sphere, and never down to 0."""
        if self.unit == 1:
            return distances
        with np.errstate(over="ignore"):
            lines = distances / self.unit
        if self.metric == "haversine":
            lines = np.sin(np.minimum(lines / 2, np.pi / 2)) * (2 + 2e-15)
        return np.maximum(lines, np.minimum(distances, 1e-320))
