"""Travel costs, as a wide matrix or a long list of pairs. A pair with no cost is unreachable."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairviz.data import limits
from fairviz.data.choices import Reading
from fairviz.data.files.readers import read_table
from fairviz.data.files.source import Source
from fairviz.data.places.choices import PlacesChoices
from fairviz.data.places.costs.joins import by_order, join, take
from fairviz.data.places.costs.long_form import list_columns
from fairviz.data.places.costs.summaries import real_sites
from fairviz.data.places.costs.values import check_cells
from fairviz.data.places.costs.wide_form import detail_columns, label_column, rows_are_sites
from fairviz.data.places.sites import without_totals
from fairviz.data.tables.column_hints import words_of
from fairviz.data.tables.keys import are_counts, best_key, names_of
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import Table
from fairviz.errors import InputError
from fairviz.progress import Progress

UNITS = ("seconds", "minutes", "hours", "m", "meters", "metres", "km", "miles")


@dataclass(frozen=True, eq=False)
class Costs:
    file: str
    matrix: np.ndarray  # a row for each row of the points' table
    sites: np.ndarray  # names
    key: str  # the points' column that the costs refer to; "" for row order
    columns: tuple[str, ...] = ()  # point, site and cost of a long file
    named: bool = True  # whether the sites' names come from the file

    @property
    def unit(self) -> str:
        """What the name of the cost column says, as in travel_minutes."""
        words = words_of(self.columns[2]).split() if self.columns else []
        return next((word for word in words if word in UNITS), "")


def read_costs(
    source: Source, reading: Reading, row_filter: RowFilter, chosen: PlacesChoices, progress: Progress
) -> Costs:
    table, columns = read_table(source, reading, progress), chosen.cost_columns
    if not table.has_header and _starts_with_header(table, row_filter.table):
        table = read_table(source, replace(reading, header_row=int(table.row_numbers[0])), progress)
    table = without_totals(table)
    RowFilter(table).insist()
    columns = list_columns(table, row_filter.table) if columns is None else table.find_all(columns)
    if len(columns) not in (0, 3):
        raise InputError(f"Name three columns of {table.name}: the point, the site and the cost.")
    return _long(table, row_filter, chosen, columns) if columns else _wide(table, row_filter, chosen)


def _starts_with_header(table: Table, points: Table) -> bool:
    """A header of numbered sites looks like data, except that its corner is no point."""
    profile, corner = table.profile(table.columns[0]), table.texts(table.columns[0])[:1]
    if profile.kind == "text":
        return profile.unique and not best_key(points, corner)[1]
    return profile.unique and profile.whole and corner[0] == "" and table.n != points.n


def _long(table: Table, row_filter: RowFilter, chosen: PlacesChoices, columns: tuple[str, ...]) -> Costs:
    point, site, cost = columns
    named, starts = table.categories(site), table.categories(point)
    for column, values in ((site, named), (point, starts)):
        if values.isna().any():
            raise InputError(f'{table.where(values.isna().argmax())}: "{column}" is empty.')
    (site_of, sites), (point_of, points) = _numbered(named), _numbered(starts)
    values = table.numbers(cost)
    if (unread := np.flatnonzero(~(values >= 0))).size:
        check_cells(table, cost, unread, chosen.unreachable)
        values = np.where(values >= 0, values, np.inf)
    limits.check_costs(table.name, max(len(points), row_filter.table.n), len(sites))
    matrix = np.full((len(points), len(sites)), np.inf)
    matrix[point_of, site_of] = values
    if (clash := np.flatnonzero(matrix[point_of, site_of] != values)).size:
        raise InputError(
            f'{table.where(clash[0])}: "{points[point_of[clash[0]]]}" to '
            f'"{sites[site_of[clash[0]]]}" is listed again with another cost. Keep one.'
        )
    row_filter.note(f'Travel costs are "{cost}" in {table.name}, from each "{point}" to each "{site}".')
    key, rows = join(row_filter, table.name, chosen, points, point, in_order=False)
    real = real_sites(row_filter, table.name, chosen, matrix, rows, sites)
    taken = take(row_filter, table.name, chosen, key, matrix if real.all() else matrix[:, real], rows)
    return Costs(table.name, taken, sites[real], key, columns)


def _numbered(values: pd.Categorical) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row's value, and the values in the order of the file."""
    codes, order = pd.factorize(values.codes)
    return codes, np.asarray(values.categories, object)[order]


def _wide(table: Table, row_filter: RowFilter, chosen: PlacesChoices) -> Costs:
    points = row_filter.table
    details = detail_columns(table, points, chosen)
    across = np.array([name for name in table.columns if name not in details], object)
    if not across.size:
        raise InputError(f"{table.name} needs a column of costs for each site.")
    limits.check_costs(table.name, max(table.n, points.n), len(across))
    grid = np.column_stack([table.numbers(name) for name in across])
    label = label_column(table, points, details)
    down = names_of(table, label) if label else None
    title = "" if re.fullmatch(r"column 1|unnamed 0|index", words_of(label)) else label
    turned = chosen.cost_rows == "sites"
    if not chosen.cost_rows:
        turned = rows_are_sites(table, points, down, across, title)
    labels, sites, matrix, named = down, across, grid, table.has_header
    if turned:
        row_filter.note(f"{table.name} has a row for each site and a column for each point.")
        labels, sites, matrix = across if named else None, names_of(table, label), grid.T
        title, named = "", bool(label)
    elif down is None and named and best_key(points, across)[1] == len(across) == table.n:
        # A table between the points lists its rows as it does its columns.
        labels = None if are_counts(across) else across
    if labels is None:
        key, rows = "", by_order(row_filter, table.name, len(matrix))
    else:
        key, rows = join(row_filter, table.name, chosen, labels, title, in_order=True)
    real = real_sites(row_filter, table.name, chosen, matrix, rows, sites, [x for x in details if x != label])
    used = np.isin(np.arange(len(matrix)), rows)[:, None] & real
    unread = ~(grid >= 0) & (used.T if turned else used)
    for j in np.flatnonzero(unread.any(axis=0)):
        check_cells(table, across[j], np.flatnonzero(unread[:, j]), chosen.unreachable)
    grid[unread] = np.inf
    taken = take(row_filter, table.name, chosen, key, matrix if real.all() else matrix[:, real], rows)
    return Costs(table.name, taken, sites[real], key, named=named)
