"""Odd input ends in a right answer or a clear message."""

import numpy as np
import pytest

from fairviz.cluster import METHODS, Problem, audit_clustering, evaluate, nearest_miss, solve
from fairviz.errors import InputError

SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
POINTS = np.random.default_rng(0).exponential(size=(25, 2))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"points": np.empty((0, 2))}, "empty"),
        ({"points": [1, 2, 3]}, "a row for each"),
        ({"points": [["a", "b"]]}, "numbers"),
        ({"points": [[0, 0], [1]]}, "numbers"),
        ({"points": [[0, 0], [np.nan, 1]]}, "Row 1 of the points"),
        ({"points": [[1e306, 0], [-1e306, 1]]}, "too large"),
        ({"weights": [1, 1, -1, 1]}, "Row 2 of the weights.*negative"),
        ({"weights": [1, np.inf, 1, 1]}, "Row 1 of the weights"),
        ({"weights": [0, 0, 0, 0]}, "Every weight is zero"),
        ({"weights": [1, 1]}, "4 points"),
        ({"candidates": [[0, 0, 0]]}, "3 columns where 2"),
        ({"fixed": [4]}, "run from 0 to 3"),
        ({"fixed": [-1]}, "run from 0 to 3"),
        ({"fixed": [True, False, True, False]}, "candidate numbers"),
        ({"metric": "cosine"}, "one of euclidean"),
        ({"points": [[120, 40]], "metric": "haversine"}, "latitude comes first"),
        ({"points": [[1, -1]], "metric": "precomputed"}, "negative or NaN cost"),
        ({"candidates": SQUARE, "metric": "precomputed"}, "as columns"),
    ],
)
def test_bad_problems_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        Problem(**{"points": SQUARE, **arguments})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": 0}, "whole number"),
        ({"k": 2.5}, "whole number"),
        ({"k": 1}, "2 existing sites"),
        ({"k": 5}, "only 4 distinct"),
        ({"method": "magic"}, "one of proportional"),
        ({"target_rho": 0.5}, "at least 1"),
        ({"sample": 0}, "sample size"),
        ({"sample": 9, "delta": 2}, "between 0 and 1"),
        ({"method": "exact", "time_limit": 0}, "time limit"),
    ],
)
def test_bad_requests_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        solve(Problem(SQUARE * 3, fixed=[0, 1]), **{"k": 3, **arguments})


@pytest.mark.parametrize(
    ("shape", "k", "method"),
    [
        ((500, 2), 3, "lp"),
        ((1500, 2), 3, "exact"),
        ((40_000, 2), 9_000, "kmedian"),
        ((400_000, 4), 3, "greedy"),
    ],
)
def test_sizes_that_cannot_finish_are_refused_with_an_alternative(shape, k, method):
    with pytest.raises(InputError, match=r"too many.*sample"):
        solve(Problem(np.random.default_rng(0).random(shape)), k, method)


@pytest.mark.parametrize("method", METHODS)
def test_duplicates_never_give_duplicate_centers(method):
    plan = solve(Problem(SQUARE[:1] * 20 + SQUARE, fixed=[5]), 4, method)
    assert sorted(plan.centers.round(9).tolist()) == SQUARE
    assert plan.rho == 1 and plan.cost == 0


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("points", [[[0.1, 7]], [[0.1, 0.7]] * 7, [[0, 0]] * 3])
def test_one_place_needs_one_center(method, points):
    problem = Problem(points)
    plan = solve(problem, 1, method)
    assert (plan.rho, plan.cost) == (1, 0) and nearest_miss(problem, plan) is None


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("scale", [2.0**-900, 2.0**800])
def test_units_do_not_matter(method, scale):
    weights = np.arange(25.0)
    plain = solve(Problem(POINTS, weights), 3, method)
    scaled = solve(Problem(POINTS * scale, weights / scale), 3, method)
    assert (scaled.rho, scaled.cost) == pytest.approx((plain.rho, plain.cost))


@pytest.mark.parametrize("axes", [2, 5])
@pytest.mark.parametrize(("scale", "shift"), [(2.0**-900, 0), (2.0**800, 0), (2.0**300, 0), (1, 2.0**40)])
def test_units_and_outliers_do_not_matter_to_the_fast_paths(axes, scale, shift, request):
    points = np.random.default_rng(0).integers(50, size=(200, axes)).astype(float)
    points[0] = 1e9
    plain = solve(Problem(points), 6, "greedy")
    request.getfixturevalue("fast_paths")
    moved = solve(Problem(points * scale + shift), 6, "greedy")
    assert moved.center_indices.tolist() == plain.center_indices.tolist() and moved.rho == plain.rho


def test_the_180th_meridian_and_the_poles_are_one_place_each():
    problem = Problem(
        [[10, 180], [10, -180], [90, 5], [90, 100], [0, 179.5], [0, -179.5]], metric="haversine"
    )
    assert problem.max_k == 4
    assert problem.distances([4])[0, 5] == pytest.approx(111.195, abs=1e-3)


def test_kmeans_honours_weights_the_sphere_and_existing_sites():
    assert solve(Problem([[0], [10]], [1, 9]), 1, "kmeans").centers.item() == pytest.approx(9)
    ((latitude, longitude),) = solve(Problem([[0, 179], [0, -179]], metric="haversine"), 1, "kmeans").centers
    assert (latitude, abs(longitude)) == pytest.approx((0, 180))
    plan = solve(Problem([[0], [1], [5], [20], [22]], fixed=[0]), 2, "kmeans")
    assert plan.centers.ravel() == pytest.approx([0, 21]) and plan.center_indices is None
    with pytest.raises(InputError, match="k-median"):
        solve(Problem(SQUARE, metric="precomputed"), 1, "kmeans")


@pytest.mark.parametrize("method", ["proportional", "greedy", "local", "approvals", "exact", "kmedian"])
def test_nobody_can_reach_any_site(method):
    plan = solve(Problem(np.full((3, 2), np.inf), metric="precomputed"), 1, method, fill=False)
    assert (plan.rho, plan.cost, plan.unserved_weight, plan.labels.tolist()) == (1, 0, 3, [-1] * 3)


def test_k_is_the_number_asked_for():
    line = [[0], [1], [10], [11]]
    assert audit_clustering(line, [[0]]).rho == 1
    assert audit_clustering(line, [[0]], n_clusters=2).rho == 11
    assert audit_clustering(line, [[0]], n_clusters=4).rho == np.inf


def test_rounding_is_no_complaint():
    assert audit_clustering([[0.2]], [[0.1]], candidates=[[0.3]]).candidate is None


def test_a_problem_keeps_its_own_copy():
    points = POINTS.copy()
    problem = Problem(points)
    points[:] = 0
    assert evaluate(problem, [[0, 0]]).cost > 0
