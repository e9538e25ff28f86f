"""CSV, TSV and word vectors. chardet finds the encoding, CleverCSV the separator, and Arrow parses."""

import io
import re
from dataclasses import replace
from itertools import accumulate, islice

import chardet
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fairviz.data.choices import Reading
from fairviz.data.files.header import HEAD, TableLayout, find_layout, from_grid
from fairviz.data.files.quoting import Dialect, is_quoted
from fairviz.data.files.source import Source
from fairviz.data.tables import cells, numerals
from fairviz.data.tables.footers import LAST, is_note
from fairviz.data.tables.table import WIDE, Table, check_shape
from fairviz.errors import InputError
from fairviz.progress import Progress

BLOCK = 1 << 24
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


def read_delimited(source: Source, reading: Reading, progress: Progress) -> Table:
    try:
        return _read(source, as_utf8(source), reading.header_row, progress)
    except (clevercsv.Error, pa.ArrowInvalid, UnicodeError) as error:
        raise InputError(f"{source.name} cannot be read as a table: {str(error)[:200]}.") from None


def _read(source: Source, content: bytes, header_row: int | None, progress: Progress) -> Table:
    name, text = source.name, io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")
    lines = list(islice(text, HEAD))
    word_vectors = source.suffix in (".txt", ".vec") and all(map(WORD_VECTOR.fullmatch, lines[1:4] or lines))
    separator = " " if word_vectors else _separator(lines, source.suffix)
    dialect = Dialect(separator, not word_vectors and is_quoted(name, content, separator, lines))
    text.seek(0)
    head = dialect.rows(text, HEAD + (header_row or 0))
    if word_vectors:  # word2vec starts with a line of two counts, and GloVe does not
        counts = len(head) > 1 and len(lines[0].split()) == 2 < len(lines[1].split())
        layout = TableLayout(int(counts), None, len(head[counts]))
    else:
        if header_row is None and source.suffix == ".tsv" and all(len(row) < 2 for row in head):
            header_row = 0  # the Embedding Projector gives one column no header
        layout = find_layout(name, head, header_row)
    if layout.start == len(head):
        raise InputError(f"{name} has a header but no rows of data.")
    check_shape(name, 1, layout.width)
    floats = _dimensions(head[layout.start :], layout.width)
    try:
        columns, faults = _parse(name, content, dialect, layout, floats, progress)
    except pa.ArrowInvalid:  # a word among the numbers: only text can say which row holds it
        columns, faults = _parse(name, content, dialect, layout, set(), progress)
    if 2 * len(faults) > len(columns[0]):
        first = min(faults)
        raise InputError(
            f"{name}, row {first + layout.start + 1}, {faults[first]}, and so do most rows. "
            f'Give every column a name, and put quotes around cells that hold a "{separator}".'
        )
    keyed = word_vectors and (layout.start or _starts_with_keys(head))
    table = from_grid(name, layout, columns, faults, footers=not word_vectors)
    mark = "." if separator in ", " else None
    return replace(table, usual_mark=mark, key=table.columns[0] if keyed else "")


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
        widths = list(map(len, Dialect(found).rows(filled)))
        spaced = sum(f"{found} " in line for line in filled)  # as in prose
        swallowed = max(widths) < 2 and sample.count('"') % 2  # by a quote that is only a character
        if swallowed or widths.count(max(widths)) < 0.9 * len(widths) or 2 * spaced > len(filled):
            return "\t"
    return found or ("," if suffix == ".csv" else "\t")


def _dimensions(rows: list[list[str]], width: int) -> set[int]:
    """In a wide table, the columns of plain decimals. Whole numbers and codes like 007.5 stay text."""
    found = set()
    for i, written in enumerate(zip(*(row for row in rows if len(row) == width > WIDE), strict=True)):
        column = pa.array([cell or None for cell in written], pa.string())
        pointed, padded = (pc.any(pc.match_substring_regex(column, x)).as_py() for x in (r"\.", r"^0\d"))
        if pointed and not padded and numerals.plain(column) is not None:
            found.add(i)
    return found


def _parse(
    name: str, content: bytes, dialect: Dialect, layout: TableLayout, floats: set[int], progress: Progress
) -> tuple[list[pa.ChunkedArray], dict[int, str]]:
    """The columns, as text but for `floats`, and by position, why each row that does not fit is unusable."""
    uneven: dict[int, list[str]] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        text = row.text
        split = dialect.rows(io.StringIO(text, ""))[0] if '"' in text else text.split(dialect.separator)
        uneven[row.number - layout.start - 1] = split
        return "skip"

    types = {str(i): pa.float64() if i in floats else pa.string() for i in range(layout.width)}
    reader = pyarrow.csv.open_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=BLOCK, column_names=list(types), skip_rows_after_names=layout.start
        ),
        pyarrow.csv.ParseOptions(
            delimiter=dialect.separator,
            quote_char='"' if dialect.quoted else False,
            newlines_in_values=dialect.quoted,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True),
    )
    blocks = []
    for batch in reader:
        blocks.append(batch)
        check_shape(name, sum(map(len, blocks)) + len(uneven), layout.width)
        progress(0.9 * min(len(blocks) * BLOCK / len(content), 1), f"Reading {name}")
    data = pa.Table.from_batches(blocks, reader.schema)
    data, faults = _with_uneven(data, uneven) if uneven else (data, {})
    return list(map(_unquote, data.columns)) if dialect.quoted else data.columns, faults


def _with_uneven(data: pa.Table, uneven: dict[int, list[str]]) -> tuple[pa.Table, dict[int, str]]:
    """Put these rows back. Spare empty cells do no harm, and nor do absent ones if the file often omits them."""
    n, width = data.num_rows + len(uneven), data.num_columns
    habit = sum(1 < len(row) < width for row in uneven.values()) >= max(3, 0.05 * n)
    faults = {}
    for position, row in uneven.items():
        note = len(row) == 1 and position >= n - LAST and is_note(cells.key(row[0]), width)
        if "".join(row[width:]).strip(cells.SPACE):
            faults[position] = f"has {len(row)} cells for {width} columns"
        elif len(row) < width and not (habit or note) and "".join(row).strip(cells.SPACE):
            faults[position] = f"has {len(row)} of the table's {width} cells"
    kept = [[] if position in faults else row for position, row in uneven.items()]
    columns = [[row[j] or None if j < len(row) else None for row in kept] for j in range(width)]
    data = pa.concat_tables([data, pa.table(columns, data.column_names).cast(data.schema)])
    places = np.concatenate([np.delete(np.arange(n), list(uneven)), list(uneven)])
    return data.take(np.argsort(places)), faults


def _unquote(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Arrow keeps the quotes of a cell that starts with a space."""
    if pa.types.is_string(column.type) and pc.any(pc.starts_with(column, " ")).as_py():
        return pc.replace_substring_regex(column, r'^ +"(.*)"$', r"\1")
    return column


def _starts_with_keys(head: list[list[str]]) -> bool:
    rows = [row for row in head if len(row) > 2]
    return not any("." in row[0] for row in rows) and any("." in row[1] for row in rows)
