"""The default: exactly k centers, at the lowest rho found, then the lowest cost found at that rho.

Start from k-median, and stop if nothing blocks it. Otherwise repair it by single swaps and Local Capture,
fall back to Greedy Capture if that is better, and take the swaps that lower the cost and keep rho. Do the
same from perturbed copies of the best plan. With a metric and no existing sites, rho <= 1 + sqrt 2.
"""

from dataclasses import dataclass

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.audit.blocking import worst_block
from fairviz.cluster.methods.greedy import greedy_capture
from fairviz.cluster.methods.kmedian import count_restarts, kmedian, perturb, sketch
from fairviz.cluster.methods.local import local_capture
from fairviz.cluster.methods.local_search.open_centers import OpenCenters
from fairviz.cluster.methods.local_search.swaps import SWEEPS, RhoCap, best_swap, descend, few_sites
from fairviz.cluster.problem import Problem
from fairviz.progress import Progress, part, silent

FAIRER_SWAPS = 20
FINALISTS = 3
"""Plans from a sketch that may be improved on every point: one that is fair there can just miss here."""


@dataclass(frozen=True)
class Audited:
    current: OpenCenters
    rho: float

    @classmethod
    def of(cls, problem: Problem, centers: list[int], progress: Progress = silent) -> "Audited":
        current = OpenCenters(problem, centers)
        return cls(current, worst_block(problem, current.present, len(centers), progress)[0])

    def or_better(self, other: "Audited") -> "Audited":
        if rules.beyond(self.rho) < other.rho or rules.beyond(other.rho) < self.rho:
            return self if self.rho < other.rho else other
        return other if rules.cheaper(other.current.objective, self.current.objective) else self


def proportional(
    problem: Problem, k: int, rng: np.random.Generator, progress: Progress = silent
) -> list[int]:
    cheap = Audited.of(problem, kmedian(problem, k, rng, part(progress, 0, 0.4)), part(progress, 0.4, 0.5))
    if cheap.rho == 1 or not cheap.current.movable:
        return cheap.current.centers
    if sketched := sketch(cheap.current, rng):
        small, rows = sketched
        start = Audited.of(small, np.searchsorted(rows, cheap.current.centers).tolist())
        best = cheap
        for outcome in _explore(start, rng, part(progress, 0.5, 0.7))[:FINALISTS]:
            finalist = Audited.of(problem, rows[outcome.current.centers].tolist())
            if best.rho > 1 or finalist.current.objective[1] < 0.98 * best.current.objective[1]:
                best = best.or_better(_improve(finalist, rng, part(progress, 0.7, 0.9)))
    else:
        best = _explore(cheap, rng, part(progress, 0.5, 0.9))[0]
    if best.rho > 1 or problem.search().quick:
        greedy = Audited.of(problem, greedy_capture(problem, k, progress=part(progress, 0.9, 0.95)).centers)
        if best.rho > 1 or best.or_better(greedy) is greedy:
            best = best.or_better(_improve(greedy, rng, part(progress, 0.95, 1), best.rho))
    return best.current.centers


def _explore(start: Audited, rng: np.random.Generator, progress: Progress) -> list[Audited]:
    """The different plans that `_improve` reaches from perturbed starts, the best first."""
    problem = start.current.problem
    count = max(1, count_restarts(problem, len(start.current.centers)) // 2)
    best = _improve(start, rng, part(progress, 0, 1 / count))
    outcomes = {frozenset(best.current.centers): best}
    for done in range(1, count):
        perturbed = perturb(best.current if done % 3 else start.current, rng, afresh=done % 4 == 1)
        plan = _improve(
            Audited.of(problem, perturbed), rng, part(progress, done / count, (done + 1) / count), best.rho
        )
        best = best.or_better(outcomes.setdefault(frozenset(plan.current.centers), plan))
    return sorted(outcomes.values(), key=lambda each: (each is not best, each.rho, each.current.objective))


def _improve(plan: Audited, rng: np.random.Generator, progress: Progress, wanted: float = np.inf) -> Audited:
    """Lower rho as far as it goes and then, unless it is still above `wanted`, lower the cost."""
    problem, k = plan.current.problem, len(plan.current.centers)
    cap = RhoCap(problem, k, 1.0, progress)
    quick = problem.search().quick
    if plan.rho > 1 and quick:
        plan = _one_swap(plan, cap, part(progress, 0, 0.1)) or plan
    if plan.rho > 1:
        repaired = local_capture(problem, plan.current.centers, 1.0, rng, part(progress, 0.1, 0.3), targets=1)
        plan = Audited.of(problem, repaired.centers)
    for _ in range(FAIRER_SWAPS if quick else 0):
        cap.rho = max(1.0, min(plan.rho, 1e300) * (1 - rules.MARGIN))
        if plan.rho == 1 or not (fairer := _one_swap(plan, cap, part(progress, 0.3, 0.3))):
            break
        plan = fairer
    if plan.rho > rules.beyond(wanted):
        return plan
    return Audited.of(problem, lower_cost(problem, plan.current.centers, plan.rho, part(progress, 0.3, 1)))


def lower_cost(problem: Problem, centers: list[int], rho: float, progress: Progress = silent) -> list[int]:
    """Lower the cost by swaps that do not raise rho."""
    cap = RhoCap(problem, len(centers), rho, progress) if rho < np.inf else None
    return descend(
        OpenCenters(problem, centers), cap, progress, SWEEPS if problem.search().quick else 2
    ).centers


def _one_swap(plan: Audited, cap: RhoCap, progress: Progress) -> Audited | None:
    """The cheapest plan under the cap that is one swap away."""
    current, bounds = plan.current, []
    cap.blocker(current.present)
    for slot in current.movable:  # what each slot could cost at best, so that most need no audit
        progress(slot / cap.k, "Looking for a fairer swap")
        if found := best_swap(current, slot, cap, (np.inf, np.inf), audit=False):
            bounds.append((found[1], slot))
    best, objective = None, (np.inf, np.inf)
    for bound, slot in sorted(bounds)[: None if few_sites(cap.problem) else 3]:
        progress(1.0, "Looking for a fairer swap")
        if bound < objective and (found := best_swap(current, slot, cap, objective)):
            best, objective = list(current.centers), found[1]
            best[slot] = found[0]
    return None if best is None else Audited.of(cap.problem, best)
