"""A k-d tree in up to three dimensions, as flat arrays that compiled code can walk.

The trees of SciPy and scikit-learn take longer to build than a whole audit takes on this one.
"""

from typing import NamedTuple

import numpy as np

from fairviz.cluster.search.compiling import compiled

LEAF = 32
DEPTH = 96
"""Below half this depth, nodes split by count, so that no data can make the tree deeper."""


class KDTree(NamedTuple):
    """Node 0 is the root. A node's children are `child` and `child + 1`; a leaf has child 0."""

    order: np.ndarray  # the original row at each position
    axes: np.ndarray  # 3 x n coordinates by position, padded with zeros
    nodes: np.ndarray  # start, end, child
    boxes: np.ndarray  # three least coordinates, three greatest, and the sum of the sides


def build(points: np.ndarray) -> KDTree:
    axes = np.zeros((3, len(points)))
    axes[: points.shape[1]] = points.T
    order = np.arange(len(points))
    nodes, boxes = np.empty((2 * len(points), 3), np.intp), np.empty((2 * len(points), 7))
    count = _split(order, axes, nodes, boxes, np.empty(len(nodes), np.intp), LEAF)
    return KDTree(order, axes, nodes[:count].copy(), boxes[:count].copy())


@compiled(inline=True)
def _extent(values: np.ndarray) -> tuple[float, float]:
    least = greatest = values[0]
    for value in values:
        least, greatest = min(least, value), max(greatest, value)
    return least, greatest


@compiled()
def _split(
    order: np.ndarray, axes: np.ndarray, nodes: np.ndarray, boxes: np.ndarray, depths: np.ndarray, leaf: int
) -> int:
    """Halve each box along its longest side, moving its points in place."""
    nodes[0, 0], nodes[0, 1], depths[0] = 0, len(order), 0
    node, count = 0, 1
    while node < count:
        start, end = nodes[node, 0], nodes[node, 1]
        longest, side, sides = 0, 0.0, 0.0
        for axis in range(3):
            least, greatest = _extent(axes[axis][start:end])
            boxes[node, axis], boxes[node, axis + 3] = least, greatest
            sides += greatest - least
            if greatest - least > side:
                longest, side = axis, greatest - least
        boxes[node, 6], nodes[node, 2] = sides, 0
        if end - start > leaf:
            cut, left = boxes[node, longest] + side / 2, np.uint64(0)
            key, u, v = axes[longest][start:end], axes[longest - 1][start:end], axes[longest - 2][start:end]
            rows = order[start:end]
            for i in range(len(key)):  # swaps every time: a branch here is mispredicted half the time
                value = key[i]
                key[i], key[left] = key[left], value
                u[i], u[left] = u[left], u[i]
                v[i], v[left] = v[left], v[i]
                rows[i], rows[left] = rows[left], rows[i]
                left += np.uint64(value < cut)
            middle = start + np.intp(left)
            if not start < middle < end or depths[node] > DEPTH // 2:
                middle = (start + end) // 2
            nodes[node, 2] = count
            nodes[count, 0], nodes[count, 1] = start, middle
            nodes[count + 1, 0], nodes[count + 1, 1] = middle, end
            depths[count] = depths[count + 1] = depths[node] + 1
            count += 2
        node += 1
    return count


@compiled()
def summarise(nodes: np.ndarray, weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each node, over its points of positive weight: their weight, least, greatest and summed value."""
    summary = np.empty((len(nodes), 4))
    for node in range(len(nodes) - 1, -1, -1):
        start, end, child = nodes[node, 0], nodes[node, 1], nodes[node, 2]
        if child:
            weight = summary[child, 0] + summary[child + 1, 0]
            least = min(summary[child, 1], summary[child + 1, 1])
            greatest = max(summary[child, 2], summary[child + 1, 2])
            total = summary[child, 3] + summary[child + 1, 3]
        else:
            weight, least, greatest, total = 0.0, 1e300, -1e300, 0.0
            w, v = weights[start:end], values[start:end]
            for i in range(len(w)):
                if w[i] > 0:
                    least, greatest = min(least, v[i]), max(greatest, v[i])
                    weight += w[i]
                    total += w[i] * v[i]
        summary[node, 0], summary[node, 3] = weight, total
        summary[node, 1], summary[node, 2] = least, greatest
    return summary
