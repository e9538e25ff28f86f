"""A workbook's sheet as a table, with each cell as the spreadsheet shows it."""

import io
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
    load_workbook,
)

from fairviz.data import limits
from fairviz.data.choices import Reading
from fairviz.data.files.header import from_rows
from fairviz.data.files.source import Source
from fairviz.data.tables import cells
from fairviz.data.tables.table import Table, check_shape
from fairviz.errors import InputError

Grid = list[list[Any]]
Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and the last cell, as (row, column)
ODF = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ODF_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"


def read_workbook(source: Source, reading: Reading) -> Table:
    content = source.read()
    source.check_zip(content, limits.SHEET_BYTES)
    try:
        book = load_workbook(io.BytesIO(content))
        names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        asked = [name for name in book.sheet_names if cells.key(name) == cells.key(reading.sheet or "")]
        sheet = _first_table(_sheet(book, name) for name in (asked if reading.sheet else names))
        if sheet is None:
            which = f'sheet called "{reading.sheet}"' if reading.sheet else "visible sheet"
            raise InputError(
                f"{source.name} has no {which} with rows. It has {cells.quoted(book.sheet_names)}."
            )
        check_shape(source.name, sheet.total_height, sheet.total_width)
        grid: Grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        try:
            merges = sheet.merged_cell_ranges
        except MergedCellsNotSupported:
            merges = _complete_ods(content, sheet.name, grid)
    except (CalamineError, ElementTree.ParseError) as error:
        raise InputError(f"{source.name} is not a workbook that can be read: {error}.") from None
    for row in grid:
        if CellError in map(type, row):
            row[:] = [cell.value if isinstance(cell, CellError) else cell for cell in row]
    _fill(grid, merges)
    table = from_rows(source.name, grid, reading.header_row)
    names += [name for name in asked if name not in names]
    several = len(book.sheet_names) > 1
    notes = (f'The sheet "{sheet.name}" was read, one of {len(book.sheet_names)}.',) if several else ()
    return replace(table, sheets=tuple(names), sheet=sheet.name, notes=notes + table.notes, usual_mark=None)


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _first_table(sheets: Iterable[CalamineSheet]) -> CalamineSheet | None:
    """A cover sheet of notes has one column, or hardly any rows."""
    small = None
    for sheet in sheets:
        if sheet.height > 2 and sheet.width > 1:
            return sheet
        small = small or (sheet if sheet.height > 1 else None)
    return small


def _fill(grid: Grid, merges: list[Merge]) -> None:
    """A merged cell's value holds in every place that it covers. A title or a note stays one cell."""
    for (top, left), (bottom, right) in merges:
        if top < len(grid) and left < len(grid[top]):
            value, others = grid[top][left], grid[top][:left] + grid[top][right + 1 :]
            if any(isinstance(cell, int | float) for cell in [value, *others]):
                end = min(right + 1, len(grid[top]))
            else:
                end = left + 1
            for row in grid[top : bottom + 1]:
                row[left:end] = [value] * (end - left)


def _complete_ods(content: bytes, name: str, grid: Grid) -> list[Merge]:
    """Calamine reports neither the errors nor the merges of an .ods. Write in the first; return the second."""
    xml = zipfile.ZipFile(io.BytesIO(content)).read("content.xml")
    if b"-spanned" not in xml and b'value-type="error"' not in xml:
        return []
    sheets = ElementTree.fromstring(xml).iter(f"{ODF}table")
    rows = (row for each in sheets if each.get(f"{ODF}name") == name for row in each.iter(f"{ODF}table-row"))
    merges, i = [], 0
    for row in rows:
        j, high = 0, _count(row, "rows-repeated")
        for cell in row:
            wide = _count(cell, "columns-repeated")
            last = i + _count(cell, "rows-spanned") - 1, j + _count(cell, "columns-spanned") - 1
            if last != (i, j):
                merges.append(((i, j), last))
            if cell.get(ODF_TYPE) == "error":
                for line in grid[i : i + high]:
                    line[j : j + wide] = ["".join(cell.itertext()).strip()] * len(line[j : j + wide])
            j += wide
        i += high
    return merges


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{ODF}number-{what}", 1))
