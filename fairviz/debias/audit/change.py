"""Who gained and who lost between two sets of predictions for the same rows.

If the two were interchangeable, swapping them for any person would change nothing. So each change is
set against random swaps (McNemar's test), with one critical value for all groups, as in `significance`.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from fairviz.debias.audit.chance import DRAWS, Z_95, beyond, blocks, critical_value, distinct_rows
from fairviz.debias.audit.metrics import gaps, ratio
from fairviz.debias.groups import Groups, per_group


@dataclass(frozen=True, eq=False)
class Changes:
    """Each group's TPR and violation, before and after. NaN where a group has no positives."""

    groups: Groups
    positives: np.ndarray
    tpr_before: np.ndarray
    tpr_after: np.ndarray
    tpr_band: np.ndarray  # a change in TPR within plus or minus this could be noise
    gap_before: np.ndarray
    gap_after: np.ndarray
    violation_band: np.ndarray
    levelling_down: bool

    def select(self, which: np.ndarray) -> "Changes":
        """With only the groups of these numbers."""
        return replace(self, groups=self.groups.select(which), **per_group(self, which))

    @property
    def table(self) -> pd.DataFrame:
        """A row per group, in the audit's order. The `_real` columns mark changes beyond noise."""
        tpr_change = self.tpr_after - self.tpr_before
        violation_change = np.abs(self.gap_after) - np.abs(self.gap_before)
        return pd.DataFrame(
            {
                "group": [dict(key) for key in self.groups.keys],
                "name": self.groups.names,
                "depth": self.groups.depths,
                "positives": self.positives,
                "tpr_before": self.tpr_before,
                "tpr_after": self.tpr_after,
                "tpr_change": tpr_change,
                "tpr_band": self.tpr_band,
                "tpr_real": beyond(tpr_change, self.tpr_band),
                "gap_before": self.gap_before,
                "gap_after": self.gap_after,
                "violation_change": violation_change,
                "violation_band": self.violation_band,
                "violation_real": beyond(violation_change, self.violation_band),
            }
        )


def changes(y: np.ndarray, before: np.ndarray, after: np.ndarray, groups: Groups, seed: int = 0) -> Changes:
    """Compare two sets of boolean predictions, group by group."""
    cells, counted = groups.cells, groups.per_cell(y)
    positives = cells @ counted
    hits_before, hits_after = groups.per_cell(y & before), groups.per_cell(y & after)
    hits = (hits_before + hits_after)[:, None]
    swapped_after = hits / 2 + _swaps(_gains(y, before, after, groups), seed) / 2
    swapped_before = hits - swapped_after
    tpr_noise = ratio(cells @ (swapped_after - swapped_before), positives[:, None])
    violation_noise = np.abs(gaps(cells, counted[:, None], swapped_after))
    violation_noise -= np.abs(gaps(cells, counted[:, None], swapped_before))

    return Changes(
        groups=groups,
        positives=positives,
        tpr_before=ratio(cells @ hits_before, positives),
        tpr_after=ratio(cells @ hits_after, positives),
        tpr_band=_bands(tpr_noise),
        gap_before=gaps(cells, counted, hits_before),
        gap_after=gaps(cells, counted, hits_after),
        violation_band=_bands(violation_noise),
        levelling_down=levels_down(y, before, after, groups),
    )


def levels_down(y: np.ndarray, before: np.ndarray, after: np.ndarray, groups: Groups) -> bool:
    """Whether the gaps closed while overall TPR fell beyond noise and the groups behind gained nothing."""
    gained, lost = y & after & ~before, y & before & ~after
    if (fall := lost.sum() - gained.sum()) <= 0:
        return False
    if fall <= Z_95 * np.linalg.norm(_gains(y, before, after, groups).sum(axis=1)):
        return False
    groups = groups.known
    counted = groups.per_cell(y)
    old, new = (gaps(groups.cells, counted, groups.per_cell(y & each)) for each in (before, after))
    gain_behind = (groups.count(gained) - groups.count(lost))[old < 0].sum()
    return bool(np.nansum(np.abs(new)) < np.nansum(np.abs(old)) and gain_behind <= 0)


def _gains(y: np.ndarray, before: np.ndarray, after: np.ndarray, groups: Groups) -> sparse.csr_array:
    """Positives found after but not before, less the reverse, by [person, cell]. Only for who has any."""
    differ = y & (before != after)
    return groups.take(differ).per_person(np.where(after[differ], 1.0, -1.0))


def _swaps(gains: sparse.csr_array, seed: int) -> np.ndarray:
    """Net gains by [cell, draw], when a coin decides the sign of each person's."""
    examples, counts = distinct_rows(gains, either_sign=True)
    rng, kinds = np.random.default_rng(seed), gains[examples].T
    return np.hstack(
        [
            kinds @ (2 * rng.binomial(counts[:, None], 0.5, (len(counts), draws)) - counts[:, None])
            for draws in blocks(DRAWS, len(counts))
        ]
    )


def _bands(noise: np.ndarray) -> np.ndarray:
    """Bands that hold every group's noise (a row of draws each) at once, 95 times in 100."""
    deviation = np.sqrt(np.mean(noise**2, axis=1)).round(14)
    scores = np.abs(np.nan_to_num(noise)) / np.where(deviation > 0, deviation, np.inf)[:, None]
    return critical_value(scores.max(axis=0)) * deviation
