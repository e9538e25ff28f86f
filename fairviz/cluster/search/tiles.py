"""The search in many dimensions, where a tree rules nothing out: matrix products, a tile at a time.

With a row [x, 1, t - |x|^2] for each point and [2y, -|y|^2, 1] for each candidate, the product is
t - d(x, y)^2. Shrinking both squared lengths by more than the product can round makes that an upper bound.
"""

import numpy as np

from fairviz.cluster.instance import Instance
from fairviz.cluster.metrics import Geometry
from fairviz.cluster.search.scan import Scan, in_threads

FEW = 4
"""So few candidates are measured directly."""
POINTS, SITES = 512, 4096
"""The size of a tile."""
FUSED_WIDTH, FUSED_PAIRS = 20, 2**24
"""Rows up to this wide take the compiled kernel, in a problem with enough pairs to be worth compiling it."""
ROUNDING = POINTS * float(np.finfo(np.float32).eps)
"""How far, at most, the sum over a tile is off."""


class Tiles(Scan):
    def __init__(self, problem: Instance, geometry: Geometry) -> None:
        super().__init__(problem)
        self.origin = np.median(problem.embedded[:: max(1, problem.n_points // 255)], axis=0)
        self.scale = 2.0 ** (40 - np.frexp(problem.span / geometry.unit)[1])
        self.length = self.scale / geometry.unit  # of one unit of distance, in the tiles
        self.width = -(-(len(self.origin) + 2) // 10) * 10
        self.fused = self.width <= FUSED_WIDTH and problem.n_points * problem.n_candidates >= FUSED_PAIRS
        if self.fused:  # compile now, while the progress message says so
            blank, nothing = np.zeros((4, self.width), np.float32), np.zeros(4, np.float32)
            _fused(blank, blank, nothing, nothing, False)

    def support(self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray, cutoff: float) -> np.ndarray:
        if len(among) <= FEW:
            return super().support(among, reach, weights, cutoff)
        return self._sums(among, reach, weights, np.float32) * (1 + ROUNDING) + 1e-30

    def count(self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray) -> np.ndarray:
        if len(among) <= FEW:
            return super().support(among, reach, weights, 0.0)
        counts, least = (self._sums(among, reach, weights, np.float64, sign) for sign in (1, -1))
        unsure = np.flatnonzero(counts != least)
        counts[unsure] = super().support(among[unsure], reach, weights, 0.0)
        return counts

    def savings(self, among: np.ndarray, present: np.ndarray, cutoff: float) -> np.ndarray:
        if len(among) <= FEW:
            return super().savings(among, present, cutoff)
        costs = self._sums(among, present, self.problem.demand, np.float32, costs=True)
        return present @ self.problem.demand - costs * ((1 - ROUNDING) / self.length)

    def _sums(
        self,
        among: np.ndarray,
        reach: np.ndarray,
        weights: np.ndarray,
        kind: type,
        sign: int = 1,
        costs: bool = False,
    ) -> np.ndarray:
        """Each candidate's weight within reach or, with `costs`, its weighted distances capped at reach.

        Distances are rounded down if `sign` is 1, and up if it is -1.
        """
        room = sign * (len(self.origin) + 8) * 2 * float(np.finfo(kind).eps)
        points = np.flatnonzero((reach > 0) & (weights > 0))
        lengths = np.minimum(reach[points], 2 * self.problem.span) * self.length
        limits = np.zeros(len(points)) if costs else lengths**2 * (1 + room) + sign * 1e-30
        lengths, weights = lengths.astype(kind), weights[points].astype(kind)
        fused = self.fused and kind is np.float32
        sums = np.zeros(len(among))

        def work(share: slice) -> None:
            count = len(among[share])
            sites, squares = self._rows(
                self.problem.embedded_sites[np.resize(among[share], -(-count // 4) * 4)], kind
            )
            sites *= 2
            sites[:, -2], sites[:, -1] = -squares * (1 - room), 1
            for start in range(0, len(points), POINTS):
                part = slice(start, start + POINTS)
                rows, squares = self._rows(self.problem.embedded[points[part]], kind)
                rows[:, -2], rows[:, -1] = 1, limits[part] - squares * (1 - room)
                sums[share] += (_fused if fused else _multiplied)(
                    sites, rows, weights[part], lengths[part], costs
                )[:count]

        if fused:
            in_threads(work, len(among), SITES)
        else:  # the products already use every core
            for start in range(0, len(among), SITES):
                work(slice(start, start + SITES))
        return sums

    def _rows(self, coordinates: np.ndarray, kind: type) -> tuple[np.ndarray, np.ndarray]:
        """Centred coordinates with spare columns, and their squared lengths. Overwrites its input."""
        coordinates -= self.origin
        coordinates *= self.scale
        rows: np.ndarray = np.zeros((len(coordinates), self.width), kind)
        rows[:, : len(self.origin)] = coordinates
        return rows, np.einsum("ij,ij->i", coordinates, coordinates)


def _multiplied(
    sites: np.ndarray, rows: np.ndarray, weights: np.ndarray, caps: np.ndarray, costs: bool
) -> np.ndarray:
    tile = sites @ rows.T
    if not costs:
        return np.greater(tile, 0, out=tile) @ weights
    np.negative(tile, out=tile).clip(0, np.inf, out=tile)
    return np.minimum(np.sqrt(tile, out=tile), caps, out=tile) @ weights


def _fused(
    sites: np.ndarray, rows: np.ndarray, weights: np.ndarray, caps: np.ndarray, costs: bool
) -> np.ndarray:
    from fairviz.cluster.search.tile_sums import sums

    out = np.empty(len(sites))
    sums(sites, np.ascontiguousarray(rows.T), weights, caps, costs, (0,) * rows.shape[1], out)
    return out
