"""Local search by single swaps, with or without a cap on rho.

Under a cap, the cheapest swap is audited. If a candidate blocks it, the new center must win over enough of
that coalition to leave the rest unentitled, which rules out most other swaps at once.
"""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.audit.blocking import worst_among, worst_block
from fairviz.cluster.methods.local_search.additions import best_addition, unknown_savings
from fairviz.cluster.methods.local_search.open_centers import OpenCenters
from fairviz.cluster.problem import Problem
from fairviz.cluster.rules import Objective
from fairviz.progress import Progress, part, silent

SWEEPS = 30
MIN_SAVING = 2e-4
"""With many sites, the search ends once a sweep saves less than this share of the cost (10x under a cap)."""
MAX_BLOCKED = 8
"""Among many sites, a center stays put once this many of its swaps have been blocked in a row."""
NEARBY = 48
"""Where a look at every candidate is slow, a center tries only this many, near the middle of its points."""


class RhoCap:
    """A limit on rho, and the candidates that have blocked a plan so far, which are asked first."""

    def __init__(self, problem: Problem, k: int, rho: float, progress: Progress) -> None:
        self.problem, self.k, self.rho = problem, k, rho
        self.progress = part(progress, 0, 0)  # an audit moves no bar, but a long one can be stopped
        self.blockers = np.empty(0, np.intp)

    def blocker(self, present: np.ndarray, audit: bool = True) -> int | None:
        """A candidate that blocks at the cap. Without `audit`, only earlier blockers are asked."""
        found = worst_among(self.problem, self.blockers, present, self.k, (self.rho, -1))[1]
        if found >= 0:
            return found
        new = worst_block(self.problem, present, self.k, self.progress, self.rho)[1] if audit else None
        if new is not None:
            self.blockers = np.append(self.blockers, new)
        return new

    def answers(self, among: np.ndarray, present: np.ndarray, blocker: int) -> np.ndarray:
        """The candidates whose opening may stop `blocker` from blocking."""
        search = self.problem.search()
        offered = search.distances([blocker])[0]
        members = self.problem.demand * (rules.ratios(present, offered) >= rules.beyond(self.rho))
        excess = members.sum() * (1 - rules.MARGIN) - self.problem.need(self.k)
        with np.errstate(over="ignore"):
            within = np.nextafter(offered * (self.rho * (1 + rules.MARGIN)), np.inf)
        return np.sort(search.shortlist(among, within, members, excess))


def few_sites(problem: Problem) -> bool:
    """Whether the sites are few enough to follow up every swap."""
    return len(problem.sites) <= 2_500 and problem.search().quick


def best_swap(
    current: OpenCenters, slot: int, cap: RhoCap | None, to_beat: Objective, audit: bool = True
) -> tuple[int, Objective] | None:
    """The cheapest center for `slot` that beats an objective and keeps to the cap."""
    problem = current.problem
    present, among = current.without(slot), problem.unopened(current.centers)
    if not problem.search().quick:
        blockers = among[np.isin(among, cap.blockers if cap else [])]
        among = np.union1d(_nearby(current, slot, among), blockers)
    max_savings = unknown_savings(problem)
    for _ in range(len(among) if few_sites(problem) else MAX_BLOCKED):
        found = best_addition(problem, among, present, max_savings, to_beat)
        if cap is None or found is None:
            return found
        blocker = cap.blocker(np.minimum(present, problem.search().distances([found[0]])[0]), audit)
        if blocker is None:
            return found
        among = among[among != found[0]]
        if to_beat[0] == 0 and present.max() < np.inf:
            total = rules.objective(present, problem.demand)[1]
            among = among[max_savings[among] >= total * (1 - rules.MARGIN) - to_beat[1]]
        among = cap.answers(among, present, blocker)
    return None


def descend(
    current: OpenCenters, cap: RhoCap | None = None, progress: Progress = silent, sweeps: int = SWEEPS
) -> OpenCenters:
    """Give each movable center its best swap in turn, until none lowers the cost."""
    min_saving = 0.0 if few_sites(current.problem) else MIN_SAVING * (10 if cap else 1)
    still = 0
    for sweep in range(sweeps):
        before = current.objective[1]
        for slot in current.movable:
            if still == len(current.movable):
                return current
            progress(1 - 0.7 ** (sweep + slot / len(current.centers)), "Swapping centers to lower the cost")
            still += 1
            if found := best_swap(current, slot, cap, current.objective):
                current.swap(slot, found[0])
                still = 1
        if min_saving and current.objective[1] >= before * (1 - min_saving):
            break
    return current


def _nearby(current: OpenCenters, slot: int, among: np.ndarray) -> np.ndarray:
    """The candidates nearest to the mean of a center's points, and to their geometric median."""
    problem = current.problem
    served = np.flatnonzero((current.labels == slot) & (problem.demand > 0))
    if len(among) <= 2 * NEARBY or problem.geometry is None:
        return among
    if not served.size:
        return among[:: len(among) // NEARBY]
    points, weights = problem.embedded[served], problem.demand[served]
    middles = [np.einsum("i,ij", weights / weights.sum(), points)]
    for _ in range(4):  # Weiszfeld's steps
        lines = problem.geometry.between(middles[-1][None], points)[0]
        pull = weights / (lines / (lines.mean() or 1.0) + 1e-3)
        middles.append(np.einsum("i,ij", pull / pull.sum(), points))
    lines = problem.geometry.between(np.array([middles[0], middles[-1]]), problem.embedded_sites)[:, among]
    return among[np.unique(np.argpartition(lines, NEARBY // 2)[:, : NEARBY // 2])]
