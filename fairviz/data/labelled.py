"""A table, perhaps a file of vectors, and choices -> `Labelled`."""

from dataclasses import replace

import numpy as np

from fairviz.data import attributes, cells, features, labels, splits
from fairviz.data.copies import copied
from fairviz.data.datasets import Labelled
from fairviz.data.encoding import build_matrix, rows_of
from fairviz.data.labelled_arguments import labelled_arguments
from fairviz.data.labelled_choices import LabelledChoices
from fairviz.data.labelled_roles import propose_labelled, text_column
from fairviz.data.readers import read_table
from fairviz.data.recipe import Encoding, Feature, Kind
from fairviz.data.sieve import Sieve
from fairviz.data.source import Source, digest_of, identities
from fairviz.data.table import Table
from fairviz.data.vectors import read_vectors
from fairviz.errors import InputError
from fairviz.progress import Progress, part, silent


def load_labelled(
    source: Source,
    choices: LabelledChoices | None = None,
    vectors: Source | None = None,
    progress: Progress = silent,
) -> Labelled:
    """Load with these choices, and with the proposed ones where they are None."""
    given = choices or LabelledChoices()
    table = read_table(source, given, part(progress, 0, 0.4))
    found = None
    if vectors:
        found = read_vectors(vectors, given.array, given.id or "", given.decimal, part(progress, 0.4, 0.5))
    chosen = propose_labelled(table, given, found)
    label, positive, missing = chosen.label or "", chosen.positive or "", chosen.missing
    kind = _check_roles(table, chosen, vectors is not None)
    columns = (chosen.text,) if chosen.text else chosen.features or ()

    # First every step that can leave a row out, so that the split and all that is fitted see the final rows.
    sieve = Sieve(table)
    y = labels.read_label(sieve, label, positive, missing)
    labels.check_classes(y[sieve.kept()], label, positive, f"of {table.name}")
    scores, hard = None, False
    if chosen.prediction:
        scores, hard = labels.read_predictions(sieve, chosen.prediction, label, positive, missing)
    parts = splits.read_parts(sieve, chosen.split or "")
    numeric = [each.column for each in chosen.attributes or () if attributes.is_binned(table, each)]
    for column in numeric + [
        name for name in columns if kind == "table" and features.is_numeric(table, name)
    ]:
        sieve.numbers(column, missing, gaps=True)
    encoding = Encoding(
        kind, 0, (), tuple(map(Feature, columns)), chosen.text_model, chosen.id or None, missing
    )
    X = None
    if kind not in ("none", "table"):
        X = build_matrix(sieve, encoding, found, chosen.id or "", part(progress, 0.5, 0.95))
    kept = sieve.kept()
    labels.check_classes(y[kept], label, positive, f"that can be used in {table.name}")

    ids = table.texts(chosen.id)[kept] if chosen.id else None
    people = splits.people_codes(table.texts(chosen.person)[kept]) if chosen.person else np.arange(len(kept))
    parts, split_notes = splits.complete(parts[kept], y[kept], people, chosen.split_seed)
    train, dev, test = (np.flatnonzero(parts == i) for i in range(3))
    if kind != "none":
        sieve.notes += split_notes
        for name, rows in zip(splits.PARTS, (train, dev, test), strict=True):
            labels.check_classes(y[kept[rows]], label, positive, f"of the {len(rows):,} in the {name} split")

    fit_on = kept if kind == "none" else kept[train]
    groupings = tuple(
        attributes.fit_grouping(sieve, each, fit_on, missing) for each in chosen.attributes or ()
    )
    Z = attributes.attribute_frame(
        {g.column: attributes.apply_grouping(sieve, g, missing) for g in groupings}, kept
    )
    attributes.check_groups(Z)
    if kind == "table":
        fitted = tuple(features.fit_feature(sieve, column, fit_on, missing) for column in columns)
        encoding = replace(encoding, features=fitted)
        X = build_matrix(sieve, encoding, None, "", part(progress, 0.5, 0.95))
        if len(sieve.kept()) < len(kept) or not X.shape[1]:
            raise InputError(
                f"The features of {table.name} cannot be scaled: some values are absurdly far out."
            )
    width = 0 if X is None else X.shape[1]
    names = features.feature_names(encoding.features)
    sieve.notes += _notes(table, chosen, kind, width)
    sieve.notes += [
        f'"{name}" is missing in {count:,} rows. They count in every group that does not name it.'
        for name, count in Z.isna().sum().items()
        if count
    ]
    return Labelled(
        name=table.name,
        digest=digest_of(identities(source, vectors), chosen.to_dict()),
        about=f'{len(kept):,} rows of {table.name}; in {y[kept].mean():.0%}, "{label}" is "{positive}".',
        X=None if X is None else rows_of(X, kept),
        feature_names=names if kind in ("table", "columns") else tuple(f"dim_{i}" for i in range(width)),
        y=y[kept],
        label=label,
        positive=positive,
        Z=Z,
        train=train,
        dev=dev,
        test=test,
        encoding=replace(encoding, dimensions=width, attributes=groupings),
        scores=None if scores is None else scores[kept],
        hard_predictions=hard,
        people=people if len(np.unique(people)) < len(kept) else None,
        rows=sieve.rows(without=columns if kind == "columns" else ()),
        row_numbers=table.row_numbers[kept],
        ids=ids,
        id_column=chosen.id or None,
        summary=sieve.summary(),
        arguments=labelled_arguments(table, chosen, vectors, found),
    )


def _check_roles(table: Table, chosen: LabelledChoices, has_vectors: bool) -> Kind:
    """Refuse choices that cannot work, before any long step. Says where X comes from."""
    columns = chosen.features or ()
    if not chosen.label:
        raise InputError(f"Choose the label from {cells.quoted(table.columns, 20)} (--label).")
    values = labels.classes(table, chosen.label, chosen.missing).categories
    if chosen.positive is not None and chosen.positive not in values:
        raise InputError(
            f'No row has "{chosen.positive}" in "{chosen.label}", so there are no positives. '
            f"Its values are {cells.quoted(values, 10)}."
        )
    if chosen.positive is None:
        if len(values) < 2:
            held = f"only {cells.quoted(values)}" if len(values) else "nothing"
            raise InputError(
                f'The label "{chosen.label}" holds {held}. It needs two classes, with some positives.'
            )
        raise InputError(
            f'Say which value of "{chosen.label}" is positive (--positive): {cells.quoted(values, 10)}.'
        )
    if chosen.label in (*columns, chosen.text, *(each.column for each in chosen.attributes or ())):
        raise InputError(f'"{chosen.label}" is the label, so it cannot also be a feature or an attribute.')
    attributes.check_attributes(table, chosen.attributes or ())
    if has_vectors + bool(chosen.text) + bool(columns) > 1:
        raise InputError("Choose one source of features: a file of vectors, columns, or text.")
    if has_vectors:
        return "file"
    if chosen.text:
        if not chosen.text_model:
            raise InputError(
                f'Name a sentence-transformers model to embed "{chosen.text}" with (--text-model).'
            )
        return "text"
    if not columns:
        if chosen.prediction:
            return "none"
        text = (
            f', embed the text in "{text_column(table)}" (--text, --text-model)' if text_column(table) else ""
        )
        raise InputError(
            f"{table.name} gives a model nothing to learn from. Choose feature columns (--features){text}, "
            "add a file of vectors (--vectors), or choose a column of predictions to audit (--prediction)."
        )
    if len(columns) == 1 and table.profile(columns[0]).kind == "list":
        return "lists"
    for column in columns:
        if reason := features.why_unusable(table, column):
            raise InputError(f'The feature "{column}" {reason}.')
        if not chosen.scale and table.profile(column).kind != "number":
            raise InputError(
                f'The feature "{column}" is not numeric, so the features must be scaled (--scale).'
            )
    return "table" if chosen.scale else "columns"


def _notes(table: Table, chosen: LabelledChoices, kind: Kind, width: int) -> list[str]:
    """Say what the model will and will not see."""
    columns, protected = chosen.features or (), [each.column for each in chosen.attributes or ()]
    notes = [f'The split comes from "{chosen.split}".'] if chosen.split else []
    if kind == "none":
        return [*notes, f'The predictions come from "{chosen.prediction}".']
    if kind == "text":
        notes.append(
            f'The features are {width:,} dimensions of "{chosen.text}", embedded by {chosen.text_model}.'
        )
    elif columns:
        how = "encoded and scaled on the training rows" if kind == "table" else "in their own units"
        notes.append(f"The features are {cells.quoted(columns, 12 if kind == 'table' else 2)}, {how}.")
    seen = [name for name in protected if name in columns]
    notes.append(
        f"These protected attributes are among the features: {cells.quoted(seen, 8)}."
        if seen
        else "The protected attributes are not among the features."
    )
    used = {
        *columns,
        *protected,
        chosen.label,
        chosen.text,
        chosen.prediction,
        chosen.split,
        chosen.id,
        chosen.person,
    }
    if spare := [name for name in table.columns if name not in used]:
        notes.append(f"Not used: {cells.quoted(spare, 12)}.")
    for name in (*spare, *columns) if kind == "table" else ():
        if name not in protected and (original := copied(table, name, chosen.label or "", protected)):
            fate = "yet it is a feature" if name in columns else "so it is no feature unless you choose it"
            notes.append(f'"{name}" says much the same as "{original}", {fate}.')
    return notes
