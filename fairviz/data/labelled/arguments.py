"""The command-line words that load a labelled table again."""

from dataclasses import replace

from fairviz.data.arguments import file_and_reading, flags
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
    words = file_and_reading(table.name, chosen) + flags(label=chosen.label, positive=chosen.positive)
    words += flags(attributes=tuple(each.column for each in attributes))
    for each in attributes:
        if each.cuts is not None:
            cuts = ",".join(str(cut).removesuffix(".0") for cut in each.cuts)
            words += flags(cuts=f"{each.column}{'>=' if each.cut_above else '='}{cuts}")
        if each.keep:
            words += flags(keep=f"{each.column}={join_names(each.keep)}")
        if each.pool_below:
            words += flags(pool=f"{each.column}={each.pool_below}")
    if source:
        words += flags(vectors=source.name, array=chosen.array)
    elif chosen.text:
        words += flags(text=chosen.text, text_model=chosen.text_model)
    elif chosen.features:
        scale = None if proposed("scale") == chosen.scale else chosen.scale
        words += flags(features=table.runs(chosen.features), scale=scale)
    for field in ("prediction", "split", "id", "person"):
        if getattr(chosen, field) or proposed(field) != "":
            words += flags(**{field: getattr(chosen, field)})
    rest = ("predicted_positive", "scores", "skip_unclear", "allow_constant", "missing", "split_seed")
    return (*words, *flags(flip=chosen.flip, **{field: getattr(chosen, field) or None for field in rest}))
