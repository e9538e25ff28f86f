"""JSON in the shapes that programs write, and workbooks as people keep them."""

import json
import zipfile

import numpy as np
import openpyxl
import pytest
import xlwt

from fairviz import InputError
from fairviz.data import Reading, read_table
from tests.data.samples import assert_same, load, people, text, written

FRAME = people()
TIMES = [[4, 20.5], [None, None], [22, None]]


def document(value):
    return text(json.dumps(value), "t.json")


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
def test_every_layout_of_pandas(orient):
    assert_same(load(text(FRAME.to_json(orient=orient), "t.json")), load(FRAME))


@pytest.mark.parametrize("orient", ["columns", "index", "split"])
def test_an_index_that_names_the_rows_is_kept(orient):
    assert_same(load(text(FRAME.set_index("id").to_json(orient=orient), "t.json")), load(FRAME))


@pytest.mark.parametrize(
    "value",
    [
        FRAME.rename(columns={"job": "type"}).to_dict("list"),
        {"count": 120, "results": FRAME.to_dict("records")},
        [list(FRAME), *FRAME.to_numpy().tolist()],
    ],
)
def test_other_tables(value):
    assert_same(load(document(value)), load(FRAME))


@pytest.mark.parametrize(
    "value", [TIMES, {"durations": TIMES}, {"code": "Ok", "durations": TIMES, "sources": [{"name": "a"}] * 3}]
)
def test_a_matrix_keeps_every_row(value):
    table = read_table(document(value))
    assert not table.has_header
    np.testing.assert_array_equal([table.numbers(name) for name in table.columns], np.array(TIMES, float).T)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"durations": TIMES, "distances": TIMES}, '"durations", "distances"'),
        ([[1, 2], [3]], "row 2, has 1 numbers"),
        ({"a": {"x": 1, "y": 2}, "b": {"x": 3, "y": 4}}, "columns or its rows"),
        ({"code": "NoRoute"}, "no table"),
        ([], "no table"),
    ],
)
def test_json_that_shows_no_one_table(value, message):
    with pytest.raises(InputError, match=message):
        read_table(document(value))


def xlsx(file):
    book = openpyxl.Workbook()
    book.active.title, book.active.sheet_state = "Old", "hidden"
    for row in [["a", "b"], [1, 2], [3, 4]]:
        book.active.append(row)
    sheet = book.create_sheet("Now")
    for row in [["Trips"], ["town", "cost"], ["Oslo", 1], [None, "#REF!"], ["Rome", 3], ["Bern", 4]]:
        sheet.append(row)
    sheet.merge_cells("A1:B1")
    sheet.merge_cells("A3:A4")
    book.save(file)


def xls(file):
    book = xlwt.Workbook()
    old, sheet = book.add_sheet("Old"), book.add_sheet("Now")
    old.visibility = 1
    for i in range(6):
        old.write(i // 2, i % 2, i)
    for i, j, cell in [(0, 0, "town"), (0, 1, "cost"), (1, 1, 1), (3, 0, "Rome"), (3, 1, 3), (4, 0, "Bern")]:
        sheet.write(i, j, cell)
    sheet.write(4, 1, 4)
    sheet.write_merge(1, 2, 0, 0, "Oslo")
    sheet.row(2).set_cell_error(1, "#REF!")
    book.save(file)


def ods(file):
    def cell(value, more=""):
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        return (
            f"<table:table-cell office:value-type={kind} {more}><text:p>{value}</text:p></table:table-cell>"
        )

    def sheet(name, style, *rows):
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}" table:style-name="{style}">{body}</table:table>'

    spaces = [
        f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"'
        for x in ("office", "table", "text", "style")
    ]
    spaces.append('xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"')
    hidden = (
        '<style:style style:name="h" style:family="table"><style:table-properties table:display="false"/>'
    )
    now = sheet(
        "Now",
        "v",
        cell("town") + cell("cost"),
        cell("Oslo", 'table:number-rows-spanned="2"') + cell(1),
        "<table:covered-table-cell/>" + cell("#REF!", 'office:string-value="" calcext:value-type="error"'),
        cell("Rome") + cell(3),
        cell("Bern") + cell(4),
    )
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {' '.join(spaces)}><office:automatic-styles>{hidden}</style:style>"
            "</office:automatic-styles><office:body><office:spreadsheet>"
            f"{sheet('Old', 'h', *[cell(7) + cell(8)] * 3)}{now}"
            "</office:spreadsheet></office:body></office:document-content>",
        )


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_a_workbook_reads_as_it_looks(write):
    source = written(f"t.{write.__name__}", write)
    table = read_table(source)
    assert table.sheet == "Now"
    assert table.texts("town").tolist() == ["Oslo", "Oslo", "Rome", "Bern"]
    assert table.texts("cost").tolist() == ["1", "#REF!", "3", "4"]
    assert read_table(source, Reading(sheet="old")).sheet == "Old"
