"""Any supported file as a `Table`. Its `Source` keeps the table, so a change of role reads nothing."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from weakref import WeakKeyDictionary, ref

import pyarrow as pa

from fairviz.data import limits
from fairviz.data.cache import Cache
from fairviz.data.choices import DECIMAL_MARKS, Reading
from fairviz.data.files import formats
from fairviz.data.files.arrays import read_array
from fairviz.data.files.delimited import as_utf8, read_delimited
from fairviz.data.files.geojson import read_features
from fairviz.data.files.json_tables import read_document
from fairviz.data.files.source import Source, digest_of
from fairviz.data.files.typed import typed_table, with_pandas_index
from fairviz.data.tables.table import Table, check_shape
from fairviz.errors import InputError, Question
from fairviz.progress import Progress, silent

_caches: WeakKeyDictionary[Table, ref[Cache]] = WeakKeyDictionary()  # weak both ways: a cache holds its table


def read_table(source: Source, reading: Reading | None = None, progress: Progress = silent) -> Table:
    reading = reading or Reading()
    if source.suffix not in READERS:
        raise InputError(f"{source.name} {_advice(source.suffix)}")
    progress(0, f"Reading {source.name}")
    digest = digest_of(source.digest, source.name, reading.sheet, reading.header_row)
    table = source.cache.get(
        digest,
        lambda: READERS[source.suffix](source, reading, progress),
        lambda table: table.data.nbytes + 8 * table.n,
    )
    progress(1, f"Reading {source.name}")
    if reading.decimal or reading.match_by:
        table = replace(table, decimal=DECIMAL_MARKS.get(reading.decimal or ""), match_by=reading.match_by)
    elif table in _caches and cache_of(table) is not source.cache:
        table = copy(table)  # shared with another source, whose cache must not take this one's work
    _caches[table] = ref(source.cache)
    return table


def cache_of(table: Table) -> Cache:
    """The cache of the source that a table was read from. Without one, nothing is kept."""
    owner = _caches.get(table)
    return (owner and owner()) or Cache()


def _advice(suffix: str) -> str:
    export = "export the layer as GeoJSON or CSV, with points in degrees of latitude and longitude (WGS 84)"
    if suffix in formats.GIS:
        return f"is a GIS file, which fairviz does not read. Open it in a program such as QGIS, and {export}."
    if suffix in (".zip", ".7z", ".tar", ".tgz", ".rar"):
        return f"is an archive. Unpack it and give the table inside. If it holds a shapefile, {export}."
    if suffix in (".pkl", ".pickle", ".pt", ".pth", ".joblib"):
        return "is a pickle, which could run code and is never opened. Save it as .parquet, .csv or .npy."
    return (
        f"is not a kind of file that fairviz reads. Save a table as {', '.join(formats.TABLES)}, "
        f"or vectors as {', '.join(formats.ARRAYS)}."
    )


def _parquet(source: Source, reading: Reading, progress: Progress) -> Table:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(source.read()))
        check_shape(source.name, file.metadata.num_rows, file.metadata.num_columns)
        groups = [file.metadata.row_group(i) for i in range(file.num_row_groups)]
        values = sum(group.column(j).num_values for group in groups for j in range(group.num_columns))
        limits.check(values, limits.CELLS, f"{source.name} holds {{}} values", "Keep fewer.")
        unpacked = sum(group.total_byte_size for group in groups)
        limits.check_bytes(unpacked, limits.UNPACKED_BYTES, f"{source.name}, unpacked,")
        return with_pandas_index(source.name, file.read())
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{source.name} is not a whole Parquet file: {error}") from None


def _json_lines(source: Source, reading: Reading, progress: Progress) -> Table:
    import pyarrow.json

    try:
        options = pyarrow.json.ReadOptions(block_size=1 << 24)
        return typed_table(source.name, pyarrow.json.read_json(pa.BufferReader(as_utf8(source)), options))
    except pa.ArrowException as error:
        raise InputError(f"{source.name} needs one JSON object a line, with steady types. {error}") from None


def _json(source: Source, reading: Reading, progress: Progress) -> Table:
    document = source.read_json()
    if isinstance(document, dict) and isinstance(document.get("type"), str):
        return read_features(source.name, document)
    return read_document(source.name, document)


def _workbook(source: Source, reading: Reading, progress: Progress) -> Table:
    from fairviz.data.files.workbooks import read_workbook

    return read_workbook(source, reading)


def _array(source: Source, reading: Reading, progress: Progress) -> Table:
    try:
        matrix, _ = read_array(source)
    except Question as several:  # only a file of vectors can have its matrix named
        raise InputError(f"{several.cause} Save the one that you mean as a .npy file.") from None
    columns = {f"column {i}": column.astype(float) for i, column in enumerate(matrix.T, 1)}
    return replace(typed_table(source.name, pa.table(columns)), has_header=False)


READERS: dict[str, Callable[[Source, Reading, Progress], Table]] = {
    **dict.fromkeys(formats.DELIMITED, read_delimited),
    ".parquet": _parquet,
    **dict.fromkeys(formats.JSON_LINES, _json_lines),
    **dict.fromkeys(formats.JSON, _json),
    **dict.fromkeys(formats.WORKBOOKS, _workbook),
    **dict.fromkeys(formats.ARRAYS, _array),
}
