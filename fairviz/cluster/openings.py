"""Which growing ball is the first to hold an entitled set? Greedy Capture and expanding approvals both ask.

At radius r, the ball of candidate y holds the points with d(i, y) <= r < D_i, since the ball of an open
center takes point i at its distance D_i. That weight rises and falls with r. Over a window of radii
[low, high) it is at most the weight with d(i, y) < min(high, D_i) and D_i > low, which a search can count.
"""

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.search import Scan, stages


def opening_radius(
    offered: np.ndarray, present: np.ndarray, weights: np.ndarray, need: float, high: float
) -> float:
    """The least radius below `high` at which one candidate's ball is entitled; infinite if there is none."""
    inside = np.flatnonzero(offered < np.minimum(present, high))
    leaving = inside[present[inside] < high]
    radii = np.concatenate([offered[inside], present[leaving]])
    order = np.argsort(radii)
    radii, held = radii[order], np.cumsum(np.concatenate([weights[inside], -weights[leaving]])[order])
    entitled = np.flatnonzero((held >= need) & (radii != np.append(radii[1:], np.inf)))
    return float(radii[entitled[0]]) if entitled.size else np.inf


def next_opening(
    search: Scan, among: np.ndarray, present: np.ndarray, weights: np.ndarray, need: float, since: float
) -> tuple[float, int] | None:
    """The least opening radius, known to be `since` or more, and the lowest candidate that opens at it."""
    end = -rules.entitled_at(-present, weights, need)  # from here on, too few are left uncaptured
    best = (np.inf, -1)
    tried = np.zeros(search.problem.n_candidates, bool)
    windows = [(since, end, stage) for stage in reversed(stages(among))]
    while windows:
        low, high, among = windows.pop()
        high = min(high, np.nextafter(best[0], np.inf))
        among = among[~tried[among]]
        if low == best[0]:
            among = among[among < best[1]]
        if low >= high or not among.size:
            continue
        among = search.shortlist(among, np.minimum(present, high), weights * (present > low), need)
        if low == best[0]:
            among = np.sort(among)
        before = best[0]
        radius = np.inf
        for candidate in among[: 1 if len(among) > 3 else 3].tolist():
            tried[candidate] = True
            offered = search.distances([candidate])[0]
            radius = opening_radius(offered, present, weights, need, min(end, np.nextafter(best[0], np.inf)))
            best = min(best, (radius, candidate))
        among = np.sort(among)
        middle = before if radius == before < np.inf else (low + high) / 2
        if best[0] < before or not low < middle < high:
            windows.append((low, high, among))
        else:
            windows += [(middle, high, among), (low, middle, among)]
    return best if best[0] < np.inf else None
