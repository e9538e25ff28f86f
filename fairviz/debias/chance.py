"""What a perfectly fair model would show, and how sure each group's rate is.

Reshuffling the predictions among the rows leaves no group treated differently. Each gap is divided
by its deviation under reshuffling, and the 95th percentile of the largest such value is the bar for
a finding (the max-T method of Westfall and Young). A fair model then has any finding at most one
time in twenty, however many groups there are, provided that the rows are independent.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

DRAWS = 2_000
LEVEL = 0.95
Z_95 = 1.959963984540054
_BLOCK = 2_000_000  # numbers drawn at a time


def chance_bands(
    cells: sparse.csr_array, counts: np.ndarray, hits: int, seed: int
) -> tuple[np.ndarray, float]:
    """Each group's chance band, and the average violation that chance alone gives.

    `counts` has each cell's rows, of which `hits` in all were predicted positive. No group is empty.
    """
    total, sizes = counts.sum(), cells @ counts
    rate = hits / total
    deviation = np.sqrt(rate * (1 - rate) / sizes * (total - sizes) / max(total - 1, 1))
    rng = np.random.default_rng(seed)
    largest, averages = [], []
    for draws in blocks(DRAWS, max(cells.shape)):
        if total > 20 * len(counts):  # a draw for each cell, or for each row: whichever is cheaper
            shuffled = rng.multivariate_hypergeometric(counts, hits, draws, method="marginals")
        else:
            shuffled = rng.multivariate_hypergeometric(counts, hits, draws, method="count")
        violations = np.abs(cells @ shuffled.T / sizes[:, None] - rate)
        largest.append(largest_score(violations, deviation))
        averages.append(violations.mean(axis=0))
    return bar(np.concatenate(largest)) * deviation, float(np.concatenate(averages).mean())


def blocks(draws: int, width: int) -> Iterator[int]:
    """Split `draws` of `width` numbers each, so that memory stays small."""
    size = max(1, _BLOCK // width)
    return (min(size, draws - done) for done in range(0, draws, size))


def largest_score(sizes: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    """For each draw (a column), the largest size in deviations over the groups that can vary."""
    return (sizes / np.where(deviation > 0, deviation, np.inf)[:, None]).max(axis=0)


def bar(largest: np.ndarray) -> float:
    """The score that a finding must exceed."""
    return float(np.quantile(largest, LEVEL, method="higher"))


def beyond(value: np.ndarray, band: np.ndarray) -> np.ndarray:
    """Whether |value| exceeds its band by more than rounding. False where either is NaN."""
    return np.abs(value) > band + 1e-12


def wilson(hits: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The 95% Wilson interval of each rate; NaN where nothing was counted."""
    n = np.where(counts > 0, counts, np.nan)
    centre = (hits + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * np.sqrt(hits * (n - hits) / n + Z_95**2 / 4) / (n + Z_95**2)
    return np.clip(centre - half, 0, 1), np.clip(centre + half, 0, 1)
