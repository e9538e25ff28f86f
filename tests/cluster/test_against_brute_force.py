"""Every search gives the answers of the definitions, on instances with ties and duplicates."""

import numpy as np
import pytest

from fairviz.cluster import Problem, coalition_at, complaint_shares, evaluate, nearest_miss, solve
from tests.cluster.brute import instance

SEEDS = range(30)


def random_plan(case, seed):
    rows = np.random.default_rng(seed).integers(case.d.shape[1], size=case.k)
    sites = case.problem.candidates
    return rows, evaluate(case.problem, rows if sites is None else sites[rows])


def test_audit(path):
    blocked = 0
    for seed in SEEDS:
        case = instance(seed, *path, points=60, most=8)
        rows, plan = random_plan(case, seed)
        present = case.present(rows)
        factors = case.factors(present)
        assert plan.rho == pytest.approx(max(1, factors.max()), rel=1e-9)
        assert plan.distances == pytest.approx(present, rel=1e-9)
        assert (plan.unserved_weight, plan.cost) == pytest.approx(case.price(rows), abs=1e-6)
        if factors.max() < 1 + 1e-9:
            assert plan.audit.candidate is None and plan.audit.coalition.size == 0
            continue
        blocked += 1
        assert plan.audit.candidate == factors.argmax()
        members = (case.ratios(present)[:, factors.argmax()] >= factors.max()) & (case.w > 0)
        assert plan.audit.coalition.tolist() == np.flatnonzero(members).tolist()
        assert case.entitled(plan.audit.coalition)
        assert plan.audit.coalition_weight == pytest.approx(case.w[members].sum())
    assert blocked >= 5


def test_greedy_capture_and_its_fill(path):
    for seed in SEEDS:
        case = instance(seed, *path, points=40, most=8, fixed=seed % 3 == 0)
        centers, radii = case.greedy()
        plan = solve(case.problem, case.k, "greedy")
        assert plan.center_indices.tolist() == case.filled(centers)
        assert plan.is_filled.tolist() == [slot >= len(centers) for slot in range(case.k)]
        assert [opening.radius for opening in plan.history.openings] == pytest.approx(radii)
        assert plan.rho == pytest.approx(case.rho(plan.center_indices))


@pytest.mark.parametrize("factor", [1.0, 2.0])
def test_complaints(path, factor):
    for seed in SEEDS[:15]:
        case = instance(seed, *path, points=60)
        rows, plan = random_plan(case, seed)
        gainers = (case.ratios(case.present(rows)) > factor + 1e-9) & (case.w > 0)[:, None]
        shares = case.w @ gainers * case.k / case.w.sum()
        assert complaint_shares(case.problem, plan, factor) == pytest.approx(shares)
        assert complaint_shares(case.problem, plan, factor, [1, 0, 1]) == pytest.approx(shares[[1, 0, 1]])
        one = coalition_at(case.problem, plan, 1, factor)
        assert one.members.tolist() == np.flatnonzero(gainers[:, 1]).tolist()
        assert one.blocks == case.entitled(one.members)
        miss = nearest_miss(case.problem, plan, factor)
        assert (miss.share if miss else 0) == pytest.approx(shares.max())


def test_kmedian_is_the_cheapest_and_the_default_is_the_cheapest_of_the_fairest(path):
    for seed in SEEDS[:10]:
        case = instance(seed, *path, sites=8, most=3, fixed=seed % 3 == 0)
        scores = [(round(case.rho(plan), 9), case.price(plan)) for plan in case.plans()]
        cheap = solve(case.problem, case.k, "kmedian").center_indices
        assert case.price(cheap) == min(price for _, price in scores)
        fair = solve(case.problem, case.k).center_indices
        assert (round(case.rho(fair), 9), case.price(fair)) == min(scores)


@pytest.mark.parametrize(
    ("metric", "axes"), [("euclidean", 2), ("haversine", 2), ("euclidean", 8), ("euclidean", 30)]
)
def test_thousands_of_points_get_the_same_plans_by_the_fast_paths_as_by_the_matrix(metric, axes, monkeypatch):
    rng = np.random.default_rng(0)
    points = np.round(rng.exponential(size=(4200, axes)) * rng.choice([-6, 1, 6], size=(4200, 1)), 1)
    weights = rng.integers(5, size=4200)

    def answers():
        problem = Problem(points, weights, metric=metric)
        audit = evaluate(problem, points[:7]).audit
        plans = [solve(problem, 7, method).center_indices.tolist() for method in ("greedy", "approvals")]
        return type(problem.search()), (audit.rho, audit.candidate, plans)

    fast = answers()
    monkeypatch.setattr("fairviz.cluster.problem.KEPT_PAIRS", 10**8)
    slow = answers()
    assert fast[0] is not slow[0] and fast[1] == slow[1]
