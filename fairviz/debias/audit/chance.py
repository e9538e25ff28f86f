"""What every test against chance shares: the number of draws, the level, and the interval of a rate."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

DRAWS = 2_000
LEVEL = 0.95
Z_95 = 1.959963984540054
_BLOCK = 2_000_000  # numbers drawn at a time


def blocks(draws: int, width: int) -> Iterator[int]:
    """Split `draws` of `width` numbers each, so that memory stays small."""
    size = max(1, _BLOCK // width)
    return (min(size, draws - done) for done in range(0, draws, size))


def critical_value(largest: np.ndarray) -> float:
    """The score that a finding must exceed, from each draw's largest score."""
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


def distinct_rows(matrix: sparse.csr_array, either_sign: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """One example of each distinct row, and how many there are of it. Resampling then draws only counts."""
    marks = matrix @ np.random.default_rng(0).uniform(1, 2, matrix.shape[1])
    _, examples, counts = np.unique(abs(marks) if either_sign else marks, True, return_counts=True)
    return examples, counts
