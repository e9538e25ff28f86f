"""Validated points, weights and candidates, and the distances between them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fairviz.cluster import checks, frames, rules
from fairviz.cluster.metrics import METRICS, Geometry
from fairviz.errors import InputError, check_option

Rows = Sequence[int] | np.ndarray


class Instance:
    """The data of a `Problem`, which is all that a search needs to know of it."""

    def __init__(
        self,
        points: ArrayLike,
        weights: ArrayLike | None,
        candidates: ArrayLike | None,
        fixed: ArrayLike | None,
        metric: str,
    ) -> None:
        check_option("The metric", metric, METRICS)
        self.metric = metric
        self.columns = frames.Columns.of(points, metric)
        self.points = self.columns.read(points, "points")
        self.n_points = len(self.points)
        self.weights = frames.weights(weights, points, self.n_points)
        self.candidates: np.ndarray | None = None
        self.geometry: Geometry | None = None
        if metric == "precomputed":
            if candidates is not None:
                raise InputError("A cost matrix has its candidates as columns: leave `candidates` out.")
            self.embedded_sites = np.ascontiguousarray(self.points.T)
            self.points = self.embedded = self.embedded_sites.T
            self.points.flags.writeable = False
            self.site_labels = self.columns.names
            extent = self.span
        else:
            own = candidates is None
            self.candidates = (
                self.points
                if candidates is None
                else self.columns.read(candidates, "candidates", self.points)
            )
            self.site_labels = frames.index_of(points if own else candidates)
            self.geometry = Geometry.around(metric, self.points, self.candidates)
            self.embedded = self.geometry.embed(self.points)
            self.embedded_sites = self.embedded if own else self.geometry.embed(self.candidates)
            extent = max(max(each.max(), -each.min()) for each in (self.points, self.candidates))
        self.n_candidates = len(self.embedded_sites)
        heaviest = float(self.weights.max())
        if max(float(extent), 1.0) * max(heaviest, 1.0) * self.n_points > 1e300:
            raise InputError("Distances times weights are too large to add up. Use larger units.")
        self.total_weight = float(self.weights.sum())

        # Algorithms work on `demand`: the weights scaled to about 1, by a unit that keeps their sums exact.
        equal = not ((self.weights != heaviest) & (self.weights != 0)).any()
        self.weight_unit = heaviest if equal else 2.0 ** (int(np.frexp(heaviest)[1]) - 1)
        self.demand = self.weights / self.weight_unit

        listed = self.rows_of([] if fixed is None else fixed, "fixed sites")
        self.fixed: tuple[int, ...] = tuple(dict.fromkeys(listed.tolist()))
        self.first_equal = _first_equal_row(self.embedded_sites)
        self.sites = np.flatnonzero(self.first_equal == np.arange(self.n_candidates))
        self.max_k = len(self.fixed) + len(self.unopened(self.fixed))

    def rows_of(self, sites: ArrayLike, name: str) -> np.ndarray:
        """The rows of the candidates that a user lists, by number or by label."""
        rows = frames.sites(sites, name, self.n_candidates, self.site_labels, costs=self.geometry is None)
        return checks.no_mask(rows, name, self.n_candidates)

    def check_k(self, k: int) -> int:
        k = checks.count(k, "The number of centers k")
        if k < len(self.fixed):
            raise InputError(
                f"There are {len(self.fixed)} existing sites, which count toward k, but k is {k}. "
                f"Raise k to at least {len(self.fixed)}."
            )
        if k > self.max_k:
            raise InputError(
                f"k is {k:,}, but there are only {self.max_k:,} distinct candidate sites. "
                f"Lower k to at most {self.max_k:,}, or add candidates."
            )
        return k

    def need(self, k: int) -> float:
        """The demand that is entitled to one of k centers."""
        return rules.entitled_weight(float(self.demand.sum()), k)

    def unopened(self, centers: Rows) -> np.ndarray:
        """One candidate, the lowest row, for each distinct site that has no center."""
        return np.delete(
            self.sites, np.searchsorted(self.sites, self.first_equal[np.asarray(centers, np.intp)])
        )

    def distances(self, candidates: Rows, points: np.ndarray | None = None) -> np.ndarray:
        """Exact distances, a row for each of `candidates` and a column for each point (or those given)."""
        rows = np.asarray(candidates, np.intp)
        if self.geometry is None:
            return self.embedded_sites[rows if points is None else np.ix_(rows, points)]
        return self.geometry.between(
            self.embedded_sites[rows], self.embedded if points is None else self.embedded[points]
        )

    def gainers(self, present: np.ndarray, candidate: int, factor: float) -> np.ndarray:
        """Which points of positive weight would be at least `factor` times nearer to a candidate than now."""
        return (rules.ratios(present, self.distances([candidate])[0]) >= factor) & (self.weights > 0)

    @cached_property
    def span(self) -> float:
        """A length that no finite distance exceeds."""
        if self.geometry is None:
            return float(self.points.max(where=np.isfinite(self.points), initial=0))
        both = (self.embedded, self.embedded_sites)
        sides = np.maximum(*(each.max(axis=0) for each in both)) - np.minimum(
            *(each.min(axis=0) for each in both)
        )
        return float(sides.sum()) * self.geometry.unit * (np.pi / 2 if self.metric == "haversine" else 1)


def _first_equal_row(rows: np.ndarray) -> np.ndarray:
    """For each row, the lowest row equal to it. Only rows that share a hash are compared."""
    hashes = np.empty(len(rows), np.uint64)
    mixers = np.random.default_rng(0).integers(2**63, size=rows.shape[1], dtype=np.uint64) | 1
    step = 1 + 2**16 // rows.shape[1]
    for start in range(0, len(rows), step):
        bits = (rows[start : start + step] + 0.0).view(np.uint64)
        hashes[start : start + step] = np.einsum("ij,j", bits ^ bits >> 32, mixers)
    ordered, first_equal = np.sort(hashes), np.arange(len(rows))
    if (ordered[1:] == ordered[:-1]).any():
        _, first, group = np.unique(hashes, return_index=True, return_inverse=True)
        copies = np.flatnonzero(first[group] != first_equal)
        first_equal = first[group]
        collided = copies[(rows[copies] != rows[first_equal[copies]]).any(axis=1)]
        if collided.size:
            _, first, group = np.unique(rows[collided], axis=0, return_index=True, return_inverse=True)
            first_equal[collided] = collided[first[group]]
    return first_equal
