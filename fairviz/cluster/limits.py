"""Sizes that cannot be finished are refused at once, naming what to use instead."""

from fairviz.cluster.instance import Instance
from fairviz.cluster.metrics import FEW_AXES
from fairviz.errors import InputError

LP_PAIRS = 160_000
EXACT_PAIRS = 1_000_000
EXACT_SITES = 1_000
AUDIT_WORK = 4e12
CAPTURE_WORK = 5e12
CENTERS_BY_POINTS = 2e8

SAMPLE = "Use a sample of the points, or fewer candidate sites."


def work(problem: Instance, points: int, candidates: int | None = None) -> float:
    """About the multiplications that a look at every candidate costs; 0 where a tree or matrix serves."""
    axes = problem.embedded.shape[1]
    if problem.geometry is None or axes <= FEW_AXES:
        return 0.0
    each = 30 * (axes + 4) if problem.metric == "manhattan" else axes + 40
    return float(points) * (len(problem.sites) if candidates is None else candidates) * each


def check_audit(problem: Instance, sample: int | None, candidates: int | None = None) -> None:
    points = min(problem.n_points, sample or problem.n_points)
    if work(problem, points, candidates) > AUDIT_WORK:
        raise InputError(f"{_size(problem, points)} are too many to audit. {SAMPLE}")


def check_method(problem: Instance, k: int, method: str) -> None:
    pairs, size = problem.n_points * len(problem.sites), _size(problem, problem.n_points)
    instead = 'Use the method "proportional", or fewer candidate sites, or a sample.'
    if method == "lp" and problem.geometry is None:
        raise InputError(
            "LP rounding needs distances between sites that obey the triangle inequality, and a cost matrix "
            'gives neither. Use the method "proportional" or "exact".'
        )
    if method == "lp" and pairs > LP_PAIRS:
        raise InputError(f"{size} are too many for LP rounding, which takes {LP_PAIRS:,} pairs. {instead}")
    if method == "exact" and (pairs > EXACT_PAIRS or len(problem.sites) > EXACT_SITES):
        raise InputError(
            f"{size} are too many for the exact method, which takes {EXACT_SITES:,} sites "
            f"and {EXACT_PAIRS:,} pairs. {instead}"
        )
    if method in ("greedy", "local", "approvals") and work(problem, problem.n_points) * k > CAPTURE_WORK:
        raise InputError(f'{size} are too many for the method "{method}" with k = {k:,}. {SAMPLE}')
    if k * problem.n_points > CENTERS_BY_POINTS:
        raise InputError(
            f"{k:,} centers for {problem.n_points:,} points are too many: their product may reach "
            f"{CENTERS_BY_POINTS:,.0f}. Lower k, or use a sample of the points."
        )


def _size(problem: Instance, points: int) -> str:
    axes = "" if problem.geometry is None else f" in {problem.points.shape[1]:,} dimensions"
    return f"{points:,} points and {len(problem.sites):,} candidate sites{axes}"
