"""The audit: rho = max over candidates y of the ratio D_i / d(i, y) that an entitled set all reach."""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Audit, Sample
from fairviz.cluster.search import stages
from fairviz.progress import Progress, silent


def worst_block(
    problem: Problem, present: np.ndarray, k: int, progress: Progress = silent
) -> tuple[float, int | None]:
    """Rho, and the lowest candidate that reaches it, for points now `present` from their centers."""
    search, need = problem.search(progress), problem.need(k)
    rho, worst = 1.0, -1
    for among in stages(problem.sites):
        while among.size:
            progress(0.0, "Looking for a blocking coalition")
            queue = search.shortlist(among, rules.reach(present, rho), problem.demand, need)
            among = queue[:0]
            for position, candidate in enumerate(queue.tolist()):
                factor = rules.blocking_factor(
                    present, search.distances([candidate])[0], problem.demand, need
                )
                if factor > rho:
                    rho, worst, among = factor, candidate, np.sort(queue[position + 1 :])
                    break
                if factor == rho:
                    worst = min(worst, candidate)
    return rho, worst if rho > 1 else None


def describe(
    problem: Problem,
    present: np.ndarray,
    k: int,
    rho: float,
    candidate: int | None,
    sample: Sample | None = None,
) -> Audit:
    """Name the coalition behind a rho."""
    members = np.empty(0, np.intp)
    if candidate is not None:
        gains = rules.ratios(present, problem.distances([candidate])[0])
        members = np.flatnonzero((gains >= rho) & (problem.weights > 0))
    return Audit(
        rho, candidate, members, float(problem.weights[members].sum()), problem.total_weight / k, k, sample
    )
