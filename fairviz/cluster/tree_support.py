"""Support by two trees: boxes of candidates against boxes of points.

A box of points is dropped when it is out of every candidate's reach, counted whole when it is within every
candidate's, and otherwise handed down. A box of candidates is dropped when even the undecided weight cannot
bring it to the bar. Lengths are `line`s: squared for Euclid, and summed exactly as `Space.between` sums them.
"""

import numpy as np

from fairviz.cluster.kdtree import DEPTH, KDTree, compiled


@compiled()
def line(x: float, y: float, z: float, manhattan: bool) -> float:
    return abs(x) + abs(y) + abs(z) if manhattan else x * x + y * y + z * z


@compiled()
def square_limits(reach: np.ndarray) -> None:
    """Replace each t by the least s with sqrt(s) >= t, so that `s < limit` decides ties as `d < t` does."""
    for i in range(len(reach)):
        t = min(reach[i], 1e140)
        square = max(t * t, 1e-300) if t > 0 else 0.0
        below = square * (1 - 2.0**-53)
        reach[i] = below if np.sqrt(below) >= t and square > 1e-300 else square


@compiled()
def gaps(low: float, high: float, other_low: float, other_high: float) -> tuple[float, float]:
    """The least and greatest difference between two intervals."""
    return max(max(low - other_high, other_low - high), 0.0), max(high - other_low, other_high - low)


@compiled()
def fit_box(box: np.ndarray, axes: np.ndarray, positions: np.ndarray) -> None:
    box[6] = 0.0
    for axis in range(3):
        least, greatest = np.inf, -np.inf
        for position in positions:
            least, greatest = min(least, axes[axis, position]), max(greatest, axes[axis, position])
        box[axis], box[axis + 3] = least, greatest
        box[6] += greatest - least


@compiled()
def count_below(positions: np.ndarray, first: int, last: int, end: int) -> int:
    """Where the sorted `positions[first:last]` reach `end`."""
    while first < last:
        middle = (first + last) // 2
        first, last = (middle + 1, last) if positions[middle] < end else (first, middle)
    return first


@compiled()
def _sift_nodes(
    points: KDTree,
    summary: np.ndarray,
    box: np.ndarray,
    given: np.ndarray,
    kept: np.ndarray,
    stack: np.ndarray,
    manhattan: bool,
) -> tuple[int, float, float]:
    """Write the undecided nodes to `kept`; return their number, the weight within reach, and theirs."""
    boxes, nodes = points.boxes, points.nodes
    count, sure, undecided = 0, 0.0, 0.0
    for node in given:
        stack[0], top = node, 1
        while top:
            top -= 1
            node = stack[top]
            x, far_x = gaps(box[0], box[3], boxes[node, 0], boxes[node, 3])
            y, far_y = gaps(box[1], box[4], boxes[node, 1], boxes[node, 4])
            z, far_z = gaps(box[2], box[5], boxes[node, 2], boxes[node, 5])
            if line(x, y, z, manhattan) >= summary[node, 2]:
                continue
            if line(far_x, far_y, far_z, manhattan) < summary[node, 1]:
                sure += summary[node, 0]
            elif nodes[node, 2] and boxes[node, 6] > box[6] / 2:
                stack[top], stack[top + 1] = nodes[node, 2], nodes[node, 2] + 1
                top += 2
            else:
                kept[count] = node
                count += 1
                undecided += summary[node, 0]
    return count, sure, undecided


@compiled()
def _gather(
    points: KDTree, limits: np.ndarray, weights: np.ndarray, kept: np.ndarray, ring: np.ndarray
) -> int:
    """Copy the points of the `kept` nodes side by side into `ring`: x, y, z, limit and weight."""
    count = 0
    for node in kept:
        start, end = points.nodes[node, 0], points.nodes[node, 1]
        for field in range(5):
            source = (points.axes[field] if field < 3 else limits if field == 3 else weights)[start:end]
            target = ring[field][count:]
            for i in range(len(source)):
                target[i] = source[i]
        count += end - start
    return count


@compiled("reassoc", "nsz")
def _within(ring: np.ndarray, count: int, x: float, y: float, z: float, manhattan: bool) -> float:
    xs, ys, zs, limits, weights = ring[0], ring[1], ring[2], ring[3], ring[4]
    total = 0.0
    for i in range(count):
        weight = weights[i]
        total += weight if line(xs[i] - x, ys[i] - y, zs[i] - z, manhattan) < limits[i] else 0.0
    return total


@compiled()
def support(
    points: KDTree,
    sites: KDTree,
    among: np.ndarray,
    limits: np.ndarray,
    weights: np.ndarray,
    summary: np.ndarray,
    bar: float,
    manhattan: bool,
    out: np.ndarray,
) -> None:
    """Fill `out` for the sorted positions `among`, with a bound where it is below `bar`."""
    lists, sizes = np.empty((DEPTH + 2, len(points.nodes)), np.intp), np.empty(DEPTH + 2, np.intp)
    ring, tight, stack = np.empty((5, len(limits))), np.empty(7), np.empty(DEPTH + 2, np.intp)
    lists[0, 0], sizes[0] = 0, 1
    todo = [(0, 0, len(among), 0, 0.0)]
    while todo:
        node, first, last, depth, sure = todo.pop()
        box, child = sites.boxes[node], sites.nodes[node, 2]
        if last - first <= 16:
            box = tight
            fit_box(box, sites.axes, among[first:last])
        given, kept = lists[depth][: sizes[depth]], lists[depth + 1]
        sizes[depth + 1], more, undecided = _sift_nodes(points, summary, box, given, kept, stack, manhattan)
        sure += more
        if sure + undecided < bar or undecided == 0:
            for i in range(first, last):
                out[i] = sure + undecided
        elif child and box[6] > 0:
            middle = count_below(among, first, last, sites.nodes[child, 1])
            if middle < last:
                todo.append((child + 1, middle, last, depth + 1, sure))
            if first < middle:
                todo.append((child, first, middle, depth + 1, sure))
        else:
            count = _gather(points, limits, weights, kept[: sizes[depth + 1]], ring)
            for i in range(first, last):
                x, y, z = sites.axes[0, among[i]], sites.axes[1, among[i]], sites.axes[2, among[i]]
                out[i] = sure + _within(ring, count, x, y, z, manhattan)
