"""Delimited text to columns, a block at a time. Arrow parses; uneven rows and vectors get our care."""

import csv
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fairviz.data import cells, numerals
from fairviz.data.table import WIDE, check_shape
from fairviz.progress import Progress

BLOCK = 1 << 24

csv.field_size_limit(BLOCK)


@dataclass(frozen=True)
class Form:
    """How a body of text is laid out. The columns in `floats` are read as numbers, and the rest as text."""

    width: int
    separator: str
    quoted: bool
    floats: frozenset[int] = frozenset()


def dimensions(rows: list[list[str]], width: int) -> frozenset[int]:
    """In a wide table, the columns of plain decimals. Whole numbers and codes like 007.5 stay text."""
    whole = [row for row in rows if len(row) == width > WIDE]
    columns = (pa.array([cell or None for cell in each], pa.string()) for each in zip(*whole, strict=True))
    return frozenset(i for i, column in enumerate(columns) if _is_dimension(column))


def read_blocks(
    name: str, body: pa.Buffer, form: Form, progress: Progress
) -> tuple[list[pa.ChunkedArray], dict[int, str], bool]:
    """The columns; by position, why each row that does not fit them is unusable; whether one spans lines."""
    check_shape(name, 1, form.width)
    if form.floats:
        with suppress(pa.ArrowInvalid):  # a word among the numbers: only text can say which row holds it
            return _read(name, body, form, progress)
    return _read(name, body, replace(form, floats=frozenset()), progress)


def _read(
    name: str, body: pa.Buffer, form: Form, progress: Progress
) -> tuple[list[pa.ChunkedArray], dict[int, str], bool]:
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    types = {str(i): pa.float64() if i in form.floats else pa.string() for i in range(form.width)}
    reader = pyarrow.csv.open_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=BLOCK, column_names=list(types)),
        pyarrow.csv.ParseOptions(
            delimiter=form.separator,
            quote_char='"' if form.quoted else False,
            newlines_in_values=form.quoted,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True),
    )
    blocks, rows = [], 0
    for batch in reader:
        blocks.append(batch)
        rows += batch.num_rows
        check_shape(name, rows + len(uneven), form.width)
        progress(0.9 * min(len(blocks) * BLOCK / len(body), 1), f"Reading {name}")
    if not uneven:
        return pa.Table.from_batches(blocks, reader.schema).columns, {}, False
    extra, faults = _mend(uneven, form.width, rows + len(uneven), form.separator)
    blocks.append(pa.record_batch(extra, list(types)).cast(reader.schema))
    places = np.concatenate([np.delete(np.arange(rows + len(uneven)), list(uneven)), list(uneven)])
    columns = pa.Table.from_batches(blocks).take(np.argsort(places)).columns
    return columns, faults, any("\n" in text or "\r" in text for text in uneven.values())


def _is_dimension(column: pa.Array) -> bool:
    pointed, padded = (pc.any(pc.match_substring_regex(column, each)).as_py() for each in (r"\.", r"^0\d"))
    return bool(pointed and not padded) and numerals.plain(column) is not None


def _mend(
    uneven: dict[int, str], width: int, n: int, separator: str
) -> tuple[list[pa.Array], dict[int, str]]:
    """Spare empty cells do no harm, and nor do absent ones if the file often omits them."""
    rows = [
        next(csv.reader([text], delimiter=separator, skipinitialspace=True), []) for text in uneven.values()
    ]
    habit = sum(1 < len(row) < width for row in rows) >= max(3, 0.05 * n)
    faults = {}
    for position, row in zip(uneven, rows, strict=True):
        if "".join(row[width:]).strip(cells.SPACE):
            faults[position] = f"has {len(row)} cells for {width} columns"
        elif len(row) < width and not habit and "".join(row).strip(cells.SPACE):
            faults[position] = f"has {len(row)} of the table's {width} cells"
    kept = [[] if position in faults else row for position, row in zip(uneven, rows, strict=True)]
    return [
        pa.array([row[j] or None if j < len(row) else None for row in kept], pa.string())
        for j in range(width)
    ], faults
