"""A JSON document as a table: records, a matrix, or any layout that pandas writes."""

from dataclasses import replace
from typing import Any

import pyarrow as pa

from fairviz.data.files.header import from_rows
from fairviz.data.files.typed import as_column, from_records, typed_table
from fairviz.data.tables import cells
from fairviz.data.tables.table import INDEX, Table, check_shape
from fairviz.errors import InputError


def read_document(name: str, document: Any) -> Table:
    if isinstance(document, dict):
        return _from_object(name, document)
    if _is_list_of(document, dict):
        return from_records(name, document)
    if _is_matrix(document):
        return _from_matrix(name, document)
    if _is_list_of(document, list):
        return from_rows(name, document, None)
    raise _no_table(name)


def _from_object(name: str, document: dict[str, Any]) -> Table:
    values = list(document.values())
    if {"columns", "data"} <= document.keys() and _is_list_of(document["data"], list):  # orient="split"
        titles, rows = document["columns"], document["data"]
        if not isinstance(titles, list) or any(len(row) != len(titles) for row in rows):
            raise InputError(f'{name} needs one value in each row of "data" for each of its "columns".')
        return _from_columns(name, titles, list(zip(*rows, strict=True)), document.get("index"))
    if _is_list_of(values, dict) and not any(_is_list_of(each, dict) for each in values[0].values()):
        return _from_nested(name, document)
    matrices = [key for key, each in document.items() if _is_matrix(each)]
    records = [key for key, each in document.items() if _is_list_of(each, dict)]
    lists = _is_list_of(values, list) and len(set(map(len, values))) == 1
    if lists and len(matrices + records) < len(values):
        if len(values) > len(values[0]) and all(isinstance(x, float) for each in values for x in each):
            return _from_columns(name, ["vector"], [values], list(document), "id")  # {"id": [0.1, 0.2]}
        return _from_columns(name, list(document), values)
    found = matrices or records
    if len(found) > 1:
        raise InputError(
            f"{name} holds the tables {cells.quoted(found)}, and nothing shows which is meant. "
            "Save it with only one of them."
        )
    if not found:
        raise _no_table(name)
    return read_document(name, document[found[0]])


def _from_nested(name: str, document: dict[str, dict[str, Any]]) -> Table:
    """{column: {row: cell}} or {row: {column: cell}}. A column has one type, and rows are often numbered."""
    outer, inner = list(document), list(dict.fromkeys(key for each in document.values() for key in each))
    check_shape(name, max(len(outer), len(inner)), min(len(outer), len(inner)))
    grid = [[each.get(key) for key in inner] for each in document.values()]
    turned = list(zip(*grid, strict=True))
    as_columns, as_rows = _is_steady(grid), _is_steady(turned)
    if as_columns == as_rows:
        as_columns = all(map(str.isdigit, inner))
        as_rows = all(map(str.isdigit, outer)) and len(outer) > len(inner)
    if as_columns == as_rows or (as_columns and _is_steady(turned) and all(map(str.isdigit, outer))):
        raise InputError(
            f"Nothing in {name} shows whether {cells.quoted(outer, 3)} are its columns or its rows. "
            'Save it as a list of records: in pandas, reset_index().to_json(orient="records").'
        )
    return _from_columns(name, *((outer, grid, inner) if as_columns else (inner, turned, outer)))


def _from_columns(
    name: str, titles: list[Any], columns: list[Any], index: Any = None, index_name: str = INDEX
) -> Table:
    """An index becomes the first column, unless it only counts the rows from 0."""
    check_shape(name, len(columns[0]) if columns else 0, len(columns))
    indexed = bool(columns) and isinstance(index, list) and len(index) == len(columns[0])
    if indexed and any(str(key) != str(i) for i, key in enumerate(index)):
        titles, columns = [index_name, *titles], [index, *columns]
    table = typed_table(name, pa.table(list(map(as_column, columns)), list(map(str, titles))))
    return replace(table, indexed=indexed)


def _from_matrix(name: str, rows: list[list[float | None]]) -> Table:
    if odd := [i for i, row in enumerate(rows) if len(row) != len(rows[0])]:
        raise InputError(
            f"{name}, row {odd[0] + 1}, has {len(rows[odd[0]])} numbers where row 1 has {len(rows[0])}."
        )
    titles = [f"column {i + 1}" for i in range(len(rows[0]))]
    return replace(_from_columns(name, titles, list(zip(*rows, strict=True))), has_header=False)


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, kind) for each in value)


def _is_matrix(value: Any) -> bool:
    return _is_list_of(value, list) and all(set(map(type, row)) <= {int, float, type(None)} for row in value)


def _is_steady(lines: list[Any]) -> bool:
    """Whether each line holds one kind of value."""
    kinds = ({float if kind is int else kind for kind in set(map(type, line))} for line in lines)
    return all(len(each - {type(None)}) < 2 for each in kinds)


def _no_table(name: str) -> InputError:
    return InputError(
        f"{name} holds no table. JSON can hold a list of records, a list for each column, a matrix of "
        "numbers, or GeoJSON points."
    )
