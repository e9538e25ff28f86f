"""A history replays to its plan."""

import numpy as np
import pytest

from fairviz.cluster import Opening, Problem, solve
from tests.cluster.brute import instance


def test_greedy_capture_on_a_line():
    plan = solve(Problem([[0], [1], [2], [10], [13], [16], [50], [2.5], [90]]), 3, "greedy")
    assert plan.history.openings == (Opening(1, 1.0, 3.0), Opening(4, 3.0, 3.0))
    assert plan.history.capture_radius.tolist() == [1, 1, 1, 3, 3, 3, 37, 1.5, 77]
    assert plan.history.captured_by.tolist() == [0, 0, 0, 1, 1, 1, 1, 0, 1]
    assert plan.is_filled.tolist() == [False, False, True]


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_every_opening_captures_an_entitled_set(metric):
    for seed in range(40):
        case = instance(seed, metric, fixed=seed % 3 == 0)
        history = solve(case.problem, case.k, "greedy", fill=False).history
        for slot, opening in enumerate(history.openings):
            mine = history.captured_by == slot
            assert (
                history.capture_radius[mine] == np.maximum(case.d[mine, opening.candidate], opening.radius)
            ).all()
            at_once = mine & (history.capture_radius == opening.radius)
            assert opening.weight == pytest.approx(case.w[at_once].sum())
            assert opening.fixed or case.entitled(at_once)


def test_local_capture_answers_a_real_coalition_with_every_swap(path):
    swaps = 0
    for seed in range(15):
        case = instance(seed, *path, points=40, most=6, fixed=seed % 3 == 0)
        plan = solve(case.problem, case.k, "local", seed=seed)
        centers = list(plan.history.start)
        for swap in plan.history.swaps:
            assert 1 < swap.rho == pytest.approx(case.factors(case.present(centers))[swap.opened])
            assert case.k * swap.coalition_weight >= case.w.sum() * (1 - 1e-9)
            labels = case.d[:, centers].argmin(axis=1)
            served = np.bincount(labels, case.w * np.isfinite(case.present(centers)), case.k)
            assert served[centers.index(swap.closed)] == pytest.approx(
                served[len(case.problem.fixed) :].min()
            )
            centers[centers.index(swap.closed)] = swap.opened
            assert swap.rho_after == pytest.approx(case.rho(centers))
            swaps += 1
        assert centers == plan.center_indices.tolist()
        assert plan.rho <= case.rho(plan.history.start) + 1e-9
    assert swaps >= 2


def test_local_capture_stops_at_its_target():
    problem = Problem(np.random.default_rng(0).exponential(size=(200, 2)))
    assert solve(problem, 6, "local").history.swaps
    assert not solve(problem, 6, "local", target_rho=100).history.swaps


def test_swaps_on_a_sample_name_rows_of_the_whole():
    plan = solve(Problem(np.random.default_rng(0).exponential(size=(900, 2))), 6, "local", sample=100)
    centers = set(plan.history.start)
    for swap in plan.history.swaps:
        centers ^= {swap.opened, swap.closed}
        assert swap.coalition_weight == swap.coalition_size > 60
    assert plan.history.swaps and centers == set(plan.center_indices)
