"""A column that holds a vector in each cell."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data import limits
from fairviz.data.arguments import answer
from fairviz.data.tables import cells
from fairviz.data.tables.column_hints import sounds_like
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import Table
from fairviz.errors import InputError, Question

# What Python prints around the numbers: np.float32(0.1), array([0.1], dtype=float32), device='cuda:0'.
WRAPPING = r"[A-Za-z_][\w.]*\(|\b\w+=(\([^)]*\)|[^,)]*)|[][(){}]"


def likely_vectors(names: Sequence[str], whole: Sequence[bool]) -> list[str]:
    """Of several lists or matrices, those that may be the vectors. `whole` tells which hold no fractions."""
    left = [name for name in names if not sounds_like(name, "tokens")] or list(names)
    for fits in (
        [name for name in names if not sounds_like(name, "class scores")],
        [name for name in names if sounds_like(name, "embedding")],
        [name for name, each in zip(names, whole, strict=True) if not each],
    ):
        left = [name for name in left if name in fits] or left
    return left


def vector_column(table: Table, names: Sequence[str], field: str = "features") -> str:
    """Which of these columns of lists holds the vectors. `field` is the choice that answers if none shows."""
    if len(names) == 1:
        return names[0]
    likely = likely_vectors(names, [_is_whole(table.sample[name]) for name in names])
    if len(likely) == 1:
        return likely[0]
    choices = {name: {field: name if field == "array" else (name,)} for name in likely}
    answers = (answer(f'The vectors are in "{name}"', **choices[name]) for name in likely)
    raise Question(f"{table.name} has several columns of vectors: {cells.quoted(likely)}.", *answers)


def read_lists(row_filter: RowFilter, name: str, dtype: type = np.float32) -> np.ndarray:
    """A column of lists, typed or written as "[0.1, 0.2]". Rows of an odd length are left out."""
    table = row_filter.table
    column = table.data[table.find(name)]
    if not cells.is_list(column):
        column = _split(column)
    lengths = pc.list_value_length(column).fill_null(0).to_numpy()
    width = int(np.bincount(lengths[lengths > 0], minlength=1).argmax())
    limits.check_matrix(table.n, width, table.name)
    whole = (lengths == width) & (lengths > 0)
    row_filter.drop(~whole, lambda i: f'"{name}" has {lengths[i]} numbers where other rows have {width}')
    flat = pc.list_flatten(column if whole.all() else column.filter(whole))
    try:
        flat = flat.cast(pa.from_numpy_dtype(dtype), safe=False)
    except pa.ArrowException as error:
        if pc.any(pc.equal(flat, "...")).as_py():
            raise InputError(
                f'The lists in column "{name}" of {table.name} were cut short when they were saved: "..." '
                "stands for most of their numbers. Save each with .tolist(), or save the table as Parquet."
            ) from None
        raise InputError(
            f'The lists in column "{name}" of {table.name} must hold only numbers. {error}'
        ) from None
    X: np.ndarray = np.zeros((table.n, width), dtype)
    X[whole] = flat.to_numpy().reshape(whole.sum(), width)
    return X


def _split(column: pa.ChunkedArray) -> pa.ChunkedArray:
    text = cells.texts(column)
    if pc.any(pc.ends_with(pc.utf8_rtrim(text, "]"), ")")).as_py():
        text = pc.replace_substring_regex(text, WRAPPING, " ")
    bare = pc.utf8_trim(pc.replace_substring(text, ",", " "), "[]{} \r\n")
    return pc.ascii_split_whitespace(pc.if_else(pc.equal(bare, ""), None, bare))


def _is_whole(column: pa.ChunkedArray) -> bool:
    first = column.slice(0, 50)
    numbers = pc.list_flatten(first if cells.is_list(first) else _split(first)).cast(pa.string())
    return not pc.any(pc.match_substring_regex(numbers, r"\.\d*[1-9]")).as_py()
