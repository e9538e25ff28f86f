"""Apply an `Encoding`. Training rows and new rows take this same path, so they cannot drift apart."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from fairviz.data.choices import Reading
from fairviz.data.datasets import Summary
from fairviz.data.files import formats
from fairviz.data.files.readers import read_table
from fairviz.data.files.source import Source
from fairviz.data.files.typed import from_frame
from fairviz.data.labelled import attributes
from fairviz.data.labelled.features import feature_columns
from fairviz.data.labelled.features.encoding import Encoding
from fairviz.data.labelled.features.text import embed_column
from fairviz.data.labelled.features.vectors import Vectors, join, matching_column, read_vectors, vectors_in
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import Table
from fairviz.data.tables.vector_cells import read_lists
from fairviz.errors import InputError
from fairviz.progress import Progress, part, silent


@dataclass(frozen=True, eq=False)
class Encoded:
    """New rows, ready for a fitted model."""

    X: np.ndarray
    Z: pd.DataFrame | None  # None unless the rows have every attribute
    ids: np.ndarray | None
    id_column: str | None
    row_numbers: np.ndarray
    summary: Summary


def encode(
    encoding: Encoding,
    rows: Source | pd.DataFrame | np.ndarray,
    vectors: Source | np.ndarray | None = None,
    *,
    need_attributes: bool = False,
    reading: Reading | None = None,
    array: str | None = None,
    progress: Progress = silent,
) -> Encoded:
    """Encode new rows as the training rows were. They need no label.

    A file's unusable rows are left out and listed. From a DataFrame or an array they are refused, so
    that the result always lines up with the input. With `need_attributes`, so is an attribute's value that
    training never saw.
    """
    in_memory = not isinstance(rows, Source)
    id_name, decimal = encoding.id_column or "", reading.decimal if reading else None

    def read(given: Source | np.ndarray) -> Vectors:
        if encoding.kind == "table":
            raise InputError(
                "This model was trained on a table's columns. Give it a table with those columns."
            )
        if isinstance(given, Source):
            return read_vectors(given, array, id_name, decimal, part(progress, 0.4, 0.6))
        return Vectors("the array", _matrix(given))

    found = None if vectors is None else read(vectors)
    if isinstance(rows, pd.DataFrame):
        table = from_frame(rows)
    elif isinstance(rows, Source) and rows.suffix not in formats.ARRAYS:
        table = read_table(rows, reading, part(progress, 0, 0.4))
    else:
        found = read(rows)
        table = _table_of(found)
    if found is None and encoding.kind == "file":  # the table itself must hold the vectors
        found = replace(vectors_in(table, id_name), ids=None)
    row_filter = RowFilter(table)
    id_column = (id_name and table.lookup(id_name)) or (matching_column(table, found) if found else "")
    X = build_matrix(row_filter, encoding, found, id_column, part(progress, 0.6, 1))
    if X.shape[1] != encoding.dimensions:
        raise InputError(
            f"{(found or table).name} gives {X.shape[1]} dimensions; the model needs {encoding.dimensions}."
        )
    for feature in encoding.features:
        feature_columns.check_seen(row_filter, feature, encoding.missing)
    for grouping in encoding.attributes if need_attributes else ():
        attributes.check_seen(row_filter, grouping, encoding.missing)
    groups = {}
    if all(table.lookup(each.column) for each in encoding.attributes):
        groups = {
            each.column: attributes.apply_grouping(row_filter, each, encoding.missing)
            for each in encoding.attributes
        }
    if in_memory:
        row_filter.insist()
    kept = row_filter.kept()
    return Encoded(
        X=rows_of(X, kept),
        Z=attributes.attribute_frame(groups, kept) if groups else None,
        ids=table.texts(id_column)[kept] if id_column else None,
        id_column=id_column or None,
        row_numbers=table.row_numbers[kept],
        summary=row_filter.summary(),
    )


def build_matrix(
    row_filter: RowFilter, encoding: Encoding, vectors: Vectors | None, id_column: str, progress: Progress
) -> np.ndarray:
    """A row of X for each row of the table. Rows whose vector is not finite are left out."""
    progress(0, "Preparing the features")
    if vectors:
        X = join(row_filter, vectors, id_column)
    elif encoding.kind == "text":
        X = embed_column(row_filter, encoding, progress)
    elif encoding.kind == "lists":
        X = read_lists(row_filter, encoding.features[0].column)
    else:
        X = feature_columns.encode_columns(
            row_filter, encoding.features, encoding.missing, gaps=encoding.kind == "table"
        )
    where = f" in {vectors.name}" if vectors else ""
    row_filter.drop(
        ~np.isfinite(X).all(axis=1), f"its vector{where} holds a value that is not a finite number"
    )
    return X


def rows_of(X: np.ndarray, kept: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(X if len(kept) == len(X) else X[kept])


def _matrix(values: np.ndarray) -> np.ndarray:
    try:
        X = np.asarray(values, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"The array must hold only numbers: {error}.") from None
    if X.ndim != 2:
        raise InputError(f"The array has shape {X.shape}, and needs one row per item.")
    return X


def _table_of(vectors: Vectors) -> Table:
    """A table for vectors that came without one."""
    numbers = np.arange(1, len(vectors.X) + 1)
    columns = {"row": numbers} if vectors.ids is None else {"id": vectors.ids}
    return Table(vectors.name, pa.table(columns), numbers)


def read_features(
    row_filter: RowFilter, encoding: Encoding, vectors: Vectors | None, progress: Progress
) -> np.ndarray | None:
    """Leave out the rows whose features cannot be read. Gives X, unless it has yet to be fitted."""
    if encoding.kind not in ("none", "table"):
        return build_matrix(row_filter, encoding, vectors, encoding.id_column or "", progress)
    for each in encoding.features:
        if feature_columns.is_numeric(row_filter.table, each.column):
            row_filter.numbers(each.column, encoding.missing, gaps=True)
    return None


def fit_features(
    row_filter: RowFilter, encoding: Encoding, train: np.ndarray, progress: Progress
) -> tuple[Encoding, np.ndarray]:
    fitted = (
        feature_columns.fit_feature(row_filter, each.column, train, encoding.missing)
        for each in encoding.features
    )
    encoding, usable = replace(encoding, features=tuple(fitted)), row_filter.used.sum()
    X = build_matrix(row_filter, encoding, None, "", progress)
    if row_filter.used.sum() < usable or not X.shape[1]:
        raise InputError(
            f"The features of {row_filter.table.name} cannot be scaled: some values are absurdly far out."
        )
    return encoding, X
