"""K-means: centers anywhere, at the least weighted sum of squared straight-line distances.

scikit-learn solves the plain case. It cannot hold existing sites still or keep centers on the sphere, so
those take Lloyd's steps here. Under the Manhattan metric the centers are still means.
"""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin_min
from threadpoolctl import threadpool_limits

from fairviz.cluster.problem import Problem
from fairviz.errors import InputError
from fairviz.progress import Progress

STARTS = 10


def kmeans(problem: Problem, k: int, rng: np.random.Generator, progress: Progress) -> np.ndarray:
    """The coordinates of k centers, the existing sites first."""
    if problem.geometry is None or problem.candidates is None:
        raise InputError("K-means needs coordinates, and a cost matrix has none. Use k-median instead.")
    free = k - len(problem.fixed)
    existing = problem.candidates[list(problem.fixed)]
    if free == 0:
        return existing
    served = problem.demand > 0
    points, weights = problem.embedded[served], problem.demand[served]
    held = problem.embedded_sites[list(problem.fixed)]
    places = len(Problem(np.vstack([held, points]), fixed=range(len(held))).unopened(range(len(held))))
    if places < free:
        raise InputError(
            f"K-means has only {places:,} distinct points to put {free:,} new centers on. "
            "Lower k, or use k-median."
        )
    sphere = problem.metric == "haversine"
    runs = []
    with threadpool_limits(1, user_api="openmp"):  # the order of its sums depends on the number of threads
        for start in range(STARTS):
            progress(start / STARTS, f"K-means, start {start + 1} of {STARTS}")
            if sphere or len(held):
                runs.append(_lloyd(points, weights, held, k, sphere, rng))
            else:
                model = KMeans(k, n_init=1, random_state=rng.integers(2**31)).fit(
                    points, sample_weight=weights
                )
                runs.append((model.inertia_, model.cluster_centers_))
    centers = min(runs, key=lambda run: run[0])[1]
    return np.vstack([existing, problem.geometry.restore(centers[len(held) :])])


def _lloyd(
    points: np.ndarray, weights: np.ndarray, held: np.ndarray, k: int, sphere: bool, rng: np.random.Generator
) -> tuple[float, np.ndarray]:
    """One k-means++ start around the `held` centers, which never move."""
    origin = points.mean(axis=0)
    points, centers = np.ascontiguousarray(points - origin), np.empty((k, points.shape[1]))
    squares = np.full(len(points), np.inf)
    for slot in range(k):
        odds = weights * squares if slot else weights
        centers[slot] = held[slot] - origin if slot < len(held) else rng.choice(points, p=odds / odds.sum())
        squares = np.minimum(squares, np.square(points - centers[slot]).sum(axis=1))
    weighted, inertia = points.T * weights, np.inf
    for _ in range(300):
        labels, lines = pairwise_distances_argmin_min(points, centers)
        before, inertia = inertia, float((weights * lines**2).sum())
        mass = np.bincount(labels, weights, k)
        moving = np.flatnonzero((mass > 0) & (np.arange(k) >= len(held)))
        means = (
            np.column_stack([np.bincount(labels, axis, k) for axis in weighted])[moving] / mass[moving, None]
        )
        if sphere:
            length = np.linalg.norm(means + origin, axis=1, keepdims=True)
            means = np.divide(means + origin, length, out=centers[moving] + origin, where=length > 0) - origin
        centers[moving] = means
        if inertia >= before * (1 - 1e-5):
            break
    return inertia, centers + origin
