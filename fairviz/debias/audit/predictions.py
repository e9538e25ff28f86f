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
from fairviz.debias.groups import Family, Groups, find_groups, per_group
from fairviz.debias.rows import as_labels, audit_inputs, same_length, same_order
from fairviz.errors import InputError

_COUNTED = {"tpr": "positives", "fpr": "negatives", "selection_rate": "rows"}


@dataclass(frozen=True, eq=False)
class Audit(Metrics):
    """The figures, and every group's part in them. Violations, gaps and bands are those of `rate`."""

    rate: Rate
    groups: Groups
    counts: np.ndarray  # rows by [cell, label, prediction]
    gaps: np.ndarray  # NaN where the group has no rate
    chance: Chance

    @property
    def chance_average(self) -> float:
        """The average violation of a perfectly fair model on these rows."""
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
        """How many groups have a gap beyond chance."""
        return int(beyond(self.gaps, self.bands).sum())

    @property
    def overall(self) -> float:
        """The audited rate over all rows, from which the gaps are measured."""
        return getattr(self, self.rate)

    def select(self, which: np.ndarray) -> "Audit":
        """With only the groups of these numbers. The overall figures stay."""
        chance = replace(self.chance, **per_group(self.chance, which))
        return replace(self, groups=self.groups.select(which), gaps=self.gaps[which], chance=chance)

    def members(self, group: int) -> np.ndarray:
        """The row numbers of the group in this row of `table`."""
        return self.groups.members(group)

    @property
    def table(self) -> pd.DataFrame:
        """A row per group. `rate` repeats the audited rate: `hits` of `count`, within `low` to `high`.

        A gap from `band_low` to `band_high` could be chance; `band` is that reach on the gap's own side.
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
    if rate not in RATES:
        raise InputError(f"rate must be one of {', '.join(RATES)}, not {rate!r}.")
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
    """Audit any model's predictions over the groups that `sensitive_features` form.

    Rows are matched by position. Unless the classes are booleans, 0 and 1, or -1 and 1, name the
    positive one as `pos_label`; every other class is then negative. If someone can have several rows,
    give each row's person as `people`, or chance would be underrated.
    """
    y, predicted, Z = audit_inputs(y_true, y_pred, sensitive_features, pos_label)
    codes = None
    if people is not None:
        same_order(y_true=y_true, sensitive_features=sensitive_features, people=people)
        codes = pd.factorize(as_labels(people, "people"))[0]
        same_length(y_true=y, people=codes)
    return audit_groups(y, predicted, find_groups(Z, groups, codes), rate, random_state)
