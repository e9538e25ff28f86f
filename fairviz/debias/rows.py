"""The rows that every method takes, and the checks that turn a caller's arrays into them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairviz.debias.groups import Groups, find_groups
from fairviz.errors import InputError

_PLAIN_CLASSES = [{0, 1}, {-1, 1}]
_MAX_NUMBERS = 20  # a numeric attribute with more values than this is a measurement


@dataclass(frozen=True, eq=False)
class Rows:
    """Features in the user's units, a boolean label, and protected attributes (NaN where missing)."""

    X: np.ndarray
    y: np.ndarray
    Z: pd.DataFrame
    people: np.ndarray | None = None  # a number for each row's person, if some have several rows

    def __post_init__(self) -> None:
        same_length(features=self.X, labels=self.y, attributes=self.Z)

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: np.ndarray) -> "Rows":
        """The rows with these numbers, or under this mask."""
        people = None if self.people is None else self.people[rows]
        return Rows(self.X[rows], self.y[rows], self.Z.iloc[rows], people)

    @cached_property
    def groups(self) -> Groups:
        """GERRY, over which every method is measured."""
        return find_groups(self.Z, people=self.people)


def same_length(**named: Any) -> None:
    """Refuse inputs that do not describe the same rows."""
    if len({len(each) for each in named.values()}) > 1:
        counts = ", ".join(f"{len(each):,} of {name}" for name, each in named.items())
        raise InputError(f"The inputs must have the same number of rows, but there are {counts}.")


def same_order(**named: Any) -> None:
    """Refuse pandas inputs whose indexes hold the same labels in another order.

    Either the labels or the positions could be what matches their rows, so neither is assumed.
    """
    indexes = [
        (name, part.index)
        for name, each in named.items()
        for part in (each.values() if isinstance(each, dict) else [each])
        if isinstance(part, pd.Series | pd.DataFrame)
    ]
    for (name, index), (other_name, other) in combinations(indexes, 2):
        if len(index) != len(other) or index.equals(other):
            continue
        labels, others = index.to_flat_index(), other.to_flat_index()
        if labels.isin(others).all() and others.isin(labels).all():
            raise InputError(
                f"The indexes of {name} and {other_name} hold the same labels in another order, so it is "
                "unclear which rows belong together. To match them by label, call .sort_index() on every "
                "input. To match them by position, call .reset_index(drop=True) on every input."
            )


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


def need_groups(Z: pd.DataFrame) -> None:
    """Refuse an attribute that measures or identifies people. A Categorical is taken at its word."""
    for name, column in Z.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            continue
        values = pd.Series(column.dropna().unique()).infer_objects()
        mostly_unique = len(values) > max(column.count() / 2, 2)
        if len(values) > _MAX_NUMBERS:
            refused = mostly_unique or values.dtype.kind in "iufmM"
        else:
            refused = mostly_unique and values.dtype.kind == "f" and (values % 1 != 0).any()
        if refused:
            raise InputError(
                f"The attribute {name!r} has {len(values):,} different values in {len(Z):,} rows, and each "
                "would be a group. Bin a measurement, for example with pandas.qcut(column, 4), and leave out "
                'an ID. If each value really is a group, pass the column as .astype("category").'
            )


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


def positive_class(classes: set[Any], pos_label: Any) -> Any:
    """The class that `pos_label` names. Only booleans, 0 and 1, or -1 and 1 need no naming."""
    listed = ", ".join(sorted(map(repr, classes))[:5])
    if pos_label is None and not any(classes <= plain for plain in _PLAIN_CLASSES):
        raise InputError(f"Say which class is the positive one with pos_label. The classes include {listed}.")
    if pos_label is not None and pos_label not in classes:
        raise InputError(f"pos_label is {pos_label!r}, which is no class. The classes include {listed}.")
    return 1 if pos_label is None else pos_label


def audit_inputs(
    y_true: ArrayLike, y_pred: ArrayLike, sensitive_features: Any, pos_label: Any
) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
    """Which rows are positive, which are called positive, and their attributes."""
    same_order(y_true=y_true, y_pred=y_pred, sensitive_features=sensitive_features)
    labels, predicted = as_labels(y_true, "y_true"), as_labels(y_pred, "y_pred")
    Z = as_attributes(sensitive_features)
    same_length(y_true=labels, y_pred=predicted, sensitive_features=Z)
    need_groups(Z)
    classes, called = (set(pd.unique(each).tolist()) for each in (labels, predicted))
    if len(classes) > 1 and (strangers := called - classes):
        raise InputError(
            f"y_pred holds {min(strangers, key=str)!r}, which is no class of y_true. "
            "Pass predicted classes; turn scores into classes with a threshold."
        )
    positive = positive_class(classes | called, pos_label)
    if len(classes) > 2 and called <= {0, 1} and positive not in (0, 1):
        raise InputError(
            f"y_pred holds only 0 and 1, so as classes it would never predict {positive!r}. If 1 means "
            f"positive, pass y_true == {positive!r} and no pos_label. If they are classes, also pass "
            f"y_pred == {positive!r}."
        )
    return labels == positive, predicted == positive, Z
