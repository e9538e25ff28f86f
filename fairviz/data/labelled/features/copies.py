"""Columns that say again what the label or a protected attribute says. They are no features unasked."""

from collections.abc import Iterable

import numpy as np

from fairviz.data.tables.table import Table

EVIDENCE = 10  # rows that the commonest value gets wrong; with fewer, a match may be chance
NEARLY = 0.1  # the share of those errors that a near copy of the label may leave


def copied(table: Table, name: str, label: str, attributes: Iterable[str]) -> str:
    """The label or attribute that a column gives away, or ""."""
    distinct = table.profile(name).distinct
    if not 1 < distinct < table.sample.num_rows / 5:
        return ""
    if label and distinct == table.profile(label).distinct:
        knowing, guessing = _errors(table, name, label)
        if knowing == 0 or (guessing >= EVIDENCE and knowing <= NEARLY * guessing):
            return label
    for attribute in attributes:  # as age and age group, either way round
        if table.profile(attribute).kind != "list":
            for knowing, guessing in (_errors(table, name, attribute), _errors(table, attribute, name)):
                if knowing == 0 and guessing >= EVIDENCE:
                    return attribute
    return ""


def _errors(table: Table, known: str, sought: str) -> tuple[int, int]:
    """How often the best guess at `sought` is wrong, with `known` and without. Lone values prove nothing."""
    down, across = (table.sample_values(name).codes.astype(int) + 1 for name in (known, sought))
    counts = np.zeros((down.max() + 1, across.max() + 1), int)
    np.add.at(counts, (down, across), 1)
    counts = counts[counts.sum(axis=1) > 1]
    return int(counts.sum() - counts.max(axis=1).sum()), int(counts.sum() - counts.sum(axis=0).max())
