"""The inputs that the clustering benchmarks share."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs


def uniform(n: int, axes: int = 2, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).random((n, axes))


def clumped(n: int, axes: int = 2, seed: int = 0) -> np.ndarray:
    """Twenty Gaussian towns of unequal size and spread."""
    rng = np.random.default_rng(seed)
    sizes = rng.multinomial(n, rng.dirichlet(np.full(20, 2.0)))
    return make_blobs(sizes, axes, cluster_std=rng.uniform(0.2, 1.2, 20), random_state=seed)[0]


def geonames(data: Path) -> tuple[np.ndarray, np.ndarray]:
    """Latitude and longitude, and population."""
    table = pd.read_csv(data / "public" / "geonames_cities1000.csv.gz")
    return table[["latitude", "longitude"]].to_numpy(), table["population"].to_numpy(float)
