"""LP rounding: k-median under proportionality constraints (Chen et al. 2019).

    minimise sum w_i d(i, j) z_ij   with   sum_j z_ij = 1,   z_ij <= y_j,   sum_j y_j <= k,

and y-mass of at least 1 within (rho + 1) R_j of each candidate j, where j's ball is entitled at the radius
R_j. Every plan that meets rho is a solution, so an infeasible LP proves that there is none. Rounding
follows Charikar et al. (2002) and costs at most 8 times the LP, but can miss the target.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint
from scipy.sparse.csgraph import connected_components, shortest_path

from fairviz.cluster import rules
from fairviz.cluster.methods import highs
from fairviz.cluster.methods.local_search.additions import fill_up
from fairviz.cluster.methods.local_search.open_centers import OpenCenters
from fairviz.cluster.metrics import Geometry
from fairviz.cluster.problem import Problem
from fairviz.cluster.results import Solution
from fairviz.errors import InputError
from fairviz.progress import Progress

TARGETS = (1.0, 1.25, 1.5, 2.0, 1 + 2**0.5, 4.0, 10.0, 100.0, np.inf)
"""Tried in turn when no target is given. Only existing sites can put 1 + sqrt 2 out of reach."""


def lp_rounding(problem: Problem, k: int, target: float | None, fill: bool, progress: Progress) -> Solution:
    geometry = problem.geometry
    assert geometry is not None  # cost matrices were refused by limits.check_method
    points = np.flatnonzero(problem.demand)
    sites = np.concatenate([np.array(problem.fixed, np.intp), problem.unopened(problem.fixed)])
    distances, weights = problem.distances(sites, points).T, problem.demand[points]
    radii = np.array([rules.entitled_at(column, weights, problem.need(k)) for column in distances.T])
    between = geometry.between(problem.embedded_sites[sites], problem.embedded_sites[sites])

    with highs.solver(distances.size, lambda: progress(0.3, "Solving the linear program")) as solve:
        for rho in TARGETS if target is None else (target,):
            balls = between <= rules.beyond(rho + 1) * radii[:, None] if rho < np.inf else between >= 0
            if solution := _relax(solve, distances, weights, balls, k, len(problem.fixed)):
                break
        else:
            raise InputError(
                f"No plan with k = {k} reaches rho = {target:g}: the LP is infeasible. Raise the target."
            )
    mass, costs = solution
    kept = _round(geometry, problem.embedded[points], distances, weights, mass, costs, k)
    centers = list(dict.fromkeys([*range(len(problem.fixed)), *distances[kept].argmin(axis=1).tolist()]))
    centers = _trim(problem, sites[centers].tolist(), k)
    added = fill_up(problem, centers, k) if fill else []
    return Solution(
        centers + added, len(added), lp_value=float(weights @ costs) * problem.weight_unit, target_rho=rho
    )


def _relax(
    solve: highs.Solve, distances: np.ndarray, weights: np.ndarray, balls: np.ndarray, k: int, fixed: int
) -> tuple[np.ndarray, np.ndarray] | None:
    """The mass y on each site and the cost C_i of each point. The variables are y, then z by rows."""
    n, m = distances.shape
    objective = (distances * weights[:, None]).ravel()
    # HiGHS's tolerances are absolute, so the costs are scaled.
    typical = np.median(objective[objective > 0]) if objective.any() else 1.0
    objective = objective / max(typical, objective.max() * 1e-12)
    matrix = sparse.block_array(
        [
            [None, sparse.kron(sparse.eye_array(n), np.ones((1, m)))],
            [sparse.kron(np.ones((n, 1)), sparse.eye_array(m)), -sparse.eye_array(n * m)],
            [sparse.csr_array(balls.astype(float)), None],
            [sparse.csr_array(np.ones((1, m))), None],
        ]
    )
    sizes = [n, n * m, m, 1]
    rows = LinearConstraint(matrix, np.repeat([1, 0, 1, 0], sizes), np.repeat([1, np.inf, np.inf, k], sizes))
    bounds = Bounds(np.arange(m + n * m) < fixed, 1)
    x = solve(np.concatenate([np.zeros(m), objective]), constraints=rows, bounds=bounds)
    return None if x is None else (x[:m], (x[m:].reshape(n, m).clip(0) * distances).sum(axis=1))


def _round(
    geometry: Geometry,
    points: np.ndarray,
    distances: np.ndarray,
    weights: np.ndarray,
    mass: np.ndarray,
    costs: np.ndarray,
    k: int,
) -> np.ndarray:
    """At most k points, whose nearest sites open."""
    kept: list[int] = []
    merged = np.zeros(len(points))
    for point in np.argsort(costs, kind="stable").tolist():
        apart = geometry.between(points[point][None], points[kept])[0]
        if not kept or apart.min() > 4 * costs[point]:
            kept.append(point)
            merged[point] += weights[point]
        else:
            merged[kept[apart.argmin()]] += weights[point]
    rows = np.array(kept)
    if len(rows) <= k:
        return rows

    gathered = np.bincount(distances[rows].argmin(axis=0), mass, len(rows))
    apart = geometry.between(points[rows], points[rows])
    np.fill_diagonal(apart, np.inf)
    order = np.lexsort((-merged[rows] * apart.min(axis=1), gathered < 1 - 1e-7))
    whole, halves = np.split(order, [max(0, 2 * k - len(rows))])
    forest = sparse.csr_array(apart.argmin(axis=1)[halves, None] == halves)
    trees = connected_components(forest, directed=False)[1]
    steps = shortest_path(forest, directed=False, unweighted=True)
    opened = [whole]
    for tree in np.unique(trees):
        members = np.flatnonzero(trees == tree)
        odd = steps[members[0], members] % 2 == 1
        opened.append(halves[min(members[odd], members[~odd], key=len)])
    return rows[np.concatenate(opened)]


def _trim(problem: Problem, centers: list[int], k: int) -> list[int]:
    """Rounding ignores existing sites. Where they bring the count above k, close what is missed least."""
    while len(centers) > k:
        current = OpenCenters(problem, centers)
        objectives = [rules.objective(current.without(slot), problem.demand) for slot in current.movable]
        centers.pop(current.movable[objectives.index(min(objectives))])
    return centers
