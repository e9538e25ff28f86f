"""New rows are encoded exactly as the training rows were."""

import json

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
    new = encode(encoding, NEW.assign(region="Mars", sex="Other sex", job="pilot"))
    assert new.Z.iloc[0, 1:].tolist() == ["Other", "Other sex"]
    assert not new.X[:, :3].any()
    assert encode(encoding, NEW.drop(columns="sex")).Z is None
    with pytest.raises(InputError, match='no column "sex"'):
        encode(encoding, NEW.drop(columns="sex"), need_attributes=True)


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
