"""Who would rather go elsewhere, short of blocking: the complaint map and the nearest miss."""

import numpy as np
from numpy.typing import ArrayLike

from fairviz.cluster import checks, limits, rules
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Coalition, Plan
from fairviz.cluster.search.scan import stages
from fairviz.progress import Progress, silent


def coalition_at(problem: Problem, plan: Plan, candidate: int, factor: float = 1.0) -> Coalition:
    """The points that would be more than `factor` times nearer to one candidate than they are now."""
    row = checks.rows([candidate], "candidates", problem.n_candidates)
    gains = rules.ratios(plan.distances, problem.distances(row)[0])
    least = rules.beyond(checks.factor(factor, "The factor"))
    members = np.flatnonzero((gains >= least) & (problem.weights > 0))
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
    limits.check_audit(problem, None, len(among))
    search, reach = problem.search(progress), rules.reach(plan.distances, rules.beyond(factor))
    counts = []
    for done, share in enumerate(np.array_split(among, search.shares)):
        progress(done / search.shares, "Counting complaints")
        counts.append(search.count(share, reach, problem.demand))
    return np.concatenate(counts) * (plan.k / problem.demand.sum())


def nearest_miss(
    problem: Problem, plan: Plan, factor: float = 1.0, progress: Progress = silent
) -> Coalition | None:
    """The heaviest coalition at `factor`, or None if nobody at all would gain that much."""
    reach = rules.reach(plan.distances, rules.beyond(checks.factor(factor, "The factor")))
    limits.check_audit(problem, None)
    search = problem.search(progress)
    *few, everyone = stages(problem.sites)
    known = max((search.count(among, reach, problem.demand).max() for among in few), default=0.0)
    best, heaviest, bar = -1, 0.0, known * (1 - rules.MARGIN)
    for done, among in enumerate(search.share_out(everyone)):
        progress(done / search.shares, "Looking for the nearest miss")
        support = search.support(among, reach, problem.demand, bar)
        while among.size and support[top := support.argmax()] > max(rules.beyond(heaviest), bar):
            weight = search.count(among[top : top + 1], reach, problem.demand)[0]
            support[top] = 0
            if weight > heaviest:
                best, heaviest = int(among[top]), weight
    return coalition_at(problem, plan, best, factor) if best >= 0 else None
