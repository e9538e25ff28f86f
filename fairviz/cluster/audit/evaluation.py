"""From centers to a measured, audited plan."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from fairviz.cluster import checks, limits, rules
from fairviz.cluster.audit import blocking, sampling
from fairviz.cluster.docstrings import documented
from fairviz.cluster.metrics import Geometry
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Plan, PlanAudit
from fairviz.errors import InputError
from fairviz.progress import Progress, silent


@documented
def evaluate(
    problem: Problem,
    centers: ArrayLike,
    k: int | None = None,
    *,
    sample: int | None = None,
    delta: float = 0.05,
    seed: int = 0,
    progress: Progress = silent,
) -> Plan:
    """Measure and audit a plan made elsewhere, and return it as a `Plan`.

    Parameters
    ----------
    {problem, centers}
    k : int, optional
        Any group with 1 / `k` of the weight is entitled. By default it is the number of centers.
    {sample, delta, progress}

    Examples
    --------
    >>> evaluate(Problem([[0], [1], [9], [10]]), centers=[[0], [10]]).cost
    2.0
    """
    if problem.geometry is None:
        sites = problem.rows_of(centers, "centers")
    else:
        sites = problem.columns.read(centers, "centers", problem.points)
    k = checks.count(len(sites) if k is None else k, "The number of centers k")
    limits.check_audit(problem, None if sample is None else checks.count(sample, "The sample size"))
    return measure(problem, "given", sites, k, sample, delta, seed, progress)


@documented
def audit_clustering(
    X: ArrayLike,
    centers: ArrayLike,
    n_clusters: int | None = None,
    candidates: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    metric: str = "euclidean",
    *,
    sample_size: int | None = None,
    delta: float = 0.05,
    random_state: int = 0,
) -> PlanAudit:
    """Find the entitled group that would gain most by leaving `centers` for one of the candidates.

    Parameters
    ----------
    {X, centers}
    n_clusters : int, optional
        Any group with 1 / `n_clusters` of the weight is entitled. By default it is the number of centers.
    {candidates, sample_weight, metric}
    sample_size : int, optional
        Audit this many points drawn by weight. By default the audit is exact.
    {delta}
    random_state : int, default=0
        Seeds the sample.

    Returns
    -------
    PlanAudit
        The plan's `rho`, the `candidate` that the group prefers, and the group's rows as `coalition`.

    Examples
    --------
    Half of the homes are entitled to one of two centers, but both centers stand in the other village.

    >>> import fairviz
    >>> audit = fairviz.audit_clustering([[0], [1], [2], [20], [21], [22]], centers=[[1], [2]])
    >>> audit.rho, audit.candidate, audit.coalition.tolist()
    (18.0, 4, [3, 4, 5])
    """
    problem = Problem(X, sample_weight, candidates, metric=metric)
    return evaluate(problem, centers, n_clusters, sample=sample_size, delta=delta, seed=random_state).audit


def nearest(distances: Iterable[np.ndarray], count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each point, the first of the rows that is least (-1 if all are infinite), and that value."""
    numbers, least = np.zeros(count, np.int32), np.full(count, np.inf)
    for number, row in enumerate(distances, 1):
        np.maximum(numbers, (row < least) * np.int32(number), out=numbers)  # a masked write is far slower
        np.minimum(least, row, out=least)
    return numbers.astype(np.intp) - 1, least


def assign(geometry: Geometry, sites: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each embedded point's nearest site, and the distance to it."""
    with np.errstate(over="ignore"):
        labels, distances = nearest((geometry.between(site[None], points)[0] for site in sites), len(points))
    if labels.min() < 0:
        raise InputError("The centers lie too far from the points to measure. Check their units.")
    return labels, distances


def measure(
    problem: Problem,
    method: str,
    centers: np.ndarray,
    k: int,
    sample: int | None,
    delta: float,
    seed: int,
    progress: Progress,
) -> Plan:
    """`centers` is a list of candidate rows, or a table of coordinates."""
    indices = centers if centers.ndim == 1 else None
    if indices is not None and problem.candidates is not None:
        centers = problem.candidates[indices]
    if problem.geometry is None:
        labels, present = nearest((problem.embedded_sites[each] for each in centers), problem.n_points)
        is_fixed = np.isin(centers, problem.fixed)
    else:
        with np.errstate(over="ignore"):
            sites = problem.geometry.embed(centers)
        labels, present = assign(problem.geometry, sites, problem.embedded)
        existing = problem.embedded_sites[list(problem.fixed)]
        is_fixed = np.array([(existing == site).all(axis=1).any() for site in sites])

    audit = _audit(problem, present, k, sample, delta, seed, progress)
    unserved, cost = rules.objective(present, problem.demand)
    served = (labels >= 0) & (problem.weights > 0)
    anyone = bool(served.any())
    return Plan(
        method=method,
        k=k,
        centers=problem.columns.as_given(centers),
        center_indices=indices,
        is_fixed=is_fixed,
        is_filled=np.zeros(len(centers), bool),
        labels=labels,
        distances=present,
        cost=cost * problem.weight_unit,
        mean_distance=cost / float(problem.demand[served].sum()) if anyone else np.nan,
        worst_distance=float(present[served].max()) if anyone else np.nan,
        unserved_weight=unserved * problem.weight_unit,
        audit=audit,
    )


def _audit(
    problem: Problem,
    present: np.ndarray,
    k: int,
    sample: int | None,
    delta: float,
    seed: int,
    progress: Progress,
) -> PlanAudit:
    if sample is None:
        return blocking.describe(problem, present, k, *blocking.worst_block(problem, present, k, progress))
    guarantee = sampling.guarantee(problem, k, sample, delta)
    fresh = np.random.default_rng([checks.count(seed, "The seed", least=0), 1])  # not the solver's draw
    drawn, counts = sampling.draw(problem, guarantee.size, fresh)
    small = problem.subset(drawn, counts, np.arange(problem.n_candidates))
    rho, candidate = blocking.worst_block(small, present[drawn], k, progress)
    return blocking.describe(problem, present, k, rho, candidate, guarantee)
