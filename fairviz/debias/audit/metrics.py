"""The headline figures of a set of predictions, worked out from counts.

A group's gap is its rate minus the overall rate, and its violation is |gap|. The average and the
maximum are unweighted, over the groups that have a rate, without those who lack an attribute.
F1 is the mean of the two classes' F1.
"""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from scipy import sparse

from fairviz.debias.groups import Groups

Rate = Literal["tpr", "fpr", "selection_rate"]
RATES: tuple[Rate, ...] = get_args(Rate)
NEAR_CONSTANT = 0.1


@dataclass(frozen=True, eq=False)
class Metrics:
    """How accurate and how fair one set of predictions is. A figure that is undefined is NaN."""

    f1: float
    tpr: float
    fpr: float
    selection_rate: float
    avg_violation: float
    max_violation: float

    @property
    def near_constant(self) -> bool:
        return bool(near_constant(self.tpr, self.fpr))


def near_constant(tpr: np.ndarray | float, fpr: np.ndarray | float) -> np.ndarray:
    """Whether nine in ten of the positives and of the negatives alike get the same answer."""
    return (np.fmax(tpr, fpr) <= NEAR_CONSTANT) | (np.fmin(tpr, fpr) >= 1 - NEAR_CONSTANT)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom, and NaN where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)


def tally(y: np.ndarray, predicted: np.ndarray, groups: Groups) -> np.ndarray:
    """Rows counted by [cell, label, prediction]."""
    return np.bincount(groups.cell * 4 + y * 2 + predicted, minlength=groups.cells.shape[1] * 4).reshape(
        -1, 2, 2
    )


def counted_rows(y: np.ndarray, rate: Rate) -> np.ndarray:
    """The rows that the rate is a share of."""
    return np.ones_like(y) if rate == "selection_rate" else y == (rate == "tpr")


def rate_counts(counts: np.ndarray, rate: Rate) -> tuple[np.ndarray, np.ndarray]:
    """From a tally: per cell, the rows that the rate counts, and those of them predicted positive."""
    counted = counts.sum(axis=1) if rate == "selection_rate" else counts[:, int(rate == "tpr")]
    return counted.sum(axis=1), counted[:, 1]


def gaps(cells: sparse.csr_array, counted: np.ndarray, hits: np.ndarray) -> np.ndarray:
    """Each group's gap, from counts per cell. Further columns are further sets of predictions."""
    return ratio(cells @ hits, cells @ counted) - ratio(hits.sum(axis=0), counted.sum(axis=0))


def macro_f1(confusion: np.ndarray) -> np.ndarray:
    """From counts by [label, prediction, ...]. A class that is neither present nor predicted is left out."""
    right, wrong = np.array([confusion[0, 0], confusion[1, 1]]), confusion[0, 1] + confusion[1, 0]
    return np.nanmean(ratio(2 * right, 2 * right + wrong), axis=0)


def figure_columns(counts: np.ndarray, cells: sparse.csr_array, rate: Rate = "tpr") -> dict[str, np.ndarray]:
    """The fields of Metrics from a tally, or from many stacked along a fourth axis."""
    confusion = counts.sum(axis=0)
    violations = np.abs(gaps(cells, *rate_counts(counts, rate)))
    return {
        "f1": macro_f1(confusion),
        "tpr": ratio(confusion[1, 1], confusion[1].sum(axis=0)),
        "fpr": ratio(confusion[0, 1], confusion[0].sum(axis=0)),
        "selection_rate": ratio(confusion[:, 1].sum(axis=0), confusion.sum(axis=(0, 1))),
        "avg_violation": ratio(np.nansum(violations, axis=0), np.isfinite(violations).sum(axis=0)),
        "max_violation": np.fmax.reduce(violations, axis=0),
    }


def measure(y: np.ndarray, predicted: np.ndarray, groups: Groups, rate: Rate = "tpr") -> Metrics:
    """The figures alone, without the audit's reshuffling."""
    columns = figure_columns(tally(y, predicted, groups), groups.known.cells, rate)
    return Metrics(**{name: float(value) for name, value in columns.items()})
