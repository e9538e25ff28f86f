"""The definitions, written the slow and obvious way, and small random instances full of ties."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from fairviz.cluster import Problem


def distance_matrix(points, sites, metric):
    if metric == "precomputed":
        return np.array(points, float)
    if metric == "haversine":
        a, b = np.radians(points)[:, None], np.radians(sites)[None]
        h = np.sin((a - b) / 2) ** 2
        return (
            2 * 6371.0088 * np.arcsin(np.sqrt(h[..., 0] + np.cos(a[..., 0]) * np.cos(b[..., 0]) * h[..., 1]))
        )
    steps = points[:, None] - sites[None]
    return np.abs(steps).sum(axis=2) if metric == "manhattan" else np.sqrt((steps**2).sum(axis=2))


@dataclass
class Instance:
    problem: Problem
    d: np.ndarray  # points by candidates
    w: np.ndarray
    k: int

    def entitled(self, members):
        return self.k * self.w[members].sum() >= self.w.sum() * (1 - 1e-12)

    def present(self, centers):
        return self.d[:, list(centers)].min(axis=1, initial=np.inf)

    def ratios(self, present):
        with np.errstate(all="ignore"):
            return np.nan_to_num(present[:, None] / self.d, nan=0.0, posinf=np.inf)

    def factors(self, present):
        """For each candidate, the greatest ratio that an entitled set all reach."""
        ratios = self.ratios(present)
        order = np.argsort(-ratios, axis=0)
        entitled = self.k * np.cumsum(self.w[order], axis=0) >= self.w.sum() * (1 - 1e-12)
        return np.take_along_axis(ratios, order, 0)[entitled.argmax(axis=0), np.arange(self.d.shape[1])]

    def rho(self, centers):
        return max(1.0, self.factors(self.present(centers)).max())

    def price(self, centers):
        present = self.present(centers)
        served = np.isfinite(present)
        return round(self.w[~served].sum(), 9), round(self.w[served] @ present[served], 7)

    def free(self, centers):
        """The first candidate at each site without a center."""
        places = self.d.T if self.problem.candidates is None else self.problem.candidates
        first = {tuple(place): row for row, place in reversed(list(enumerate(places)))}
        taken = {tuple(places[center]) for center in centers}
        return sorted(row for place, row in first.items() if place not in taken)

    def plans(self):
        fixed = list(self.problem.fixed)
        return [fixed + list(rest) for rest in itertools.combinations(self.free(fixed), self.k - len(fixed))]

    def greedy(self):
        """Centers and opening radii, stepping through every distance in turn."""
        centers = list(self.problem.fixed)
        radii = [0.0] * len(centers)
        for radius in np.unique(self.d[np.isfinite(self.d)]):
            while len(centers) < self.k:
                held = (self.w * (self.present(centers) > radius)) @ (self.d <= radius)
                ready = np.flatnonzero(self.k * held >= self.w.sum() * (1 - 1e-12))
                if not ready.size:
                    break
                centers.append(int(ready[0]))
                radii.append(radius)
        return centers, radii

    def filled(self, centers):
        centers = list(centers)
        while len(centers) < self.k:
            centers.append(min(self.free(centers), key=lambda each: self.price([*centers, each])))
        return centers


def instance(seed, metric="euclidean", axes=2, points=24, sites=None, most=5, fixed=False):
    """Whole-number coordinates give ties and duplicates. Weights and separate candidates come and go."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(max(1, points // 4), points + 1))
    m = int(rng.integers(2, (sites or points) + 1))
    side = int(rng.choice([3, 6, 12, 40])) if axes < 4 else int(rng.choice([2, 3, 9]))

    def draw(count):
        if metric == "haversine":  # a few places, repeated, around the 180th meridian or all over the globe
            return places[rng.integers(len(places), size=count)]
        return rng.integers(side, size=(count, axes)) * rng.choice([1.0, 1.0, 1.0, 7.0], size=(count, 1))

    places = rng.uniform(-1, 1, (n + 2, 2)) * rng.choice([[3, 3], [89, 179]]) + [0, 180]
    if metric == "precomputed":
        X, candidates = rng.integers(side + 1, size=(n, m)).astype(float), None
        X[rng.random(X.shape) < rng.choice([0, 0.2, 0.7])] = np.inf
    else:
        X, candidates = draw(n), draw(m) if sites or rng.random() < 0.5 else None
    w = [np.ones(n), np.full(n, 1 / n), rng.integers(4, size=n).astype(float), rng.random(n) ** 3][
        rng.integers(4)
    ]
    w[0] = w[0] or 1
    d = distance_matrix(X, X if candidates is None else candidates, metric)
    problem = Problem(X, w, candidates, metric=metric)
    k = int(rng.integers(1, min(most, problem.max_k) + 1))
    if fixed:
        existing = rng.choice(problem.sites, math.ceil(k / 3), replace=False)
        problem = Problem(X, w, candidates, existing, metric)
    return Instance(problem, d, w, k)
