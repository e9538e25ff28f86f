"""A sample of the embeddings in two dimensions, before and after erasure, on the same axes."""

import time
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairviz.data import Labelled
from fairviz.debias import Groups, Key, Model
from fairviz.errors import InputError
from fairviz.progress import Progress, silent
from fairviz.studies.debiasing import verdicts

DRAWN = 1_200  # also keeps UMAP on its exact neighbour search, which compiles far less
COLOURS = 6
UMAP_LEAST = 20


@dataclass(frozen=True, eq=False)
class Plane:
    rows: np.ndarray  # of the dataset
    before: np.ndarray
    after: np.ndarray


def sample(Z: pd.DataFrame, size: int) -> np.ndarray:
    """Row positions, spread evenly through a shuffled list sorted by group, so that shares are kept."""
    shuffled = np.random.default_rng(0).permutation(len(Z))
    order = shuffled[np.lexsort([pd.factorize(cells)[0][shuffled] for _, cells in Z.items()])]
    return np.sort(order[np.linspace(0, len(Z) - 1, min(size, len(Z))).astype(int)])


def largest(groups: Groups) -> tuple[tuple[Key, ...], np.ndarray]:
    """As many of these disjoint groups as colours can tell apart, and each row's place among them or -1."""
    shown = groups.select(np.sort(np.argsort(-groups.count(), kind="stable")[:COLOURS]))
    return shown.keys, (shown.cells.T @ np.arange(1, len(shown) + 1))[shown.cell] - 1


def plane(data: Labelled, model: Model, method: str, progress: Progress = silent) -> Plane:
    """`method` is "pca" or "umap". The axes are fitted on the rows before erasure."""
    rows = data.dev[sample(data.Z.iloc[data.dev], DRAWN)]
    before = verdicts.features(data)[rows]
    after = model.transform(before)
    if method == "pca":
        from sklearn.decomposition import PCA

        axes = PCA(min(2, *before.shape), random_state=0).fit(before)
        flat = [np.pad(axes.transform(X), ((0, 0), (0, 2 - axes.n_components_))) for X in (before, after)]
        return Plane(rows, *flat)
    if len(rows) < UMAP_LEAST:
        raise InputError(f"UMAP needs at least {UMAP_LEAST} dev rows, and there are {len(rows)}. Use PCA.")
    from fairviz.parallel import killable

    start = time.monotonic()

    def heartbeat() -> None:
        seconds = time.monotonic() - start
        progress(
            seconds / (seconds + 30), f"Running UMAP, which takes a minute or two ({seconds:.0f} s so far)"
        )

    with killable(heartbeat) as call:
        return Plane(rows, *call(_umap, before, after))


def _umap(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    from umap import UMAP

    fitted = UMAP(random_state=0, n_jobs=1).fit(before)
    return fitted.embedding_, fitted.transform(after)
