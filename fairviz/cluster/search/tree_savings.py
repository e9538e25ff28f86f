"""Savings by branch and bound over boxes of candidates, the most promising first.

Point i saves max(0, D_i - d(i, y)). Distance is convex in y, so it lies above its tangent at the middle of a
box; and max(0, u) lies below its chord over the range that u takes there. Summed over the points, that is a
plane above the savings of the whole box, too high only by the square of the box's size. A node of points that
is small beside the box enters as one point at its centroid. For a single candidate the plane is exact.
"""

import heapq

import numpy as np

from fairviz.cluster.metrics import METRICS
from fairviz.cluster.search.compiling import FAST_MATH, compiled
from fairviz.cluster.search.kdtree import DEPTH, KDTree

EUCLID, MANHATTAN, SPHERE = map(METRICS.index, ("euclidean", "manhattan", "haversine"))
Plane = tuple[float, float, float, float]


@compiled(*FAST_MATH, inline=True)
def _norm(x: float, y: float, z: float, metric: int) -> float:
    return abs(x) + abs(y) + abs(z) if metric == MANHATTAN else np.sqrt(x * x + y * y + z * z)


@compiled(*FAST_MATH, inline=True)
def _arc(chord: float) -> tuple[float, float]:
    """A convex lower bound on the arc over a chord of the unit sphere, and its slope: a cut power series."""
    square, arc, slope = chord * chord / 4, 0.0, 0.0
    for term in range(len(_SERIES)):
        arc, slope = arc * square + _SERIES[term], slope * square + _SLOPES[term]
    return arc * chord, slope


_SLOPES = np.cumprod([1.0, *(1 - 0.5 / np.arange(1, 24))])[::-1].copy()
_SERIES = _SLOPES / (2 * np.arange(24)[::-1] + 1)


@compiled(*FAST_MATH, inline=True)
def _plane(x: float, y: float, z: float, present: float, radius: float, spread: float, metric: int) -> Plane:
    """Height and gradient for a point at (x, y, z) from the box, give or take `radius`."""
    length, slope = _norm(x, y, z, metric), 1.0
    if metric == MANHATTAN:
        x, y, z = np.sign(x), np.sign(y), np.sign(z)
    else:
        scale = 1 / max(length, 1e-150)
        x, y, z = x * scale, y * scale, z * scale
    if metric == SPHERE:
        length, slope = _arc(length)
    saved, swing = present - length, slope * radius + spread + 1e-200
    share = min(max(0.5 + 0.5 * saved / swing, 0.0), 1.0)
    return share * max(saved, swing), share * slope * x, share * slope * y, share * slope * z


@compiled(*FAST_MATH, inline=True)
def _upper_plane(
    points: KDTree,
    present: np.ndarray,
    weights: np.ndarray,
    moments: np.ndarray,
    middle: np.ndarray,
    radius: float,
    metric: int,
    stack: np.ndarray,
) -> Plane:
    """The plane above the savings within `radius` of `middle`."""
    x, y, z = middle[0], middle[1], middle[2]
    height = dx = dy = dz = 0.0
    stack[0], top = 0, 1
    while top:
        top -= 1
        node = stack[top]
        weight, size, mean, spread = moments[node, 3], moments[node, 4], moments[node, 5], moments[node, 6]
        px, py, pz = moments[node, 0] - x, moments[node, 1] - y, moments[node, 2] - z
        if weight == 0 or _norm(px, py, pz, metric) - size - radius > mean + spread:
            continue
        if size <= radius / 2:
            a, b, c, d = _plane(px, py, pz, mean, radius + size, spread, metric)
            height, dx, dy, dz = height + weight * a, dx + weight * b, dy + weight * c, dz + weight * d
        elif points.nodes[node, 2] and (  # worth splitting: parts may be out of reach, or enter as a whole
            size > mean / 4
            or radius * radius * (points.nodes[node, 1] - points.nodes[node, 0]) > 64 * size * size
        ):
            stack[top], stack[top + 1] = points.nodes[node, 2], points.nodes[node, 2] + 1
            top += 2
        else:
            start, end = points.nodes[node, 0], points.nodes[node, 1]
            xs, ys, zs = points.axes[0][start:end], points.axes[1][start:end], points.axes[2][start:end]
            now, w = present[start:end], weights[start:end]
            if metric == SPHERE:  # a constant metric lets the compiler vectorise each loop
                a, b, c, d = _sum_planes(xs, ys, zs, now, w, x, y, z, radius, np.intp(SPHERE))
            elif metric == MANHATTAN:
                a, b, c, d = _sum_planes(xs, ys, zs, now, w, x, y, z, radius, np.intp(MANHATTAN))
            else:
                a, b, c, d = _sum_planes(xs, ys, zs, now, w, x, y, z, radius, np.intp(EUCLID))
            height, dx, dy, dz = height + a, dx + b, dy + c, dz + d
    return height, dx, dy, dz


@compiled(*FAST_MATH, inline=True)
def _sum_planes(
    xs: np.ndarray,
    ys: np.ndarray,
    zs: np.ndarray,
    present: np.ndarray,
    weights: np.ndarray,
    x: float,
    y: float,
    z: float,
    radius: float,
    metric: int,
) -> Plane:
    height = dx = dy = dz = 0.0
    for i in range(len(xs)):
        a, b, c, d = _plane(xs[i] - x, ys[i] - y, zs[i] - z, present[i], radius, 0.0, metric)
        w = weights[i]
        height, dx, dy, dz = height + w * a, dx + w * b, dy + w * c, dz + w * d
    return height, dx, dy, dz


@compiled()
def savings(
    points: KDTree,
    sites: KDTree,
    among: np.ndarray,
    present: np.ndarray,
    weights: np.ndarray,
    moments: np.ndarray,
    cutoff: float,
    metric: int,
    out: np.ndarray,
) -> None:
    """Lower `out`, for the sorted positions `among`, until only the best can be above `cutoff`.

    `moments` holds each node's centroid, weight, size, mean present distance and the spread around that.
    """
    stack, middle = np.empty(DEPTH + 2, np.intp), np.empty(3)
    xs, ys, zs = sites.axes[0], sites.axes[1], sites.axes[2]
    heap = [(-np.inf, 0, 0, len(among))]
    while heap and -heap[0][0] >= cutoff:
        _, node, first, last = heapq.heappop(heap)
        box = sites.boxes[node]
        radius = _norm(box[3] - box[0], box[4] - box[1], box[5] - box[2], metric) / 2
        for axis in range(3):
            middle[axis] = (box[axis] + box[axis + 3]) / 2
        if last - first == 1:
            middle[0], middle[1], middle[2] = xs[among[first]], ys[among[first]], zs[among[first]]
            radius = 0.0
        height, dx, dy, dz = _upper_plane(points, present, weights, moments, middle, radius, metric, stack)
        child, split, left, right = sites.nodes[node, 2], first, -np.inf, -np.inf
        for i in range(first, last):
            at = among[i]
            plane = height + dx * (xs[at] - middle[0]) + dy * (ys[at] - middle[1]) + dz * (zs[at] - middle[2])
            out[i] = min(out[i], plane)
            if not child:
                if last - first > 1 and out[i] >= cutoff:
                    heapq.heappush(heap, (-out[i], node, i, i + 1))
            elif at < sites.nodes[child, 1]:
                split, left = i + 1, max(left, out[i])
            else:
                right = max(right, out[i])
        if last - first == 1:
            cutoff = max(cutoff, height * (1 - 1e-9))
        elif child:
            if first < split:
                heapq.heappush(heap, (-left, child, first, split))
            if split < last:
                heapq.heappush(heap, (-right, child + 1, split, last))
