"""Who would rather go elsewhere, short of blocking: the complaint map and the nearest miss."""

import numpy as np
from numpy.typing import ArrayLike

from fairviz.cluster import checks, rules
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Coalition, Plan
from fairviz.progress import Progress, silent


def coalition_at(problem: Problem, plan: Plan, candidate: int, factor: float = 1.0) -> Coalition:
    """The points that would be more than `factor` times nearer to one candidate than they are now."""
    row = checks.rows([candidate], "candidates", problem.n_candidates)
    gains = rules.ratios(plan.distances, problem.distances(row)[0])
    members = np.flatnonzero((gains > checks.factor(factor, "The factor")) & (problem.weights > 0))
    demand = float(problem.demand[members].sum())
    share = demand * plan.k / float(problem.demand.sum())
    blocks = demand >= problem.need(plan.k)
    return Coalition(int(row[0]), factor, members, demand * problem.weight_unit, share, blocks)


def complaint_shares(
    problem: Problem,
    plan: Plan,
    factor: float = 1.0,
    candidates: ArrayLike | None = None,
    progress: Progress = silent,
) -> np.ndarray:
    """For each candidate (or each of the rows given), the share of an entitlement in its `coalition_at`."""
    factor = checks.factor(factor, "The factor")
    among = np.arange(problem.n_candidates)
    if candidates is not None:
        among = checks.rows(candidates, "candidates", problem.n_candidates)
    shares = np.empty(len(among))
    for part, block in problem.search(progress).blocks(among):
        shares[part] = (rules.ratios(plan.distances, block) > factor) @ problem.demand
    return shares * (plan.k / problem.demand.sum())


def nearest_miss(
    problem: Problem, plan: Plan, factor: float = 1.0, progress: Progress = silent
) -> Coalition | None:
    """The heaviest coalition at `factor`, or None if nobody at all would gain that much."""
    shares = complaint_shares(problem, plan, factor, progress=progress)
    return coalition_at(problem, plan, int(shares.argmax()), factor) if shares.any() else None
