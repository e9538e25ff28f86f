"""The command-line words that load places again."""

from fairviz.data.arguments import file_and_reading, option, runs
from fairviz.data.places_choices import PlacesChoices
from fairviz.data.source import Source
from fairviz.data.table import Table
from fairviz.data.words import join_names


def places_arguments(
    table: Table, chosen: PlacesChoices, proposed: PlacesChoices, files: dict[str, Source | None]
) -> tuple[str, ...]:
    """`proposed` is what the choices would be with only the coordinates named."""
    words, columns = file_and_reading(table, chosen), chosen.columns or ()
    if chosen.metric == "haversine" and len(columns) == 2:
        words += option("lat", columns[0]) + option("lon", columns[1])
    else:
        words += option("columns", runs(table, columns))
        words += option("metric", None if chosen.metric == proposed.metric else chosen.metric)
    words += option("weight", chosen.weight or None) + option("unit", chosen.unit or None)
    for field in ("name", "id"):
        if getattr(chosen, field) != getattr(proposed, field):
            words += option(field, getattr(chosen, field))
    for role, source in files.items():
        words += option(role, source.name if source else None)
    if chosen.cost_columns is not None:
        words += option("cost-columns", join_names(chosen.cost_columns))
    return tuple(words)
