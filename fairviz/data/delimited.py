"""CSV, TSV and word vectors. chardet finds the encoding, CleverCSV the separator, and Arrow parses."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice

import chardet
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.csv

from fairviz.data import cells
from fairviz.data.layout import HEAD, Layout, find_layout, from_grid
from fairviz.data.source import Source
from fairviz.data.table import Table, check_shape
from fairviz.errors import InputError
from fairviz.progress import Progress

BLOCK = 1 << 24
WORD_VECTOR = re.compile(r"\S+( -?\d[\d.eE+-]*){2,}\s*")

csv.field_size_limit(BLOCK)


def as_utf8(source: Source) -> bytes:
    content = source.read()
    found = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content) or 1)
    if found["encoding"] in ("ascii", "utf-8"):
        return content
    try:
        return content.decode(found["encoding"] or "").encode()
    except (UnicodeError, LookupError):
        raise InputError(
            f"{source.name} is not a text file. Check its ending, or save it as UTF-8."
        ) from None


def read_delimited(source: Source, header_row: int | None, progress: Progress) -> Table:
    content = as_utf8(source)
    try:
        return _read(source, content, header_row, progress)
    except (csv.Error, pa.ArrowInvalid, UnicodeError) as error:
        raise InputError(f"{source.name} cannot be read as a table: {str(error)[:200]}.") from None


def _read(source: Source, content: bytes, header_row: int | None, progress: Progress) -> Table:
    lines = list(islice(_lines(content), HEAD))
    word_vectors = source.suffix in (".txt", ".vec") and all(map(WORD_VECTOR.fullmatch, lines[1:4] or lines))
    separator = " " if word_vectors else _separator(lines) or ("," if source.suffix == ".csv" else "\t")
    quoted = not word_vectors
    reader = csv.reader(
        _lines(content), delimiter=separator, skipinitialspace=quoted, quotechar='"' if quoted else None
    )
    head, line_ends = [], [0]
    for row in islice(reader, HEAD + (header_row or 0)):
        head.append(row)
        line_ends.append(reader.line_num)
    if word_vectors:  # word2vec starts with a line of two counts, and GloVe does not
        layout = Layout(int(not WORD_VECTOR.fullmatch(lines[0])), None, len(head[-1] or head[0]))
    else:
        lone_column = source.suffix == ".tsv" and all(len(row) < 2 for row in head)
        if header_row is None and lone_column:  # the Embedding Projector gives one column no header
            header_row = 0
        layout = find_layout(source.name, head, header_row)
    start = sum(len(line.encode()) for line in islice(_lines(content), line_ends[layout.start]))
    if start == len(content):
        raise InputError(f"{source.name} has a header but no rows of data.")
    data, uneven = _parse(
        source.name, pa.py_buffer(content)[start:], layout.width, separator, quoted, progress
    )
    if quoted and b'"' in content:
        lines_below = max(content.count(b"\n", start, -1), content.count(b"\r", start, -2)) + 1
        if lines_below > data.num_rows + len(uneven):
            _check_quotes(source.name, content, separator)
    data, faults = _mend(data, uneven, separator)
    if 2 * len(faults) > data.num_rows:
        first = min(faults)
        raise InputError(
            f"{source.name}, row {first + layout.start + 1}, {faults[first]}, and so do most rows. "
            f'Give every column a name, and put quotes around cells that hold a "{separator}".'
        )
    spaced = quoted and re.search(f'{re.escape(separator)} +"', "".join(lines))
    columns = [_unquote(column) for column in data.columns] if spaced else data.columns
    table = from_grid(source.name, layout, columns, faults)
    return replace(table, usual_mark="." if separator in ", " else None)


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def _separator(lines: list[str]) -> str | None:
    enough = sum(size < 16_000 for size in accumulate(map(len, lines)))
    sample = "".join(lines[: max(enough, 4)]).replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=[",", ";", "\t", "|"])
    return dialect.delimiter if dialect else None


def _parse(
    name: str, body: pa.Buffer, width: int, separator: str, quoted: bool, progress: Progress
) -> tuple[pa.Table, dict[int, str]]:
    """Every cell as text, and by position the rows that have more or fewer cells than `width`."""
    check_shape(name, 1, width)
    uneven: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    names = [str(i) for i in range(width)]
    stream = pa.BufferReader(body)
    reader = pyarrow.csv.open_csv(
        stream,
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
    batches, rows = [], 0
    for batch in reader:
        batches.append(batch)
        rows += batch.num_rows
        check_shape(name, rows + len(uneven), width)
        progress(0.7 * min(len(batches) * BLOCK / len(body), 1), f"Reading {name}")
    return pa.Table.from_batches(batches, reader.schema), uneven


def _mend(data: pa.Table, uneven: dict[int, str], separator: str) -> tuple[pa.Table, dict[int, str]]:
    """Put uneven rows back. Spare empty cells do no harm, nor do absent ones if that is the file's habit."""
    if not uneven:
        return data, {}
    width, n = data.num_columns, data.num_rows + len(uneven)
    rows = [
        next(csv.reader([text], delimiter=separator, skipinitialspace=True), []) for text in uneven.values()
    ]
    habit = sum(1 < len(row) < width for row in rows) >= max(3, 0.05 * n)
    faults = {
        position: f"has {len(row)} of the table's {width} cells"
        if len(row) < width
        else f"has {len(row)} cells for {width} columns"
        for position, row in zip(uneven, rows, strict=True)
        if "".join(row[width if len(row) >= width or habit else 0 :]).strip(cells.SPACE)
    }
    extra = [pa.array([row[j] if j < len(row) else None for row in rows], pa.string()) for j in range(width)]
    places = np.concatenate([np.delete(np.arange(n), list(uneven)), list(uneven)])
    return pa.concat_tables([data, pa.table(extra, data.column_names)]).take(np.argsort(places)), faults


def _check_quotes(name: str, content: bytes, separator: str) -> None:
    """Some cells span lines. A quote left open looks the same, and would swallow the rows after it."""
    reader = csv.reader(_lines(content), delimiter=separator, skipinitialspace=True, strict=True)
    line = 0
    try:
        for _ in reader:
            line = reader.line_num
    except csv.Error:
        raise InputError(
            f"{name}, line {line + 1}: a quote is not closed properly. Close or remove it."
        ) from None


def _unquote(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow keeps the quotes of a cell that starts with a space."""
    return pa.compute.replace_substring_regex(column, r'^ +"(.*)"$', r"\1")
