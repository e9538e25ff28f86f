"""Whom does a set of predictions fail, and could that be chance?"""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairviz.debias.chance import beyond, chance_bands, wilson
from fairviz.debias.figures import RATES, Figures, Rate, gaps, measure, rate_counts, ratio, tally
from fairviz.debias.groups import Family, Groups, find_groups
from fairviz.debias.rows import as_attributes, as_labels, same_length
from fairviz.errors import InputError

_COUNTED = {"tpr": "positives", "fpr": "negatives", "selection_rate": "rows"}
_PLAIN_CLASSES = [{0, 1}, {-1, 1}]


@dataclass(frozen=True, eq=False)
class Audit(Figures):
    """The figures, and every group's part in them. Violations, gaps and bands are those of `rate`."""

    rate: Rate
    groups: Groups
    counts: np.ndarray  # rows by [cell, label, prediction]
    gaps: np.ndarray  # NaN where the group has no rate
    bands: np.ndarray  # a gap within plus or minus this could be chance
    chance_average: float  # the average violation of a perfectly fair model on these rows

    @property
    def findings(self) -> int:
        """How many groups have a gap beyond chance."""
        return int(beyond(self.gaps, self.bands).sum())

    @property
    def overall(self) -> float:
        """The audited rate over all rows, from which the gaps are measured."""
        return getattr(self, self.rate)

    def members(self, group: int) -> np.ndarray:
        """The row numbers of the group in this row of `table`."""
        return self.groups.members(group)

    @property
    def table(self) -> pd.DataFrame:
        """A row per group. `rate` repeats the audited rate: `hits` of `count`, within `low` to `high`."""
        cells = self.groups.cells
        counts = {rate: [cells @ each for each in rate_counts(self.counts, rate)] for rate in RATES}
        count, hits = counts[self.rate]
        low, high = wilson(hits, count)
        return pd.DataFrame(
            {
                "group": [dict(key) for key in self.groups.keys],
                "name": self.groups.names,
                "depth": self.groups.depths,
                "size": counts["selection_rate"][0],
                "positives": counts["tpr"][0],
                **{str(rate): ratio(top, bottom) for rate, (bottom, top) in counts.items()},
                "count": count,
                "hits": hits,
                "rate": ratio(hits, count),
                "low": low,
                "high": high,
                "gap": self.gaps,
                "band": self.bands,
                "finding": beyond(self.gaps, self.bands),
            }
        )


def audit(y: np.ndarray, predicted: np.ndarray, groups: Groups, rate: Rate = "tpr", seed: int = 0) -> Audit:
    """Audit boolean predictions. Find the groups once, and call this as often as they change."""
    if rate not in RATES:
        raise InputError(f"rate must be one of {', '.join(RATES)}, not {rate!r}.")
    counts = tally(y, predicted, groups)
    counted, hits = rate_counts(counts, rate)
    known = np.flatnonzero(groups.cells @ counted)
    if not known.size:
        raise InputError(
            f"No group has any {_COUNTED[rate]}, so there is no rate to compare. "
            "Check the label, the positive class and the attributes."
        )
    bands = np.full(len(groups), np.nan)
    bands[known], chance_average = chance_bands(groups.cells[known], counted, hits.sum(), seed)
    return Audit(
        **asdict(measure(y, predicted, groups, rate)),
        rate=rate,
        groups=groups,
        counts=counts,
        gaps=gaps(groups.cells, counted, hits),
        bands=bands,
        chance_average=chance_average,
    )


def audit_predictions(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    sensitive_features: Any,
    groups: Family = "gerry",
    *,
    rate: Rate = "tpr",
    pos_label: Any = None,
    random_state: int = 0,
) -> Audit:
    """Audit any model's predictions over the groups that `sensitive_features` form.

    Rows are matched by position. Unless the classes are booleans, 0 and 1, or -1 and 1, name the
    positive one as `pos_label`; every other class is then negative.
    """
    labels, predicted = as_labels(y_true, "y_true"), as_labels(y_pred, "y_pred")
    Z = as_attributes(sensitive_features)
    same_length(y_true=labels, y_pred=predicted, sensitive_features=Z)
    positive = _positive_class(set(pd.unique(labels).tolist()), set(pd.unique(predicted).tolist()), pos_label)
    return audit(labels == positive, predicted == positive, find_groups(Z, groups), rate, random_state)


def _positive_class(classes: set[Any], predicted: set[Any], named: Any) -> Any:
    if len(classes) > 1 and (strangers := predicted - classes):
        raise InputError(
            f"y_pred holds {min(strangers, key=str)!r}, which is no class of y_true. "
            "Pass predicted classes; turn scores into classes with a threshold."
        )
    listed = ", ".join(sorted(map(repr, classes | predicted))[:5])
    if named is None and not any(classes | predicted <= plain for plain in _PLAIN_CLASSES):
        raise InputError(f"Say which class is the positive one with pos_label. The classes include {listed}.")
    if named is not None and named not in classes | predicted:
        raise InputError(f"pos_label is {named!r}, which is no class. The classes include {listed}.")
    return 1 if named is None else named
