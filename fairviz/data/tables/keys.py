"""Names and IDs that tie one file's rows to another's, whatever a spreadsheet did to them on the way."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data.tables import cells, column_hints
from fairviz.data.tables.column_hints import sounds_like, words_of
from fairviz.data.tables.table import Table

MEASURES = ("x", "y", "latitude", "longitude", "weight")
GUARD = r"^'(\s*[=+\-@])"  # exports put an apostrophe before text that would run as a formula


def name_column(table: Table) -> str:
    """The column that best names each row for people to read, or ""."""
    named = [name for name in column_hints.named(table, "name", "text") if table.profile(name).words < 12]
    varied = [name for name in named if 2 * table.profile(name).distinct > table.sample.num_rows]
    return min(varied, key=lambda x: (words_of(x) != "name", not words_of(x).endswith("name")), default="")


def names_of(table: Table, column: str, prefix: str = "") -> np.ndarray:
    names = np.full(table.n, "", object)
    if column:
        text = cells.texts(table.single(column)).fill_null("")
        guarded = pc.any(pc.starts_with(text, "'")).as_py()
        names = (pc.replace_substring_regex(text, GUARD, r"\1") if guarded else text).to_numpy().copy()
    for i in np.flatnonzero(names == ""):
        names[i] = f"{prefix}row {table.row_numbers[i]}"
    return names


def key_columns(table: Table) -> list[str]:
    """The columns that could name rows."""
    measures = [name for name in table.of_kind("number") if sounds_like(name, *MEASURES)]
    plain = [x for x in table.of_kind("text", "number") if x not in measures or sounds_like(x, "id")]
    return [x for x in plain if not cells.is_typed_number(table.data[x]) or table.profile(x).whole][:64]


def is_key(table: Table, name: str) -> bool:
    """Whether the column shows that it names rows. Small numbers alone match any others that count from 1."""
    return (
        sounds_like(name, "id", "code", "name", "site")
        or (name == table.columns[0] and table.profile(name).unique)
        or not are_counts(cells.texts(table.sample[name]).drop_null().to_numpy())
        or column_hints.is_identifier(table, name)
    )


def are_counts(keys: np.ndarray) -> bool:
    """Whether most of these names are small numbers."""
    small = pc.match_substring_regex(pa.array(keys, pa.large_string()), r"^\d{1,4}([.,]0+)?$")
    return bool(2 * pc.sum(small, min_count=0).as_py() > len(keys))


def count_the_rows(keys: np.ndarray) -> bool:
    """Whether these names only count up, from 0 or from 1."""
    return any(np.array_equal(keys, (np.arange(len(keys)) + first).astype(str)) for first in (0, 1))


def key_counts(table: Table, keys: np.ndarray) -> dict[str, int]:
    """How many of these names each column holds."""
    wanted = _loose(pa.array(keys, pa.large_string()))
    held = {name: _loose(pc.unique(cells.texts(table.data[name]))) for name in key_columns(table)}
    return {name: pc.sum(pc.is_in(wanted, each), min_count=0).as_py() for name, each in held.items()}


def best_key(table: Table, keys: np.ndarray) -> tuple[str, int]:
    """Of the columns that name rows, the one that holds the most of these names, and how many it holds."""
    counts = {name: n for name, n in key_counts(table, pd.unique(keys)).items() if is_key(table, name)}

    def merit(name: str) -> tuple[int, bool, bool, bool]:
        plain = words_of(name) == "name"
        return counts[name], plain, sounds_like(name, "name"), sounds_like(name, "id")

    best = max(counts, key=merit, default="")
    return best, counts.get(best, 0)


def locate(keys: np.ndarray, among: np.ndarray) -> np.ndarray:
    """The position of each name in `among`, or -1. Another spelling counts if only one name has it."""
    codes, distinct = pd.factorize(keys)
    names, first = pd.unique(among), np.flatnonzero(~pd.Index(among).duplicated())
    found = pd.Index(names).get_indexer(distinct)
    if (found < 0).any():
        loose, rest = (_loose(pa.array(each, pa.large_string())) for each in (names, distinct[found < 0]))
        shared = loose.to_pandas().duplicated(keep=False).to_numpy()
        found[found < 0] = pc.index_in(rest, pc.if_else(shared, None, loose)).fill_null(-1).to_numpy()
    return np.append(first, -1)[found][codes]


def _loose(names: pa.Array) -> pa.Array:
    """Equal for Ash and ASH, and for 0601, 601 and 601.0."""
    text = pc.utf8_lower(names.cast(pa.large_string()))
    if pc.all(pc.string_is_ascii(text)).as_py() is False:
        text = pc.utf8_normalize(text, "NFKC")
    for sign, pattern, kept in (
        ("'", GUARD, r"\1"),
        ("  ", " +", " "),
        (",", r"^(\d+),(\d{1,2})$", r"\1.\2"),
        (".", r"^(\d+\.\d*?)0+$", r"\1"),
        (".", r"\.$", ""),
    ):
        if pc.any(pc.match_substring(text, sign)).as_py():
            text = pc.replace_substring_regex(text, pattern, kept)
    padded = pc.any(pc.starts_with(text, "0")).as_py()
    return pc.replace_substring_regex(text, r"^0+(\d[\d.]*)$", r"\1") if padded else text
