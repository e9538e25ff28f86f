"""Greedy Capture (Chen et al. 2019).

A ball grows around every candidate at one rate. A candidate opens when its ball holds an entitled set of
uncaptured points, and captures them. Open balls keep growing and capture what they touch, ahead of any
opening at the same radius. With a metric and no existing sites, rho <= 1 + sqrt 2.
"""

from collections.abc import Sequence

import numpy as np

from fairviz.cluster.audit.evaluation import nearest
from fairviz.cluster.methods.local_search.additions import fill_up
from fairviz.cluster.methods.openings import Balls
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import CaptureHistory, Opening, Solution
from fairviz.progress import Progress, part, silent


def greedy_capture(problem: Problem, k: int, fill: bool = True, progress: Progress = silent) -> Solution:
    search, need = problem.search(progress), problem.need(k)
    centers, radii = list(problem.fixed), [0.0] * len(problem.fixed)
    present, balls = search.present(centers), Balls(search)
    while len(centers) < k:
        progress(0.7 * len(centers) / k, f"Growing balls: {len(centers)} open")
        found = balls.next_opening(problem.unopened(centers), present, problem.demand, need)
        if found is None:
            break
        radii.append(found[0])
        centers.append(found[1])
        present = np.minimum(present, search.distances(centers[-1:])[0])
    added = fill_up(problem, centers, k, part(progress, 0.7, 1)) if fill else []
    return Solution(centers + added, len(added), radii=tuple(radii))


def replay(problem: Problem, centers: Sequence[int], radii: Sequence[float]) -> CaptureHistory:
    """A point is captured by the first open ball to cover it; at one radius, by the ball opened first."""
    opened = list(zip(centers, radii, strict=False))
    covered = (np.maximum(problem.distances([center])[0], radius) for center, radius in opened)
    captured_by, capture_radius = nearest(covered, problem.n_points)
    at_opening = (captured_by >= 0) & (capture_radius == np.array([*radii, np.nan])[captured_by])
    weights = np.bincount(captured_by[at_opening], problem.weights[at_opening], len(opened))
    openings = tuple(
        Opening(center, radius, float(weight), center in problem.fixed)
        for (center, radius), weight in zip(opened, weights, strict=True)
    )
    return CaptureHistory(openings, capture_radius, captured_by)
