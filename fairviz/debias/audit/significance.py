"""Which gaps are beyond chance, by the min-p permutation test of Westfall and Young.

Reshuffling the predictions leaves no group treated differently. Each group scores -log of the p-value of
its gap, which is one scale for groups of every size. The critical value is the 95th percentile of a
reshuffle's largest score. So a fair model has any finding at most one time in twenty, however many groups
there are, and a tiny group does not make the test stricter for a large one.

Each p-value is first multiplied by the number of groups that name as many attributes. The few single
attributes then get as large a share of that one time in twenty as their many pairs do.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import betaln, log_ndtr, xlogy

from fairviz.debias.audit.chance import DRAWS, blocks, critical_value
from fairviz.debias.audit.metrics import ratio
from fairviz.debias.groups import Groups

Draws = Iterator[tuple[np.ndarray, np.ndarray]]
"""Blocks of reshuffles: the scores and the rates, by [group, draw]."""


@dataclass(frozen=True, eq=False)
class Chance:
    """What a perfectly fair model could show on the same rows. NaN where a group has no rate."""

    low: np.ndarray  # a gap from `low` to `high` could be chance
    high: np.ndarray
    evidence: np.ndarray  # how unlikely the gap is, as a normal score with the gap's sign
    inflation: np.ndarray  # of the variance of the group's rate, by people with several rows
    average: float  # the average violation
    alone: np.ndarray  # 1 for a single attribute that is a finding when no combination is tested


def against_chance(groups: Groups, counted: np.ndarray, hit: np.ndarray, seed: int) -> Chance:
    """The rate is the share of the `counted` rows that are a `hit`. A known group must hold such a row."""
    all_sizes = groups.count(counted)
    rated = np.flatnonzero(all_sizes)
    groups, hit, sizes = groups.select(rated).take(counted), hit[counted], all_sizes[rated]
    test = _PersonPermutations(groups, hit) if groups.people_repeat else _RowPermutations(groups, hit)
    single, known, rate, hits = groups.depths == 1, groups.is_known, hit.mean(), groups.count(hit)
    depth_penalty = np.log(np.bincount(groups.depths)[groups.depths])

    summaries = [
        (
            (scores - depth_penalty[:, None]).max(axis=0),
            scores[single].max(axis=0, initial=0),
            np.abs(rates[known] - rate).mean(axis=0),
        )
        for scores, rates in test.reshuffle(np.random.default_rng(seed))
    ]
    largest, largest_single, averages = map(np.concatenate, zip(*summaries, strict=True))

    def edge(end: np.ndarray) -> np.ndarray:
        """The gap furthest toward `end` hits that scores no more than the critical value, by bisection."""
        inside = np.round(rate * sizes).astype(int)
        outside = end + np.where(end > 0, 1, -1)
        while (unsettled := np.abs(outside - inside) > 1).any():
            middle = np.where(unsettled, (inside + outside) // 2, inside)
            passes = test.score(middle) - depth_penalty <= most
            inside, outside = np.where(passes, middle, inside), np.where(passes, outside, middle)
        return inside / sizes - rate

    def for_all(values: np.ndarray) -> np.ndarray:
        spread = np.full(len(all_sizes), np.nan)
        spread[rated] = values
        return spread

    most = critical_value(largest)
    least_hits, most_hits = np.maximum(sizes - (~hit).sum(), 0), np.minimum(sizes, hit.sum())
    return Chance(
        low=for_all(np.minimum(edge(0 * sizes), 0).clip(least_hits / sizes - rate)),
        high=for_all(np.maximum(edge(sizes), 0).clip(max=most_hits / sizes - rate)),
        evidence=for_all(_normal_score(hits, sizes, hit, test.gap_inflation)),
        inflation=for_all(test.rate_inflation),
        average=float(averages.mean()),
        alone=for_all(single & (test.score(hits) > critical_value(largest_single))),
    )


class _RowPermutations:
    """Independent rows. A group's hits are then hypergeometric, and the chance of its gap is the exact tail."""

    def __init__(self, groups: Groups, hit: np.ndarray) -> None:
        self._cells, self._counts, self._sizes = groups.cells, groups.per_cell(), groups.count()
        self._hits, total, rate = int(hit.sum()), len(hit), hit.mean()
        self.gap_inflation = self.rate_inflation = np.ones(len(groups))

        # One table holds every size's tails end to end, each as far out as a draw could ever fall.
        sizes, which = np.unique(self._sizes, return_inverse=True)
        reach = 7 * np.sqrt(rate * (1 - rate) * sizes * (1 - sizes / total)) + 12
        first = np.maximum(rate * sizes - reach, np.maximum(sizes - total + self._hits, 0)).astype(int)
        last = np.minimum(rate * sizes + reach, np.minimum(sizes, self._hits)).astype(int)
        widths = last - first + 1
        starts = np.cumsum(widths) - widths
        size, count = np.repeat(sizes, widths), np.arange(widths.sum()) + np.repeat(first - starts, widths)
        ways = _log_choose(self._hits, count) + _log_choose(total - self._hits, size - count)
        running = np.r_[0, np.cumsum(np.exp(ways - np.repeat(_log_choose(total, sizes), widths)))]
        below = running[1:] - np.repeat(running[starts], widths)
        above = np.repeat(running[starts + widths], widths) - running[:-1]
        self._scores = -np.log(np.minimum(below, above).clip(1e-10, 0.5)).round(4)  # equal tails must tie
        self._first, self._last, self._shift = first[which], last[which], (starts - first)[which]

    def score(self, hits: np.ndarray) -> np.ndarray:
        """Groups run along the last axis."""
        return self._scores[hits.clip(self._first, self._last) + self._shift]

    def reshuffle(self, rng: np.random.Generator) -> Draws:
        for draws in blocks(DRAWS, max(self._cells.shape)):
            if self._counts.sum() > 20 * len(self._counts):  # a draw for each cell or row: the cheaper
                drawn = rng.multivariate_hypergeometric(self._counts, self._hits, draws, method="marginals")
            else:
                drawn = rng.multivariate_hypergeometric(self._counts, self._hits, draws, method="count")
            hits = self._cells @ drawn.T
            yield self.score(hits.T).T, hits / self._sizes[:, None]


class _PersonPermutations:
    """Some people have several rows, which a model tends to treat alike. They are reshuffled whole.

    A group's number of rows then varies from draw to draw, so the tail is that of its normal score, scaled
    for the people that it holds. Someone whose attributes vary is reshuffled as one part for each cell.
    """

    def __init__(self, groups: Groups, hit: np.ndarray) -> None:
        rows, hits = groups.per_person(np.ones(len(hit))), groups.per_person(hit + 1.0)
        self._hit, self._sizes, self._groups = hit, groups.count(), groups
        self._parts = np.column_stack([rows.data, hits.data - rows.data]).astype(int)
        self._part_cells = rows.indices

        each, rate = rows.sum(axis=1), hit.mean()
        residuals, variance = hits.sum(axis=1) - each * (1 + rate), rate * (1 - rate)
        alike = (residuals @ residuals - len(hit) * variance) / (variance * (each @ (each - 1)) or 1)
        self._correlation = np.clip(alike, 0, 1)  # between two rows of one person

        held = sparse.csr_array(groups.cells @ rows.T)  # rows by [group, person]
        squares = held.power(2).sum(axis=1)
        self.rate_inflation = 1 + self._correlation * (squares / self._sizes - 1)
        self.gap_inflation = self._inflation(self._sizes, squares, held @ each, each @ each)

    def _inflation(self, sizes: np.ndarray, own: np.ndarray, mixed: np.ndarray, whole: float) -> np.ndarray:
        """How much repeated rows inflate a gap's variance.

        With g of a person's r rows in the group, `own`, `mixed` and `whole` sum g*g, g*r and r*r over people.
        """
        share = sizes / len(self._hit)
        clustered = ratio(own - 2 * share * mixed + share**2 * whole, sizes * (1 - share))
        return np.fmax(1 + self._correlation * (clustered - 1), 0.01)

    def score(self, hits: np.ndarray) -> np.ndarray:
        return _minus_log_p(_normal_score(hits, self._sizes, self._hit, self.gap_inflation))

    def reshuffle(self, rng: np.random.Generator) -> Draws:
        from scipy.stats import random_table

        kinds, of_kind = np.unique(self._parts, axis=0, return_counts=True)
        filled, in_cell = np.unique(self._part_cells, return_counts=True)
        amounts, cells = np.vstack([kinds.T, kinds[:, 0] ** 2]).astype(float), self._groups.cells[:, filled]
        method = "boyett" if min(len(kinds), len(filled)) == 1 else None  # SciPy's other one miscounts then
        for draws in blocks(DRAWS, max(len(kinds) * len(filled), len(self._sizes))):
            drawn = amounts @ random_table.rvs(of_kind, in_cell, size=draws, method=method, random_state=rng)
            sizes, hits, squares = (cells @ drawn[:, i].T for i in range(3))
            inflation = self._inflation(sizes, squares, squares, amounts[2] @ of_kind)
            yield _minus_log_p(_normal_score(hits, sizes, self._hit, inflation)), hits / sizes


def _normal_score(hits: np.ndarray, sizes: np.ndarray, hit: np.ndarray, inflation: np.ndarray) -> np.ndarray:
    """The signed root of the likelihood ratio of a group against the rest, corrected for continuity.

    It follows the exact tail closely, and goes on where that is too small for a float.
    """
    rate, rest = hit.mean(), len(hit) - sizes
    excess = hits - rate * sizes
    excess = np.sign(excess) * np.maximum(np.abs(excess) - inflation / 2, 0)
    deviance = sum(
        xlogy(np.maximum(expected + more, 0), np.maximum(1 + more / np.maximum(expected, 1e-9), 1e-300))
        for share, extra in ((rate, excess), (1 - rate, -excess))
        for expected, more in ((share * sizes, extra), (share * rest, -extra))
    )
    return np.sign(excess) * np.sqrt(2 * np.maximum(deviance, 0) / inflation)


def _minus_log_p(normal_scores: np.ndarray) -> np.ndarray:
    return -log_ndtr(-np.abs(normal_scores)).round(4)


def _log_choose(n: np.ndarray | int, k: np.ndarray) -> np.ndarray:
    return -np.log(n + 1) - betaln(n - k + 1, k + 1)
