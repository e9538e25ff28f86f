"""What constrained training reports for a grid of slacks."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd

from fairviz.debias.audit.predictions import Audit
from fairviz.debias.groups import Key, group_name
from fairviz.debias.model import Model

Head = Literal["linear", "mlp"]
HEADS: tuple[Head, ...] = get_args(Head)
SLACKS = (1.0, 0.7, 0.5, 0.3, 0.2, 0.15, 0.1, 0.05, 0.03, 0.01, 0.001, 0.0001)


@dataclass(frozen=True, eq=False)
class Constrained:
    """The model for one slack. The baseline's slack is infinite.

    Arrays over groups follow `keys`: the chosen family's groups that have positives on train. The
    audits are over GERRY, whatever the family.
    """

    slack: float
    model: Model
    keys: tuple[Key, ...]
    gamma: np.ndarray  # from train
    train_gaps: np.ndarray
    dev_gaps: np.ndarray  # NaN where dev has none of the group's positives
    dev_predictions: np.ndarray
    train_audit: Audit
    dev_audit: Audit
    kept_round: int  # the round of training that the model comes from
    rounds: np.ndarray
    multipliers: np.ndarray  # rounds x groups; positive pulls the group's TPR up, and negative down

    @property
    def names(self) -> list[str]:
        return [group_name(key) for key in self.keys]

    @property
    def train_reached(self) -> float:
        """The least slack that the model meets on train."""
        return float(np.max(self.gamma * np.abs(self.train_gaps)))

    @property
    def dev_reached(self) -> float:
        return float(np.fmax.reduce(self.gamma * np.abs(self.dev_gaps)))

    @property
    def met(self) -> bool:
        """Whether every group is inside its band on train."""
        return self.train_reached <= self.slack

    @property
    def table(self) -> pd.DataFrame:
        """A row per constrained group. Its gap may lie within plus or minus `allowed`."""
        return pd.DataFrame(
            {
                "group": [dict(key) for key in self.keys],
                "name": self.names,
                "depth": [len(key) for key in self.keys],
                "gamma": self.gamma,
                "allowed": self.slack / self.gamma,
                "train_gap": self.train_gaps,
                "train_inside": self.gamma * np.abs(self.train_gaps) <= self.slack,
                "dev_gap": self.dev_gaps,
                "dev_inside": self.gamma * np.abs(self.dev_gaps) <= self.slack,
            }
        )


@dataclass(frozen=True, eq=False)
class Grid:
    """The same head with the constraints off, and with them on at each slack in the order asked."""

    baseline: Constrained
    results: tuple[Constrained, ...]
