"""Files of sites: candidates, existing sites, and plans made elsewhere."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data import cells, roles
from fairviz.data.choices import Reading
from fairviz.data.coordinates import named_pair, propose_columns, read_coordinates
from fairviz.data.datasets import Places
from fairviz.data.readers import read_table
from fairviz.data.sieve import Sieve
from fairviz.data.source import Source
from fairviz.data.table import Table
from fairviz.errors import InputError

MEASURES = ("x", "y", "latitude", "longitude", "weight")


@dataclass(frozen=True, eq=False)
class Sites:
    points: np.ndarray | None
    names: np.ndarray


def name_column(table: Table) -> str:
    """The column that best names each row for people to read, or ""."""
    named = [name for name in roles.named(table, "name", "text") if table.profile(name).words < 12]
    varied = [name for name in named if 2 * table.profile(name).distinct > table.sample.num_rows]
    return min(
        varied,
        key=lambda name: (roles.words(name) != "name", not roles.words(name).endswith("name")),
        default="",
    )


def names_of(table: Table, column: str, prefix: str = "") -> np.ndarray:
    names = table.texts(column).copy() if column else np.full(table.n, "", object)
    for i in np.flatnonzero(names == ""):
        names[i] = f"{prefix}row {table.row_numbers[i]}"
    return names


def key_columns(table: Table) -> list[str]:
    """The columns that could name rows."""
    measures = [name for role in MEASURES for name in roles.named(table, role, "number")]
    plain = [name for name in table.columns if table.profile(name).kind in ("text", "number")]
    plain = [name for name in plain if name not in measures or roles.sounds_like(name, "id")]
    return [
        name for name in plain if not cells.is_typed_number(table.data[name]) or table.profile(name).whole
    ][:64]


def best_key(table: Table, keys: np.ndarray) -> tuple[str, int]:
    """The column that holds the most of these names, and how many it holds."""
    wanted = pc.utf8_lower(pa.array(keys, pa.large_string()))
    held = {
        name: pc.utf8_lower(cells.texts(table.data[name])).cast(wanted.type) for name in key_columns(table)
    }
    counts = {
        name: pc.sum(pc.is_in(pc.unique(each), wanted), min_count=0).as_py() for name, each in held.items()
    }

    def merit(name: str) -> tuple[int, bool, bool]:
        return counts[name], roles.sounds_like(name, "name"), roles.sounds_like(name, "id")

    best = max(counts, key=merit, default="")
    return best, counts.get(best, 0)


def locate(keys: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The position of each name in `among`, or -1. An exact spelling wins over one in another letter case."""
    codes, distinct = pd.factorize(keys)
    exact = {name: i for i, name in reversed(list(enumerate(among)))}
    found = np.array([exact.get(name, -1) for name in distinct], int)
    if (found < 0).any():
        loose = {cells.key(name): i for name, i in exact.items()}
        found[found < 0] = [loose.get(cells.key(name), -1) for name in distinct[found < 0]]
    return found[codes]


def site_coordinates(sieve: Sieve, places: Places) -> np.ndarray | None:
    """A file's coordinates, in the points' own space; None if it has none there."""
    table, columns, geographic = sieve.table, places.columns, places.geographic
    own, metric = propose_columns(table)
    same = tuple(filter(None, map(table.lookup, columns)))
    if columns and len(same) == len(columns) and (table.has_header or not geographic):
        own = same
    elif len(columns) == 2 and (plane := named_pair(table, "x", "y")) and set(plane) <= set(own):
        own = plane[::-1] if geographic else plane
    elif own == ("latitude", "longitude") and not geographic and table.name.lower().endswith("json"):
        own = own[::-1]  # GeoJSON of a plane holds x, then y
    elif not own or (table.has_header and (metric == "haversine") != geographic):
        return None
    elif table.has_header and not geographic and len(own) > 1 and not roles.sounds_like(own[0], "x"):
        return None  # other names could be other quantities, or the same in another order
    points, _ = read_coordinates(sieve, own, geographic, places.points)
    return points if points.shape[1] == len(columns) else None


def no_coordinates(table: Table, columns: tuple[str, ...]) -> InputError:
    return InputError(
        f"{table.name} needs the same coordinates as the points: {cells.quoted(columns)}. "
        f"Its columns are {cells.quoted(table.columns, 12)}."
    )


def match_sites(table: Table, places: Places) -> np.ndarray:
    """Which of the known sites each row of a file means: by name, or else by exact coordinates."""
    known = known_sites(places)
    column, count = best_key(table, known.names)
    if table.n == count or (count and table.profile(column).kind == "text") or known.points is None:
        keys = table.texts(column or table.columns[0])
        found = locate(keys, known.names)
        namesakes = pd.Index(known.names).duplicated(keep=False)
        if (unclear := keys[(found >= 0) & namesakes[found]]).size:
            raise InputError(
                f"{table.name} names {cells.quoted(unclear)}, but several candidates have that name. "
                "Give the site's coordinates, or give each candidate a name of its own."
            )
    else:
        sieve = Sieve(table)
        points = site_coordinates(sieve, places)
        keys = names_of(table, column or name_column(table))
        found = locate(keys, known.names) if points is None else same_place(points, known.points)
    if (found < 0).any():
        raise InputError(
            f"{table.name} names sites that are not among the candidates: {cells.quoted(keys[found < 0])}. "
            f"The candidates are {cells.quoted(known.names)}."
        )
    return found


def read_sites(source: Source, known: Sites, reading: Reading) -> Table:
    """A file of sites, where a bare list of names has no header to lose its first name to."""
    with suppress(InputError):
        bare = read_table(source, replace(reading, header_row=0))
        if len(bare.columns) == 1 and locate(bare.texts(bare.columns[0])[:1], known.names)[0] >= 0:
            return bare
    table = read_table(source, reading)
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
    known, sieve = known_sites(places), Sieve(table)
    points = None if places.costs is not None else site_coordinates(sieve, places)
    sieve.insist()
    if points is not None:
        return points
    if places.costs is None and not best_key(table, known.names)[1]:
        raise no_coordinates(table, places.columns)
    found = match_sites(table, places)
    return found if places.costs is not None or known.points is None else known.points[found]


def read_plan(source: Source, places: Places) -> np.ndarray:
    """A plan made elsewhere: its centers' coordinates, or their columns in `places.costs` if it has any."""
    return sites_meant(read_sites(source, known_sites(places), Reading()), places)
