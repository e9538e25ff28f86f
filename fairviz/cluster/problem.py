"""A siting problem with its search, reusable across k and methods."""

import threading
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fairviz.cluster.docstrings import documented
from fairviz.cluster.instance import Instance
from fairviz.cluster.metrics import FEW_AXES
from fairviz.cluster.search.scan import Scan
from fairviz.progress import Progress, silent

KEPT_PAIRS = 2500**2
"""The largest matrix of distances that is ever built from coordinates: 50 MB."""
PREPARING = "Preparing the fast search, which compiles for some seconds the first time"


@documented
class Problem(Instance):
    """Points and candidate sites, to `solve` or `evaluate` as often as you like.

    DataFrames and Series are matched to the points by their labels. A problem never changes, and may be
    shared between threads or pickled.

    Parameters
    ----------
    points, weights : array-like
        Each point's coordinates or travel costs, and optionally how many people it stands for.
    {candidates, fixed, metric}

    Examples
    --------
    >>> Problem([[0], [1], [9]], weights=[5, 5, 20]).total_weight
    30.0
    """

    def __init__(
        self,
        points: ArrayLike,
        weights: ArrayLike | None = None,
        candidates: ArrayLike | None = None,
        fixed: ArrayLike | None = None,
        metric: str = "euclidean",
    ) -> None:
        super().__init__(points, weights, candidates, fixed, metric)
        self._search: Scan | None = None
        self._lock = threading.Lock()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_search", "_lock")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _search=None, _lock=threading.Lock())

    def search(self, progress: Progress = silent) -> Scan:
        """The fastest way through the candidates, built on first use."""
        with self._lock:
            if self._search is None:
                self._search = _search_for(self, progress)
            return self._search

    @property
    def nbytes(self) -> int:
        """About the memory that the problem holds once it has been solved, for caches to count."""
        held = {id(each): each for each in vars(self).values() if isinstance(each, np.ndarray)}
        pairs = self.n_points * self.n_candidates
        search = 8 * pairs if pairs <= KEPT_PAIRS else 64 * (self.n_points + self.n_candidates)
        return sum(each.nbytes for each in held.values()) + (search if self.geometry else -self.points.nbytes)

    def subset(self, points: np.ndarray, weights: np.ndarray, candidates: np.ndarray) -> "Problem":
        """The problem on some rows. `candidates` must be sorted and hold the fixed sites."""
        fixed = np.searchsorted(candidates, self.fixed)
        if self.candidates is None:
            return Problem(self.points[np.ix_(points, candidates)], weights, None, fixed, self.metric)
        return Problem(self.points[points], weights, self.candidates[candidates], fixed, self.metric)


def _search_for(problem: Instance, progress: Progress) -> Scan:
    """Small problems keep their matrix, so they import and compile nothing."""
    pairs, axes = problem.n_points * problem.n_candidates, problem.embedded.shape[1]
    if problem.geometry is None or (pairs <= KEPT_PAIRS and pairs * axes <= 16 * KEPT_PAIRS):
        return Scan(problem, keep=True)
    if axes <= FEW_AXES:
        progress(0.0, PREPARING)
        from fairviz.cluster.search.tree import Tree

        return Tree(problem, problem.geometry)
    if problem.metric == "manhattan":
        return Scan(problem)
    from fairviz.cluster.search.tiles import Tiles

    progress(0.0, PREPARING)
    return Tiles(problem, problem.geometry)
