"""Tables from values that know their own types: DataFrames, Parquet, JSON and workbooks."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fairviz.data import cells
from fairviz.data.table import Table, check_shape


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
        data = data.flatten()
    columns, names, skipped = [], [], []
    for i, (title, column) in enumerate(zip(data.column_names, data.columns, strict=True), 1):
        if pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        if isinstance(column.type, pa.BaseExtensionType):
            column = column.cast(column.type.storage_type)
        if pa.types.is_float16(column.type):
            column = column.cast(pa.float32())
        if _is_usable(column.type):
            columns.append(column)
            names.append(cells.tidy(title) or f"column {i}")
        else:
            skipped.append(title)
    notes = (f"These columns hold no numbers, words or vectors: {cells.quoted(skipped)}.",) if skipped else ()
    return Table(
        name, pa.table(columns, names), np.arange(1, data.num_rows + 1), notes=notes, unread=tuple(skipped)
    )


def _is_usable(kind: pa.DataType) -> bool:
    """Not images, lists of words, and the like."""
    if not pa.types.is_nested(kind):
        return "binary" not in str(kind)
    inner = getattr(kind, "value_type", pa.null())
    return pa.types.is_floating(inner) or pa.types.is_integer(inner)
