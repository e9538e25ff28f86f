"""A table as people save it gives what the clean one gives, or a message that names the cause."""

import unicodedata
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairviz import InputError
from fairviz.data import Reading, load_labelled, load_places, read_table
from tests.data.samples import assert_same, csv, load, people, reasons, text

FRAME = people()
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
GERMAN = FRAME.assign(salary=[f"{each:_.2f}".replace(".", ",").replace("_", ".") for each in FRAME.salary])
MESSY = {
    "semicolons and decimal commas": csv(FRAME, sep=";", decimal=","),
    "quoted decimal commas": csv(FRAME, decimal=","),
    "thousands points": csv(GERMAN, sep=";"),
    "thousands commas and dollars": csv(FRAME.assign(salary=FRAME.salary.map("${:,.2f}".format))),
    "byte-order mark": text(CLEAN, encoding="utf-8-sig"),
    "windows": text(CLEAN.replace("\n", "\r\n"), encoding="cp1252"),
    "utf-16": text(FRAME.to_csv(index=False, sep="\t"), "t.txt", "utf-16"),
    "old mac": text(CLEAN.replace("\n", "\r")),
    "separate accents": text(unicodedata.normalize("NFD", CLEAN)),
    "title": text("Staff, 2024\n\n" + CLEAN),
    "padded title": text("Staff,,,,,,\nRows,120,,,,,\n,,,,,,\n" + CLEAN),
    "blank rows": text(CLEAN.replace("yes\n", "yes\n\n  \n,,,,,,\n")),
    "spare separator": text(CLEAN.replace("yes\n", "yes,\n")),
    "spaces": text(CLEAN.replace(",", ", ").replace(",  Süd", ", Süd")),
    "letter case": text(CLEAN.replace("sex", " SEX ").replace("Male", "male ", 9).replace("yes", "YES.", 9)),
    "total": text(CLEAN + f"Total,,,,,{FRAME.salary.sum():.2f},\n"),
    "index": text(FRAME.to_csv()),
}


@pytest.mark.parametrize("kind", MESSY)
def test_same_result(kind):
    assert_same(load(MESSY[kind]), load(FRAME))


def test_rows_are_numbered_as_in_the_file():
    places = load_places(text('Title\n\nname,x,y\n"two\nlines",1,2\n\nb,,4\nc,5,6\nd,7\ne,8,9\n'))
    assert places.row_numbers.tolist() == [4, 7, 9]
    assert reasons(places) == {6: '"x" is empty', 8: "has 2 of the table's 3 cells"}
    assert (places.summary.rows_read, places.summary.rows_used) == (5, 3)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a,b\n1.234,7\n2.500,8\n", [1.234, 2.5]),
        ("a;b\n1.234;7\n2.5;8\n", [1.234, 2.5]),
        ("a;b\n1.234;7,5\n987;8\n", [1234, 987]),
        ("a;b\n1,234;7,5\n2,500;8\n", [1.234, 2.5]),
        ('a,b\n"1,234",7.5\n987,8\n', [1234, 987]),
        ("a;b\n1.234.567;7\n1.234;8\n", [1234567, 1234]),
        ("a;b\n1\u00a0234,5;7\n−2e3;8\n", [1234.5, -2000]),
    ],
)
def test_numbers(content, expected):
    assert read_table(text(content)).numbers("a").tolist() == expected


@pytest.mark.parametrize("content", ["a;b\n1.234;7\n2.500;8\n", "a;b\n1.234;7.5\n987;8\n"])
def test_an_ambiguous_number_needs_a_choice(content):
    with pytest.raises(InputError, match=r'row 2, column "a": "1\.234"'):
        read_table(text(content)).numbers("a")
    assert read_table(text(content), Reading(decimal="comma")).numbers("a")[0] == 1234
    assert read_table(text(content), Reading(decimal="point")).numbers("a")[0] == 1.234


@pytest.mark.parametrize(
    ("content", "columns", "n"),
    [
        ("1.5,2\n3,4\n", ("column 1", "column 2"), 2),
        ("0,1\n3,4\n5,6\n", ("column 1", "column 2"), 3),
        ("0,1\n3.5,4.5\n5.5,6.5\n", ("0", "1"), 2),
        ("Oslo,59.9,10.7\nRome,41.9,12.5\n", ("column 1", "column 2", "column 3"), 2),
        ("Exported,today\nx,y\n1,2\n3,4\n", ("x", "y"), 2),
        ("sex,hired\nf,yes\nm,no\n", ("sex", "hired"), 2),
        ("x,y\n12 km,<5\n1,2\n3,4\n", ("x", "y"), 3),
        ("x\n1\n2\n", ("x",), 2),
    ],
)
def test_the_header_is_found(content, columns, n):
    table = read_table(text(content))
    assert (table.columns, table.n) == (columns, n)


def test_the_header_row_can_be_chosen():
    assert read_table(text("town,1990\nOslo,5\nRome,6\n"), Reading(header_row=1)).columns == ("town", "1990")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("x,y\n", "no rows"),
        ("x,y\n52,5,13,4\n52,6,13,5\n", "row 2, has 4 cells for 2 columns"),
        ('x,y,name\n1,2,a\n3,4,"b\n5,6,c\n7,8,d\n', "line 3: a quote"),
    ],
)
def test_broken_tables(content, message):
    with pytest.raises(InputError, match=message):
        read_table(text(content))


NUMBERS = ["0", "1", "1", "0", "2.5", "1,234", "-7", "1e300", "1e-300", "inf"]
CELLS = st.sampled_from([*NUMBERS, "", " ", "NA", "a", "b", '"', "é", "[1, 2]", "POINT (1 2)", "train", "\0"])
NAMES = st.sampled_from(["x", "y", "lat", "lon", "label", "sex", "id", "score", "weight", "split", "", "0"])


@settings(max_examples=250, derandomize=True, deadline=None)
@given(st.lists(NAMES, min_size=1, max_size=4), st.sampled_from(",;\t"), st.data())
def test_any_table_ends_in_a_sound_dataset_or_a_message(header, separator, data):
    rows = data.draw(st.lists(st.lists(CELLS, min_size=len(header), max_size=len(header)), max_size=8))
    source = text("\n".join(separator.join(row) for row in [header, *rows * 5]))
    for loader, field in ((load_places, "points"), (load_labelled, "X")):
        with suppress(InputError):
            loaded = loader(source)
            values = getattr(loaded, field)
            assert loaded.n == loaded.summary.rows_used == len(loaded.rows)
            assert values is None or (len(values) == loaded.n and np.isfinite(values).all())


@pytest.mark.parametrize(("cell", "left_out"), [("0.5", []), ("oops", [82]), ("0.5,7,7", [82])])
def test_one_bad_cell_deep_in_a_wide_table_costs_only_its_row(cell, left_out):
    values = np.random.default_rng(0).normal(size=(90, 70)).round(4)
    values[80, 3] = 0.5
    rows = values.astype(str).tolist()
    rows[80][3] = cell
    places = load_places(text("\n".join(map(",".join, [[f"e{i}" for i in range(70)], *rows]))))
    assert list(reasons(places)) == left_out
    assert places.points.tolist() == np.delete(values, [row - 2 for row in left_out], axis=0).tolist()
