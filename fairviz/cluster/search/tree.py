"""The search for many points in up to three dimensions, which includes places on the sphere."""

from functools import cached_property

import numpy as np

from fairviz.cluster.instance import Instance
from fairviz.cluster.metrics import METRICS, Geometry
from fairviz.cluster.search import kdtree, tree_savings, tree_support
from fairviz.cluster.search.scan import Scan, in_threads


class Tree(Scan):
    def __init__(self, problem: Instance, geometry: Geometry) -> None:
        super().__init__(problem)
        self.geometry = geometry
        self.n_jobs = int(np.clip(problem.n_points * problem.n_candidates // 2**35, 1, 4))
        self.manhattan = problem.metric == "manhattan"
        self.points = kdtree.build(problem.embedded)
        own = problem.embedded_sites is problem.embedded
        self.sites = self.points if own else kdtree.build(problem.embedded_sites)
        self.position = np.empty_like(self.sites.order)
        self.position[self.sites.order] = np.arange(problem.n_candidates)
        self.demand = problem.demand.take(self.points.order)
        if not tree_savings.savings.signatures:  # compile all now, while the progress message says so
            first, zeros = np.zeros(1, np.intp), np.zeros(problem.n_points)
            self.support(first, zeros, problem.demand, 0.0)
            self.savings(first, zeros, 0.0)

    def spatial_order(self, labels: np.ndarray, present: np.ndarray) -> np.ndarray:
        return self.points.order

    def split_jobs(self, among: np.ndarray) -> list[np.ndarray]:
        return super().split_jobs(self.sites.order[self._positions(among)]) if self.n_jobs > 1 else [among]

    def support(self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray, cutoff: float) -> np.ndarray:
        reach = self.geometry.line(reach.take(self.points.order))
        np.minimum(reach, 1e140, out=reach)
        weights = self.demand if weights is self.problem.demand else weights.take(self.points.order)
        summary = kdtree.summarise(self.points.nodes, weights, reach)
        positions = self._positions(among)
        out = np.empty(len(positions))
        tree_support.to_limits(summary, self.manhattan)

        def count(part: slice) -> None:
            tree_support.support(
                self.points,
                self.sites,
                positions[part],
                reach,
                weights,
                summary,
                float(cutoff),
                self.manhattan,
                2 * kdtree.LEAF,
                out[part],
            )

        in_threads(count, len(positions), 4_000 + len(positions) // 32)
        return self._in_order(among, positions, out)

    def savings(self, among: np.ndarray, present: np.ndarray, cutoff: float) -> np.ndarray:
        present = present.take(self.points.order) / self.geometry.unit
        weight, least, greatest, total = kdtree.summarise(self.points.nodes, self.demand, present).T
        mean = total / np.maximum(weight, 1e-300)
        moments = np.column_stack([self._moments, mean, np.maximum(greatest - mean, mean - least)])
        positions = self._positions(among)
        out = np.full(len(positions), np.inf)
        metric = METRICS.index(self.problem.metric)
        tree_savings.savings(
            self.points,
            self.sites,
            positions,
            present,
            self.demand,
            moments,
            float(cutoff / self.geometry.unit),
            metric,
            out,
        )
        return self._in_order(among, positions, out * self.geometry.unit)

    @cached_property
    def _moments(self) -> np.ndarray:
        """Each node's centroid, weight, and the distance from the centroid that holds its points."""
        weight, least, greatest, total = np.array(
            [kdtree.summarise(self.points.nodes, self.demand, axis) for axis in self.points.axes]
        ).transpose(2, 0, 1)
        centroid = total / np.maximum(weight, 1e-300)
        corner = np.maximum(np.maximum(greatest - centroid, centroid - least), 0)
        return np.column_stack(
            [*centroid, weight[0], np.linalg.norm(corner, 1 if self.manhattan else 2, axis=0)]
        )

    def _positions(self, among: np.ndarray) -> np.ndarray:
        chosen = np.zeros(len(self.position), bool)
        chosen[self.position[among]] = True
        return np.flatnonzero(chosen)

    def _in_order(self, among: np.ndarray, positions: np.ndarray, values: np.ndarray) -> np.ndarray:
        spread = np.empty(len(self.position))
        spread[positions] = values
        return spread.take(self.position.take(among))
