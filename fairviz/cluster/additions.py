"""The one center that lowers the price most. Filling a plan up to k and k-median swaps both add it."""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.problem import Problem
from fairviz.progress import Progress, silent


def best_addition(problem: Problem, among: np.ndarray, present: np.ndarray, bounds: np.ndarray) -> int:
    """The lowest of the cheapest candidates, given upper `bounds` on what each would save."""
    search = problem.search()
    total = rules.price(present, problem.demand)[1]
    best, lowest = -1, (np.inf, np.inf)
    bounds = bounds.copy()
    while (
        bounds[top := bounds.argmax()] > -np.inf and total - bounds[top] <= lowest[1] + rules.MARGIN * total
    ):
        candidate, bounds[top] = int(among[top]), -np.inf
        price = rules.price(np.minimum(present, search.distances([candidate])[0]), problem.demand)
        if rules.cheaper(price, lowest) or (candidate < best and not rules.cheaper(lowest, price)):
            best, lowest = candidate, price
    return best


def addition_bounds(problem: Problem, among: np.ndarray, present: np.ndarray) -> np.ndarray:
    if np.isinf(present).any():
        return np.full(len(among), np.inf)
    return problem.search().savings(among, present, 0.0)


def fill_up(problem: Problem, centers: list[int], k: int, progress: Progress = silent) -> list[int]:
    """The centers to add, one by one, to reach k. Adding a center never raises rho."""
    search = problem.search()
    added: list[int] = []
    present = search.present(centers)
    for count in range(len(centers), k):
        progress(len(added) / (k - len(centers)), f"Adding center {count + 1} of {k}")
        among = problem.unopened(centers + added)
        added.append(best_addition(problem, among, present, addition_bounds(problem, among, present)))
        present = np.minimum(present, search.distances(added[-1:])[0])
    return added
