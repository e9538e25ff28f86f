"""Each format, written here and read back."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy
import xlwt

from fairviz import InputError
from fairviz.data import Reading, Source, read_table, read_vectors
from fairviz.data.files import delimited
from tests.data.samples import assert_same, csv, load, npy, people, reasons, text, vectors, written

FRAME, X = people(), vectors()
SHUFFLE = np.random.default_rng(2).permutation(len(X))
IDS = FRAME.id.to_numpy(str)


def write_xls(file):
    book = xlwt.Workbook()
    sheet = book.add_sheet("People")
    for i, row in enumerate([FRAME.columns, *FRAME.to_numpy()]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(file)


def word_lines():
    return "".join(f"{IDS[i]} {' '.join(map(str, X[i]))}\n" for i in SHUFFLE)


TABLES = {
    "tsv": lambda: csv(FRAME, "t.tsv", sep="\t"),
    "gzip": lambda: Source("T.CSV.GZ", gzip.compress(csv(FRAME).data)),
    "parquet": lambda: written("t.parquet", FRAME.astype({"sex": "category"}).to_parquet),
    "jsonl": lambda: text(FRAME.to_json(orient="records", lines=True), "t.jsonl"),
    "json": lambda: text(FRAME.to_json(orient="records"), "t.json"),
    "xlsx": lambda: written("t.xlsx", lambda file: FRAME.to_excel(file, index=False, startrow=2, startcol=1)),
    "xls": lambda: written("t.xls", write_xls),
}
VECTORS = {
    "npy": lambda: npy(X),
    "npy in column order, as doubles": lambda: npy(np.asfortranarray(X, float)),
    "npz with ids": lambda: written(
        "v.npz", lambda f: np.savez_compressed(f, x=X[SHUFFLE], ids=IDS[SHUFFLE])
    ),
    "safetensors": lambda: Source("v.safetensors", safetensors.numpy.save({"embeddings": X})),
    "projector": lambda: csv(pd.DataFrame(X), "v.tsv", sep="\t", header=False),
    "pandas csv": lambda: text(pd.DataFrame(X).to_csv()),
    "csv with ids": lambda: csv(pd.DataFrame(X).add_prefix("e").assign(ID=IDS).iloc[SHUFFLE]),
    "parquet lists": lambda: written(
        "v.parquet", pd.DataFrame({"id": IDS, "v": list(X)}).iloc[SHUFFLE].to_parquet
    ),
    "savetxt": lambda: written("v.txt", lambda file: np.savetxt(file, X)),
    "glove": lambda: text(word_lines(), "v.txt"),
    "word2vec": lambda: text(f"{len(X)} 6\n" + word_lines().replace("\n", " \n"), "v.vec"),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_reads_the_same_in_every_format(kind):
    data = load(TABLES[kind]())
    assert_same(data, load(FRAME))
    assert data.ids.tolist() == FRAME.id.tolist()
    assert data.rows.salary.tolist() == FRAME.salary.tolist()


@pytest.mark.parametrize("kind", VECTORS)
def test_vectors_reach_their_own_rows(kind):
    data = load(FRAME, VECTORS[kind]())
    np.testing.assert_array_equal(data.X, X)
    assert data.X.dtype == np.float32 and data.X.flags.c_contiguous


@pytest.mark.parametrize(
    "spell", [lambda row: json.dumps(row.tolist()), lambda row: np.array2string(row, 30, 9)]
)
def test_lists_written_into_a_csv(spell):
    np.testing.assert_allclose(load(FRAME.assign(embedding=list(map(spell, X)))).X, X, atol=1e-6)


def test_numbered_columns_are_vectors_and_keep_their_units():
    wide = 50 * vectors(d=70)
    data = load(pd.concat([FRAME, pd.DataFrame(wide)], axis=1))
    np.testing.assert_array_equal(data.X, wide)
    assert list(data.rows) == list(FRAME)


def test_a_word_in_a_late_block_of_vectors_costs_one_row(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK", 1 << 13)
    wide = vectors(d=70)
    lines = csv(pd.concat([FRAME, pd.DataFrame(wide)], axis=1)).data.decode().splitlines()
    lines[100] = lines[100].rpartition(",")[0] + ",oops"
    lines[50] += ",7"
    lines[20] += ","
    data = load(text("\n".join(lines)))
    assert list(reasons(data)) == [51, 101]
    np.testing.assert_array_equal(data.X, np.delete(wide, [49, 99], 0))


def test_a_list_of_the_wrong_length_is_left_out():
    lists = [row.tolist() for row in X]
    lists[3], lists[5] = lists[3][:2], None
    data = load(text(FRAME.assign(v=lists).to_json(orient="records", lines=True), "t.jsonl"))
    assert list(reasons(data)) == [4, 6]
    np.testing.assert_allclose(data.X, np.delete(X, [3, 5], 0), atol=1e-6)


def test_bfloat16():
    header = json.dumps({"x": {"dtype": "BF16", "shape": [1, 2], "data_offsets": [0, 4]}}).encode()
    content = len(header).to_bytes(8, "little") + header + bytes([0xC0, 0x3F, 0x00, 0xC0])
    assert read_vectors(Source("v.safetensors", content)).X.tolist() == [[1.5, -2.0]]


def test_one_of_several_matrices_must_be_named():
    source = written("v.npz", lambda file: np.savez(file, first=X, second=2 * X))
    with pytest.raises(InputError, match='"first", "second"'):
        load(FRAME, source)
    np.testing.assert_array_equal(load(FRAME, source, array="second").X, 2 * X)


def test_a_sheet_can_be_chosen():
    def write(file):
        with pd.ExcelWriter(file) as book:
            pd.DataFrame({"Notes": ["a", "b", "c"]}).to_excel(book, sheet_name="Cover", index=False)
            FRAME.to_excel(book, sheet_name="All", index=False)
            FRAME.head(7).to_excel(book, sheet_name="Few", index=False)

    source = written("t.xlsx", write)
    assert read_table(source).n == 120
    assert read_table(source, Reading(sheet="few")).n == 7
    with pytest.raises(InputError, match='"All", "Few"'):
        read_table(source, Reading(sheet="Some"))


def test_projector_metadata_of_one_column_has_no_header():
    assert read_table(text("the\nof\nand\n", "meta.tsv")).n == 3


def test_mismatches_name_the_counts_or_the_ids():
    with pytest.raises(InputError, match=r"120 rows but v\.npy has 119"):
        load(FRAME, npy(X[1:]))
    with pytest.raises(InputError, match=IDS[0]):
        load(FRAME, written("v.npz", lambda file: np.savez(file, x=X[1:], ids=IDS[1:])))


def test_a_left_out_row_does_not_shift_the_vectors():
    lines = csv(FRAME).data.decode().splitlines()
    lines[2] += ",surplus"
    data = load(text("\n".join(lines)), npy(X))
    assert list(reasons(data)) == [3]
    np.testing.assert_array_equal(data.X, np.delete(X, 1, 0))


def test_pickles_are_refused():
    with pytest.raises(InputError, match="pickled"):
        read_vectors(npy(np.array([[{"a": 1}]], object)))


@pytest.mark.parametrize("make", [*TABLES.values(), *VECTORS.values()][1:11])
def test_a_cut_off_file_is_named(make):
    whole = make()
    with pytest.raises(InputError, match=whole.name):
        read_table(Source(whole.name, whole.data[:-43]))


def test_a_file_name_is_only_a_name(tmp_path):
    (tmp_path / "a1.csv").write_text("x,y\n9,9\n")
    (tmp_path / "a[1]'.csv").write_text("x,y\n1,2\n")
    assert read_table(Source.at(tmp_path / "a[1]'.csv")).numbers("x").tolist() == [1]
    with pytest.raises(InputError, match="no file called"):
        Source.at(tmp_path / "*.csv")
