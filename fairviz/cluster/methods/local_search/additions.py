"""Find the one center that lowers the cost most. Filling a plan up to k and every swap both use it."""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.problem import Problem
from fairviz.cluster.rules import Objective
from fairviz.cluster.search.scan import stages
from fairviz.progress import Progress, silent

NEAR_TIES = 16
"""How many candidates that can beat the best by rounding alone are still measured."""


def best_addition(
    problem: Problem,
    among: np.ndarray,
    present: np.ndarray,
    max_savings: np.ndarray,
    to_beat: Objective = (np.inf, np.inf),
) -> tuple[int, Objective] | None:
    """The candidate that gives the lowest objective, and that objective, or None if none beats `to_beat`.

    A tie goes to the lowest row. `max_savings` holds an upper bound on what each candidate would save, and
    is tightened in place. It can be reused for as long as no point's `present` distance grows.
    """
    search, demand = problem.search(), problem.demand
    capped, cutoff = present, -np.inf
    if present.max() == np.inf:
        # Serving more comes first. Among equals, any long distance can stand in for the unserved.
        capped = np.minimum(present, problem.span)
        if problem.geometry is None and among.size:
            newly_served = search.count(among, np.where(present == np.inf, np.inf, 0.0), demand)
            among = among[newly_served >= newly_served.max() * (1 - rules.TOLERANCE)]
    total = rules.objective(capped, demand)[1]
    if capped is present and to_beat[0] == 0:
        cutoff = total - to_beat[1]
    slack = rules.MARGIN * total

    best, lowest, ties = -1, to_beat, 0
    for stage in [among] if search.quick else stages(among):
        stage = stage[max_savings[stage] >= cutoff - slack]
        if not stage.size:
            continue
        bounds = max_savings[stage] = np.minimum(
            max_savings[stage], search.savings(stage, capped, cutoff - slack)
        )
        viable = bounds >= cutoff - slack
        stage, bounds = stage[viable], bounds[viable]
        while stage.size and bounds[top := bounds.argmax()] > -np.inf and bounds[top] >= cutoff - slack:
            ties += bounds[top] <= cutoff + slack
            if ties > NEAR_TIES:
                break
            candidate, bounds[top] = int(stage[top]), -np.inf
            objective = rules.objective(np.minimum(present, search.distances([candidate])[0]), demand)
            cutoff = max(cutoff, total - objective[1] - (objective[0] * problem.span if objective[0] else 0))
            if rules.cheaper(objective, lowest) or (
                candidate < best and not rules.cheaper(lowest, objective)
            ):
                best, lowest = candidate, objective
        ties = 0
    return (best, lowest) if best >= 0 else None


def unknown_savings(problem: Problem) -> np.ndarray:
    return np.full(problem.n_candidates, np.inf)


def fill_up(problem: Problem, centers: list[int], k: int, progress: Progress = silent) -> list[int]:
    """The centers to add, one by one, to reach k. Adding a center never raises rho."""
    search, max_savings = problem.search(), unknown_savings(problem)
    added: list[int] = []
    present = search.present(centers) if len(centers) < k else np.empty(0)
    for count in range(len(centers), k):
        progress(len(added) / (k - len(centers)), f"Adding center {count + 1} of {k}")
        if found := best_addition(problem, problem.unopened(centers + added), present, max_savings):
            added.append(found[0])
            present = np.minimum(present, search.distances(added[-1:])[0])
    return added
