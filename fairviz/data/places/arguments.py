"""The command-line words that load places again."""

import shlex
from typing import Any

from fairviz.data.arguments import file_and_reading, option, runs
from fairviz.data.files.source import Source
from fairviz.data.name_lists import join_names
from fairviz.data.places.choices import COST_ANSWERS, PlacesChoices
from fairviz.data.tables.table import Table
from fairviz.errors import Answer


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
    words += option("weight", chosen.weight if chosen.weight or proposed.weight else None)
    words += option("unit", chosen.unit or None)
    for field in ("name", "id"):
        if getattr(chosen, field) != getattr(proposed, field):
            words += option(field, getattr(chosen, field))
    for role, source in files.items():
        words += option(role, source.name if source else None)
    for field in ("pair_order", "cost_columns", *COST_ANSWERS):
        words += _flag(field, getattr(chosen, field))
    return tuple(words)


def answer(words: str, **choices: Any) -> Answer:
    """An answer that makes these choices, with the flags that make them too."""
    flags = [word for field, value in choices.items() for word in _flag(field, value)]
    if choices.get("metric") == "haversine" and len(pair := choices.get("columns", ())) == 2:
        flags = option("lat", pair[0]) + option("lon", pair[1])
    return Answer(words, shlex.join(flags), choices)


def _flag(field: str, value: str | tuple[str, ...] | None) -> list[str]:
    return option(field.replace("_", "-"), join_names(value) if isinstance(value, tuple) else value)
