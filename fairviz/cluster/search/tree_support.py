"""Support by two trees: boxes of candidates against boxes of points.

A box of points is dropped when it is out of every candidate's reach, counted whole when it is within every
candidate's, and otherwise handed down. A box of candidates is dropped when even the undecided weight cannot
bring it to the cutoff. A line is a length, squared if Euclidean, summed just as `Geometry.between` sums it.
"""

import numpy as np

from fairviz.cluster.search.compiling import compiled
from fairviz.cluster.search.kdtree import DEPTH, KDTree

_STEP = np.array([0.0, 1.0])


@compiled(inline=True)
def _line(x: float, y: float, z: float, manhattan: bool) -> float:
    return abs(x) + abs(y) + abs(z) if manhattan else x * x + y * y + z * z


@compiled(inline=True)
def _limit(reach: float, manhattan: bool) -> float:
    """The least line whose distance is `reach` or more, so that `line < limit` decides ties exactly."""
    square = reach * reach
    below = square * (1 - 2.0**-53)
    square = below if np.sqrt(below) >= reach else square
    return reach if manhattan or reach <= 0 else max(square, 1e-300)


@compiled()
def to_limits(summary: np.ndarray, manhattan: bool) -> None:
    """Turn each node's least and greatest reach into limits."""
    for node in range(len(summary)):
        summary[node, 1] = _limit(summary[node, 1], manhattan)
        summary[node, 2] = _limit(summary[node, 2], manhattan)


@compiled(inline=True)
def _gaps(low: float, high: float, other_low: float, other_high: float) -> tuple[float, float]:
    """The least and greatest difference between two intervals."""
    return max(max(low - other_high, other_low - high), 0.0), max(high - other_low, other_high - low)


@compiled(inline=True)
def _fit_box(box: np.ndarray, axes: np.ndarray, positions: np.ndarray) -> None:
    box[6] = 0.0
    for axis in range(3):
        least, greatest = np.inf, -np.inf
        for position in positions:
            least, greatest = min(least, axes[axis, position]), max(greatest, axes[axis, position])
        box[axis], box[axis + 3] = least, greatest
        box[6] += greatest - least


@compiled(inline=True)
def _count_below(positions: np.ndarray, first: int, last: int, end: int) -> int:
    """Where the sorted `positions[first:last]` reach `end`."""
    while first < last:
        middle = (first + last) // 2
        first, last = (middle + 1, last) if positions[middle] < end else (first, middle)
    return first


@compiled(inline=True)
def _classify_nodes(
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
            x, far_x = _gaps(box[0], box[3], boxes[node, 0], boxes[node, 3])
            y, far_y = _gaps(box[1], box[4], boxes[node, 1], boxes[node, 4])
            z, far_z = _gaps(box[2], box[5], boxes[node, 2], boxes[node, 5])
            if _line(x, y, z, manhattan) >= summary[node, 2]:
                continue
            if _line(far_x, far_y, far_z, manhattan) < summary[node, 1]:
                sure += summary[node, 0]
            elif nodes[node, 2] and boxes[node, 6] > box[6] / 2:
                stack[top], stack[top + 1] = nodes[node, 2], nodes[node, 2] + 1
                top += 2
            else:
                kept[count] = node
                count += 1
                undecided += summary[node, 0]
    return count, sure, undecided


@compiled(inline=True)
def _classify_points(
    points: KDTree,
    reach: np.ndarray,
    weights: np.ndarray,
    box: np.ndarray,
    kept: np.ndarray,
    chosen: np.ndarray,
    ring: np.ndarray,
    manhattan: bool,
) -> tuple[int, float, float]:
    """The same for the points of the `kept` nodes. The undecided go to `ring`: x, y, z, reach and weight."""
    x, y, z = (box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2
    radius = _line(
        max(x - box[0], box[3] - x), max(y - box[1], box[4] - y), max(z - box[2], box[5] - z), manhattan
    )
    radius = (radius if manhattan else np.sqrt(radius)) * (1 + 1e-12) + 1e-150
    xs, ys, zs = points.axes[0], points.axes[1], points.axes[2]
    count, sure, undecided = np.uint64(0), 0.0, 0.0
    for node in kept:
        for i in range(np.uint64(points.nodes[node, 0]), np.uint64(points.nodes[node, 1])):
            length = _line(xs[i] - x, ys[i] - y, zs[i] - z, manhattan)
            inner, outer = reach[i] * (1 - 1e-12) - radius, reach[i] * (1 + 1e-12) + radius
            if not manhattan:
                inner, outer = inner * abs(inner), outer * outer
            sure += weights[i] * _STEP[np.uint64(length < inner)]  # a branch here is mispredicted
            chosen[count] = i
            count += np.uint64(length < outer) - np.uint64(length < inner)
    for j in range(count):
        i = chosen[j]
        ring[0, j], ring[1, j], ring[2, j], ring[3, j], ring[4, j] = xs[i], ys[i], zs[i], reach[i], weights[i]
        undecided += weights[i]
    return int(np.intp(count)), sure, undecided


@compiled("reassoc", "nsz", inline=True)
def _count_four(
    ring: np.ndarray, count: int, sites: np.ndarray, manhattan: bool
) -> tuple[float, float, float, float]:
    """The weight of the ring within reach of each of four sites, which share one trip through memory."""
    xs, ys, zs, limits, weights = ring[0], ring[1], ring[2], ring[3], ring[4]
    a = b = c = d = 0.0
    for i in range(count):
        x, y, z, limit, weight = xs[i], ys[i], zs[i], limits[i], weights[i]
        a += weight if _line(x - sites[0, 0], y - sites[0, 1], z - sites[0, 2], manhattan) < limit else 0.0
        b += weight if _line(x - sites[1, 0], y - sites[1, 1], z - sites[1, 2], manhattan) < limit else 0.0
        c += weight if _line(x - sites[2, 0], y - sites[2, 1], z - sites[2, 2], manhattan) < limit else 0.0
        d += weight if _line(x - sites[3, 0], y - sites[3, 1], z - sites[3, 2], manhattan) < limit else 0.0
    return a, b, c, d


@compiled()
def support(
    points: KDTree,
    sites: KDTree,
    among: np.ndarray,
    reach: np.ndarray,
    weights: np.ndarray,
    summary: np.ndarray,
    cutoff: float,
    manhattan: bool,
    group: int,
    out: np.ndarray,
) -> None:
    """Fill `out` for the sorted positions `among`, with a bound where it is below `cutoff`.

    Boxes of up to `group` candidates are counted point by point. `lists[depth]` holds the undecided nodes.
    """
    lists, sizes = np.empty((DEPTH + 2, len(points.nodes)), np.intp), np.empty(DEPTH + 2, np.intp)
    ring, tight, stack = np.empty((5, len(reach))), np.empty(7), np.empty(DEPTH + 2, np.intp)
    chosen, four = np.empty(len(reach) + 1, np.uint64), np.empty((4, 3))
    lists[0, 0], sizes[0] = 0, 1
    todo = [(0, 0, len(among), 0, 0.0)]
    while todo:
        node, first, last, depth, sure = todo.pop()
        box, child = sites.boxes[node], sites.nodes[node, 2]
        if last - first <= 16:
            box = tight
            _fit_box(box, sites.axes, among[first:last])
        given, kept = lists[depth][: sizes[depth]], lists[depth + 1]
        sizes[depth + 1], more, undecided = _classify_nodes(
            points, summary, box, given, kept, stack, manhattan
        )
        sure += more
        count = 0
        if sure + undecided >= cutoff and undecided > 0:
            if child and box[6] > 0 and sites.nodes[node, 1] - sites.nodes[node, 0] > group:
                middle = _count_below(among, first, last, sites.nodes[child, 1])
                if middle < last:
                    todo.append((child + 1, middle, last, depth + 1, sure))
                if first < middle:
                    todo.append((child, first, middle, depth + 1, sure))
                continue
            count, more, undecided = _classify_points(
                points, reach, weights, box, kept[: sizes[depth + 1]], chosen, ring, manhattan
            )
            sure += more
        if sure + undecided < cutoff or not count:
            for i in range(first, last):
                out[i] = sure + undecided
            continue
        limits = ring[3]
        for i in range(count):
            limits[i] = _limit(limits[i], manhattan)
        for i in range(first, last, 4):
            for j in range(12):
                four[j // 3, j % 3] = sites.axes[j % 3, among[min(i + j // 3, last - 1)]]
            counts = _count_four(ring, count, four, manhattan)
            for j in range(min(4, last - i)):
                out[i + j] = sure + counts[j]
