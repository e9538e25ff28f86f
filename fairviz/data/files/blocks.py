"""Delimited text to columns, a block at a time. Arrow parses; uneven rows and vectors get our care."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fairviz.data.files.quoting import split_rows
from fairviz.data.tables import cells, numerals
from fairviz.data.tables.footers import LAST, is_note
from fairviz.data.tables.table import WIDE, check_shape
from fairviz.progress import Progress

BLOCK = 1 << 24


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
) -> tuple[list[pa.ChunkedArray], dict[int, str]]:
    """The columns, and by position, why each row that does not fit them is unusable."""
    check_shape(name, 1, form.width)
    if form.floats:
        with suppress(pa.ArrowInvalid):  # a word among the numbers: only text can say which row holds it
            return _read(name, body, form, progress)
    return _read(name, body, replace(form, floats=frozenset()), progress)


def _read(
    name: str, body: pa.Buffer, form: Form, progress: Progress
) -> tuple[list[pa.ChunkedArray], dict[int, str]]:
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
    data = pa.Table.from_batches(blocks, reader.schema)
    faults: dict[int, str] = {}
    if uneven:
        extra, faults = _mend(uneven, form, rows + len(uneven))
        data = pa.concat_tables([data, pa.table(extra, list(types)).cast(reader.schema)])
        places = np.concatenate([np.delete(np.arange(data.num_rows), list(uneven)), list(uneven)])
        data = data.take(np.argsort(places))
    return list(map(_unquote, data.columns)) if form.quoted else data.columns, faults


def _unquote(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow keeps the quotes of a cell that starts with a space."""
    if pa.types.is_string(column.type) and pc.any(pc.starts_with(column, " ")).as_py():
        return pc.replace_substring_regex(column, r'^ +"(.*)"$', r"\1")
    return column


def _cells(row: str, form: Form) -> list[str]:
    return next(split_rows(row, form.separator, form.quoted))[0] if '"' in row else row.split(form.separator)


def _is_dimension(column: pa.Array) -> bool:
    pointed, padded = (pc.any(pc.match_substring_regex(column, each)).as_py() for each in (r"\.", r"^0\d"))
    return bool(pointed and not padded) and numerals.plain(column) is not None


def _mend(uneven: dict[int, str], form: Form, n: int) -> tuple[list[pa.Array], dict[int, str]]:
    """Spare empty cells do no harm, and nor do absent ones if the file often omits them."""
    rows, width = [_cells(text, form) for text in uneven.values()], form.width
    habit = sum(1 < len(row) < width for row in rows) >= max(3, 0.05 * n)
    faults = {}
    for position, row in zip(uneven, rows, strict=True):
        if "".join(row[width:]).strip(cells.SPACE):
            faults[position] = f"has {len(row)} cells for {width} columns"
        elif len(row) == 1 and is_note(cells.key(row[0]), width) and position >= n - LAST:
            continue
        elif len(row) < width and not habit and "".join(row).strip(cells.SPACE):
            faults[position] = f"has {len(row)} of the table's {width} cells"
    kept = [[] if position in faults else row for position, row in zip(uneven, rows, strict=True)]
    return [
        pa.array([row[j] or None if j < len(row) else None for row in kept], pa.string())
        for j in range(width)
    ], faults
