"""New rows are encoded exactly as the training rows were."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from fairviz import InputError
from fairviz.data import Attribute, Encoding, encode
from tests.data.samples import csv, load, npy, people, reasons, vectors

FRAME, X = people(), vectors()
NEW = FRAME.drop(columns="hired").iloc[:9, ::-1]
ATTRIBUTES = ("age", Attribute("region", keep=("NA",)), "sex")


def saved(data):
    encoding = Encoding.from_dict(json.loads(json.dumps(data.encoding.to_dict())))
    assert encoding == data.encoding
    return encoding


@pytest.mark.parametrize("rows", [NEW, csv(NEW.rename(columns=str.upper), sep=";", decimal=","), NEW.head(1)])
def test_a_table_without_its_label(rows):
    data = load(FRAME, attributes=ATTRIBUTES)
    new = encode(saved(data), rows)
    n = len(new.X)
    np.testing.assert_array_equal(new.X, data.X[:n])
    assert new.Z.to_numpy().tolist() == data.Z[:n].to_numpy().tolist()
    assert new.ids.tolist() == NEW.id[:n].tolist()


def test_new_values_and_absent_attributes():
    encoding = saved(load(FRAME, attributes=ATTRIBUTES))
    new = encode(encoding, NEW.assign(region="Mars", sex="Other sex", job=["pilot", *NEW.job[1:]]))
    assert new.Z.iloc[0, 1:].tolist() == ["Other", "Other sex"]
    assert new.X[:, :3].sum(axis=1).tolist() == [0] + [1] * 8 and "pilot" in new.summary.notes[-1]
    assert encode(encoding, NEW.drop(columns="sex")).Z is None
    with pytest.raises(InputError, match='no column "sex"'):
        encode(encoding, NEW.drop(columns="sex"), need_attributes=True)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"sex": NEW.sex.str[0]}, '"F", "M"'),
        ({"region": "Mars"}, '"Mars"'),
        ({"age": "refused"}, '"refused"'),
    ],
)
def test_thresholds_refuse_an_attribute_value_never_seen(changes, named):
    encoding = saved(load(FRAME, attributes=ATTRIBUTES))
    with pytest.raises(InputError, match=f"{named}, which the model never saw"):
        encode(encoding, NEW.assign(**changes), need_attributes=True)


def test_thresholds_take_pooled_worded_and_empty_values():
    rows = NEW.head(3).assign(region=["none", "Other", None], age=["70+", "<18", "unknown"])
    encoding = saved(load(FRAME, attributes=(Attribute("age", (40,)), ATTRIBUTES[1])))
    Z = encode(encoding, rows, need_attributes=True).Z.astype(object).fillna("")
    assert Z.to_numpy().tolist() == [["over 40", "Other"], ["40 or under", "Other"], ["", ""]]


@pytest.mark.parametrize("jobs", [FRAME.job.str[0], FRAME.job.replace("nurse", "RN")])
def test_a_feature_in_another_spelling_is_refused(jobs):
    with pytest.raises(InputError, match='"job" holds a value that the model did not learn'):
        encode(saved(load(FRAME)), FRAME.assign(job=jobs))


@pytest.mark.parametrize(
    "given", [(X[:9],), (npy(X[:9]),), (NEW, X[:9]), (csv(NEW), npy(X[:9])), (csv(pd.DataFrame(X[:9])),)]
)
def test_vectors(given):
    np.testing.assert_array_equal(encode(saved(load(FRAME, npy(X))), *given).X, X[:9])


def test_the_wrong_number_of_dimensions():
    with pytest.raises(InputError, match="5 dimensions; the model needs 6"):
        encode(load(FRAME, npy(X)).encoding, X[:, :5])


def test_a_bad_row_is_listed_from_a_file_and_refused_from_python():
    encoding, rows = load(FRAME).encoding, NEW.assign(salary=["lots", *NEW.salary[1:]])
    assert list(reasons(encode(encoding, csv(rows)))) == [2]
    with pytest.raises(InputError, match='Row 1: "salary" is "lots"'):
        encode(encoding, rows)


def test_a_damaged_encoding():
    with pytest.raises(InputError, match="damaged"):
        Encoding.from_dict({"kind": "table"})


def test_text_is_embedded_with_progress():
    frame = FRAME.assign(
        bio=[f"I work as a {job}, and am {age}." for job, age in zip(FRAME.job, FRAME.age, strict=True)]
    )
    frame.loc[119, "bio"] = ""
    data = load(frame, text="bio", text_model="sentence-transformers/all-MiniLM-L6-v2")
    assert data.X.shape == (119, 384)
    nearest = (data.X @ data.X.T - 2 * np.eye(119)).argmax(axis=1)
    assert frame.job[nearest].tolist() == frame.job[:119].tolist()
    said = []
    new = encode(saved(data), frame[["bio"]].head(5), progress=lambda share, doing: said.append(doing))
    np.testing.assert_allclose(new.X, data.X[:5], atol=1e-5)
    assert any("Embedding" in each for each in said)


def test_a_long_text_is_embedded_whole():
    from sentence_transformers import SentenceTransformer

    name, start = "sentence-transformers/all-MiniLM-L6-v2", "The weather was mild that day. " * 40
    texts = [
        start + "She scored a goal in the football match. " * 90,
        start + "Bake the cake. " * 200,
        "Short.",
    ]
    data = load(FRAME.assign(bio=texts + ["Football."] * 117), text="bio", text_model=name)
    cut = SentenceTransformer(name).encode(texts)
    assert cut[0] @ cut[1] > 0.999 and data.X[0] @ data.X[1] < 0.6
    assert data.X[0] @ data.X[3] > cut[0] @ data.X[3] + 0.1
    np.testing.assert_allclose(np.linalg.norm(data.X, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(data.X[2], cut[2], atol=1e-6)
    assert any('In 2 of the rows, "bio" is longer' in note for note in data.summary.notes)
    rows = pd.DataFrame({"bio": texts})
    np.testing.assert_allclose(encode(saved(data), rows).X, data.X[:3], atol=1e-6)
    np.testing.assert_allclose(encode(replace(data.encoding, cut_texts=True), rows).X, cut, atol=1e-6)
