"""Train, dev and test: from a column, or seeded and stratified with each person's rows together."""

import numpy as np
import pandas as pd

from fairviz.data.tables import cells
from fairviz.data.tables.column_hints import SPLITS
from fairviz.data.tables.row_filter import RowFilter
from fairviz.errors import InputError

PARTS = ("train", "dev", "test")
HELD_OUT = 0.2  # of the training rows, for each part that the file lacks


def read_parts(row_filter: RowFilter, column: str, strict: bool) -> np.ndarray:
    """0, 1 or 2 for each row of the table. An unknown part is refused if `strict`, and else left out."""
    if not column:
        return np.zeros(row_filter.table.n, int)
    values = row_filter.table.categories(column)
    found = cells.positions(values, SPLITS)
    if strict and (unknown := np.flatnonzero((found < 0) & ~values.isna() & row_filter.used)).size:
        raise InputError(
            f'Row {row_filter.table.row_numbers[unknown[0]]} has "{values[unknown[0]]}" in the split column '
            f'"{column}", which may hold only train, dev (or valid, validation) and test.'
        )
    row_filter.drop(values.isna(), f'the split "{column}" is empty')
    row_filter.drop(found < 0, lambda i: f'the split "{column}" is "{values[i]}", and not train, dev or test')
    return np.array(list(SPLITS.values()))[found]


def people_codes(names: np.ndarray) -> np.ndarray:
    """A number for each person. A row without a name is a person of its own."""
    codes = pd.factorize(names)[0]
    return np.where(names == "", codes.max() + 1 + np.arange(len(codes)), codes)


def complete(parts: np.ndarray, y: np.ndarray, people: np.ndarray, seed: int) -> tuple[np.ndarray, list[str]]:
    """Cut any missing part from the training rows. Also says what was done.

    scikit-learn's StratifiedGroupKFold loops over the people in Python, which takes hundreds of times as long.
    """
    notes = []
    if (parts > 0).any() and np.intersect1d(people[parts == 0], people[parts > 0]).size:
        notes.append(
            "Some people have rows both in train and outside it, so dev and test figures may flatter."
        )
    absent = [part for part in (1, 2) if not (parts == part).any()]
    rows = np.flatnonzero(parts == 0)
    if not absent or not rows.size:
        return parts, notes
    _, person, sizes = np.unique(people[rows], return_inverse=True, return_counts=True)
    mostly_positive = np.bincount(person, y[rows]) >= sizes / 2
    order = np.random.default_rng(seed).permutation(len(sizes))
    part_of = np.zeros(len(sizes), int)
    for stratum in (order[mostly_positive[order]], order[~mostly_positive[order]]):
        reached = (np.cumsum(sizes[stratum]) - sizes[stratum] / 2) / max(sizes[stratum].sum(), 1)
        part_of[stratum] = np.array([*absent, 0])[np.minimum(reached // HELD_OUT, len(absent)).astype(int)]
    parts = parts.copy()
    parts[rows] = part_of[person]
    cut = ", and as many for ".join(PARTS[part] for part in absent)
    together = ", keeping each person's rows together" if len(sizes) < len(rows) else ""
    origin = "the rows" if len(rows) == len(parts) else "the training rows"
    return parts, [*notes, f"A random {HELD_OUT:.0%} of {origin} was held out for {cut}{together}."]
