"""Expanding approvals (after Aziz et al. 2023): exactly k centers.

Each point has a budget of its weight, and a center costs one entitlement. The unopened candidate that can be
paid for at the smallest radius opens, and its nearest points pay. Points at the radius itself share the
remainder in proportion, so the order of the rows does not matter. Existing sites are paid for first.
"""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.methods.local_search.additions import fill_up
from fairviz.cluster.methods.openings import Balls
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Solution
from fairviz.progress import Progress, silent


def expanding_approvals(problem: Problem, k: int, progress: Progress = silent) -> Solution:
    search, need = problem.search(progress), problem.need(k)
    center_cost = float(problem.demand.sum()) / k
    budgets, never_captured = problem.demand.copy(), np.full(problem.n_points, np.inf)
    centers, balls = list(problem.fixed), Balls(search)
    for center in centers:
        _charge(budgets, search.distances([center])[0], need, center_cost)
    while len(centers) < k:
        progress(len(centers) / k, f"Paying for center {len(centers) + 1} of {k}")
        left = rules.entitled_weight(float(budgets.sum()), 1)
        need = min(need, left)  # rounding must not cost the last center
        found = balls.next_opening(problem.unopened(centers), never_captured, budgets, need)
        if found is None:  # no site can be reached by enough of the budgets left
            break
        centers.append(found[1])
        _charge(budgets, search.distances(centers[-1:])[0], need, center_cost)
    added = fill_up(problem, centers, k)
    return Solution(centers + added, len(added))


def _charge(budgets: np.ndarray, distances: np.ndarray, need: float, center_cost: float) -> None:
    radius = rules.entitled_at(distances, budgets, need)
    inside, boundary = distances < radius, distances == radius
    owed, held = center_cost - budgets[inside].sum(), budgets[boundary].sum()
    budgets[inside] = 0
    if radius < np.inf:
        budgets[boundary] *= max(0.0, 1 - owed / held)
