"""The command-line words that load a labelled table again."""

from dataclasses import replace

from fairviz.data.arguments import file_and_reading, option, runs
from fairviz.data.files.source import Source
from fairviz.data.labelled.choices import LabelledChoices
from fairviz.data.labelled.features.vectors import Vectors
from fairviz.data.labelled.proposal import propose_labelled
from fairviz.data.name_lists import join_names
from fairviz.data.tables.table import Table


def labelled_arguments(
    table: Table, chosen: LabelledChoices, source: Source | None, vectors: Vectors | None
) -> tuple[str, ...]:
    def proposed(field: str) -> object:
        return getattr(propose_labelled(table, replace(chosen, **{field: None}), vectors), field)  # type: ignore[arg-type]

    attributes = chosen.attributes or ()
    words = [
        *file_and_reading(table, chosen),
        *option("label", chosen.label),
        *option("positive", chosen.positive),
    ]
    words += option("attributes", join_names(each.column for each in attributes))
    for each in attributes:
        if each.cuts is not None:
            cuts = ",".join(str(cut).removesuffix(".0") for cut in each.cuts)
            words += option("cuts", f"{each.column}{'>=' if each.cut_above else '='}{cuts}")
        if each.keep:
            words += option("keep", f"{each.column}={join_names(each.keep)}")
        if each.pool_below:
            words += option("pool", f"{each.column}={each.pool_below}")
    if source:
        words += option("vectors", source.name) + option("array", chosen.array)
    elif chosen.text:
        words += option("text", chosen.text) + option("text-model", chosen.text_model)
    elif chosen.features:
        words += option("features", runs(table, chosen.features))
        words += [] if proposed("scale") == chosen.scale else ["--scale" if chosen.scale else "--no-scale"]
    for field in ("prediction", "split", "id", "person"):
        if getattr(chosen, field) or proposed(field) != "":
            words += option(field, getattr(chosen, field))
    words += [] if chosen.flip is None else ["--flip" if chosen.flip else "--no-flip"]
    words += option("predicted-positive", join_names(chosen.predicted_positive) or None)
    for field in ("scores", "skip_unclear", "allow_constant"):
        words += [f"--{field.replace('_', '-')}"] if getattr(chosen, field) else []
    words += option("missing", join_names(chosen.missing) or None)
    return (*words, *option("split-seed", chosen.split_seed or None))
