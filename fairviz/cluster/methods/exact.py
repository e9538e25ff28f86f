"""The least rho of any plan, by a mixed-integer program with lazy cuts.

A set S that blocks at candidate y stops blocking only if some center c has d(i, c) / d(i, y) below the
cutoff for some i in S. The program asks for k centers that stop every set met so far, and each plan it
returns is audited for more. The cutoff is first 1, then the best plan's rho, until no plan is left.
"""

import time
from numbers import Real

import numpy as np
from scipy.optimize import Bounds, LinearConstraint

from fairviz.cluster import rules
from fairviz.cluster.methods import highs
from fairviz.cluster.methods.local_search.additions import fill_up
from fairviz.cluster.methods.proportional import Audited, lower_cost, proportional
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Solution
from fairviz.errors import InputError
from fairviz.progress import Progress, part

CUTS_A_ROUND = 50


class _OutOfTime(Exception):
    pass


def minimum_rho(
    problem: Problem, k: int, time_limit: float, rng: np.random.Generator, progress: Progress
) -> Solution:
    if not isinstance(time_limit, Real) or not time_limit > 0:
        raise InputError(f"The time limit must be a positive number of seconds, not {time_limit!r}.")
    began = time.monotonic()
    best = Audited.of(problem, proportional(problem, k, rng, part(progress, 0, 0.2)))
    if best.rho == 1 or not best.current.movable:
        return Solution(best.current.centers, proved=True)

    def heartbeat() -> None:
        spent = (time.monotonic() - began) / time_limit
        progress(0.2 + 0.8 * min(spent, 1), f"Looking for a plan below rho = {best.rho:.4g}")
        if spent > 1:
            raise _OutOfTime

    free = problem.unopened(problem.fixed)
    distances = problem.distances(np.arange(problem.n_candidates))
    cutoff, proved = rules.beyond(1.0), True
    cuts = _cuts(problem, distances, best, cutoff)
    try:
        with highs.solver(distances.size, heartbeat) as solve:
            while best.rho > 1:
                chosen = _hitting_set(solve, np.array(cuts) < cutoff, problem.fixed, free, k)
                if chosen is None:
                    if cutoff >= best.rho:
                        break
                    cutoff = best.rho
                    continue
                plan = Audited.of(problem, chosen + fill_up(problem, chosen, k))
                best = plan if plan.rho < best.rho else best
                cutoff = min(cutoff, best.rho)
                cuts += _cuts(problem, distances, plan, cutoff)
    except _OutOfTime:
        proved = False
    return Solution(lower_cost(problem, best.current.centers, best.rho, part(progress, 1, 1)), proved=proved)


def _cuts(problem: Problem, distances: np.ndarray, plan: Audited, cutoff: float) -> list[np.ndarray]:
    """For the worst sets that block a plan: the least ratio that each candidate would leave any member."""
    present, need = plan.current.present, problem.need(len(plan.current.centers))
    factors = np.array(
        [rules.blocking_factor(present, distances[site], problem.demand, need) for site in problem.sites]
    )
    cuts = []
    for position in np.argsort(-factors, kind="stable")[:CUTS_A_ROUND]:
        if factors[position] >= max(cutoff, rules.beyond(1.0)):
            offered = distances[problem.sites[position]]
            members = (rules.ratios(present, offered) >= factors[position]) & (problem.demand > 0)
            cuts.append(rules.ratios(distances[:, members], offered[members]).min(axis=1))
    return cuts


def _hitting_set(
    solve: highs.Solve, answers: np.ndarray, fixed: tuple[int, ...], free: np.ndarray, k: int
) -> list[int] | None:
    """At most k centers, the existing sites first, with one in each row of `answers`."""
    open_rows = answers[~answers[:, list(fixed)].any(axis=1)][:, free]
    constraints = [
        LinearConstraint(open_rows.astype(float), lb=1),
        LinearConstraint(np.ones(len(free)), ub=k - len(fixed)),
    ]
    x = solve(np.zeros(len(free)), constraints=constraints, integrality=1, bounds=Bounds(0, 1))
    return None if x is None else [*fixed, *free[x > 0.5].tolist()]
