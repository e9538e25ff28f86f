"""Files of sites: candidates, existing sites, and plans made elsewhere."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairviz.data.choices import Reading
from fairviz.data.datasets import Places
from fairviz.data.files.readers import read_table
from fairviz.data.files.source import Source
from fairviz.data.places import coordinates, degrees
from fairviz.data.places.coordinates import in_order, metric_for
from fairviz.data.places.same_sites import namesakes, same_sites
from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.column_hints import sounds_like
from fairviz.data.tables.keys import best_key, locate, name_column, names_of
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import Table
from fairviz.errors import InputError

FAR_KM = (500, 2_000)  # beyond a town, and beyond a region of any size


@dataclass(frozen=True, eq=False)
class Sites:
    points: np.ndarray | None
    names: np.ndarray


def site_coordinates(row_filter: RowFilter, places: Places) -> np.ndarray | None:
    """A file's coordinates, in the points' own space; None if it has none there."""
    table, columns, geographic = row_filter.table, places.columns, places.geographic
    own = tuple(filter(None, map(table.lookup, columns)))
    if not columns or len(own) != len(columns):
        own = coordinates.map_columns(table)
        if not own and (len(columns) > 2 or not table.has_header):
            own = coordinates.feature_columns(table)
        if len(own) == 2 and table.has_header:
            in_degrees = sounds_like(own[0], "latitude") and not table.name.lower().endswith("json")
            like_points = any(sounds_like(name, "latitude") for name in columns)
            if in_degrees and not geographic and metric_for(table, own) and not like_points:
                return None
            own = in_order(own, "haversine" if geographic or in_order(columns, None) != columns else None)
        elif not own or (table.has_header and len(own) > 1 and not sounds_like(own[0], "x")):
            return None  # other names could be other quantities, or the same in another order
        elif geographic and len(own) == 3:
            own = in_order(own[:2], "haversine")
        table.refuse_twins(*own[:3])
    points, _ = coordinates.read_coordinates(row_filter, own, geographic, places.points)
    return points if points.shape[1] == len(columns) else None


def check_near(table: Table, sites: np.ndarray, places: Places, each: bool) -> None:
    """Refuse sites in another part of the world or in other units. With `each`, one of them is enough."""
    if (points := places.points) is None:
        return
    if places.geographic:
        middle = degrees.middle_of(points)
        radius = degrees.km(points, middle).max()
        beyond = degrees.km(sites, middle) - radius
        far = beyond.min() > np.clip(6 * radius, *FAR_KM) or (each and beyond.max() > FAR_KM[1])
        mend = "Check that it is the right file, and that latitude and longitude are not swapped."
    else:
        low, high = points.min(axis=0), points.max(axis=0)
        beyond = np.linalg.norm(sites - np.clip(sites, low, high), axis=1)
        far = (beyond.max() if each else np.median(beyond)) > 10 * np.linalg.norm(high - low) > 0
        mend = "Check that both files use the same units and the same coordinate system."
        usual = np.quantile(np.abs(points[:: 1 + len(points) // 10_000]).max(axis=1), 0.25)
        if not far and len(sites) > 1 and len(low) <= 3 and 100 * np.abs(sites).max() < usual:
            raise InputError(
                f"The coordinates in {table.name} are over 100 times smaller than most in {places.name}. {mend}"
            )
    if far:
        worst = beyond.argmax() if each else np.argsort(beyond)[len(beyond) // 2]
        raise InputError(
            f"{table.name} has a site at {', '.join(f'{x:.8g}' for x in sites[worst][:3])}, which is at least "
            f"{int(beyond[worst]):,}{' km' if places.geographic else ''} from every point of {places.name}. {mend}"
        )


def other_coordinates(table: Table, columns: tuple[str, ...]) -> InputError:
    return InputError(
        f"{table.name} needs the same coordinates as the points: {cells.quoted(columns)}. "
        f"Its columns are {cells.quoted(table.columns, 12)}."
    )


def match_sites(table: Table, places: Places) -> np.ndarray:
    """Which of the known sites each row of a file means: by name, or else by coordinates."""
    known = known_sites(places)
    column, count = best_key(table, known.names)
    if table.n == count or (count and table.profile(column).kind == "text") or known.points is None:
        keys = table.texts(column or table.columns[0])
        found = locate(keys, known.names)
        shared = pd.Index(known.names).duplicated(keep=False)
        if (unclear := keys[(found >= 0) & shared[found]]).size:
            raise InputError(
                f"{table.name} names {cells.quoted(unclear)}, but several candidates have that name. "
                "Give the site's coordinates, or give each candidate a name of its own."
            )
    else:
        row_filter = RowFilter(table)
        points = site_coordinates(row_filter, places)
        keys = names_of(table, column or name_column(table))
        found = locate(keys, known.names) if points is None else same_place(points, known.points)
        if points is not None and (rest := found < 0).any():
            found[rest] = same_sites(points[rest], places, taken=found[~rest].tolist())
    if (found < 0).any():
        raise InputError(
            f"{table.name} names sites that are not among the candidates: {cells.quoted(keys[found < 0])}. "
            f"The candidates are {cells.quoted(known.names)}."
        )
    return found


def without_totals(table: Table) -> Table:
    """A file whose every row is needed can do without its closing totals and notes."""
    if (n := table.n - int(table.items[::-1].argmax())) == table.n:
        return table
    faults = {i: reason for i, reason in table.faults.items() if i < n}
    data, numbers = table.data.slice(0, n), table.row_numbers[:n]
    return replace(table, data=data, row_numbers=numbers, faults=faults, _categories={}, _sampled={})


def read_sites(source: Source, known: Sites, reading: Reading) -> Table:
    """A file of sites, where a bare list of names has no header to lose its first name to."""
    with suppress(InputError):
        bare = read_table(source, replace(reading, header_row=0))
        if len(bare.columns) == 1 and locate(bare.texts(bare.columns[0])[:1], known.names)[0] >= 0:
            return bare
    table = without_totals(read_table(source, reading))
    if "role" in table.columns and set(role := table.texts("role")) == {"site", "point"}:  # our own GeoJSON
        return Table(table.name, table.data.filter(role == "site"), table.row_numbers[role == "site"])
    if "in_blocking_coalition" in table.columns:
        raise InputError(
            f"{table.name} lists a plan's points, not its sites. Export the sites (--out-sites)."
        )
    return table


def same_place(points: np.ndarray, among: np.ndarray) -> np.ndarray:
    """For each point, the first row of `among` with the same coordinates, or -1."""
    near = np.flatnonzero(np.isin(among[:, 0], points[:, 0]))[::-1]
    first = dict(zip(map(tuple, among[near].tolist()), near.tolist(), strict=True))
    return np.array([first.get(tuple(point), -1) for point in points.tolist()], int)


def known_sites(places: Places) -> Sites:
    names = places.names if places.candidate_names is None else places.candidate_names
    return Sites(places.sites, np.array([], object) if names is None else names)


def sites_meant(table: Table, places: Places) -> np.ndarray:
    """Each row's coordinates, or with travel costs its column of them. No row may be lost."""
    known, row_filter = known_sites(places), RowFilter(table)
    points = None if places.costs is not None else site_coordinates(row_filter, places)
    row_filter.insist()
    if points is not None:
        check_near(table, points, places, each=True)
        return points
    if places.costs is None and not best_key(table, known.names)[1]:
        raise other_coordinates(table, places.columns)
    found = match_sites(table, places)
    return found if places.costs is not None or known.points is None else known.points[found]


def read_plan(source: Source, places: Places) -> np.ndarray:
    """A plan made elsewhere: its centers' coordinates, or their columns in `places.costs` if it has any."""
    return sites_meant(read_sites(source, known_sites(places), Reading()), places)


def _site_names(table: Table, prefix: str) -> np.ndarray:
    return names_of(table, name_column(table) or column_hints.id_column(table), prefix)


def with_candidates(places: Places, table: Table, notes: list[str]) -> Places:
    row_filter = RowFilter(table)
    points = site_coordinates(row_filter, places)
    if points is None:
        raise other_coordinates(table, places.columns)
    kept = row_filter.kept()
    check_near(table, points[kept], places, each=False)
    notes += [*row_filter.notes, f"Centers may open at the {len(kept):,} sites of {table.name}."]
    left_out = row_filter.summary().left_out.head(20).itertuples()
    notes += [f"Row {each.row} of {table.name} was left out: {each.reason}." for each in left_out]
    names = _site_names(table, "candidate ")
    dropped = table.n - len(kept)
    return replace(places, candidates=points[kept], candidate_names=names[kept], candidates_dropped=dropped)


def with_existing(places: Places, source: Source, reading: Reading, notes: list[str]) -> Places:
    """Existing sites are found among the candidates, or join them."""
    known = known_sites(places)
    table = read_sites(source, known, reading)
    chosen = sites_meant(table, places)
    if places.costs is None and known.points is not None:
        _, first = np.unique(chosen, axis=0, return_index=True)
        first.sort()
        rows = same_place(chosen[first], known.points)
        new, exact = first[rows < 0], rows[rows >= 0].tolist()
        if new.size:  # perhaps candidates, written to fewer decimals
            rows = same_sites(chosen[new], places, namesakes(table, places)[new], exact)
            for at, row in zip(new[rows >= 0], rows[rows >= 0], strict=True):
                same = (chosen == chosen[at]).all(axis=1, keepdims=True)
                chosen = np.where(same, known.points[row], chosen)
            new = new[rows < 0]
        merged = np.vstack([known.points, chosen[new]])
        if new.size:
            old = known.names if len(known.names) else [f"row {n}" for n in places.row_numbers]
            names = np.concatenate([old, _site_names(table, "existing ")[new]], dtype=object)
            places = replace(places, candidates=merged, candidate_names=names)
        chosen = same_place(chosen, merged)
    fixed = tuple(dict.fromkeys(chosen.tolist()))
    notes.append(f"{table.name} gives {len(fixed):,} existing sites, which stay open and count toward k.")
    return replace(places, fixed=fixed)
