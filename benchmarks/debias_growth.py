"""Time and peak memory up to ten times the usual size: `python -m benchmarks.debias_growth`.

Each job runs in a fresh process. Memory is the most that the job adds to its loaded rows.
"""

import threading
import time
from collections.abc import Callable

import psutil
from joblib.externals.loky import ProcessPoolExecutor

from benchmarks.debias_data import Splits, synthetic
from fairviz.debias import audit_predictions, compare_methods, constrained_grid, fit_leace, inlp_steps

USUAL = (23_053, 300)
FACTORS = (1, 3, 10)
JOBS: dict[str, Callable[[Splits], object]] = {
    "audit": lambda rows: audit_predictions(rows.train.y, rows.train.X[:, 0] > 0, rows.train.Z).table,
    "20 INLP steps": lambda rows: list(inlp_steps(rows.train, rows.dev, 20)),
    "LEACE": lambda rows: fit_leace(rows.train),
    "12 slacks": lambda rows: constrained_grid(rows.train, rows.dev),
    "comparison": lambda rows: compare_methods(rows.train, rows.dev),
}


def cost(job: str, n: int, d: int) -> tuple[float, float]:
    """Seconds, and added bytes at the peak, for one job on n x d training rows."""
    with ProcessPoolExecutor(max_workers=1) as pool:
        return pool.submit(_cost, job, n, d).result()


def _cost(job: str, n: int, d: int) -> tuple[float, float]:
    JOBS[job](synthetic(500, 8))  # libraries load on first use
    rows, process, finished = synthetic(n, d), psutil.Process(), threading.Event()
    seen = [process.memory_info().rss]

    def watch() -> None:
        while not finished.wait(0.005):
            seen.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    JOBS[job](rows)
    seconds = time.perf_counter() - start
    finished.set()
    return seconds, max(seen) - seen[0]


def main() -> None:
    sizes = [(USUAL[0] * factor, USUAL[1]) for factor in FACTORS] + [(50_000, 768)]
    print(f"{'job':<15}{'rows x features':>18}{'seconds':>10}{'added MB':>10}{'x matrix':>10}")
    for job in JOBS:
        for n, d in sizes:
            seconds, added = cost(job, n, d)
            shape = f"{n:,} x {d}"
            print(
                f"{job:<15}{shape:>18}{seconds:>10.2f}{added / 1e6:>10.0f}{added / (4 * n * d):>10.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
