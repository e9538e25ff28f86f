"""Vectors in a file of their own, joined to the table by ID or by row order."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data.arguments import answer
from fairviz.data.choices import Reading
from fairviz.data.files import formats
from fairviz.data.files.arrays import read_array
from fairviz.data.files.readers import read_table
from fairviz.data.files.source import Source
from fairviz.data.labelled.features.encoding import Feature
from fairviz.data.labelled.features.feature_columns import encode_columns
from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.column_hints import sounds_like
from fairviz.data.tables.keys import count_the_rows
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import INDEX, Table
from fairviz.data.tables.vector_cells import read_lists, vector_column
from fairviz.errors import InputError, Question
from fairviz.progress import Progress, silent

UNNAMED = ("column 1", "Unnamed: 0", INDEX)  # what an index without a name is read as
BY_ORDER = answer("The vectors are in the order of the rows", match_by="order")


@dataclass(frozen=True, eq=False)
class Vectors:
    name: str
    X: np.ndarray  # float32; NaN where a row could not be read
    ids: np.ndarray | None = None
    id_name: str = ""
    counted: bool = False  # the IDs only count the rows, as an index that nobody set does


def read_vectors(
    source: Source,
    array: str | None = None,
    id_name: str = "",
    decimal: str | None = None,
    progress: Progress = silent,
) -> Vectors:
    if source.suffix in formats.ARRAYS:
        progress(0, f"Reading {source.name}")
        matrix, ids = read_array(source, array, id_name)
        with np.errstate(over="ignore"):
            return Vectors(source.name, matrix.astype(np.float32, copy=False), ids)
    return vectors_in(read_table(source, Reading(decimal=decimal), progress), id_name, array)


def vectors_in(table: Table, id_name: str, array: str | None = None) -> Vectors:
    row_filter, key_column = RowFilter(table), (id_name and table.lookup(id_name)) or _key_column(table)
    rest = [name for name in table.columns if name != key_column and not _is_aside(table, name)]
    numeric = table.of_kind("number", among=rest)
    series = column_hints.longest_series([name for name in rest if table.profile(name).kind != "list"])
    if mixed := [name for name in series if name not in numeric and 0.2 < table.profile(name).numerals < 1]:
        raise InputError(
            f"The dimensions {cells.quoted(mixed)} of {table.name} mix numbers with text. Leave only numbers."
        )
    if lists := table.of_kind("list", among=rest):
        X = read_lists(row_filter, table.find(array) if array else vector_column(table, lists, "array"))
    elif numeric:
        X = encode_columns(
            row_filter, tuple(map(Feature, column_hints.longest_series(numeric) or numeric)), (), gaps=False
        )
    else:
        raise InputError(
            f"{table.name} holds no vectors. They need numeric columns, a column of lists, or --vectors."
        )
    X[~row_filter.used] = np.nan
    X = X if table.items.all() else X[table.items]
    if not key_column:
        counts = np.arange(len(X)).astype(str).astype(object) if table.indexed else None
        return Vectors(table.name, X, counts, counted=table.indexed)
    ids = table.texts(key_column)[table.items]
    unnamed = key_column in UNNAMED and key_column != table.key
    return Vectors(table.name, X, ids, key_column, unnamed and count_the_rows(ids))


def matching_column(table: Table, vectors: Vectors) -> str:
    """The table's column that holds the vectors' IDs, or else its own IDs, which then fail to join."""
    if vectors.ids is None or vectors.counted:
        return ""
    ids = set(_plain(vectors.ids))
    names = [
        name for name in table.columns if table.profile(name).kind == "text" or table.profile(name).whole
    ]
    shared = {name: len(ids & set(_plain(cells.texts(table.sample[name])))) for name in names}
    found = [name for name in names if 2 * shared[name] > min(len(ids), table.sample.num_rows)]

    def merit(name: str) -> tuple[bool, int, bool, bool]:
        same, counts = name == table.lookup(vectors.id_name), column_hints.is_row_number(table, name)
        return same, shared[name], not counts, sounds_like(name, "id")

    return max(found, key=merit, default=column_hints.id_column(table))


def join(row_filter: RowFilter, vectors: Vectors, id_column: str) -> np.ndarray:
    """A vector for each row of the table."""
    table = row_filter.table
    if table.match_by == "id" and (vectors.ids is None or not id_column):
        lacking = vectors.name if vectors.ids is None else table.name
        raise InputError(f"The vectors cannot be matched by ID, since no IDs were found in {lacking}.")
    if vectors.ids is None or not id_column or table.match_by == "order":
        return _by_order(row_filter, vectors)
    ids, index = table.texts(id_column), pd.Index(vectors.ids)
    answers = [BY_ORDER] if len(index) == table.items.sum() else []
    if vectors.counted and not table.match_by:
        found = index.get_indexer(ids[row_filter.used])
        if (found >= 0).all() and (np.diff(found) < 0).any():
            raise Question(
                f'The rows of {vectors.name} are numbered, and "{id_column}" of {table.name} holds the same '
                "numbers in another order.",
                answer(f'Those numbers are the IDs in "{id_column}"', match_by="id"),
                *answers,
            )
        return _by_order(row_filter, vectors)
    if not index.is_unique:
        cause = f"{vectors.name} repeats the IDs {cells.quoted(index[index.duplicated()].unique())}."
        raise Question(cause, *answers) if answers else InputError(cause)
    row_filter.drop(ids == "", f'"{id_column}" is empty, so the row has no vector')
    found = index.get_indexer(ids)
    if (found[row_filter.used] < 0).any():
        plain, spelt = pd.Index(_plain(vectors.ids)), _plain(ids)
        if plain.is_unique and len(set(spelt)) == len(set(ids)):  # 007 and 7 may be two people
            found = plain.get_indexer(pd.Index(spelt))
    if (unmatched := ids[(found < 0) & row_filter.used]).size:
        cause = (
            f'{len(unmatched):,} of the {table.n:,} rows of {table.name} have an ID in "{id_column}" that '
            f"is not among the {len(index):,} of {vectors.name}: {cells.quoted(unmatched)}. Its IDs are "
            f"like {cells.quoted(index[:2])}."
        )
        raise Question(cause, *answers) if answers else InputError(cause)
    spare = len(index) - len(np.unique(found[found >= 0]))
    unused = f"; {spare:,} belong to no row" if spare else ""
    row_filter.note(f'The vectors of {vectors.name} were matched to the rows by "{id_column}"{unused}.')
    return vectors.X[found]


def _by_order(row_filter: RowFilter, vectors: Vectors) -> np.ndarray:
    table, items = row_filter.table, row_filter.table.items
    if len(vectors.X) not in (table.n, items.sum()):
        raise InputError(
            f"{table.name} has {items.sum():,} rows but {vectors.name} has {len(vectors.X):,} vectors. "
            "Give one vector for each row, in the same order, or put an ID column in both files."
        )
    row_filter.note(f"The vectors of {vectors.name} were matched to the rows by order.")
    return vectors.X if len(vectors.X) == table.n else vectors.X[np.cumsum(items) - 1]


def _plain(ids: np.ndarray | pa.ChunkedArray) -> np.ndarray:
    """One spelling for 7, 007, 7.0 and b'7'."""
    text = pa.array(ids, pa.string()) if isinstance(ids, np.ndarray) else ids
    text = pc.replace_substring_regex(text, r"^b'(.*)'$", r"\1")
    return pc.replace_substring_regex(text, r"^0*(\d+)(?:\.0*)?$", r"\1").to_numpy(zero_copy_only=False)


def _is_aside(table: Table, name: str) -> bool:
    """Bookkeeping, or a column of whole numbers that tell the rows apart beside dimensions with fractions."""
    if table.profile(name).kind == "list":
        return False
    return column_hints.is_bookkeeping(table, name) or _is_serial(table, name)


def _is_serial(table: Table, name: str) -> bool:
    profile = table.profile(name)
    if not (profile.whole and profile.unique and profile.filled >= 10):
        return False
    others = (table.profile(each) for each in table.columns if each != name)
    return any(each.kind == "list" or (each.kind == "number" and not each.whole) for each in others)


def _key_column(table: Table) -> str:
    """A name or number that someone gave each row comes before a count of the rows."""
    marked, first = table.key or column_hints.id_column(table), table.columns[0]
    if marked and (marked == table.key or marked not in UNNAMED):
        return marked
    rest = [name for name in table.columns if name != marked]
    words = table.of_kind("text", among=rest)
    if table.has_header:  # under a name like e7, numbers mixed with text are a spoilt dimension
        words = [name for name in words if table.profile(name).numerals <= 0.2 or not re.search(r"\d$", name)]
    if first in words and not marked:
        return first
    found = [name for name in rest if _is_serial(table, name)]
    found += [marked] if marked else [name for name in words if table.profile(name).unique]
    return next((name for name in found if table.profile(name).words < 2), marked)
