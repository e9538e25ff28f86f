"""Delimited text to columns, a block at a time. Arrow parses; uneven rows and vectors get our care."""

import csv
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fairviz.data import cells, numerals
from fairviz.data.table import WIDE, check_shape
from fairviz.progress import Progress

BLOCK = 1 << 24

csv.field_size_limit(BLOCK)


def read_blocks(
    name: str, body: pa.Buffer, width: int, separator: str, quoted: bool, progress: Progress
) -> tuple[list[pa.ChunkedArray], dict[int, str], bool]:
    """The columns; by position, why each row that does not fit them is unusable; whether one spans lines."""
    check_shape(name, 1, width)
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    names = [str(i) for i in range(width)]
    reader = pyarrow.csv.open_csv(
        pa.BufferReader(body),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=BLOCK, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            quote_char='"' if quoted else False,
            newlines_in_values=quoted,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True
        ),
    )
    blocks: list[list[pa.Array]] = []
    rows, floats = 0, []
    for batch in reader:
        if not blocks and width > WIDE:
            floats = [i for i, column in enumerate(batch.columns) if _is_dimension(column)]
        blocks.append(_narrowed(batch.columns, floats))
        rows += batch.num_rows
        check_shape(name, rows + len(uneven), width)
        progress(0.9 * min(len(blocks) * BLOCK / len(body), 1), f"Reading {name}")
    if not uneven:
        return _joined(blocks), {}, False
    extra, faults = _mend(uneven, width, rows + len(uneven), separator)
    places = np.concatenate([np.delete(np.arange(rows + len(uneven)), list(uneven)), list(uneven)])
    order = np.argsort(places)
    columns = [column.take(order) for column in _joined([*blocks, _narrowed(extra, floats)])]
    return columns, faults, any("\n" in text or "\r" in text for text in uneven.values())


def _is_dimension(column: pa.Array) -> bool:
    """Plain decimals, which take half the memory as floats. Whole numbers and codes like 007.5 stay text."""
    top = column.slice(0, 200)
    pointed, padded = (pc.any(pc.match_substring_regex(top, each)).as_py() for each in (r"\.", r"^0\d"))
    return bool(pointed and not padded) and numerals.plain(top) is not None


def _narrowed(columns: list[pa.Array], floats: list[int]) -> list[pa.Array]:
    for i in floats:
        with suppress(pa.ArrowInvalid):
            columns[i] = columns[i].cast(pa.float64())
    return columns


def _joined(blocks: list[list[pa.Array]]) -> list[pa.ChunkedArray]:
    """A column that is not floats in every block goes back to text."""
    columns = []
    for chunks in zip(*blocks, strict=True):
        mixed = len({chunk.type for chunk in chunks}) > 1
        columns.append(pa.chunked_array([chunk.cast(pa.string()) for chunk in chunks] if mixed else chunks))
    return columns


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
