"""How much of some targets a linear model could still explain on new rows, in closed form.

This is the R^2 of ridge regression by generalised cross-validation, at its best penalty. The axes
of a `Subspace` are uncorrelated, so after one pass over the rows it costs next to nothing for any space.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fairviz.debias.groups import Groups
from fairviz.debias.training.features import Features, Subspace, array, cell_sums, tensor
from fairviz.debias.training.torch_state import default_modes

_LEAST_FREE = 0.2  # of the rows' degrees of freedom; a closer fit leaves too few to judge it by
_PENALTIES = 40
_LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Signal:
    """The sums over centred targets that a linear model of them depends on."""

    n: int
    products: np.ndarray  # targets x d: each target's products with the features
    totals: np.ndarray  # each target's sum of squares

    @classmethod
    def of_groups(cls, features: Features, groups: Groups) -> "Signal":
        """A target for each group: 1 for its members."""
        n, sizes = len(groups.cell), groups.count()
        sums = cell_sums(features, groups.cell, groups.cells.shape[1])
        return cls(n, groups.cells @ sums, sizes * (1 - sizes / n))

    @classmethod
    def of_task(cls, features: Features, y: np.ndarray) -> "Signal":
        """A target for each column of floats, for a label of two classes, or for each of more classes."""
        n = len(y)
        if y.dtype.kind != "f":
            y = pd.factorize(y, use_na_sentinel=False)[0]
            if len(sizes := np.bincount(y)) > 2:
                return cls(n, cell_sums(features, y, len(sizes)), sizes * (1 - sizes / n))
        centred = y.reshape(n, -1) - y.mean(axis=0)
        centred /= np.abs(centred).max() or 1
        with default_modes():
            return cls(n, array(tensor(centred.T) @ features.X), (centred**2).sum(axis=0))

    def explained(self, space: Subspace) -> float:
        """The share of all the targets' variance."""
        total = self.totals.sum()
        return float(self._gains(space).sum(axis=0).max() / total) if total else 0.0

    def beyond_chance(self, space: Subspace) -> bool:
        """Whether any target is found. By chance, n R^2 is at most about twice a squared normal."""
        normal = ndtri(_LEVEL / len(self.totals))
        return bool((self.n * self._gains(space).max(axis=1) > 2 * normal**2 * self.totals).any())

    def _gains(self, space: Subspace) -> np.ndarray:
        """[target, penalty]: the sum of squares saved. The last penalty is infinite, and saves none."""
        scatter, nothing = array(space.scatter), np.zeros((len(self.totals), 1))
        if not scatter.any():
            return nothing
        least, most = max(scatter.min(), 1e-12 * scatter.max()), scatter.max()
        penalty = np.geomspace(least / 1e3, most * 1e3, _PENALTIES)[:, None]
        free = 1 - (scatter / (scatter + penalty)).sum(axis=1) / (self.n - 1)
        fitted = (self.products @ array(space.axes).T) ** 2 @ (
            (scatter + 2 * penalty) / (scatter + penalty) ** 2
        ).T
        sound = free > _LEAST_FREE
        errors = np.maximum(self.totals[:, None] - fitted[:, sound], 0) / free[sound] ** 2
        return np.hstack([self.totals[:, None] - errors, nothing])
