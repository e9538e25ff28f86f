"""Open centers under change: each point's two nearest, kept up to date from swap to swap."""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.problem import Problem


class OpenCenters:
    """The existing sites take the first slots of `centers`, and the others are `movable`."""

    def __init__(self, problem: Problem, centers: list[int]) -> None:
        self.problem, self.centers = problem, list(centers)
        self.movable = range(len(problem.fixed), len(centers))
        self.labels, self.present, self.second = self._two_nearest(None)
        self.objective = rules.objective(self.present, problem.demand)

    def without(self, slot: int) -> np.ndarray:
        """Each point's distance if the center in `slot` closed."""
        return np.where(self.labels == slot, self.second, self.present)

    def served(self) -> np.ndarray:
        """The demand that each center serves."""
        return np.bincount(self.labels + 1, self.problem.demand, len(self.centers) + 1)[1:]

    def swap(self, slot: int, candidate: int) -> None:
        old, new = self.problem.search().distances([self.centers[slot], candidate])
        self.centers[slot] = candidate
        touched = np.flatnonzero(np.minimum(old, new) <= self.second)
        self.labels[touched], self.present[touched], self.second[touched] = self._two_nearest(touched)
        self.objective = rules.objective(self.present, self.problem.demand)

    def _two_nearest(self, points: np.ndarray | None) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        count = self.problem.n_points if points is None else len(points)
        labels, first, second = np.full(count, -1), np.full(count, np.inf), np.full(count, np.inf)
        search, step = self.problem.search(), max(1, 2**20 // max(count, 1))
        for start in range(0, len(self.centers), step):
            for slot, row in enumerate(search.distances(self.centers[start : start + step], points), start):
                np.putmask(labels, row < first, slot)
                np.minimum(second, np.maximum(first, row), out=second)
                np.minimum(first, row, out=first)
        return labels, first, second
