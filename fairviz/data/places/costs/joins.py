"""Which row of costs belongs to each point."""

import numpy as np
import pandas as pd

from fairviz.data.arguments import answer
from fairviz.data.places.choices import PlacesChoices
from fairviz.data.places.costs.summaries import is_helper
from fairviz.data.tables import cells
from fairviz.data.tables.keys import count_the_rows, is_key, key_counts, locate
from fairviz.data.tables.row_filter import RowFilter
from fairviz.data.tables.table import Table
from fairviz.errors import InputError, Question


def join(
    row_filter: RowFilter, file: str, chosen: PlacesChoices, labels: np.ndarray, title: str, in_order: bool
) -> tuple[str, np.ndarray]:
    """The points' column that the costs refer to, and each point's row of costs or -1."""
    points, count, key = row_filter.table, len(labels), chosen.cost_key
    while count > points.n and is_helper(labels[count - 1]):
        count -= 1
    if key is None:
        key = _join_column(points, file, labels[:count], title, in_order and count == points.n)
    key = key and points.find(key)
    return key, _by_key(row_filter, key, file, labels) if key else by_order(row_filter, file, count)


def by_order(row_filter: RowFilter, file: str, count: int) -> np.ndarray:
    if count != row_filter.table.n:
        raise InputError(
            f"{row_filter.table.name} has {row_filter.table.n:,} rows but {file} has {count:,}. "
            "Give a row of costs for each point, in the same order, or start each with the point's ID."
        )
    row_filter.note(f"The costs in {file} were matched to the points by order.")
    return np.arange(count)


def _join_column(points: Table, file: str, labels: np.ndarray, title: str, in_order: bool) -> str:
    """The points' column that holds these labels, or "" for row order, which `in_order` says is possible.

    `title` is what the costs call the labels; they have none if a program numbered the rows.
    """
    counts = key_counts(points, labels)
    most = max(counts.values(), default=0)
    best = [name for name, count in counts.items() if count == most > 0]
    numbered = in_order and count_the_rows(labels)
    namesake = points.lookup(title) if title else None
    if namesake and counts.get(namesake):
        return namesake
    sure = [name for name in best if is_key(points, name) and _tells_apart(points, name)]
    if numbered and (not best or (not title and (most < len(labels) or not sure))):
        return ""
    if not best:
        return next((name for name in counts if is_key(points, name)), points.columns[0])
    joins = {locate(points.texts(name), labels).tobytes() for name in sure} if len(sure) > 1 else {b""}
    reordered = (
        numbered and not title and (locate(points.texts(sure[0]), labels) != np.arange(points.n)).any()
    )
    if sure and len(joins) == 1 and not reordered:
        return sure[0]
    raise Question(
        f"{file} calls its points {cells.quoted(labels, 3)}, and it is not clear which rows of {points.name} "
        "those are.",
        *(answer(f'They are the values of "{name}"', cost_key=name) for name in (sure or best)[:4]),
        *([answer("The two files list the points in the same order", cost_key="")] if in_order else []),
    )


def _by_key(row_filter: RowFilter, column: str, file: str, labels: np.ndarray) -> np.ndarray:
    """For each point, its position among the labels, or -1."""
    if (twice := labels[pd.Index(labels).duplicated()]).size:
        raise InputError(
            f"{file} has more than one row of costs for {cells.quoted(twice)}. Keep one, or if the file "
            "lists pairs, name its columns (--cost-columns POINT,SITE,COST)."
        )
    keys = row_filter.table.texts(column)
    found = locate(keys, labels)
    exact = (found >= 0) & (labels[found] == keys)
    found[~exact & np.isin(found, found[exact])] = -1  # 01 does not take the costs of a point called 1
    absent, spare = keys[(found < 0) & row_filter.used], np.delete(labels, found[found >= 0])
    if absent.size and (unknown := [each for each in spare if not is_helper(each)]):
        raise InputError(
            f"The IDs in {row_filter.table.name} and {file} do not match: there are no costs for "
            f"{cells.quoted(absent)}, and there are costs for the unknown {cells.quoted(unknown)}."
        )
    if (twice := spare[locate(spare, keys) >= 0]).size:
        raise InputError(f"{file} spells {cells.quoted(twice)} in more than one way. Keep one spelling.")
    row_filter.note(f'Costs were matched to the points by "{column}".')
    if absent.size:
        row_filter.note(f"{file} lists no trips that start at {cells.quoted(absent)}.")
    if spare.size:
        row_filter.note(f"The costs for {cells.quoted(spare)} belong to no point, and were not used.")
    return found


def take(
    row_filter: RowFilter, file: str, chosen: PlacesChoices, key: str, matrix: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """Each point's costs. A table that stops at some distance omits far points. One without gaps has lost them."""
    matrix, absent = matrix[rows], (rows < 0) & row_filter.used
    matrix[rows < 0] = np.inf
    if chosen.cost_absent == "skip":
        row_filter.drop(absent, f"{file} has no costs for it")
    elif absent.any() and not chosen.cost_absent and np.isfinite(matrix[rows >= 0]).all():
        raise Question(
            f"{file} has no costs for {cells.quoted(row_filter.table.texts(key)[absent])} of {row_filter.table.name}, "
            "though it has every cost for the other points. It may be cut short, or older than the points.",
            answer("No site can be reached from them", cost_absent="unreachable"),
            answer("Leave them out", cost_absent="skip"),
        )
    return matrix


def _tells_apart(points: Table, name: str) -> bool:
    """Points that share a name, such as their district's, would share its costs too."""
    return points.count_distinct(name) == len(cells.texts(points.data[name]).drop_null())
