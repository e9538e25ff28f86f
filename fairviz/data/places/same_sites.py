"""Which known site a written one is, when a spreadsheet or a person has shortened its coordinates.

The tolerance is the last digit written. Trailing zeros do not count, since programs both add and drop them.
"""

from collections.abc import Collection, Sequence
from decimal import Decimal

import numpy as np

from fairviz.data.datasets import Places
from fairviz.data.tables.keys import best_key, locate
from fairviz.data.tables.table import Table

COARSEST = 1 / 50
"""The largest last decimal, as a share of the points' extent, that still tells one site from the next."""
COARSEST_WHOLE = 1 / 1_000  # people choose whole numbers on purpose, unless they are as fine as metres
FINE_DEGREES = 1e-3  # about 100 m, which is fine enough in a town of any size
NAMESAKE = 1 / 100  # how far a site may lie from the one whose name it bears, as a share of the extent
NAMESAKE_DEGREES = (0.002, 0.01)  # but 200 m is always near, and over 1 km never is
CHANCE = 0.05  # among crowded candidates any coordinates fit one, so a fit must be less likely than this
AROUND = 10  # last digits on each side, within which the crowd is counted


def namesakes(table: Table, places: Places) -> np.ndarray:
    """For each row of a file of sites, the candidate whose name it bears, or -1."""
    names = places.names if places.candidate_names is None else places.candidate_names
    column = "" if names is None else best_key(table, names)[0]
    return locate(table.texts(column), names) if names is not None and column else np.full(table.n, -1)


def same_sites(
    written: np.ndarray,
    places: Places,
    named: np.ndarray | None = None,
    taken: Collection[int] = (),
    only_fixed: bool = False,
) -> np.ndarray:
    """For each row of coordinates, the row of `places.sites` that it means, or -1.

    `named` comes from `namesakes`. No site is given out twice, and none of `taken` is: the surest match
    has it. A fixed site goes before any other that fits.
    """
    matcher = _Matcher(written, places)
    fixed = [row for row in places.fixed if row not in taken]
    pairs = [] if named is None else matcher.by_name(named)
    pairs += matcher.among_fixed(fixed)
    pairs += [] if only_fixed else matcher.among_all()
    found, used = np.full(len(written), -1), set(taken)
    for at, row in pairs:
        if found[at] < 0 and row not in used:
            found[at] = row
            used.add(row)
    return found


class _Matcher:
    """Each search gives pairs of a written row and a site, the nearest first."""

    def __init__(self, written: np.ndarray, places: Places) -> None:
        assert places.sites is not None
        self.written, self.sites, self.geographic = written, places.sites, places.geographic
        points = self.sites if places.points is None else places.points
        ends = np.quantile(points[:: 1 + len(points) // 10_000], [0.01, 0.99], axis=0)
        self.extent = float(np.ptp(ends, axis=0).max())
        self.steps = self._usable_steps(written)

    def by_name(self, named: np.ndarray) -> list[tuple[int, int]]:
        near = NAMESAKE * self.extent
        near = float(np.clip(near, *NAMESAKE_DEGREES)) if self.geographic else near
        pairs = []
        for at in np.flatnonzero(named >= 0).tolist():
            point, site = self.written[at], self._beside(at, [named[at]])
            if np.abs(site - point).max() <= near or self._shortens(point, _steps(point), site)[0]:
                pairs.append((at, int(named[at])))
        return self._nearest_first(pairs)

    def among_fixed(self, rows: list[int]) -> list[tuple[int, int]]:
        """Either file may be the one with fewer decimals."""
        pairs = []
        theirs = self._usable_steps(self.sites[rows])
        for at, point in enumerate(self.written if rows else ()):
            sites = self._beside(at, rows)
            fit = self._shortens(point, self.steps[at], sites) | self._shortens(sites, theirs, point)
            pairs += [(at, rows[i]) for i in np.flatnonzero(fit)]
        return self._nearest_first(pairs)

    def among_all(self) -> list[tuple[int, int]]:
        """A site that alone fits, unless chance explains it. It does not when the whole file fits."""
        chances, all_fit, order = {}, True, np.argsort(self.sites[:, 0])
        first, last = self.sites[order, 0], self.sites[order, -1]
        for at, point in enumerate(self.written):
            reach = AROUND * self.steps[at].max(axis=0) + self._float32_error(point)
            low, high = (
                first.searchsorted(point[0] - reach[0]),
                first.searchsorted(point[0] + reach[0], "right"),
            )
            across = np.abs(last[low:high] - point[-1])
            rows = order[low:high][(across <= reach[-1]) | (across >= 360 - reach[-1]) & self.geographic]
            sites = self._beside(at, rows)
            around = (np.abs(sites - point) <= reach).all(axis=1)
            close = np.abs(sites[:, 0] - point[0]) <= reach[0] / AROUND + self._float32_error(point)[0]
            rows, crowd = rows[around & close], rows[around]
            fits = rows[self._shortens(point, self.steps[at], self._beside(at, rows))]
            all_fit &= bool(fits.size)
            if fits.size and (self.sites[fits] == self.sites[fits[0]]).all():
                others = (self.sites[crowd] != self.sites[fits[0]]).any(axis=1).sum()
                chances[at, int(fits.min())] = min(2 * others * (2.0 * AROUND) ** -len(point), 1)
        together = all_fit and np.prod(list(chances.values())) <= CHANCE
        return self._nearest_first([pair for pair, chance in chances.items() if together or chance <= CHANCE])

    def _nearest_first(self, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
        return sorted(pairs, key=lambda p: np.abs(self._beside(p[0], [p[1]]) - self.written[p[0]]).sum())

    def _beside(self, at: int, rows: Sequence[int] | np.ndarray) -> np.ndarray:
        """These sites, with longitudes counted as the written one is: from -180 or from 0."""
        sites = self.sites[np.asarray(rows, int)]
        if self.geographic:
            sites[:, 1] += 360 * np.round((self.written[at, 1] - sites[:, 1]) / 360)
        return sites

    def _usable_steps(self, points: np.ndarray) -> np.ndarray:
        """`_steps` of each point. One that is too coarse ends in zeros, and takes the next coarsest's."""
        steps = np.array([_steps(point) for point in points]).reshape(len(points), 2, points.shape[1])
        fine = steps <= self.extent * np.where(steps < 1, COARSEST, COARSEST_WHOLE)
        if self.geographic:
            fine |= steps <= FINE_DEGREES
        return np.where(fine, steps, steps.max(axis=0, where=fine, initial=0))

    def _float32_error(self, points: np.ndarray) -> np.ndarray:
        return np.minimum(np.abs(points) * 2.0**-24, self.extent * COARSEST_WHOLE)

    def _shortens(self, short: np.ndarray, steps: np.ndarray, full: np.ndarray) -> np.ndarray:
        """For each row of either side, whether `full` gives `short` when rounded or cut to these steps."""
        short, full = short[..., None, :], full[..., None, :]
        error, gap, lost = self._float32_error(full), np.abs(full - short), np.abs(full) - np.abs(short)
        within = gap < steps * (1 - 1e-6)  # a whole step away is the next value
        rounded = (gap <= error) | (gap <= steps / 2 + error) & (within | (steps <= 2 * error))
        cut = (gap <= error) | within & (lost >= 0)
        return (rounded.all(axis=-1) | cut.all(axis=-1)).any(axis=-1)


def _steps(point: np.ndarray) -> np.ndarray:
    """The worth of each coordinate's last digit: if all have as many decimals, and if as many digits."""
    numbers = [Decimal(repr(each)).normalize() for each in point.tolist()]
    last = np.array([min(int(each.as_tuple().exponent), 0) for each in numbers])
    lead = np.array([each.adjusted() for each in numbers])
    by_digits = np.minimum(lead - (lead - last).max(), 0)
    return 10.0 ** np.array([np.full(len(last), last.min()), by_digits])
