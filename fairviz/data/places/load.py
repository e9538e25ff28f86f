"""A table of points, perhaps files of sites and costs, and choices -> `Places`."""

from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from fairviz.data.arguments import file_and_reading, flags
from fairviz.data.datasets import Metric, Places, Summary
from fairviz.data.files.readers import read_table
from fairviz.data.files.source import Source, digest_of, identities
from fairviz.data.places import coordinates, sites
from fairviz.data.places.choices import COST_ANSWERS, OPTIONS, PlacesChoices
from fairviz.data.places.costs.cost_sites import with_costs
from fairviz.data.places.costs.load import read_costs
from fairviz.data.places.sheets import reading_for
from fairviz.data.tables import cells, column_hints, keys
from fairviz.data.tables.column_hints import sounds_like
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import Table
from fairviz.errors import InputError
from fairviz.progress import Progress, part, silent


def propose_places(
    table: Table, choices: PlacesChoices | None = None, has_costs: bool = False
) -> PlacesChoices:
    """Fill in the roles left as None. The metric stays None if the file does not show it."""
    given = choices or PlacesChoices()
    for field, options in OPTIONS.items():
        if (value := getattr(given, field)) not in (None, *options):
            raise InputError(f'There is no {field} "{value}". Choose from {cells.quoted(options)}.')
    weight = given.weight and table.find(given.weight)
    if given.columns is None:
        columns = coordinates.map_columns(table)
        if not columns and not (has_costs and table.has_header):
            columns = coordinates.feature_columns(table)
        columns = tuple(name for name in columns if name not in (weight, given.id and table.find(given.id)))
        table.refuse_twins(*columns[:3])
    else:
        columns = table.find_all(given.columns)
    metric = given.metric or coordinates.metric_for(table, columns) or ("euclidean" if has_costs else None)
    if given.columns is None or (metric == "haversine" and not given.metric):
        columns = coordinates.in_order(columns, metric)
    if weight is None:  # among other measurements, "weight" is just one more
        spare = [name for name in column_hints.weight_columns(table) if name not in columns]
        mapped = spare and _on_a_map(table, columns, metric)
        weight = next((name for name in spare if mapped or sounds_like(name, "population")), "")
    id_column = column_hints.id_column(table) if given.id is None else given.id and table.find(given.id)
    return replace(
        given,
        sheet=table.sheet if len(table.sheets) > 1 else None,
        columns=columns,
        metric=metric,
        weight=weight,
        name=keys.name_column(table) if given.name is None else given.name and table.find(given.name),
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
    r"""Read the points that need a center, and perhaps the sites where one may open.

    Parameters
    ----------
    source : Source
        A table with a row for each place.
    choices : PlacesChoices, optional
        The role of each column, under the names that `fairviz cluster --help` explains. By default, proposed.
    candidates, existing : Source, optional
        The sites where a center may open, by default the points themselves, and those that must stay open.
    costs : Source, optional
        Travel costs from the points to the sites, as a matrix or a list of pairs.
    progress : callable, optional
        Called with the share done and a few words on the current step.

    Returns
    -------
    Places
        The `points`, their `weights`, the `candidates`, any `costs`, and a `summary` of the rows left out.

    Raises
    ------
    InputError
        If a file cannot be used, or can be read in several ways. The message says what to mend or choose.

    Examples
    --------
    >>> places = load_places(Source("towns.csv", b"lat,lon,population\n52.5,13.4,300\n48.1,11.6,100\n"))
    >>> places.weights.tolist(), places.unit
    ([300.0, 100.0], 'km')
    """
    table = read_table(source, choices, part(progress, 0, 0.5))
    chosen, row_filter = propose_places(table, choices, bool(costs)), RowFilter(table)
    if chosen.weight and not (choices and choices.weight):
        table.refuse_twins(chosen.weight)
    weights = _weights(row_filter, chosen.weight) if chosen.weight else None
    points, columns = _points(row_filter, chosen, bool(costs))
    geographic = chosen.metric == "haversine" and points is not None
    row_filter.notes += _notes(table, chosen if columns else replace(chosen, columns=()), bool(costs))
    files = {"candidates": candidates, "existing": existing, "costs": costs}
    how = {
        role: reading_for(role, each, source, chosen, row_filter.notes)
        for role, each in files.items()
        if each
    }
    travel = costs and read_costs(costs, how["costs"], row_filter, chosen, part(progress, 0.5, 0.9))
    chosen = replace(chosen, cost_columns=travel.columns if travel else None)
    kept = row_filter.kept()
    if weights is not None and not weights[kept].any():
        raise InputError(f'Every weight in "{chosen.weight}" is 0, so nobody needs a center.')
    naming = chosen.name or (travel and travel.key) or chosen.id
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
        names=keys.names_of(table, naming)[kept] if naming else None,
        rows=row_filter.rows(),
        row_numbers=table.row_numbers[kept],
        ids=table.texts(chosen.id)[kept] if chosen.id else None,
        id_column=chosen.id or None,
        summary=row_filter.summary(),
        arguments=_arguments(table, chosen, files),
    )
    offered = sites.without_totals(read_table(candidates, how["candidates"])) if candidates else None
    if travel:
        places = with_costs(places, travel, offered, row_filter, chosen, points)
    elif offered:
        places = sites.with_candidates(places, offered, row_filter.notes)
    if existing:
        places = sites.with_existing(places, existing, how["existing"], row_filter.notes)
    return replace(places, summary=row_filter.summary())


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


def _arguments(table: Table, chosen: PlacesChoices, files: dict[str, Source | None]) -> tuple[str, ...]:
    """The command-line words that load these places again. What would be proposed anyway is left unsaid."""
    unnamed = replace(chosen, metric=None, weight=None, name=None, id=None)
    proposed = propose_places(table, unnamed, bool(files["costs"]))
    words, columns = file_and_reading(table.name, chosen), chosen.columns or ()
    if chosen.metric == "haversine" and len(columns) == 2:
        words += flags(lat=columns[0], lon=columns[1])
    else:
        words += flags(columns=table.runs(columns))
        words += flags(metric=None if chosen.metric == proposed.metric else chosen.metric)
    words += flags(weight=chosen.weight if chosen.weight or proposed.weight else None)
    words += flags(unit=chosen.unit or None, name=None if chosen.name == proposed.name else chosen.name)
    words += flags(id=None if chosen.id == proposed.id else chosen.id)
    words += flags(**{role: source.name for role, source in files.items() if source})
    answers = {field: getattr(chosen, field) for field in ("pair_order", "cost_columns", *COST_ANSWERS)}
    return (*words, *flags(**answers))


def _on_a_map(table: Table, columns: tuple[str, ...], metric: str | None) -> bool:
    if metric != "euclidean" or not columns or sounds_like(columns[0], *coordinates.EAST, *coordinates.NORTH):
        return True
    return columns == coordinates.map_columns(table)


def _points(
    row_filter: RowFilter, chosen: PlacesChoices, has_costs: bool
) -> tuple[np.ndarray | None, tuple[str, ...]]:
    """With costs, coordinates only draw the map, so nobody is left out for lacking them."""
    table = row_filter.table
    if not chosen.columns:
        if not has_costs:
            raise coordinates.no_coordinates(table)
        return None, ()
    if not chosen.metric:
        raise coordinates.which_metric(table, chosen.columns)
    own = RowFilter(table) if has_costs else row_filter
    read = coordinates.read_coordinates(
        own, chosen.columns, chosen.metric == "haversine", None, chosen.pair_order
    )
    if (lost := np.flatnonzero(row_filter.used & ~own.used)).size:
        row, reason = table.row_numbers[lost[0]], own.reasons[lost[0]]
        row_filter.note(f"There is no map, as not every point can be placed. Row {row}: {reason}.")
        return None, ()
    row_filter.notes += own.notes
    return read


def _weights(row_filter: RowFilter, column: str) -> np.ndarray:
    weights = row_filter.numbers(column)
    if (negative := np.flatnonzero((weights < 0) & row_filter.used)).size:
        raise InputError(
            f'{row_filter.table.where(negative[0])}: the weight "{column}" is '
            f"negative ({weights[negative[0]]:g}). Give 0 or more, or empty the cell to leave the row out."
        )
    return weights


def _notes(table: Table, chosen: PlacesChoices, has_costs: bool) -> list[str]:
    notes, columns = [], chosen.columns or ()
    if columns:
        measure = {"haversine": "along the Earth's surface", "euclidean": "in straight lines"}
        distances = f"give distances {measure.get(chosen.metric or '', 'along a grid')}"
        use = "only draw the map" if has_costs else distances
        notes.append(f"The coordinates in {cells.quoted(columns, 12)} {use}.")
    if chosen.metric != "haversine" and not has_costs and any(sounds_like(x, "latitude") for x in columns):
        notes.append("Degrees are used as plain numbers. For true distances, choose latitude and longitude.")
    if chosen.metric == "haversine" and len(columns) == 2 and sounds_like(columns[1], "x"):
        notes.append(
            f'"{columns[0]}" is taken as latitude and "{columns[1]}" as longitude. If they are no degrees, '
            "choose straight lines as the distance."
        )
    used = {*columns, chosen.weight, chosen.id}
    rest = [name for name in table.of_kind("number") if name not in used]
    if rest and not _on_a_map(table, columns, chosen.metric):
        notes.append(f"These numeric columns are not used: {cells.quoted(rest)}.")
    spare = [name for name in column_hints.weight_columns(table) if name not in used]
    if chosen.weight:
        instead = f" {cells.quoted(spare, 3)} could serve instead." if spare else ""
        notes.append(f'Each row counts as much as its "{chosen.weight}".{instead}')
    elif spare:
        notes.append(f'Each row counts once. "{spare[0]}" could serve as a weight.')
    return notes
