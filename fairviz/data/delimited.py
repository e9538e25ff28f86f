"""CSV, TSV and word vectors. chardet finds the encoding, CleverCSV the separator, and Arrow parses."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice

import chardet
import clevercsv
import pyarrow as pa
import pyarrow.compute as pc

from fairviz.data.blocks import Form, dimensions, read_blocks
from fairviz.data.layout import HEAD, Layout, find_layout, from_grid
from fairviz.data.source import Source
from fairviz.data.table import Table
from fairviz.errors import InputError
from fairviz.progress import Progress

WORD_VECTOR = re.compile(r"(-?[\d.eE+-]+|\S+ -?\d[\d.eE+-]*)( -?\d[\d.eE+-]*)+\s*")


def as_utf8(source: Source) -> bytes:
    content = source.read()
    found = chardet.detect(content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content))
    encoding = found["encoding"] or ""
    try:
        return content if encoding in ("ascii", "utf-8") else content.decode(encoding).encode()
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
        layout = Layout(int(len(head[0]) < len(head[-1])), None, len(head[-1] or head[0]))
    else:
        lone_column = source.suffix == ".tsv" and all(len(row) < 2 for row in head)
        if header_row is None and lone_column:  # the Embedding Projector gives one column no header
            header_row = 0
        layout = find_layout(source.name, head, header_row)
    start = sum(len(line.encode()) for line in islice(_lines(content), line_ends[layout.start]))
    if start == len(content):
        raise InputError(f"{source.name} has a header but no rows of data.")
    form = Form(layout.width, separator, quoted, dimensions(head[layout.start :], layout.width))
    columns, faults, spanning = read_blocks(source.name, pa.py_buffer(content)[start:], form, progress)
    if quoted and (spanning or any(map(_spans_lines, columns))):
        _check_quotes(source.name, content, separator)
    if 2 * len(faults) > len(columns[0]):
        first = min(faults)
        raise InputError(
            f"{source.name}, row {first + layout.start + 1}, {faults[first]}, and so do most rows. "
            f'Give every column a name, and put quotes around cells that hold a "{separator}".'
        )
    if quoted:
        columns = list(map(_unquote, columns))
    table = from_grid(source.name, layout, columns, faults)
    return replace(table, usual_mark="." if separator in ", " else None)


def _lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def _separator(lines: list[str]) -> str | None:
    enough = sum(size < 16_000 for size in accumulate(map(len, lines)))
    sample = "".join(lines[: max(enough, 4)]).replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=[",", ";", "\t", "|"])
    return dialect.delimiter if dialect else None


def _spans_lines(column: pa.ChunkedArray) -> bool:
    return _holds(column, "\n") or _holds(column, "\r")


def _holds(column: pa.ChunkedArray, text: str) -> bool:
    return pa.types.is_string(column.type) and bool(pc.any(pc.match_substring(column, text)).as_py())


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
    return pc.replace_substring_regex(column, r'^ +"(.*)"$', r"\1") if _holds(column, ' "') else column
