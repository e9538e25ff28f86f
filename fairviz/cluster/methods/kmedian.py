"""K-median: k of the candidates at the least weighted sum of distances, with no regard to fairness.

Single swaps reach a local optimum. Moving a few centers at random and swapping again finds better ones.
A large problem does that on a weighted sample, the sketch, and finishes the best outcome on every point.
"""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.methods.local_search.additions import best_addition, unknown_savings
from fairviz.cluster.methods.local_search.open_centers import OpenCenters
from fairviz.cluster.methods.local_search.swaps import descend
from fairviz.cluster.problem import Problem
from fairviz.progress import Progress, part, silent

SKETCH_PAIRS = 1_000_000
SKETCH_SITES = 500
EFFORT = 2e8
"""Pairs times centers, summed over the restarts of one search."""


def kmedian(problem: Problem, k: int, rng: np.random.Generator, progress: Progress = silent) -> list[int]:
    problem.search(progress)
    start = seed_centers(problem, list(problem.fixed), k, rng)
    sketched = sketch(OpenCenters(problem, start), rng)
    if sketched is None:
        return _lowest_rows(cheapest(_local_optima(problem, start, rng, progress)))
    small, rows = sketched
    optima = _local_optima(small, np.searchsorted(rows, start).tolist(), rng, part(progress, 0, 0.4))
    best = cheapest([OpenCenters(problem, rows[each.centers].tolist()) for each in distinct(optima)[:3]])
    return descend(best, progress=part(progress, 0.4, 1)).centers


def _local_optima(
    problem: Problem, start: list[int], rng: np.random.Generator, progress: Progress
) -> list[OpenCenters]:
    count = count_restarts(problem, len(start))
    optima = [descend(OpenCenters(problem, start), progress=part(progress, 0, 1 / count))]
    for done in range(1, count):
        perturbed = perturb(cheapest(optima), rng, afresh=done % 4 == 1)
        optima.append(
            descend(
                OpenCenters(problem, perturbed), progress=part(progress, done / count, (done + 1) / count)
            )
        )
    return optima


def _lowest_rows(current: OpenCenters) -> list[int]:
    """Where another candidate would do as well, the lower row takes the center."""
    problem = current.problem
    for slot in current.movable if problem.search().matrix is not None else ():
        lower = problem.unopened(current.centers)
        found = best_addition(
            problem, lower[lower < current.centers[slot]], current.without(slot), unknown_savings(problem)
        )
        if found and not rules.cheaper(current.objective, found[1]):
            current.swap(slot, found[0])
    return current.centers


def count_restarts(problem: Problem, k: int) -> int:
    """How many local searches a problem can afford."""
    free = k - len(problem.fixed)
    if free < 2 or k == problem.max_k:
        return 1
    return int(np.clip(EFFORT / (k * (problem.n_points * len(problem.sites) + 3e5)), 1, 8 * free))


def cheapest(plans: list[OpenCenters]) -> OpenCenters:
    best = plans[0]
    for each in plans[1:]:
        if rules.cheaper(each.objective, best.objective):
            best = each
    return best


def distinct(plans: list[OpenCenters]) -> list[OpenCenters]:
    """The different plans, cheapest first."""
    return sorted({frozenset(each.centers): each for each in plans}.values(), key=lambda each: each.objective)


def perturb(current: OpenCenters, rng: np.random.Generator, afresh: bool) -> list[int]:
    """Move two or three centers, or all that can move."""
    moved = current.movable if afresh else rng.permutation(current.movable)[: rng.integers(2, 4)].tolist()
    kept = [center for slot, center in enumerate(current.centers) if slot not in moved]
    return seed_centers(current.problem, kept, len(current.centers), rng)


def seed_centers(problem: Problem, centers: list[int], k: int, rng: np.random.Generator) -> list[int]:
    """Add centers up to k, each the free site nearest to a point drawn by weight times distance."""
    search = problem.search()
    centers, present = list(centers), search.present(centers)
    while len(centers) < k:
        odds = problem.demand * np.minimum(present, problem.span)
        odds = odds if odds.any() else problem.demand
        point = rng.choice(problem.n_points, 1, p=odds / odds.sum())
        free = problem.unopened(centers)
        centers.append(int(free[problem.distances(free, point).argmin()]))
        present = np.minimum(present, search.distances(centers[-1:])[0])
    return centers


def sketch(current: OpenCenters, rng: np.random.Generator) -> tuple[Problem, np.ndarray] | None:
    """A small problem whose costs and weights estimate the whole's, and the rows of its candidates.

    Points are drawn half by weight and half by cost, so that far outliers are not missed. There is no sketch
    of a problem that is small already, or that has too many centers for one to tell much.
    """
    problem, k = current.problem, len(current.centers)
    if (
        problem.n_points * len(problem.sites) <= 2 * SKETCH_PAIRS
        or not current.movable
        or k > SKETCH_SITES // 8
    ):
        return None
    odds = problem.demand / problem.demand.sum()
    costs = odds * np.minimum(current.present, problem.span)
    if costs.any():
        odds = (odds + costs / costs.sum()) / 2
    size = SKETCH_PAIRS // min(len(problem.sites), SKETCH_SITES)
    order = problem.search().spatial_order(current.labels, current.present)
    points = order[problem.demand[order] > 0]
    weights = problem.demand[points]
    if len(points) > size:  # evenly spaced along that order, which misses far less than independent draws
        marks = (np.arange(size) + rng.random()) / size
        running = np.cumsum(odds[points])
        drawn, counts = np.unique(np.searchsorted(running, marks * running[-1]), return_counts=True)
        points = points[drawn]
        weights = problem.demand[points] * counts / odds[points]
    sites = problem.sites
    if len(sites) > SKETCH_SITES:
        sites = _nearest_sites(problem, points[:: -(-len(points) // SKETCH_SITES)], rng)
    rows = np.union1d(sites, current.centers)
    small = problem.subset(points, weights, rows)
    return (small, rows) if small.max_k >= k else None


def _nearest_sites(problem: Problem, points: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    if problem.candidates is problem.points:
        return problem.first_equal[points]
    sites = rng.permutation(problem.sites)[: 10 * SKETCH_SITES]
    return sites[problem.distances(sites, points).argmin(axis=0)]
