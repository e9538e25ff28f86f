"""Travel costs, as a wide matrix or a long list of pairs. A pair with no cost is unreachable."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairviz.data import cells, limits, roles
from fairviz.data.choices import Reading
from fairviz.data.cost_cells import NO_ROUTE, SPREADSHEET_ERROR, check_cells
from fairviz.data.cost_helpers import is_helper, is_surely_helper, real_sites
from fairviz.data.cost_joins import join_column, rows_for
from fairviz.data.cost_lists import list_columns
from fairviz.data.keys import are_counts, best_key, key_counts, locate, names_of
from fairviz.data.places_arguments import answer
from fairviz.data.places_choices import PlacesChoices
from fairviz.data.readers import read_table
from fairviz.data.sieve import Sieve
from fairviz.data.source import Source
from fairviz.data.table import Table
from fairviz.errors import InputError, Question
from fairviz.progress import Progress

UNITS = ("seconds", "minutes", "hours", "m", "meters", "metres", "km", "miles")
CORNER = r"^column 1$|\\|(?i:^(from|to|origin|site)s? ?/)"  # unnamed, or naming both sides as in from\to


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
        words = roles.words(self.columns[2]).split() if self.columns else []
        return next((word for word in words if word in UNITS), "")


def read_costs(
    source: Source, reading: Reading, sieve: Sieve, chosen: PlacesChoices, progress: Progress
) -> Costs:
    table, columns = read_table(source, reading, progress), chosen.cost_columns
    if not table.has_header and _starts_with_header(table, sieve.table):
        table = read_table(source, replace(reading, header_row=int(table.row_numbers[0])), progress)
    table = _without_totals(table)
    columns = list_columns(table, sieve.table) if columns is None else table.find_all(columns)
    if len(columns) not in (0, 3):
        raise InputError(f"Name three columns of {table.name}: the point, the site and the cost.")
    return _long(table, sieve, chosen, columns) if columns else _wide(table, sieve, chosen)


def _starts_with_header(table: Table, points: Table) -> bool:
    """A header of numbered sites looks like data, except that its corner is no point."""
    profile, corner = table.profile(table.columns[0]), table.texts(table.columns[0])[:1]
    if profile.kind == "text":
        return profile.unique and not best_key(points, corner)[1]
    return profile.unique and profile.whole and corner[0] == "" and table.n != points.n


def _without_totals(table: Table) -> Table:
    """Every other row that the reader could not use is refused."""
    totals = [i for i, reason in table.faults.items() if re.search("total|summar|average", reason)]
    if len(totals) < len(table.faults):
        Sieve(table).insist()
    rows = np.delete(np.arange(table.n), totals)
    return (
        replace(
            table, data=table.data.take(rows), row_numbers=table.row_numbers[rows], faults={}, _categories={}
        )
        if totals
        else table
    )


def _long(table: Table, sieve: Sieve, chosen: PlacesChoices, columns: tuple[str, ...]) -> Costs:
    point, site, cost = columns
    named, starts = table.categories(site), table.categories(point)
    for column, values in ((site, named), (point, starts)):
        if values.isna().any():
            raise InputError(
                f'{table.name}, row {table.row_numbers[values.isna().argmax()]}: "{column}" is empty.'
            )
    (site_of, sites), (point_of, points) = _numbered(named), _numbered(starts)
    values = table.numbers(cost)
    if (unread := np.flatnonzero(~(values >= 0))).size:
        check_cells(table, cost, unread, chosen.unreachable)
        values = np.where(values >= 0, values, np.inf)
    _check_size(table, max(len(points), sieve.table.n), len(sites))
    matrix = np.full((len(points), len(sites)), np.inf)
    matrix[point_of, site_of] = values
    if (clash := np.flatnonzero(matrix[point_of, site_of] != values)).size:
        raise InputError(
            f'{table.name}, row {table.row_numbers[clash[0]]}: "{points[point_of[clash[0]]]}" to '
            f'"{sites[site_of[clash[0]]]}" is listed again with another cost. Keep one.'
        )
    sieve.notes.append(f'Travel costs are "{cost}" in {table.name}, from each "{point}" to each "{site}".')
    key, rows = _join(table, sieve, chosen, points, point, in_order=False)
    real = _sites(table, sieve, chosen, matrix, sites, [])
    return Costs(table.name, _take(matrix, rows, real), sites[real], key, columns)


def _numbered(values: pd.Categorical) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row's value, and the values in the order of the file."""
    codes, order = pd.factorize(values.codes)
    return codes, np.asarray(values.categories, object)[order]


def _wide(table: Table, sieve: Sieve, chosen: PlacesChoices) -> Costs:
    points = sieve.table
    details = _details(table, points, chosen)
    across = np.array([name for name in table.columns if name not in details], object)
    if not across.size:
        raise InputError(f"{table.name} needs a column of costs for each site.")
    _check_size(table, max(table.n, points.n), len(across))
    grid = np.column_stack([table.numbers(name) for name in across])
    label = _label_column(table, points, details)
    down = names_of(table, label) if label else None
    title = "" if re.fullmatch(r"column 1|unnamed 0|index", roles.words(label)) else label
    turned = (
        _rows_are_sites(table, points, grid, down, across, title)
        if not chosen.cost_rows
        else chosen.cost_rows == "sites"
    )
    labels, sites, matrix, named = down, across, grid, table.has_header
    if turned:
        sieve.notes.append(f"{table.name} has a row for each site and a column for each point.")
        labels, sites, matrix = across if named else None, names_of(table, label), grid.T
        title, named = "", bool(label)
    elif (
        down is None
        and named
        and best_key(points, across)[1] == len(across) == table.n
        and not are_counts(across)
    ):
        labels = across  # a table between the points lists its rows as it does its columns
    key, rows = _join(table, sieve, chosen, labels, title, in_order=True, count=len(matrix))
    real = _sites(
        table, sieve, chosen, matrix[rows[rows >= 0]], sites, [each for each in details if each != label]
    )
    used = np.isin(np.arange(len(matrix)), rows)[:, None] & real
    unread = ~(grid >= 0) & (used.T if turned else used)
    for j in np.flatnonzero(unread.any(axis=0)):
        check_cells(table, across[j], np.flatnonzero(unread[:, j]), chosen.unreachable)
    grid[unread] = np.inf
    return Costs(table.name, _take(matrix, rows, real), sites[real], key, named=named)


def _details(table: Table, points: Table, chosen: PlacesChoices) -> list[str]:
    """The columns of a matrix that name or describe its rows, and hold no costs."""
    described = {*(chosen.columns or ()), chosen.weight, chosen.name, chosen.id}

    def is_detail(name: str) -> bool:
        if not cells.is_typed_number(table.data[name]) and _holds_words(table, name):
            return True
        if not table.has_header or is_surely_helper(name):
            return table.has_header
        if table.columns == points.columns:  # one sheet holds both
            return name in described
        own = points.lookup(name)  # a site may share its name with a column of the points, but not its values
        return bool(own and (locate(table.texts(name), points.texts(own)) >= 0).mean() > 0.5)

    first = table.columns[0]
    found = [name for name in table.columns if is_detail(name)]
    return found if first in found or not _numbers_rows(table, points, chosen) else [first, *found]


def _holds_words(table: Table, name: str) -> bool:
    """Names or notes, as opposed to costs that are all missing, broken or written like 12 min."""
    if table.profile(name).kind != "text":
        return False
    if name == table.columns[0] and table.profile(name).unique and not table.profile(name).numerals:
        return True
    words = [
        each
        for each in cells.texts(table.sample[name]).to_pylist()
        if each and cells.key(each) not in NO_ROUTE
    ]
    costlike = sum(bool(re.match(rf"{SPREADSHEET_ERROR}|[-<>~]? ?\d", each)) for each in words)
    return bool(words) and (not costlike or (name == table.columns[0] and table.profile(name).unique))


def _numbers_rows(table: Table, points: Table, chosen: PlacesChoices) -> bool:
    """Whether a first column of numbers holds IDs."""
    first = table.columns[0]
    plain = " " not in roles.words(first) and (
        roles.sounds_like(first, "origin", "site") or points.lookup(first)
    )
    if table.has_header and (plain or roles.sounds_like(first, "id", "code") or re.search(CORNER, first)):
        return True
    if chosen.cost_ignore is not None:
        return first in chosen.cost_ignore
    if table.profile(first).kind != "number" or table.count_distinct(first) < table.n or table.n < 3:
        return False
    values, text = table.numbers(first), table.texts(first)
    counts_up = values[0] in (0, 1) and (np.diff(values) == 1).all()
    matches = best_key(points, text)[1] >= min(table.n, points.n) > 2
    if not (counts_up or matches):
        return False
    if not are_counts(text) or (table.has_header and table.n > 5 and not re.search(r"\d", first)):
        return True
    if table.n > 5 and values.min() > 0 and table.n != len(table.columns):
        return True
    raise Question(
        f"The first column of {table.name} holds {cells.quoted(text, 3)}, which could be IDs or costs.",
        answer("They are IDs", cost_ignore=(first,)),
        answer("They are the costs to a site", cost_ignore=()),
    )


def _label_column(table: Table, points: Table, details: list[str]) -> str:
    """Of the columns that could name the rows, the one that the points know best."""
    first = [
        name for name in details[:1] if name == table.columns[0] and not roles.sounds_like(name, "weight")
    ]
    rest = [
        name
        for name in details
        if roles.sounds_like(name, "id", "name", "code", "origin") or points.lookup(name)
    ]
    rest = [
        name
        for name in rest
        if table.profile(name).unique
        and not roles.sounds_like(name, "weight", "x", "y", "latitude", "longitude")
    ]
    options = list(dict.fromkeys(first + rest))[:6]
    if len(options) < 2:
        return options[0] if options else ""

    def merit(name: str) -> tuple[int, bool]:
        return best_key(points, table.texts(name))[1], bool(points.lookup(name))

    return max(options, key=merit)


def _rows_are_sites(
    table: Table, points: Table, grid: np.ndarray, down: np.ndarray | None, across: np.ndarray, title: str
) -> bool:
    """Shown by which side names the points, by the corner, or by the shape."""
    in_rows = 0 if down is None else max(key_counts(points, down).values(), default=0)
    in_header = best_key(points, across)[1] if table.has_header else 0
    if down is not None and in_rows != in_header and 2 * max(in_rows, in_header) > points.n:
        return in_header > in_rows
    if down is None and in_header == points.n != table.n:
        return True
    corner = re.split(r"[\\/]", title)[0]  # as in from\to, which names the rows first
    if roles.sounds_like(corner, "origin", "site") or points.lookup(corner):
        return (
            not roles.sounds_like(corner, "origin") and not points.lookup(corner) and len(across) >= points.n
        )
    if len(across) != points.n or (table.has_header and not are_counts(across)):
        return False
    if table.n == points.n and (
        not np.nan_to_num(np.diag(grid)).any() or np.array_equal(grid, grid.T, equal_nan=True)
    ):
        return False  # trips between the points themselves run from the row to the column
    raise Question(
        f"{table.name} has {table.n:,} rows and {len(across):,} columns of costs for the {points.n:,} points of "
        f"{points.name}, and does not show which side is which.",
        *(
            [answer("Each row is a point, and each column a site", cost_rows="points")]
            if table.n == points.n or in_rows
            else []
        ),
        answer("Each row is a site, and each column a point", cost_rows="sites"),
    )


def _join(
    table: Table,
    sieve: Sieve,
    chosen: PlacesChoices,
    labels: np.ndarray | None,
    title: str,
    in_order: bool,
    count: int = 0,
) -> tuple[str, np.ndarray]:
    """The points' column that the costs refer to, and each point's row of costs or -1."""
    points, key = sieve.table, ""
    if labels is not None:
        count = len(labels)
        while count > points.n and is_helper(labels[count - 1]):
            count -= 1
        if chosen.cost_key is None:
            key = join_column(points, table.name, labels[:count], title, in_order and count == points.n)
        elif chosen.cost_key:
            key = points.find(chosen.cost_key)
    if key and labels is not None:
        return key, rows_for(sieve, key, table.name, labels)
    if count != points.n:
        raise InputError(
            f"{points.name} has {points.n:,} rows but {table.name} has {count:,}. "
            "Give a row of costs for each point, in the same order, or start each with the point's ID."
        )
    sieve.notes.append(f"The costs in {table.name} were matched to the points by order.")
    return "", np.arange(count)


def _sites(
    table: Table,
    sieve: Sieve,
    chosen: PlacesChoices,
    matrix: np.ndarray,
    sites: np.ndarray,
    details: list[str],
) -> np.ndarray:
    """Which of these names are sites."""
    real = real_sites(table.name, matrix, sites, chosen.cost_ignore)
    if not real.any():
        raise InputError(f"{table.name} needs costs for at least one site.")
    if (twice := sites[real][pd.Index(sites[real]).duplicated()]).size:
        raise InputError(f"{table.name} has more than one row of costs for {cells.quoted(twice)}. Keep one.")
    if aside := [*details, *sites[~real]]:
        sieve.notes.append(f"These in {table.name} are no sites, and were not used: {cells.quoted(aside)}.")
    return real


def _take(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    taken = (matrix if columns.all() else matrix[:, columns])[rows]
    taken[rows < 0] = np.inf
    return taken


def _check_size(table: Table, points: int, sites: int) -> None:
    limits.check(
        points * sites, limits.COSTS, f"{table.name} needs {{}} costs", "Keep fewer points or sites."
    )
