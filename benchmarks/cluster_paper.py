"""The experiments of Chen et al. (2019), and the quality of the default method.

    python -m benchmarks.cluster_paper DATA [--cases FOLDER]

DATA holds reference/ with iris.csv, diabetes.csv, nsl_kdd.csv.gz and sf_network_distances.csv. The cases are
JSON files of small instances with known answers, by default in cases/clustering beside DATA.
It exits 1 on a miss.
"""

import argparse
import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fairviz.cluster import Problem, solve

Check = tuple[str, bool]
COMPARED = ("kmeans", "kmedian", "greedy", "local", "approvals", "proportional")


def compare(title: str, problem: Problem, ks: range | tuple[int, ...], allowance: float) -> Iterator[Check]:
    """Print rho and cost for each method and k. Greedy Capture is unfilled, as in the paper."""
    print(f"\n{title}: rho, and cost over k-median's\n k" + "".join(f"{method:>18}" for method in COMPARED))
    worst_rho, worst_cost = 1.0, 0.0
    for k in ks:
        plans = {method: solve(problem, k, method, fill=False) for method in COMPARED}
        extra = {method: plan.cost / plans["kmedian"].cost - 1 for method, plan in plans.items()}
        print(
            f"{k:2}" + "".join(f"{plans[each].rho:10.3f}{extra[each]:+8.1%}" for each in COMPARED), flush=True
        )
        worst_rho, worst_cost = (
            max(worst_rho, plans["proportional"].rho),
            max(worst_cost, extra["proportional"]),
        )
    met = worst_rho == 1 and worst_cost <= allowance
    yield (
        f"{title}: rho <= {worst_rho:.3f}, cost <= k-median + {worst_cost:.1%} ({allowance:.0%} allowed)",
        met,
    )


def lp_table(title: str, problem: Problem) -> Iterator[Check]:
    print(f"\n{title}, LP rounding\n k  target     rho  cost / LP")
    plans = [solve(problem, k, "lp") for k in range(2, 11)]
    ratios = [plan.cost / (plan.lp_value or np.nan) for plan in plans]
    for plan, ratio in zip(plans, ratios, strict=True):
        print(f"{plan.k:2}{plan.target_rho:8.2f}{plan.rho:8.3f}{ratio:11.3f}")
    yield f"{title}: LP rounding costs at most {max(ratios):.3f} times the LP", max(ratios) <= 8


def san_francisco(reference: Path) -> Iterator[Check]:
    roads = pd.read_csv(reference / "sf_network_distances.csv")
    costs = roads.pivot(index="DestinationName", columns="name", values="distance").to_numpy()
    people = roads.groupby("DestinationName")["demand"].first().to_numpy(float)
    problem, wrong = Problem(costs, people, metric="precomputed"), []
    for k in range(1, costs.shape[1] + 1):
        scores = []
        for plan in itertools.combinations(range(costs.shape[1]), k):
            present = costs[:, plan].min(axis=1)
            blocked = (k * (people @ (costs < present[:, None])) >= people.sum()).any()
            scores.append((blocked, people @ present))
        fair, cheap = solve(problem, k), solve(problem, k, "kmedian")
        blocked, cost = min(scores)
        if (
            blocked
            or fair.rho > 1
            or not np.allclose([fair.cost, cheap.cost], [cost, min(s[1] for s in scores)])
        ):
            wrong.append(k)
    yield (
        f"San Francisco, k = 1 to 16: the default and k-median differ from brute force at {wrong or 'no k'}",
        not wrong,
    )


def case(path: Path) -> Check:
    given = json.loads(path.read_text())
    if "distances" in given:
        problem = Problem(given["distances"], metric="precomputed")
    else:
        problem = Problem(given["points"], candidates=given["candidates"])
    wrong = []
    for name, expected in given["expected"].items():
        method, field = {
            "min_rho": ("exact", "rho"),
            "cheapest_proportional_cost": ("proportional", "cost"),
            "lp_value": ("lp", "lp_value"),
        }.get(name, name.replace("centers", "center_indices").split("_", 1))
        found: Any = getattr(solve(problem, given["k"], method, fill=False), field)
        if np.shape(found) != np.shape(expected) or not np.allclose(
            found, np.array(expected, float), rtol=1e-9
        ):
            wrong.append(f"{name} is {found}, not {expected}")
    return f"Case {path.stem}: {'; '.join(wrong) or 'matches'}", not wrong


def checks(reference: Path, cases: Path) -> Iterator[Check]:
    iris = Problem(pd.read_csv(reference / "iris.csv").drop(columns=["Id", "Species"]))
    yield from compare("Iris", iris, range(2, 11), 0.01)
    yield from lp_table("Iris", iris)
    yield from compare(
        "Diabetes",
        Problem(pd.read_csv(reference / "diabetes.csv").drop(columns="Outcome")),
        range(2, 11),
        0.01,
    )
    traffic = pd.read_csv(reference / "nsl_kdd.csv.gz").to_numpy(float)
    for seed in range(3):
        candidates = traffic[np.random.default_rng(seed).choice(len(traffic), 400, replace=False)]
        yield from compare(
            f"NSL-KDD, 400 candidates, draw {seed}", Problem(traffic, candidates=candidates), (3, 5, 10), 0.2
        )
    yield from san_francisco(reference)
    yield from map(case, sorted(cases.glob("*.json")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--cases", type=Path)
    arguments = parser.parse_args()
    results = list(
        checks(
            arguments.data / "reference", arguments.cases or arguments.data.parent / "cases" / "clustering"
        )
    )
    print("", *(f"{'ok  ' if met else 'MISS'} {text}" for text, met in results), sep="\n")
    sys.exit(not all(met for _, met in results))
