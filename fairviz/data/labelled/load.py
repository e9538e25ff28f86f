"""A table, perhaps a file of vectors, and choices -> `Labelled`."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairviz.data.datasets import Labelled
from fairviz.data.files.readers import read_table
from fairviz.data.files.source import Source, digest_of, identities
from fairviz.data.labelled import attributes, splits, target
from fairviz.data.labelled.arguments import labelled_arguments
from fairviz.data.labelled.choices import LabelledChoices
from fairviz.data.labelled.features import feature_columns
from fairviz.data.labelled.features.copies import copied
from fairviz.data.labelled.features.encoding import Encoding, Feature, Kind
from fairviz.data.labelled.features.matrix import fit_features, read_features, rows_of
from fairviz.data.labelled.features.vectors import read_vectors
from fairviz.data.labelled.prediction_columns import (
    Outputs,
    check_not_confidence,
    find_outputs,
    which_prediction,
)
from fairviz.data.labelled.predictions import read_predictions
from fairviz.data.labelled.proposal import propose_labelled, text_column
from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import Table
from fairviz.data.tables.vector_cells import vector_column
from fairviz.errors import InputError
from fairviz.progress import Progress, part, silent


def load_labelled(
    source: Source,
    choices: LabelledChoices | None = None,
    vectors: Source | None = None,
    progress: Progress = silent,
) -> Labelled:
    r"""Read a table of people or items, to audit predictions or to train a model on.

    Parameters
    ----------
    source : Source
        A table with a row for each person or item.
    choices : LabelledChoices, optional
        The role of each column. What is left as None is proposed from the file.
    vectors : Source, optional
        A file with a vector for each row, matched by ID or by order.
    progress : callable, optional
        Called with the share done and a few words on the current step.

    Returns
    -------
    Labelled
        The features `X`, the label `y`, the attributes `Z`, the split, and a `summary` of the rows left out.

    Raises
    ------
    InputError
        If a file cannot be used, or can be read in several ways. The message says what to mend or choose.

    Examples
    --------
    >>> file = Source("people.csv", b"sex,hired,score\nF,yes,0.9\nF,no,0.4\nM,yes,0.7\nM,no,0.2\n")
    >>> load_labelled(file, LabelledChoices(label="hired", prediction="score")).y.tolist()
    [True, False, True, False]
    """
    given = choices or LabelledChoices()
    table = read_table(source, given, part(progress, 0, 0.4))
    found = None
    if vectors:
        found = read_vectors(vectors, given.array, given.id or "", given.decimal, part(progress, 0.4, 0.5))
    chosen = propose_labelled(table, given, found)
    if not chosen.label:
        raise InputError(f"Choose the label from {cells.quoted(table.columns, 20)} (--label).")
    outcome = target.outcome_of(table, chosen.label, chosen.positive, chosen.missing)
    if chosen.prediction is None:
        own = None if vectors or chosen.text else chosen.features
        raise which_prediction(table, _spare_outputs(table, chosen, outcome), outcome, own)
    if chosen.features is None:  # the proposal could not choose among columns of lists, so this asks
        vector_column(
            table, column_hints.free_columns(table, table.of_kind("list", among=_spare(table, chosen)))
        )
    kind = _check_roles(table, chosen, vectors is not None)
    missing, columns = chosen.missing, (chosen.text,) if chosen.text else chosen.features or ()

    # First every step that can leave a row out, so that the split and all that is fitted see the final rows.
    row_filter = RowFilter(table)
    y = target.read_label(row_filter, outcome, missing)
    target.check_classes(y[row_filter.kept()], outcome, f"of {table.name}")
    predictions = None
    if chosen.prediction:
        if not chosen.scores:
            check_not_confidence(table, chosen.prediction, outcome.label)
        labelled = row_filter.used.sum()
        predictions = read_predictions(row_filter, chosen, outcome, y)
        if kind != "none" and row_filter.used.sum() < labelled:
            row_filter.note(
                "Rows without a prediction are left out of training too. To train on them, choose no predictions."
            )
    # An audit keeps the rows that only training loses.
    training = row_filter.branch() if predictions else row_filter
    parts = splits.read_parts(training, chosen.split or "", strict=not predictions)
    encoding = Encoding(
        kind, 0, (), tuple(map(Feature, columns)), chosen.text_model, chosen.id or None, missing
    )
    X = read_features(training, encoding, found, part(progress, 0.5, 0.95))
    kept = row_filter.kept()
    target.check_classes(y[kept], outcome, f"that can be used in {table.name}")

    people = splits.people_codes(table.texts(chosen.person)[kept]) if chosen.person else np.arange(len(kept))
    parts = np.where(training.used, parts, -1)[kept]
    parts, split_notes = splits.complete(parts, y[kept], people, chosen.split_seed)
    train, dev, test = (np.flatnonzero(parts == i) for i in range(3))
    untrainable = ""
    try:
        if kind != "none":
            training.kept()
            for name, rows in zip(splits.PARTS, (train, dev, test), strict=True):
                target.check_classes(y[kept[rows]], outcome, f"of the {len(rows):,} in the {name} split")
            if kind == "table":
                encoding, X = fit_features(training, encoding, kept[train], part(progress, 0.5, 0.95))
            row_filter.notes += split_notes
    except InputError as error:
        if not predictions:
            raise
        untrainable = f"No model can be trained on the rows that have a prediction. {error}"
        row_filter.note(untrainable)
        kind, X, columns, encoding = "none", None, (), replace(encoding, kind="none", features=())

    fit_on = kept if predictions else kept[train]  # so that an audit's bins do not depend on the features
    groupings = tuple(
        attributes.fit_grouping(row_filter, each, fit_on, missing) for each in chosen.attributes or ()
    )
    Z = attributes.attribute_frame(
        {g.column: attributes.apply_grouping(row_filter, g, missing) for g in groupings}, kept
    )
    attributes.check_groups(Z)
    width = 0 if X is None else X.shape[1]
    names = feature_columns.feature_names(encoding.features)
    row_filter.notes += _notes(table, chosen, outcome, kind, width)
    row_filter.notes += [
        f'"{name}" is missing in {count:,} rows. An audit tests them as a group.'
        for name, count in Z.isna().sum().items()
        if count
    ]
    audit_only = np.flatnonzero(row_filter.used & ~training.used)
    if X is not None and audit_only.size:
        X = np.where(training.used[:, None], X, np.float32("nan"))
        row_filter.note(
            f"Training leaves out {audit_only.size:,} of the rows that are audited, such as row "
            f"{table.row_numbers[audit_only[0]]}: {training.reasons[audit_only[0]]}."
        )
    return Labelled(
        name=table.name,
        digest=digest_of(identities(source, vectors), chosen.to_dict()),
        about=f'{len(kept):,} rows of {table.name}; in {y[kept].mean():.0%}, "{outcome.label}" is "{outcome.positive}".',
        X=None if X is None else rows_of(X, kept),
        feature_names=names if kind in ("table", "columns") else tuple(f"dim_{i}" for i in range(width)),
        y=y[kept],
        label=outcome.label,
        positive=outcome.positive,
        Z=Z,
        train=train,
        dev=dev,
        test=test,
        encoding=replace(encoding, dimensions=width, attributes=groupings),
        scores=predictions.values[kept] if predictions else None,
        hard_predictions=bool(predictions and predictions.hard),
        low_is_positive=bool(predictions and predictions.low_is_positive),
        people=people if chosen.person and len(pd.unique(people)) < len(kept) else None,
        rows=row_filter.rows(without=columns if kind == "columns" else ()),
        row_numbers=table.row_numbers[kept],
        ids=table.texts(chosen.id)[kept] if chosen.id else None,
        id_column=chosen.id or None,
        summary=row_filter.summary(),
        training_summary=training.summary() if X is not None and audit_only.size else None,
        untrainable=untrainable,
        arguments=labelled_arguments(table, chosen, vectors, found),
    )


def _spare(table: Table, chosen: LabelledChoices) -> list[str]:
    """The columns that have no role."""
    roles = (chosen.label, chosen.text, chosen.prediction, chosen.split, chosen.id, chosen.person)
    used = {*roles, *(chosen.features or ()), *(each.column for each in chosen.attributes or ())}
    return [name for name in table.columns if name not in used]


def _spare_outputs(table: Table, chosen: LabelledChoices, outcome: target.Target) -> Outputs:
    taken = set(table.columns) - set(_spare(table, chosen))
    return find_outputs(table, taken, chosen.features or (), outcome.label, outcome)


def _check_roles(table: Table, chosen: LabelledChoices, has_vectors: bool) -> Kind:
    """Refuse choices that cannot work, before any long step. Says where X comes from."""
    columns = chosen.features or ()
    if chosen.prediction == chosen.label:
        raise InputError(f'"{chosen.label}" is the label, so it cannot also be the predictions.')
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
        if reason := feature_columns.why_unusable(table, column):
            raise InputError(f'The feature "{column}" {reason}.')
        if not chosen.scale and table.profile(column).kind != "number":
            raise InputError(
                f'The feature "{column}" is not numeric, so the features must be scaled (--scale).'
            )
    return "table" if chosen.scale else "columns"


def _notes(
    table: Table, chosen: LabelledChoices, outcome: target.Target, kind: Kind, width: int
) -> list[str]:
    """Say what the model will and will not see."""
    columns, protected = chosen.features or (), [each.column for each in chosen.attributes or ()]
    notes = [f'The predictions come from "{chosen.prediction}".'] if chosen.prediction else []
    if kind == "none":
        return notes
    notes += [f'The split comes from "{chosen.split}".'] if chosen.split else []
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
    if spare := _spare(table, chosen):
        notes.append(f"Not used: {cells.quoted(spare, 12)}.")
    if kind == "table" and (outputs := _spare_outputs(table, chosen, outcome).columns):
        notes.append(
            f"What looks like a model's output is no feature unless you choose it: {cells.quoted(outputs)}."
        )
    for name in (*spare, *columns) if kind == "table" else ():
        if name not in protected and (original := copied(table, name, chosen.label or "", protected)):
            fate = "yet it is a feature" if name in columns else "so it is no feature unless you choose it"
            notes.append(f'"{name}" says much the same as "{original}", {fate}.')
    return notes
