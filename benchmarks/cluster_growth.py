"""How time and peak memory grow with the number of 2-D points: `python -m benchmarks.cluster_growth`.

Each figure comes from a process of its own, and its peak includes Python and the libraries.
"""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.cluster_data import clumped, uniform
from benchmarks.timing import best_of
from fairviz.cluster import Problem, evaluate, solve

JOBS = ("audit", "greedy", "proportional", "local", "approvals")
SHAPES = {"clumped": clumped, "uniform": uniform}


def run(job: str, shape: str, n: int) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    Problem(uniform(5_000)).search()
    points = SHAPES[shape](n)
    seconds, _ = best_of(
        lambda: evaluate(Problem(points), points[:10]) if job == "audit" else solve(Problem(points), 10, job),
        1,
    )
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


if __name__ == "__main__":
    sizes = (10_000, 100_000, 1_000_000)
    print(f"{'k = 10':22}" + "".join(f"{n:>20,}" for n in sizes))
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for job in JOBS:
            for shape in SHAPES:
                figures = [pool.submit(run, job, shape, n).result() for n in sizes]
                print(
                    f"{f'{job}, {shape}':22}" + "".join(f"{s:10.2f} s{mb:5.0f} MB" for s, mb in figures),
                    flush=True,
                )
