"""Where the sites of a cost table are, and what the table leaves unsaid when they are the points."""

from dataclasses import replace

import numpy as np

from fairviz.data import limits
from fairviz.data.arguments import answer
from fairviz.data.datasets import Places
from fairviz.data.places.choices import PlacesChoices
from fairviz.data.places.costs.load import Costs
from fairviz.data.places.costs.values import clear_stand_ins
from fairviz.data.places.sites import site_coordinates
from fairviz.data.tables import cells
from fairviz.data.tables.keys import are_counts, best_key, locate
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import Table
from fairviz.errors import InputError, Question


def with_costs(
    places: Places,
    travel: Costs,
    offered: Table | None,
    row_filter: RowFilter,
    chosen: PlacesChoices,
    points: np.ndarray | None,
) -> Places:
    """Sites take their coordinates from the file of candidates, or from the points that they are.

    `points` has a row for each row of the table, used or not.
    """
    listed, spots = _offered(offered, travel, places) if offered else (None, None)
    home, names = _namesakes(travel, row_filter.table)
    together = None
    if home is not None and listed is not None and spots is not None and points is not None:
        found = locate(listed, travel.sites)
        gaps = np.abs(spots[found >= 0] - points[home[found[found >= 0]]])
        together = bool((gaps <= 0.001 * np.ptp(points[row_filter.used], axis=0).max()).all())
    if home is not None and not _are_the_points(travel, home, together, chosen):
        home = None
    if home is not None:
        travel, home = _both_ways(travel, home, names, row_filter, chosen)
    matrix, sites = travel.matrix, travel.sites
    clear_stand_ins(travel.file, matrix, chosen)
    if home is not None:
        _stay_at_home(matrix, home, row_filter)
    if offered and listed is not None:
        if ((found := locate(listed, sites)) < 0).any():
            raise InputError(
                f"There are no travel costs for {cells.quoted(listed[found < 0])} of {offered.name}. "
                f"The costs name the sites {cells.quoted(sites)}."
            )
        matrix, sites = matrix[:, found], sites[found]
    elif home is not None and points is not None and np.isfinite(points[home]).all():
        spots = points[home]
    if spots is None and points is not None:
        row_filter.note(
            "The sites have no coordinates, so plans are drawn as a diagram. For a map, add a file of "
            "candidate sites with their names and coordinates."
        )
    matrix = np.ascontiguousarray(matrix if row_filter.used.all() else matrix[row_filter.used])
    if (unreachable := int(np.isinf(matrix).sum())) == matrix.size:
        raise InputError("No point can reach any site: every travel cost is missing.")
    if unreachable:
        row_filter.note(f"{unreachable:,} of {matrix.size:,} pairs have no cost, and count as unreachable.")
    return replace(places, costs=matrix, candidates=spots, candidate_names=sites)


def _offered(table: Table, travel: Costs, places: Places) -> tuple[np.ndarray, np.ndarray | None]:
    """The candidates by the names that the costs give them, and their coordinates."""
    column, count = best_key(table, travel.sites)
    by_order = not count and not travel.named and table.n == len(travel.sites)
    row_filter = RowFilter(table)
    spots = site_coordinates(row_filter, places) if places.columns else None
    row_filter.insist()
    return travel.sites if by_order else table.texts(column or table.columns[0]), spots


def _namesakes(travel: Costs, table: Table) -> tuple[np.ndarray | None, np.ndarray]:
    """The point that each site could be, if each has one, and the points' names of that kind."""
    if not travel.named:
        return np.arange(table.n) if len(travel.sites) == table.n else None, travel.sites
    names = table.texts(travel.key) if travel.key else travel.sites[:0]
    if (locate(travel.sites, names) < 0).any() and (column := best_key(table, travel.sites)[0]):
        names = table.texts(column)
    home = locate(travel.sites, names)
    return home if (home >= 0).all() and len(set(home)) == len(home) else None, names


def _are_the_points(travel: Costs, home: np.ndarray, together: bool | None, chosen: PlacesChoices) -> bool:
    """Homes and sites that both count from 1 share their names by chance, so the costs must show it too."""
    if chosen.cost_sites or together:
        return chosen.cost_sites != "separate"
    among, m = travel.matrix[home], len(home)
    own, given = np.diag(among), _given(travel.matrix, home)
    by_name = travel.named and not are_counts(travel.sites)
    if not np.isinf(own).all():
        return together is None and (by_name or not own[np.isfinite(own)].any())
    twice = given[home] & given[home].T
    symmetric = twice.sum() >= 6 and np.allclose(among[twice], among.T[twice], rtol=0.01)
    shown = by_name or symmetric or (m > 2 and twice.sum() == m * (m - 1)) or _each_pair_once(given, home)
    if shown == (together is None):
        return bool(shown)
    raise Question(
        f'{travel.file} gives no cost from the point "{travel.sites[0]}" to the site "{travel.sites[0]}", '
        "nor for any other point and site of one name.",
        answer("They are the same place, so the trip costs 0", cost_sites="points"),
        answer("They are different places, with no route between them", cost_sites="separate"),
    )


def _given(matrix: np.ndarray, home: np.ndarray) -> np.ndarray:
    """Where a trip to another place has a cost. A triangle of nothing but zeros has none."""
    given = np.isfinite(matrix)
    given[home, np.arange(len(home))] = False
    if len(home) > 2:
        among = matrix[home]
        for half in (np.triu(np.ones(among.shape, bool), 1), np.tri(len(home), k=-1, dtype=bool)):
            if not among[half].any() and among[half.T].any():
                given[home] &= ~half
    return given


def _each_pair_once(given: np.ndarray, home: np.ndarray) -> bool:
    count = len(np.union1d(np.flatnonzero(given.any(axis=1)), home))
    once = not (given[home] & given[home].T).any()
    return count > 2 and once and 2 * given.sum() == count * (count - 1)


def _both_ways(
    travel: Costs, home: np.ndarray, names: np.ndarray, row_filter: RowFilter, chosen: PlacesChoices
) -> tuple[Costs, np.ndarray]:
    """Half a table gives each pair's cost once, for the way there and the way back."""
    given = _given(travel.matrix, home)
    one_way = given[home].any() and not (given[home] & given[home].T).any()
    if chosen.cost_direction == "one" or not (one_way or chosen.cost_direction):
        return travel, home
    if not chosen.cost_direction and not _each_pair_once(given, home):
        raise Question(
            f"{travel.file} gives costs between the points, but never the way back.",
            answer("The way back costs the same", cost_direction="both"),
            answer("There is no way back", cost_direction="one"),
        )
    everyone = np.union1d(np.flatnonzero(given.any(axis=1)), home)
    limits.check_costs(travel.file, len(names), len(everyone))
    given[home, np.arange(len(home))] = True
    matrix = np.full((len(names), len(everyone)), np.inf)
    matrix[:, np.searchsorted(everyone, home)] = np.where(given, travel.matrix, np.inf)
    among = matrix[everyone]
    matrix[everyone] = np.where(np.isinf(among), among.T, among)
    row_filter.note(f"{travel.file} gives each pair once, so its cost also counts for the way back.")
    return replace(travel, matrix=matrix, sites=names[everyone]), everyone


def _stay_at_home(matrix: np.ndarray, home: np.ndarray, row_filter: RowFilter) -> None:
    """Tables of distances between places leave out each place's own. It is 0, and not unreachable."""
    own = home, np.arange(len(home))
    absent = np.isinf(matrix[own])
    if absent.any() and not matrix[own][~absent].any():
        matrix[own] = 0
        row_filter.note("Where no cost is given from a place to itself, that cost is 0.")
