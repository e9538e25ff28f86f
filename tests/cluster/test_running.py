"""Progress, stopping, threads, sweeps and start-up."""

import pickle
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from fairviz.cluster import METHODS, Problem, evaluate, solve, solve_many
from fairviz.errors import InputError
from fairviz.parallel import scheduler

POINTS = np.random.default_rng(0).exponential(size=(3000, 2))


class Stop(Exception):
    pass


def stop(share, doing):
    raise Stop


@pytest.mark.parametrize("method", METHODS)
def test_progress_rises_and_can_stop_the_work(method):
    problem, shares = Problem(POINTS[:30]), []
    with pytest.raises(Stop):
        solve(problem, 4, method, progress=stop)
    solve(problem, 4, method, progress=lambda share, doing: shares.append(share))
    assert len(shares) > 1 and shares == sorted(shares) and shares[0] >= 0 and shares[-1] <= 1


def test_stopping_kills_the_solver():
    before, solvers = set(psutil.Process().children()), set()

    def stop_once_solving(share, doing):
        solvers.update(
            each for each in set(psutil.Process().children()) - before if "popen" in str(each.cmdline())
        )
        if solvers:
            raise Stop

    with pytest.raises(Stop):
        solve(Problem(POINTS[:300]), 7, "lp", progress=stop_once_solving)
    assert not psutil.wait_procs(solvers, timeout=5)[1]


def test_a_problem_is_shared_by_threads_and_survives_pickling():
    problem = Problem(POINTS)
    with ThreadPoolExecutor(4) as pool:
        plans = list(pool.map(lambda _: solve(problem, 5, "greedy"), range(4)))
    plans.append(solve(pickle.loads(pickle.dumps(problem)), 5, "greedy"))
    assert len({tuple(plan.center_indices) for plan in plans}) == 1


def test_a_dropped_problem_is_freed_at_once():
    problem = Problem(POINTS[:50])
    solve(problem, 3)
    alive = weakref.ref(problem)
    del problem
    assert alive() is None


def test_a_sweep_keeps_its_order_and_its_refusals():
    problem = Problem(POINTS[:500])
    first, refused, last = solve_many(problem, [(2, "greedy"), (3, "lp"), (4, "local")], seed=3)
    assert isinstance(refused, InputError)
    assert (
        first.cost == solve(problem, 2, "greedy").cost
        and last.cost == solve(problem, 4, "local", seed=3).cost
    )


def test_a_sweep_stops_inside_its_jobs():
    shares = []
    with pytest.raises(Stop):
        list(
            solve_many(
                Problem(POINTS[:500]),
                [(9, "kmedian")] * 2,
                progress=lambda *at: stop(shares.append(at[0]), ""),
            )
        )
    assert set(shares) == {0}


def test_sweeps_and_large_audits_give_the_same_results_on_dask():
    from distributed import LocalCluster

    small, large = Problem(POINTS[:40]), Problem(POINTS)
    large.search().n_jobs = 3
    jobs = [(3, method) for method in ("proportional", "greedy", "local", "lp")]

    def results():
        audit = evaluate(large, POINTS[:8]).audit
        return [(plan.rho, plan.cost) for plan in solve_many(small, jobs)], audit.rho, audit.candidate

    here = results()
    assert here[1] == evaluate(Problem(POINTS), POINTS[:8]).rho > 1
    with LocalCluster(
        n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0", host="127.0.0.1"
    ) as cluster:
        with scheduler(cluster.scheduler_address):
            assert results() == here
        assert cluster.scheduler.n_tasks >= 7


def test_a_small_plan_loads_no_heavy_library():
    script = (
        "import sys, numpy; from fairviz.cluster import Problem, solve;"
        "solve(Problem(numpy.random.rand(2000, 2)), 5, 'greedy');"
        "print(*{'numba', 'sklearn', 'scipy', 'joblib'} & set(sys.modules))"
    )
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
        == "\n"
    )


def test_kernels_compile_where_no_cache_can_be_written(monkeypatch):
    from numba.core.caching import CacheImpl

    from fairviz.cluster.search.compiling import compiled

    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    assert compiled()(lambda x: x + 1)(1) == 2
