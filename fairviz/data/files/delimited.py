"""CSV, TSV and word vectors. chardet finds the encoding, CleverCSV the separator, and Arrow parses."""

import io
import re
from dataclasses import replace
from itertools import accumulate, islice

import chardet
import clevercsv
import pyarrow as pa

from fairviz.data.files.blocks import Form, dimensions, read_blocks
from fairviz.data.files.quoting import is_quoted, split_rows
from fairviz.data.files.source import Source
from fairviz.data.tables.header import HEAD, TableLayout, find_layout, from_grid
from fairviz.data.tables.table import Table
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
    except (clevercsv.Error, pa.ArrowInvalid, UnicodeError) as error:
        raise InputError(f"{source.name} cannot be read as a table: {str(error)[:200]}.") from None


def _read(source: Source, content: bytes, header_row: int | None, progress: Progress) -> Table:
    wanted = HEAD + (header_row or 0)
    lines = list(islice(io.TextIOWrapper(io.BytesIO(content), "utf-8", newline=""), 20 * wanted))
    word_vectors = source.suffix in (".txt", ".vec") and all(map(WORD_VECTOR.fullmatch, lines[1:4] or lines))
    separator = " " if word_vectors else _separator(lines[:HEAD], source.suffix)
    quoted = not word_vectors and is_quoted(source.name, content, separator, "".join(lines[:HEAD]))
    text = "".join(lines)
    rows = list(islice(split_rows(text, separator, quoted), wanted))
    head = [row for row, _ in rows]
    if word_vectors:  # word2vec starts with a line of two counts, and GloVe does not
        counts = len(head) > 1 and len(lines[0].split()) == 2 < len(lines[1].split())
        layout = TableLayout(int(counts), None, len(head[counts]))
    else:
        if header_row is None and source.suffix == ".tsv" and all(len(row) < 2 for row in head):
            header_row = 0  # the Embedding Projector gives one column no header
        layout = find_layout(source.name, head, header_row)
    start = len(text[: rows[layout.start - 1][1]].encode()) if layout.start else 0
    if start == len(content):
        raise InputError(f"{source.name} has a header but no rows of data.")
    form = Form(layout.width, separator, quoted, dimensions(head[layout.start :], layout.width))
    columns, faults = read_blocks(source.name, pa.py_buffer(content)[start:], form, progress)
    if 2 * len(faults) > len(columns[0]):
        first = min(faults)
        raise InputError(
            f"{source.name}, row {first + layout.start + 1}, {faults[first]}, and so do most rows. "
            f'Give every column a name, and put quotes around cells that hold a "{separator}".'
        )
    keyed = word_vectors and (layout.start or _starts_with_keys(head))
    table = from_grid(source.name, layout, columns, faults, footers=not word_vectors)
    return replace(
        table, usual_mark="." if separator in ", " else None, key=table.columns[0] if keyed else ""
    )


def _separator(lines: list[str], suffix: str) -> str:
    """A .tsv has another separator only if every line holds it. Otherwise a comma in it is text."""
    filled = [line for line in lines if line.strip()]
    if suffix == ".tsv" and 2 * sum("\t" in line for line in filled) > len(filled):
        return "\t"
    enough = sum(size < 16_000 for size in accumulate(map(len, lines)))
    sample = "".join(line[:30_000] for line in lines[: max(enough, 4)]).replace("\0", "")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=[",", ";", "\t", "|"])
    found = dialect.delimiter if dialect else None
    if found and suffix == ".tsv":
        widths = [len(row) for row, _ in split_rows("".join(filled), found, True)]
        spaced = sum(f"{found} " in line for line in filled)  # as in prose
        if widths.count(max(widths)) < 0.9 * len(widths) or 2 * spaced > len(filled):
            return "\t"
    return found or ("," if suffix == ".csv" else "\t")


def _starts_with_keys(head: list[list[str]]) -> bool:
    rows = [row for row in head if len(row) > 2]
    return not any("." in row[0] for row in rows) and any("." in row[1] for row in rows)
