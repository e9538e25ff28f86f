"""The search in many dimensions, where a tree rules nothing out: matrix products, a tile at a time.

With a row [x, 1, t - |x|^2] for each point and [2y, -|y|^2, 1] for each candidate, the product is
t - d(x, y)^2. Shrinking both squared lengths by more than the product can round makes that an upper bound.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from fairviz.cluster.metrics import Space
from fairviz.cluster.search import Scan

if TYPE_CHECKING:
    from fairviz.cluster.problem import Problem

FEW = 4
"""So few candidates are measured directly."""


class Tiles(Scan):
    local_jobs = 1  # the products already use every core

    def __init__(self, problem: "Problem", space: Space) -> None:
        super().__init__(problem)
        self.origin = np.median(problem.embedded[:: max(1, problem.n_points // 255)], axis=0)
        self.scale = 2.0 ** (40 - np.frexp(problem.span / space.unit)[1])
        self.length = self.scale / space.unit  # of one unit of distance, in the tiles
        self.side = 256 if len(self.origin) < 64 else 1024

    def support(self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray, bar: float) -> np.ndarray:
        if len(among) <= FEW:
            return super().support(among, reach, weights, bar)
        return self._support(among, reach, weights, np.float32, 1) * (1 + 1e-4) + 1e-30

    def count(self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray) -> np.ndarray:
        counts, least = (self._support(among, reach, weights, np.float64, sign) for sign in (1, -1))
        unsure = np.flatnonzero(counts != least)
        counts[unsure] = super().support(among[unsure], reach, weights, 0.0)
        return counts

    def savings(self, among: np.ndarray, present: np.ndarray, bar: float) -> np.ndarray:
        if len(among) <= FEW:
            return super().savings(among, present, bar)
        demand, lengths = self.problem.demand, present * self.length
        costs = np.zeros(len(among))
        kind = np.float32 if len(among) > 512 else np.float64
        for points, part, tile in self._tiles(among, np.flatnonzero(demand), np.zeros(len(demand)), kind, 1):
            np.sqrt(np.abs(np.minimum(tile, 0, out=tile), out=tile), out=tile)
            costs[part] += np.minimum(tile, lengths[points].astype(kind), out=tile) @ demand[points].astype(
                kind
            )
        return present @ demand - costs * ((1 - 2 * self.side * float(np.finfo(kind).eps)) / self.length)

    def _support(
        self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray, kind: type, sign: int
    ) -> np.ndarray:
        limits = (np.minimum(reach, 2 * self.problem.span) * self.length) ** 2
        support = np.zeros(len(among))
        for points, part, tile in self._tiles(
            among, np.flatnonzero((reach > 0) & (weights > 0)), limits, kind, sign
        ):
            support[part] += np.greater(tile, 0, out=tile) @ weights[points].astype(kind)
        return support

    def _tiles(
        self, among: np.ndarray, points: np.ndarray, limits: np.ndarray, kind: type, sign: int
    ) -> Iterator[tuple[np.ndarray, slice, np.ndarray]]:
        """Bounds on limit - d^2, candidates by points: from above if `sign` is 1, from below if -1."""
        room = sign * (len(self.origin) + 8) * 2 * float(np.finfo(kind).eps)
        chunk = self.side * 16
        buffer: np.ndarray = np.empty(2 * self.side**2, kind)
        for first in range(0, len(among), chunk):
            sites, squares = self._rows(self.problem.embedded_sites[among[first : first + chunk]], kind)
            sites *= 2
            sites[:, -2], sites[:, -1] = -squares * (1 - room), 1
            for start in range(0, len(points), 2 * self.side):
                some = points[start : start + 2 * self.side]
                rows, squares = self._rows(self.problem.embedded[some], kind)
                rows[:, -2], rows[:, -1] = 1, limits[some] * (1 + room) - squares * (1 - room) + sign * 1e-30
                for at in range(0, len(sites), self.side):
                    block = sites[at : at + self.side]
                    tile = buffer[: len(block) * len(rows)].reshape(len(block), len(rows))
                    yield some, slice(first + at, first + at + len(block)), np.matmul(block, rows.T, out=tile)

    def _rows(self, coordinates: np.ndarray, kind: type) -> tuple[np.ndarray, np.ndarray]:
        """Centred coordinates with two spare columns, and their squared lengths. Overwrites its input."""
        coordinates -= self.origin
        coordinates *= self.scale
        rows: np.ndarray = np.zeros((len(coordinates), len(self.origin) + 2), kind)
        rows[:, :-2] = coordinates
        return rows, np.einsum("ij,ij->i", coordinates, coordinates)
