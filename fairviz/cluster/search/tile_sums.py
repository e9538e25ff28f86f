"""A narrow tile's products and sums in one pass, several times faster than writing the products out."""

import numpy as np

from fairviz.cluster.search.compiling import FAST_MATH, compiled


@compiled(*FAST_MATH, inline=True)
def _term(product: np.float32, weight: np.float32, cap: np.float32, costs: bool) -> np.float32:
    zero = np.float32(0)
    if costs:
        return weight * min(np.sqrt(max(-product, zero)), cap)
    return weight if product > zero else zero


@compiled(*FAST_MATH, inline=True)
def _four(
    sites: np.ndarray, columns: np.ndarray, weights: np.ndarray, caps: np.ndarray, width: int, costs: bool
) -> tuple[np.float32, ...]:
    a = b = c = d = np.float32(0)
    for i in range(len(weights)):
        p = q = r = s = np.float32(0)
        for axis in range(width):
            x = columns[axis, i]
            p, q = p + x * sites[0, axis], q + x * sites[1, axis]
            r, s = r + x * sites[2, axis], s + x * sites[3, axis]
        weight, cap = weights[i], caps[i]
        a, b = a + _term(p, weight, cap, costs), b + _term(q, weight, cap, costs)
        c, d = c + _term(r, weight, cap, costs), d + _term(s, weight, cap, costs)
    return a, b, c, d


@compiled(*FAST_MATH)
def sums(
    sites: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    caps: np.ndarray,
    costs: bool,
    axes: tuple[int, ...],
    out: np.ndarray,
) -> None:
    """Sum each site's terms, four at a time. `axes` gives the width as a length the compiler knows."""
    for j in range(0, len(sites), 4):
        if costs:
            out[j], out[j + 1], out[j + 2], out[j + 3] = _four(
                sites[j:], columns, weights, caps, len(axes), np.bool_(True)
            )
        else:
            out[j], out[j + 1], out[j + 2], out[j + 3] = _four(
                sites[j:], columns, weights, caps, len(axes), np.bool_(False)
            )
