"""The one center that lowers the price most. Filling a plan up to k and every swap both add it."""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.problem import Problem
from fairviz.cluster.rules import Price
from fairviz.cluster.search.scan import stages
from fairviz.progress import Progress, silent

NEAR_TIES = 16
"""How many candidates that can beat the best by rounding alone are still measured."""


def best_addition(
    problem: Problem,
    among: np.ndarray,
    present: np.ndarray,
    ceilings: np.ndarray,
    to_beat: Price = (np.inf, np.inf),
) -> tuple[int, Price] | None:
    """The lowest of the candidates that give the least price, if that is cheaper than `to_beat`.

    `ceilings` bounds what each candidate of the problem would save, and is tightened in place. It starts
    infinite, and stays true for as long as no point's `present` distance grows.
    """
    search, demand = problem.search(), problem.demand
    capped, bar = present, -np.inf
    if present.max() == np.inf:
        # Serving more comes first. Among equals, any long distance can stand in for the unserved.
        capped = np.minimum(present, problem.span)
        if problem.space is None and among.size:
            rescued = search.count(among, np.where(present == np.inf, np.inf, 0.0), demand)
            among = among[rescued >= rescued.max() * (1 - rules.TOLERANCE)]
    total = rules.price(capped, demand)[1]
    if capped is present and to_beat[0] == 0:
        bar = total - to_beat[1]
    slack = rules.MARGIN * total

    best, lowest, ties = -1, to_beat, 0
    for stage in [among] if search.quick else stages(among):
        stage = stage[ceilings[stage] >= bar - slack]
        if not stage.size:
            continue
        bounds = ceilings[stage] = np.minimum(ceilings[stage], search.savings(stage, capped, bar - slack))
        hopeful = bounds >= bar - slack
        stage, bounds = stage[hopeful], bounds[hopeful]
        while stage.size and bounds[top := bounds.argmax()] > -np.inf and bounds[top] >= bar - slack:
            ties += bounds[top] <= bar + slack
            if ties > NEAR_TIES:
                break
            candidate, bounds[top] = int(stage[top]), -np.inf
            price = rules.price(np.minimum(present, search.distances([candidate])[0]), demand)
            bar = max(bar, total - price[1] - (price[0] * problem.span if price[0] else 0))
            if rules.cheaper(price, lowest) or (candidate < best and not rules.cheaper(lowest, price)):
                best, lowest = candidate, price
        ties = 0
    return (best, lowest) if best >= 0 else None


def no_ceilings(problem: Problem) -> np.ndarray:
    return np.full(problem.n_candidates, np.inf)


def fill_up(problem: Problem, centers: list[int], k: int, progress: Progress = silent) -> list[int]:
    """The centers to add, one by one, to reach k. Adding a center never raises rho."""
    search, ceilings = problem.search(), no_ceilings(problem)
    added: list[int] = []
    present = search.present(centers) if len(centers) < k else np.empty(0)
    for count in range(len(centers), k):
        progress(len(added) / (k - len(centers)), f"Adding center {count + 1} of {k}")
        if found := best_addition(problem, problem.unopened(centers + added), present, ceilings):
            added.append(found[0])
            present = np.minimum(present, search.distances(added[-1:])[0])
    return added
