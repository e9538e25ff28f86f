"""The two questions that every algorithm asks of many candidates at once.

`support`: what weight of points has this candidate within reach? `savings`: how much would it cut the cost?
`Scan` answers by looking at every pair. Its subclasses answer faster with upper bounds, so that they can
rule candidates out but never decide anything.
"""

import os
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from fairviz.cluster import limits, rules
from fairviz.cluster.instance import Instance, Rows

QUICK_WORK = 2e9
"""In the units of `limits.work`: a look at every candidate that takes a few hundredths of a second."""
PILOT = 128
"""How many candidates are looked at before all of them."""
BLOCK = 2**16
"""Pairs looked at in one step: small enough to stay in the processor's cache."""


class Scan:
    """Every pair, from a kept matrix or from distances computed a block at a time."""

    def __init__(self, problem: Instance, keep: bool = False) -> None:
        self.problem: Instance = weakref.proxy(problem)  # a cycle would delay freeing both
        self.matrix = problem.embedded_sites if problem.geometry is None else None
        if keep and self.matrix is None:
            matrix = np.empty((problem.n_candidates, problem.n_points))
            for part, block in self.blocks(np.arange(problem.n_candidates)):
                matrix[part] = block
            self.matrix = matrix
        work = 0.0 if self.matrix is not None else limits.work(problem, problem.n_points)
        self.quick = work <= QUICK_WORK  # whether every swap can afford a look at every candidate
        self.n_jobs = int(np.clip(work // 3e10, 1, 64))  # how many jobs such a look is worth

    def spatial_order(self, labels: np.ndarray, present: np.ndarray) -> np.ndarray:
        """The points in an order that keeps like ones together, given their centers and distances."""
        return np.lexsort((present, labels))

    def split_jobs(self, among: np.ndarray) -> list[np.ndarray]:
        """Split the candidates into jobs."""
        return np.array_split(among, self.n_jobs)

    def distances(self, candidates: Rows, points: np.ndarray | None = None) -> np.ndarray:
        """`Instance.distances`, looked up where they are kept, in a new array."""
        if self.matrix is None:
            return self.problem.distances(candidates, points)
        rows = self.matrix[np.asarray(candidates, np.intp)]
        return rows if points is None else rows.take(points, axis=1)

    def blocks(self, among: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        step = max(1, BLOCK // self.problem.n_points)
        for start in range(0, len(among), step):
            part = slice(start, start + step)
            yield part, self.distances(among[part])

    def present(self, centers: Rows) -> np.ndarray:
        """Each point's distance to the nearest of `centers`."""
        nearest = np.full(self.problem.n_points, np.inf)
        for _, block in self.blocks(np.asarray(centers, np.intp)):
            np.minimum(nearest, block.min(axis=0), out=nearest)
        return nearest

    def support(self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray, cutoff: float) -> np.ndarray:
        """For each y, the weight of points i with d(i, y) < reach[i]; below `cutoff`, an upper bound."""
        return self._totals(among, lambda block: np.less(block, reach, out=block) @ weights)

    def count(self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The exact support of each candidate."""
        return self.support(among, reach, weights, 0.0)

    def savings(self, among: np.ndarray, present: np.ndarray, cutoff: float) -> np.ndarray:
        """An upper bound on what each y would save. It is tight for the best, if that reaches `cutoff`."""
        demand = self.problem.demand
        costs = self._totals(among, lambda block: np.minimum(block, present, out=block) @ demand)
        return present @ demand - costs

    def _totals(self, among: np.ndarray, total: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        totals = np.empty(len(among))

        def work(share: slice) -> None:
            for part, block in self.blocks(among[share]):
                totals[share][part] = total(block)

        in_threads(work, len(among), 1 + 2**23 // self.problem.n_points)
        return totals

    def shortlist(self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray, need: float) -> np.ndarray:
        """The candidates whose support may come to `need`, the best supported first."""
        cutoff = need * (1 - rules.MARGIN)
        support = self.support(among, reach, weights, cutoff)
        kept = np.flatnonzero(support >= cutoff)
        return among[kept[np.argsort(-support[kept], kind="stable")]]


def in_threads(work: Callable[[slice], None], count: int, step: int) -> None:
    """Call `work` on slices of `count` items, on every core. It starts much sooner than a sweep."""
    parts = [slice(start, start + step) for start in range(0, count, step)]
    if len(parts) > 1:
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            list(pool.map(work, parts))
    elif parts:
        work(parts[0])


def stages(among: np.ndarray) -> list[np.ndarray]:
    """A few candidates and then all, so that a good answer can prune the full search."""
    return [among] if len(among) < 4 * PILOT else [among[:: len(among) // PILOT], among]
