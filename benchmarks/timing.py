"""What every timed job shares: one clock, and one row of the table."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """One job beside its peer. Both figures are in `unit`, and less is better."""

    job: str
    peer: str
    ours: float
    theirs: float
    target: float  # the least theirs / ours wanted; 1/4 means "at most 4 times the peer"
    agrees: bool = True
    note: str = ""
    unit: str = "s"


def best_of(function: Callable[[], T], repeats: int = 3) -> tuple[float, T]:
    """The shortest of `repeats` runs in seconds, and the last answer."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = function()
        times.append(time.perf_counter() - start)
    return min(times), answer
