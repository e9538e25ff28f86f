"""Travel costs, as a wide matrix or a long list of pairs. A pair with no cost is unreachable."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairviz.data import cells, limits, roles
from fairviz.data.choices import Reading
from fairviz.data.places_choices import PlacesChoices
from fairviz.data.readers import read_table
from fairviz.data.sieve import Sieve
from fairviz.data.sites import best_key, key_columns, locate
from fairviz.data.source import Source
from fairviz.data.table import Table
from fairviz.errors import InputError
from fairviz.progress import Progress

UNREACHABLE = ("inf", "+inf", "infinity", "∞", "unreachable")
UNITS = ("seconds", "minutes", "hours", "m", "meters", "metres", "km", "miles")


@dataclass(frozen=True, eq=False)
class Costs:
    matrix: np.ndarray  # a row for each row of the points' table
    sites: np.ndarray  # names
    key: str  # the points' column that the costs refer to; "" for row order
    columns: tuple[str, ...]  # point, site and cost of a long file

    @property
    def unit(self) -> str:
        """What the name of the cost column says, as in travel_minutes."""
        words = roles.words(self.columns[2]).split() if self.columns else []
        return next((word for word in words if word in UNITS), "")


def read_costs(
    source: Source, reading: Reading, sieve: Sieve, chosen: PlacesChoices, progress: Progress
) -> Costs:
    table, columns = read_table(source, reading, progress), chosen.cost_columns
    if (
        not table.has_header
        and table.profile(table.columns[0]).kind == "text"
        and table.profile(table.columns[0]).unique
    ):
        corner = table.texts(table.columns[0])[:1]
        if not best_key(sieve.table, corner)[1]:  # a header of numbered sites looks like data
            table = read_table(source, replace(reading, header_row=int(table.row_numbers[0])), progress)
    Sieve(table).insist()
    columns = _long_columns(table, sieve.table) if columns is None else table.find_all(columns)
    if len(columns) not in (0, 3):
        raise InputError(f"Name three columns of {table.name}: the point, the site and the cost.")
    return _long(table, sieve, columns) if columns else _wide(table, sieve, chosen)


def _long_columns(table: Table, points: Table) -> tuple[str, ...]:
    """Point, site and cost if the file lists pairs, and () if it is a matrix."""
    kinds = {table.profile(name).kind for name in table.columns}
    hinted = any(roles.sounds_like(name, "cost", "origin") for name in table.columns)
    if not 3 <= len(table.columns) <= 12 or not (hinted or "text" in kinds):
        return ()
    costs = roles.named(table, "cost", "number")
    free = [name for name in key_columns(table) if name not in costs]
    keys = {name: table.texts(name) for name in free}
    distinct = {name: pd.unique(values) for name, values in keys.items()}
    matched = {
        name: best_key(points, each)[1] for name, each in distinct.items() if len(each) <= 2 * points.n
    }

    def as_point(name: str) -> tuple[bool, int, int, int]:
        mostly = 2 * matched[name] > len(distinct[name])
        hint = roles.sounds_like(name, "origin") + bool(points.lookup(name)) - roles.sounds_like(name, "site")
        return mostly, hint, matched[name], -table.columns.index(name)

    def as_site(name: str) -> tuple[bool, bool, int]:
        pairs = pd.DataFrame({"point": keys[point], "site": keys[name]}).drop_duplicates()
        return table.profile(name).kind == "text", len(pairs) > 0.9 * table.n, -len(distinct[name])

    point = max(matched, key=as_point, default="")
    if not point or (len(distinct[point]) == table.n and len(costs) != 1):
        return ()
    site = max((name for name in free if name != point), key=as_site, default="")
    others = [name for name in table.columns if name not in (point, site)]
    costs = costs or [name for name in others if table.profile(name).kind == "number"]
    if not site or len(costs) != 1:
        raise InputError(
            f"Say which columns of {table.name} hold the point, the site and the cost "
            f"(--cost-columns POINT,SITE,COST): it has {cells.quoted(table.columns, 12)}."
        )
    return point, site, costs[0]


def _long(table: Table, sieve: Sieve, columns: tuple[str, ...]) -> Costs:
    point, site, cost = columns
    named = table.categories(site)
    if named.isna().any():
        raise InputError(f'{table.name}, row {table.row_numbers[named.isna().argmax()]}: "{site}" is empty.')
    site_of, sites = pd.factorize(np.asarray(named, object))
    point_of, points = pd.factorize(table.texts(point))
    values = _cost_values(table, cost)
    _check_size(table, max(len(points), sieve.table.n), len(sites))
    matrix = np.full((len(points), len(sites)), np.inf)
    matrix[point_of, site_of] = values
    if (clash := np.flatnonzero(matrix[point_of, site_of] != values)).size:
        raise InputError(
            f'{table.name}, row {table.row_numbers[clash[0]]}: "{points[point_of[clash[0]]]}" to '
            f'"{sites[site_of[clash[0]]]}" is listed again with another cost. Keep one.'
        )
    sieve.notes.append(f'Travel costs are "{cost}" in {table.name}, from each "{point}" to each "{site}".')
    return _by_name(table, sieve, matrix, points, sites, columns)


def _wide(table: Table, sieve: Sieve, chosen: PlacesChoices) -> Costs:
    first = table.columns[0]
    keyed = table.profile(first).kind == "text" or (
        table.has_header
        and (
            first == "column 1"
            or roles.is_identifier(table, first)
            or bool(sieve.table.lookup(first))
            or roles.sounds_like(first, "origin")
        )
    )
    described = {*(chosen.columns or ()), chosen.weight, chosen.name, chosen.id} - {None}
    sites = np.array(  # a sheet of costs often repeats what the points' own table says of them
        [
            name
            for name in table.columns[keyed:]
            if not table.has_header or sieve.table.lookup(name) not in described
        ],
        object,
    )
    if not sites.size:
        raise InputError(f"{table.name} needs a column of costs for each site.")
    _check_size(table, max(table.n, sieve.table.n), len(sites))
    matrix = np.column_stack([_cost_values(table, site) for site in sites])
    if keyed:
        rows = table.texts(first)
        down, across = best_key(sieve.table, rows)[1], best_key(sieve.table, sites)[1]
        if across > down:
            sieve.notes.append(f"{table.name} has a row for each site and a column for each point.")
            return _by_name(table, sieve, matrix.T, sites, rows, ())
        if not (first == "column 1" and roles.is_row_number(table, first) and down < table.n):
            return _by_name(table, sieve, matrix, rows, sites, ())
    if table.n != sieve.table.n:
        raise InputError(
            f"{sieve.table.name} has {sieve.table.n:,} rows but {table.name} has {table.n:,}. "
            "Give a row of costs for each point, in the same order, or start each with the point's ID."
        )
    sieve.notes.append(f"The rows of {table.name} were matched to the points by order.")
    return Costs(matrix, sites, "", ())


def _by_name(
    table: Table,
    sieve: Sieve,
    matrix: np.ndarray,
    points: np.ndarray,
    sites: np.ndarray,
    columns: tuple[str, ...],
) -> Costs:
    if (twice := points[pd.Index(points).duplicated()]).size:
        raise InputError(f"{table.name} has more than one row of costs for {cells.quoted(twice)}. Keep one.")
    column, _ = best_key(sieve.table, points)
    keys = sieve.table.texts(column or sieve.table.columns[0])
    found = locate(keys, points)
    absent, spare = keys[(found < 0) & sieve.used], np.delete(points, found[found >= 0])
    if absent.size and spare.size:
        raise InputError(
            f"The IDs in {sieve.table.name} and {table.name} do not match: there are no costs for "
            f"{cells.quoted(absent)}, and there are costs for the unknown {cells.quoted(spare)}."
        )
    sieve.notes.append(f'Costs were matched to the points by "{column}".')
    if absent.size:
        sieve.notes.append(
            f"{table.name} has no costs for {cells.quoted(absent)}, so no site can serve them."
        )
    if spare.size:
        sieve.notes.append(f"The costs for {cells.quoted(spare)} belong to no point, and were not used.")
    _stay_at_home(sieve, matrix, points, sites)
    return Costs(np.where(found[:, None] < 0, np.inf, matrix[found]), sites, column, columns)


def _stay_at_home(sieve: Sieve, matrix: np.ndarray, points: np.ndarray, sites: np.ndarray) -> None:
    """Tables of distances between places leave out each place's own. It is 0, and not unreachable."""
    home = locate(sites, points)
    own = home, np.arange(len(sites))
    if len(sites) > 1 and (home >= 0).all() and np.isinf(matrix[own]).all():
        matrix[own] = 0
        sieve.notes.append("No cost is given from a place to itself, so that cost is 0.")


def _cost_values(table: Table, column: str) -> np.ndarray:
    values = table.numbers(column)
    if (unread := np.flatnonzero(~(values >= 0))).size:
        text = table.texts(column)[unread]
        allowed = {"", *cells.PLACEHOLDERS, *UNREACHABLE}
        if wrong := [each for each in pd.unique(text) if cells.key(each) not in allowed]:
            row = table.row_numbers[unread[(text == wrong[0]).argmax()]]
            raise InputError(
                f'{table.name}, row {row}, column "{column}": "{wrong[0][:60]}" is no cost. '
                "Give a number of 0 or more, or leave it empty for unreachable."
            )
    return np.where(values >= 0, values, np.inf)


def _check_size(table: Table, points: int, sites: int) -> None:
    limits.check(
        points * sites, limits.COSTS, f"{table.name} needs {{}} costs", "Keep fewer points or sites."
    )
