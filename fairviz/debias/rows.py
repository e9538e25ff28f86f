"""The rows that every method takes, and the checks that turn a caller's arrays into them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Rows:
    """Features in the user's units, a boolean label, and protected attributes (NaN where missing)."""

    X: np.ndarray
    y: np.ndarray
    Z: pd.DataFrame

    def __post_init__(self) -> None:
        same_length(features=self.X, labels=self.y, attributes=self.Z)

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: np.ndarray) -> "Rows":
        """The rows with these numbers, or under this mask."""
        return Rows(self.X[rows], self.y[rows], self.Z.iloc[rows])


@dataclass(frozen=True, eq=False)
class Splits:
    """Methods fit on train, are explored and chosen on dev, and are reported on test."""

    train: Rows
    dev: Rows
    test: Rows


def same_length(**named: Any) -> None:
    """Refuse inputs that do not describe the same rows."""
    if len({len(each) for each in named.values()}) > 1:
        counts = ", ".join(f"{len(each):,} of {name}" for name, each in named.items())
        raise InputError(f"The inputs must have the same number of rows, but there are {counts}.")


def need_both_classes(y: np.ndarray, split: str) -> None:
    """Refuse a split that can neither train nor score a classifier."""
    if y.all() or not y.any():
        absent = "negatives" if y.any() else "positives"
        raise InputError(f"The {split} rows hold no {absent}. Both classes are needed.")


def as_attributes(sensitive_features: Any) -> pd.DataFrame:
    """A table of attributes from a DataFrame, Series, dict or array."""
    if sensitive_features is None:
        raise InputError("The protected attributes are needed: pass them as sensitive_features.")
    Z = pd.DataFrame(sensitive_features).rename(columns=str)
    if Z.empty:
        raise InputError("The protected attributes are empty. Give at least one row and one column.")
    if Z.columns.has_duplicates:
        raise InputError(f"Two attributes are named {Z.columns[Z.columns.duplicated()][0]!r}. Rename one.")
    return Z


def as_labels(values: ArrayLike, name: str) -> np.ndarray:
    """One label a row, none of them missing."""
    labels = np.asarray(values)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise InputError(f"{name} must hold one value a row, but its shape is {labels.shape}.")
    if (missing := np.flatnonzero(pd.isna(labels))).size:
        raise InputError(f"{name} is missing in row {missing[0]} (counting from 0). Fill or drop that row.")
    return labels
