"""The rules of proportionality (Chen, Fain, Lyu and Munagala, ICML 2019), each written once.

A group with 1/k of the weight is entitled to a center; `need` is that weight. A point's `present` distance
is to its nearest center, and its `offered` one is to some candidate. An entitled group whose members would
all be nearer to one candidate is a blocking coalition, and rho is the largest factor that any gains.
The fast searches only rule candidates out. Every decision is made by these functions, on exact distances.
"""

import numpy as np

TOLERANCE = 1e-12
"""Relative rounding forgiven in a sum: n weights of 1/n must still add up to a whole."""

MARGIN = 1e-9
"""Relative room that a search leaves before it rules a candidate out, far above its rounding."""


Objective = tuple[float, float]
"""The unserved weight, then the cost of the served. Plans compare in that order."""


def entitled_weight(total: float, k: int) -> float:
    """The least weight that is entitled to one of k centers."""
    return total / k * (1 - TOLERANCE)


def ratios(present: np.ndarray, offered: np.ndarray) -> np.ndarray:
    """How many times nearer each point would be. x/0 is infinite; 0/0 and inf/inf gain nothing."""
    with np.errstate(all="ignore"):
        return np.fmax(present / offered, 0.0)


def beyond(factor: float) -> float:
    """The least ratio that is more than `factor`. Distances that differ only by rounding are a tie."""
    return factor * (1 + TOLERANCE)


def reach(present: np.ndarray, factor: float) -> np.ndarray:
    """For each point, a radius that holds every site that would be at least `factor` times nearer."""
    within = present * ((1 + 1e-14) / min(factor, 1e300))
    return np.where(present > 0, np.maximum(within, 1e-307), 0.0) if factor > 1e9 else within


def entitled_at(values: np.ndarray, weights: np.ndarray, need: float) -> float:
    """The least value v at which the points with values up to v weigh `need`; infinite if they never do."""
    if len(values) >= need and weights.min() == 1 == weights.max():
        position = int(np.ceil(need)) - 1
        return float(np.partition(values, position)[position])
    order = np.argsort(values)
    position = int(np.searchsorted(np.cumsum(weights[order]), need))
    return float(values[order[position]]) if position < len(order) else np.inf


def blocking_factor(present: np.ndarray, offered: np.ndarray, weights: np.ndarray, need: float) -> float:
    """The greatest factor that a set weighing `need` all gain from one site; 1 if no such set gains."""
    gainers = np.flatnonzero(offered < present)
    factor = -entitled_at(-ratios(present[gainers], offered[gainers]), weights[gainers], need)
    return factor if factor >= beyond(1.0) else 1.0


def objective(distances: np.ndarray, weights: np.ndarray) -> Objective:
    if distances.max() < np.inf:
        return 0.0, float(np.einsum("i,i", distances, weights))
    served = np.isfinite(distances)
    return float(weights[~served].sum()), float(np.einsum("i,i", distances[served], weights[served]))


def cheaper(one: Objective, other: Objective) -> bool:
    """Whether one objective is below another by more than rounding."""
    for mine, theirs in zip(one, other, strict=True):
        if mine < theirs * (1 - TOLERANCE) or theirs < mine * (1 - TOLERANCE):
            return mine < theirs
    return False
