"""Local Capture (Chen et al. 2019).

While a coalition blocks at the target rho, open its candidate and close the center that serves the least
weight. The worst block goes first. The swaps can cycle, so a swap that would return to an earlier plan gives
way to another block, the swaps are capped, and a target that is missed is raised. Nothing bounds the result.
"""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.audit.blocking import describe, worst_block
from fairviz.cluster.methods.local_search.open_centers import OpenCenters
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Solution, Swap, SwapHistory
from fairviz.progress import Progress, silent

TARGETS = 4


def random_start(problem: Problem, k: int, rng: np.random.Generator) -> list[int]:
    drawn = rng.choice(problem.unopened(problem.fixed), k - len(problem.fixed), replace=False)
    return [*problem.fixed, *drawn.tolist()]


def local_capture(
    problem: Problem,
    start: list[int],
    target: float,
    rng: np.random.Generator,
    progress: Progress = silent,
    targets: int = TARGETS,
) -> Solution:
    """The fairest plan met on the way from `start`, and the swaps that lead to it."""
    k, search = len(start), problem.search(progress)
    limit = (20 if search.quick else 4) + 2 * k
    best, history = OpenCenters(problem, start).centers, list[Swap]()
    lowest, missed, aim = np.inf, target, target
    seen = {frozenset(start)}
    for attempt in range(targets):
        current, swaps = OpenCenters(problem, best), list(history)
        rho, worst = worst_block(problem, current.present, k)
        lowest = rho
        for step in range(limit):
            if worst is None or rho < rules.beyond(aim) or not current.movable:
                break
            progress((attempt + step / limit) / targets, f"Answering a coalition that gains {rho:.3g} times")
            slot = current.movable[current.served()[current.movable].argmin()]
            block = _unseen_block(current, slot, (rho, worst), aim, seen, rng)
            if block is None:
                break
            audit, closed = describe(problem, current.present, k, *block), current.centers[slot]
            current.swap(slot, block[1])
            seen.add(frozenset(current.centers))
            rho, worst = worst_block(problem, current.present, k)
            swaps.append(Swap(block[1], closed, len(audit.coalition), audit.coalition_weight, block[0], rho))
            if rho < lowest:
                best, history, lowest = list(current.centers), list(swaps), rho
        if lowest < rules.beyond(target) or not current.movable:
            break
        if lowest >= rules.beyond(aim):
            missed = aim
        missed = missed if missed < lowest else target
        aim = min((missed + lowest) / 2, 2 * missed)
    return Solution(best, swaps=SwapHistory(tuple(start), tuple(history)))


def _unseen_block(
    current: OpenCenters,
    slot: int,
    worst: tuple[float, int],
    aim: float,
    seen: set[frozenset[int]],
    rng: np.random.Generator,
) -> tuple[float, int] | None:
    """The factor and candidate of the worst block or, if its swap was made before, of another at random."""
    problem = current.problem
    kept = frozenset(current.centers) - {current.centers[slot]}
    if kept | {worst[1]} not in seen:
        return worst
    search, need = problem.search(), problem.need(len(current.centers))
    others = search.shortlist(
        problem.sites, rules.reach(current.present, rules.beyond(aim)), problem.demand, need
    )
    for candidate in rng.permutation(np.sort(others)).tolist():
        if kept | {candidate} not in seen:
            factor = rules.blocking_factor(
                current.present, search.distances([candidate])[0], problem.demand, need
            )
            if factor >= rules.beyond(aim):
                return factor, candidate
    return None
