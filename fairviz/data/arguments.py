"""The command-line words that load a dataset again. `fairviz.cli.inputs` reads them back."""

from dataclasses import replace
from itertools import groupby

from fairviz.data.choices import LabelledChoices, PlacesChoices, Reading
from fairviz.data.labelled_roles import propose_labelled
from fairviz.data.source import Source
from fairviz.data.table import Table
from fairviz.data.vectors import Vectors
from fairviz.data.words import join_names


def labelled_arguments(
    table: Table, chosen: LabelledChoices, source: Source | None, vectors: Vectors | None
) -> tuple[str, ...]:
    def proposed(field: str) -> object:
        return getattr(propose_labelled(table, replace(chosen, **{field: None}), vectors), field)  # type: ignore[arg-type]

    attributes = chosen.attributes or ()
    words = [
        *_file_and_reading(table, chosen),
        *_option("label", chosen.label),
        *_option("positive", chosen.positive),
    ]
    words += _option("attributes", join_names(each.column for each in attributes))
    for each in attributes:
        if each.cuts is not None:
            words += _option(
                "cuts", f"{each.column}={','.join(str(cut).removesuffix('.0') for cut in each.cuts)}"
            )
        if each.keep:
            words += _option("keep", f"{each.column}={join_names(each.keep)}")
        if each.pool_below:
            words += _option("pool", f"{each.column}={each.pool_below}")
    if source:
        words += _option("vectors", source.name) + _option("array", chosen.array)
    elif chosen.text:
        words += _option("text", chosen.text) + _option("text-model", chosen.text_model)
    elif chosen.features:
        words += _option("features", _runs(table, chosen.features))
        words += [] if proposed("scale") == chosen.scale else ["--scale" if chosen.scale else "--no-scale"]
    for field in ("prediction", "split", "id", "person"):
        if getattr(chosen, field) or proposed(field):
            words += _option(field, getattr(chosen, field))
    words += _option("missing", join_names(chosen.missing) or None)
    return (*words, *_option("split-seed", chosen.split_seed or None))


def places_arguments(
    table: Table, chosen: PlacesChoices, proposed: PlacesChoices, files: dict[str, Source | None]
) -> tuple[str, ...]:
    """`proposed` is what the choices would be with only the coordinates named."""
    words, columns = _file_and_reading(table, chosen), chosen.columns or ()
    if chosen.metric == "haversine" and len(columns) == 2:
        words += _option("lat", columns[0]) + _option("lon", columns[1])
    else:
        words += _option("columns", _runs(table, columns))
        words += _option("metric", None if chosen.metric == proposed.metric else chosen.metric)
    words += _option("weight", chosen.weight or None) + _option("unit", chosen.unit or None)
    for field in ("name", "id"):
        if getattr(chosen, field) != getattr(proposed, field):
            words += _option(field, getattr(chosen, field))
    for role, source in files.items():
        words += _option(role, source.name if source else None)
    if chosen.cost_columns is not None:
        words += _option("cost-columns", join_names(chosen.cost_columns))
    return tuple(words)


def _file_and_reading(table: Table, reading: Reading) -> list[str]:
    return [
        f"./{table.name}" if table.name.startswith("-") else table.name,
        *_option("sheet", reading.sheet),
        *_option("header-row", reading.header_row),
        *_option("decimal", reading.decimal),
    ]


def _option(flag: str, value: object) -> list[str]:
    if value is None:
        return []
    return [f"--{flag}={value}"] if str(value)[:1] in ("", "-") else [f"--{flag}", str(value)]


def _runs(table: Table, columns: tuple[str, ...]) -> str:
    """Names, with a long run of neighbours written as FIRST..LAST."""
    place = {name: i for i, name in enumerate(table.columns)}
    names = []
    for _, pairs in groupby(enumerate(columns), lambda pair: place[pair[1]] - pair[0]):
        run = [name for _, name in pairs]
        short = f"{run[0]}..{run[-1]}"
        names += [short] if len(run) > 8 and short.count(".") == 2 and short not in place else run
    return join_names(names)
