"""A reader guesses only what the file shows: quotes, closing rows, twin columns, and the IDs of vectors."""

from csv import field_size_limit

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from fairviz import InputError
from fairviz.data import Source, read_table, read_vectors
from fairviz.errors import Question
from tests.data.samples import assert_same, csv, load, npy, people, reasons, text, vectors, written

FRAME, X = people(), vectors()
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
NUMBERED = FRAME.assign(id=FRAME.id.astype(int))
BY_ID = X[np.argsort(NUMBERED.id)]
SHUFFLE = np.random.default_rng(2).permutation(len(X))


def remarks(separator, first, last):
    words = [f"remark {i}" for i in range(30)]
    words[3], words[9] = first, last
    rows = [("text", "sex", "y"), *((each, "FM"[i % 2], str(i % 2)) for i, each in enumerate(words))]
    return words, "\n".join(map(separator.join, rows))


@pytest.mark.parametrize("pair", [('"so', 'it ends"'), ('"so', "open"), ('"Hi" he said', '5"'), ('"', '"')])
def test_a_quote_in_plain_tsv_is_text(pair):
    words, content = remarks("\t", *pair)
    assert read_table(text(content, "t.tsv")).texts("text").tolist() == words


@pytest.mark.parametrize("pair", [('"so', 'it ends"'), ('"so', "open"), ('"so', '"again')])
def test_a_stray_quote_in_a_csv_is_named(pair):
    with pytest.raises(InputError, match="line 5: a quote"):
        read_table(text(remarks(",", *pair)[1]))


@pytest.mark.parametrize(("separator", "name"), [("\t", "t.tsv"), (",", "t.csv")])
def test_what_pandas_quoted_reads_back(separator, name):
    words = ["Hello, Bob\nthanks", 'she said "no"', "a\tb", '"', "long " * 40_000 + "end", *"abcdefg"]
    frame = pd.DataFrame({"text": words, "y": ["pos", "neg"] * 6})
    assert read_table(csv(frame, name, sep=separator)).texts("text").tolist() == words


def test_prose_that_resembles_rows_stays_in_its_cell():
    words = ["got 1,000\nthanks", "Dear Bob\nyes", "one\ntwo", *"abcdefg"]
    assert read_table(csv(pd.DataFrame({"text": words, "y": [0, 1] * 5}))).texts("text").tolist() == words


@pytest.mark.parametrize("words", [["Smith, J", "Lee, K", "Roy, A"], ["the", ",", '"', "of", '"', "1,000"]])
def test_metadata_of_one_column_has_no_separator(words):
    assert read_table(text("\n".join(words), "meta.tsv")).texts("column 1").tolist() == words


@pytest.mark.parametrize(
    "closing",
    [
        f"Average,,,{FRAME.age.mean():.1f},,{FRAME.salary.mean():.2f},",
        f",Mittelwert,,{FRAME.age.mean():.0f},,,",
        f"Total,,,,,{FRAME.salary.sum():.2f},\nMedian,,,{FRAME.age.median()},,,\nCount,,,120,,120,",
        f"Max,,,{FRAME.age.max()},,,\n\nSource: the payroll,,,,,,\n* before tax",
    ],
)
def test_closing_rows_are_no_people(closing):
    data = load(text(CLEAN + closing), npy(X))
    assert_same(data, load(FRAME, npy(X)))
    assert len(reasons(data)) == len([line for line in closing.split("\n") if line])


@pytest.mark.parametrize(
    ("content", "left_out"),
    [
        ("name,lat,lon\nShell,52.51,13.41\nAral,52.53,13.45\nEsso,52.58,13.32\nTotal,52.49,13.38", []),
        ("rating,sex,age\nGood,F,30\nPoor,M,50\nAverage,F,40", []),
        ("name,age,y\nAnn,30,0\nBob,50,1\nMax,41,1", []),
        ("claim,sex,visits\nminor,F,2\nminor,M,3\ntotal loss,F,5\nminor,M,1", []),
        ("name,age\nAnn,30\nBob,51\nAverage,40.5", [2]),
        ("town,pop\na,1\nb,2\nSubtotal,3\nc,4\nd,5\ne,1\nf,1\nSubtotal,11\nGrand total,14", [2, 7, 8]),
    ],
)
def test_a_word_alone_makes_no_summary(content, left_out):
    assert sorted(read_table(text(content)).faults) == left_out


def test_twin_columns():
    assert_same(load(csv(pd.concat([FRAME, FRAME[["age", "hired"]]], axis=1))), load(FRAME))
    differing = csv(pd.concat([FRAME, FRAME.job.str[:2]], axis=1))
    assert_same(load(differing, features=("age",)), load(FRAME, features=("age",)))
    with pytest.raises(InputError, match=r'"job \(column 5\)", "job \(column 8\)"'):
        load(differing, features=("job",))


@pytest.mark.parametrize("name", ["a.kml", "a.kmz", "a.shp", "a.gpkg", "a.zip", "a.osm.pbf"])
def test_gis_files_get_advice(name):
    with pytest.raises(InputError, match="GeoJSON or CSV"):
        read_table(Source(name, b"x"))


@pytest.mark.parametrize("spell", [list, repr, lambda row: f"tensor([{row.tolist()}], device='cuda:0')"])
def test_lists_as_python_prints_them(spell):
    np.testing.assert_allclose(load(FRAME.assign(emb=list(map(spell, X)))).X, X, atol=1e-6)


def test_lists_that_numpy_cut_short():
    with pytest.raises(InputError, match="cut short"):
        load(FRAME.assign(emb=list(map(str, vectors(d=1001)))))


def keyed(order, start=""):
    return text(start + "".join(f"{i} {' '.join(map(str, BY_ID[i]))}\n" for i in order), "v.txt")


def spark(file):
    dense = [{"type": 1, "size": None, "indices": None, "values": row.tolist()} for row in BY_ID]
    dense[0] |= {"type": 0, "size": 6, "indices": [5, 4, 3, 2, 1, 0], "values": BY_ID[0, ::-1].tolist()}
    pyarrow.parquet.write_table(pa.table({"id": [b"%d" % i for i in range(120)], "features": dense}), file)


def npz(ids):
    return written(
        "v.npz", lambda file: np.savez(file, attention_mask=np.ones((120, 3), int), x=BY_ID, ids=ids)
    )


WITH_IDS = {
    "word2vec": lambda: keyed(SHUFFLE, "120 6\n"),
    "glove in order": lambda: keyed(range(120)),
    "range index": lambda: written(
        "v.parquet", pd.DataFrame({"v": list(BY_ID)}).rename_axis("who").to_parquet
    ),
    "unnamed index": lambda: text(pd.DataFrame(BY_ID).iloc[SHUFFLE].to_csv()),
    "no header": lambda: text(pd.DataFrame(BY_ID).iloc[SHUFFLE].to_csv(header=False)),
    "any name": lambda: csv(pd.DataFrame(BY_ID).assign(tweet=np.arange(120.0)).iloc[SHUFFLE]),
    "spark": lambda: written("v.parquet", spark),
    "bytes": lambda: npz(np.arange(120).astype("S")),
    "floats": lambda: npz(np.arange(120.0)),
    "mask first": lambda: written(
        "v.parquet",
        pd.DataFrame({"id": range(120), "attention_mask": [[1, 0]] * 120, "out": list(BY_ID)}).to_parquet,
    ),
}


@pytest.mark.parametrize("frame", [FRAME, NUMBERED], ids=["padded", "whole"])
@pytest.mark.parametrize("kind", WITH_IDS)
def test_ids_of_any_type_join(kind, frame):
    np.testing.assert_array_equal(load(frame, WITH_IDS[kind]()).X, X)


@pytest.mark.parametrize("name", ["v.csv", "v.parquet"])
def test_a_count_of_rows_that_may_be_ids_is_asked_about(name):
    frame = pd.DataFrame(BY_ID).add_prefix("e")
    source = written(name, frame.to_csv if name == "v.csv" else frame.to_parquet)
    with pytest.raises(Question) as asked:
        load(NUMBERED, source)
    by_id, by_order = (load(NUMBERED, source, **each.choices) for each in asked.value.answers)
    np.testing.assert_array_equal(by_id.X, X)
    np.testing.assert_array_equal(by_order.X, BY_ID)
    np.testing.assert_array_equal(load(NUMBERED.sort_values("id"), source).X, BY_ID)


def test_a_dimension_that_holds_text_is_not_dropped():
    frame = pd.DataFrame(X).add_prefix("e").assign(e2=[f"({-x})" if x < 0 else x for x in X[:, 2]])
    with pytest.raises(InputError, match=r'"e2" of t\.csv mix numbers with text'):
        read_vectors(csv(frame))


def test_two_columns_of_vectors_are_asked_about():
    source = written("v.parquet", pd.DataFrame({"title": list(X), "body": list(2 * X)}).to_parquet)
    with pytest.raises(Question, match="--array body"):
        read_vectors(source)
    np.testing.assert_array_equal(read_vectors(source, "body").X, 2 * X)


def test_an_open_quote_in_metadata_of_one_column_is_text():
    words = ["fine", '"so it begins', "one, two", "three, four", "five, six"]
    assert read_table(text("\n".join(words), "meta.tsv")).texts("column 1").tolist() == words


def test_reading_a_long_cell_leaves_the_csv_module_as_it_was():
    usual = field_size_limit()
    long = "a, " * usual + "end"
    assert read_table(csv(pd.DataFrame({"text": [long, "b"], "y": [0, 1]}))).texts("text")[0] == long
    assert field_size_limit() == usual
