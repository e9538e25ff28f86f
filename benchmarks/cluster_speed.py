"""Clustering beside its peers: `python -m benchmarks.cluster_speed [DATA]`."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from benchmarks.cluster_data import clumped, geonames, uniform
from benchmarks.timing import Row, best_of
from fairviz.cluster import Plan, Problem, audit_clustering, solve

K = 10
SHAPES = {"clumped": clumped, "uniform": uniform}
DENSE = "Dense NumPy in blocks, a thread a core"
KMEANS = "scikit-learn KMeans, n_init = 10"


def dense_rho(points: np.ndarray, centers: np.ndarray, block: int) -> float:
    """The audit over every pair. It ranks squared ratios, and takes many axes through a matrix product."""
    present = np.min([np.square(points - center).sum(axis=1) for center in centers], axis=0)
    rank = -(-len(points) // len(centers)) - 1
    with np.errstate(divide="ignore"):
        inverse = np.minimum(1 / present, 1e300)
    axes, squares = np.ascontiguousarray(points.T), np.square(points).sum(axis=1)

    def least_ratio(start: int) -> float:
        sites = points[start : start + block]
        if len(axes) <= 3:
            offered = np.square(sites[:, :1] - axes[0])
            for axis in range(1, len(axes)):
                step = sites[:, axis, None] - axes[axis]
                offered += np.square(step, out=step)
        else:
            offered = (-2 * sites) @ axes
            offered += squares
            offered += squares[start : start + block, None]
        offered *= inverse
        offered[:, present == 0] = np.inf
        offered.partition(rank, axis=1)
        return float(offered[:, rank].min())

    with threadpool_limits(1), ThreadPoolExecutor(os.cpu_count()) as pool:
        return max(1.0, min(pool.map(least_ratio, range(0, len(points), block))) ** -0.5)


def audit_rows() -> Iterator[Row]:
    for axes, target, blocks in ((2, 200, (4, 16)), (8, 8, (8, 64)), (300, 1, (512,))):
        for shape, draw in SHAPES.items():
            points = draw(20_000, axes)
            plans = {"random centers": points[:K]}
            if axes == 2:
                plans["k-means"] = KMeans(K, n_init=1, random_state=0).fit(points).cluster_centers_
            for name, centers in plans.items():
                ours, audit = best_of(partial(audit_clustering, points, centers), {2: 15, 8: 3, 300: 1}[axes])
                theirs, rho = min(best_of(partial(dense_rho, points, centers, block), 1) for block in blocks)
                job = f"Audit of {name}, 20,000 {shape} points, {axes}-D"
                yield Row(
                    job, DENSE, ours, theirs, target, bool(np.isclose(audit.rho, rho)), f"rho {rho:.3f}"
                )


def fresh_plan(method: str, points: np.ndarray, **problem: Any) -> Plan:
    """From raw arrays, so that checking the input and building the tree are timed too."""
    return solve(Problem(points, **problem), K, method)


def sound(plan: Plan) -> bool:
    return len(np.unique(plan.centers, axis=0)) == K and plan.rho <= 1 + 2**0.5


def plan_rows(data: Path | None) -> Iterator[Row]:
    rng = np.random.default_rng(1)
    for shape, draw in SHAPES.items():
        points = draw(100_000)
        theirs, _ = best_of(partial(KMeans(K, n_init=10, random_state=0).fit, points))
        for method, title, target in (
            ("greedy", "Greedy Capture", 1),
            ("proportional", "Default pipeline", 0.1),
        ):
            plain, plan = best_of(partial(fresh_plan, method, points), 3 if method == "greedy" else 2)
            job = f"{title} with audit, 100,000 {shape} points"
            yield Row(job, KMEANS, plain, theirs, target, sound(plan), f"rho {plan.rho:.3f}")
            degrees = (points - points.mean(axis=0)) / np.ptp(points) * 20 + [45, 10]
            variants: dict[str, dict[str, Any]] = {
                "weights": {"points": points, "weights": rng.lognormal(0, 1, len(points))},
                "great-circle": {"points": degrees, "metric": "haversine"},
                "separate candidates": {
                    "points": points,
                    "candidates": points + rng.normal(0, np.ptp(points) / 200, points.shape),
                },
            }
            for name, problem in variants.items():
                ours, plan = best_of(partial(fresh_plan, method, **problem), 2)
                yield Row(
                    f"{job}, {name}", "The plain case", ours, plain, 1 / 3, sound(plan), f"rho {plan.rho:.3f}"
                )
    if data is not None:
        places, people = geonames(data)
        for method, title in (("greedy", "Greedy Capture"), ("proportional", "Default pipeline")):
            plain, _ = best_of(partial(fresh_plan, method, places), 2)
            ours, plan = best_of(partial(fresh_plan, method, places, weights=people, metric="haversine"), 2)
            job = f"{title} with audit, {len(places):,} GeoNames places, by population on the sphere"
            yield Row(
                job,
                "The same places, flat and unweighted",
                ours,
                plain,
                1 / 3,
                sound(plan),
                f"rho {plan.rho:.3f}",
            )


def compile_seconds() -> float:
    """How much longer the first large problem takes in a fresh install than in the next process."""
    script = "import numpy, fairviz.cluster as c; c.Problem(numpy.random.rand(3000, 2)).search()"
    with tempfile.TemporaryDirectory() as cache:
        run = partial(
            subprocess.run,
            [sys.executable, "-c", script],
            env={**os.environ, "NUMBA_CACHE_DIR": cache},
            check=True,
        )
        return best_of(run, 1)[0] - best_of(run, 1)[0]


def rows(data: Path | None) -> Iterator[Row]:
    """`data` is the folder that holds public/ and reference/."""
    print(
        f"Compiling the tree search takes {compile_seconds():.1f} s, once; no row includes it.",
        file=sys.stderr,
    )
    fresh_plan("greedy", uniform(5_000))
    yield from audit_rows()
    yield from plan_rows(data)


if __name__ == "__main__":
    for row in rows(Path(sys.argv[1]) if sys.argv[1:] else None):
        ratio = f"{row.theirs / row.ours:.2f}x, wanted {row.target:.3g}x{'' if row.agrees else ', DISAGREES'}"
        print(f"{row.job}: {row.ours:.4f} s against {row.theirs:.3f} s, {ratio}; {row.note}", flush=True)
