"""Linear probes, one for each group against the rest, and their leakage on dev rows."""

from collections.abc import Callable

import numpy as np
import torch

from fairviz.debias.audit.leakage import Leak, auc
from fairviz.debias.groups import Groups
from fairviz.debias.training.features import Features, Subspace, array, indices, tensor
from fairviz.debias.training.logistic import fit_logistic
from fairviz.debias.training.torch_state import default_modes

MIN_MEMBERS = 30  # on dev, for a group's leakage to be measured
_BLOCK = 4_000_000  # rows x probes solved at a time


class Probes:
    """Refits the same probes as the space shrinks, each time from its last answer."""

    def __init__(self, features: Features, groups: Groups, C: float) -> None:
        self.features, self.groups, self.C = features, groups, C
        held = groups.cells.toarray().astype(bool)
        flipped = held[:, groups.cell[0]]  # a group and its complement share a probe, with opposite signs
        splits = (held ^ flipped[:, None]) & (groups.per_cell() > 0)
        distinct, self._probe = np.unique(splits, axis=0, return_inverse=True)
        self._splits = tensor(distinct)
        self._sign = tensor(np.where(flipped, -1, 1))[:, None]
        self._cell = indices(groups.cell)
        self._weights = self._splits.new_zeros(len(distinct), features.X.shape[1] + 1)
        self._blocks = self._splits.any(1).nonzero()[:, 0].split(max(16, _BLOCK // len(groups.cell)))
        self._fitted = False

    def fit(self, space: Subspace, heartbeat: Callable[[], None]) -> torch.Tensor:
        """A row of weights for each group; zeros for one that holds every row or none."""
        for block in filter(len, self._blocks):
            targets = self._splits[block].index_select(1, self._cell)
            start = self._weights[block] if self._fitted else None
            self._weights[block] = fit_logistic(
                self.features, space, targets, self.C, start, heartbeat=heartbeat
            )
        self._fitted = True
        return self._weights[self._probe, :-1] * self._sign


class Leakage:
    """Measures probes for the training groups on dev rows."""

    def __init__(self, features: Features, groups: Groups, dev_X: np.ndarray, dev_groups: Groups) -> None:
        self._X = tensor((dev_X - features.mean) / features.scale)
        sizes, on_dev = dev_groups.count(), dev_groups.find(groups.keys)
        measurable = (on_dev >= 0) & (sizes[on_dev] >= MIN_MEMBERS) & (sizes[on_dev] < len(dev_X))
        self.measured = np.flatnonzero(measurable)
        self.groups = groups.select(self.measured)
        self._members = [dev_groups.members(g) for g in on_dev[measurable]]

    @default_modes()
    def worst(self, weights: torch.Tensor) -> tuple[Leak | None, Leak | None]:
        """From a probe for each of `groups`: the most leaked single-attribute group, and intersection."""
        scores = (row for block in weights.split(64) for row in array(block @ self._X.T))
        leaks = [
            Leak(key, auc(score, members))
            for key, score, members in zip(self.groups.keys, scores, self._members, strict=True)
        ]
        return (
            max((leak for leak in leaks if len(leak.group) == 1), key=lambda leak: leak.auc, default=None),
            max((leak for leak in leaks if len(leak.group) > 1), key=lambda leak: leak.auc, default=None),
        )
