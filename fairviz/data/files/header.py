"""Where the table lies in a grid of cells: under any titles, with or without a header, above any total."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median_low
from typing import Any

import numpy as np
import pyarrow as pa

from fairviz.data.files.typed import as_column, cell_text, named_apart
from fairviz.data.tables import cells
from fairviz.data.tables.footers import find_footers
from fairviz.data.tables.table import WIDE, Table
from fairviz.errors import InputError

HEAD = 60  # rows looked at to find the header
POINT = re.compile(r"point ?z? ?\(.*|\(?-?\d+\.\d+ ?, ?-?\d+\.\d+\)?|\[ ?-?\d.*", re.IGNORECASE)


@dataclass(frozen=True)
class TableLayout:
    start: int  # how many rows lie above the data
    header: list[str] | None
    width: int
    notes: tuple[str, ...] = ()


def find_layout(name: str, head: list[list[str]], header_row: int | None) -> TableLayout:
    """`header_row` counts from 1. It is 0 for no header, and None to have it found."""
    used = [i for i, row in enumerate(head) if any(cell.strip(cells.SPACE) for cell in row)]
    if not used:
        raise InputError(f"{name} has no rows of data.")
    if header_row is None:
        top, named = _find_top([[cell.strip(cells.SPACE)[:80] for cell in head[i]] for i in used])
        top = used[top]
    elif header_row and header_row - 1 not in used:
        raise InputError(f"Row {header_row} of {name} is empty, so it cannot be the header.")
    else:
        top, named = (header_row - 1, True) if header_row else (used[0], False)
    notes = []
    if top > used[0]:
        notes.append(f"The table in {name} starts at row {top + 1}; the rows above it were taken as titles.")
    if named:
        return TableLayout(top + 1, head[top], len(head[top]), tuple(notes))
    notes.append(f"{name} has no header row, so its columns are numbered.")
    return TableLayout(top, None, median_low(len(head[i]) for i in used if i >= top), tuple(notes))


def _find_top(rows: list[list[str]]) -> tuple[int, bool]:
    """The table's first row, and whether it is a header: words above columns of numbers."""
    body = range(len(rows) // 2, len(rows))
    filled = [sum(map(bool, row)) for row in rows]
    usual = median_low(filled[i] for i in body)
    width = max(map(len, rows))
    looked_at = sorted({*range(min(width, WIDE)), *range(max(width - WIDE, 0), width)})
    grid = [[row[j] if j < len(row) else "" for j in looked_at] for row in rows]
    value = np.array([[bool(cells.is_number(cell) or POINT.fullmatch(cell)) for cell in row] for row in grid])
    word = np.array([[bool(cell) and cell.lower() not in cells.PLACEHOLDERS for cell in row] for row in grid])
    word &= ~value
    numeric = value[body].sum(axis=0) > word[body].sum(axis=0)
    complete = [i for i in range(len(rows)) if filled[i] >= usual and value[i, numeric].all()]
    above = range(complete[0] if complete else len(rows) // 2 + 1)
    if headers := [i for i in above if 2 * word[i, numeric].sum() > numeric.sum()]:
        return max(headers, key=lambda i: (len(set(rows[i]) - {""}), -_count_amounts(rows[i]), i)), True
    top = next(i for i in range(len(rows)) if filled[i] > min(2, usual - 1) and 2 * filled[i] > usual)
    if top and numeric.any() and not word[top, numeric].any() and word[top - 1].sum() == filled[top - 1] > 1:
        return top - 1, True  # too few names for the data, which must not pass for a title
    counted = [cell for cell in rows[top] if cells.is_number(cell)]
    counts_up = any(counted == [str(first + i) for i in range(len(counted))] for first in (0, 1))
    decimals = any(re.search(r"\d[.,]\d", cell) for i in body for cell in rows[i])
    numbered = counts_up and (len(counted) > 3 or (len(counted) > 1 and decimals))  # as pandas names columns
    return top, bool(not numeric.any() or word[top, numeric].any() or numbered)


def _count_amounts(row: list[str]) -> int:
    """Cells such as "12 km" or "<5", which are no numbers but are seldom names either."""
    return sum(bool(re.match(r"[-+<>~]? ?\d", cell)) for cell in row)


def from_rows(name: str, rows: list[list[Any]], header_row: int | None) -> Table:
    """The table among rows of typed cells, as a sheet holds them."""
    top = rows[: HEAD + (header_row or 0)]
    layout = find_layout(name, [["" if x is None else cell_text(x) for x in row] for row in top], header_row)
    below = zip_longest([None] * layout.width, *rows[layout.start :])
    columns = [as_column([None if cell == "" else cell for cell in column[1:]]) for column in below]
    return from_grid(name, layout, columns, {})


def from_grid(
    name: str,
    layout: TableLayout,
    columns: list[pa.ChunkedArray],
    faults: dict[int, str],
    footers: bool = True,
) -> Table:
    """The table below the header, without blank rows or blank unnamed columns."""
    header = [cells.tidy(each) for each in layout.header or []]
    header += [""] * (len(columns) - len(header))
    names = [each or f"column {i}" for i, each in enumerate(header, 1)]
    keep = [
        i for i, column in enumerate(columns) if header[i] or cells.texts(column).null_count < len(column)
    ]
    data = named_apart([columns[i] for i in keep], [names[i] for i in keep])
    blank = np.setdiff1d(np.arange(data.num_rows), list(faults)) if faults else np.arange(data.num_rows)
    for column in data.columns:
        if len(blank):
            rest = column if len(blank) == len(column) else column.take(blank)
            blank = blank[cells.texts(rest).is_null().to_numpy()]
    rows = np.delete(np.arange(data.num_rows), blank)
    if len(blank):
        data = data.take(rows)
    moved = {int(np.searchsorted(rows, position)): reason for position, reason in faults.items()}
    named = layout.header is not None
    if footers and (found := find_footers(data, moved)):  # emptied, so that they sway no proposal
        moved |= found
        data = data.take(pa.array(np.arange(len(rows)), mask=np.isin(np.arange(len(rows)), list(found))))
    return Table(name, data, rows + layout.start + 1, faults=moved, notes=layout.notes, has_header=named)
