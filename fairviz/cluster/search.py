"""The two questions that every algorithm asks of many candidates at once.

`support`: what weight of points has this candidate within reach? `savings`: how much would it cut the cost?
`Scan` answers by looking at every pair. Its subclasses answer faster with upper bounds, so that they can
rule candidates out but never decide anything.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from fairviz.cluster import limits, rules
from fairviz.cluster.metrics import FEW_AXES
from fairviz.progress import Progress

if TYPE_CHECKING:
    from fairviz.cluster.problem import Problem, Rows

KEPT_PAIRS = 2500**2
SEEDS = 128
BLOCK = 2**16
"""Pairs looked at in one step: small enough to stay in the processor's cache."""


class Scan:
    """Every pair, from a kept matrix or from distances computed a block at a time."""

    shares = 1
    """Into how many jobs one look at every candidate is worth splitting."""
    local_jobs = -1

    def __init__(self, problem: "Problem", keep: bool = False) -> None:
        self.problem = problem
        self.matrix = problem.embedded_sites if problem.space is None else None
        if keep and self.matrix is None:
            matrix = np.empty((problem.n_candidates, problem.n_points))
            for part, block in self.blocks(np.arange(problem.n_candidates)):
                matrix[part] = block
            self.matrix = matrix
        self.quick = self.matrix is not None  # whether every swap can afford a look at every candidate
        if not self.quick:
            self.shares = int(np.clip(limits.work(problem, problem.n_points) // 2e10, 1, 64))

    def share_out(self, among: np.ndarray) -> list[np.ndarray]:
        return np.array_split(among, self.shares)

    def distances(self, candidates: "Rows", points: np.ndarray | None = None) -> np.ndarray:
        """`Problem.distances`, looked up where they are kept, in a new array."""
        if self.matrix is None:
            return self.problem.distances(candidates, points)
        rows = self.matrix[np.asarray(candidates, np.intp)]
        return rows if points is None else rows.take(points, axis=1)

    def blocks(self, among: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        step = max(1, BLOCK // self.problem.n_points)
        for start in range(0, len(among), step):
            part = slice(start, start + step)
            yield part, self.distances(among[part])

    def present(self, centers: "Rows") -> np.ndarray:
        """Each point's distance to the nearest of `centers`."""
        nearest = np.full(self.problem.n_points, np.inf)
        for _, block in self.blocks(np.asarray(centers, np.intp)):
            np.minimum(nearest, block.min(axis=0), out=nearest)
        return nearest

    def support(self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray, bar: float) -> np.ndarray:
        """At least the weight of points i with d(i, y) < reach[i], for each y; tight from `bar` upward."""
        support = np.empty(len(among))
        for part, block in self.blocks(among):
            support[part] = np.less(block, reach, out=block) @ weights
        return support

    def count(self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """The support itself."""
        return self.support(among, reach, weights, 0.0)

    def savings(self, among: np.ndarray, present: np.ndarray, bar: float) -> np.ndarray:
        """At least the cost that each y would save; tight for the best, if that reaches `bar`."""
        saved = np.empty(len(among))
        for part, block in self.blocks(among):
            saved[part] = np.minimum(block, present, out=block) @ self.problem.demand
        return present @ self.problem.demand - saved

    def shortlist(self, among: np.ndarray, reach: np.ndarray, weights: np.ndarray, need: float) -> np.ndarray:
        """The candidates whose support may come to `need`, the best supported first."""
        bar = need * (1 - rules.MARGIN)
        support = self.support(among, reach, weights, bar)
        kept = np.flatnonzero(support >= bar)
        return among[kept[np.argsort(-support[kept], kind="stable")]]


def stages(among: np.ndarray) -> list[np.ndarray]:
    """A few candidates and then all, so that a good answer is known before the long look."""
    return [among] if len(among) < 4 * SEEDS else [among[:: len(among) // SEEDS], among]


def search_for(problem: "Problem", progress: Progress) -> Scan:
    """Small problems keep their matrix, so they import and compile nothing."""
    pairs, axes = problem.n_points * problem.n_candidates, problem.embedded.shape[1]
    if problem.space is None or (pairs <= KEPT_PAIRS and pairs * axes <= 16 * KEPT_PAIRS):
        return Scan(problem, keep=True)
    if axes <= FEW_AXES:
        progress(0.0, "Preparing the fast search, which compiles for some seconds the first time")
        from fairviz.cluster.tree import Tree

        return Tree(problem, problem.space)
    if problem.metric == "manhattan":
        return Scan(problem)
    from fairviz.cluster.tiles import Tiles

    return Tiles(problem, problem.space)
