"""Who would rather have another site, even when they are too few to block the plan."""

import numpy as np
from numpy.typing import ArrayLike

from fairviz.cluster import checks, limits, rules
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Coalition, Plan
from fairviz.cluster.search.scan import stages
from fairviz.progress import Progress, silent


def coalition_at(problem: Problem, plan: Plan, candidate: int, factor: float = 1.0) -> Coalition:
    """The points that would be more than `factor` times nearer to one candidate than they are now."""
    row = int(checks.rows([candidate], "candidates", problem.n_candidates)[0])
    least = rules.beyond(checks.factor(factor, "The factor"))
    members = np.flatnonzero(problem.gainers(plan.distances, row, least))
    demand = float(problem.demand[members].sum())
    share = demand * plan.k / float(problem.demand.sum())
    blocks = demand >= problem.need(plan.k)
    return Coalition(row, factor, members, demand * problem.weight_unit, share, blocks)


def complaint_shares(
    problem: Problem,
    plan: Plan,
    factor: float = 1.0,
    candidates: ArrayLike | None = None,
    progress: Progress = silent,
) -> np.ndarray:
    """For each candidate, the weight of its `coalition_at` divided by the entitlement. 1 or more blocks."""
    factor = checks.factor(factor, "The factor")
    among = np.arange(problem.n_candidates)
    if candidates is not None:
        among = checks.rows(candidates, "candidates", problem.n_candidates)
    limits.check_audit(problem, None, len(among))
    search, reach = problem.search(progress), rules.reach(plan.distances, rules.beyond(factor))
    counts = []
    for done, share in enumerate(np.array_split(among, search.n_jobs)):
        progress(done / search.n_jobs, "Counting complaints")
        counts.append(search.count(share, reach, problem.demand))
    return np.concatenate(counts) * (plan.k / problem.demand.sum())


def nearest_miss(
    problem: Problem, plan: Plan, factor: float = 1.0, progress: Progress = silent
) -> Coalition | None:
    """The heaviest group that one candidate would bring more than `factor` times nearer, or None."""
    reach = rules.reach(plan.distances, rules.beyond(checks.factor(factor, "The factor")))
    limits.check_audit(problem, None)
    search = problem.search(progress)
    *few, everyone = stages(problem.sites)
    known = max((search.count(among, reach, problem.demand).max() for among in few), default=0.0)
    best, heaviest, cutoff = -1, 0.0, known * (1 - rules.MARGIN)
    for done, among in enumerate(search.split_jobs(everyone)):
        progress(done / search.n_jobs, "Looking for the nearest miss")
        support = search.support(among, reach, problem.demand, cutoff)
        while among.size and support[top := support.argmax()] > max(rules.beyond(heaviest), cutoff):
            weight = search.count(among[top : top + 1], reach, problem.demand)[0]
            support[top] = 0
            if weight > heaviest:
                best, heaviest = int(among[top]), weight
    return coalition_at(problem, plan, best, factor) if best >= 0 else None
