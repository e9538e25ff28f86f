"""Vectors in a file of their own, joined to the table by ID or by row order."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairviz.data import cells, formats, roles
from fairviz.data.arrays import read_array
from fairviz.data.choices import Reading
from fairviz.data.features import encode_columns
from fairviz.data.lists import read_lists
from fairviz.data.readers import read_table
from fairviz.data.recipe import Feature
from fairviz.data.sieve import Sieve
from fairviz.data.source import Source
from fairviz.data.table import Table
from fairviz.errors import InputError
from fairviz.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Vectors:
    name: str
    X: np.ndarray  # float32; NaN where a row could not be read
    ids: np.ndarray | None = None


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
    return vectors_in(read_table(source, Reading(decimal=decimal), progress), id_name)


def vectors_in(table: Table, id_name: str) -> Vectors:
    sieve, key_column = Sieve(table), (id_name and table.lookup(id_name)) or _key_column(table)
    rest = [name for name in table.columns if name != key_column and not roles.is_bookkeeping(table, name)]
    numeric = [name for name in rest if table.profile(name).kind == "number"]
    if lists := [name for name in rest if table.profile(name).kind == "list"]:
        X = read_lists(sieve, lists[0])
    elif numeric:
        X = encode_columns(
            sieve, tuple(map(Feature, roles.longest_series(numeric) or numeric)), (), gaps=False
        )
    else:
        raise InputError(
            f"{table.name} holds no vectors. They need numeric columns, a column of lists, or --vectors."
        )
    X[~sieve.used] = np.nan
    return Vectors(table.name, X, table.texts(key_column) if key_column else None)


def matching_column(table: Table, vectors: Vectors) -> str:
    """The table's column that holds the vectors' IDs, or ""."""
    if vectors.ids is None:
        return ""
    ids = set(vectors.ids)
    plain = [
        name for name in table.columns if table.profile(name).kind == "text" or table.profile(name).whole
    ]
    shared = {name: len(ids & set(cells.texts(table.sample[name]).to_pylist())) for name in plain}
    best = max(plain, key=lambda name: (shared[name], roles.sounds_like(name, "id")), default="")
    return best if best and 2 * shared[best] > min(len(ids), table.sample.num_rows) else ""


def join(sieve: Sieve, vectors: Vectors, id_column: str) -> np.ndarray:
    """A vector for each row of the table."""
    table = sieve.table
    if vectors.ids is None or not id_column:
        if len(vectors.X) != table.n:
            raise InputError(
                f"{table.name} has {table.n:,} rows but {vectors.name} has {len(vectors.X):,} vectors. "
                "Give one vector for each row, in the same order, or put an ID column in both files."
            )
        sieve.notes.append(f"The vectors of {vectors.name} were matched to the rows by order.")
        return vectors.X
    index = pd.Index(vectors.ids)
    if not index.is_unique:
        raise InputError(
            f"{vectors.name} repeats the IDs {cells.quoted(index[index.duplicated()].unique())}."
        )
    ids = table.texts(id_column)
    sieve.drop(ids == "", f'"{id_column}" is empty, so the row has no vector')
    found = index.get_indexer(ids)
    if (unmatched := ids[(found < 0) & sieve.used]).size:
        raise InputError(
            f'{len(unmatched):,} of the {table.n:,} rows of {table.name} have an ID in "{id_column}" that '
            f"is not among the {len(index):,} of {vectors.name}: {cells.quoted(unmatched)}. Its IDs are "
            f"like {cells.quoted(index[:2])}."
        )
    spare = len(index) - len(np.unique(found[found >= 0]))
    unused = f"; {spare:,} belong to no row" if spare else ""
    sieve.notes.append(f'The vectors of {vectors.name} were matched to the rows by "{id_column}"{unused}.')
    return vectors.X[found]


def _key_column(table: Table) -> str:
    found = roles.id_column(table)
    if found and not (found == "column 1" and table.has_header and roles.is_row_number(table, found)):
        return found
    first = table.profile(table.columns[0])
    return table.columns[0] if first.kind == "text" else ""
