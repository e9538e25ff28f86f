"""A table of points, perhaps files of sites and costs, and choices -> `Places`."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from fairviz.data import cells, roles, sites
from fairviz.data.choices import Reading
from fairviz.data.coordinates import in_order, metric_for, propose_columns, read_coordinates
from fairviz.data.costs import Costs, read_costs
from fairviz.data.datasets import Metric, Places, Summary
from fairviz.data.places_arguments import places_arguments
from fairviz.data.places_choices import METRICS, PlacesChoices
from fairviz.data.readers import read_table
from fairviz.data.sheets import reading_for
from fairviz.data.sieve import Sieve
from fairviz.data.source import Source, digest_of, identities
from fairviz.data.table import Table
from fairviz.errors import InputError
from fairviz.progress import Progress, part, silent


def propose_places(table: Table, choices: PlacesChoices | None = None) -> PlacesChoices:
    """Fill in every choice left as None. A weight is proposed only along with the coordinates."""
    given = choices or PlacesChoices()
    weight = given.weight and table.find(given.weight)
    if given.columns is None:
        columns, metric = propose_columns(table)
        on_a_map = metric == "haversine" or not columns or roles.sounds_like(columns[0], "x")
        if weight is None and on_a_map:  # among other measurements, "weight" is just one more
            weight = next((name for name in roles.weight_columns(table) if name not in columns), "")
        columns = tuple(name for name in columns if name not in (weight, given.id and table.find(given.id)))
        columns = in_order(columns, given.metric) if given.metric else columns
    else:
        columns = table.find_all(given.columns)
        metric = metric_for(table, columns)
    if given.metric not in (None, *METRICS):
        raise InputError(f'There is no metric "{given.metric}". Choose from {cells.quoted(METRICS)}.')
    id_column = roles.id_column(table) if given.id is None else given.id and table.find(given.id)
    return replace(
        given,
        sheet=table.sheet if len(table.sheets) > 1 else None,
        columns=columns,
        metric=given.metric or metric,
        weight=weight or "",
        name=sites.name_column(table) if given.name is None else given.name and table.find(given.name),
        id="" if given.id is None and id_column in columns else id_column,
    )


def load_places(
    source: Source,
    choices: PlacesChoices | None = None,
    candidates: Source | None = None,
    existing: Source | None = None,
    costs: Source | None = None,
    progress: Progress = silent,
) -> Places:
    """Load with these choices, and with the proposed ones where they are None."""
    table = read_table(source, choices, part(progress, 0, 0.5))
    chosen = propose_places(table, choices)
    sieve, geographic = Sieve(table), chosen.metric == "haversine" and bool(chosen.columns)
    if not chosen.columns and not costs:
        raise InputError(
            f"{table.name} has no coordinates. Coordinates are needed: latitude and longitude, x and y, or "
            "POINT (lon lat); addresses must be geocoded first. If some columns do place the rows, choose "
            f"them (--columns, or --lat and --lon) from {cells.quoted(table.columns, 12)}."
        )
    points, columns = None, chosen.columns or ()
    if columns:  # with costs, coordinates only draw the map
        points, columns = read_coordinates(sieve, columns, geographic)
    weights = _weights(sieve, chosen.weight) if chosen.weight else None
    sieve.notes += _notes(table, chosen, costs is not None)
    files = {"candidates": candidates, "existing": existing, "costs": costs}
    how = {role: reading_for(role, each, source, chosen, sieve.notes) for role, each in files.items() if each}
    travel = costs and read_costs(costs, how["costs"], sieve, chosen, part(progress, 0.5, 0.9))
    chosen = replace(chosen, cost_columns=travel.columns if travel else None)
    kept = sieve.kept()
    if weights is not None and not weights[kept].any():
        raise InputError(f'Every weight in "{chosen.weight}" is 0, so nobody needs a center.')
    naming = chosen.name or (travel and travel.key) or chosen.id
    unnamed = replace(chosen, metric=None, name=None, id=None)
    places = Places(
        name=table.name,
        digest=digest_of(identities(source, *files.values()), chosen.to_dict()),
        about=f"{len(kept):,} places from {table.name}"
        + (f', weighted by "{chosen.weight}".' if chosen.weight else "."),
        points=None if points is None else np.ascontiguousarray(points[kept]),
        columns=columns,
        metric="precomputed" if travel else cast(Metric, chosen.metric),
        geographic=geographic,
        unit="km" if geographic and not travel else chosen.unit or (travel.unit if travel else ""),
        weights=None if weights is None else weights[kept],
        weight_column=chosen.weight or None,
        names=sites.names_of(table, naming)[kept] if naming else None,
        rows=sieve.rows(),
        row_numbers=table.row_numbers[kept],
        ids=table.texts(chosen.id)[kept] if chosen.id else None,
        id_column=chosen.id or None,
        summary=sieve.summary(),
        arguments=places_arguments(table, chosen, propose_places(table, unnamed), files),
    )
    offered = read_table(candidates, how["candidates"]) if candidates else None
    if travel:
        places = _with_costs(places, travel, offered, sieve)
    elif offered:
        places = _with_candidates(places, offered, sieve.notes)
    if existing:
        places = _with_existing(places, existing, how["existing"], sieve.notes)
    return replace(places, summary=sieve.summary())


def clicked_places(points: np.ndarray) -> Places:
    """Points placed by hand on a plane."""
    points = np.array(points, float).reshape(-1, 2)
    if not len(points) or not np.isfinite(points).all():
        raise InputError("Place at least one point.")
    return Places(
        name="Your own points",
        digest=digest_of("clicked", points.tolist()),
        about=f"{len(points):,} points placed by hand.",
        points=points,
        columns=("x", "y"),
        metric="euclidean",
        rows=pd.DataFrame(points, columns=["x", "y"]),
        row_numbers=np.arange(1, len(points) + 1),
        summary=Summary(len(points)),
        arguments=(),
    )


def _weights(sieve: Sieve, column: str) -> np.ndarray:
    weights = sieve.numbers(column)
    if (negative := np.flatnonzero((weights < 0) & sieve.used)).size:
        raise InputError(
            f'{sieve.table.name}, row {sieve.table.row_numbers[negative[0]]}: the weight "{column}" is '
            f"negative ({weights[negative[0]]:g}). Give 0 or more, or empty the cell to leave the row out."
        )
    return weights


def _notes(table: Table, chosen: PlacesChoices, has_costs: bool) -> list[str]:
    notes, columns = [], chosen.columns or ()
    if columns:
        measure = {"haversine": "along the Earth's surface", "euclidean": "in straight lines"}
        how = (
            "only draw the map"
            if has_costs
            else f"give distances {measure.get(chosen.metric or '', 'along a grid')}"
        )
        notes.append(f"The coordinates in {cells.quoted(columns, 12)} {how}.")
    if (
        chosen.metric != "haversine"
        and not has_costs
        and any(roles.sounds_like(name, "latitude") for name in columns)
    ):
        notes.append("Degrees are used as plain numbers. For true distances, choose latitude and longitude.")
    if chosen.metric == "haversine" and len(columns) == 2 and roles.sounds_like(columns[1], "x"):
        notes.append(
            f'"{columns[0]}" is taken as latitude and "{columns[1]}" as longitude. If they are no degrees, '
            "choose straight lines as the distance."
        )
    used = {*columns, chosen.weight, chosen.id}
    on_a_map = chosen.metric == "haversine" or not columns or roles.sounds_like(columns[0], "x")
    if not on_a_map and (
        rest := [n for n in table.columns if n not in used and table.profile(n).kind == "number"]
    ):
        notes.append(f"These numeric columns are not used: {cells.quoted(rest)}.")
    spare = [name for name in roles.weight_columns(table) if name not in used]
    if chosen.weight:
        instead = f" {cells.quoted(spare, 3)} could serve instead." if spare else ""
        notes.append(f'Each row counts as much as its "{chosen.weight}".{instead}')
    elif spare:
        notes.append(f'Each row counts once. "{spare[0]}" could serve as a weight.')
    return notes


def _with_candidates(places: Places, table: Table, notes: list[str]) -> Places:
    sieve = Sieve(table)
    points = sites.site_coordinates(sieve, places)
    if points is None:
        raise sites.no_coordinates(table, places.columns)
    kept = sieve.kept()
    notes += [*sieve.notes, f"Centers may open at the {len(kept):,} sites of {table.name}."]
    left_out = sieve.summary().left_out.head(20).itertuples()
    notes += [f"Row {each.row} of {table.name} was left out: {each.reason}." for each in left_out]
    names = sites.names_of(table, sites.name_column(table) or roles.id_column(table), "candidate ")
    return replace(places, candidates=points[kept], candidate_names=names[kept])


def _with_costs(places: Places, travel: Costs, offered: Table | None, sieve: Sieve) -> Places:
    """Sites take their coordinates from the file of candidates, or from the points that they name."""
    matrix, names, points = travel.matrix[sieve.kept()], travel.sites, None
    if offered:
        column, count = sites.best_key(offered, names)
        by_order = not count and offered.n == len(names) and names[0] == "column 1"
        keys = names if by_order else offered.texts(column or offered.columns[0])
        found = sites.locate(keys, names)
        if (found < 0).any():
            raise InputError(
                f"There are no travel costs for {cells.quoted(keys[found < 0])} of {offered.name}. "
                f"The costs name the sites {cells.quoted(names)}."
            )
        own = Sieve(offered)
        points = sites.site_coordinates(own, places) if places.columns else None
        own.insist()
        matrix, names = matrix[:, found], names[found]
    elif travel.key and places.points is not None:
        found = sites.locate(names, sieve.table.texts(travel.key)[sieve.kept()])
        text = sieve.table.profile(travel.key).kind == "text"  # sites 1, 2, 3 need not be points 1, 2, 3
        points = places.points[found] if (found >= 0).all() and (text or len(names) == places.n) else None
    if points is None and places.points is not None:
        sieve.notes.append(
            "The sites have no coordinates, so plans are drawn as a diagram. For a map, add a file of "
            "candidate sites with their names and coordinates."
        )
    if not np.isfinite(matrix).any():
        raise InputError("No point can reach any site: every travel cost is missing.")
    if unreachable := int(np.isinf(matrix).sum()):
        sieve.notes.append(
            f"{unreachable:,} of {matrix.size:,} pairs have no cost, and count as unreachable."
        )
    return replace(places, costs=np.ascontiguousarray(matrix), candidates=points, candidate_names=names)


def _with_existing(places: Places, source: Source, reading: Reading, notes: list[str]) -> Places:
    """Existing sites are found among the candidates, or join them."""
    known = sites.known_sites(places)
    table = sites.read_sites(source, known, reading)
    chosen = sites.sites_meant(table, places)
    if places.costs is None and known.points is not None:
        _, first = np.unique(chosen, axis=0, return_index=True)
        first.sort()
        new = first[sites.same_place(chosen[first], known.points) < 0]
        merged = np.vstack([known.points, chosen[new]])
        if new.size:
            names = sites.names_of(table, sites.name_column(table) or roles.id_column(table), "existing ")
            old = (
                known.names
                if len(known.names)
                else np.array([f"row {n}" for n in places.row_numbers], object)
            )
            places = replace(places, candidates=merged, candidate_names=np.concatenate([old, names[new]]))
        chosen = sites.same_place(chosen, merged)
    fixed = tuple(dict.fromkeys(chosen.tolist()))
    notes.append(f"{table.name} gives {len(fixed):,} existing sites, which stay open and count toward k.")
    return replace(places, fixed=fixed)
