"""A proposed role for each column of a labelled table."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from fairviz.data import limits
from fairviz.data.labelled import target
from fairviz.data.labelled.choices import Attribute, LabelledChoices
from fairviz.data.labelled.features.copies import copied
from fairviz.data.labelled.features.feature_columns import why_unusable
from fairviz.data.labelled.features.vectors import Vectors, matching_column
from fairviz.data.labelled.prediction_columns import find_outputs, is_pipeline_label, propose_prediction
from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.column_hints import sounds_like, words_of
from fairviz.data.tables.table import WIDE, Table
from fairviz.data.tables.vector_cells import vector_column
from fairviz.errors import InputError, Question


def propose_labelled(
    table: Table, choices: LabelledChoices | None = None, vectors: Vectors | None = None
) -> LabelledChoices:
    """Fill in every choice left as None, and spell the others as the table does.

    Only `positive`, `prediction` and `features` may stay None, when the file does not show which it is.
    """
    given = choices or LabelledChoices()
    named = [given.label, given.prediction, given.split, given.id, given.person, given.text]
    taken = {table.find(name) for name in named if name}
    taken.update(table.find(each.column) for each in given.attributes or ())
    asked = table.find_all(given.features or ())
    taken.update(asked)

    def pick(name: str | None, options: Iterable[str]) -> str:
        if name is not None:
            return name and table.find(name)
        found = next((each for each in options if each and each not in taken), "")
        taken.add(found)
        return found

    split = pick(given.split, (name for name in table.columns if column_hints.is_split(table, name)))
    matching = matching_column(table, vectors) if vectors else ""
    id_column = pick(given.id, [matching, column_hints.id_column(table)])
    repeated = (name for name in column_hints.named(table, "person") if table.count_distinct(name) < table.n)
    person = pick(given.person, repeated)
    label = pick(given.label, _labels(table))
    if given.label is None:
        table.refuse_twins(label)
    positive, outcome = _positive(table, label, given) if label else None, None
    with suppress(InputError):  # loading will say what is wrong
        outcome = target.outcome_of(table, label, positive, given.missing) if label else None
    prediction = given.prediction and table.find(given.prediction)
    attributes = given.attributes
    if attributes is None:
        attributes = _attributes(table, {*taken, *find_outputs(table, taken, asked, label, outcome).columns})
    attributes = tuple({table.find(each.column): _spelt(table, each) for each in attributes}.values())
    taken.update(each.column for each in attributes)
    outputs = find_outputs(table, taken, asked, label, outcome)
    taken.update(outputs.sure + outputs.likely if prediction == "" else outputs.columns)
    if prediction is None:
        prediction = propose_prediction(table, outputs, outcome)
    text = pick(given.text, _texts(table) if given.text_model and not asked and not vectors else ())
    features: tuple[str, ...] | None = asked
    if given.features is None and not text and not vectors:
        features = _features(table, taken, label, [each.column for each in attributes])
    return replace(
        given,
        sheet=table.sheet if len(table.sheets) > 1 else None,
        label=label,
        positive=positive,
        attributes=attributes,
        features=features,
        scale=not _are_vectors(table, features) if given.scale is None and features else given.scale,
        text=text,
        text_model=given.text_model if text else None,
        prediction=prediction,
        split=split,
        id=id_column,
        person=person,
    )


def text_column(table: Table) -> str:
    """The column most worth embedding, or ""."""
    return next(iter(_texts(table)), "")


def _spelt(table: Table, attribute: Attribute) -> Attribute:
    cuts = attribute.cuts and tuple(sorted(set(map(float, attribute.cuts))))
    return replace(attribute, column=table.find(attribute.column), cuts=cuts)


def _texts(table: Table) -> list[str]:
    long = [name for name in table.columns if table.profile(name).words >= 2.5]
    return sorted(long, key=lambda name: -table.profile(name).words * table.profile(name).distinct)


def _labels(table: Table) -> list[str]:
    def classes(name: str) -> int:
        return table.profile(name).distinct

    named = column_hints.named(table, "label") + column_hints.named(table, "likely label")
    named = [name for name in named if classes(name) <= 50]
    named += [name for name in column_hints.named(table, "label", "number") if name not in named]  # to be cut
    named.sort(key=lambda name: is_pipeline_label(table, name))
    other = [name for name in reversed(table.columns) if 2 <= classes(name) <= 50]
    other.sort(key=lambda name: (sounds_like(name, "attribute"), classes(name) > 2))
    return [name for name in named + other if not sounds_like(name, "prediction")]


def _positive(table: Table, label: str, given: LabelledChoices) -> str | None:
    if table.count_distinct(label) > limits.CLASSES or target.is_measured(table, label):
        return given.positive
    values = target.classes(table, label, given.missing)
    if given.positive is None:
        return target.evident_positive(values)
    wanted = cells.key(given.positive)
    same = [each for each in values.categories if cells.key(each) == wanted]
    for synonyms in (target.YES, target.NO):
        if wanted in synonyms and target.evident_positive(values):
            same += [each for each in values.categories if cells.key(each) in synonyms]
    return same[0] if same else given.positive


def _attributes(table: Table, taken: set[str]) -> tuple[Attribute, ...]:
    """One column for each protected word, and only as many as leave readable groups."""
    by_word: dict[str, str] = {}
    for name in sorted(column_hints.named(table, "attribute"), key=lambda x: table.profile(x).kind != "text"):
        word = next(word for word in words_of(name).split() if sounds_like(word, "attribute"))
        if name not in taken and table.profile(name).distinct > 1:
            by_word.setdefault(word, name)

    def values(name: str) -> int:
        profile = table.profile(name)
        return 3 if profile.kind == "number" and profile.distinct > 10 else profile.distinct

    names = sorted(by_word.values(), key=values)
    if not names:
        free = column_hints.free_columns(table, [name for name in table.columns if name not in taken])
        names = [name for name in free if 2 <= table.profile(name).distinct <= 6][:2]
    groups = np.cumprod([values(name) + 1 for name in names])
    fit = {name for i, name in enumerate(names) if groups[i] <= (200 if i else limits.ATTRIBUTE_VALUES)}
    return tuple(Attribute(name) for name in table.columns if name in fit)


def _features(table: Table, taken: set[str], label: str, protected: list[str]) -> tuple[str, ...] | None:
    free = column_hints.free_columns(table, [name for name in table.columns if name not in taken])
    if lists := table.of_kind("list", among=free):
        try:
            return (vector_column(table, lists),)
        except Question:  # loading asks it
            return None
    usable = [
        name for name in free if not why_unusable(table, name) and not copied(table, name, label, protected)
    ]
    if _texts(table) and all(sounds_like(name, "attribute") for name in usable):
        return ()  # a model is meant to read the text, not the demographics left over
    series = column_hints.longest_series(table.of_kind("number", among=usable))
    return tuple(series if len(series) >= 16 else usable)


def _are_vectors(table: Table, features: tuple[str, ...]) -> bool:
    profiles = [table.profile(name) for name in features]
    if any(each.kind != "number" for each in profiles):
        return profiles[0].kind == "list"
    many = len(features) > WIDE or len(column_hints.longest_series(list(features))) == len(features)
    return many and not all(each.whole for each in profiles)
