"""What a siting study can be asked."""

from dataclasses import dataclass
from typing import Any

from fairviz.studies.settings import Settings, setting

METHODS = {
    "proportional": "Fair, then cheap",
    "greedy": "Greedy Capture",
    "local": "Local Capture",
    "approvals": "Expanding approvals",
    "lp": "LP rounding",
    "exact": "Exact fairest",
    "kmedian": "k-median",
    "kmeans": "k-means",
}
SOLVERS = ("lp", "exact")  # may take minutes, so they run only when asked for


@dataclass(frozen=True)
class Siting(Settings):
    k: int = setting(
        5,
        "Number of sites, k",
        "How many sites to open, existing ones included. Any one k-th of the people may claim one.",
        low=1,
        flag="-k",
    )
    method: str = setting(
        "proportional",
        "Method",
        "How the sites are chosen. The default finds the fairest plan it can, then the shortest trips. "
        "k-median and k-means ignore fairness.",
        choices=METHODS,
    )
    no_fill: bool = setting(
        False,
        "Leave spare sites closed",
        "Greedy Capture and LP rounding may open fewer than k. Do not add the rest.",
        expert=True,
    )
    target_rho: float = setting(
        1.0,
        "Target rho",
        "What Local Capture and LP rounding aim for. At 1 they aim for the lowest they can reach.",
        low=1,
        expert=True,
    )
    time_limit: float = setting(
        60.0,
        "Time limit in seconds",
        "After this many seconds, the exact method gives its best plan so far, unproved.",
        low=1,
        high=86_400,
        expert=True,
    )
    sample: int = setting(
        0,
        "Sample size",
        "Compute on this many people drawn at random, and audit on as many others. 0 uses everyone.",
        low=0,
        high=10**9,
        expert=True,
    )
    delta: float = setting(
        0.05,
        "Risk of a sampled audit, delta",
        "The chance that a sampled audit's promise fails.",
        low=1e-12,
        high=0.5,
        expert=True,
    )
    seed: int = setting(0, "Seed", "The same seed gives the same plan.", low=0, high=2**32, expert=True)

    def for_audit(self) -> dict[str, Any]:
        return {"sample": self.sample or None, "delta": self.delta, "seed": self.seed}

    def for_solver(self) -> dict[str, Any]:
        return self.for_audit() | {
            "fill": not self.no_fill,
            "target_rho": None if self.target_rho == 1 else self.target_rho,
            "time_limit": self.time_limit,
        }
