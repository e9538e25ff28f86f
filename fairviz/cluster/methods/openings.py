"""Which growing ball is the first to hold an entitled set? Greedy Capture and expanding approvals both ask.

At radius r, the ball of candidate y holds the points with d(i, y) <= r < D_i, since the ball of an open
center takes point i at its distance D_i. That weight rises and falls with r. Over a window of radii
[low, high) it is at most the weight with d(i, y) < min(high, D_i) and D_i > low, which a search can count.
"""

import math
from itertools import pairwise

import numpy as np

from fairviz.cluster import rules
from fairviz.cluster.search.scan import Scan, stages


class Balls:
    """Finds one opening after another. Between calls, weights and present distances may only fall.

    Opening radii then only grow, so what a search learns stays true: `earliest` keeps, for each candidate,
    a radius below which it cannot open.
    """

    def __init__(self, search: Scan) -> None:
        self.search = search
        self.earliest = np.zeros(search.problem.n_candidates)
        self.radius = 0.0  # of the last opening
        self.frontier = 0.0  # how far the last look at every candidate went

    def next_opening(
        self, among: np.ndarray, present: np.ndarray, weights: np.ndarray, need: float
    ) -> tuple[float, int] | None:
        """The least opening radius, and the lowest candidate that opens at it."""
        end = -rules.entitled_at(-present, weights, need)  # from here on, too few are left uncaptured
        best, tried = (np.inf, -1), np.zeros(len(self.earliest), bool)
        everyone, frontier = among, min(max(self.radius, self.frontier), end)
        windows = [(frontier, end, everyone)]
        for few in stages(among)[:-1]:  # narrow windows bound tightly, so look just past the frontier first
            edges = [min(end, frontier * growth) for growth in (1, 1.2, 1.6, 2.5, 6)]
            windows += [(low, high, few) for low, high in pairwise([*edges, end])][::-1]
        windows.append((self.radius, frontier, among[self.earliest[among] < frontier]))
        while windows:
            low, high, among = windows.pop()
            high = min(high, _just_above(best[0]))
            if low >= high:
                continue
            if among is everyone:
                self.frontier = high
            among = among[(self.earliest[among] < high) & ~tried[among]]
            if low == best[0]:  # only a tie is left to find
                among = among[among < best[1]]
            if len(among) > 1:
                reach = np.minimum(present, high)
                viable = self.search.shortlist(among, reach, weights * (present > low), need)
                known = self.earliest[viable]
                self.earliest[among] = high
                self.earliest[viable] = known
                among = np.sort(viable) if low == best[0] else viable

            if not among.size:
                continue

            before, candidate = best[0], int(among[0])
            offered, last = self.search.distances([candidate])[0], min(end, _just_above(before))
            radius = _opening_radius(offered, present, weights, need, low, last)
            tried[candidate], self.earliest[candidate] = True, min(radius, last)
            best = min(best, (radius, candidate))
            middle = before if radius == before < np.inf else (low + high) / 2
            if radius >= min(before, high) and low < middle < high:
                windows += [(middle, high, among), (low, middle, among)]
            else:
                windows.append((low, high, among))
        if best[0] == np.inf:
            return None
        self.radius = best[0]
        return best


def _just_above(radius: float) -> float:
    return math.nextafter(radius, math.inf)


def _opening_radius(
    offered: np.ndarray, present: np.ndarray, weights: np.ndarray, need: float, low: float, high: float
) -> float:
    """The least radius in [low, high) at which one candidate's ball is entitled, or else infinity."""
    inside = np.flatnonzero(offered < np.minimum(present, high))
    enter, leave, weights = offered[inside], present[inside], weights[inside]
    held = float(np.einsum("i,i", weights, (enter < low) & (leave >= low)))
    entering, leaving = np.flatnonzero(enter >= low), np.flatnonzero((low <= leave) & (leave < high))
    radii = np.concatenate([enter[entering], leave[leaving]])
    order = np.argsort(radii)
    radii, changes = radii[order], np.concatenate([weights[entering], -weights[leaving]])[order]
    entitled = np.flatnonzero((held + np.cumsum(changes) >= need) & (radii != np.append(radii[1:], np.inf)))
    return float(radii[entitled[0]]) if entitled.size else np.inf
