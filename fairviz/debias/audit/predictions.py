"""Whom does a set of predictions fail, and could that be chance?"""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fairviz.debias.audit.chance import beyond, wilson
from fairviz.debias.audit.metrics import (
    RATES,
    Metrics,
    Rate,
    counted_rows,
    gaps,
    measure,
    rate_counts,
    ratio,
    tally,
)
from fairviz.debias.audit.significance import Chance, against_chance
from fairviz.debias.docstrings import documented
from fairviz.debias.groups import Family, Groups, find_groups, per_group
from fairviz.debias.rows import as_labels, audit_inputs, same_length, same_order
from fairviz.errors import InputError, check_option

_COUNTED = {"tpr": "positives", "fpr": "negatives", "selection_rate": "rows"}


@dataclass(frozen=True, eq=False)
class Audit(Metrics):
    """The result of `audit_predictions`. A gap is a group's rate minus the overall rate. Undefined is NaN.

    Attributes
    ----------
    table : DataFrame
        A row for each group. Its columns are listed under `Audit.table`.
    findings : int
        How many groups have a gap beyond chance. A fair model has any at most one time in twenty.
    f1, tpr, fpr, selection_rate : float
        Over all rows: macro F1, the true and false positive rates, and the share predicted positive.
    rate, overall : str, float
        The name of the rate that is compared, and its value over all rows.
    avg_violation, max_violation : float
        The unweighted mean and the maximum of the absolute gaps, without the groups that lack an attribute.
    chance_average : float
        The `avg_violation` that a perfectly fair model would show by chance on these rows.
    near_constant : bool
        Whether nearly everyone gets the same answer, so that small gaps mean little.
    gaps, bands, counted : ndarray
        The columns `gap`, `band` and `count` of the table.
    groups, counts, chance : Groups, ndarray, Chance
        What the table is computed from: the groups, the rows counted by [cell, label, prediction], where a
        cell is one combination of all attributes, and the results of the permutation test.

    Examples
    --------
    >>> import fairviz
    >>> audit = fairviz.audit_predictions([1, 1, 1, 1], [1, 1, 1, 0], {"sex": ["f", "f", "m", "m"]})
    >>> audit.max_violation, audit.findings, audit.members(1).tolist()
    (0.25, 0, [2, 3])
    """

    rate: Rate
    groups: Groups
    counts: np.ndarray
    gaps: np.ndarray
    chance: Chance

    @property
    def chance_average(self) -> float:
        return self.chance.average

    @property
    def bands(self) -> np.ndarray:
        """How far chance could take each gap, on the side where it lies."""
        return np.where(self.gaps < 0, np.abs(self.chance.low), self.chance.high)

    @property
    def counted(self) -> np.ndarray:
        """How many rows each group's rate is a share of."""
        return self.groups.cells @ rate_counts(self.counts, self.rate)[0]

    @property
    def findings(self) -> int:
        return int(beyond(self.gaps, self.bands).sum())

    @property
    def overall(self) -> float:
        return getattr(self, self.rate)

    def select(self, which: np.ndarray) -> "Audit":
        """Return a copy with only the groups in the rows `which` of `table`. The overall figures stay."""
        chance = replace(self.chance, **per_group(self.chance, which))
        return replace(self, groups=self.groups.select(which), gaps=self.gaps[which], chance=chance)

    def members(self, group: int) -> np.ndarray:
        """Return the input's row numbers for the members of the group in row `group` of `table`."""
        return self.groups.members(group)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each group, with these columns.

        group, name, depth
            The group's attribute values as a dict and as text, and how many attributes it names.
        size, positives
            How many rows it has, and how many of them are truly positive.
        tpr, fpr, selection_rate
            Its true positive rate, its false positive rate, and its share predicted positive.
        rate, hits, count, low, high
            The audited rate, which is `hits` out of `count`, and the ends of its 95% interval.
        gap
            That rate minus the overall rate.
        band_low, band_high, band
            A gap from `band_low` to `band_high` could be chance. `band` is the limit on the gap's side, unsigned.
        evidence
            How unlikely the gap is by chance, as a z-score with the gap's sign.
        finding
            Whether the gap is beyond chance.
        """
        cells = self.groups.cells
        counts = {rate: [cells @ each for each in rate_counts(self.counts, rate)] for rate in RATES}
        count, hits = counts[self.rate]
        low, high = wilson(hits / self.chance.inflation, count / self.chance.inflation)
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
                "band_low": self.chance.low,
                "band_high": self.chance.high,
                "evidence": self.chance.evidence,
                "finding": beyond(self.gaps, self.bands),
            }
        )


def audit_groups(
    y: np.ndarray, predicted: np.ndarray, groups: Groups, rate: Rate = "tpr", seed: int = 0
) -> Audit:
    """Audit boolean predictions. Find the groups once, and call this as often as they change."""
    check_option("rate", rate, RATES)
    groups = groups.with_unknown
    counts = tally(y, predicted, groups)
    counted, hits = rate_counts(counts, rate)
    if not (groups.known.cells @ counted).any():
        raise InputError(
            f"No group has any {_COUNTED[rate]}, so there is no rate to compare. "
            "Check the label, the positive class and the attributes."
        )
    return Audit(
        **asdict(measure(y, predicted, groups, rate)),
        rate=rate,
        groups=groups,
        counts=counts,
        gaps=gaps(groups.cells, counted, hits),
        chance=against_chance(groups, counted_rows(y, rate), predicted, seed),
    )


@documented
def audit_predictions(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    sensitive_features: Any,
    groups: Family = "gerry",
    *,
    rate: Rate = "tpr",
    pos_label: Any = None,
    people: ArrayLike | None = None,
    random_state: int = 0,
) -> Audit:
    """Measure how a model's predictions differ between groups, and which gaps are too large to be chance.

    Parameters
    ----------
    y_true, y_pred : array-like of shape (n_rows,)
        The true and the predicted classes, not scores. Every class but the positive one counts as negative.
    {sensitive_features, groups}
    rate : {"tpr", "fpr", "selection_rate"}, default="tpr"
        What to compare: the share called positive among the positives, among the negatives, or among all.
    {pos_label}
    people : array-like of shape (n_rows,), optional
        Each row's person. Give it if someone can have several rows, or gaps will seem surer than they are.
    random_state : int, default=0
        Seeds the reshuffles that show what chance alone would give.

    Returns
    -------
    Audit
        The overall figures, and a `table` with a row for each group.

    Examples
    --------
    >>> import fairviz
    >>> sex, hired = ["f"] * 100 + ["m"] * 100, [1, 0] * 100
    >>> predicted = [0] * 60 + hired[60:]
    >>> audit = fairviz.audit_predictions(hired, predicted, {"sex": sex})
    >>> audit.table[["name", "tpr", "gap", "finding"]]
          name  tpr  gap  finding
    0  sex = f  0.4 -0.3     True
    1  sex = m  1.0  0.3     True
    """
    y, predicted, Z = audit_inputs(y_true, y_pred, sensitive_features, pos_label)
    codes = None
    if people is not None:
        same_order(y_true=y_true, sensitive_features=sensitive_features, people=people)
        codes = pd.factorize(as_labels(people, "people"))[0]
        same_length(y_true=y, people=codes)
    return audit_groups(y, predicted, find_groups(Z, groups, codes), rate, random_state)
