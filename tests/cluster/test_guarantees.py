"""What each method promises, on seeded random instances and on the known hard ones."""

import numpy as np
import pytest

from fairviz.cluster import Problem, evaluate, solve
from fairviz.cluster.methods import exact
from fairviz.errors import InputError
from tests.cluster.brute import Instance, instance

BOUND = 1 + 2**0.5
METRICS = ["euclidean", "manhattan", "haversine"]


def rock_paper_scissors(copies=2):
    """Far-apart triples in which every site is beaten by another, for two of the three points, twice over."""
    triple = np.array([np.roll([4.0, 1.0, 2.0], shift) for shift in range(3)])
    return np.where(np.kron(np.eye(copies), np.ones((3, 3))), np.tile(triple, (copies, copies)), 500.0)


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("method", ["greedy", "approvals"])
def test_rho_is_at_most_one_plus_root_two(method, metric):
    for seed in range(100):
        case = instance(seed, metric, most=8)
        plan = solve(case.problem, case.k, method, fill=False)
        assert case.rho(plan.center_indices) <= BOUND + 1e-9
        assert len(plan.centers) == case.k or method == "greedy"


def test_expanding_approvals_follows_its_definition(path):
    for seed in range(15):
        case = instance(seed, *path, points=40, most=6)
        budgets, fee, centers = case.k * case.w, case.w.sum(), []
        for radius in np.unique(case.d[np.isfinite(case.d)]):
            while ready := [
                y for y in case.free(centers) if budgets[case.d[:, y] <= radius].sum() >= fee * (1 - 1e-10)
            ]:
                centers.append(ready[0])
                inside, rim = case.d[:, ready[0]] < radius, case.d[:, ready[0]] == radius
                budgets[rim] *= max(0, 1 - (fee - budgets[inside].sum()) / budgets[rim].sum())
                budgets[inside] = 0
            if len(centers) == case.k:
                break
        assert solve(case.problem, case.k, "approvals").center_indices.tolist() == case.filled(centers)


@pytest.mark.parametrize("metric", METRICS)
def test_lp_is_a_lower_bound_and_rounding_costs_at_most_eight_times_it(metric):
    for seed in range(25):
        case = instance(seed, metric, sites=9, most=4)
        plan = solve(case.problem, case.k, "lp", fill=False)
        assert len(plan.centers) <= case.k
        assert plan.cost <= 8 * plan.lp_value + 1e-9
        meeting = [case.price(each)[1] for each in case.plans() if case.rho(each) <= plan.target_rho]
        assert plan.lp_value <= min(meeting, default=np.inf) + 1e-5


def test_lp_rounds_half_open_sites():
    """Each site is next to two corners of its triangle, so the LP opens every site by half."""
    corners = np.array([[0, 0], [2, 0], [1, 3**0.5]])
    sides = (corners + np.roll(corners, 1, axis=0)) / 2
    points, sites = (np.vstack([each, each + np.array([50, 0])]) for each in (corners, sides))
    plan = solve(Problem(points, candidates=sites), 3, "lp", fill=False)
    assert plan.lp_value == pytest.approx(6)
    assert len(plan.centers) <= 3 and plan.worst_distance < 2


@pytest.mark.parametrize("k", [5, 6, 7, 9])
def test_rounding_opens_at_most_k_of_more_kept_points_and_a_neighbour_of_the_rest(k):
    from fairviz.cluster.methods.lp import _round

    for seed in range(20):
        problem = Problem(np.random.default_rng(seed).random((10, 2)))
        apart = problem.distances(range(10))
        opened = _round(
            problem.geometry, problem.embedded, apart, np.ones(10), np.full(10, k / 10), np.zeros(10), k
        )
        assert len(set(opened)) == len(opened) <= k
        assert (apart[opened].min(axis=0) <= np.sort(apart, axis=0)[1]).all()


def test_an_infeasible_lp_says_that_no_plan_reaches_the_target():
    problem = Problem([[0], [1], [2], [500]], [1, 1, 1, 0], fixed=[3])
    with pytest.raises(InputError, match="No plan with k = 1 reaches rho = 2"):
        solve(problem, 1, "lp", target_rho=2)
    assert solve(problem, 1, "lp").center_indices.tolist() == [3]


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_exact_equals_brute_force_even_from_a_poor_start(metric, monkeypatch):
    monkeypatch.setattr(
        exact, "proportional", lambda problem, k, *_: [*problem.fixed, *problem.unopened(problem.fixed)][:k]
    )
    for seed in range(40):
        case = instance(seed, metric, sites=9, most=4, fixed=seed % 4 == 0)
        plan = solve(case.problem, case.k, "exact")
        assert plan.proved
        assert plan.rho == pytest.approx(min(case.rho(each) for each in case.plans()))


def test_exact_equals_brute_force_where_no_plan_is_proportional():
    for seed in range(10):
        costs = rock_paper_scissors() * np.random.default_rng(seed).uniform(0.8, 1.2, (6, 6))
        case = Instance(Problem(costs, metric="precomputed"), costs, np.ones(6), 3)
        plan = solve(case.problem, 3, "exact")
        assert plan.proved and 1 < plan.rho == pytest.approx(min(case.rho(each) for each in case.plans()))


def test_exact_says_when_time_ran_out():
    plan = solve(Problem(rock_paper_scissors(), metric="precomputed"), 3, "exact", time_limit=1e-9)
    assert (plan.rho, plan.proved) == (2, False)


@pytest.mark.parametrize("method", ["greedy", "approvals", "exact", "kmedian", "proportional", "lp"])
def test_weight_w_equals_w_copies(method):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        points, sites, weights = rng.random((12, 2)), rng.random((7, 2)), rng.integers(4, size=12)
        weighted = solve(Problem(points, weights, sites), 3, method)
        copied = solve(Problem(np.repeat(points, weights, axis=0), candidates=sites), 3, method)
        assert weighted.center_indices.tolist() == copied.center_indices.tolist()
        assert (weighted.rho, weighted.cost) == pytest.approx((copied.rho, copied.cost))


def test_the_default_pays_for_fairness_where_kmedian_will_not():
    problem = Problem([[0], [2], [300], [700]], [5, 5, 2, 2])
    cheap, fair = solve(problem, 3, "kmedian"), solve(problem, 3)
    assert (cheap.rho, cheap.cost) == (np.inf, 10)
    assert (fair.rho, fair.cost) == (1, 2 * 298)


@pytest.mark.parametrize("axes", [2, 6])
def test_a_large_problem_goes_through_a_sketch_to_a_fair_plan(axes):
    rng = np.random.default_rng(0)
    points = np.vstack([rng.normal(0, 1, (2400, axes)), rng.uniform(-300, 300, (600, axes))])
    problem = Problem(points)
    cheap, fair, greedy = (solve(problem, 4, method) for method in ("kmedian", "proportional", "greedy"))
    assert cheap.rho > 1.05 and fair.rho == 1
    assert cheap.cost < fair.cost and (fair.rho, fair.cost) <= (greedy.rho, greedy.cost)


def test_a_sampled_plan_says_so_and_keeps_its_promise():
    rng = np.random.default_rng(0)
    problem = Problem(np.sort(rng.exponential(size=(2000, 2)), axis=0), rng.integers(1, 9, 2000))
    assert solve(problem, 4, "greedy").sample is None
    for seed in range(5):
        plan = solve(problem, 4, "greedy", sample=400, delta=0.01, seed=seed)
        size, eps = plan.sample.size, plan.sample.eps
        assert (size, plan.sample.delta) == (400, 0.01)
        assert 2000 * np.exp(-size * eps**2 / (2 * 4 * (1 + eps))) == pytest.approx(0.01)
        assert plan.cost == pytest.approx(evaluate(problem, plan.centers).cost)
        assert plan.center_indices.max() > 400
        larger_sets = Instance(
            problem, problem.distances(range(0, 2000, 10)).T, problem.weights, 4 / (1 + eps)
        )
        assert larger_sets.factors(plan.distances).max() <= plan.rho


def test_a_sampled_audit_is_near_the_exact_one():
    problem = Problem(np.random.default_rng(0).random((2000, 2)))
    corner = [[0, 0], [0.1, 0], [0, 0.1]]
    sampled = evaluate(problem, corner, sample=1000)
    assert sampled.rho == pytest.approx(evaluate(problem, corner).rho, rel=0.1)
    assert sampled.audit.coalition_weight == pytest.approx(2000 / 3, rel=0.15)
