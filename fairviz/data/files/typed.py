"""Tables from values that know their own types: DataFrames, Parquet, JSON and workbooks."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data import limits
from fairviz.data.tables import cells
from fairviz.data.tables.column_hints import sounds_like
from fairviz.data.tables.table import INDEX, Table, check_shape

SPARK_VECTOR = ["type", "size", "indices", "values"]


def from_frame(frame: pd.DataFrame, name: str = "the table") -> Table:
    columns = [as_column(frame.iloc[:, i]) for i in range(frame.shape[1])]
    return typed_table(name, pa.table(columns, [str(each) for each in frame.columns]))


def from_records(name: str, records: list[dict[str, Any]]) -> Table:
    names = list(dict.fromkeys(each for record in records for each in record))
    check_shape(name, len(records), len(names))
    columns = [as_column([record.get(each) for record in records]) for each in names]
    return typed_table(name, pa.table(columns, names))


def as_column(values: Any) -> pa.ChunkedArray:
    """Python values as a column; as text where their types are mixed."""
    try:
        column = pa.chunked_array([pa.array(values, from_pandas=True)])
    except (pa.ArrowException, OverflowError):
        column = pa.chunked_array(
            [[None if each is None or each != each else cell_text(each) for each in values]]
        )
    return column.cast(pa.string()) if pa.types.is_null(column.type) else column


def cell_text(cell: Any) -> str:
    """A true number is written so that it cannot be taken for thousands: 52.521 as 52.5210."""
    if not isinstance(cell, float):
        return str(cell)
    if cell.is_integer():
        return str(int(cell))
    return f"{cell}0" if len(str(cell).partition(".")[2]) == 3 else str(cell)


def typed_table(name: str, data: pa.Table) -> Table:
    """A table from a format that knows its own types. Rows count from 1."""
    while any(pa.types.is_struct(each.type) for each in data.schema):
        data = pa.table([_spark_lists(name, each) for each in data.columns], data.column_names).flatten()
    columns, names, skipped = [], [], []
    for i, (title, column) in enumerate(zip(data.column_names, data.columns, strict=True), 1):
        if pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        if isinstance(column.type, pa.BaseExtensionType):
            column = column.cast(column.type.storage_type)
        if pa.types.is_float16(column.type):
            column = column.cast(pa.float32())
        if "binary" in str(column.type) and not pa.types.is_nested(column.type):
            column = _decoded(title, column)
        if _is_usable(column.type):
            columns.append(column)
            names.append(cells.tidy(title) or f"column {i}")
        else:
            skipped.append(title)
    notes = (f"These columns hold no numbers, words or vectors: {cells.quoted(skipped)}.",) if skipped else ()
    return Table(
        name,
        named_apart(columns, names),
        np.arange(1, data.num_rows + 1),
        notes=notes,
        unread=tuple(skipped),
    )


def with_pandas_index(name: str, data: pa.Table) -> Table:
    """A Parquet file's table. pandas keeps an evenly spaced index in the metadata, and not as a column."""
    indexes = (data.schema.pandas_metadata or {}).get("index_columns", [])
    key = indexes[0] if len(indexes) == 1 else ""
    if isinstance(key, dict):
        ids = range(key["start"], key["stop"], key["step"])
        telling = len(ids) == data.num_rows and (key["name"] or ids != range(len(ids)))
        key = str(key["name"] or INDEX) if telling else ""
        if key and key not in data.column_names:
            data = data.add_column(0, key, pa.array(np.arange(ids.start, ids.stop, ids.step)))
    table = typed_table(name, data)
    return replace(table, key=(key != INDEX and key and table.lookup(key)) or "", indexed=bool(indexes))


def named_apart(columns: list[pa.ChunkedArray], titles: list[str]) -> pa.Table:
    """Of equal columns with one name, one is kept. Those that differ are told apart by their places."""
    kept: dict[str, list[int]] = {}
    for i, title in enumerate(titles):
        if not any(columns[i].equals(columns[j]) for j in kept.setdefault(title, [])):
            kept[title].append(i)
    places = sorted(i for each in kept.values() for i in each)
    twins = [title for title, count in Counter(titles[i] for i in places).items() if count > 1]
    names = [f"{titles[i]} (column {i + 1})" if titles[i] in twins else titles[i] for i in places]
    return pa.table([columns[i] for i in places], names)


def _decoded(title: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Bytes as text, if they are text or UUIDs."""
    with suppress(pa.ArrowException):
        text = column.cast(pa.string())
        if not pc.any(pc.match_substring_regex(text, r"[\x00-\x08]")).as_py():
            return text
    if sounds_like(title, "id") and pc.all(pc.equal(pc.binary_length(column), 16)).as_py():
        return as_column([each and str(UUID(bytes=each)) for each in column.to_pylist()])
    return column


def _spark_lists(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Spark's vectors as plain lists, and any other column as it is. Type 0 is sparse, and 1 is dense."""
    if not pa.types.is_struct(column.type) or not {"type", "values"} <= set(column.type.names) <= {
        *SPARK_VECTOR
    }:
        return column
    values = pc.struct_field(column, "values")
    if (
        "indices" not in column.type.names
        or not pc.any(pc.struct_field(column, "indices").is_valid()).as_py()
    ):
        return values
    limits.check_matrix(len(column), pc.max(pc.struct_field(column, "size")).as_py() or 0, name)
    rows = []
    for vector in column.to_pylist():
        row = vector and vector["values"]
        if vector and vector["type"] == 0:
            row = np.zeros(vector["size"])
            row[vector["indices"]] = vector["values"]
        rows.append(row)
    return pa.chunked_array([pa.array(rows, pa.list_(pa.float64()))])


def _is_usable(kind: pa.DataType) -> bool:
    """Not images, lists of words, and the like."""
    if not pa.types.is_nested(kind):
        return "binary" not in str(kind)
    inner = getattr(kind, "value_type", pa.null())
    return pa.types.is_floating(inner) or pa.types.is_integer(inner)
